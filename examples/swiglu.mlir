// Y = silu(X·Gateᵀ) · (X·Upᵀ). Two gemms share each tile of X, and neither
// product goes to memory.
tile.param @rows = 128 choices [64, 128, 256]
tile.param @columns = 128 choices [64, 128]
tile.param @depth = 64 choices [64, 128]

!matrix = memref<?x?xbf16>
!x = !tile.shared<?x?xbf16, #tile.shape<rows, depth>>
!weights = !tile.shared<?x?xbf16, #tile.shape<columns, depth>>
!sum = tensor<?x?xf32, #tile.shape<rows, columns>>
!out = tensor<?x?xbf16, #tile.shape<rows, columns>>

func.func @swiglu(%X: !matrix, %Gate: !matrix, %Up: !matrix, %Y: !matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tile.constant rows : index
  %columns = tile.constant columns : index
  %depth = tile.constant depth : index
  %M = memref.dim %X, %c0 : !matrix
  %K = memref.dim %X, %c1 : !matrix
  %N = memref.dim %Gate, %c0 : !matrix
  // Where rows are multiples of 128 bytes, clusters cost more than they save.
  tile.launch (%m, %n) to (%M, %N) step (%rows, %columns) attributes {cluster = [1, 1]} {
    %x = tile.alloc : !x
    %g = tile.alloc : !weights
    %u = tile.alloc : !weights
    %zero = tile.constant 0.0 : !sum
    %gate, %up = tile.pipeline %k = 0 to %K step %depth
        iter_args(%gate_acc = %zero, %up_acc = %zero) -> (!sum, !sum) {
      tile.copy %X[%m, %k], %x : !matrix to !x
      tile.copy %Gate[%n, %k], %g : !matrix to !weights
      tile.copy %Up[%n, %k], %u : !matrix to !weights
      %next_gate = tile.gemm %x, %g, %gate_acc {transpose_b} : !x, !weights -> !sum
      %next_up = tile.gemm %x, %u, %up_acc {transpose_b} : !x, !weights -> !sum
      tile.yield %next_gate, %next_up : !sum, !sum
    }

    // silu(g) = g/2 · (1 + tanh(g/2)), which needs no division.
    %half = tile.constant 0.5 : !sum
    %half_gate = arith.mulf %gate, %half : !sum
    %tanh = math.tanh %half_gate fastmath<afn> : !sum
    %silu = math.fma %half_gate, %tanh, %half_gate : !sum
    %y = arith.mulf %silu, %up : !sum
    %out = arith.truncf %y : !sum to !out
    tile.store %out, %Y[%m, %n] : !out to !matrix
  }
  return
}
