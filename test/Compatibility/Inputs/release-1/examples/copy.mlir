// Y = X, through shared memory: TMA in, and TMA out.
!matrix = memref<?x?xbf16>
!piece = !tile.shared<8x256xbf16>

func.func @copy(%X: !matrix, %Y: !matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %M = memref.dim %X, %c0 : !matrix
  %N = memref.dim %X, %c1 : !matrix
  tile.launch (%m, %n) to (%M, %N) step (8, 256) {
    %piece = tile.alloc : !piece
    tile.copy %X[%m, %n], %piece : !matrix to !piece
    tile.copy %piece, %Y[%m, %n] : !piece to !matrix
  }
  return
}
