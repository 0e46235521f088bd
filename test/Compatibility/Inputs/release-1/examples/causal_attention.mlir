// Causal attention, with the arguments of attention.mlir. K and V are at least
// as long as Q, and the last query sees every key.
//
// For head size 64, replace each `x128x` with `x64x` in the first five types. The
// exponentials then take longer than the gemms, and more warps hide them best:
// 256 queries by 64 keys, with `threads = 512`.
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

func.func @causal_attention(%Q: !global, %K: !global, %V: !global, %O: !global, %scale: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %heads = memref.dim %Q, %c0 : !global
  %kv_heads = memref.dim %K, %c0 : !global
  %length = memref.dim %Q, %c1 : !global
  %kv_length = memref.dim %K, %c1 : !global
  %rows = arith.constant 128 : index
  %cached = arith.subi %kv_length, %length : index
  tile.launch (%h, %m) to (%heads, %length) step (1, 128) {
    %q = tile.alloc : !queries
    %k = tile.alloc : !keys
    %v = tile.alloc : !keys
    %block = arith.constant 128 : index
    %zero = arith.constant dense<0.0> : !scores
    %hidden = arith.constant dense<0xFF800000> : !scores
    %acc0 = arith.constant dense<0.0> : !acc
    %max0 = arith.constant dense<0xFF800000> : !row
    %sum0 = arith.constant dense<0.0> : !row
    %scales = tensor.splat %scale : !scores
    %row_scales = tensor.splat %scale : !row
    %group = arith.divui %heads, %kv_heads : index
    %g = arith.divui %h, %group : index

    %position = arith.addi %m, %cached : index
    %horizon = arith.addi %position, %rows : index
    %end = arith.minsi %horizon, %kv_length : index
    tile.copy %Q[%h, %m, 0], %q : !global to !queries

    %r:3 = tile.pipeline %n = 0 to %end step 128
        iter_args(%acc = %acc0, %max = %max0, %sum = %sum0) -> (!acc, !row, !row) {
      tile.copy %K[%g, %n, 0], %k : !global to !keys
      tile.copy %V[%g, %n, 0], %v : !global to !keys
      %qk = tile.gemm %q, %k, %zero {transpose_b} : !queries, !keys -> !scores

      // Only the blocks that cross the diagonal pay for a mask.
      %reach = arith.subi %position, %n : index
      %crosses = arith.cmpi slt, %reach, %block : index
      %s = scf.if %crosses -> !scores {
        %reach32 = arith.index_cast %reach : index to i32
        %reaches = tensor.splat %reach32 : !indices
        %i = tile.iota dim 0 : !indices
        %j = tile.iota dim 1 : !indices
        %last_seen = arith.addi %i, %reaches : !indices
        %seen = arith.cmpi sle, %j, %last_seen : !indices
        %masked = arith.select %seen, %qk, %hidden : !mask, !scores
        scf.yield %masked : !scores
      } else {
        scf.yield %qk : !scores
      }

      // Scaling after the maximum makes each exponent one fused multiply-add.
      %block_max = tile.reduce max %s dim 1 : !scores to !row
      %new_max = arith.maxnumf %max, %block_max : !row
      %shift = arith.mulf %new_max, %row_scales : !row
      %shifts = tile.broadcast %shift dim 1 : !row to !scores
      %scaled = arith.mulf %s, %scales fastmath<contract> : !scores
      %exponent = arith.subf %scaled, %shifts fastmath<contract> : !scores
      %p = math.exp2 %exponent fastmath<afn> : !scores

      // What earlier trips summed shrinks as the maximum grows.
      %old_shift = arith.mulf %max, %row_scales : !row
      %drop = arith.subf %old_shift, %shift : !row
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
