// RUN: tile-opt %s --tile-to-nvgpu --canonicalize --cse | FileCheck %s
// RUN: %check %s --integers

!a = memref<256x1024xf16>
!c = memref<256x256xf32>

// Before its wait, it asks L2 for half a ring of the argument's tiles. The temporary is not yet written.
// CHECK-LABEL: llvm.func @main_kernel(
// CHECK:       nvvm.griddepcontrol launch_dependents
// CHECK:       nvvm.griddepcontrol wait
// CHECK-LABEL: llvm.func @main_kernel_0(
// CHECK:       scf.for %{{.+}} = %c0 to %c128 step %c64
// CHECK:       nvvm.cp.async.bulk.tensor.prefetch %arg1,
// CHECK-NOT:   nvvm.cp.async.bulk.tensor.prefetch
// CHECK:       nvvm.griddepcontrol wait
// CHECK:       nvgpu.tma.async.load
func.func @main(%A: !a, %B: !a, %C: !c) attributes {tile.aligned = true} {
  %zero = arith.constant dense<0.0> : tensor<128x128xf32>
  %T = memref.alloc() : !a
  tile.launch (%i) to (256) step (2) attributes {dependent_launch = true, tile.starts_next = 128} {
    %a = tile.load %A[%i, 0] : !a to tensor<2x1024xf16>
    tile.store %a, %T[%i, 0] : tensor<2x1024xf16> to !a
  }
  tile.launch (%m, %n) to (256, 256) step (128, 128) attributes {dependent_launch = true, tile.starts_early} {
    %a = tile.alloc : !tile.shared<128x64xf16>
    %b = tile.alloc : !tile.shared<128x64xf16>
    %sum = tile.pipeline %k = 0 to 1024 step 64 stages(4) iter_args(%acc = %zero) -> (tensor<128x128xf32>) {
      tile.copy %T[%m, %k], %a : !a to !tile.shared<128x64xf16>
      tile.copy %B[%n, %k], %b : !a to !tile.shared<128x64xf16>
      %next = tile.gemm %a, %b, %acc {transpose_b} : !tile.shared<128x64xf16>, !tile.shared<128x64xf16> -> tensor<128x128xf32>
      tile.yield %next : tensor<128x128xf32>
    }
    tile.store %sum, %C[%m, %n] : tensor<128x128xf32> to !c
  }
  memref.dealloc %T : !a
  return
}
