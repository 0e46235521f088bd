// Mamba-2's selective scan, a chunk at a time:
//
//   state[t] = exp(dt[t] · a) · state[t-1] + dt[t] · x[t] ⊗ b[t],   y[t] = state[t] · c[t]
//
// X and Y are [batch, heads, length, size], Dt is [batch, heads, length], A is [heads],
// and B and C are [batch, length, states]. Final gets the last state.
tile.param @size = 64
tile.param @states = 128
tile.param @chunk = 64 choices [64, 128]

!values = memref<?x?x?x?xbf16, #tile.shape<?, ?, ?, size>>
!keys = memref<?x?x?xbf16, #tile.shape<?, ?, states>>
!final = memref<?x?x?x?xf32, #tile.shape<?, ?, size, states>>
!x_tile = !tile.shared<?x?xbf16, #tile.shape<chunk, size>>
!key_tile = !tile.shared<?x?xbf16, #tile.shape<chunk, states>>
!dt_tile = !tile.shared<?xf32, #tile.shape<chunk>>
!steps = tensor<?xf32, #tile.shape<chunk>>
!pairs = tensor<?x?xf32, #tile.shape<chunk, chunk>>
!narrow_pairs = tensor<?x?xbf16, #tile.shape<chunk, chunk>>
!indices = tensor<?x?xi32, #tile.shape<chunk, chunk>>
!mask = tensor<?x?xi1, #tile.shape<chunk, chunk>>
!rows = tensor<?x?xbf16, #tile.shape<chunk, size>>
// These have a column for each step.
!columns = tensor<?x?xf32, #tile.shape<size, chunk>>
!narrow_columns = tensor<?x?xbf16, #tile.shape<size, chunk>>
!state = tensor<?x?xf32, #tile.shape<size, states>>
!narrow_state = tensor<?x?xbf16, #tile.shape<size, states>>

func.func @mamba2(%X: !values, %Dt: memref<?x?x?xf32>, %A: memref<?xf32>, %B: !keys, %C: !keys,
                  %Y: !values, %Final: !final) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %size = tile.constant size : index
  %states = tile.constant states : index
  %chunk = tile.constant chunk : index
  %last = tile.constant chunk - 1 : index
  %batch = memref.dim %X, %c0 : !values
  %heads = memref.dim %X, %c1 : !values
  %length = memref.dim %X, %c2 : !values
  tile.launch (%i, %h) to (%batch, %heads) step (1, 1) {
    %a = memref.load %A[%h] : memref<?xf32>
    %log2e = arith.constant 1.44269504 : f32
    %rate = arith.mulf %a, %log2e : f32
    %rates = tensor.splat %rate[%chunk] : !steps
    %empty = tile.constant 0.0 : !state
    %final = tile.pipeline %t = 0 to %length step %chunk iter_args(%state = %empty) -> (!state) {
      %x = tile.alloc : !x_tile
      %b = tile.alloc : !key_tile
      %c = tile.alloc : !key_tile
      %dt_tile = tile.alloc : !dt_tile
      tile.copy %Dt[%i, %h, %t], %dt_tile : memref<?x?x?xf32> to !dt_tile
      tile.copy %C[%i, %t, 0], %c : !keys to !key_tile
      tile.copy %B[%i, %t, 0], %b : !keys to !key_tile
      tile.copy %X[%i, %h, %t, 0], %x : !values to !x_tile

      // The logarithm of the decay from the chunk's start to each step.
      %dt = tile.load %dt_tile : !dt_tile to !steps
      %drops = arith.mulf %dt, %rates : !steps
      %fallen = tile.scan %drops dim 0 : !steps combine (%p: f32, %q: f32) {
        %sum = arith.addf %p, %q : f32
        tile.yield %sum : f32
      }
      %total = tensor.extract %fallen[%last] : !steps

      // How much each step (a row) gets from each one up to it (a column).
      %no_pairs = tile.constant 0.0 : !pairs
      %scores = tile.gemm %c, %b, %no_pairs {transpose_b} : !key_tile, !key_tile -> !pairs
      %from = tile.broadcast %fallen dim 0 : !steps to !pairs
      %to = tile.broadcast %fallen dim 1 : !steps to !pairs
      %gaps = arith.subf %to, %from : !pairs
      %decays = math.exp2 %gaps fastmath<afn> : !pairs
      %dts = tile.broadcast %dt dim 0 : !steps to !pairs
      %factors = arith.mulf %decays, %dts : !pairs
      %all_weights = arith.mulf %scores, %factors : !pairs
      %row = tile.iota dim 0 : !indices
      %column = tile.iota dim 1 : !indices
      %is_seen = arith.cmpi sle, %column, %row : !indices
      %weights = arith.select %is_seen, %all_weights, %no_pairs : !mask, !pairs
      %weights16 = arith.truncf %weights : !pairs to !narrow_pairs

      // What the state gives each step, and then what the chunk does.
      %nothing = tile.constant 0.0 : !columns
      %state16 = arith.truncf %state : !state to !narrow_state
      %recalled = tile.gemm %state16, %c, %nothing {transpose_b} : !narrow_state, !key_tile -> !columns
      %kept = math.exp2 %fallen fastmath<afn> : !steps
      %all_kept = tile.broadcast %kept dim 0 : !steps to !columns
      %faded = arith.mulf %recalled, %all_kept : !columns
      %y = tile.gemm %x, %weights16, %faded {transpose_a, transpose_b} : !x_tile, !narrow_pairs -> !columns
      %y16 = arith.truncf %y : !columns to !narrow_columns
      %out = tile.transpose %y16 [1, 0] : !narrow_columns to !rows
      tile.store %out, %Y[%i, %h, %t, 0] : !rows to !values

      // Each step's input, as it stands at the chunk's end, goes into the state.
      %totals = tensor.splat %total[%chunk] : !steps
      %to_end = arith.subf %totals, %fallen : !steps
      %left = math.exp2 %to_end fastmath<afn> : !steps
      %share = arith.mulf %left, %dt : !steps
      %shares = tile.broadcast %share dim 0 : !steps to !columns
      %x_rows = tile.load %x : !x_tile to !rows
      %x16 = tile.transpose %x_rows [1, 0] : !rows to !narrow_columns
      %x32 = arith.extf %x16 : !narrow_columns to !columns
      %inputs = arith.mulf %x32, %shares : !columns
      %inputs16 = arith.truncf %inputs : !columns to !narrow_columns
      %decay = math.exp2 %total fastmath<afn> : f32
      %all_decay = tensor.splat %decay[%size, %states] : !state
      %old = arith.mulf %state, %all_decay : !state
      %new = tile.gemm %inputs16, %b, %old : !narrow_columns, !key_tile -> !state
      tile.yield %new : !state
    }
    tile.store %final, %Final[%i, %h, 0, 0] : !state to !final
  }
  return
}
