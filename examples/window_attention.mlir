// Attention in which each query sees itself and the %window - 1 keys before it,
// and scores are capped softly: cap · tanh(score / cap). Q, K and V have one
// shape. %scale is 1 / (cap · sqrt(head size)), and %cap is cap · log2(e).
tile.param @size = 128
tile.param @queries = 128 choices [64, 128, 192, 256]
tile.param @keys = 128 choices [64, 128]

!global = memref<?x?x?xbf16, #tile.shape<?, ?, size>>
!queries = !tile.shared<?x?xbf16, #tile.shape<queries, size>>
!keys = !tile.shared<?x?xbf16, #tile.shape<keys, size>>
!acc = tensor<?x?xf32, #tile.shape<queries, size>>
!out = tensor<?x?xbf16, #tile.shape<queries, size>>
!scores = tensor<?x?xf32, #tile.shape<queries, keys>>
!weights = tensor<?x?xbf16, #tile.shape<queries, keys>>
!indices = tensor<?x?xi32, #tile.shape<queries, keys>>
!mask = tensor<?x?xi1, #tile.shape<queries, keys>>
!row = tensor<?xf32, #tile.shape<queries>>

func.func @window_attention(%Q: !global, %K: !global, %V: !global, %O: !global,
                            %window: index, %scale: f32, %cap: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %queries = tile.constant queries : index
  %keys = tile.constant keys : index
  %heads = memref.dim %Q, %c0 : !global
  %length = memref.dim %Q, %c1 : !global
  tile.launch (%h, %m) to (%heads, %length) step (1, %queries) {
    %q = tile.alloc : !queries
    %k = tile.alloc : !keys
    %v = tile.alloc : !keys
    %zero = tile.constant 0.0 : !scores
    %hidden = tile.constant -inf : !scores
    %acc0 = tile.constant 0.0 : !acc
    // Finite, since a query may see no key of the first block.
    %max0 = tile.constant -1.0e30 : !row
    %sum0 = tile.constant 0.0 : !row
    %scales = tensor.splat %scale[%queries, %keys] : !scores
    %caps = tensor.splat %cap[%queries, %keys] : !scores

    %back = arith.subi %window, %c1 : index
    %oldest = arith.subi %m, %back : index
    %begin = arith.maxsi %oldest, %c0 : index
    %end = arith.addi %m, %queries : index
    tile.copy %Q[%h, %m, 0], %q : !global to !queries

    %r:3 = tile.pipeline %n = %begin to %end step %keys
        iter_args(%acc = %acc0, %max = %max0, %sum = %sum0) -> (!acc, !row, !row) {
      tile.copy %K[%h, %n, 0], %k : !global to !keys
      tile.copy %V[%h, %n, 0], %v : !global to !keys
      %qk = tile.gemm %q, %k, %zero {transpose_b} : !queries, !keys -> !scores
      %ratio = arith.mulf %qk, %scales : !scores
      %tanh = math.tanh %ratio fastmath<afn> : !scores
      %capped = arith.mulf %tanh, %caps : !scores

      // Only the blocks that cross an edge of the window pay for a mask.
      %reach = arith.subi %m, %n : index
      %far = arith.addi %reach, %queries : index
      %too_new = arith.cmpi slt, %reach, %keys : index
      %too_old = arith.cmpi sgt, %far, %window : index
      %crosses = arith.ori %too_new, %too_old : i1
      %s = scf.if %crosses -> !scores {
        %reach32 = arith.index_cast %reach : index to i32
        %window32 = arith.index_cast %window : index to i32
        %reaches = tensor.splat %reach32[%queries, %keys] : !indices
        %windows = tensor.splat %window32[%queries, %keys] : !indices
        %i = tile.iota dim 0 : !indices
        %j = tile.iota dim 1 : !indices
        %query = arith.addi %i, %reaches : !indices
        %age = arith.subi %query, %j : !indices
        %seen = arith.cmpi ult, %age, %windows : !indices
        %masked = arith.select %seen, %capped, %hidden : !mask, !scores
        scf.yield %masked : !scores
      } else {
        scf.yield %capped : !scores
      }

      %block_max = tile.reduce max %s dim 1 : !scores to !row
      %new_max = arith.maxnumf %max, %block_max : !row
      %maxes = tile.broadcast %new_max dim 1 : !row to !scores
      %exponent = arith.subf %s, %maxes : !scores
      %p = math.exp2 %exponent fastmath<afn> : !scores

      %drop = arith.subf %max, %new_max : !row
      %decay = math.exp2 %drop fastmath<afn> : !row
      %block_sum = tile.reduce add %p dim 1 : !scores to !row
      %old_sum = arith.mulf %sum, %decay fastmath<contract, reassoc> : !row
      %new_sum = arith.addf %old_sum, %block_sum fastmath<contract, reassoc> : !row

      %decays = tile.broadcast %decay dim 1 : !row to !acc
      %old_acc = arith.mulf %acc, %decays : !acc
      %p16 = arith.truncf %p : !scores to !weights
      %new_acc = tile.gemm %p16, %v, %old_acc : !weights, !keys -> !acc
      tile.yield %new_acc, %new_max, %new_sum : !acc, !row, !row
    }

    // A query that has seen no key gets zeros, not 0 / 0.
    %least = tile.constant 1.0e-30 : !row
    %total = arith.maxnumf %r#2, %least : !row
    %one = tile.constant 1.0 : !row
    %share = arith.divf %one, %total fastmath<afn> : !row
    %shares = tile.broadcast %share dim 1 : !row to !acc
    %mean = arith.mulf %r#0, %shares : !acc
    %out = arith.truncf %mean : !acc to !out
    tile.store %out, %O[%h, %m, 0] : !out to !global
  }
  return
}
