// C = A·Bᵀ for any M, N and K, with f32 accumulation.
//
// The program is sequential. The compiler adds the rest: a ring of slots for
// each shared tile, a producer that fills them with TMA, persistent blocks, and
// every barrier.
!matrix = memref<?x?xbf16>
!a = !tile.shared<128x64xbf16>
!b = !tile.shared<256x64xbf16>
!sum = tensor<128x256xf32>
!out = tensor<128x256xbf16>

func.func @matmul(%A: !matrix {tile.name = "A"}, %B: !matrix {tile.name = "B"},
                  %C: !matrix {tile.name = "C"}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %M = memref.dim %A, %c0 : !matrix
  %K = memref.dim %A, %c1 : !matrix
  %N = memref.dim %B, %c0 : !matrix
  tile.launch (%m, %n) to (%M, %N) step (128, 256) {
    %a = tile.alloc : !a
    %b = tile.alloc : !b
    %zero = arith.constant dense<0.0> : !sum
    %sum = tile.pipeline %k = 0 to %K step 64 iter_args(%acc = %zero) -> (!sum) {
      // Whatever lies past an edge reads as zero, and is never written.
      tile.copy %A[%m, %k], %a : !matrix to !a
      tile.copy %B[%n, %k], %b : !matrix to !b
      %next = tile.gemm %a, %b, %acc {transpose_b} : !a, !b -> !sum
      tile.yield %next : !sum
    }
    %out = arith.truncf %sum : !sum to !out
    tile.store %out, %C[%m, %n] : !out to !matrix
  }
  return
}
