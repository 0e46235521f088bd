// C = A·Bᵀ in fp8, with a scale for each 128 of K: one for each row of A, and
// one for each 128 rows of B. ScaleA is [K/128, M] and ScaleB is [N/128, K/128],
// rounded up.
//
// A point takes two blocks of B, one after the other. Their sums and one product
// then fill the registers.
tile.param @rows = 128 choices [64, 128]

!operand = memref<?x?xf8E4M3FN>
!scales = memref<?x?xf32>
!a = !tile.shared<?x128xf8E4M3FN, #tile.shape<rows>>
!b = !tile.shared<256x128xf8E4M3FN>
!block = !tile.shared<128x128xf8E4M3FN>
!s = !tile.shared<?xf32, #tile.shape<rows>>
!row = tensor<?xf32, #tile.shape<rows>>
!sum = tensor<?x128xf32, #tile.shape<rows>>
!sums = tensor<?x256xf32, #tile.shape<rows>>
!out = tensor<?x256xbf16, #tile.shape<rows>>

// The tensor cores' short accumulator sums only this block.
func.func private @add_block(%a: !a, %s: !s, %b: !block, %scale_b: f32, %acc: !sum) -> !sum {
  %rows = tile.constant rows : index
  %zero = tile.constant 0.0 : !sum
  %product = tile.gemm %a, %b, %zero {transpose_b, fast_accumulate} : !a, !block -> !sum
  %scale_a = tile.load %s : !s to !row
  %scale_bs = tensor.splat %scale_b[%rows] : !row
  %scale = arith.mulf %scale_a, %scale_bs : !row
  %all_scales = tile.broadcast %scale dim 1 : !row to !sum
  %next = math.fma %product, %all_scales, %acc : !sum
  return %next : !sum
}

func.func @block_scaled_matmul(%A: !operand, %ScaleA: !scales, %B: !operand, %ScaleB: !scales,
                               %C: memref<?x?xbf16>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c128 = arith.constant 128 : index
  %rows = tile.constant rows : index
  %M = memref.dim %A, %c0 : !operand
  %K = memref.dim %A, %c1 : !operand
  %N = memref.dim %B, %c0 : !operand
  tile.launch (%m, %n) to (%M, %N) step (%rows, 256) {
    %a = tile.alloc : !a
    %b = tile.alloc : !b
    %s = tile.alloc : !s
    %b_left = tile.slice %b[0, 0] : !b to !block
    %b_right = tile.slice %b[128, 0] : !b to !block
    %zero = tile.constant 0.0 : !sum
    %n_block = arith.divui %n, %c128 : index
    %left, %right = tile.pipeline %k = 0 to %K step 128
        iter_args(%left_acc = %zero, %right_acc = %zero) -> (!sum, !sum) {
      %k_block = arith.divui %k, %c128 : index
      tile.copy %A[%m, %k], %a : !operand to !a
      tile.copy %B[%n, %k], %b : !operand to !b
      tile.copy %ScaleA[%k_block, %m], %s : !scales to !s
      %scale_b = tile.load %ScaleB[%n_block, %k_block] : !scales to tensor<2x1xf32>
      %scale_left = tensor.extract %scale_b[%c0, %c0] : tensor<2x1xf32>
      %scale_right = tensor.extract %scale_b[%c1, %c0] : tensor<2x1xf32>
      %next_left = func.call @add_block(%a, %s, %b_left, %scale_left, %left_acc)
          : (!a, !s, !block, f32, !sum) -> !sum
      %next_right = func.call @add_block(%a, %s, %b_right, %scale_right, %right_acc)
          : (!a, !s, !block, f32, !sum) -> !sum
      tile.yield %next_left, %next_right : !sum, !sum
    }
    %sums = tensor.concat dim(1) %left, %right : (!sum, !sum) -> !sums
    %out = arith.truncf %sums : !sums to !out
    tile.store %out, %C[%m, %n] : !out to memref<?x?xbf16>
  }
  return
}
