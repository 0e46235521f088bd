// RUN: %after_plan_copies %s --verify-diagnostics=only-expected | %essence | FileCheck %s

// B is the same along a cluster of two row tiles, and the accumulator leaves
// through staging slots. The fallback needs no cluster, and can do without TMA.
// RUN: %after_plan_copies %kernels/matmul.mlir | FileCheck %s --check-prefix=GEMM
// GEMM: %[[A:.+]] = tile.aligned %arg0
// GEMM: %[[B:.+]] = tile.aligned %arg1
// GEMM: %[[C:.+]] = tile.aligned %arg2
// GEMM: tile.kernel {{.*}}cluster = [2, 1]
// GEMM:   %[[STAGING:.+]] = tile.buffer {{.*}} !tile.shared<16x128xi8
// GEMM:   tile.async_load tensor_map %[[A]][
// GEMM-NOT: multicast
// GEMM:   tile.async_load tensor_map %[[B]][{{.*}}multicast = array<i64: 0>
// GEMM:   tile.staged_store %{{.+}}, %[[C]][{{.*}}] through %[[STAGING]]
// GEMM: tile.kernel asynchronous attributes {fallback
// GEMM:   tile.async_load cp_async %arg0[
// GEMM:   tile.async_load plain %arg0[

!padded = memref<64x126xf32, strided<[128, 1]>>
module attributes {tile.explain} {

// CHECK-LABEL: @methods
// CHECK-NOT: tile.async_load
// CHECK: tile.async_load bulk %{{.+}}[0]
// CHECK: tile.async_load tensor_map %{{.+}}[-4, 64]
// CHECK: tile.async_load cp_async {{.*}}bytes = 8
// CHECK: tile.async_load plain {{.*}}bytes = 2
// CHECK: tile.async_store plain {{.*}}bytes = 8
func.func @methods(%Flat: memref<4096xf16>, %Even: memref<64x512xf16>, %By8: memref<64x500xf16>,
                   %Odd: memref<64x501xf16>, %Out: memref<64x500xf16>) {
  tile.launch {
    %flat = tile.alloc : !tile.shared<4096xf16>
    %s = tile.alloc : !tile.shared<32x64xf16>
    // expected-remark @below {{copied with TMA, as one bulk copy}}
    tile.copy %Flat[0], %flat : memref<4096xf16> to !tile.shared<4096xf16>
    // expected-remark @below {{copied with TMA, through a tensor map}}
    tile.copy %Even[-4, 64], %s : memref<64x512xf16> to !tile.shared<32x64xf16>
    // expected-remark @below {{copied with cp.async of 8 bytes, not TMA: rows of dimension 0 are 1,000 bytes apart, and TMA needs a multiple of 16}}
    tile.copy %By8[0, 0], %s : memref<64x500xf16> to !tile.shared<32x64xf16>
    // expected-remark @below {{copied with plain accesses of 2 bytes, not TMA}}
    tile.copy %Odd[0, 0], %s : memref<64x501xf16> to !tile.shared<32x64xf16>
    // expected-remark @below {{copied with plain accesses of 8 bytes, not TMA}}
    tile.copy %s, %Out[0, 0] : !tile.shared<32x64xf16> to memref<64x500xf16>
  }
  return
}

// What only the kernel can know, the kernel tests.
// CHECK-LABEL: @guarded(
// CHECK-SAME: %[[COLUMN:[^:]+]]: index)
// CHECK:      %[[BYTES:.+]] = arith.muli %[[COLUMN]], %c4
// CHECK:      %[[LOW:.+]] = arith.andi %[[BYTES]], %c15
// CHECK:      %[[ALIGNED:.+]] = arith.cmpi eq, %[[LOW]], %c0
// CHECK:      scf.if %[[ALIGNED]] {
// CHECK-NEXT:   tile.async_load tensor_map %{{.+}}, %[[S:.+]], %[[RING:[0-9]+]]
// CHECK-NEXT: } else {
// CHECK:          tile.async_load cp_async %{{.+}}, %[[S]], %[[RING]] {bytes = 8
// CHECK-NEXT:   } else {
// CHECK-NEXT:     tile.async_load cp_async %{{.+}}, %[[S]], %[[RING]] {bytes = 4
func.func @guarded(%A: memref<64x512xf32>, %column: index) {
  tile.launch {
    %s = tile.alloc : !tile.shared<32x64xf32>
    // expected-remark @below {{through a tensor map, but with cp.async of 8 bytes if the offset along dimension 1 is no multiple of 16 bytes}}
    tile.copy %A[0, %column], %s : memref<64x512xf32> to !tile.shared<32x64xf32>
  }
  return
}

// All of a cp.async counts as read, so none passes the end of a padded row. The
// edge of `until` costs nothing.
// CHECK-LABEL: @row_ends(
// CHECK:        tile.async_load tensor_map %[[PADDED:[0-9]+]][
// CHECK:        %[[INSIDE:.+]] = arith.cmpi sle, %{{.+}}, %c62
// CHECK-NEXT:   scf.if %[[INSIDE]]
// CHECK-NEXT:   tile.async_load cp_async %[[PADDED]]{{.+}}{bytes = 16
// CHECK-NEXT: } else {
// CHECK-NEXT:   tile.async_load cp_async %[[PADDED]]{{.+}}{bytes = 8
// CHECK:      tile.async_load tensor_map %[[WHOLE:[0-9]+]][
// CHECK-NEXT: } else {
// CHECK-NEXT:   tile.async_load cp_async %[[WHOLE]]{{.+}}{bytes = 16
func.func @row_ends(%A: !padded, %B: memref<64x128xf32>, %rows: index, %columns: index) {
  tile.launch (%n) to (128) step (64) {
    %s = tile.alloc : !tile.shared<32x64xf32>
    tile.copy %A[0, %n] until [%rows, 126], %s : !padded to !tile.shared<32x64xf32>
    tile.copy %B[0, %n] until [64, %columns], %s : memref<64x128xf32> to !tile.shared<32x64xf32>
  }
  return
}

// An explicit store has no slower path, so the host tests what it needs.
// CHECK-LABEL: @explicit(
// CHECK-SAME: %[[ROW:[^:]+]]: index)
// CHECK:      %[[INSIDE:.+]] = arith.cmpi sge, %[[ROW]], %c0
// CHECK:      tile.require %[[INSIDE]], "TMA cannot do a 'tile.tma_store': the offset along dimension 0 is negative"
// CHECK:      tile.kernel
// CHECK:        tile.async_store tensor_map {{.*}}manual
// CHECK-NOT:    tile.async_store
func.func @explicit(%A: memref<64x512xf32>, %row: index) {
  tile.launch {
    %s = tile.alloc : !tile.shared<32x64xf32>
    tile.tma_store %s, %A[%row, 0] : !tile.shared<32x64xf32> to memref<64x512xf32>
  }
  return
}

// CHECK-LABEL: @idle_cluster
// CHECK-NOT: multicast
func.func @idle_cluster(%A: memref<64x512xf32>) {
  // expected-remark @below {{the cluster shares nothing: no TMA load is the same across it}}
  tile.launch (%i) to (64) step (32) attributes {cluster = [2]} {
    %s = tile.alloc : !tile.shared<32x64xf32>
    tile.pipeline %k = 0 to 512 step 64 {
      tile.copy %A[%i, %k], %s : memref<64x512xf32> to !tile.shared<32x64xf32>
    }
  }
  return
}
}
