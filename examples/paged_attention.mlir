// Causal attention over packed sequences, with a paged K/V cache.
//
// Q and O are [tokens, heads, size], and sequence b owns tokens Starts[b] to
// Starts[b + 1]; %longest is the most that one owns. They are the last of its
// Lengths[b] keys, which lie in pages Table[b, 0], Table[b, 1], … of K and V.
// Those are [pages, K/V heads, page, size]. %scale is log2(e) / sqrt(size).
tile.param @size = 128
tile.param @page = 64
tile.param @queries = 128 choices [64, 128, 192, 256]
tile.param @keys = 128 choices [64, 128]

!packed = memref<?x?x?xbf16, #tile.shape<?, ?, size>>
!by_head = memref<?x?x?xbf16, strided<[?, ?, 1]>, #tile.shape<?, ?, size>>
!cache = memref<?x?x?x?xbf16, #tile.shape<?, ?, page, size>>
!page = !tile.shared<?x?xbf16, #tile.shape<page, size>>
!queries = !tile.shared<?x?xbf16, #tile.shape<queries, size>>
!keys = !tile.shared<?x?xbf16, #tile.shape<keys, size>>
!scores = tensor<?x?xf32, #tile.shape<queries, keys>>
!weights = tensor<?x?xbf16, #tile.shape<queries, keys>>
!indices = tensor<?x?xi32, #tile.shape<queries, keys>>
!mask = tensor<?x?xi1, #tile.shape<queries, keys>>
!acc = tensor<?x?xf32, #tile.shape<queries, size>>
!out = tensor<?x?xbf16, #tile.shape<queries, size>>
!row = tensor<?xf32, #tile.shape<queries>>
!flags = tensor<?xi1, #tile.shape<queries>>

