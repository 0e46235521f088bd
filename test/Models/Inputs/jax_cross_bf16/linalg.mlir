#map = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d2, d1, d3, d5)>
#map1 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d4, d1, d5)>
#map2 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3, d4)>
#map3 = affine_map<(d0, d1, d2, d3, d4) -> ()>
#map4 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>
#map5 = affine_map<(d0, d1, d2, d3, d4) -> (d1, d2, d3, d0, d4)>
#map6 = affine_map<(d0, d1, d2, d3, d4) -> (d1, d2, d0, d3, d4)>
#map7 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3)>
#map8 = affine_map<(d0, d1, d2, d3) -> ()>
#map9 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map10 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, 0)>
#map11 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d5, d1, d2)>
#map12 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d3, d0, d1, d4, d5)>
#map13 = affine_map<(d0, d1, d2, d3, d4) -> (d1, d3, d4, d0, d2)>
#map14 = affine_map<(d0, d1, d2, d3, d4) -> (d3, d0, d1, d2, d4)>
module @jit_cross attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<1x40x2x32xbf16>, %arg1: tensor<1x88x2x32xbf16>, %arg2: tensor<1x88x2x32xbf16>, %arg3: tensor<1x2x40x88xbf16>) -> (tensor<1x40x2x32xbf16> {jax.result_info = "result"}) {
    %cst = arith.constant 0.000000e+00 : bf16
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant 0.000000e+00 : f32
    %cst_2 = arith.constant dense<0xFF800000> : tensor<f32>
    %cst_3 = arith.constant dense<0.176776692> : tensor<f32>
    %expanded = tensor.expand_shape %arg0 [[0], [1], [2], [3, 4]] output_shape [1, 40, 2, 1, 32] : tensor<1x40x2x32xbf16> into tensor<1x40x2x1x32xbf16>
    %expanded_4 = tensor.expand_shape %arg3 [[0], [1], [2, 3], [4]] output_shape [1, 2, 1, 40, 88] : tensor<1x2x40x88xbf16> into tensor<1x2x1x40x88xbf16>
    %0 = tensor.empty() : tensor<1x2x40x1x88xf32>
    %1 = linalg.fill ins(%cst_1 : f32) outs(%0 : tensor<1x2x40x1x88xf32>) -> tensor<1x2x40x1x88xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%expanded, %arg1 : tensor<1x40x2x1x32xbf16>, tensor<1x88x2x32xbf16>) outs(%1 : tensor<1x2x40x1x88xf32>) {
    ^bb0(%in: bf16, %in_5: bf16, %out: f32):
      %48 = arith.extf %in : bf16 to f32
      %49 = arith.extf %in_5 : bf16 to f32
      %50 = arith.mulf %48, %49 : f32
      %51 = arith.addf %out, %50 : f32
      linalg.yield %51 : f32
    } -> tensor<1x2x40x1x88xf32>
    %3 = tensor.empty() : tensor<1x2x40x1x88xf32>
    %4 = linalg.generic {indexing_maps = [#map3, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%cst_3 : tensor<f32>) outs(%3 : tensor<1x2x40x1x88xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x2x40x1x88xf32>
    %5 = tensor.empty() : tensor<1x2x40x1x88xf32>
    %6 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%2, %4 : tensor<1x2x40x1x88xf32>, tensor<1x2x40x1x88xf32>) outs(%5 : tensor<1x2x40x1x88xf32>) {
    ^bb0(%in: f32, %in_5: f32, %out: f32):
      %48 = arith.mulf %in, %in_5 : f32
      linalg.yield %48 : f32
    } -> tensor<1x2x40x1x88xf32>
    %7 = tensor.empty() : tensor<1x2x1x40x88xf32>
    %8 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%expanded_4 : tensor<1x2x1x40x88xbf16>) outs(%7 : tensor<1x2x1x40x88xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %48 = arith.extf %in : bf16 to f32
      linalg.yield %48 : f32
    } -> tensor<1x2x1x40x88xf32>
    %9 = tensor.empty() : tensor<1x1x2x40x88xf32>
    %10 = linalg.generic {indexing_maps = [#map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%6 : tensor<1x2x40x1x88xf32>) outs(%9 : tensor<1x1x2x40x88xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x40x88xf32>
    %11 = tensor.empty() : tensor<1x1x2x40x88xf32>
    %12 = linalg.generic {indexing_maps = [#map6, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%8 : tensor<1x2x1x40x88xf32>) outs(%11 : tensor<1x1x2x40x88xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x40x88xf32>
    %13 = tensor.empty() : tensor<1x1x2x40x88xf32>
    %14 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%10, %12 : tensor<1x1x2x40x88xf32>, tensor<1x1x2x40x88xf32>) outs(%13 : tensor<1x1x2x40x88xf32>) {
    ^bb0(%in: f32, %in_5: f32, %out: f32):
      %48 = arith.addf %in, %in_5 : f32
      linalg.yield %48 : f32
    } -> tensor<1x1x2x40x88xf32>
    %15 = tensor.empty() : tensor<1x1x2x40xf32>
    %16 = linalg.fill ins(%cst_0 : f32) outs(%15 : tensor<1x1x2x40xf32>) -> tensor<1x1x2x40xf32>
    %17 = linalg.generic {indexing_maps = [#map4, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%14 : tensor<1x1x2x40x88xf32>) outs(%16 : tensor<1x1x2x40xf32>) {
    ^bb0(%in: f32, %out: f32):
      %48 = arith.maximumf %out, %in : f32
      linalg.yield %48 : f32
    } -> tensor<1x1x2x40xf32>
    %18 = tensor.empty() : tensor<1x1x2x40xf32>
    %19 = linalg.generic {indexing_maps = [#map8, #map9], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%cst_2 : tensor<f32>) outs(%18 : tensor<1x1x2x40xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x40xf32>
    %20 = tensor.empty() : tensor<1x1x2x40xf32>
    %21 = linalg.generic {indexing_maps = [#map9, #map9, #map9], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%19, %17 : tensor<1x1x2x40xf32>, tensor<1x1x2x40xf32>) outs(%20 : tensor<1x1x2x40xf32>) {
    ^bb0(%in: f32, %in_5: f32, %out: f32):
      %48 = arith.maximumf %in, %in_5 : f32
      linalg.yield %48 : f32
    } -> tensor<1x1x2x40xf32>
    %22 = tensor.empty() : tensor<1x1x2x40x1xf32>
    %23 = linalg.generic {indexing_maps = [#map7, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%21 : tensor<1x1x2x40xf32>) outs(%22 : tensor<1x1x2x40x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x40x1xf32>
    %24 = tensor.empty() : tensor<1x1x2x40x88xf32>
    %25 = linalg.generic {indexing_maps = [#map10, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%23 : tensor<1x1x2x40x1xf32>) outs(%24 : tensor<1x1x2x40x88xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x40x88xf32>
    %26 = tensor.empty() : tensor<1x1x2x40x88xf32>
    %27 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%14, %25 : tensor<1x1x2x40x88xf32>, tensor<1x1x2x40x88xf32>) outs(%26 : tensor<1x1x2x40x88xf32>) {
    ^bb0(%in: f32, %in_5: f32, %out: f32):
      %48 = arith.subf %in, %in_5 : f32
      linalg.yield %48 : f32
    } -> tensor<1x1x2x40x88xf32>
    %28 = tensor.empty() : tensor<1x1x2x40x88xf32>
    %29 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%27 : tensor<1x1x2x40x88xf32>) outs(%28 : tensor<1x1x2x40x88xf32>) {
    ^bb0(%in: f32, %out: f32):
      %48 = math.exp %in : f32
      linalg.yield %48 : f32
    } -> tensor<1x1x2x40x88xf32>
    %30 = tensor.empty() : tensor<1x1x2x40xf32>
    %31 = linalg.fill ins(%cst_1 : f32) outs(%30 : tensor<1x1x2x40xf32>) -> tensor<1x1x2x40xf32>
    %32 = linalg.generic {indexing_maps = [#map4, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%29 : tensor<1x1x2x40x88xf32>) outs(%31 : tensor<1x1x2x40xf32>) {
    ^bb0(%in: f32, %out: f32):
      %48 = arith.addf %out, %in : f32
      linalg.yield %48 : f32
    } -> tensor<1x1x2x40xf32>
    %33 = tensor.empty() : tensor<1x1x2x40x1xf32>
    %34 = linalg.generic {indexing_maps = [#map7, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%32 : tensor<1x1x2x40xf32>) outs(%33 : tensor<1x1x2x40x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x40x1xf32>
    %35 = tensor.empty() : tensor<1x1x2x40x88xf32>
    %36 = linalg.generic {indexing_maps = [#map10, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%34 : tensor<1x1x2x40x1xf32>) outs(%35 : tensor<1x1x2x40x88xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x40x88xf32>
    %37 = tensor.empty() : tensor<1x1x2x40x88xf32>
    %38 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%29, %36 : tensor<1x1x2x40x88xf32>, tensor<1x1x2x40x88xf32>) outs(%37 : tensor<1x1x2x40x88xf32>) {
    ^bb0(%in: f32, %in_5: f32, %out: f32):
      %48 = arith.divf %in, %in_5 : f32
      linalg.yield %48 : f32
    } -> tensor<1x1x2x40x88xf32>
    %39 = tensor.empty() : tensor<1x1x2x40x88xbf16>
    %40 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%38 : tensor<1x1x2x40x88xf32>) outs(%39 : tensor<1x1x2x40x88xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %48 = arith.truncf %in : f32 to bf16
      linalg.yield %48 : bf16
    } -> tensor<1x1x2x40x88xbf16>
    %41 = tensor.empty() : tensor<1x2x32x1x40xbf16>
    %42 = linalg.fill ins(%cst : bf16) outs(%41 : tensor<1x2x32x1x40xbf16>) -> tensor<1x2x32x1x40xbf16>
    %43 = linalg.generic {indexing_maps = [#map11, #map12, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%arg2, %40 : tensor<1x88x2x32xbf16>, tensor<1x1x2x40x88xbf16>) outs(%42 : tensor<1x2x32x1x40xbf16>) {
    ^bb0(%in: bf16, %in_5: bf16, %out: bf16):
      %48 = arith.mulf %in, %in_5 : bf16
      %49 = arith.addf %out, %48 : bf16
      linalg.yield %49 : bf16
    } -> tensor<1x2x32x1x40xbf16>
    %44 = tensor.empty() : tensor<1x1x40x2x32xbf16>
    %45 = linalg.generic {indexing_maps = [#map13, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%43 : tensor<1x2x32x1x40xbf16>) outs(%44 : tensor<1x1x40x2x32xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<1x1x40x2x32xbf16>
    %46 = tensor.empty() : tensor<1x40x2x1x32xbf16>
    %47 = linalg.generic {indexing_maps = [#map14, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%45 : tensor<1x1x40x2x32xbf16>) outs(%46 : tensor<1x40x2x1x32xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<1x40x2x1x32xbf16>
    %collapsed = tensor.collapse_shape %47 [[0], [1], [2], [3, 4]] : tensor<1x40x2x1x32xbf16> into tensor<1x40x2x32xbf16>
    return %collapsed : tensor<1x40x2x32xbf16>
  }
}

