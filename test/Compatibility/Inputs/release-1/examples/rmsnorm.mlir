// RMSNorm of each row: y = x / sqrt(mean(x²) + epsilon) · weight.
!matrix = memref<?x4096xbf16>
!narrow = tensor<1x4096xbf16>
!wide = tensor<1x4096xf32>
!per_row = tensor<1xf32>

func.func @rmsnorm(%X: !matrix, %Weight: memref<4096xbf16>, %Y: !matrix, %epsilon: f32) {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %X, %c0 : !matrix
  tile.launch (%m) to (%rows) step (1) {
    %x16 = tile.load %X[%m, 0] : !matrix to !narrow
    %w16 = tile.load %Weight[0] : memref<4096xbf16> to tensor<4096xbf16>
    %x = arith.extf %x16 : !narrow to !wide
    %squares = arith.mulf %x, %x fastmath<contract> : !wide
    %sum = tile.reduce add %squares dim 1 : !wide to !per_row
    %count = arith.constant dense<4096.0> : !per_row
    %mean = arith.divf %sum, %count : !per_row
    %epsilons = tensor.splat %epsilon : !per_row
    %biased = arith.addf %mean, %epsilons : !per_row
    %factor = math.rsqrt %biased fastmath<afn> : !per_row

    %factors = tile.broadcast %factor dim 1 : !per_row to !wide
    %w = arith.extf %w16 : tensor<4096xbf16> to tensor<4096xf32>
    %weights = tile.broadcast %w dim 0 : tensor<4096xf32> to !wide
    %unit = arith.mulf %x, %factors : !wide
    %y = arith.mulf %unit, %weights : !wide
    %y16 = arith.truncf %y : !wide to !narrow
    tile.store %y16, %Y[%m, 0] : !narrow to !matrix
  }
  return
}
