// Layer normalisation of rows of `width`, and its gradients. A row stays in registers,
// so it is read once. Short rows go several at a time: -D width=768 -D rows=4
// -D bands=1320.
tile.param @width = 4096
tile.param @rows = 1 choices [1, 2, 4, 8]
// The rows are shared out in this many bands, and a block adds up each band's gradients.
tile.param @bands = 264 choices [132, 264, 528, 1320]

!matrix = memref<?x?xbf16, #tile.shape<?, width>>
!vector = memref<?xbf16, #tile.shape<width>>
!gradient = memref<?xf32, #tile.shape<width>>
!narrow = tensor<?x?xbf16, #tile.shape<rows, width>>
!wide = tensor<?x?xf32, #tile.shape<rows, width>>
!per_row = tensor<?xf32, #tile.shape<rows>>
!narrow_columns = tensor<?xbf16, #tile.shape<width>>
!per_column = tensor<?xf32, #tile.shape<width>>

func.func private @load_rows(%X: !matrix, %m: index) -> !wide {
  %narrow = tile.load %X[%m, 0] : !matrix to !narrow
  %wide = arith.extf %narrow : !narrow to !wide
  return %wide : !wide
}

func.func private @load_for_each_row(%V: !vector) -> !wide {
  %narrow = tile.load %V[0] : !vector to !narrow_columns
  %row = arith.extf %narrow : !narrow_columns to !per_column
  %all = tile.broadcast %row dim 0 : !per_column to !wide
  return %all : !wide
}

func.func private @mean(%x: !wide) -> !per_row {
  %sum = tile.reduce add %x dim 1 : !wide to !per_row
  %count = tile.constant width : !per_row
  %mean = arith.divf %sum, %count fastmath<arcp, afn> : !per_row
  return %mean : !per_row
}

// Y = (X - mean) · rstd · Gain + Bias, where rstd = 1 / sqrt(variance + epsilon).
func.func @forward(%X: !matrix, %Gain: !vector, %Bias: !vector, %Y: !matrix,
                   %Mean: memref<?xf32>, %Rstd: memref<?xf32>, %epsilon: f32) {
  %c0 = arith.constant 0 : index
  %rows = tile.constant rows : index
  %M = memref.dim %X, %c0 : !matrix
  tile.launch (%m) to (%M) step (%rows) {
    %x = func.call @load_rows(%X, %m) : (!matrix, index) -> !wide
    %mean = func.call @mean(%x) : (!wide) -> !per_row
    %means = tile.broadcast %mean dim 1 : !per_row to !wide
    %centred = arith.subf %x, %means : !wide
    %squares = arith.mulf %centred, %centred fastmath<contract> : !wide
    %variance = func.call @mean(%squares) : (!wide) -> !per_row
    %epsilons = tensor.splat %epsilon[%rows] : !per_row
    %biased = arith.addf %variance, %epsilons : !per_row
    %rstd = math.rsqrt %biased fastmath<afn> : !per_row

    %rstds = tile.broadcast %rstd dim 1 : !per_row to !wide
    %unit = arith.mulf %centred, %rstds : !wide
    %gain = func.call @load_for_each_row(%Gain) : (!vector) -> !wide
    %bias = func.call @load_for_each_row(%Bias) : (!vector) -> !wide
    %y = math.fma %unit, %gain, %bias : !wide
    %y16 = arith.truncf %y : !wide to !narrow
    tile.store %y16, %Y[%m, 0] : !narrow to !matrix
    tile.store %mean, %Mean[%m] : !per_row to memref<?xf32>
    tile.store %rstd, %Rstd[%m] : !per_row to memref<?xf32>
  }
  return
}

// Writes dX, and adds to dGain and dBias.
func.func @backward(%X: !matrix, %dY: !matrix, %Gain: !vector, %Mean: memref<?xf32>,
                    %Rstd: memref<?xf32>, %dX: !matrix, %dGain: !gradient, %dBias: !gradient) {
  %c0 = arith.constant 0 : index
  %rows = tile.constant rows : index
  %all_rows = tile.constant rows * bands : index
  %M = memref.dim %X, %c0 : !matrix
  %some = arith.maxsi %M, %rows : index
  %trips = arith.ceildivui %some, %all_rows : index
  %band = arith.muli %trips, %rows : index
  tile.launch (%first) to (%M) step (%band) {
    %gain = func.call @load_for_each_row(%Gain) : (!vector) -> !wide
    %next_band = arith.addi %first, %band : index
    %end = arith.minsi %next_band, %M : index
    %zero = tile.constant 0.0 : !wide
    %sums:2 = tile.pipeline %m = %first to %end step %rows
        iter_args(%d_gain = %zero, %d_bias = %zero) -> (!wide, !wide) {
      %mean = tile.load %Mean[%m] : memref<?xf32> to !per_row
      %rstd = tile.load %Rstd[%m] : memref<?xf32> to !per_row
      %x = func.call @load_rows(%X, %m) : (!matrix, index) -> !wide
      %dy = func.call @load_rows(%dY, %m) : (!matrix, index) -> !wide
      %means = tile.broadcast %mean dim 1 : !per_row to !wide
      %rstds = tile.broadcast %rstd dim 1 : !per_row to !wide
      %centred = arith.subf %x, %means : !wide
      %unit = arith.mulf %centred, %rstds : !wide
      %d_unit = arith.mulf %dy, %gain : !wide

      // dx = (d_unit - mean(d_unit) - unit · mean(d_unit · unit)) · rstd
      %along = arith.mulf %d_unit, %unit fastmath<contract> : !wide
      %shift, %slope = tile.fold %d_unit, %along dim 1 commutative : !wide, !wide to !per_row, !per_row
          combine (%a: f32, %b: f32, %c: f32, %d: f32) {
        %first_sum = arith.addf %a, %c fastmath<contract> : f32
        %second_sum = arith.addf %b, %d fastmath<contract> : f32
        tile.yield %first_sum, %second_sum : f32, f32
      }
      %shifts = tile.broadcast %shift dim 1 : !per_row to !wide
      %slopes = tile.broadcast %slope dim 1 : !per_row to !wide
      %fit = math.fma %unit, %slopes, %shifts : !wide
      %count = tile.constant width : !wide
      %mean_fit = arith.divf %fit, %count fastmath<arcp, contract> : !wide
      %rest = arith.subf %d_unit, %mean_fit fastmath<contract> : !wide
      %dx = arith.mulf %rest, %rstds : !wide
      %dx16 = arith.truncf %dx : !wide to !narrow
      tile.store %dx16, %dX[%m, 0] : !narrow to !matrix

      %next_gain = math.fma %dy, %unit, %d_gain : !wide
      %next_bias = arith.addf %dy, %d_bias : !wide
      tile.yield %next_gain, %next_bias : !wide, !wide
    }
    %gain_sum = tile.reduce add %sums#0 dim 0 : !wide to !per_column
    %bias_sum = tile.reduce add %sums#1 dim 0 : !wide to !per_column
    tile.atomic add %gain_sum, %dGain[0] : !per_column to !gradient
    tile.atomic add %bias_sum, %dBias[0] : !per_column to !gradient
  }
  return
}
