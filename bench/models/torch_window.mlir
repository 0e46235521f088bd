#map = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d3, d4)>
#map1 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map3 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map4 = affine_map<(d0) -> (d0)>
#map5 = affine_map<(d0, d1) -> (d0, 0)>
#map6 = affine_map<(d0, d1) -> (d1)>
#map7 = affine_map<(d0, d1) -> (d0, d1)>
#map8 = affine_map<(d0, d1, d2, d3) -> (d2, d3)>
#map9 = affine_map<(d0, d1, d2, d3) -> ()>
#map10 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map11 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<1x16x8192x128xbf16>, %arg1: tensor<1x8x8192x128xbf16>, %arg2: tensor<1x8x8192x128xbf16>) -> tensor<1x16x8192x128xbf16> {
    %c1024_i64 = arith.constant 1024 : i64
    %c0_i64 = arith.constant 0 : i64
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant dense<0xFF80> : tensor<bf16>
    %cst_2 = arith.constant 565.68542494923804 : f64
    %cst_3 = arith.constant 5.000000e+01 : bf16
    %0 = tensor.empty() : tensor<1x8x2x8192x128xbf16>
    %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%arg1 : tensor<1x8x8192x128xbf16>) outs(%0 : tensor<1x8x2x8192x128xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<1x8x2x8192x128xbf16>
    %collapsed = tensor.collapse_shape %1 [[0], [1, 2], [3], [4]] : tensor<1x8x2x8192x128xbf16> into tensor<1x16x8192x128xbf16>
    %2 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%arg2 : tensor<1x8x8192x128xbf16>) outs(%0 : tensor<1x8x2x8192x128xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<1x8x2x8192x128xbf16>
    %3 = tensor.empty() : tensor<1x16x128x8192xbf16>
    %transposed = linalg.transpose ins(%collapsed : tensor<1x16x8192x128xbf16>) outs(%3 : tensor<1x16x128x8192xbf16>) permutation = [0, 1, 3, 2] 
    %collapsed_4 = tensor.collapse_shape %arg0 [[0, 1], [2], [3]] : tensor<1x16x8192x128xbf16> into tensor<16x8192x128xbf16>
    %collapsed_5 = tensor.collapse_shape %transposed [[0, 1], [2], [3]] : tensor<1x16x128x8192xbf16> into tensor<16x128x8192xbf16>
    %4 = tensor.empty() : tensor<16x8192x8192xf32>
    %5 = linalg.fill ins(%cst : f32) outs(%4 : tensor<16x8192x8192xf32>) -> tensor<16x8192x8192xf32>
    %6 = linalg.batch_matmul ins(%collapsed_4, %collapsed_5 : tensor<16x8192x128xbf16>, tensor<16x128x8192xbf16>) outs(%5 : tensor<16x8192x8192xf32>) -> tensor<16x8192x8192xf32>
    %7 = tensor.empty() : tensor<16x8192x8192xbf16>
    %8 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%6 : tensor<16x8192x8192xf32>) outs(%7 : tensor<16x8192x8192xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %41 = arith.truncf %in : f32 to bf16
      linalg.yield %41 : bf16
    } -> tensor<16x8192x8192xbf16>
    %expanded = tensor.expand_shape %8 [[0, 1], [2], [3]] output_shape [1, 16, 8192, 8192] : tensor<16x8192x8192xbf16> into tensor<1x16x8192x8192xbf16>
    %9 = tensor.empty() : tensor<1x16x8192x8192xbf16>
    %10 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded : tensor<1x16x8192x8192xbf16>) outs(%9 : tensor<1x16x8192x8192xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %41 = arith.truncf %cst_2 : f64 to bf16
      %42 = arith.divf %in, %41 : bf16
      linalg.yield %42 : bf16
    } -> tensor<1x16x8192x8192xbf16>
    %11 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%10 : tensor<1x16x8192x8192xbf16>) outs(%9 : tensor<1x16x8192x8192xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %41 = math.tanh %in : bf16
      linalg.yield %41 : bf16
    } -> tensor<1x16x8192x8192xbf16>
    %12 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%11 : tensor<1x16x8192x8192xbf16>) outs(%9 : tensor<1x16x8192x8192xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %41 = arith.mulf %in, %cst_3 : bf16
      linalg.yield %41 : bf16
    } -> tensor<1x16x8192x8192xbf16>
    %13 = tensor.empty() : tensor<8192xi64>
    %14 = linalg.generic {indexing_maps = [#map4], iterator_types = ["parallel"]} outs(%13 : tensor<8192xi64>) {
    ^bb0(%out: i64):
      %41 = linalg.index 0 : index
      %42 = arith.index_cast %41 : index to i64
      linalg.yield %42 : i64
    } -> tensor<8192xi64>
    %expanded_6 = tensor.expand_shape %14 [[0, 1]] output_shape [8192, 1] : tensor<8192xi64> into tensor<8192x1xi64>
    %15 = tensor.empty() : tensor<8192x8192xi64>
    %16 = linalg.generic {indexing_maps = [#map5, #map6, #map7], iterator_types = ["parallel", "parallel"]} ins(%expanded_6, %14 : tensor<8192x1xi64>, tensor<8192xi64>) outs(%15 : tensor<8192x8192xi64>) {
    ^bb0(%in: i64, %in_11: i64, %out: i64):
      %41 = arith.subi %in, %in_11 : i64
      linalg.yield %41 : i64
    } -> tensor<8192x8192xi64>
    %17 = tensor.empty() : tensor<8192x8192xi1>
    %18 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel"]} ins(%16 : tensor<8192x8192xi64>) outs(%17 : tensor<8192x8192xi1>) {
    ^bb0(%in: i64, %out: i1):
      %41 = arith.cmpi slt, %in, %c0_i64 : i64
      linalg.yield %41 : i1
    } -> tensor<8192x8192xi1>
    %19 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel"]} ins(%16 : tensor<8192x8192xi64>) outs(%17 : tensor<8192x8192xi1>) {
    ^bb0(%in: i64, %out: i1):
      %41 = arith.cmpi sge, %in, %c1024_i64 : i64
      linalg.yield %41 : i1
    } -> tensor<8192x8192xi1>
    %20 = linalg.generic {indexing_maps = [#map7, #map7, #map7], iterator_types = ["parallel", "parallel"]} ins(%18, %19 : tensor<8192x8192xi1>, tensor<8192x8192xi1>) outs(%17 : tensor<8192x8192xi1>) {
    ^bb0(%in: i1, %in_11: i1, %out: i1):
      %41 = arith.ori %in, %in_11 : i1
      linalg.yield %41 : i1
    } -> tensor<8192x8192xi1>
    %21 = linalg.generic {indexing_maps = [#map8, #map9, #map3, #map3], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%20, %cst_1, %12 : tensor<8192x8192xi1>, tensor<bf16>, tensor<1x16x8192x8192xbf16>) outs(%9 : tensor<1x16x8192x8192xbf16>) {
    ^bb0(%in: i1, %in_11: bf16, %in_12: bf16, %out: bf16):
      %41 = arith.select %in, %in_11, %in_12 : bf16
      linalg.yield %41 : bf16
    } -> tensor<1x16x8192x8192xbf16>
    %22 = tensor.empty() : tensor<1x16x8192x8192xf32>
    %23 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%21 : tensor<1x16x8192x8192xbf16>) outs(%22 : tensor<1x16x8192x8192xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %41 = arith.extf %in : bf16 to f32
      linalg.yield %41 : f32
    } -> tensor<1x16x8192x8192xf32>
    %24 = tensor.empty() : tensor<1x16x8192xi64>
    %25 = linalg.fill ins(%c0_i64 : i64) outs(%24 : tensor<1x16x8192xi64>) -> tensor<1x16x8192xi64>
    %26 = tensor.empty() : tensor<1x16x8192xf32>
    %27 = linalg.fill ins(%cst_0 : f32) outs(%26 : tensor<1x16x8192xf32>) -> tensor<1x16x8192xf32>
    %28:2 = linalg.generic {indexing_maps = [#map3, #map10, #map10], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%23 : tensor<1x16x8192x8192xf32>) outs(%27, %25 : tensor<1x16x8192xf32>, tensor<1x16x8192xi64>) {
    ^bb0(%in: f32, %out: f32, %out_11: i64):
      %41 = linalg.index 3 : index
      %42 = arith.index_cast %41 : index to i64
      %43 = arith.maximumf %in, %out : f32
      %44 = arith.cmpf ogt, %in, %out : f32
      %45 = arith.select %44, %42, %out_11 : i64
      linalg.yield %43, %45 : f32, i64
    } -> (tensor<1x16x8192xf32>, tensor<1x16x8192xi64>)
    %expanded_7 = tensor.expand_shape %28#0 [[0], [1], [2, 3]] output_shape [1, 16, 8192, 1] : tensor<1x16x8192xf32> into tensor<1x16x8192x1xf32>
    %29 = linalg.generic {indexing_maps = [#map3, #map11, #map3], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%23, %expanded_7 : tensor<1x16x8192x8192xf32>, tensor<1x16x8192x1xf32>) outs(%22 : tensor<1x16x8192x8192xf32>) {
    ^bb0(%in: f32, %in_11: f32, %out: f32):
      %41 = arith.subf %in, %in_11 : f32
      linalg.yield %41 : f32
    } -> tensor<1x16x8192x8192xf32>
    %30 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%29 : tensor<1x16x8192x8192xf32>) outs(%22 : tensor<1x16x8192x8192xf32>) {
    ^bb0(%in: f32, %out: f32):
      %41 = math.exp %in : f32
      linalg.yield %41 : f32
    } -> tensor<1x16x8192x8192xf32>
    %31 = tensor.empty() : tensor<1x16x8192x1xf32>
    %32 = linalg.fill ins(%cst : f32) outs(%31 : tensor<1x16x8192x1xf32>) -> tensor<1x16x8192x1xf32>
    %33 = linalg.generic {indexing_maps = [#map3, #map11], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%30 : tensor<1x16x8192x8192xf32>) outs(%32 : tensor<1x16x8192x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %41 = arith.addf %in, %out : f32
      linalg.yield %41 : f32
    } -> tensor<1x16x8192x1xf32>
    %34 = linalg.generic {indexing_maps = [#map3, #map11, #map3], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%30, %33 : tensor<1x16x8192x8192xf32>, tensor<1x16x8192x1xf32>) outs(%22 : tensor<1x16x8192x8192xf32>) {
    ^bb0(%in: f32, %in_11: f32, %out: f32):
      %41 = arith.divf %in, %in_11 : f32
      linalg.yield %41 : f32
    } -> tensor<1x16x8192x8192xf32>
    %35 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%34 : tensor<1x16x8192x8192xf32>) outs(%9 : tensor<1x16x8192x8192xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %41 = arith.truncf %in : f32 to bf16
      linalg.yield %41 : bf16
    } -> tensor<1x16x8192x8192xbf16>
    %collapsed_8 = tensor.collapse_shape %35 [[0, 1], [2], [3]] : tensor<1x16x8192x8192xbf16> into tensor<16x8192x8192xbf16>
    %collapsed_9 = tensor.collapse_shape %2 [[0, 1, 2], [3], [4]] : tensor<1x8x2x8192x128xbf16> into tensor<16x8192x128xbf16>
    %36 = tensor.empty() : tensor<16x8192x128xf32>
    %37 = linalg.fill ins(%cst : f32) outs(%36 : tensor<16x8192x128xf32>) -> tensor<16x8192x128xf32>
    %38 = linalg.batch_matmul ins(%collapsed_8, %collapsed_9 : tensor<16x8192x8192xbf16>, tensor<16x8192x128xbf16>) outs(%37 : tensor<16x8192x128xf32>) -> tensor<16x8192x128xf32>
    %39 = tensor.empty() : tensor<16x8192x128xbf16>
    %40 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%38 : tensor<16x8192x128xf32>) outs(%39 : tensor<16x8192x128xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %41 = arith.truncf %in : f32 to bf16
      linalg.yield %41 : bf16
    } -> tensor<16x8192x128xbf16>
    %expanded_10 = tensor.expand_shape %40 [[0, 1], [2], [3]] output_shape [1, 16, 8192, 128] : tensor<16x8192x128xbf16> into tensor<1x16x8192x128xbf16>
    return %expanded_10 : tensor<1x16x8192x128xbf16>
  }
}
