// Y = X, through shared memory: TMA in, and TMA out.
tile.param @rows = 8 choices [8, 16, 32]
tile.param @columns = 256 choices [128, 256]

!matrix = memref<?x?xbf16>
!piece = !tile.shared<?x?xbf16, #tile.shape<rows, columns>>

func.func @copy(%X: !matrix, %Y: !matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tile.constant rows : index
  %columns = tile.constant columns : index
  %M = memref.dim %X, %c0 : !matrix
  %N = memref.dim %X, %c1 : !matrix
  tile.launch (%m, %n) to (%M, %N) step (%rows, %columns) {
    %piece = tile.alloc : !piece
    tile.copy %X[%m, %n], %piece : !matrix to !piece
    tile.copy %piece, %Y[%m, %n] : !piece to !matrix
  }
  return
}
