module {
  func.func @product(%arg0: memref<16x256xf16>, %arg1: memref<256x64xf16>, %arg2: memref<16x64xf32>) {
    %transpose = memref.transpose %arg2 (d0, d1) -> (d1, d0) : memref<16x64xf32> to memref<64x16xf32, strided<[1, 64]>>
    %transpose_0 = memref.transpose %arg2 (d0, d1) -> (d1, d0) : memref<16x64xf32> to memref<64x16xf32, strided<[1, 64]>>
    tile.launch (%arg3, %arg4) to (64, 16) step (64, 8) attributes {cluster = [1, 1], teams = 2 : i64} {
      %0 = tile.alloc : !tile.shared<64x64xf16>
      %1 = tile.alloc : !tile.shared<8x64xf16>
      %cst = arith.constant dense<0.000000e+00> : tensor<64x8xf32>
      %2 = tile.pipeline %arg5 = 0 to 256 step 64 iter_args(%arg6 = %cst) -> (tensor<64x8xf32>) {
        tile.copy %arg1[%arg5, %arg3], %0 : memref<256x64xf16> to !tile.shared<64x64xf16>
        tile.copy %arg0[%arg4, %arg5], %1 : memref<16x256xf16> to !tile.shared<8x64xf16>
        %5 = tile.gemm %0, %1, %arg6 {transpose_a, transpose_b} : !tile.shared<64x64xf16>, !tile.shared<8x64xf16> -> tensor<64x8xf32>
        tile.yield %5 : tensor<64x8xf32>
      }
      %3 = tile.load %transpose[%arg3, %arg4] : memref<64x16xf32, strided<[1, 64]>> to tensor<64x8xf32>
      %4 = arith.addf %3, %2 : tensor<64x8xf32>
      tile.store %4, %transpose_0[%arg3, %arg4] : tensor<64x8xf32> to memref<64x16xf32, strided<[1, 64]>>
    }
    return
  }
}
