// The softmax of each row. A row stays in registers, so it is read only once.
!matrix = memref<?x4096xbf16>
!narrow = tensor<1x4096xbf16>
!wide = tensor<1x4096xf32>
!per_row = tensor<1xf32>

func.func @softmax(%X: !matrix, %Y: !matrix) {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %X, %c0 : !matrix
  tile.launch (%m) to (%rows) step (1) {
    %x16 = tile.load %X[%m, 0] : !matrix to !narrow
    %x = arith.extf %x16 : !narrow to !wide
    %max = tile.reduce max %x dim 1 : !wide to !per_row
    %maxes = tile.broadcast %max dim 1 : !per_row to !wide
    %shifted = arith.subf %x, %maxes : !wide
    %e = math.exp %shifted fastmath<afn> : !wide

    %sum = tile.reduce add %e dim 1 : !wide to !per_row
    %one = arith.constant dense<1.0> : !per_row
    %share = arith.divf %one, %sum fastmath<afn> : !per_row
    %shares = tile.broadcast %share dim 1 : !per_row to !wide
    %y = arith.mulf %e, %shares : !wide
    %y16 = arith.truncf %y : !wide to !narrow
    tile.store %y16, %Y[%m, 0] : !narrow to !matrix
  }
  return
}
