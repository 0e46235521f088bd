// Two accumulators change places in each trip. The first is finished while the
// second still runs in the registers that it is to have next.
// RUN: %check %s --integers --arg 192x32 --arg 32x16 --arg 128x16
// RUN: %after_schedule_loops %s | %essence | FileCheck %s
// CHECK: tile.async_gemm {{.*}}copy_acc

!a = !tile.shared<64x32xf16>
!b = !tile.shared<32x16xf16>
!sum = tensor<64x16xf32>

func.func @swapped_sums(%A: memref<?x32xf16>, %B: memref<32x16xf16>, %C: memref<128x16xf32>) {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %A, %c0 : memref<?x32xf16>
  tile.launch {
    %a = tile.alloc : !a
    %b = tile.alloc : !b
    %zero = arith.constant dense<0.0> : !sum
    %start = tile.load %C[0, 0] : memref<128x16xf32> to !sum
    tile.copy %B[0, 0], %b : memref<32x16xf16> to !b
    %r:2 = tile.pipeline %k = 0 to %rows step 64 iter_args(%x = %zero, %y = %start) -> (!sum, !sum) {
      tile.copy %A[%k, 0], %a : memref<?x32xf16> to !a
      %u = tile.gemm %a, %b, %y : !a, !b -> !sum
      %v = tile.gemm %a, %b, %x : !a, !b -> !sum
      %w = arith.addf %u, %u : !sum
      tile.yield %w, %v : !sum, !sum
    }
    tile.store %r#0, %C[0, 0] : !sum to memref<128x16xf32>
    tile.store %r#1, %C[64, 0] : !sum to memref<128x16xf32>
  }
  return
}
