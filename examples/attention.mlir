// Attention over [batch·heads, length, head size], with an online softmax in
// base 2. %scale is log2(e) / sqrt(head size), and must be positive. K and V
// may have another length than Q, and fewer heads: consecutive heads of Q then
// share one.
//
// At head size 64 the exponentials take longer than the gemms, and more warps hide
// them best: -D size=64 -D queries=256 -D keys=64 -D tile.threads=512.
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

func.func @attention(%Q: !global, %K: !global, %V: !global, %O: !global, %scale: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %queries = tile.constant queries : index
  %keys = tile.constant keys : index
  %heads = memref.dim %Q, %c0 : !global
  %kv_heads = memref.dim %K, %c0 : !global
  %length = memref.dim %Q, %c1 : !global
  %kv_length = memref.dim %K, %c1 : !global
  tile.launch (%h, %m) to (%heads, %length) step (1, %queries) {
    %q = tile.alloc : !queries
    %k = tile.alloc : !keys
    %v = tile.alloc : !keys
    %zero = tile.constant 0.0 : !scores
    %hidden = tile.constant -inf : !scores
    %acc0 = tile.constant 0.0 : !acc
    %max0 = tile.constant -inf : !row
    %sum0 = tile.constant 0.0 : !row
    %scales = tensor.splat %scale[%queries, %keys] : !scores
    %row_scales = tensor.splat %scale[%queries] : !row
    %group = arith.divui %heads, %kv_heads : index
    %g = arith.divui %h, %group : index
    tile.copy %Q[%h, %m, 0], %q : !global to !queries

    %r:3 = tile.pipeline %n = 0 to %kv_length step %keys
        iter_args(%acc = %acc0, %max = %max0, %sum = %sum0) -> (!acc, !row, !row) {
      tile.copy %K[%g, %n, 0], %k : !global to !keys
      tile.copy %V[%g, %n, 0], %v : !global to !keys
      %qk = tile.gemm %q, %k, %zero {transpose_b} : !queries, !keys -> !scores

      // Only a last, partial block pays for a mask.
      %left = arith.subi %kv_length, %n : index
      %partial = arith.cmpi slt, %left, %keys : index
      %s = scf.if %partial -> !scores {
        %left32 = arith.index_cast %left : index to i32
        %limit = tensor.splat %left32[%queries, %keys] : !indices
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
