// The gradients of window_attention.mlir, whose arguments these are too. dO is the
// gradient of O. The queries' gradients are summed in any order.
tile.param @size = 128
tile.param @keys = 128 choices [64, 128]
tile.param @queries = 64 choices [64, 128]

!global = memref<?x?x?xbf16, #tile.shape<?, ?, size>>
!sums = memref<?x?x?xf32, #tile.shape<?, ?, size>>
!by_row = memref<?x?xf32>
!keys = !tile.shared<?x?xbf16, #tile.shape<keys, size>>
!queries = !tile.shared<?x?xbf16, #tile.shape<queries, size>>
!shared_row = !tile.shared<?xf32, #tile.shape<queries>>
!shared_weights = !tile.shared<?x?xbf16, #tile.shape<keys, queries>>
!acc = tensor<?x?xf32, #tile.shape<keys, size>>
!out = tensor<?x?xbf16, #tile.shape<keys, size>>
!wide = tensor<?x?xf32, #tile.shape<queries, size>>
!narrow = tensor<?x?xbf16, #tile.shape<queries, size>>
!row = tensor<?xf32, #tile.shape<queries>>
!by_query = tensor<?x?xf32, #tile.shape<queries, keys>>
!by_key = tensor<?x?xf32, #tile.shape<keys, queries>>
!weights = tensor<?x?xbf16, #tile.shape<keys, queries>>
!query_indices = tensor<?x?xi32, #tile.shape<queries, keys>>
!key_indices = tensor<?x?xi32, #tile.shape<keys, queries>>

!any = tensor<?x?xf32, #tile.shape<m, n>>
!any_indices = tensor<?x?xi32, #tile.shape<m, n>>
!any_mask = tensor<?x?xi1, #tile.shape<m, n>>

// The ratio of each score to the cap, and the score in bits or -inf. The first query is
// %lead tokens after the first key.
func.func private @score(%qk: !any, %query: !any_indices, %key: !any_indices, %lead: index,
                         %window: index, %scale: f32, %cap: f32) -> (!any, !any) {
  %m = tile.constant m : index
  %n = tile.constant n : index
  %scales = tensor.splat %scale[%m, %n] : !any
  %caps = tensor.splat %cap[%m, %n] : !any
  %ratio = arith.mulf %qk, %scales : !any
  %tanh = math.tanh %ratio fastmath<afn> : !any
  %capped = arith.mulf %tanh, %caps : !any
  %lead32 = arith.index_cast %lead : index to i32
  %window32 = arith.index_cast %window : index to i32
  %leads = tensor.splat %lead32[%m, %n] : !any_indices
  %windows = tensor.splat %window32[%m, %n] : !any_indices
  %newest = arith.addi %query, %leads : !any_indices
  %forgotten = arith.subi %newest, %windows : !any_indices
  %is_past = arith.cmpi sle, %key, %newest : !any_indices
  %is_recent = arith.cmpi sgt, %key, %forgotten : !any_indices
  %seen = arith.andi %is_past, %is_recent : !any_mask
  %hidden = tile.constant -inf : !any
  %bits = arith.select %seen, %capped, %hidden : !any_mask, !any
  return %tanh, %bits : !any, !any
}

