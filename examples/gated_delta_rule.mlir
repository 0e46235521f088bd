// The gated delta rule, a chunk at a time:
//
//   news[t]  = beta[t] · (v[t] - exp(g[t]) · state[t-1] · k[t])
//   state[t] = exp(g[t]) · state[t-1] + news[t] ⊗ k[t],   o[t] = state[t] · q[t]
//
// Q, K, V and O are [heads, length, size], and G and Beta are [heads, length]. No key is
// longer than 1, no g is positive, and beta is from 0 to 1. Final gets the last state.
tile.param @size = 128
tile.param @chunk = 64

!tokens = memref<?x?x?xbf16, #tile.shape<?, ?, size>>
!gates = memref<?x?xf32>
!squares = memref<?x?x?xbf16, #tile.shape<?, ?, chunk>>
!final = memref<?x?x?xf32, #tile.shape<?, size, size>>
!token_tile = !tile.shared<?x?xbf16, #tile.shape<chunk, size>>
!square_tile = !tile.shared<?x?xbf16, #tile.shape<chunk, chunk>>
!gate_tile = !tile.shared<?xf32, #tile.shape<chunk>>
!steps = tensor<?xf32, #tile.shape<chunk>>
!pairs = tensor<?x?xf32, #tile.shape<chunk, chunk>>
!half_pairs = tensor<?x?xf16, #tile.shape<chunk, chunk>>
!narrow_pairs = tensor<?x?xbf16, #tile.shape<chunk, chunk>>
!indices = tensor<?x?xi32, #tile.shape<chunk, chunk>>
!mask = tensor<?x?xi1, #tile.shape<chunk, chunk>>
!rows = tensor<?x?xbf16, #tile.shape<chunk, size>>
// These have a column for each step.
!columns = tensor<?x?xf32, #tile.shape<size, chunk>>
!narrow_columns = tensor<?x?xbf16, #tile.shape<size, chunk>>
!state = tensor<?x?xf32, #tile.shape<size, size>>
!narrow_state = tensor<?x?xbf16, #tile.shape<size, size>>

// The inverse of 1 + a, where a is zero from its diagonal up. Given that of the blocks along
// the diagonal, two products give that of blocks twice as large.
func.func private @invert(%a: !pairs) -> !pairs {
  %chunk = tile.constant chunk : index
  %c1 = arith.constant 1 : i32
  %all = tile.constant chunk : i32
  %zero = tile.constant 0.0 : !pairs
  %one = tile.constant 1.0 : !pairs
  %row = tile.iota dim 0 : !indices
  %column = tile.iota dim 1 : !indices
  %is_diagonal = arith.cmpi eq, %row, %column : !indices
  %identity = arith.select %is_diagonal, %one, %zero : !mask, !pairs
  %apart = arith.xori %row, %column : !indices
  %negated = arith.negf %a : !pairs
  %c0 = arith.constant 0 : i32
  %levels = math.cttz %all : i32
  %inverse = scf.for %level = %c0 to %levels step %c1 iter_args(%t = %identity) -> (!pairs) : i32 {
    %shifts = tensor.splat %level[%chunk, %chunk] : !indices
    %blocks_apart = arith.shrui %apart, %shifts : !indices
    %next_door = tile.constant 1 : !indices
    %joins = arith.cmpi eq, %blocks_apart, %next_door : !indices
    %corner = arith.select %joins, %negated, %zero : !mask, !pairs
    %corner16 = arith.truncf %corner : !pairs to !half_pairs
    %t16 = arith.truncf %t : !pairs to !half_pairs
    %left = tile.gemm %t16, %corner16, %zero : !half_pairs, !half_pairs -> !pairs
    %left16 = arith.truncf %left : !pairs to !half_pairs
    %doubled = tile.gemm %left16, %t16, %t : !half_pairs, !half_pairs -> !pairs
    scf.yield %doubled : !pairs
  }
  return %inverse : !pairs
}

