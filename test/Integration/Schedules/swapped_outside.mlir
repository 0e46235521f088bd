// Two accumulators keep their places in an inner loop, and change them in the outer one.
// RUN: %check %s --integers --arg 192x32 --arg 32x16 --arg 128x16 --arg 3
// RUN: %after_schedule_loops %s | %essence | FileCheck %s
// CHECK: tile.async_gemm {{.*}}copy_acc

!a = !tile.shared<64x32xf16>
!b = !tile.shared<32x16xf16>
!sum = tensor<64x16xf32>

func.func @swapped(%A: memref<?x32xf16>, %B: memref<32x16xf16>, %C: memref<128x16xf32>, %rounds: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %A, %c0 : memref<?x32xf16>
  tile.launch attributes {overlap = false} {
    %a = tile.alloc : !a
    %b = tile.alloc : !b
    %zero = arith.constant dense<0.0> : !sum
    %start = tile.load %C[0, 0] : memref<128x16xf32> to !sum
    tile.copy %B[0, 0], %b : memref<32x16xf16> to !b
    %all:2 = scf.for %round = %c0 to %rounds step %c1 iter_args(%p = %zero, %q = %start) -> (!sum, !sum) {
      %r:2 = tile.pipeline %k = 0 to %rows step 64 iter_args(%x = %p, %y = %q) -> (!sum, !sum) {
        tile.copy %A[%k, 0], %a : memref<?x32xf16> to !a
        %u = tile.gemm %a, %b, %x : !a, !b -> !sum
        %v = tile.gemm %a, %b, %y : !a, !b -> !sum
        %w = arith.negf %v : !sum
        %t = math.absf %u : !sum
        tile.yield %t, %w : !sum, !sum
      }
      scf.yield %r#1, %r#0 : !sum, !sum
    }
    tile.store %all#0, %C[0, 0] : !sum to memref<128x16xf32>
    tile.store %all#1, %C[64, 0] : !sum to memref<128x16xf32>
  }
  return
}