func.func @window_attention_backward(%Q: !global, %K: !global, %V: !global, %O: !global, %dO: !global,
                                     %dQ: !global, %dK: !global, %dV: !global,
                                     %window: index, %scale: f32, %cap: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = tile.constant size : index
  %keys = tile.constant keys : index
  %queries = tile.constant queries : index
  %heads = memref.dim %Q, %c0 : !global
  %length = memref.dim %Q, %c1 : !global
  %back = arith.subi %window, %c1 : index
  // The slope of a score at 0.
  %ln2 = arith.constant 0.69314718 : f32
  %natural_cap = arith.mulf %cap, %ln2 : f32
  %slope = arith.mulf %natural_cap, %scale : f32
  %steps = arith.ceildivui %length, %queries : index
  %padded = arith.muli %steps, %queries : index
  %Lse = memref.alloc(%heads, %padded) : !by_row
  %Delta = memref.alloc(%heads, %padded) : !by_row
  %Sums = memref.alloc(%heads, %length, %size) : !sums

  // The forward pass has not kept its log-sum-exp.
  tile.launch (%h, %m) to (%heads, %length) step (1, %queries) {
    %q = tile.alloc : !queries
    tile.copy %Q[%h, %m, 0], %q : !global to !queries
    %oldest = arith.subi %m, %back : index
    %begin = arith.maxsi %oldest, %c0 : index
    %end = arith.addi %m, %queries : index
    %max0 = tile.constant -1.0e30 : !row
    %sum0 = tile.constant 1.0 : !row
    %r:2 = tile.pipeline %n = %begin to %end step %keys iter_args(%max = %max0, %sum = %sum0) -> (!row, !row) {
      %k = tile.alloc : !keys
      tile.copy %K[%h, %n, 0], %k : !global to !keys
      %zero = tile.constant 0.0 : !by_query
      %qk = tile.gemm %q, %k, %zero {transpose_b} : !queries, !keys -> !by_query
      %i = tile.iota dim 0 : !query_indices
      %j = tile.iota dim 1 : !query_indices
      %lead = arith.subi %m, %n : index
      %tanh, %s = tile.call @score(%qk, %i, %j, %lead, %window, %scale, %cap)
          : (!by_query, !query_indices, !query_indices, index, index, f32, f32) -> (!by_query, !by_query)
      %block_max = tile.reduce max %s dim 1 : !by_query to !row
      %new_max = arith.maxnumf %max, %block_max : !row
      %maxes = tile.broadcast %new_max dim 1 : !row to !by_query
      %exponent = arith.subf %s, %maxes : !by_query
      %p = math.exp2 %exponent fastmath<afn> : !by_query
      %drop = arith.subf %max, %new_max : !row
      %decay = math.exp2 %drop fastmath<afn> : !row
      %block_sum = tile.reduce add %p dim 1 : !by_query to !row
      %old_sum = arith.mulf %sum, %decay fastmath<contract, reassoc> : !row
      %new_sum = arith.addf %old_sum, %block_sum fastmath<contract, reassoc> : !row
      tile.yield %new_max, %new_sum : !row, !row
    }
    %bits = math.log2 %r#1 fastmath<afn> : !row
    %lse = arith.addf %r#0, %bits : !row
    tile.store %lse, %Lse[%h, %m] : !row to !by_row

    %o16 = tile.load %O[%h, %m, 0] : !global to !narrow
    %do16 = tile.load %dO[%h, %m, 0] : !global to !narrow
    %o = arith.extf %o16 : !narrow to !wide
    %do = arith.extf %do16 : !narrow to !wide
    %products = arith.mulf %o, %do : !wide
    %delta = tile.reduce add %products dim 1 : !wide to !row
    tile.store %delta, %Delta[%h, %m] : !row to !by_row
    %none = tile.constant 0.0 : !wide
    tile.store %none, %Sums[%h, %m, 0] : !wide to !sums
  }

  tile.launch (%h, %n) to (%heads, %length) step (1, %keys) {
    %k = tile.alloc : !keys
    %v = tile.alloc : !keys
    tile.copy %K[%h, %n, 0], %k : !global to !keys
    tile.copy %V[%h, %n, 0], %v : !global to !keys
    %after = arith.addi %n, %keys : index
    %horizon = arith.addi %after, %back : index
    %end = arith.minsi %horizon, %length : index
    %acc0 = tile.constant 0.0 : !acc
    %r:2 = tile.pipeline %m = %n to %end step %queries iter_args(%dk = %acc0, %dv = %acc0) -> (!acc, !acc) {
      %q = tile.alloc : !queries
      %do = tile.alloc : !queries
      %shared_lse = tile.alloc : !shared_row
      %shared_delta = tile.alloc : !shared_row
      tile.copy %Q[%h, %m, 0], %q : !global to !queries
      tile.copy %Lse[%h, %m], %shared_lse : !by_row to !shared_row
      tile.copy %dO[%h, %m, 0], %do : !global to !queries
      tile.copy %Delta[%h, %m], %shared_delta : !by_row to !shared_row
      %zero = tile.constant 0.0 : !by_key
      %qk = tile.gemm %k, %q, %zero {transpose_b} : !keys, !queries -> !by_key
      %dp = tile.gemm %v, %do, %zero {transpose_b} : !keys, !queries -> !by_key
      %i = tile.iota dim 1 : !key_indices
      %j = tile.iota dim 0 : !key_indices
      %lead = arith.subi %m, %n : index
      %tanh, %s = tile.call @score(%qk, %i, %j, %lead, %window, %scale, %cap)
          : (!by_key, !key_indices, !key_indices, index, index, f32, f32) -> (!by_key, !by_key)
      %lse = tile.load %shared_lse : !shared_row to !row
      %lses = tile.broadcast %lse dim 0 : !row to !by_key
      %exponent = arith.subf %s, %lses : !by_key
      %p = math.exp2 %exponent fastmath<afn> : !by_key
      %p16 = arith.truncf %p : !by_key to !weights

      // The derivative of tanh is 1 - tanh².
      %square = arith.mulf %tanh, %tanh fastmath<contract> : !by_key
      %one = tile.constant 1.0 : !by_key
      %steepness = arith.subf %one, %square fastmath<contract> : !by_key
      %share = arith.mulf %p, %steepness : !by_key
      %delta = tile.load %shared_delta : !shared_row to !row
      %deltas = tile.broadcast %delta dim 0 : !row to !by_key
      %excess = arith.subf %dp, %deltas : !by_key
      %ds = arith.mulf %share, %excess : !by_key
      %ds16 = arith.truncf %ds : !by_key to !weights

      %shared_ds = tile.alloc : !shared_weights
      tile.store %ds16, %shared_ds : !weights to !shared_weights
      %new_dv = tile.gemm %p16, %do, %dv : !weights, !queries -> !acc
      %new_dk = tile.gemm %ds16, %q, %dk : !weights, !queries -> !acc
      %none = tile.constant 0.0 : !wide
      %dq = tile.gemm %shared_ds, %k, %none {transpose_a} : !shared_weights, !keys -> !wide
      tile.store %dq, %Sums[%h, %m, 0] {add} : !wide to !sums
      tile.yield %new_dk, %new_dv : !acc, !acc
    }
    %slopes = tensor.splat %slope[%keys, %size] : !acc
    %dk = arith.mulf %r#0, %slopes : !acc
    %dk16 = arith.truncf %dk : !acc to !out
    tile.store %dk16, %dK[%h, %n, 0] : !out to !global
    %dv16 = arith.truncf %r#1 : !acc to !out
    tile.store %dv16, %dV[%h, %n, 0] : !out to !global
  }

  tile.launch (%h, %m) to (%heads, %length) step (1, %queries) {
    %sum = tile.load %Sums[%h, %m, 0] : !sums to !wide
    %slopes = tensor.splat %slope[%queries, %size] : !wide
    %dq = arith.mulf %sum, %slopes : !wide
    %dq16 = arith.truncf %dq : !wide to !narrow
    tile.store %dq16, %dQ[%h, %m, 0] : !narrow to !global
  }
  memref.dealloc %Lse : !by_row
  memref.dealloc %Delta : !by_row
  memref.dealloc %Sums : !sums
  return
}
