// Y = silu(X·Gateᵀ) · (X·Upᵀ). Two gemms share each tile of X, and neither
// product goes to memory.
!matrix = memref<?x?xbf16>
!x = !tile.shared<128x64xbf16>
!weights = !tile.shared<128x64xbf16>
!sum = tensor<128x128xf32>
!out = tensor<128x128xbf16>

func.func @swiglu(%X: !matrix, %Gate: !matrix, %Up: !matrix, %Y: !matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %M = memref.dim %X, %c0 : !matrix
  %K = memref.dim %X, %c1 : !matrix
  %N = memref.dim %Gate, %c0 : !matrix
  // Where rows are multiples of 128 bytes, clusters cost more than they save.
  tile.launch (%m, %n) to (%M, %N) step (128, 128) attributes {cluster = [1, 1]} {
    %x = tile.alloc : !x
    %g = tile.alloc : !weights
    %u = tile.alloc : !weights
    %zero = arith.constant dense<0.0> : !sum
    %gate, %up = tile.pipeline %k = 0 to %K step 64
        iter_args(%gate_acc = %zero, %up_acc = %zero) -> (!sum, !sum) {
      tile.copy %X[%m, %k], %x : !matrix to !x
      tile.copy %Gate[%n, %k], %g : !matrix to !weights
      tile.copy %Up[%n, %k], %u : !matrix to !weights
      %next_gate = tile.gemm %x, %g, %gate_acc {transpose_b} : !x, !weights -> !sum
      %next_up = tile.gemm %x, %u, %up_acc {transpose_b} : !x, !weights -> !sum
      tile.yield %next_gate, %next_up : !sum, !sum
    }

    // silu(g) = g/2 · (1 + tanh(g/2)), which needs no division.
    %half = arith.constant dense<0.5> : !sum
    %half_gate = arith.mulf %gate, %half : !sum
    %tanh = math.tanh %half_gate fastmath<afn> : !sum
    %silu = math.fma %half_gate, %tanh, %half_gate : !sum
    %y = arith.mulf %silu, %up : !sum
    %out = arith.truncf %y : !sum to !out
    tile.store %out, %Y[%m, %n] : !out to !matrix
  }
  return
}
