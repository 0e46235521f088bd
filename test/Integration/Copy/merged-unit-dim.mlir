// To reach rank 5, a dimension of size 1 merges with one that has a real stride.
// RUN: %check %s --integers

!global = memref<2x2x3x1x4x8xf32, strided<[192, 96, 8, 8, 24, 1]>>
!piece = !tile.shared<4x8xf32>

func.func @copy(%X: !global, %Y: !global) {
  tile.launch (%i, %j, %k) to (2, 2, 3) step (1, 1, 1) {
    %piece = tile.alloc : !piece
    tile.copy %X[%i, %j, %k, 0, 0, 0], %piece : !global to !piece
    tile.copy %piece, %Y[%i, %j, %k, 0, 0, 0] : !piece to !global
  }
  return
}
