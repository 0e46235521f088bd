// Y = Xᵀ. The load and the store each want their threads along a different
// dimension, so the compiler exchanges the elements in between.
!matrix = memref<?x?xbf16>
!piece = tensor<64x128xbf16>
!turned = tensor<128x64xbf16>

func.func @transpose(%X: !matrix, %Y: !matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %M = memref.dim %X, %c0 : !matrix
  %N = memref.dim %X, %c1 : !matrix
  tile.launch (%m, %n) to (%M, %N) step (64, 128) {
    %x = tile.load %X[%m, %n] : !matrix to !piece
    %y = tile.transpose %x [1, 0] : !piece to !turned
    tile.store %y, %Y[%n, %m] : !turned to !matrix
  }
  return
}
