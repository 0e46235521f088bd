// C = gelu(A·Bᵀ + bias) + residual. The epilogue is plain arithmetic on the
// accumulator, and never leaves the registers.
tile.param @rows = 128 choices [64, 128, 256]
tile.param @columns = 256 choices [128, 192, 256]
tile.param @depth = 64 choices [64, 128]
tile.param @residual = true

!matrix = memref<?x?xbf16>
!a = !tile.shared<?x?xbf16, #tile.shape<rows, depth>>
!b = !tile.shared<?x?xbf16, #tile.shape<columns, depth>>
!sum = tensor<?x?xf32, #tile.shape<rows, columns>>
!out = tensor<?x?xbf16, #tile.shape<rows, columns>>
!bias = tensor<?xbf16, #tile.shape<columns>>
!wide_bias = tensor<?xf32, #tile.shape<columns>>

func.func @matmul_gelu(%A: !matrix, %B: !matrix, %Bias: memref<?xbf16>,
                       %Residual: !matrix, %C: !matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tile.constant rows : index
  %columns = tile.constant columns : index
  %depth = tile.constant depth : index
  %M = memref.dim %A, %c0 : !matrix
  %K = memref.dim %A, %c1 : !matrix
  %N = memref.dim %B, %c0 : !matrix
  tile.launch (%m, %n) to (%M, %N) step (%rows, %columns) {
    %a = tile.alloc : !a
    %b = tile.alloc : !b
    // Starting the sum at the bias leaves the epilogue more registers.
    %bias16 = tile.load %Bias[%n] : memref<?xbf16> to !bias
    %bias = arith.extf %bias16 : !bias to !wide_bias
    %biases = tile.broadcast %bias dim 0 : !wide_bias to !sum
    %x = tile.pipeline %k = 0 to %K step %depth iter_args(%acc = %biases) -> (!sum) {
      tile.copy %A[%m, %k], %a : !matrix to !a
      tile.copy %B[%n, %k], %b : !matrix to !b
      %next = tile.gemm %a, %b, %acc {transpose_b} : !a, !b -> !sum
      tile.yield %next : !sum
    }

    // gelu(x) = x/2 · (1 + tanh(x · (√(2/π) + 0.044715 · √(2/π) · x²)))
    %half = tile.constant 0.5 : !sum
    %linear = tile.constant 0.797884561 : !sum
    %cubic = tile.constant 0.0356774081 : !sum
    %square = arith.mulf %x, %x : !sum
    %slope = math.fma %square, %cubic, %linear : !sum
    %angle = arith.mulf %x, %slope : !sum
    %tanh = math.tanh %angle fastmath<afn> : !sum
    %half_x = arith.mulf %x, %half : !sum
    %gelu = math.fma %half_x, %tanh, %half_x : !sum

    %has_residual = tile.constant residual : i1
    %total = scf.if %has_residual -> !sum {
      %residual16 = tile.load %Residual[%m, %n] : !matrix to !out
      %residual = arith.extf %residual16 : !out to !sum
      %both = arith.addf %gelu, %residual : !sum
      scf.yield %both : !sum
    } else {
      scf.yield %gelu : !sum
    }
    %out = arith.truncf %total : !sum to !out
    tile.store %out, %C[%m, %n] : !out to !matrix
  }
  return
}
