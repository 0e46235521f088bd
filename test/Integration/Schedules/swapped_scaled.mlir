// Two accumulators change places in each trip, and one is first scaled by a
// factor that LLVM finds to be one.
// RUN: %check %s --integers --arg 192x32 --arg 32x16 --arg 128x16
// RUN: %after_schedule_loops %s | %essence | FileCheck %s
// CHECK: scf.for {{.*}} iter_args
// CHECK: %[[SCALED:.+]] = arith.mulf
// CHECK: tile.async_gemm {{.*}}%[[SCALED]] {copy_acc

!a = !tile.shared<64x32xf16>
!b = !tile.shared<32x16xf16>
!sum = tensor<64x16xf32>

func.func @swapped_scaled(%A: memref<?x32xf16>, %B: memref<32x16xf16>, %C: memref<128x16xf32>) {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %A, %c0 : memref<?x32xf16>
  tile.launch {
    %a = tile.alloc : !a
    %b = tile.alloc : !b
    %zero = arith.constant dense<0.0> : !sum
    %one = arith.constant dense<1.0> : !sum
    %start = tile.load %C[0, 0] : memref<128x16xf32> to !sum
    tile.copy %B[0, 0], %b : memref<32x16xf16> to !b
    %r:3 = tile.pipeline %k = 0 to %rows step 64 iter_args(%x = %zero, %y = %start, %factor = %one) -> (!sum, !sum, !sum) {
      tile.copy %A[%k, 0], %a : memref<?x32xf16> to !a
      %scaled = arith.mulf %x, %factor : !sum
      %u = tile.gemm %a, %b, %scaled : !a, !b -> !sum
      %t = arith.mulf %u, %factor : !sum
      %w = tile.gemm %a, %b, %t : !a, !b -> !sum
      %v = tile.gemm %a, %b, %y : !a, !b -> !sum
      tile.yield %v, %w, %factor : !sum, !sum, !sum
    }
    tile.store %r#0, %C[0, 0] : !sum to memref<128x16xf32>
    tile.store %r#1, %C[64, 0] : !sum to memref<128x16xf32>
  }
  return
}
