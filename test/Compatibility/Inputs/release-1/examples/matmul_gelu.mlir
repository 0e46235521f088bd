// C = gelu(A·Bᵀ + bias) + residual. The epilogue is plain arithmetic on the
// accumulator, and never leaves the registers.
!matrix = memref<?x?xbf16>
!a = !tile.shared<128x64xbf16>
!b = !tile.shared<256x64xbf16>
!sum = tensor<128x256xf32>
!out = tensor<128x256xbf16>
!bias = tensor<256xbf16>
!wide_bias = tensor<256xf32>

func.func @matmul_gelu(%A: !matrix, %B: !matrix, %Bias: memref<?xbf16>,
                       %Residual: !matrix, %C: !matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %M = memref.dim %A, %c0 : !matrix
  %K = memref.dim %A, %c1 : !matrix
  %N = memref.dim %B, %c0 : !matrix
  tile.launch (%m, %n) to (%M, %N) step (128, 256) {
    %a = tile.alloc : !a
    %b = tile.alloc : !b
    // Starting the sum at the bias leaves the epilogue more registers.
    %bias16 = tile.load %Bias[%n] : memref<?xbf16> to !bias
    %bias = arith.extf %bias16 : !bias to !wide_bias
    %biases = tile.broadcast %bias dim 0 : !wide_bias to !sum
    %x = tile.pipeline %k = 0 to %K step 64 iter_args(%acc = %biases) -> (!sum) {
      tile.copy %A[%m, %k], %a : !matrix to !a
      tile.copy %B[%n, %k], %b : !matrix to !b
      %next = tile.gemm %a, %b, %acc {transpose_b} : !a, !b -> !sum
      tile.yield %next : !sum
    }

    // gelu(x) = x/2 · (1 + tanh(x · (√(2/π) + 0.044715 · √(2/π) · x²)))
    %half = arith.constant dense<0.5> : !sum
    %linear = arith.constant dense<0.797884561> : !sum
    %cubic = arith.constant dense<0.0356774081> : !sum
    %square = arith.mulf %x, %x : !sum
    %slope = math.fma %square, %cubic, %linear : !sum
    %angle = arith.mulf %x, %slope : !sum
    %tanh = math.tanh %angle fastmath<afn> : !sum
    %half_x = arith.mulf %x, %half : !sum
    %gelu = math.fma %half_x, %tanh, %half_x : !sum

    %residual16 = tile.load %Residual[%m, %n] : !matrix to !out
    %residual = arith.extf %residual16 : !out to !sum
    %total = arith.addf %gelu, %residual : !sum
    %out = arith.truncf %total : !sum to !out
    tile.store %out, %C[%m, %n] : !out to !matrix
  }
  return
}
