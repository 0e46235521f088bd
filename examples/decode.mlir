// Attention for one new token of each sequence, with a paged K/V cache.
//
// Q and O are [sequences, heads, size], and each `group` heads share their keys. Those
// of sequence b are the first Lengths[b] in pages Table[b, 0], Table[b, 1], … of K and
// V, which are [pages, K/V heads, page, size]. The unused end of a page must be finite.
// %scale is log2(e) / sqrt(size), and for a cache `stored` in fp8 times the scale of K.
// The result then still lacks the scale of V.
tile.param @size = 128
tile.param @group = 4
tile.param @page = 16
tile.param @stored = bf16
tile.param @keys = 64 choices [64, 128]
// The parts into which a sequence's keys are split, or 0 to decide at each call.
tile.param @parts = 0 choices [0, 1, 2, 4, 8]

!heads = memref<?x?x?xbf16, #tile.shape<?, ?, size>>
!cache = memref<?x?x?x?xbf16, #tile.shape<?, ?, page, size of stored>>
!ids = tensor<?xi32, #tile.shape<keys / page>>
!queries = !tile.shared<?x?xbf16, #tile.shape<group, size>>
!pages = !tile.shared<?x1x?x?xbf16, #tile.shape<keys / page, page, size of stored>>
!keys = !tile.shared<?x?xbf16, #tile.shape<keys, size of stored>>
!scores = tensor<?x?xf32, #tile.shape<group, keys>>
!weights = tensor<?x?xbf16, #tile.shape<group, keys>>
!indices = tensor<?x?xi32, #tile.shape<group, keys>>
!mask = tensor<?x?xi1, #tile.shape<group, keys>>
!acc = tensor<?x?xf32, #tile.shape<group, size>>
!out = tensor<?x?xbf16, #tile.shape<group, size>>
!row = tensor<?xf32, #tile.shape<group>>

// The weighted values and the sum of the weights, once their maximum has grown.
func.func private @rescale(%acc: !acc, %sum: !row, %max: !row, %new_max: !row) -> (!acc, !row) {
  %drop = arith.subf %max, %new_max : !row
  %decay = math.exp2 %drop fastmath<afn> : !row
  %decays = tile.broadcast %decay dim 1 : !row to !acc
  %new_acc = arith.mulf %acc, %decays : !acc
  %new_sum = arith.mulf %sum, %decay fastmath<contract, reassoc> : !row
  return %new_acc, %new_sum : !acc, !row
}

// One part if the points fill the GPU and none can be long. Else the eight that a cluster
// combines, unless even those would leave most SMs idle.
func.func private @count_parts(%points: index, %capacity: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %sms = arith.constant 132 : index
  %short = arith.constant 4096 : index
  %some_points = arith.maxsi %points, %c1 : index
  %filling = arith.divui %sms, %some_points : index
  %is_full = arith.cmpi eq, %filling, %c0 : index
  %is_short = arith.cmpi sle, %capacity, %short : index
  %is_even = arith.andi %is_full, %is_short : i1
  %few = arith.select %is_even, %c1, %c8 : index
  %is_empty = arith.cmpi slt, %points, %c8 : index
  %chosen = arith.select %is_empty, %filling, %few : index
  %given = tile.constant parts : index
  %is_open = arith.cmpi eq, %given, %c0 : index
  %parts = arith.select %is_open, %chosen, %given : index
  return %parts : index
}

