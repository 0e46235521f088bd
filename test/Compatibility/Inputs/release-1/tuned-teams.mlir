module {
  func.func @swiglu(%arg0: memref<?x?xbf16>, %arg1: memref<?x?xbf16>, %arg2: memref<?x?xbf16>, %arg3: memref<?x?xbf16>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %dim = memref.dim %arg0, %c0 : memref<?x?xbf16>
    %dim_0 = memref.dim %arg0, %c1 : memref<?x?xbf16>
    %dim_1 = memref.dim %arg1, %c0 : memref<?x?xbf16>
    tile.launch (%arg4, %arg5) to (%dim, %dim_1) step (128, 128) attributes {cluster = [1, 1], teams = 2 : i64} {
      %0 = tile.alloc : !tile.shared<128x64xbf16>
      %1 = tile.alloc : !tile.shared<128x64xbf16>
      %2 = tile.alloc : !tile.shared<128x64xbf16>
      %cst = arith.constant dense<0.000000e+00> : tensor<128x128xf32>
      %3:2 = tile.pipeline %arg6 = 0 to %dim_0 step 64 iter_args(%arg7 = %cst, %arg8 = %cst) -> (tensor<128x128xf32>, tensor<128x128xf32>) {
        tile.copy %arg0[%arg4, %arg6], %0 : memref<?x?xbf16> to !tile.shared<128x64xbf16>
        tile.copy %arg1[%arg5, %arg6], %1 : memref<?x?xbf16> to !tile.shared<128x64xbf16>
        tile.copy %arg2[%arg5, %arg6], %2 : memref<?x?xbf16> to !tile.shared<128x64xbf16>
        %9 = tile.gemm %0, %1, %arg7 {transpose_b} : !tile.shared<128x64xbf16>, !tile.shared<128x64xbf16> -> tensor<128x128xf32>
        %10 = tile.gemm %0, %2, %arg8 {transpose_b} : !tile.shared<128x64xbf16>, !tile.shared<128x64xbf16> -> tensor<128x128xf32>
        tile.yield %9, %10 : tensor<128x128xf32>, tensor<128x128xf32>
      }
      %cst_2 = arith.constant dense<5.000000e-01> : tensor<128x128xf32>
      %4 = arith.mulf %3#0, %cst_2 : tensor<128x128xf32>
      %5 = math.tanh %4 fastmath<afn> : tensor<128x128xf32>
      %6 = math.fma %4, %5, %4 : tensor<128x128xf32>
      %7 = arith.mulf %6, %3#1 : tensor<128x128xf32>
      %8 = arith.truncf %7 : tensor<128x128xf32> to tensor<128x128xbf16>
      tile.store %8, %arg3[%arg4, %arg5] : tensor<128x128xbf16> to memref<?x?xbf16>
    }
    return
  }
}
