// The gradients of attention_forward.mlir, whose arguments these are too. dO is the
// gradient of O. %longest_keys is the most keys that a packed sequence has.
//
// A point keeps some keys with their gradients, and adds its share to those of the
// queries. Those sums come in any order. If `deterministic`, another launch makes them
// instead, from two more gemms. Tiles that suit other sizes:
//
//   -D size=64  -D walked=128
//   -D size=256 -D kept=64 -D deterministic=true
tile.param @size = 128
tile.param @causal = false
tile.param @packed = false
tile.param @deterministic = false
tile.param @input = bf16
// The tokens that a point keeps, and those of one step of its loop.
tile.param @kept = 128 choices [64, 128]
tile.param @walked = 64 choices [64, 128]

#kept = #tile.shape<kept, size of input>
#walked = #tile.shape<walked, size of input>
#both = #tile.shape<kept, walked of input>
!global = memref<?x?x?x?xbf16, strided<[?, ?, ?, 1]>, #tile.shape<?, ?, ?, size of input>>
!sums = memref<?x?x?x?xf32, #tile.shape<?, ?, ?, size>>
!by_row = memref<?x?x?xf32>
!starts = memref<?xi32>
!kept = !tile.shared<?x?xbf16, #kept>
!walked = !tile.shared<?x?xbf16, #walked>
!shared_row = !tile.shared<?xf32, #tile.shape<walked>>
!shared_weights = !tile.shared<?x?xbf16, #both>
!scores = tensor<?x?xf32, #both>
!weights = tensor<?x?xbf16, #both>
!indices = tensor<?x?xi32, #both>
!mask = tensor<?x?xi1, #both>
!acc = tensor<?x?xf32, #kept>
!out = tensor<?x?xbf16, #kept>
!column = tensor<?xf32, #tile.shape<kept>>
!wide = tensor<?x?xf32, #walked>
!narrow = tensor<?x?xbf16, #walked>
!row = tensor<?xf32, #tile.shape<walked>>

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

// The weights again, and the scores' gradients but for the scale. The first query sees keys
// up to %gap. %query and %key number them, so either may run down the tile.
func.func private @differentiate(%qk: !scores, %dp: !scores, %lse: !scores, %delta: !scores, %query: !indices,
                                 %key: !indices, %gap: index, %scale2: f32) -> (!weights, !weights) {
  %kept = tile.constant kept : index
  %walked = tile.constant walked : index
  %causal = tile.constant causal : i1
  %scales = tensor.splat %scale2[%kept, %walked] : !scores
  %scaled = arith.mulf %qk, %scales fastmath<contract> : !scores
  %exponent = arith.subf %scaled, %lse fastmath<contract> : !scores
  %all = math.exp2 %exponent fastmath<afn> : !scores
  %gap32 = arith.index_cast %gap : index to i32
  %gaps = tensor.splat %gap32[%kept, %walked] : !indices
  %diagonal = arith.addi %query, %gaps : !indices
  %limit = arith.select %causal, %diagonal, %gaps : !indices
  %seen = arith.cmpi sle, %key, %limit : !indices
  %zero = tile.constant 0.0 : !scores
  %p = arith.select %seen, %all, %zero : !mask, !scores
  %p16 = arith.truncf %p : !scores to !weights
  %excess = arith.subf %dp, %delta : !scores
  %ds = arith.mulf %p, %excess : !scores
  %ds16 = arith.truncf %ds : !scores to !weights
  return %p16, %ds16 : !weights, !weights
}

func.func private @store_scaled(%sum: !acc, %scale: f32, %Y: !global, %b: index, %h: index, %token: index,
                                %stop: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %kept = tile.constant kept : index
  %size = tile.constant size : index
  %batch = memref.dim %Y, %c0 : !global
  %heads = memref.dim %Y, %c1 : !global
  %scales = tensor.splat %scale[%kept, %size] : !acc
  %scaled = arith.mulf %sum, %scales : !acc
  %out = arith.truncf %scaled : !acc to !out
  %packed = tile.constant packed : i1
  scf.if %packed {
    tile.store %out, %Y[%b, %h, %token, 0] until [%batch, %heads, %stop, %size] : !out to !global
  } else {
    tile.store %out, %Y[%b, %h, %token, 0] : !out to !global
  }
  return
}

