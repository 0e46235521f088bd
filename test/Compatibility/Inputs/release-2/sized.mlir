// A copy whose tile is a parameter.
tile.param @rows = 8 choices [4, 8]
!tile = tensor<?x32xf32, #tile.shape<rows>>

func.func @copy(%X: memref<?x32xf32>, %Y: memref<?x32xf32>) {
  %c0 = arith.constant 0 : index
  %M = memref.dim %X, %c0 : memref<?x32xf32>
  %rows = tile.constant rows : index
  tile.launch (%m) to (%M) step (%rows) {
    %x = tile.load %X[%m, 0] : memref<?x32xf32> to !tile
    tile.store %x, %Y[%m, 0] : !tile to memref<?x32xf32>
  }
  return
}
