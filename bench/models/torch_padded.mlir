#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0, d1) -> (d1)>
#map2 = affine_map<(d0, d1) -> (d0, 0)>
#map3 = affine_map<(d0, d1) -> (d0, d1)>
#map4 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d2, d3)>
#map6 = affine_map<(d0, d1, d2, d3) -> (d0, d1, 0, d3)>
#map7 = affine_map<(d0, d1, d2, d3) -> ()>
#map8 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map9 = affine_map<(d0, d1, d2, d3) -> (d0, 0, d2, d3)>
#map10 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map11 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<4x16x2048x128xbf16>, %arg1: tensor<4x16x2048x128xbf16>, %arg2: tensor<4x16x2048x128xbf16>, %arg3: tensor<4x2048xi64>) -> tensor<4x16x2048x128xbf16> {
    %c0_i64 = arith.constant 0 : i64
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant dense<0.000000e+00> : tensor<f32>
    %cst_2 = arith.constant dense<-3.38953139E+38> : tensor<f32>
    %cst_3 = arith.constant 0.088388347648318447 : f64
    %0 = tensor.empty() : tensor<2048xi64>
    %1 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%0 : tensor<2048xi64>) {
    ^bb0(%out: i64):
      %40 = linalg.index 0 : index
      %41 = arith.index_cast %40 : index to i64
      linalg.yield %41 : i64
    } -> tensor<2048xi64>
    %expanded = tensor.expand_shape %1 [[0, 1]] output_shape [2048, 1] : tensor<2048xi64> into tensor<2048x1xi64>
    %2 = tensor.empty() : tensor<2048x2048xi1>
    %3 = linalg.generic {indexing_maps = [#map1, #map2, #map3], iterator_types = ["parallel", "parallel"]} ins(%1, %expanded : tensor<2048xi64>, tensor<2048x1xi64>) outs(%2 : tensor<2048x2048xi1>) {
    ^bb0(%in: i64, %in_11: i64, %out: i1):
      %40 = arith.cmpi sle, %in, %in_11 : i64
      linalg.yield %40 : i1
    } -> tensor<2048x2048xi1>
    %expanded_4 = tensor.expand_shape %arg3 [[0], [1, 2, 3]] output_shape [4, 1, 1, 2048] : tensor<4x2048xi64> into tensor<4x1x1x2048xi64>
    %4 = tensor.empty() : tensor<4x1x1x2048xi1>
    %5 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_4 : tensor<4x1x1x2048xi64>) outs(%4 : tensor<4x1x1x2048xi1>) {
    ^bb0(%in: i64, %out: i1):
      %40 = arith.cmpi ne, %in, %c0_i64 : i64
      linalg.yield %40 : i1
    } -> tensor<4x1x1x2048xi1>
    %6 = tensor.empty() : tensor<4x1x2048x2048xi1>
    %7 = linalg.generic {indexing_maps = [#map5, #map6, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%3, %5 : tensor<2048x2048xi1>, tensor<4x1x1x2048xi1>) outs(%6 : tensor<4x1x2048x2048xi1>) {
    ^bb0(%in: i1, %in_11: i1, %out: i1):
      %40 = arith.andi %in, %in_11 : i1
      linalg.yield %40 : i1
    } -> tensor<4x1x2048x2048xi1>
    %8 = tensor.empty() : tensor<4x1x2048x2048xf32>
    %9 = linalg.generic {indexing_maps = [#map4, #map7, #map7, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%7, %cst_1, %cst_2 : tensor<4x1x2048x2048xi1>, tensor<f32>, tensor<f32>) outs(%8 : tensor<4x1x2048x2048xf32>) {
    ^bb0(%in: i1, %in_11: f32, %in_12: f32, %out: f32):
      %40 = arith.select %in, %in_11, %in_12 : f32
      linalg.yield %40 : f32
    } -> tensor<4x1x2048x2048xf32>
    %10 = tensor.empty() : tensor<4x1x2048x2048xbf16>
    %11 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%9 : tensor<4x1x2048x2048xf32>) outs(%10 : tensor<4x1x2048x2048xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %40 = arith.truncf %in : f32 to bf16
      linalg.yield %40 : bf16
    } -> tensor<4x1x2048x2048xbf16>
    %12 = tensor.empty() : tensor<4x16x128x2048xbf16>
    %transposed = linalg.transpose ins(%arg1 : tensor<4x16x2048x128xbf16>) outs(%12 : tensor<4x16x128x2048xbf16>) permutation = [0, 1, 3, 2] 
    %collapsed = tensor.collapse_shape %arg0 [[0, 1], [2], [3]] : tensor<4x16x2048x128xbf16> into tensor<64x2048x128xbf16>
    %collapsed_5 = tensor.collapse_shape %transposed [[0, 1], [2], [3]] : tensor<4x16x128x2048xbf16> into tensor<64x128x2048xbf16>
    %13 = tensor.empty() : tensor<64x2048x2048xf32>
    %14 = linalg.fill ins(%cst : f32) outs(%13 : tensor<64x2048x2048xf32>) -> tensor<64x2048x2048xf32>
    %15 = linalg.batch_matmul ins(%collapsed, %collapsed_5 : tensor<64x2048x128xbf16>, tensor<64x128x2048xbf16>) outs(%14 : tensor<64x2048x2048xf32>) -> tensor<64x2048x2048xf32>
    %16 = tensor.empty() : tensor<64x2048x2048xbf16>
    %17 = linalg.generic {indexing_maps = [#map8, #map8], iterator_types = ["parallel", "parallel", "parallel"]} ins(%15 : tensor<64x2048x2048xf32>) outs(%16 : tensor<64x2048x2048xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %40 = arith.truncf %in : f32 to bf16
      linalg.yield %40 : bf16
    } -> tensor<64x2048x2048xbf16>
    %expanded_6 = tensor.expand_shape %17 [[0, 1], [2], [3]] output_shape [4, 16, 2048, 2048] : tensor<64x2048x2048xbf16> into tensor<4x16x2048x2048xbf16>
    %18 = tensor.empty() : tensor<4x16x2048x2048xbf16>
    %19 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_6 : tensor<4x16x2048x2048xbf16>) outs(%18 : tensor<4x16x2048x2048xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %40 = arith.truncf %cst_3 : f64 to bf16
      %41 = arith.mulf %in, %40 : bf16
      linalg.yield %41 : bf16
    } -> tensor<4x16x2048x2048xbf16>
    %20 = linalg.generic {indexing_maps = [#map4, #map9, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%19, %11 : tensor<4x16x2048x2048xbf16>, tensor<4x1x2048x2048xbf16>) outs(%18 : tensor<4x16x2048x2048xbf16>) {
    ^bb0(%in: bf16, %in_11: bf16, %out: bf16):
      %40 = arith.addf %in, %in_11 : bf16
      linalg.yield %40 : bf16
    } -> tensor<4x16x2048x2048xbf16>
    %21 = tensor.empty() : tensor<4x16x2048x2048xf32>
    %22 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%20 : tensor<4x16x2048x2048xbf16>) outs(%21 : tensor<4x16x2048x2048xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %40 = arith.extf %in : bf16 to f32
      linalg.yield %40 : f32
    } -> tensor<4x16x2048x2048xf32>
    %23 = tensor.empty() : tensor<4x16x2048xi64>
    %24 = linalg.fill ins(%c0_i64 : i64) outs(%23 : tensor<4x16x2048xi64>) -> tensor<4x16x2048xi64>
    %25 = tensor.empty() : tensor<4x16x2048xf32>
    %26 = linalg.fill ins(%cst_0 : f32) outs(%25 : tensor<4x16x2048xf32>) -> tensor<4x16x2048xf32>
    %27:2 = linalg.generic {indexing_maps = [#map4, #map10, #map10], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%22 : tensor<4x16x2048x2048xf32>) outs(%26, %24 : tensor<4x16x2048xf32>, tensor<4x16x2048xi64>) {
    ^bb0(%in: f32, %out: f32, %out_11: i64):
      %40 = linalg.index 3 : index
      %41 = arith.index_cast %40 : index to i64
      %42 = arith.maximumf %in, %out : f32
      %43 = arith.cmpf ogt, %in, %out : f32
      %44 = arith.select %43, %41, %out_11 : i64
      linalg.yield %42, %44 : f32, i64
    } -> (tensor<4x16x2048xf32>, tensor<4x16x2048xi64>)
    %expanded_7 = tensor.expand_shape %27#0 [[0], [1], [2, 3]] output_shape [4, 16, 2048, 1] : tensor<4x16x2048xf32> into tensor<4x16x2048x1xf32>
    %28 = linalg.generic {indexing_maps = [#map4, #map11, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%22, %expanded_7 : tensor<4x16x2048x2048xf32>, tensor<4x16x2048x1xf32>) outs(%21 : tensor<4x16x2048x2048xf32>) {
    ^bb0(%in: f32, %in_11: f32, %out: f32):
      %40 = arith.subf %in, %in_11 : f32
      linalg.yield %40 : f32
    } -> tensor<4x16x2048x2048xf32>
    %29 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%28 : tensor<4x16x2048x2048xf32>) outs(%21 : tensor<4x16x2048x2048xf32>) {
    ^bb0(%in: f32, %out: f32):
      %40 = math.exp %in : f32
      linalg.yield %40 : f32
    } -> tensor<4x16x2048x2048xf32>
    %30 = tensor.empty() : tensor<4x16x2048x1xf32>
    %31 = linalg.fill ins(%cst : f32) outs(%30 : tensor<4x16x2048x1xf32>) -> tensor<4x16x2048x1xf32>
    %32 = linalg.generic {indexing_maps = [#map4, #map11], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%29 : tensor<4x16x2048x2048xf32>) outs(%31 : tensor<4x16x2048x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %40 = arith.addf %in, %out : f32
      linalg.yield %40 : f32
    } -> tensor<4x16x2048x1xf32>
    %33 = linalg.generic {indexing_maps = [#map4, #map11, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%29, %32 : tensor<4x16x2048x2048xf32>, tensor<4x16x2048x1xf32>) outs(%21 : tensor<4x16x2048x2048xf32>) {
    ^bb0(%in: f32, %in_11: f32, %out: f32):
      %40 = arith.divf %in, %in_11 : f32
      linalg.yield %40 : f32
    } -> tensor<4x16x2048x2048xf32>
    %34 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%33 : tensor<4x16x2048x2048xf32>) outs(%18 : tensor<4x16x2048x2048xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %40 = arith.truncf %in : f32 to bf16
      linalg.yield %40 : bf16
    } -> tensor<4x16x2048x2048xbf16>
    %collapsed_8 = tensor.collapse_shape %34 [[0, 1], [2], [3]] : tensor<4x16x2048x2048xbf16> into tensor<64x2048x2048xbf16>
    %collapsed_9 = tensor.collapse_shape %arg2 [[0, 1], [2], [3]] : tensor<4x16x2048x128xbf16> into tensor<64x2048x128xbf16>
    %35 = tensor.empty() : tensor<64x2048x128xf32>
    %36 = linalg.fill ins(%cst : f32) outs(%35 : tensor<64x2048x128xf32>) -> tensor<64x2048x128xf32>
    %37 = linalg.batch_matmul ins(%collapsed_8, %collapsed_9 : tensor<64x2048x2048xbf16>, tensor<64x2048x128xbf16>) outs(%36 : tensor<64x2048x128xf32>) -> tensor<64x2048x128xf32>
    %38 = tensor.empty() : tensor<64x2048x128xbf16>
    %39 = linalg.generic {indexing_maps = [#map8, #map8], iterator_types = ["parallel", "parallel", "parallel"]} ins(%37 : tensor<64x2048x128xf32>) outs(%38 : tensor<64x2048x128xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %40 = arith.truncf %in : f32 to bf16
      linalg.yield %40 : bf16
    } -> tensor<64x2048x128xbf16>
    %expanded_10 = tensor.expand_shape %39 [[0, 1], [2], [3]] output_shape [4, 16, 2048, 128] : tensor<64x2048x128xbf16> into tensor<4x16x2048x128xbf16>
    return %expanded_10 : tensor<4x16x2048x128xbf16>
  }
}