func.func @attention_backward(%Q: !global, %K: !global, %V: !global, %O: !global, %dO: !global, %LSE: !by_row,
                              %dQ: !global, %dK: !global, %dV: !global, %Starts: !starts, %KeyStarts: !starts,
                              %longest: index, %longest_keys: index, %scale: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %one = arith.constant 1.0 : f32
  %kept = tile.constant kept : index
  %walked = tile.constant walked : index
  %size = tile.constant size : index
  %causal = tile.constant causal : i1
  %packed = tile.constant packed : i1
  %adds = tile.constant 1 - deterministic : i1
  %log2e = arith.constant 1.44269504 : f32
  %scale2 = arith.mulf %scale, %log2e : f32
  %batch = memref.dim %Q, %c0 : !global
  %heads = memref.dim %Q, %c1 : !global
  %tokens = memref.dim %Q, %c2 : !global
  %kv_heads = memref.dim %K, %c1 : !global
  %kv_tokens = memref.dim %K, %c2 : !global
  %some_heads = arith.maxui %kv_heads, %c1 : index
  %group = arith.divui %heads, %some_heads : index
  %bounds = memref.dim %Starts, %c0 : !starts
  %packs = arith.subi %bounds, %c1 : index
  %sequences = arith.select %packed, %packs, %batch : index
  %reach = arith.select %packed, %longest, %tokens : index
  %kv_reach = arith.select %packed, %longest_keys, %kv_tokens : index

  // Each sequence gets whole steps of these, so that TMA can fetch them.
  %steps = arith.ceildivui %reach, %walked : index
  %padded = arith.muli %steps, %walked : index
  %Lse2 = memref.alloc(%sequences, %heads, %padded) : !by_row
  %Delta = memref.alloc(%sequences, %heads, %padded) : !by_row
  %summed = arith.select %adds, %tokens, %c0 : index
  %Sums = memref.alloc(%batch, %heads, %summed, %size) : !sums

  tile.launch (%s, %h, %m) to (%sequences, %heads, %reach) step (1, 1, %walked) {
    %b, %start, %stop = tile.call @locate(%Starts, %s, %tokens) : (!starts, index, index) -> (index, index, index)
    %token = arith.addi %start, %m : index
    %o16 = tile.load %O[%b, %h, %token, 0] : !global to !narrow
    %do16 = tile.load %dO[%b, %h, %token, 0] : !global to !narrow
    %o = arith.extf %o16 : !narrow to !wide
    %do = arith.extf %do16 : !narrow to !wide
    %products = arith.mulf %o, %do : !wide
    %delta = tile.reduce add %products dim 1 : !wide to !row
    tile.store %delta, %Delta[%s, %h, %m] : !row to !by_row
    // A query past the end then has no weight.
    %inf = tile.constant inf : f32
    %lse = tile.load %LSE[%b, %h, %token] until [%batch, %heads, %stop] pad %inf : !by_row to !row
    %to_bits = tensor.splat %log2e[%walked] : !row
    %lse2 = arith.mulf %lse, %to_bits : !row
    tile.store %lse2, %Lse2[%s, %h, %m] : !row to !by_row
    scf.if %adds {
      %zero = tile.constant 0.0 : !wide
      tile.store %zero, %Sums[%b, %h, %token, 0] until [%batch, %heads, %stop, %size] : !wide to !sums
    }
  }

  // Keys run down these tiles, so the weights and their gradients are left operands.
  tile.launch (%s, %g, %n) to (%sequences, %kv_heads, %kv_reach) step (1, 1, %kept) {
    %b, %start, %stop = tile.call @locate(%Starts, %s, %tokens) : (!starts, index, index) -> (index, index, index)
    %kv:3 = tile.call @locate(%KeyStarts, %s, %kv_tokens) : (!starts, index, index) -> (index, index, index)
    %length = arith.subi %stop, %start : index
    %key = arith.addi %kv#1, %n : index
    %remaining = arith.subi %kv#2, %key : index
    %blind = arith.subi %length, %remaining : index
    %skipped = arith.maxsi %blind, %c0 : index
    %whole_steps = arith.divui %skipped, %walked : index
    %first_seeing = arith.muli %whole_steps, %walked : index
    %first = arith.select %causal, %first_seeing, %c0 : index
    %is_past = arith.cmpi sle, %remaining, %c0 : index
    %is_idle = arith.andi %is_past, %packed : i1
    %members = arith.select %is_idle, %c0, %group : index
    %leader = arith.muli %g, %group : index

    %k = tile.alloc : !kept
    %v = tile.alloc : !kept
    tile.copy %K[%b, %g, %key, 0], %k : !global to !kept
    tile.copy %V[%b, %g, %key, 0], %v : !global to !kept
    %acc0 = tile.constant 0.0 : !acc
    %all:2 = scf.for %member = %c0 to %members step %c1 iter_args(%dk0 = %acc0, %dv0 = %acc0) -> (!acc, !acc) {
      %h = arith.addi %leader, %member : index
      %r:2 = tile.pipeline %m = %first to %length step %walked iter_args(%dk = %dk0, %dv = %dv0) -> (!acc, !acc) {
        %token = arith.addi %start, %m : index
        %q = tile.alloc : !walked
        %do = tile.alloc : !walked
        %shared_lse = tile.alloc : !shared_row
        %shared_delta = tile.alloc : !shared_row
        tile.copy %Q[%b, %h, %token, 0], %q : !global to !walked
        tile.copy %Lse2[%s, %h, %m], %shared_lse : !by_row to !shared_row
        tile.copy %dO[%b, %h, %token, 0], %do : !global to !walked
        tile.copy %Delta[%s, %h, %m], %shared_delta : !by_row to !shared_row
        %zero = tile.constant 0.0 : !scores
        %qk = tile.gemm %k, %q, %zero {transpose_b} : !kept, !walked -> !scores
        %dp = tile.gemm %v, %do, %zero {transpose_b} : !kept, !walked -> !scores
        %lse = tile.load %shared_lse : !shared_row to !row
        %delta = tile.load %shared_delta : !shared_row to !row
        %lses = tile.broadcast %lse dim 0 : !row to !scores
        %deltas = tile.broadcast %delta dim 0 : !row to !scores
        %later = arith.subi %length, %m : index
        %ahead = arith.select %causal, %later, %c1 : index
        %gap = arith.subi %remaining, %ahead : index
        %down = tile.iota dim 0 : !indices
        %across = tile.iota dim 1 : !indices
        %p, %ds = tile.call @differentiate(%qk, %dp, %lses, %deltas, %across, %down, %gap, %scale2)
            : (!scores, !scores, !scores, !scores, !indices, !indices, index, f32) -> (!weights, !weights)
        %shared_ds = tile.alloc : !shared_weights
        scf.if %adds {
          tile.store %ds, %shared_ds : !weights to !shared_weights
        }
        %new_dv = tile.gemm %p, %do, %dv : !weights, !walked -> !acc
        %new_dk = tile.gemm %ds, %q, %dk : !weights, !walked -> !acc
        scf.if %adds {
          %none = tile.constant 0.0 : !wide
          %dq = tile.gemm %shared_ds, %k, %none {transpose_a} : !shared_weights, !kept -> !wide
          tile.store %dq, %Sums[%b, %h, %token, 0] {add} : !wide to !sums
        }
        tile.yield %new_dk, %new_dv : !acc, !acc
      }
      scf.yield %r#0, %r#1 : !acc, !acc
    }
    tile.call @store_scaled(%all#0, %scale, %dK, %b, %g, %key, %kv#2) : (!acc, f32, !global, index, index, index, index) -> ()
    tile.call @store_scaled(%all#1, %one, %dV, %b, %g, %key, %kv#2) : (!acc, f32, !global, index, index, index, index) -> ()
  }

  tile.launch (%s, %h, %m) to (%sequences, %heads, %reach) step (1, 1, %kept) {
    %b, %start, %stop = tile.call @locate(%Starts, %s, %tokens) : (!starts, index, index) -> (index, index, index)
    %token = arith.addi %start, %m : index
    %sum = scf.if %adds -> !acc {
      %added = tile.load %Sums[%b, %h, %token, 0] : !sums to !acc
      scf.yield %added : !acc
    } else {
      %kv:3 = tile.call @locate(%KeyStarts, %s, %kv_tokens) : (!starts, index, index) -> (index, index, index)
      %g = arith.divui %h, %group : index
      %remaining = arith.subi %stop, %token : index
      %ahead = arith.select %causal, %remaining, %c1 : index
      %last = arith.subi %kv#2, %ahead : index
      %horizon = arith.addi %last, %kept : index
      %nearer = arith.minsi %horizon, %kv#2 : index
      %visible = arith.select %causal, %nearer, %kv#2 : index
      %is_past = arith.cmpi sle, %remaining, %c0 : index
      %is_idle = arith.andi %is_past, %packed : i1
      %end = arith.select %is_idle, %c0, %visible : index

      %q = tile.alloc : !kept
      %do = tile.alloc : !kept
      tile.copy %Q[%b, %h, %token, 0], %q : !global to !kept
      tile.copy %dO[%b, %h, %token, 0], %do : !global to !kept
      %lse = tile.load %Lse2[%s, %h, %m] : !by_row to !column
      %delta = tile.load %Delta[%s, %h, %m] : !by_row to !column
      %acc0 = tile.constant 0.0 : !acc
      %r = tile.pipeline %n = %kv#1 to %end step %walked iter_args(%dq = %acc0) -> (!acc) {
        %k = tile.alloc : !walked
        %v = tile.alloc : !walked
        tile.copy %K[%b, %g, %n, 0], %k : !global to !walked
        tile.copy %V[%b, %g, %n, 0], %v : !global to !walked
        %zero = tile.constant 0.0 : !scores
        %qk = tile.gemm %q, %k, %zero {transpose_b} : !kept, !walked -> !scores
        %dp = tile.gemm %do, %v, %zero {transpose_b} : !kept, !walked -> !scores
        %lses = tile.broadcast %lse dim 1 : !column to !scores
        %deltas = tile.broadcast %delta dim 1 : !column to !scores
        %gap = arith.subi %last, %n : index
        %down = tile.iota dim 0 : !indices
        %across = tile.iota dim 1 : !indices
        %p, %ds = tile.call @differentiate(%qk, %dp, %lses, %deltas, %down, %across, %gap, %scale2)
            : (!scores, !scores, !scores, !scores, !indices, !indices, index, f32) -> (!weights, !weights)
        %new_dq = tile.gemm %ds, %k, %dq : !weights, !walked -> !acc
        tile.yield %new_dq : !acc
      }
      scf.yield %r : !acc
    }
    tile.call @store_scaled(%sum, %scale, %dQ, %b, %h, %token, %stop) : (!acc, f32, !global, index, index, index, index) -> ()
  }
  memref.dealloc %Lse2 : !by_row
  memref.dealloc %Delta : !by_row
  memref.dealloc %Sums : !sums
  return
}
