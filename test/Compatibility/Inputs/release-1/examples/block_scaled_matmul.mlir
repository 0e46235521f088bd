// C = A·Bᵀ in fp8, with a scale for each 128 of K: one for each row of A, and
// one for each 128 rows of B. ScaleA is [K/128, M] and ScaleB is [N/128, K/128],
// rounded up.
!operand = memref<?x?xf8E4M3FN>
!scales = memref<?x?xf32>
!piece = !tile.shared<128x128xf8E4M3FN>
!sum = tensor<128x128xf32>
!row = tensor<128xf32>

func.func @block_scaled_matmul(%A: !operand, %ScaleA: !scales, %B: !operand, %ScaleB: !scales,
                               %C: memref<?x?xbf16>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c128 = arith.constant 128 : index
  %M = memref.dim %A, %c0 : !operand
  %K = memref.dim %A, %c1 : !operand
  %N = memref.dim %B, %c0 : !operand
  tile.launch (%m, %n) to (%M, %N) step (128, 128) {
    %a = tile.alloc : !piece
    %b = tile.alloc : !piece
    %s = tile.alloc : !tile.shared<128xf32>
    %zero = arith.constant dense<0.0> : !sum
    %n_block = arith.divui %n, %c128 : index
    %sum = tile.pipeline %k = 0 to %K step 128 iter_args(%acc = %zero) -> (!sum) {
      %k_block = arith.divui %k, %c128 : index
      tile.copy %A[%m, %k], %a : !operand to !piece
      tile.copy %B[%n, %k], %b : !operand to !piece
      tile.copy %ScaleA[%k_block, %m], %s : !scales to !tile.shared<128xf32>
      %scale_b = memref.load %ScaleB[%n_block, %k_block] : !scales
      %scale_a = tile.load %s : !tile.shared<128xf32> to !row

      // The tensor cores' short accumulator sums only this block.
      %part = tile.gemm %a, %b, %zero {transpose_b, fast_accumulate} : !piece, !piece -> !sum
      %scale_bs = tensor.splat %scale_b : !row
      %scale = arith.mulf %scale_a, %scale_bs : !row
      %all_scales = tile.broadcast %scale dim 1 : !row to !sum
      %next = math.fma %part, %all_scales, %acc : !sum
      tile.yield %next : !sum
    }
    %out = arith.truncf %sum : !sum to tensor<128x128xbf16>
    tile.store %out, %C[%m, %n] : tensor<128x128xbf16> to memref<?x?xbf16>
  }
  return
}
