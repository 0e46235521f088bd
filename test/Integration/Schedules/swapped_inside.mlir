// Two accumulators change places in each trip, after both have gone through an
// inner loop.
// RUN: %check %s --integers --arg 192x32 --arg 32x16 --arg 128x16 --arg 3
// RUN: %after_schedule_loops %s | %essence | FileCheck %s
// CHECK: scf.for {{.*}} iter_args(%[[X:[^ ]+]] =
// CHECK: tile.async_gemm {{.*}}%[[X]] {copy_acc

!a = !tile.shared<64x32xf16>
!b = !tile.shared<32x16xf16>
!sum = tensor<64x16xf32>

func.func @swapped_inside(%A: memref<?x32xf16>, %B: memref<32x16xf16>, %C: memref<128x16xf32>, %turns: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %A, %c0 : memref<?x32xf16>
  tile.launch {
    %a = tile.alloc : !a
    %b = tile.alloc : !b
    %zero = arith.constant dense<0.0> : !sum
    %start = tile.load %C[0, 0] : memref<128x16xf32> to !sum
    tile.copy %B[0, 0], %b : memref<32x16xf16> to !b
    %r:2 = tile.pipeline %k = 0 to %rows step 64 iter_args(%x = %zero, %y = %start) -> (!sum, !sum) {
      tile.copy %A[%k, 0], %a : memref<?x32xf16> to !a
      %thin_a = tile.slice %a[0, 0] : !a to !tile.shared<64x16xf16>
      %thin_b = tile.slice %b[0, 0] : !b to !tile.shared<16x16xf16>
      %u = tile.gemm %a, %b, %x : !a, !b -> !sum
      %v = tile.gemm %thin_a, %thin_b, %y : !tile.shared<64x16xf16>, !tile.shared<16x16xf16> -> !sum
      %s:2 = scf.for %i = %c0 to %turns step %c1 iter_args(%p = %u, %q = %v) -> (!sum, !sum) {
        %more = tile.gemm %a, %b, %q : !a, !b -> !sum
        scf.yield %more, %p : !sum, !sum
      }
      tile.yield %s#1, %s#0 : !sum, !sum
    }
    tile.store %r#0, %C[0, 0] : !sum to memref<128x16xf32>
    tile.store %r#1, %C[64, 0] : !sum to memref<128x16xf32>
  }
  return
}