func.func @paged_attention(%Q: !packed, %K: !cache, %V: !cache, %Table: memref<?x?xi32>,
                           %Starts: memref<?xi32>, %Lengths: memref<?xi32>, %O: !packed,
                           %longest: index, %scale: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = tile.constant size : index
  %queries = tile.constant queries : index
  %keys = tile.constant keys : index
  %sequences = memref.dim %Lengths, %c0 : memref<?xi32>
  %heads = memref.dim %Q, %c1 : !packed
  %pages = memref.dim %V, %c0 : !cache
  %kv_heads = memref.dim %V, %c1 : !cache
  // A tile covers the trailing dimensions, so the heads go first.
  %Qh = memref.transpose %Q (t, h, d) -> (h, t, d) : !packed to !by_head
  %Oh = memref.transpose %O (t, h, d) -> (h, t, d) : !packed to !by_head
  tile.launch (%b, %h, %m) to (%sequences, %heads, %longest) step (1, 1, %queries) {
    %q = tile.alloc : !queries
    %page_size = tile.constant page : index
    %zero = tile.constant 0.0 : !scores
    %hidden = tile.constant -inf : !scores
    %acc0 = tile.constant 0.0 : !acc
    // Finite, since a query may see no key.
    %shift0 = tile.constant -1.0e30 : !row
    %sum0 = tile.constant 0.0 : !row
    %scales = tensor.splat %scale[%queries, %keys] : !scores
    %row_scales = tensor.splat %scale[%queries] : !row
    %group = arith.divui %heads, %kv_heads : index
    %g = arith.divui %h, %group : index

    %next = arith.addi %b, %c1 : index
    %start32 = memref.load %Starts[%b] : memref<?xi32>
    %stop32 = memref.load %Starts[%next] : memref<?xi32>
    %length32 = memref.load %Lengths[%b] : memref<?xi32>
    %start = arith.index_cast %start32 : i32 to index
    %stop = arith.index_cast %stop32 : i32 to index
    %length = arith.index_cast %length32 : i32 to index
    %last_key = arith.subi %length, %c1 : index

    // A block past the end of a short sequence runs no trip and stores nothing.
    %token = arith.addi %start, %m : index
    %remaining = arith.subi %stop, %token : index
    %position = arith.subi %length, %remaining : index
    %horizon = arith.addi %position, %queries : index
    %visible = arith.minsi %horizon, %length : index
    %has_queries = arith.cmpi sgt, %remaining, %c0 : index
    %end = arith.select %has_queries, %visible, %c0 : index
    tile.copy %Qh[%h, %token, 0], %q : !by_head to !queries

    %r:3 = tile.pipeline %n = 0 to %end step %keys
        iter_args(%acc = %acc0, %shift = %shift0, %sum = %sum0) -> (!acc, !row, !row) {
      %k = tile.alloc : !keys
      %v = tile.alloc : !keys
      scf.for %row = %c0 to %keys step %page_size {
        %key = arith.addi %n, %row : index
        %known = arith.minsi %key, %last_key : index
        %slot = arith.divui %known, %page_size : index
        %page32 = memref.load %Table[%b, %slot] : memref<?x?xi32>
        %page = arith.index_cast %page32 : i32 to index
        %k_part = tile.slice %k[%row, 0] : !keys to !page
        %v_part = tile.slice %v[%row, 0] : !keys to !page
        tile.copy %K[%page, %g, 0, 0], %k_part : !cache to !page
        // The unused end of a page may hold NaN, which a weight of 0 would keep.
        %used = arith.subi %length, %key : index
        tile.copy %V[%page, %g, 0, 0] until [%pages, %kv_heads, %used, %size], %v_part
            : !cache to !page
      }
      %qk = tile.gemm %q, %k, %zero {transpose_b} : !queries, !keys -> !scores

      // Only the blocks that cross the diagonal pay for a mask.
      %reach = arith.subi %position, %n : index
      %crosses = arith.cmpi slt, %reach, %keys : index
      %s = scf.if %crosses -> !scores {
        %reach32 = arith.index_cast %reach : index to i32
        %reaches = tensor.splat %reach32[%queries, %keys] : !indices
        %i = tile.iota dim 0 : !indices
        %j = tile.iota dim 1 : !indices
        %last_seen = arith.addi %i, %reaches : !indices
        %seen = arith.cmpi sle, %j, %last_seen : !indices
        %masked = arith.select %seen, %qk, %hidden : !mask, !scores
        scf.yield %masked : !scores
      } else {
        scf.yield %qk : !scores
      }

      // The shift follows the maximum only if a weight would pass 2^8.
      %block_max = tile.reduce max %s dim 1 : !scores to !row
      %top = arith.mulf %block_max, %row_scales : !row
      %room = tile.constant 8.0 : !row
      %most = arith.addf %shift, %room : !row
      %overflows = arith.cmpf ogt, %top, %most : !row
      %new_shift = arith.select %overflows, %top, %shift : !flags, !row
      %drop = arith.subf %shift, %new_shift : !row
      %decay = math.exp2 %drop fastmath<afn> : !row

      %shifts = tile.broadcast %new_shift dim 1 : !row to !scores
      %scaled = arith.mulf %s, %scales fastmath<contract> : !scores
      %exponent = arith.subf %scaled, %shifts fastmath<contract> : !scores
      %p = math.exp2 %exponent fastmath<afn> : !scores
      %block_sum = tile.reduce add %p dim 1 : !scores to !row
      %old_sum = arith.mulf %sum, %decay fastmath<contract, reassoc> : !row
      %new_sum = arith.addf %old_sum, %block_sum fastmath<contract, reassoc> : !row

      %decays = tile.broadcast %decay dim 1 : !row to !acc
      %old_acc = arith.mulf %acc, %decays : !acc
      %p16 = arith.truncf %p : !scores to !weights
      %new_acc = tile.gemm %p16, %v, %old_acc : !weights, !keys -> !acc
      tile.yield %new_acc, %new_shift, %new_sum : !acc, !row, !row
    }

    // A query that has seen no key gets zeros, not 0 / 0.
    %least = tile.constant 1.0e-30 : !row
    %total = arith.maxnumf %r#2, %least : !row
    %one = tile.constant 1.0 : !row
    %share = arith.divf %one, %total fastmath<afn> : !row
    %shares = tile.broadcast %share dim 1 : !row to !acc
    %mean = arith.mulf %r#0, %shares : !acc
    %out = arith.truncf %mean : !acc to !out
    tile.store %out, %Oh[%h, %token, 0] until [%heads, %stop, %size] : !out to !by_head
  }
  return
}
