// The first half of a mixture of experts: each sorted row gathers its token, and
// gets silu(x·Gateᵀ) · (x·Upᵀ) from its expert.
//
// W is [experts, 2·hidden, width], with Gate before Up. Tokens and Experts come from
// moe_route.mlir: the token of each row, and the expert of each `rows` rows, with
// -1 where there is none.
tile.param @rows = 128
tile.param @columns = 128 choices [64, 128]
tile.param @depth = 64 choices [64, 128]

!matrix = memref<?x?xbf16>
!experts = memref<?x?x?xbf16>
!ids = tensor<?xi32, #tile.shape<rows>>
!x = !tile.shared<?x?xbf16, #tile.shape<rows, depth>>
!weights = !tile.shared<?x?xbf16, #tile.shape<columns, depth>>
!both = !tile.shared<?x?xbf16, #tile.shape<2 * columns, depth>>
!sums = tensor<?x?xf32, #tile.shape<rows, 2 * columns>>
!sum = tensor<?x?xf32, #tile.shape<rows, columns>>
!out = tensor<?x?xbf16, #tile.shape<rows, columns>>

func.func @moe_up(%X: !matrix, %W: !experts, %Tokens: memref<?xi32>, %Experts: memref<?xi32>,
                  %Hidden: !matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tile.constant rows : index
  %columns = tile.constant columns : index
  %depth = tile.constant depth : index
  %R = memref.dim %Hidden, %c0 : !matrix
  %N = memref.dim %Hidden, %c1 : !matrix
  %K = memref.dim %X, %c1 : !matrix
  tile.launch (%m, %n) to (%R, %N) step (%rows, %columns) {
    %block = arith.divui %m, %rows : index
    %expert32 = memref.load %Experts[%block] : memref<?xi32>
    %expert = arith.index_cast %expert32 : i32 to index
    %is_used = arith.cmpi sge, %expert, %c0 : index
    %end = arith.select %is_used, %K, %c0 : index
    %n_up = arith.addi %n, %N : index
    %tokens = tile.load %Tokens[%m] : memref<?xi32> to !ids

    // One gemm makes both products, side by side.
    %x = tile.alloc : !x
    %w = tile.alloc : !both
    %w_gate = tile.slice %w[0, 0] : !both to !weights
    %w_up = tile.slice %w[%columns, 0] : !both to !weights
    %zero = tile.constant 0.0 : !sums
    %sums = tile.pipeline %k = 0 to %end step %depth iter_args(%acc = %zero) -> (!sums) {
      tile.copy %W[%expert, %n, %k], %w_gate : !experts to !weights
      tile.copy %W[%expert, %n_up, %k], %w_up : !experts to !weights
      tile.copy %X[0, %k] rows(%tokens : !ids), %x : !matrix to !x
      %next = tile.gemm %x, %w, %acc {transpose_b} : !x, !both -> !sums
      tile.yield %next : !sums
    }
    %gate = tensor.extract_slice %sums[0, 0] [%rows, %columns] [1, 1] : !sums to !sum
    %up = tensor.extract_slice %sums[0, %columns] [%rows, %columns] [1, 1] : !sums to !sum

    // silu(g) = g/2 · (1 + tanh(g/2)), which needs no division.
    %half = tile.constant 0.5 : !sum
    %half_gate = arith.mulf %gate, %half : !sum
    %tanh = math.tanh %half_gate fastmath<afn> : !sum
    %silu = math.fma %half_gate, %tanh, %half_gate : !sum
    %y = arith.mulf %silu, %up : !sum
    %out = arith.truncf %y : !sum to !out
    tile.store %out, %Hidden[%m, %n] : !out to !matrix
  }
  return
}
