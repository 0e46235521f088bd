// RUN: %after_form_kernels %s | FileCheck %s

// The host picks between a kernel that relies on alignment and one that does not.
// CHECK-LABEL: @two_versions(
// CHECK-SAME:  %[[A:.+]]: memref<?x?xf16>, %[[N:.+]]: index)
// CHECK:      memref.extract_aligned_pointer_as_index %[[A]]
// CHECK:      scf.if
// CHECK-NEXT:   %[[ALIGNED:.+]] = tile.aligned %[[A]]
// CHECK-NEXT:   tile.kernel sequential attributes {cluster = [2], threads = 64 : i64} {
// CHECK-NEXT:     tile.grid (%[[I:.+]]) to (%[[N]]) step (8) {
// CHECK:            tile.copy %[[ALIGNED]][%[[I]], 0],
// CHECK:      } else {
// CHECK-NEXT:   tile.kernel sequential attributes {fallback, threads = 64 : i64} {
// CHECK-NEXT:     tile.grid (%[[I:.+]]) to (%[[N]]) step (8) {
// CHECK:            tile.copy %[[A]][%[[I]], 0],
func.func @two_versions(%A: memref<?x?xf16>, %n: index) {
  tile.launch (%i) to (%n) step (8) attributes {threads = 64, cluster = [2]} {
    %a = tile.alloc : !tile.shared<8x64xf16>
    tile.copy %A[%i, 0], %a : memref<?x?xf16> to !tile.shared<8x64xf16>
  }
  return
}

// No vector can move three floats, so their alignment does not matter. A tile
// that was hoisted out of the launch comes back.
// CHECK-LABEL: @one_version(
// CHECK-NOT:  {{scf.if|tensor}}
// CHECK:      tile.kernel
// CHECK:        %[[ONES:.+]] = arith.constant dense<1.{{0+}}e+00> : tensor<3xf32>
// CHECK-NEXT:   %[[NEGATED:.+]] = arith.negf %[[ONES]]
// CHECK-NEXT:   tile.store %[[NEGATED]],
// CHECK-NOT:  fallback
func.func @one_version(%A: memref<3xf32>) {
  %ones = arith.constant dense<1.0> : tensor<3xf32>
  %negated = arith.negf %ones : tensor<3xf32>
  tile.launch {
    tile.store %negated, %A[0] : tensor<3xf32> to memref<3xf32>
  }
  return
}

// CHECK-LABEL: @unknown_step(
// CHECK-SAME:  %[[STEP:.+]]: index)
// CHECK: %[[POSITIVE:.+]] = arith.cmpi sge, %[[STEP]], %c1
// CHECK: tile.require %[[POSITIVE]], "the step of a grid or a loop is not positive"
// CHECK: tile.grid (%{{.+}}) to (8) step (%[[STEP]])
func.func @unknown_step(%step: index) {
  tile.launch (%i) to (8) step (%step) {}
  return
}

// By default, each 64 rows of a gemm get a warpgroup.
// CHECK-LABEL: @default_threads(
// CHECK: tile.kernel {{.*}}threads = 384
func.func @default_threads(%C: memref<192x64xf32>) {
  tile.launch {
    %a = tile.alloc : !tile.shared<192x16xf16>
    %b = tile.alloc : !tile.shared<16x64xf16>
    %zero = arith.constant dense<0.0> : tensor<192x64xf32>
    %c = tile.gemm %a, %b, %zero : !tile.shared<192x16xf16>, !tile.shared<16x64xf16> -> tensor<192x64xf32>
    tile.store %c, %C[0, 0] : tensor<192x64xf32> to memref<192x64xf32>
  }
  return
}
