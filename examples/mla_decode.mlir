// Multi-head latent attention for one new token of each sequence, with a paged cache.
//
// Q is [sequences, heads, size], and O is [sequences, heads, value_size]. All heads share
// the first Lengths[b] rows in pages Table[b, 0], Table[b, 1], … of Cache, which is
// [pages, page, size]. A row is a key, and its start is the value. The unused end of a
// page must be finite. %scale is log2(e) times the scores' scale, and must be positive.
tile.param @size = 576
tile.param @value_size = 512
tile.param @page = 64
tile.param @heads = 64 choices [16, 32, 64]

!q = memref<?x?x?xbf16, #tile.shape<?, ?, size>>
!o = memref<?x?x?xbf16, #tile.shape<?, ?, value_size>>
!cache = memref<?x?x?xbf16, #tile.shape<?, page, size>>
!queries = !tile.shared<?x?xbf16, #tile.shape<heads, size>>
!keys = !tile.shared<?x?xbf16, #tile.shape<page, size>>
!values = !tile.shared<?x?xbf16, #tile.shape<page, value_size>>
!scores = tensor<?x?xf32, #tile.shape<heads, page>>
!weights = tensor<?x?xbf16, #tile.shape<heads, page>>
!indices = tensor<?x?xi32, #tile.shape<heads, page>>
!mask = tensor<?x?xi1, #tile.shape<heads, page>>
!acc = tensor<?x?xf32, #tile.shape<heads, value_size>>
!out = tensor<?x?xbf16, #tile.shape<heads, value_size>>
!row = tensor<?xf32, #tile.shape<heads>>
!flags = tensor<?xi1, #tile.shape<heads>>

// The weighted values and the sum of the weights, once their shift has grown.
func.func private @rescale(%acc: !acc, %sum: !row, %shift: !row, %new_shift: !row) -> (!acc, !row) {
  %drop = arith.subf %shift, %new_shift : !row
  %decay = math.exp2 %drop fastmath<afn> : !row
  %decays = tile.broadcast %decay dim 1 : !row to !acc
  %new_acc = arith.mulf %acc, %decays : !acc
  %new_sum = arith.mulf %sum, %decay fastmath<contract, reassoc> : !row
  return %new_acc, %new_sum : !acc, !row
}

func.func @mla_decode(%Q: !q, %Cache: !cache, %Table: memref<?x?xi32>, %Lengths: memref<?xi32>,
                      %O: !o, %scale: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %heads = tile.constant heads : index
  %page = tile.constant page : index
  %sequences = memref.dim %Q, %c0 : !q
  %all_heads = memref.dim %Q, %c1 : !q

  // A block takes a whole SM, so a few sequences are split until each SM has one.
  %sms = arith.constant 132 : index
  %groups = arith.ceildivui %all_heads, %heads : index
  %points = arith.muli %sequences, %groups : index
  %some_points = arith.maxsi %points, %c1 : index
  %filling = arith.divui %sms, %some_points : index
  %is_full = arith.cmpi sle, %filling, %c1 : index
  %parts = arith.select %is_full, %c1, %filling : index
  tile.launch (%b, %h) to (%sequences, %all_heads) step (1, %heads) {
    %length32 = memref.load %Lengths[%b] : memref<?xi32>
    %length = arith.index_cast %length32 : i32 to index
    %all:3 = tile.split (%begin, %end) = 0 to %length step %page parts %parts -> (!acc, !row, !row) {
      %q = tile.alloc : !queries
      tile.copy %Q[%b, %h, 0], %q : !q to !queries
      %acc0 = tile.constant 0.0 : !acc
      %sum0 = tile.constant 0.0 : !row
      %shift0 = tile.constant -1.0e30 : !row
      %own:3 = tile.pipeline %n = %begin to %end step %page
          iter_args(%acc = %acc0, %sum = %sum0, %shift = %shift0) -> (!acc, !row, !row) {
        %slot = arith.divui %n, %page : index
        %id32 = memref.load %Table[%b, %slot] : memref<?x?xi32>
        %id = arith.index_cast %id32 : i32 to index
        %k = tile.alloc : !keys
        tile.copy %Cache[%id, 0, 0], %k {evict = "first"} : !cache to !keys
        %zero = tile.constant 0.0 : !scores
        %qk = tile.gemm %q, %k, %zero {transpose_b} : !queries, !keys -> !scores

        %left = arith.subi %end, %n : index
        %left32 = arith.index_cast %left : index to i32
        %limit = tensor.splat %left32[%heads, %page] : !indices
        %j = tile.iota dim 1 : !indices
        %seen = arith.cmpi slt, %j, %limit : !indices
        %hidden = tile.constant -inf : !scores
        %s = arith.select %seen, %qk, %hidden : !mask, !scores

        // The shift follows the maximum only if a weight would pass 2^8.
        %row_scales = tensor.splat %scale[%heads] : !row
        %block_max = tile.reduce max %s dim 1 : !scores to !row
        %top = arith.mulf %block_max, %row_scales : !row
        %room = tile.constant 8.0 : !row
        %most = arith.addf %shift, %room : !row
        %overflows = arith.cmpf ogt, %top, %most : !row
        %new_shift = arith.select %overflows, %top, %shift : !flags, !row
        %scales = tensor.splat %scale[%heads, %page] : !scores
        %shifts = tile.broadcast %new_shift dim 1 : !row to !scores
        %scaled = arith.mulf %s, %scales fastmath<contract> : !scores
        %exponent = arith.subf %scaled, %shifts fastmath<contract> : !scores
        %p = math.exp2 %exponent fastmath<afn> : !scores
        %old:2 = func.call @rescale(%acc, %sum, %shift, %new_shift) : (!acc, !row, !row, !row) -> (!acc, !row)
        %block_sum = tile.reduce add %p dim 1 : !scores to !row
        %new_sum = arith.addf %old#1, %block_sum fastmath<contract, reassoc> : !row

        %weights = arith.truncf %p : !scores to !weights
        %v = tile.slice %k[0, 0] : !keys to !values
        %new_acc = tile.gemm %weights, %v, %old#0 : !weights, !values -> !acc
        tile.yield %new_acc, %new_sum, %new_shift : !acc, !row, !row
      }
      tile.yield %own#0, %own#1, %own#2 : !acc, !row, !row
    } combine (%acc_a: !acc, %sum_a: !row, %shift_a: !row, %acc_b: !acc, %sum_b: !row, %shift_b: !row) {
      %shift = arith.maxnumf %shift_a, %shift_b : !row
      %first:2 = func.call @rescale(%acc_a, %sum_a, %shift_a, %shift) : (!acc, !row, !row, !row) -> (!acc, !row)
      %second:2 = func.call @rescale(%acc_b, %sum_b, %shift_b, %shift) : (!acc, !row, !row, !row) -> (!acc, !row)
      %acc = arith.addf %first#0, %second#0 : !acc
      %sum = arith.addf %first#1, %second#1 : !row
      tile.yield %acc, %sum, %shift : !acc, !row, !row
    }

    // A sequence with no key gets zeros, not 0 / 0.
    %least = tile.constant 1.0e-30 : !row
    %total = arith.maxnumf %all#1, %least : !row
    %totals = tile.broadcast %total dim 1 : !row to !acc
    %mean = arith.divf %all#0, %totals fastmath<afn, arcp> : !acc
    %out = arith.truncf %mean : !acc to !out
    tile.store %out, %O[%b, %h, 0] : !out to !o
  }
  return
}