func.func @gated_delta_rule(%Q: !tokens, %K: !tokens, %V: !tokens, %G: !gates, %Beta: !gates,
                            %O: !tokens, %Final: !final) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = tile.constant size : index
  %chunk = tile.constant chunk : index
  %last = tile.constant chunk - 1 : index
  %heads = memref.dim %Q, %c0 : !tokens
  %length = memref.dim %Q, %c1 : !tokens
  %chunks = arith.ceildivui %length, %chunk : index
  %padded = arith.muli %chunks, %chunk : index
  %Kept = memref.alloc(%heads, %padded) : !gates
  %Left = memref.alloc(%heads, %padded) : !gates
  %Solve = memref.alloc(%heads, %padded, %chunk) : !squares
  %Weights = memref.alloc(%heads, %padded, %chunk) : !squares

  // What needs no state, for all chunks at once.
  tile.launch (%h, %t) to (%heads, %length) step (1, %chunk) {
    %q = tile.alloc : !token_tile
    %k = tile.alloc : !token_tile
    tile.copy %Q[%h, %t, 0], %q : !tokens to !token_tile
    tile.copy %K[%h, %t, 0], %k : !tokens to !token_tile

    // The decay from the chunk's start to each step, and from there to its end.
    %g = tile.load %G[%h, %t] : !gates to !steps
    %log2e = tile.constant 1.44269504 : !steps
    %drops = arith.mulf %g, %log2e : !steps
    %fallen = tile.scan %drops dim 0 : !steps combine (%x: f32, %y: f32) {
      %sum = arith.addf %x, %y : f32
      tile.yield %sum : f32
    }
    %kept = math.exp2 %fallen fastmath<afn> : !steps
    tile.store %kept, %Kept[%h, %t] : !steps to !gates
    %total = tensor.extract %fallen[%last] : !steps
    %totals = tensor.splat %total[%chunk] : !steps
    %to_end = arith.subf %totals, %fallen : !steps
    %left = math.exp2 %to_end fastmath<afn> : !steps
    tile.store %left, %Left[%h, %t] : !steps to !gates

    // How much the output of each step (a row) gets from the news of each (a column).
    %from = tile.broadcast %fallen dim 0 : !steps to !pairs
    %to = tile.broadcast %fallen dim 1 : !steps to !pairs
    %gaps = arith.subf %to, %from : !pairs
    %decays = math.exp2 %gaps fastmath<afn> : !pairs
    %row = tile.iota dim 0 : !indices
    %column = tile.iota dim 1 : !indices
    %zero = tile.constant 0.0 : !pairs
    %qk = tile.gemm %q, %k, %zero {transpose_b} : !token_tile, !token_tile -> !pairs
    %all_weights = arith.mulf %qk, %decays : !pairs
    %is_seen = arith.cmpi sle, %column, %row : !indices
    %weights = arith.select %is_seen, %all_weights, %zero : !mask, !pairs
    %weights16 = arith.truncf %weights : !pairs to !narrow_pairs
    tile.store %weights16, %Weights[%h, %t, 0] : !narrow_pairs to !squares

    // Each step's news depend on the earlier ones', which makes a triangular system.
    %beta = tile.load %Beta[%h, %t] : !gates to !steps
    %own_beta = tile.broadcast %beta dim 1 : !steps to !pairs
    %kk = tile.gemm %k, %k, %zero {transpose_b} : !token_tile, !token_tile -> !pairs
    %factors = arith.mulf %decays, %own_beta : !pairs
    %all_links = arith.mulf %kk, %factors : !pairs
    %is_earlier = arith.cmpi slt, %column, %row : !indices
    %links = arith.select %is_earlier, %all_links, %zero : !mask, !pairs
    %inverse = func.call @invert(%links) : (!pairs) -> !pairs
    %their_beta = tile.broadcast %beta dim 0 : !steps to !pairs
    %solve = arith.mulf %inverse, %their_beta : !pairs
    %solve16 = arith.truncf %solve : !pairs to !narrow_pairs
    tile.store %solve16, %Solve[%h, %t, 0] : !narrow_pairs to !squares
  }

  tile.launch (%h) to (%heads) step (1) {
    %empty = tile.constant 0.0 : !state
    %final = tile.pipeline %t = 0 to %length step %chunk iter_args(%state = %empty) -> (!state) {
      %q = tile.alloc : !token_tile
      %k = tile.alloc : !token_tile
      %v = tile.alloc : !token_tile
      %solve = tile.alloc : !square_tile
      %weights = tile.alloc : !square_tile
      %kept_tile = tile.alloc : !gate_tile
      %left_tile = tile.alloc : !gate_tile
      tile.copy %K[%h, %t, 0], %k : !tokens to !token_tile
      tile.copy %Q[%h, %t, 0], %q : !tokens to !token_tile
      tile.copy %Kept[%h, %t], %kept_tile : !gates to !gate_tile
      tile.copy %V[%h, %t, 0], %v : !tokens to !token_tile
      tile.copy %Solve[%h, %t, 0], %solve : !squares to !square_tile
      tile.copy %Left[%h, %t], %left_tile : !gates to !gate_tile
      tile.copy %Weights[%h, %t, 0], %weights : !squares to !square_tile

      // What the state says to each key and each query.
      %nothing = tile.constant 0.0 : !columns
      %state16 = arith.truncf %state : !state to !narrow_state
      %guessed = tile.gemm %state16, %k, %nothing {transpose_b} : !narrow_state, !token_tile -> !columns
      %recalled = tile.gemm %state16, %q, %nothing {transpose_b} : !narrow_state, !token_tile -> !columns
      %kept = tile.load %kept_tile : !gate_tile to !steps
      %all_kept = tile.broadcast %kept dim 0 : !steps to !columns

      %v_rows = tile.load %v : !token_tile to !rows
      %v16 = tile.transpose %v_rows [1, 0] : !rows to !narrow_columns
      %values = arith.extf %v16 : !narrow_columns to !columns
      %known = arith.mulf %guessed, %all_kept fastmath<contract> : !columns
      %errors = arith.subf %values, %known fastmath<contract> : !columns
      %errors16 = arith.truncf %errors : !columns to !narrow_columns
      %news = tile.gemm %errors16, %solve, %nothing {transpose_b} : !narrow_columns, !square_tile -> !columns

      %left = tile.load %left_tile : !gate_tile to !steps
      %all_left = tile.broadcast %left dim 0 : !steps to !columns
      %lasting = arith.mulf %news, %all_left : !columns
      %lasting16 = arith.truncf %lasting : !columns to !narrow_columns
      %decay = tensor.extract %kept[%last] : !steps
      %all_decay = tensor.splat %decay[%size, %size] : !state
      %old = arith.mulf %state, %all_decay : !state
      %new = tile.gemm %lasting16, %k, %old : !narrow_columns, !token_tile -> !state

      %faded = arith.mulf %recalled, %all_kept : !columns
      %news16 = arith.truncf %news : !columns to !narrow_columns
      %o = tile.gemm %news16, %weights, %faded {transpose_b} : !narrow_columns, !square_tile -> !columns
      %o16 = arith.truncf %o : !columns to !narrow_columns
      %out = tile.transpose %o16 [1, 0] : !narrow_columns to !rows
      tile.store %out, %O[%h, %t, 0] : !rows to !tokens
      tile.yield %new : !state
    }
    tile.store %final, %Final[%h, 0, 0] : !state to !final
  }
  memref.dealloc %Kept : !gates
  memref.dealloc %Left : !gates
  memref.dealloc %Solve : !squares
  memref.dealloc %Weights : !squares
  return
}
