// C = A·B, which is examples/matmul.mlir with B the other way round.
tile.param @rows = 128 choices [64, 128, 256]
tile.param @columns = 256 choices [128, 192, 256]
tile.param @depth = 64 choices [64, 128]

!matrix = memref<?x?xbf16>
!a = !tile.shared<?x?xbf16, #tile.shape<rows, depth>>
!b = !tile.shared<?x?xbf16, #tile.shape<depth, columns>>
!sum = tensor<?x?xf32, #tile.shape<rows, columns>>
!out = tensor<?x?xbf16, #tile.shape<rows, columns>>

func.func @matmul(%A: !matrix {tile.name = "A"}, %B: !matrix {tile.name = "B"},
                  %C: !matrix {tile.name = "C"}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tile.constant rows : index
  %columns = tile.constant columns : index
  %depth = tile.constant depth : index
  %M = memref.dim %A, %c0 : !matrix
  %K = memref.dim %A, %c1 : !matrix
  %N = memref.dim %B, %c1 : !matrix
  tile.launch (%m, %n) to (%M, %N) step (%rows, %columns) {
    %a = tile.alloc : !a
    %b = tile.alloc : !b
    %zero = tile.constant 0.0 : !sum
    %sum = tile.pipeline %k = 0 to %K step %depth iter_args(%acc = %zero) -> (!sum) {
      // Whatever lies past an edge reads as zero, and is never written.
      tile.copy %A[%m, %k], %a : !matrix to !a
      tile.copy %B[%k, %n], %b : !matrix to !b
      %next = tile.gemm %a, %b, %acc : !a, !b -> !sum
      tile.yield %next : !sum
    }
    %out = arith.truncf %sum : !sum to !out
    tile.store %out, %C[%m, %n] : !out to !matrix
  }
  return
}
