// The ops of the program level, as of bytecode version 1.
func.func @program(%A: memref<128x128xf16> {tile.name = "A"}, %B: memref<128x128xf16>,
                   %C: memref<128x128xf32>, %Sums: memref<128xf32>,
                   %Image: memref<1x8x8x64xf16>, %Out: memref<3x64x64xf16>) {
  tile.launch (%m, %n) to (128, 128) step (64, 64) attributes {
      threads = 128, warp_specialize = false, persistent = false, cluster = [1, 1], group = 2,
      overlap = false, take_turns = false, teams = 1, dependent_launch = true} {
    %a = tile.alloc : !tile.shared<64x64xf16>
    %b = tile.alloc : !tile.shared<64x64xf16>
    %zero = arith.constant dense<0.0> : tensor<64x64xf32>
    %sum = tile.pipeline %k = 0 to 128 step 64 stages(2) iter_args(%acc = %zero) -> (tensor<64x64xf32>) {
      tile.copy %A[%k, %m] until [100, 128], %a : memref<128x128xf16> to !tile.shared<64x64xf16>
      tile.copy %B[%n, %k], %b {evict = "last"} : memref<128x128xf16> to !tile.shared<64x64xf16>
      %next = tile.gemm %a, %b, %acc {transpose_a, transpose_b}
          : !tile.shared<64x64xf16>, !tile.shared<64x64xf16> -> tensor<64x64xf32>
      tile.yield %next : tensor<64x64xf32>
    }
    %max = tile.reduce max %sum dim 1 : tensor<64x64xf32> to tensor<64xf32>
    tile.store %max, %Sums[%m] {add} : tensor<64xf32> to memref<128xf32>
    %all = tile.broadcast %max dim 1 : tensor<64xf32> to tensor<64x64xf32>
    %shifted = arith.subf %sum, %all : tensor<64x64xf32>
    %c = tile.alloc : !tile.shared<64x64xf32>
    tile.store %shifted, %c : tensor<64x64xf32> to !tile.shared<64x64xf32>
    tile.tma_store %c, %C[%m, %n] : !tile.shared<64x64xf32> to memref<128x128xf32>
    tile.tma_store_wait {read = false}
  }
  tile.launch {
    %windows = tile.alloc : !tile.shared<64x64xf16>
    tile.copy %Image[0, 0, 2, 0], %windows {im2col = #tile.im2col<filter = [3, 3],
        strides = [1, 1], dilations = [1, 1], low = [1, 1], high = [1, 1]>}
        : memref<1x8x8x64xf16> to !tile.shared<64x64xf16>
    tile.copy %windows, %Out[0, 0, 0] : !tile.shared<64x64xf16> to memref<3x64x64xf16>

    %planes = tile.alloc : !tile.shared<2x32x64xf16>
    %flat = tile.reshape %planes : !tile.shared<2x32x64xf16> to !tile.shared<64x64xf16>
    tile.copy %B[0, 0], %flat : memref<128x128xf16> to !tile.shared<64x64xf16>
    %low = tile.slice %flat[32, 0] : !tile.shared<64x64xf16> to !tile.shared<32x64xf16>
    %x = tile.load %low : !tile.shared<32x64xf16> to tensor<32x64xf16>
    %flipped = tile.transpose %x [1, 0] : tensor<32x64xf16> to tensor<64x32xf16>
    tile.store %flipped, %Out[1, 0, 0] : tensor<64x32xf16> to memref<3x64x64xf16>

    %one = arith.constant 1.0 : f16
    %index = tile.iota dim 0 : tensor<32xi32>
    %squares = arith.muli %index, %index : tensor<32xi32>
    %gathered = tile.load %A[0, 0] rows(%squares : tensor<32xi32>) pad %one
        : memref<128x128xf16> to tensor<32x64xf16>
    tile.store %gathered, %Out[2, 0, 0] : tensor<32x64xf16> to memref<3x64x64xf16>
  }
  return
}
