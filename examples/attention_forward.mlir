// Attention for training and for a prompt: the result, and its log-sum-exp.
//
// Q, K, V and O are [batch, heads, length, size], with any strides but the last, and LSE
// is [batch, heads, length]. K and V may have another length than Q, and fewer heads:
// consecutive heads of Q then share one. If `causal`, the last query sees every key.
// A query that sees none gets zeros, and -inf.
//
// If `packed`, the batch is 1. Sequence b has queries Starts[b] to Starts[b + 1], at most
// %longest, and keys KeyStarts[b] to KeyStarts[b + 1]. Otherwise those three are unused.
//
// %scale is positive: 1 / sqrt(size) and, for fp8, times the scales of Q and K. %gain
// multiplies the result, and so is 1 or the scale of V. Tiles that suit other sizes:
//
//   -D size=64  -D value_size=64  -D queries=256 -D keys=64 -D tile.threads=512
//   -D size=192 -D value_size=128 -D keys=96
//   -D size=256 -D value_size=256 -D keys=64
//   -D input=f8E4M3FN -D fast=true -D queries=192
tile.param @size = 128
tile.param @value_size = 128
tile.param @causal = false
tile.param @packed = false
tile.param @input = bf16
tile.param @output = bf16
// Whether fp8 products are summed with the tensor cores' own 14 bits.
tile.param @fast = false
tile.param @queries = 128 choices [64, 128, 192, 256]
tile.param @keys = 128 choices [64, 80, 96, 128]

#by_key = #tile.shape<queries, keys of input>
#by_value = #tile.shape<queries, value_size of output>
!qk = memref<?x?x?x?xbf16, strided<[?, ?, ?, 1]>, #tile.shape<?, ?, ?, size of input>>
!v = memref<?x?x?x?xbf16, strided<[?, ?, ?, 1]>, #tile.shape<?, ?, ?, value_size of input>>
!o = memref<?x?x?x?xbf16, strided<[?, ?, ?, 1]>, #tile.shape<?, ?, ?, value_size of output>>
!lse = memref<?x?x?xf32>
!starts = memref<?xi32>
!queries = !tile.shared<?x?xbf16, #tile.shape<queries, size of input>>
!keys = !tile.shared<?x?xbf16, #tile.shape<keys, size of input>>
!values = !tile.shared<?x?xbf16, #tile.shape<keys, value_size of input>>
!scores = tensor<?x?xf32, #by_key>
!weights = tensor<?x?xbf16, #by_key>
!indices = tensor<?x?xi32, #by_key>
!mask = tensor<?x?xi1, #by_key>
!acc = tensor<?x?xf32, #by_value>
!out = tensor<?x?xbf16, #by_value>
!row = tensor<?xf32, #tile.shape<queries>>
!flags = tensor<?xi1, #tile.shape<queries>>

// The batch, the first token and the end of sequence %s, in a tensor of this %length.
func.func private @locate(%Starts: !starts, %s: index, %length: index) -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %packed = tile.constant packed : i1
  %place:3 = scf.if %packed -> (index, index, index) {
    %next = arith.addi %s, %c1 : index
    %start32 = memref.load %Starts[%s] : !starts
    %stop32 = memref.load %Starts[%next] : !starts
    %start = arith.index_castui %start32 : i32 to index
    %stop = arith.index_castui %stop32 : i32 to index
    scf.yield %c0, %start, %stop : index, index, index
  } else {
    scf.yield %s, %c0, %length : index, index, index
  }
  return %place#0, %place#1, %place#2 : index, index, index
}

