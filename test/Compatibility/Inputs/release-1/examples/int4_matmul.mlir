// Y = X·Wᵀ for a few rows of X, with weights of four bits.
//
// W is [N, K/2] bytes, and K is a multiple of 128. Byte j of each 64 holds
// weight j in its low half and weight j + 64 in its high half, each plus 8.
// Those 128 weights share a scale, and Scale is [K/128, N].
//
// Only a gemm's left operand can come from registers, so this computes W·Xᵀ.
!matrix = memref<?x?xbf16>
!packed = !tile.shared<64x64xi8>
!x = !tile.shared<16x64xbf16>
!bytes = tensor<64x64xi8>
!bits = tensor<64x64xi16>
!weights = tensor<64x64xbf16>
!sum = tensor<64x16xf32>

func.func @int4_matmul(%X: !matrix, %W: memref<?x?xi8>, %Scale: memref<?x?xf32>, %Y: !matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %M = memref.dim %X, %c0 : !matrix
  %K = memref.dim %X, %c1 : !matrix
  %N = memref.dim %W, %c0 : memref<?x?xi8>
  tile.launch (%n, %m) to (%N, %M) step (64, 16) {
    %w = tile.alloc : !packed
    %s = tile.alloc : !tile.shared<64xf32>
    %x_low = tile.alloc : !x
    %x_high = tile.alloc : !x
    %zero = arith.constant dense<0.0> : !sum
    %sum = tile.pipeline %k = 0 to %K step 128 iter_args(%acc = %zero) -> (!sum) {
      %block = arith.divui %k, %c128 : index
      %byte = arith.muli %block, %c64 : index
      %k_high = arith.addi %k, %c64 : index
      tile.copy %W[%n, %byte], %w : memref<?x?xi8> to !packed
      tile.copy %Scale[%block, %n], %s : memref<?x?xf32> to !tile.shared<64xf32>
      tile.copy %X[%m, %k], %x_low : !matrix to !x
      tile.copy %X[%m, %k_high], %x_high : !matrix to !x

      // The bf16 whose bits are 0x4300 + q is 128 + q, which saves a conversion.
      %four = arith.constant dense<4> : !bits
      %nibble = arith.constant dense<15> : !bits
      %exponent = arith.constant dense<0x4300> : !bits
      %offset = arith.constant dense<136.0> : !weights
      %bytes = tile.load %w : !packed to !bytes
      %both = arith.extui %bytes : !bytes to !bits
      %low_q = arith.andi %both, %nibble : !bits
      %high_q = arith.shrui %both, %four : !bits
      %low_bits = arith.ori %low_q, %exponent : !bits
      %high_bits = arith.ori %high_q, %exponent : !bits
      %low_raised = arith.bitcast %low_bits : !bits to !weights
      %high_raised = arith.bitcast %high_bits : !bits to !weights
      %low = arith.subf %low_raised, %offset : !weights
      %high = arith.subf %high_raised, %offset : !weights

      %half = tile.gemm %low, %x_low, %zero {transpose_b} : !weights, !x -> !sum
      %part = tile.gemm %high, %x_high, %half {transpose_b} : !weights, !x -> !sum
      %scale = tile.load %s : !tile.shared<64xf32> to tensor<64xf32>
      %scales = tile.broadcast %scale dim 1 : tensor<64xf32> to !sum
      %next = math.fma %part, %scales, %acc : !sum
      tile.yield %next : !sum
    }
    %turned = arith.truncf %sum : !sum to tensor<64x16xbf16>
    %out = tile.transpose %turned [1, 0] : tensor<64x16xbf16> to tensor<16x64xbf16>
    tile.store %out, %Y[%m, %n] : tensor<16x64xbf16> to !matrix
  }
  return
}
