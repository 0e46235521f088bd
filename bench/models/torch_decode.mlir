#map = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d3, d4)>
#map1 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>
#map2 = affine_map<(d0) -> (d0)>
#map3 = affine_map<(d0, d1, d2, d3) -> (d3)>
#map4 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map6 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map7 = affine_map<(d0, d1, d2, d3) -> (d0, 0, d2, d3)>
#map8 = affine_map<(d0, d1, d2, d3) -> ()>
#map9 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
module {
  func.func @main(%arg0: tensor<16x32x1x128xbf16>, %arg1: tensor<16x8x4096x128xbf16>, %arg2: tensor<16x8x4096x128xbf16>, %arg3: tensor<16xi64>) -> tensor<16x32x1x128xbf16> {
    %c0_i64 = arith.constant 0 : i64
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant dense<0xFF80> : tensor<bf16>
    %cst_2 = arith.constant 0.088388347648318447 : f64
    %0 = tensor.empty() : tensor<16x8x4x4096x128xbf16>
    %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%arg1 : tensor<16x8x4096x128xbf16>) outs(%0 : tensor<16x8x4x4096x128xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<16x8x4x4096x128xbf16>
    %collapsed = tensor.collapse_shape %1 [[0], [1, 2], [3], [4]] : tensor<16x8x4x4096x128xbf16> into tensor<16x32x4096x128xbf16>
    %2 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%arg2 : tensor<16x8x4096x128xbf16>) outs(%0 : tensor<16x8x4x4096x128xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<16x8x4x4096x128xbf16>
    %3 = tensor.empty() : tensor<4096xi64>
    %4 = linalg.generic {indexing_maps = [#map2], iterator_types = ["parallel"]} outs(%3 : tensor<4096xi64>) {
    ^bb0(%out: i64):
      %35 = linalg.index 0 : index
      %36 = arith.index_cast %35 : index to i64
      linalg.yield %36 : i64
    } -> tensor<4096xi64>
    %expanded = tensor.expand_shape %arg3 [[0, 1, 2, 3]] output_shape [16, 1, 1, 1] : tensor<16xi64> into tensor<16x1x1x1xi64>
    %5 = tensor.empty() : tensor<16x1x1x4096xi1>
    %6 = linalg.generic {indexing_maps = [#map3, #map4, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%4, %expanded : tensor<4096xi64>, tensor<16x1x1x1xi64>) outs(%5 : tensor<16x1x1x4096xi1>) {
    ^bb0(%in: i64, %in_10: i64, %out: i1):
      %35 = arith.cmpi sge, %in, %in_10 : i64
      linalg.yield %35 : i1
    } -> tensor<16x1x1x4096xi1>
    %7 = tensor.empty() : tensor<16x32x128x4096xbf16>
    %transposed = linalg.transpose ins(%collapsed : tensor<16x32x4096x128xbf16>) outs(%7 : tensor<16x32x128x4096xbf16>) permutation = [0, 1, 3, 2] 
    %collapsed_3 = tensor.collapse_shape %arg0 [[0, 1], [2], [3]] : tensor<16x32x1x128xbf16> into tensor<512x1x128xbf16>
    %collapsed_4 = tensor.collapse_shape %transposed [[0, 1], [2], [3]] : tensor<16x32x128x4096xbf16> into tensor<512x128x4096xbf16>
    %8 = tensor.empty() : tensor<512x1x4096xf32>
    %9 = linalg.fill ins(%cst : f32) outs(%8 : tensor<512x1x4096xf32>) -> tensor<512x1x4096xf32>
    %10 = linalg.batch_matmul ins(%collapsed_3, %collapsed_4 : tensor<512x1x128xbf16>, tensor<512x128x4096xbf16>) outs(%9 : tensor<512x1x4096xf32>) -> tensor<512x1x4096xf32>
    %11 = tensor.empty() : tensor<512x1x4096xbf16>
    %12 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel"]} ins(%10 : tensor<512x1x4096xf32>) outs(%11 : tensor<512x1x4096xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %35 = arith.truncf %in : f32 to bf16
      linalg.yield %35 : bf16
    } -> tensor<512x1x4096xbf16>
    %expanded_5 = tensor.expand_shape %12 [[0, 1], [2], [3]] output_shape [16, 32, 1, 4096] : tensor<512x1x4096xbf16> into tensor<16x32x1x4096xbf16>
    %13 = tensor.empty() : tensor<16x32x1x4096xbf16>
    %14 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_5 : tensor<16x32x1x4096xbf16>) outs(%13 : tensor<16x32x1x4096xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %35 = arith.truncf %cst_2 : f64 to bf16
      %36 = arith.mulf %in, %35 : bf16
      linalg.yield %36 : bf16
    } -> tensor<16x32x1x4096xbf16>
    %15 = linalg.generic {indexing_maps = [#map7, #map8, #map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%6, %cst_1, %14 : tensor<16x1x1x4096xi1>, tensor<bf16>, tensor<16x32x1x4096xbf16>) outs(%13 : tensor<16x32x1x4096xbf16>) {
    ^bb0(%in: i1, %in_10: bf16, %in_11: bf16, %out: bf16):
      %35 = arith.select %in, %in_10, %in_11 : bf16
      linalg.yield %35 : bf16
    } -> tensor<16x32x1x4096xbf16>
    %16 = tensor.empty() : tensor<16x32x1x4096xf32>
    %17 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%15 : tensor<16x32x1x4096xbf16>) outs(%16 : tensor<16x32x1x4096xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %35 = arith.extf %in : bf16 to f32
      linalg.yield %35 : f32
    } -> tensor<16x32x1x4096xf32>
    %18 = tensor.empty() : tensor<16x32x1xi64>
    %19 = linalg.fill ins(%c0_i64 : i64) outs(%18 : tensor<16x32x1xi64>) -> tensor<16x32x1xi64>
    %20 = tensor.empty() : tensor<16x32x1xf32>
    %21 = linalg.fill ins(%cst_0 : f32) outs(%20 : tensor<16x32x1xf32>) -> tensor<16x32x1xf32>
    %22:2 = linalg.generic {indexing_maps = [#map5, #map9, #map9], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%17 : tensor<16x32x1x4096xf32>) outs(%21, %19 : tensor<16x32x1xf32>, tensor<16x32x1xi64>) {
    ^bb0(%in: f32, %out: f32, %out_10: i64):
      %35 = linalg.index 3 : index
      %36 = arith.index_cast %35 : index to i64
      %37 = arith.maximumf %in, %out : f32
      %38 = arith.cmpf ogt, %in, %out : f32
      %39 = arith.select %38, %36, %out_10 : i64
      linalg.yield %37, %39 : f32, i64
    } -> (tensor<16x32x1xf32>, tensor<16x32x1xi64>)
    %expanded_6 = tensor.expand_shape %22#0 [[0], [1], [2, 3]] output_shape [16, 32, 1, 1] : tensor<16x32x1xf32> into tensor<16x32x1x1xf32>
    %23 = linalg.generic {indexing_maps = [#map5, #map4, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%17, %expanded_6 : tensor<16x32x1x4096xf32>, tensor<16x32x1x1xf32>) outs(%16 : tensor<16x32x1x4096xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %35 = arith.subf %in, %in_10 : f32
      linalg.yield %35 : f32
    } -> tensor<16x32x1x4096xf32>
    %24 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%23 : tensor<16x32x1x4096xf32>) outs(%16 : tensor<16x32x1x4096xf32>) {
    ^bb0(%in: f32, %out: f32):
      %35 = math.exp %in : f32
      linalg.yield %35 : f32
    } -> tensor<16x32x1x4096xf32>
    %25 = tensor.empty() : tensor<16x32x1x1xf32>
    %26 = linalg.fill ins(%cst : f32) outs(%25 : tensor<16x32x1x1xf32>) -> tensor<16x32x1x1xf32>
    %27 = linalg.generic {indexing_maps = [#map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%24 : tensor<16x32x1x4096xf32>) outs(%26 : tensor<16x32x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %35 = arith.addf %in, %out : f32
      linalg.yield %35 : f32
    } -> tensor<16x32x1x1xf32>
    %28 = linalg.generic {indexing_maps = [#map5, #map4, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%24, %27 : tensor<16x32x1x4096xf32>, tensor<16x32x1x1xf32>) outs(%16 : tensor<16x32x1x4096xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %35 = arith.divf %in, %in_10 : f32
      linalg.yield %35 : f32
    } -> tensor<16x32x1x4096xf32>
    %29 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%28 : tensor<16x32x1x4096xf32>) outs(%13 : tensor<16x32x1x4096xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %35 = arith.truncf %in : f32 to bf16
      linalg.yield %35 : bf16
    } -> tensor<16x32x1x4096xbf16>
    %collapsed_7 = tensor.collapse_shape %29 [[0, 1], [2], [3]] : tensor<16x32x1x4096xbf16> into tensor<512x1x4096xbf16>
    %collapsed_8 = tensor.collapse_shape %2 [[0, 1, 2], [3], [4]] : tensor<16x8x4x4096x128xbf16> into tensor<512x4096x128xbf16>
    %30 = tensor.empty() : tensor<512x1x128xf32>
    %31 = linalg.fill ins(%cst : f32) outs(%30 : tensor<512x1x128xf32>) -> tensor<512x1x128xf32>
    %32 = linalg.batch_matmul ins(%collapsed_7, %collapsed_8 : tensor<512x1x4096xbf16>, tensor<512x4096x128xbf16>) outs(%31 : tensor<512x1x128xf32>) -> tensor<512x1x128xf32>
    %33 = tensor.empty() : tensor<512x1x128xbf16>
    %34 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel"]} ins(%32 : tensor<512x1x128xf32>) outs(%33 : tensor<512x1x128xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %35 = arith.truncf %in : f32 to bf16
      linalg.yield %35 : bf16
    } -> tensor<512x1x128xbf16>
    %expanded_9 = tensor.expand_shape %34 [[0, 1], [2], [3]] output_shape [16, 32, 1, 128] : tensor<512x1x128xbf16> into tensor<16x32x1x128xbf16>
    return %expanded_9 : tensor<16x32x1x128xbf16>
  }
}
