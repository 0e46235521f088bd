// A carried A's successor comes after the gemm has ended, but the same tile is
// also made while it runs. LLVM merges the two, and must not keep them in A's
// registers.
// RUN: %check %s --integers --arg _ --arg 320x64 --arg _
// RUN: %after_distribute %s | FileCheck %s
// CHECK:      nvvm.wgmma.wait.group.sync.aligned 1
// CHECK-NEXT: llvm.inline_asm has_side_effects "", "r,r,{{[r,]+}}"

!a = tensor<64x64xf16>
!b = !tile.shared<64x64xf16>
!sum = tensor<64x64xf32>

func.func @twin(%A: memref<64x64xf16>, %B: memref<?x64xf16>, %C: memref<64x64xf32>) {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %B, %c0 : memref<?x64xf16>
  tile.launch {
    %zero = arith.constant dense<0.0> : !sum
    %three = arith.constant dense<3.0> : !sum
    %r = tile.pipeline %k = 0 to %rows step 64 iter_args(%acc = %zero) -> (!sum) {
      %b = tile.alloc : !b
      tile.copy %B[%k, 0], %b : memref<?x64xf16> to !b
      %square = tile.gemm %b, %b, %zero : !b, !b -> !sum
      %size = math.absf %square : !sum
      %capped = arith.minimumf %size, %three : !sum
      %a = arith.truncf %capped : !sum to !a
      %half = tile.gemm %a, %b, %acc : !a, !b -> !sum
      %twin = arith.truncf %capped : !sum to !a
      %next = tile.gemm %twin, %b, %half {transpose_b} : !a, !b -> !sum
      tile.yield %next : !sum
    }
    tile.store %r, %C[0, 0] : !sum to memref<64x64xf32>
  }
  return
}
