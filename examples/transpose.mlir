// Y = Xᵀ. The load and the store each want their threads along a different
// dimension, so the compiler exchanges the elements in between.
tile.param @rows = 128 choices [32, 64, 128]
tile.param @columns = 128 choices [32, 64, 128]

!matrix = memref<?x?xbf16>
!piece = tensor<?x?xbf16, #tile.shape<rows, columns>>
!turned = tensor<?x?xbf16, #tile.shape<columns, rows>>

func.func @transpose(%X: !matrix, %Y: !matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tile.constant rows : index
  %columns = tile.constant columns : index
  %M = memref.dim %X, %c0 : !matrix
  %N = memref.dim %X, %c1 : !matrix
  tile.launch (%m, %n) to (%M, %N) step (%rows, %columns) {
    %x = tile.load %X[%m, %n] : !matrix to !piece
    %y = tile.transpose %x [1, 0] : !piece to !turned
    tile.store %y, %Y[%n, %m] : !turned to !matrix
  }
  return
}
