// RMSNorm of each row: y = x / sqrt(mean(x²) + epsilon) · weight.
tile.param @width = 4096
tile.param @rows = 1 choices [1, 2, 4]

!matrix = memref<?x?xbf16, #tile.shape<?, width>>
!narrow = tensor<?x?xbf16, #tile.shape<rows, width>>
!wide = tensor<?x?xf32, #tile.shape<rows, width>>
!per_row = tensor<?xf32, #tile.shape<rows>>
!weight = memref<?xbf16, #tile.shape<width>>
!narrow_weight = tensor<?xbf16, #tile.shape<width>>
!wide_weight = tensor<?xf32, #tile.shape<width>>

func.func @rmsnorm(%X: !matrix, %Weight: !weight, %Y: !matrix, %epsilon: f32) {
  %c0 = arith.constant 0 : index
  %rows = tile.constant rows : index
  %M = memref.dim %X, %c0 : !matrix
  tile.launch (%m) to (%M) step (%rows) {
    %x16 = tile.load %X[%m, 0] : !matrix to !narrow
    %w16 = tile.load %Weight[0] : !weight to !narrow_weight
    %x = arith.extf %x16 : !narrow to !wide
    %squares = arith.mulf %x, %x fastmath<contract> : !wide
    %sum = tile.reduce add %squares dim 1 : !wide to !per_row
    %count = tile.constant width : !per_row
    %mean = arith.divf %sum, %count : !per_row
    %epsilons = tensor.splat %epsilon[%rows] : !per_row
    %biased = arith.addf %mean, %epsilons : !per_row
    %factor = math.rsqrt %biased fastmath<afn> : !per_row

    %factors = tile.broadcast %factor dim 1 : !per_row to !wide
    %w = arith.extf %w16 : !narrow_weight to !wide_weight
    %weights = tile.broadcast %w dim 0 : !wide_weight to !wide
    %unit = arith.mulf %x, %factors : !wide
    %y = arith.mulf %unit, %weights : !wide
    %y16 = arith.truncf %y : !wide to !narrow
    tile.store %y16, %Y[%m, 0] : !narrow to !matrix
  }
  return
}
