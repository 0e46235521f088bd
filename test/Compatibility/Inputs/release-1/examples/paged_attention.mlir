// Causal attention over packed sequences, with a paged K/V cache.
//
// Q and O are [tokens, heads, 128], and sequence b owns tokens Starts[b] to
// Starts[b + 1]; %longest is the most that one owns. They are the last of its
// Lengths[b] keys, which lie in pages Table[b, 0], Table[b, 1], … of K and V.
// Those are [pages, K/V heads, 64, 128]. %scale is log2(e) / sqrt(128).
!packed = memref<?x?x128xbf16>
!by_head = memref<?x?x128xbf16, strided<[128, ?, 1]>>
!cache = memref<?x?x64x128xbf16>
!page = !tile.shared<64x128xbf16>
!queries = !tile.shared<128x128xbf16>
!keys = !tile.shared<128x128xbf16>
!scores = tensor<128x128xf32>
!weights = tensor<128x128xbf16>
!indices = tensor<128x128xi32>
!mask = tensor<128x128xi1>
!acc = tensor<128x128xf32>
!out = tensor<128x128xbf16>
!row = tensor<128xf32>

func.func @paged_attention(%Q: !packed, %K: !cache, %V: !cache, %Table: memref<?x?xi32>,
                           %Starts: memref<?xi32>, %Lengths: memref<?xi32>, %O: !packed,
                           %longest: index, %scale: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sequences = memref.dim %Lengths, %c0 : memref<?xi32>
  %heads = memref.dim %Q, %c1 : !packed
  %pages = memref.dim %V, %c0 : !cache
  %kv_heads = memref.dim %V, %c1 : !cache
  // A tile covers the trailing dimensions, so the heads go first.
  %Qh = memref.transpose %Q (t, h, d) -> (h, t, d) : !packed to !by_head
  %Oh = memref.transpose %O (t, h, d) -> (h, t, d) : !packed to !by_head
  tile.launch (%b, %h, %m) to (%sequences, %heads, %longest) step (1, 1, 128) {
    %q = tile.alloc : !queries
    %block = arith.constant 128 : index
    %page_size = arith.constant 64 : index
    %zero = arith.constant dense<0.0> : !scores
    %hidden = arith.constant dense<0xFF800000> : !scores
    %acc0 = arith.constant dense<0.0> : !acc
    %max0 = arith.constant dense<0xFF800000> : !row
    %sum0 = arith.constant dense<0.0> : !row
    %scales = tensor.splat %scale : !scores
    %row_scales = tensor.splat %scale : !row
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
    %horizon = arith.addi %position, %block : index
    %visible = arith.minsi %horizon, %length : index
    %has_queries = arith.cmpi sgt, %remaining, %c0 : index
    %end = arith.select %has_queries, %visible, %c0 : index
    tile.copy %Qh[%h, %token, 0], %q : !by_head to !queries

    %r:3 = tile.pipeline %n = 0 to %end step 128
        iter_args(%acc = %acc0, %max = %max0, %sum = %sum0) -> (!acc, !row, !row) {
      %k = tile.alloc : !keys
      %v = tile.alloc : !keys
      scf.for %row = %c0 to %block step %page_size {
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
        tile.copy %V[%page, %g, 0, 0] until [%pages, %kv_heads, %used, 128], %v_part
            : !cache to !page
      }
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
    tile.store %out, %Oh[%h, %token, 0] until [%heads, %stop, 128] : !out to !by_head
  }
  return
}