func.func @decode(%Q: !heads, %K: !cache, %V: !cache, %Table: memref<?x?xi32>,
                  %Lengths: memref<?xi32>, %O: !heads, %scale: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %group = tile.constant group : index
  %page = tile.constant page : index
  %keys = tile.constant keys : index
  %sequences = memref.dim %Q, %c0 : !heads
  %heads = memref.dim %Q, %c1 : !heads
  %kv_heads = arith.ceildivui %heads, %group : index
  %points = arith.muli %sequences, %kv_heads : index
  %most_pages = memref.dim %Table, %c1 : memref<?x?xi32>
  %capacity = arith.muli %most_pages, %page : index
  %parts = tile.call @count_parts(%points, %capacity) : (index, index) -> index
  tile.launch (%b, %h) to (%sequences, %heads) step (1, %group) {
    %g = arith.divui %h, %group : index
    %length32 = memref.load %Lengths[%b] : memref<?xi32>
    %length = arith.index_cast %length32 : i32 to index
    %used_pages = arith.ceildivui %length, %page : index
    %all:3 = tile.split (%begin, %end) = 0 to %length step %keys parts %parts -> (!acc, !row, !row) {
      %q = tile.alloc : !queries
      tile.copy %Q[%b, %h, 0], %q : !heads to !queries
      %acc0 = tile.constant 0.0 : !acc
      %sum0 = tile.constant 0.0 : !row
      // Finite, since a part may see no key.
      %max0 = tile.constant -1.0e30 : !row
      %own:3 = tile.pipeline %n = %begin to %end step %keys
          iter_args(%acc = %acc0, %sum = %sum0, %max = %max0) -> (!acc, !row, !row) {
        %slot = arith.divui %n, %page : index
        %none = arith.constant -1 : i32
        %ids = tile.load %Table[%b, %slot] until [%sequences, %used_pages] pad %none : memref<?x?xi32> to !ids
        %k_pages = tile.alloc : !pages
        %v_pages = tile.alloc : !pages
        tile.copy %K[0, %g, 0, 0] rows(%ids : !ids), %k_pages {evict = "first"} : !cache to !pages
        tile.copy %V[0, %g, 0, 0] rows(%ids : !ids), %v_pages {evict = "first"} : !cache to !pages
        %k = tile.reshape %k_pages : !pages to !keys
        %v = tile.reshape %v_pages : !pages to !keys

        %zero = tile.constant 0.0 : !scores
        %qk = tile.gemm %q, %k, %zero {transpose_b} : !queries, !keys -> !scores
        %scales = tensor.splat %scale[%group, %keys] : !scores
        %scaled = arith.mulf %qk, %scales : !scores
        %left = arith.subi %end, %n : index
        %left32 = arith.index_cast %left : index to i32
        %limit = tensor.splat %left32[%group, %keys] : !indices
        %j = tile.iota dim 1 : !indices
        %seen = arith.cmpi slt, %j, %limit : !indices
        %hidden = tile.constant -inf : !scores
        %s = arith.select %seen, %scaled, %hidden : !mask, !scores

        %block_max = tile.reduce max %s dim 1 : !scores to !row
        %new_max = arith.maxnumf %max, %block_max : !row
        %maxes = tile.broadcast %new_max dim 1 : !row to !scores
        %exponent = arith.subf %s, %maxes : !scores
        %p = math.exp2 %exponent fastmath<afn> : !scores
        %old:2 = func.call @rescale(%acc, %sum, %max, %new_max) : (!acc, !row, !row, !row) -> (!acc, !row)
        %block_sum = tile.reduce add %p dim 1 : !scores to !row
        %new_sum = arith.addf %old#1, %block_sum fastmath<contract, reassoc> : !row
        %p16 = arith.truncf %p : !scores to !weights
        %new_acc = tile.gemm %p16, %v, %old#0 : !weights, !keys -> !acc
        tile.yield %new_acc, %new_sum, %new_max : !acc, !row, !row
      }
      tile.yield %own#0, %own#1, %own#2 : !acc, !row, !row
    } combine (%acc_a: !acc, %sum_a: !row, %max_a: !row, %acc_b: !acc, %sum_b: !row, %max_b: !row) {
      %max = arith.maxnumf %max_a, %max_b : !row
      %first:2 = func.call @rescale(%acc_a, %sum_a, %max_a, %max) : (!acc, !row, !row, !row) -> (!acc, !row)
      %second:2 = func.call @rescale(%acc_b, %sum_b, %max_b, %max) : (!acc, !row, !row, !row) -> (!acc, !row)
      %acc = arith.addf %first#0, %second#0 : !acc
      %sum = arith.addf %first#1, %second#1 : !row
      tile.yield %acc, %sum, %max : !acc, !row, !row
    }

    // A sequence with no key gets zeros, not 0 / 0.
    %least = tile.constant 1.0e-30 : !row
    %total = arith.maxnumf %all#1, %least : !row
    %totals = tile.broadcast %total dim 1 : !row to !acc
    %mean = arith.divf %all#0, %totals fastmath<afn, arcp> : !acc
    %out = arith.truncf %mean : !acc to !out
    tile.store %out, %O[%b, %h, 0] : !out to !heads
  }
  return
}
