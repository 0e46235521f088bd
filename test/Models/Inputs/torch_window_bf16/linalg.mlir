#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0, d1) -> (d0, 0)>
#map2 = affine_map<(d0, d1) -> (0, d1)>
#map3 = affine_map<(d0, d1) -> (d0, d1)>
#map4 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map6 = affine_map<(d0, d1, d2, d3) -> (d2, d3)>
#map7 = affine_map<(d0, d1, d2, d3) -> ()>
#map8 = affine_map<(d0, d1) -> (d1)>
#map9 = affine_map<(d0, d1, d2, d3) -> (d0, 0, 0, d3)>
#map10 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map11 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<2x2x40x32xbf16>, %arg1: tensor<2x2x40x32xbf16>, %arg2: tensor<2x2x40x32xbf16>, %arg3: tensor<2x40xi64>) -> tensor<2x2x40x32xbf16> {
    %c16_i64 = arith.constant 16 : i64
    %c0_i64 = arith.constant 0 : i64
    %cst = arith.constant 0.000000e+00 : f32
    %true = arith.constant true
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant dense<-9.984000e+03> : tensor<bf16>
    %cst_2 = arith.constant 5.000000e-02 : f64
    %cst_3 = arith.constant 1.700000e-01 : f64
    %cst_4 = arith.constant 3.000000e+01 : bf16
    %0 = tensor.empty() : tensor<40xi64>
    %1 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%0 : tensor<40xi64>) {
    ^bb0(%out: i64):
      %51 = linalg.index 0 : index
      %52 = arith.index_cast %51 : index to i64
      linalg.yield %52 : i64
    } -> tensor<40xi64>
    %expanded = tensor.expand_shape %1 [[0, 1]] output_shape [40, 1] : tensor<40xi64> into tensor<40x1xi64>
    %expanded_5 = tensor.expand_shape %1 [[0, 1]] output_shape [1, 40] : tensor<40xi64> into tensor<1x40xi64>
    %2 = tensor.empty() : tensor<40x40xi1>
    %3 = linalg.generic {indexing_maps = [#map1, #map2, #map3], iterator_types = ["parallel", "parallel"]} ins(%expanded, %expanded_5 : tensor<40x1xi64>, tensor<1x40xi64>) outs(%2 : tensor<40x40xi1>) {
    ^bb0(%in: i64, %in_13: i64, %out: i1):
      %51 = arith.cmpi sge, %in, %in_13 : i64
      linalg.yield %51 : i1
    } -> tensor<40x40xi1>
    %4 = tensor.empty() : tensor<40x40xi64>
    %5 = linalg.generic {indexing_maps = [#map1, #map2, #map3], iterator_types = ["parallel", "parallel"]} ins(%expanded, %expanded_5 : tensor<40x1xi64>, tensor<1x40xi64>) outs(%4 : tensor<40x40xi64>) {
    ^bb0(%in: i64, %in_13: i64, %out: i64):
      %51 = arith.subi %in, %in_13 : i64
      linalg.yield %51 : i64
    } -> tensor<40x40xi64>
    %6 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%5 : tensor<40x40xi64>) outs(%2 : tensor<40x40xi1>) {
    ^bb0(%in: i64, %out: i1):
      %51 = arith.cmpi slt, %in, %c16_i64 : i64
      linalg.yield %51 : i1
    } -> tensor<40x40xi1>
    %7 = linalg.generic {indexing_maps = [#map3, #map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%3, %6 : tensor<40x40xi1>, tensor<40x40xi1>) outs(%2 : tensor<40x40xi1>) {
    ^bb0(%in: i1, %in_13: i1, %out: i1):
      %51 = arith.andi %in, %in_13 : i1
      linalg.yield %51 : i1
    } -> tensor<40x40xi1>
    %8 = tensor.empty() : tensor<2x2x32x40xbf16>
    %transposed = linalg.transpose ins(%arg1 : tensor<2x2x40x32xbf16>) outs(%8 : tensor<2x2x32x40xbf16>) permutation = [0, 1, 3, 2] 
    %collapsed = tensor.collapse_shape %arg0 [[0, 1], [2], [3]] : tensor<2x2x40x32xbf16> into tensor<4x40x32xbf16>
    %collapsed_6 = tensor.collapse_shape %transposed [[0, 1], [2], [3]] : tensor<2x2x32x40xbf16> into tensor<4x32x40xbf16>
    %9 = tensor.empty() : tensor<4x40x40xf32>
    %10 = linalg.fill ins(%cst : f32) outs(%9 : tensor<4x40x40xf32>) -> tensor<4x40x40xf32>
    %11 = linalg.batch_matmul ins(%collapsed, %collapsed_6 : tensor<4x40x32xbf16>, tensor<4x32x40xbf16>) outs(%10 : tensor<4x40x40xf32>) -> tensor<4x40x40xf32>
    %12 = tensor.empty() : tensor<4x40x40xbf16>
    %13 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel"]} ins(%11 : tensor<4x40x40xf32>) outs(%12 : tensor<4x40x40xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %51 = arith.truncf %in : f32 to bf16
      linalg.yield %51 : bf16
    } -> tensor<4x40x40xbf16>
    %expanded_7 = tensor.expand_shape %13 [[0, 1], [2], [3]] output_shape [2, 2, 40, 40] : tensor<4x40x40xbf16> into tensor<2x2x40x40xbf16>
    %14 = tensor.empty() : tensor<2x2x40x40xbf16>
    %15 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_7 : tensor<2x2x40x40xbf16>) outs(%14 : tensor<2x2x40x40xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %51 = arith.truncf %cst_3 : f64 to bf16
      %52 = arith.mulf %in, %51 : bf16
      linalg.yield %52 : bf16
    } -> tensor<2x2x40x40xbf16>
    %16 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%15 : tensor<2x2x40x40xbf16>) outs(%14 : tensor<2x2x40x40xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %51 = arith.divf %in, %cst_4 : bf16
      linalg.yield %51 : bf16
    } -> tensor<2x2x40x40xbf16>
    %17 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%16 : tensor<2x2x40x40xbf16>) outs(%14 : tensor<2x2x40x40xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %51 = math.tanh %in : bf16
      linalg.yield %51 : bf16
    } -> tensor<2x2x40x40xbf16>
    %18 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%17 : tensor<2x2x40x40xbf16>) outs(%14 : tensor<2x2x40x40xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %51 = arith.mulf %in, %cst_4 : bf16
      linalg.yield %51 : bf16
    } -> tensor<2x2x40x40xbf16>
    %19 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%5 : tensor<40x40xi64>) outs(%4 : tensor<40x40xi64>) {
    ^bb0(%in: i64, %out: i64):
      %51 = math.absi %in : i64
      linalg.yield %51 : i64
    } -> tensor<40x40xi64>
    %20 = tensor.empty() : tensor<40x40xbf16>
    %21 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%19 : tensor<40x40xi64>) outs(%20 : tensor<40x40xbf16>) {
    ^bb0(%in: i64, %out: bf16):
      %51 = arith.sitofp %in : i64 to bf16
      linalg.yield %51 : bf16
    } -> tensor<40x40xbf16>
    %22 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%21 : tensor<40x40xbf16>) outs(%20 : tensor<40x40xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %51 = arith.truncf %cst_2 : f64 to bf16
      %52 = arith.mulf %in, %51 : bf16
      linalg.yield %52 : bf16
    } -> tensor<40x40xbf16>
    %23 = linalg.generic {indexing_maps = [#map5, #map6, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%18, %22 : tensor<2x2x40x40xbf16>, tensor<40x40xbf16>) outs(%14 : tensor<2x2x40x40xbf16>) {
    ^bb0(%in: bf16, %in_13: bf16, %out: bf16):
      %51 = arith.subf %in, %in_13 : bf16
      linalg.yield %51 : bf16
    } -> tensor<2x2x40x40xbf16>
    %24 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%7 : tensor<40x40xi1>) outs(%2 : tensor<40x40xi1>) {
    ^bb0(%in: i1, %out: i1):
      %51 = arith.xori %in, %true : i1
      linalg.yield %51 : i1
    } -> tensor<40x40xi1>
    %25 = linalg.generic {indexing_maps = [#map6, #map7, #map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%24, %cst_1, %23 : tensor<40x40xi1>, tensor<bf16>, tensor<2x2x40x40xbf16>) outs(%14 : tensor<2x2x40x40xbf16>) {
    ^bb0(%in: i1, %in_13: bf16, %in_14: bf16, %out: bf16):
      %51 = arith.select %in, %in_13, %in_14 : bf16
      linalg.yield %51 : bf16
    } -> tensor<2x2x40x40xbf16>
    %26 = tensor.empty() : tensor<2x40xi1>
    %27 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%arg3 : tensor<2x40xi64>) outs(%26 : tensor<2x40xi1>) {
    ^bb0(%in: i64, %out: i1):
      %51 = arith.cmpi eq, %in, %c0_i64 : i64
      linalg.yield %51 : i1
    } -> tensor<2x40xi1>
    %28 = tensor.empty() : tensor<40xi1>
    %29 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%1 : tensor<40xi64>) outs(%28 : tensor<40xi1>) {
    ^bb0(%in: i64, %out: i1):
      %51 = arith.cmpi sgt, %in, %c0_i64 : i64
      linalg.yield %51 : i1
    } -> tensor<40xi1>
    %30 = linalg.generic {indexing_maps = [#map3, #map8, #map3], iterator_types = ["parallel", "parallel"]} ins(%27, %29 : tensor<2x40xi1>, tensor<40xi1>) outs(%26 : tensor<2x40xi1>) {
    ^bb0(%in: i1, %in_13: i1, %out: i1):
      %51 = arith.andi %in, %in_13 : i1
      linalg.yield %51 : i1
    } -> tensor<2x40xi1>
    %expanded_8 = tensor.expand_shape %30 [[0], [1, 2, 3]] output_shape [2, 1, 1, 40] : tensor<2x40xi1> into tensor<2x1x1x40xi1>
    %31 = linalg.generic {indexing_maps = [#map9, #map7, #map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_8, %cst_1, %25 : tensor<2x1x1x40xi1>, tensor<bf16>, tensor<2x2x40x40xbf16>) outs(%14 : tensor<2x2x40x40xbf16>) {
    ^bb0(%in: i1, %in_13: bf16, %in_14: bf16, %out: bf16):
      %51 = arith.select %in, %in_13, %in_14 : bf16
      linalg.yield %51 : bf16
    } -> tensor<2x2x40x40xbf16>
    %32 = tensor.empty() : tensor<2x2x40x40xf32>
    %33 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%31 : tensor<2x2x40x40xbf16>) outs(%32 : tensor<2x2x40x40xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %51 = arith.extf %in : bf16 to f32
      linalg.yield %51 : f32
    } -> tensor<2x2x40x40xf32>
    %34 = tensor.empty() : tensor<2x2x40xi64>
    %35 = linalg.fill ins(%c0_i64 : i64) outs(%34 : tensor<2x2x40xi64>) -> tensor<2x2x40xi64>
    %36 = tensor.empty() : tensor<2x2x40xf32>
    %37 = linalg.fill ins(%cst_0 : f32) outs(%36 : tensor<2x2x40xf32>) -> tensor<2x2x40xf32>
    %38:2 = linalg.generic {indexing_maps = [#map5, #map10, #map10], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%33 : tensor<2x2x40x40xf32>) outs(%37, %35 : tensor<2x2x40xf32>, tensor<2x2x40xi64>) {
    ^bb0(%in: f32, %out: f32, %out_13: i64):
      %51 = linalg.index 3 : index
      %52 = arith.index_cast %51 : index to i64
      %53 = arith.maximumf %in, %out : f32
      %54 = arith.cmpf ogt, %in, %out : f32
      %55 = arith.select %54, %52, %out_13 : i64
      linalg.yield %53, %55 : f32, i64
    } -> (tensor<2x2x40xf32>, tensor<2x2x40xi64>)
    %expanded_9 = tensor.expand_shape %38#0 [[0], [1], [2, 3]] output_shape [2, 2, 40, 1] : tensor<2x2x40xf32> into tensor<2x2x40x1xf32>
    %39 = linalg.generic {indexing_maps = [#map5, #map11, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%33, %expanded_9 : tensor<2x2x40x40xf32>, tensor<2x2x40x1xf32>) outs(%32 : tensor<2x2x40x40xf32>) {
    ^bb0(%in: f32, %in_13: f32, %out: f32):
      %51 = arith.subf %in, %in_13 : f32
      linalg.yield %51 : f32
    } -> tensor<2x2x40x40xf32>
    %40 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%39 : tensor<2x2x40x40xf32>) outs(%32 : tensor<2x2x40x40xf32>) {
    ^bb0(%in: f32, %out: f32):
      %51 = math.exp %in : f32
      linalg.yield %51 : f32
    } -> tensor<2x2x40x40xf32>
    %41 = tensor.empty() : tensor<2x2x40x1xf32>
    %42 = linalg.fill ins(%cst : f32) outs(%41 : tensor<2x2x40x1xf32>) -> tensor<2x2x40x1xf32>
    %43 = linalg.generic {indexing_maps = [#map5, #map11], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%40 : tensor<2x2x40x40xf32>) outs(%42 : tensor<2x2x40x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %51 = arith.addf %in, %out : f32
      linalg.yield %51 : f32
    } -> tensor<2x2x40x1xf32>
    %44 = linalg.generic {indexing_maps = [#map5, #map11, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%40, %43 : tensor<2x2x40x40xf32>, tensor<2x2x40x1xf32>) outs(%32 : tensor<2x2x40x40xf32>) {
    ^bb0(%in: f32, %in_13: f32, %out: f32):
      %51 = arith.divf %in, %in_13 : f32
      linalg.yield %51 : f32
    } -> tensor<2x2x40x40xf32>
    %45 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%44 : tensor<2x2x40x40xf32>) outs(%14 : tensor<2x2x40x40xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %51 = arith.truncf %in : f32 to bf16
      linalg.yield %51 : bf16
    } -> tensor<2x2x40x40xbf16>
    %collapsed_10 = tensor.collapse_shape %45 [[0, 1], [2], [3]] : tensor<2x2x40x40xbf16> into tensor<4x40x40xbf16>
    %collapsed_11 = tensor.collapse_shape %arg2 [[0, 1], [2], [3]] : tensor<2x2x40x32xbf16> into tensor<4x40x32xbf16>
    %46 = tensor.empty() : tensor<4x40x32xf32>
    %47 = linalg.fill ins(%cst : f32) outs(%46 : tensor<4x40x32xf32>) -> tensor<4x40x32xf32>
    %48 = linalg.batch_matmul ins(%collapsed_10, %collapsed_11 : tensor<4x40x40xbf16>, tensor<4x40x32xbf16>) outs(%47 : tensor<4x40x32xf32>) -> tensor<4x40x32xf32>
    %49 = tensor.empty() : tensor<4x40x32xbf16>
    %50 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel"]} ins(%48 : tensor<4x40x32xf32>) outs(%49 : tensor<4x40x32xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %51 = arith.truncf %in : f32 to bf16
      linalg.yield %51 : bf16
    } -> tensor<4x40x32xbf16>
    %expanded_12 = tensor.expand_shape %50 [[0, 1], [2], [3]] output_shape [2, 2, 40, 32] : tensor<4x40x32xbf16> into tensor<2x2x40x32xbf16>
    return %expanded_12 : tensor<2x2x40x32xbf16>
  }
}
