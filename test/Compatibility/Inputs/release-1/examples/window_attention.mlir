// Attention in which each query sees itself and the %window - 1 keys before it,
// and scores are capped softly: cap · tanh(score / cap). Q, K and V have one
// shape. %scale is 1 / (cap · sqrt(head size)), and %cap is cap · log2(e).
!global = memref<?x?x128xbf16>
!queries = !tile.shared<128x128xbf16>
!keys = !tile.shared<128x128xbf16>
!acc = tensor<128x128xf32>
!out = tensor<128x128xbf16>
!scores = tensor<128x128xf32>
!weights = tensor<128x128xbf16>
!indices = tensor<128x128xi32>
!mask = tensor<128x128xi1>
!row = tensor<128xf32>

func.func @window_attention(%Q: !global, %K: !global, %V: !global, %O: !global,
                            %window: index, %scale: f32, %cap: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %heads = memref.dim %Q, %c0 : !global
  %length = memref.dim %Q, %c1 : !global
  tile.launch (%h, %m) to (%heads, %length) step (1, 128) {
    %q = tile.alloc : !queries
    %k = tile.alloc : !keys
    %v = tile.alloc : !keys
    %block = arith.constant 128 : index
    %zero = arith.constant dense<0.0> : !scores
    %hidden = arith.constant dense<0xFF800000> : !scores
    %acc0 = arith.constant dense<0.0> : !acc
    // Finite, since a query may see no key of the first block.
    %max0 = arith.constant dense<-1.0e30> : !row
    %sum0 = arith.constant dense<0.0> : !row
    %scales = tensor.splat %scale : !scores
    %caps = tensor.splat %cap : !scores

    %back = arith.subi %window, %c1 : index
    %oldest = arith.subi %m, %back : index
    %begin = arith.maxsi %oldest, %c0 : index
    %end = arith.addi %m, %block : index
    tile.copy %Q[%h, %m, 0], %q : !global to !queries

    %r:3 = tile.pipeline %n = %begin to %end step 128
        iter_args(%acc = %acc0, %max = %max0, %sum = %sum0) -> (!acc, !row, !row) {
      tile.copy %K[%h, %n, 0], %k : !global to !keys
      tile.copy %V[%h, %n, 0], %v : !global to !keys
      %qk = tile.gemm %q, %k, %zero {transpose_b} : !queries, !keys -> !scores
      %ratio = arith.mulf %qk, %scales : !scores
      %tanh = math.tanh %ratio fastmath<afn> : !scores
      %capped = arith.mulf %tanh, %caps : !scores

      // Only the blocks that cross an edge of the window pay for a mask.
      %reach = arith.subi %m, %n : index
      %far = arith.addi %reach, %block : index
      %too_new = arith.cmpi slt, %reach, %block : index
      %too_old = arith.cmpi sgt, %far, %window : index
      %crosses = arith.ori %too_new, %too_old : i1
      %s = scf.if %crosses -> !scores {
        %reach32 = arith.index_cast %reach : index to i32
        %window32 = arith.index_cast %window : index to i32
        %reaches = tensor.splat %reach32 : !indices
        %windows = tensor.splat %window32 : !indices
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

    %one = arith.constant dense<1.0> : !row
    %share = arith.divf %one, %r#2 fastmath<afn> : !row
    %shares = tile.broadcast %share dim 1 : !row to !acc
    %mean = arith.mulf %r#0, %shares : !acc
    %out = arith.truncf %mean : !acc to !out
    tile.store %out, %O[%h, %m, 0] : !out to !global
  }
  return
}
