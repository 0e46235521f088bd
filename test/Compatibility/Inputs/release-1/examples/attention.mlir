// Attention over [batch·heads, length, head size], with an online softmax in
// base 2. %scale is log2(e) / sqrt(head size), and must be positive. K and V
// may have another length than Q, and fewer heads: consecutive heads of Q then
// share one.
//
// For head size 64, replace each `x128x` with `x64x` in the first five types. The
// exponentials then take longer than the gemms, and more warps hide them best:
// 256 queries by 64 keys, with `threads = 512`.
// It is then faster with 176 keys to a trip.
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

func.func @attention(%Q: !global, %K: !global, %V: !global, %O: !global, %scale: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %heads = memref.dim %Q, %c0 : !global
  %kv_heads = memref.dim %K, %c0 : !global
  %length = memref.dim %Q, %c1 : !global
  %kv_length = memref.dim %K, %c1 : !global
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
    tile.copy %Q[%h, %m, 0], %q : !global to !queries

    %r:3 = tile.pipeline %n = 0 to %kv_length step 128
        iter_args(%acc = %acc0, %max = %max0, %sum = %sum0) -> (!acc, !row, !row) {
      tile.copy %K[%g, %n, 0], %k : !global to !keys
      tile.copy %V[%g, %n, 0], %v : !global to !keys
      %qk = tile.gemm %q, %k, %zero {transpose_b} : !queries, !keys -> !scores

      // Only a last, partial block pays for a mask.
      %left = arith.subi %kv_length, %n : index
      %partial = arith.cmpi slt, %left, %block : index
      %s = scf.if %partial -> !scores {
        %left32 = arith.index_cast %left : index to i32
        %limit = tensor.splat %left32 : !indices
        %j = tile.iota dim 1 : !indices
        %seen = arith.cmpi slt, %j, %limit : !indices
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