func.func @attention_forward(%Q: !qk, %K: !qk, %V: !v, %O: !o, %LSE: !lse, %Starts: !starts,
                             %KeyStarts: !starts, %longest: index, %scale: f32, %gain: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %queries = tile.constant queries : index
  %keys = tile.constant keys : index
  %value_size = tile.constant value_size : index
  %causal = tile.constant causal : i1
  %packed = tile.constant packed : i1
  %log2e = arith.constant 1.44269504 : f32
  %scale2 = arith.mulf %scale, %log2e : f32
  %batch = memref.dim %O, %c0 : !o
  %heads = memref.dim %O, %c1 : !o
  %tokens = memref.dim %O, %c2 : !o
  %kv_heads = memref.dim %K, %c1 : !qk
  %kv_tokens = memref.dim %K, %c2 : !qk
  %bounds = memref.dim %Starts, %c0 : !starts
  %packs = arith.subi %bounds, %c1 : index
  %sequences = arith.select %packed, %packs, %batch : index
  %reach = arith.select %packed, %longest, %tokens : index
  tile.launch (%s, %h, %m) to (%sequences, %heads, %reach) step (1, 1, %queries) {
    %b, %start, %stop = tile.call @locate(%Starts, %s, %tokens) : (!starts, index, index) -> (index, index, index)
    %kv:3 = tile.call @locate(%KeyStarts, %s, %kv_tokens) : (!starts, index, index) -> (index, index, index)
    %group = arith.divui %heads, %kv_heads : index
    %g = arith.divui %h, %group : index

    // The last key that the first of these queries sees, and the end of all that any does.
    %token = arith.addi %start, %m : index
    %remaining = arith.subi %stop, %token : index
    %ahead = arith.select %causal, %remaining, %c1 : index
    %last = arith.subi %kv#2, %ahead : index
    %horizon = arith.addi %last, %queries : index
    %nearer = arith.minsi %horizon, %kv#2 : index
    %visible = arith.select %causal, %nearer, %kv#2 : index
    %is_past = arith.cmpi sle, %remaining, %c0 : index
    %is_idle = arith.andi %is_past, %packed : i1
    %end = arith.select %is_idle, %c0, %visible : index

    %q = tile.alloc : !queries
    tile.copy %Q[%b, %h, %token, 0], %q : !qk to !queries
    %acc0 = tile.constant 0.0 : !acc
    %sum0 = tile.constant 0.0 : !row
    %shift0 = tile.constant -1.0e30 : !row
    %r:3 = tile.pipeline %n = %kv#1 to %end step %keys
        iter_args(%acc = %acc0, %sum = %sum0, %shift = %shift0) -> (!acc, !row, !row) {
      %k = tile.alloc : !keys
      %v = tile.alloc : !values
      tile.copy %K[%b, %g, %n, 0], %k : !qk to !keys
      tile.copy %V[%b, %g, %n, 0], %v : !v to !values
      %zero = tile.constant 0.0 : !scores
      %qk = tile.gemm %q, %k, %zero {transpose_b} : !queries, !keys -> !scores

      %gap = arith.subi %last, %n : index
      %gap32 = arith.index_cast %gap : index to i32
      %gaps = tensor.splat %gap32[%queries, %keys] : !indices
      %i = tile.iota dim 0 : !indices
      %j = tile.iota dim 1 : !indices
      %diagonal = arith.addi %i, %gaps : !indices
      %limit = arith.select %causal, %diagonal, %gaps : !indices
      %seen = arith.cmpi sle, %j, %limit : !indices
      %hidden = tile.constant -inf : !scores
      %scores = arith.select %seen, %qk, %hidden : !mask, !scores

      // The shift moves only if a weight would pass 2^8, and then makes the largest 2^4.
      // So most trips rescale nothing, and fp8 weights use the top of their range.
      %row_scales = tensor.splat %scale2[%queries] : !row
      %block_max = tile.reduce max %scores dim 1 : !scores to !row
      %top = arith.mulf %block_max, %row_scales : !row
      %room = tile.constant 4.0 : !row
      %wanted = arith.subf %top, %room : !row
      %most = arith.addf %shift, %room : !row
      %overflows = arith.cmpf ogt, %wanted, %most : !row
      %new_shift = arith.select %overflows, %wanted, %shift : !flags, !row
      %drop = arith.subf %shift, %new_shift : !row
      %decay = math.exp2 %drop fastmath<afn> : !row

      %scales = tensor.splat %scale2[%queries, %keys] : !scores
      %shifts = tile.broadcast %new_shift dim 1 : !row to !scores
      %scaled = arith.mulf %scores, %scales fastmath<contract> : !scores
      %exponent = arith.subf %scaled, %shifts fastmath<contract> : !scores
      %p = math.exp2 %exponent fastmath<afn> : !scores
      %block_sum = tile.reduce add %p dim 1 : !scores to !row
      %old_sum = arith.mulf %sum, %decay fastmath<contract, reassoc> : !row
      %new_sum = arith.addf %old_sum, %block_sum fastmath<contract, reassoc> : !row

      %decays = tile.broadcast %decay dim 1 : !row to !acc
      %old_acc = arith.mulf %acc, %decays fastmath<contract> : !acc
      %weights = arith.truncf %p : !scores to !weights
      %fast = tile.constant fast : i1
      %new_acc = scf.if %fast -> !acc {
        %rough = tile.gemm %weights, %v, %old_acc {fast_accumulate} : !weights, !values -> !acc
        scf.yield %rough : !acc
      } else {
        %exact = tile.gemm %weights, %v, %old_acc : !weights, !values -> !acc
        scf.yield %exact : !acc
      }
      tile.yield %new_acc, %new_sum, %new_shift : !acc, !row, !row
    }

    %least = tile.constant 1.0e-10 : !row
    %total = arith.maxnumf %r#1, %least : !row
    %gains = tensor.splat %gain[%queries] : !row
    %share = arith.divf %gains, %total fastmath<afn> : !row
    %shares = tile.broadcast %share dim 1 : !row to !acc
    %mean = arith.mulf %r#0, %shares : !acc
    %out = arith.truncf %mean : !acc to !out
    tile.store %out, %O[%b, %h, %token, 0] until [%batch, %heads, %stop, %value_size] : !out to !o
    %ln2 = tile.constant 0.69314718 : !row
    %bits = math.log2 %r#1 fastmath<afn> : !row
    %lse2 = arith.addf %r#2, %bits : !row
    %lse = arith.mulf %lse2, %ln2 : !row
    tile.store %lse, %LSE[%b, %h, %token] until [%batch, %heads, %stop] : !row to !lse
  }
  return
}
