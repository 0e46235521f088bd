#map = affine_map<(d0, d1, d2) -> (0, d1)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map2 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map3 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
#map4 = affine_map<(d0, d1, d2) -> (d2)>
#map5 = affine_map<(d0) -> (d0)>
#map6 = affine_map<(d0, d1) -> (d0, d1)>
#map7 = affine_map<(d0, d1) -> (d1)>
#map8 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map9 = affine_map<(d0, d1, d2, d3) -> ()>
#map10 = affine_map<(d0, d1, d2, d3) -> (d0, 0, 0, d3)>
#map11 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map12 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<1x128xi64>, %arg1: tensor<1x128xi64>, %arg2: tensor<30522x384xbf16>, %arg3: tensor<128x384xbf16>, %arg4: tensor<384xbf16>, %arg5: tensor<384xbf16>, %arg6: tensor<1152x384xbf16>, %arg7: tensor<1152xbf16>, %arg8: tensor<384x384xbf16>, %arg9: tensor<384xbf16>, %arg10: tensor<384xbf16>, %arg11: tensor<384xbf16>, %arg12: tensor<1536x384xbf16>, %arg13: tensor<1536xbf16>, %arg14: tensor<384x1536xbf16>, %arg15: tensor<384xbf16>, %arg16: tensor<384xbf16>, %arg17: tensor<384xbf16>) -> tensor<1x128x384xbf16> {
    %c0_i64 = arith.constant 0 : i64
    %c30522_i64 = arith.constant 30522 : i64
    %cst = arith.constant 0.000000e+00 : f64
    %cst_0 = arith.constant 0.000000e+00 : f32
    %cst_1 = arith.constant 0xFF800000 : f32
    %true = arith.constant true
    %cst_2 = arith.constant 1.000000e+00 : bf16
    %cst_3 = arith.constant 2.000000e+00 : bf16
    %cst_4 = arith.constant 5.000000e-01 : bf16
    %cst_5 = arith.constant dense<0.000000e+00> : tensor<1x12x128x128xf32>
    %cst_6 = arith.constant 0xFFF0000000000000 : f64
    %cst_7 = arith.constant 0.42044820762685725 : f64
    %cst_8 = arith.constant -1.000000e+04 : f64
    %cst_9 = arith.constant 1.000000e-05 : f64
    %cst_10 = arith.constant 3.840000e+02 : f64
    %cst_11 = arith.constant 3.840000e+02 : f32
    %cst_12 = arith.constant dense<1> : tensor<i64>
    %0 = tensor.empty() : tensor<1x128x384xbf16>
    %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<1x128xi64>) outs(%0 : tensor<1x128x384xbf16>) {
    ^bb0(%in: i64, %out: bf16):
      %150 = arith.cmpi slt, %in, %c0_i64 : i64
      %151 = arith.addi %in, %c30522_i64 : i64
      %152 = arith.select %150, %151, %in : i64
      %153 = arith.index_cast %152 : i64 to index
      %154 = linalg.index 2 : index
      %extracted = tensor.extract %arg2[%153, %154] : tensor<30522x384xbf16>
      linalg.yield %extracted : bf16
    } -> tensor<1x128x384xbf16>
    %2 = linalg.generic {indexing_maps = [#map1, #map2, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%1, %arg3 : tensor<1x128x384xbf16>, tensor<128x384xbf16>) outs(%0 : tensor<1x128x384xbf16>) {
    ^bb0(%in: bf16, %in_40: bf16, %out: bf16):
      %150 = arith.addf %in, %in_40 : bf16
      linalg.yield %150 : bf16
    } -> tensor<1x128x384xbf16>
    %3 = tensor.empty() : tensor<1x128x384xf32>
    %4 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%2 : tensor<1x128x384xbf16>) outs(%3 : tensor<1x128x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %150 = arith.extf %in : bf16 to f32
      linalg.yield %150 : f32
    } -> tensor<1x128x384xf32>
    %5 = tensor.empty() : tensor<1x128x384xf64>
    %6 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%4 : tensor<1x128x384xf32>) outs(%5 : tensor<1x128x384xf64>) {
    ^bb0(%in: f32, %out: f64):
      %150 = arith.extf %in : f32 to f64
      linalg.yield %150 : f64
    } -> tensor<1x128x384xf64>
    %7 = tensor.empty() : tensor<1x128x1xf64>
    %8 = linalg.fill ins(%cst : f64) outs(%7 : tensor<1x128x1xf64>) -> tensor<1x128x1xf64>
    %9 = linalg.generic {indexing_maps = [#map1, #map3], iterator_types = ["parallel", "parallel", "reduction"]} ins(%6 : tensor<1x128x384xf64>) outs(%8 : tensor<1x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %150 = arith.addf %in, %out : f64
      linalg.yield %150 : f64
    } -> tensor<1x128x1xf64>
    %10 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%9 : tensor<1x128x1xf64>) outs(%7 : tensor<1x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %150 = arith.divf %in, %cst_10 : f64
      linalg.yield %150 : f64
    } -> tensor<1x128x1xf64>
    %11 = linalg.generic {indexing_maps = [#map1, #map3, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%6, %10 : tensor<1x128x384xf64>, tensor<1x128x1xf64>) outs(%5 : tensor<1x128x384xf64>) {
    ^bb0(%in: f64, %in_40: f64, %out: f64):
      %150 = arith.subf %in, %in_40 : f64
      linalg.yield %150 : f64
    } -> tensor<1x128x384xf64>
    %12 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%11, %11 : tensor<1x128x384xf64>, tensor<1x128x384xf64>) outs(%5 : tensor<1x128x384xf64>) {
    ^bb0(%in: f64, %in_40: f64, %out: f64):
      %150 = arith.mulf %in, %in_40 : f64
      linalg.yield %150 : f64
    } -> tensor<1x128x384xf64>
    %13 = linalg.generic {indexing_maps = [#map1, #map3], iterator_types = ["parallel", "parallel", "reduction"]} ins(%12 : tensor<1x128x384xf64>) outs(%8 : tensor<1x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %150 = arith.addf %in, %out : f64
      linalg.yield %150 : f64
    } -> tensor<1x128x1xf64>
    %14 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%13 : tensor<1x128x1xf64>) outs(%7 : tensor<1x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %150 = arith.divf %in, %cst_10 : f64
      linalg.yield %150 : f64
    } -> tensor<1x128x1xf64>
    %15 = tensor.empty() : tensor<1x128x1xf32>
    %16 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%14 : tensor<1x128x1xf64>) outs(%15 : tensor<1x128x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %150 = arith.truncf %in : f64 to f32
      linalg.yield %150 : f32
    } -> tensor<1x128x1xf32>
    %17 = linalg.fill ins(%cst_0 : f32) outs(%15 : tensor<1x128x1xf32>) -> tensor<1x128x1xf32>
    %18 = linalg.generic {indexing_maps = [#map1, #map3], iterator_types = ["parallel", "parallel", "reduction"]} ins(%4 : tensor<1x128x384xf32>) outs(%17 : tensor<1x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %150 = arith.addf %in, %out : f32
      linalg.yield %150 : f32
    } -> tensor<1x128x1xf32>
    %19 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%18 : tensor<1x128x1xf32>) outs(%15 : tensor<1x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %150 = arith.divf %in, %cst_11 : f32
      linalg.yield %150 : f32
    } -> tensor<1x128x1xf32>
    %20 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%16 : tensor<1x128x1xf32>) outs(%15 : tensor<1x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %150 = arith.truncf %cst_9 : f64 to f32
      %151 = arith.addf %in, %150 : f32
      linalg.yield %151 : f32
    } -> tensor<1x128x1xf32>
    %21 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%20 : tensor<1x128x1xf32>) outs(%15 : tensor<1x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %150 = math.rsqrt %in : f32
      linalg.yield %150 : f32
    } -> tensor<1x128x1xf32>
    %22 = linalg.generic {indexing_maps = [#map1, #map3, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%4, %19 : tensor<1x128x384xf32>, tensor<1x128x1xf32>) outs(%3 : tensor<1x128x384xf32>) {
    ^bb0(%in: f32, %in_40: f32, %out: f32):
      %150 = arith.subf %in, %in_40 : f32
      linalg.yield %150 : f32
    } -> tensor<1x128x384xf32>
    %23 = linalg.generic {indexing_maps = [#map1, #map3, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%22, %21 : tensor<1x128x384xf32>, tensor<1x128x1xf32>) outs(%3 : tensor<1x128x384xf32>) {
    ^bb0(%in: f32, %in_40: f32, %out: f32):
      %150 = arith.mulf %in, %in_40 : f32
      linalg.yield %150 : f32
    } -> tensor<1x128x384xf32>
    %24 = linalg.generic {indexing_maps = [#map1, #map4, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%23, %arg4 : tensor<1x128x384xf32>, tensor<384xbf16>) outs(%3 : tensor<1x128x384xf32>) {
    ^bb0(%in: f32, %in_40: bf16, %out: f32):
      %150 = arith.extf %in_40 : bf16 to f32
      %151 = arith.mulf %in, %150 : f32
      linalg.yield %151 : f32
    } -> tensor<1x128x384xf32>
    %25 = linalg.generic {indexing_maps = [#map1, #map4, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%24, %arg5 : tensor<1x128x384xf32>, tensor<384xbf16>) outs(%3 : tensor<1x128x384xf32>) {
    ^bb0(%in: f32, %in_40: bf16, %out: f32):
      %150 = arith.extf %in_40 : bf16 to f32
      %151 = arith.addf %in, %150 : f32
      linalg.yield %151 : f32
    } -> tensor<1x128x384xf32>
    %26 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%25 : tensor<1x128x384xf32>) outs(%0 : tensor<1x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %150 = arith.truncf %in : f32 to bf16
      linalg.yield %150 : bf16
    } -> tensor<1x128x384xbf16>
    %collapsed = tensor.collapse_shape %26 [[0, 1], [2]] : tensor<1x128x384xbf16> into tensor<128x384xbf16>
    %27 = tensor.empty() : tensor<384x1152xbf16>
    %transposed = linalg.transpose ins(%arg6 : tensor<1152x384xbf16>) outs(%27 : tensor<384x1152xbf16>) permutation = [1, 0] 
    %28 = tensor.empty() : tensor<1152xf32>
    %29 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel"]} ins(%arg7 : tensor<1152xbf16>) outs(%28 : tensor<1152xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %150 = arith.extf %in : bf16 to f32
      linalg.yield %150 : f32
    } -> tensor<1152xf32>
    %30 = tensor.empty() : tensor<128x384xf32>
    %31 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed : tensor<128x384xbf16>) outs(%30 : tensor<128x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %150 = arith.extf %in : bf16 to f32
      linalg.yield %150 : f32
    } -> tensor<128x384xf32>
    %32 = tensor.empty() : tensor<384x1152xf32>
    %33 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed : tensor<384x1152xbf16>) outs(%32 : tensor<384x1152xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %150 = arith.extf %in : bf16 to f32
      linalg.yield %150 : f32
    } -> tensor<384x1152xf32>
    %34 = tensor.empty() : tensor<128x1152xf32>
    %35 = linalg.fill ins(%cst_0 : f32) outs(%34 : tensor<128x1152xf32>) -> tensor<128x1152xf32>
    %36 = linalg.matmul ins(%31, %33 : tensor<128x384xf32>, tensor<384x1152xf32>) outs(%35 : tensor<128x1152xf32>) -> tensor<128x1152xf32>
    %37 = linalg.generic {indexing_maps = [#map6, #map7, #map6], iterator_types = ["parallel", "parallel"]} ins(%36, %29 : tensor<128x1152xf32>, tensor<1152xf32>) outs(%34 : tensor<128x1152xf32>) {
    ^bb0(%in: f32, %in_40: f32, %out: f32):
      %150 = arith.addf %in, %in_40 : f32
      linalg.yield %150 : f32
    } -> tensor<128x1152xf32>
    %38 = tensor.empty() : tensor<128x1152xbf16>
    %39 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%37 : tensor<128x1152xf32>) outs(%38 : tensor<128x1152xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %150 = arith.truncf %in : f32 to bf16
      linalg.yield %150 : bf16
    } -> tensor<128x1152xbf16>
    %expanded = tensor.expand_shape %39 [[0, 1], [2]] output_shape [1, 128, 1152] : tensor<128x1152xbf16> into tensor<1x128x1152xbf16>
    %extracted_slice = tensor.extract_slice %expanded[0, 0, 0] [1, 128, 384] [1, 1, 1] : tensor<1x128x1152xbf16> to tensor<1x128x384xbf16>
    %extracted_slice_13 = tensor.extract_slice %expanded[0, 0, 384] [1, 128, 384] [1, 1, 1] : tensor<1x128x1152xbf16> to tensor<1x128x384xbf16>
    %extracted_slice_14 = tensor.extract_slice %expanded[0, 0, 768] [1, 128, 384] [1, 1, 1] : tensor<1x128x1152xbf16> to tensor<1x128x384xbf16>
    %expanded_15 = tensor.expand_shape %extracted_slice [[0], [1], [2, 3]] output_shape [1, 128, 12, 32] : tensor<1x128x384xbf16> into tensor<1x128x12x32xbf16>
    %40 = tensor.empty() : tensor<1x12x128x32xbf16>
    %transposed_16 = linalg.transpose ins(%expanded_15 : tensor<1x128x12x32xbf16>) outs(%40 : tensor<1x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %expanded_17 = tensor.expand_shape %extracted_slice_13 [[0], [1], [2, 3]] output_shape [1, 128, 12, 32] : tensor<1x128x384xbf16> into tensor<1x128x12x32xbf16>
    %transposed_18 = linalg.transpose ins(%expanded_17 : tensor<1x128x12x32xbf16>) outs(%40 : tensor<1x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %expanded_19 = tensor.expand_shape %extracted_slice_14 [[0], [1], [2, 3]] output_shape [1, 128, 12, 32] : tensor<1x128x384xbf16> into tensor<1x128x12x32xbf16>
    %transposed_20 = linalg.transpose ins(%expanded_19 : tensor<1x128x12x32xbf16>) outs(%40 : tensor<1x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %expanded_21 = tensor.expand_shape %arg1 [[0], [1, 2, 3]] output_shape [1, 1, 1, 128] : tensor<1x128xi64> into tensor<1x1x1x128xi64>
    %41 = tensor.empty() : tensor<1x1x1x128xbf16>
    %42 = linalg.generic {indexing_maps = [#map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_21 : tensor<1x1x1x128xi64>) outs(%41 : tensor<1x1x1x128xbf16>) {
    ^bb0(%in: i64, %out: bf16):
      %150 = arith.sitofp %in : i64 to bf16
      linalg.yield %150 : bf16
    } -> tensor<1x1x1x128xbf16>
    %43 = linalg.generic {indexing_maps = [#map9, #map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%cst_12, %42 : tensor<i64>, tensor<1x1x1x128xbf16>) outs(%41 : tensor<1x1x1x128xbf16>) {
    ^bb0(%in: i64, %in_40: bf16, %out: bf16):
      %150 = arith.sitofp %in : i64 to bf16
      %151 = arith.subf %150, %in_40 : bf16
      linalg.yield %151 : bf16
    } -> tensor<1x1x1x128xbf16>
    %44 = linalg.generic {indexing_maps = [#map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%43 : tensor<1x1x1x128xbf16>) outs(%41 : tensor<1x1x1x128xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %150 = arith.truncf %cst_8 : f64 to bf16
      %151 = arith.mulf %in, %150 : bf16
      linalg.yield %151 : bf16
    } -> tensor<1x1x1x128xbf16>
    %45 = tensor.empty() : tensor<1x12x128x32xf32>
    %46 = linalg.generic {indexing_maps = [#map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_16 : tensor<1x12x128x32xbf16>) outs(%45 : tensor<1x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %150 = arith.extf %in : bf16 to f32
      linalg.yield %150 : f32
    } -> tensor<1x12x128x32xf32>
    %47 = linalg.generic {indexing_maps = [#map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_18 : tensor<1x12x128x32xbf16>) outs(%45 : tensor<1x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %150 = arith.extf %in : bf16 to f32
      linalg.yield %150 : f32
    } -> tensor<1x12x128x32xf32>
    %48 = linalg.generic {indexing_maps = [#map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_20 : tensor<1x12x128x32xbf16>) outs(%45 : tensor<1x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %150 = arith.extf %in : bf16 to f32
      linalg.yield %150 : f32
    } -> tensor<1x12x128x32xf32>
    %49 = linalg.generic {indexing_maps = [#map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%46 : tensor<1x12x128x32xf32>) outs(%45 : tensor<1x12x128x32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %150 = arith.truncf %cst_7 : f64 to f32
      %151 = arith.mulf %in, %150 : f32
      linalg.yield %151 : f32
    } -> tensor<1x12x128x32xf32>
    %50 = tensor.empty() : tensor<1x12x32x128xf32>
    %transposed_22 = linalg.transpose ins(%47 : tensor<1x12x128x32xf32>) outs(%50 : tensor<1x12x32x128xf32>) permutation = [0, 1, 3, 2] 
    %51 = linalg.generic {indexing_maps = [#map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_22 : tensor<1x12x32x128xf32>) outs(%50 : tensor<1x12x32x128xf32>) {
    ^bb0(%in: f32, %out: f32):
      %150 = arith.truncf %cst_7 : f64 to f32
      %151 = arith.mulf %in, %150 : f32
      linalg.yield %151 : f32
    } -> tensor<1x12x32x128xf32>
    %collapsed_23 = tensor.collapse_shape %49 [[0, 1], [2], [3]] : tensor<1x12x128x32xf32> into tensor<12x128x32xf32>
    %collapsed_24 = tensor.collapse_shape %51 [[0, 1], [2], [3]] : tensor<1x12x32x128xf32> into tensor<12x32x128xf32>
    %52 = tensor.empty() : tensor<12x128x128xf32>
    %53 = linalg.fill ins(%cst_0 : f32) outs(%52 : tensor<12x128x128xf32>) -> tensor<12x128x128xf32>
    %54 = linalg.batch_matmul ins(%collapsed_23, %collapsed_24 : tensor<12x128x32xf32>, tensor<12x32x128xf32>) outs(%53 : tensor<12x128x128xf32>) -> tensor<12x128x128xf32>
    %expanded_25 = tensor.expand_shape %54 [[0, 1], [2], [3]] output_shape [1, 12, 128, 128] : tensor<12x128x128xf32> into tensor<1x12x128x128xf32>
    %55 = tensor.empty() : tensor<1x12x128x128xf32>
    %56 = linalg.generic {indexing_maps = [#map8, #map10, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_25, %44 : tensor<1x12x128x128xf32>, tensor<1x1x1x128xbf16>) outs(%55 : tensor<1x12x128x128xf32>) {
    ^bb0(%in: f32, %in_40: bf16, %out: f32):
      %150 = arith.extf %in_40 : bf16 to f32
      %151 = arith.addf %in, %150 : f32
      linalg.yield %151 : f32
    } -> tensor<1x12x128x128xf32>
    %57 = tensor.empty() : tensor<1x12x128xi64>
    %58 = linalg.fill ins(%c0_i64 : i64) outs(%57 : tensor<1x12x128xi64>) -> tensor<1x12x128xi64>
    %59 = tensor.empty() : tensor<1x12x128xf32>
    %60 = linalg.fill ins(%cst_1 : f32) outs(%59 : tensor<1x12x128xf32>) -> tensor<1x12x128xf32>
    %61:2 = linalg.generic {indexing_maps = [#map8, #map11, #map11], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%56 : tensor<1x12x128x128xf32>) outs(%60, %58 : tensor<1x12x128xf32>, tensor<1x12x128xi64>) {
    ^bb0(%in: f32, %out: f32, %out_40: i64):
      %150 = linalg.index 3 : index
      %151 = arith.index_cast %150 : index to i64
      %152 = arith.maximumf %in, %out : f32
      %153 = arith.cmpf ogt, %in, %out : f32
      %154 = arith.select %153, %151, %out_40 : i64
      linalg.yield %152, %154 : f32, i64
    } -> (tensor<1x12x128xf32>, tensor<1x12x128xi64>)
    %expanded_26 = tensor.expand_shape %61#0 [[0], [1], [2, 3]] output_shape [1, 12, 128, 1] : tensor<1x12x128xf32> into tensor<1x12x128x1xf32>
    %62 = linalg.generic {indexing_maps = [#map8, #map12, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%56, %expanded_26 : tensor<1x12x128x128xf32>, tensor<1x12x128x1xf32>) outs(%55 : tensor<1x12x128x128xf32>) {
    ^bb0(%in: f32, %in_40: f32, %out: f32):
      %150 = arith.subf %in, %in_40 : f32
      linalg.yield %150 : f32
    } -> tensor<1x12x128x128xf32>
    %63 = linalg.generic {indexing_maps = [#map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%62 : tensor<1x12x128x128xf32>) outs(%55 : tensor<1x12x128x128xf32>) {
    ^bb0(%in: f32, %out: f32):
      %150 = math.exp %in : f32
      linalg.yield %150 : f32
    } -> tensor<1x12x128x128xf32>
    %64 = tensor.empty() : tensor<1x12x128x1xf32>
    %65 = linalg.fill ins(%cst_0 : f32) outs(%64 : tensor<1x12x128x1xf32>) -> tensor<1x12x128x1xf32>
    %66 = linalg.generic {indexing_maps = [#map8, #map12], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%63 : tensor<1x12x128x128xf32>) outs(%65 : tensor<1x12x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %150 = arith.addf %in, %out : f32
      linalg.yield %150 : f32
    } -> tensor<1x12x128x1xf32>
    %67 = linalg.generic {indexing_maps = [#map8, #map12, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%63, %66 : tensor<1x12x128x128xf32>, tensor<1x12x128x1xf32>) outs(%55 : tensor<1x12x128x128xf32>) {
    ^bb0(%in: f32, %in_40: f32, %out: f32):
      %150 = arith.divf %in, %in_40 : f32
      linalg.yield %150 : f32
    } -> tensor<1x12x128x128xf32>
    %68 = tensor.empty() : tensor<1x12x128x128xi1>
    %69 = linalg.generic {indexing_maps = [#map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%56 : tensor<1x12x128x128xf32>) outs(%68 : tensor<1x12x128x128xi1>) {
    ^bb0(%in: f32, %out: i1):
      %150 = arith.extf %in : f32 to f64
      %151 = arith.cmpf oeq, %150, %cst_6 : f64
      linalg.yield %151 : i1
    } -> tensor<1x12x128x128xi1>
    %70 = tensor.empty() : tensor<1x12x128x1xi1>
    %71 = linalg.fill ins(%true : i1) outs(%70 : tensor<1x12x128x1xi1>) -> tensor<1x12x128x1xi1>
    %72 = linalg.generic {indexing_maps = [#map8, #map12], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%69 : tensor<1x12x128x128xi1>) outs(%71 : tensor<1x12x128x1xi1>) {
    ^bb0(%in: i1, %out: i1):
      %150 = arith.andi %in, %out : i1
      linalg.yield %150 : i1
    } -> tensor<1x12x128x1xi1>
    %73 = linalg.generic {indexing_maps = [#map12, #map8, #map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%72, %cst_5, %67 : tensor<1x12x128x1xi1>, tensor<1x12x128x128xf32>, tensor<1x12x128x128xf32>) outs(%55 : tensor<1x12x128x128xf32>) {
    ^bb0(%in: i1, %in_40: f32, %in_41: f32, %out: f32):
      %150 = arith.select %in, %in_40, %in_41 : f32
      linalg.yield %150 : f32
    } -> tensor<1x12x128x128xf32>
    %collapsed_27 = tensor.collapse_shape %73 [[0, 1], [2], [3]] : tensor<1x12x128x128xf32> into tensor<12x128x128xf32>
    %collapsed_28 = tensor.collapse_shape %48 [[0, 1], [2], [3]] : tensor<1x12x128x32xf32> into tensor<12x128x32xf32>
    %74 = tensor.empty() : tensor<12x128x32xf32>
    %75 = linalg.fill ins(%cst_0 : f32) outs(%74 : tensor<12x128x32xf32>) -> tensor<12x128x32xf32>
    %76 = linalg.batch_matmul ins(%collapsed_27, %collapsed_28 : tensor<12x128x128xf32>, tensor<12x128x32xf32>) outs(%75 : tensor<12x128x32xf32>) -> tensor<12x128x32xf32>
    %expanded_29 = tensor.expand_shape %76 [[0, 1], [2], [3]] output_shape [1, 12, 128, 32] : tensor<12x128x32xf32> into tensor<1x12x128x32xf32>
    %77 = linalg.generic {indexing_maps = [#map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_29 : tensor<1x12x128x32xf32>) outs(%40 : tensor<1x12x128x32xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %150 = arith.truncf %in : f32 to bf16
      linalg.yield %150 : bf16
    } -> tensor<1x12x128x32xbf16>
    %78 = tensor.empty() : tensor<1x128x12x32xbf16>
    %transposed_30 = linalg.transpose ins(%77 : tensor<1x12x128x32xbf16>) outs(%78 : tensor<1x128x12x32xbf16>) permutation = [0, 2, 1, 3] 
    %collapsed_31 = tensor.collapse_shape %transposed_30 [[0, 1], [2, 3]] : tensor<1x128x12x32xbf16> into tensor<128x384xbf16>
    %79 = tensor.empty() : tensor<384x384xbf16>
    %transposed_32 = linalg.transpose ins(%arg8 : tensor<384x384xbf16>) outs(%79 : tensor<384x384xbf16>) permutation = [1, 0] 
    %80 = tensor.empty() : tensor<384xf32>
    %81 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel"]} ins(%arg9 : tensor<384xbf16>) outs(%80 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %150 = arith.extf %in : bf16 to f32
      linalg.yield %150 : f32
    } -> tensor<384xf32>
    %82 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_31 : tensor<128x384xbf16>) outs(%30 : tensor<128x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %150 = arith.extf %in : bf16 to f32
      linalg.yield %150 : f32
    } -> tensor<128x384xf32>
    %83 = tensor.empty() : tensor<384x384xf32>
    %84 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_32 : tensor<384x384xbf16>) outs(%83 : tensor<384x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %150 = arith.extf %in : bf16 to f32
      linalg.yield %150 : f32
    } -> tensor<384x384xf32>
    %85 = linalg.fill ins(%cst_0 : f32) outs(%30 : tensor<128x384xf32>) -> tensor<128x384xf32>
    %86 = linalg.matmul ins(%82, %84 : tensor<128x384xf32>, tensor<384x384xf32>) outs(%85 : tensor<128x384xf32>) -> tensor<128x384xf32>
    %87 = linalg.generic {indexing_maps = [#map6, #map7, #map6], iterator_types = ["parallel", "parallel"]} ins(%86, %81 : tensor<128x384xf32>, tensor<384xf32>) outs(%30 : tensor<128x384xf32>) {
    ^bb0(%in: f32, %in_40: f32, %out: f32):
      %150 = arith.addf %in, %in_40 : f32
      linalg.yield %150 : f32
    } -> tensor<128x384xf32>
    %88 = tensor.empty() : tensor<128x384xbf16>
    %89 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%87 : tensor<128x384xf32>) outs(%88 : tensor<128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %150 = arith.truncf %in : f32 to bf16
      linalg.yield %150 : bf16
    } -> tensor<128x384xbf16>
    %expanded_33 = tensor.expand_shape %89 [[0, 1], [2]] output_shape [1, 128, 384] : tensor<128x384xbf16> into tensor<1x128x384xbf16>
    %90 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%26, %expanded_33 : tensor<1x128x384xbf16>, tensor<1x128x384xbf16>) outs(%0 : tensor<1x128x384xbf16>) {
    ^bb0(%in: bf16, %in_40: bf16, %out: bf16):
      %150 = arith.addf %in, %in_40 : bf16
      linalg.yield %150 : bf16
    } -> tensor<1x128x384xbf16>
    %91 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%90 : tensor<1x128x384xbf16>) outs(%3 : tensor<1x128x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %150 = arith.extf %in : bf16 to f32
      linalg.yield %150 : f32
    } -> tensor<1x128x384xf32>
    %92 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%91 : tensor<1x128x384xf32>) outs(%5 : tensor<1x128x384xf64>) {
    ^bb0(%in: f32, %out: f64):
      %150 = arith.extf %in : f32 to f64
      linalg.yield %150 : f64
    } -> tensor<1x128x384xf64>
    %93 = linalg.generic {indexing_maps = [#map1, #map3], iterator_types = ["parallel", "parallel", "reduction"]} ins(%92 : tensor<1x128x384xf64>) outs(%8 : tensor<1x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %150 = arith.addf %in, %out : f64
      linalg.yield %150 : f64
    } -> tensor<1x128x1xf64>
    %94 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%93 : tensor<1x128x1xf64>) outs(%7 : tensor<1x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %150 = arith.divf %in, %cst_10 : f64
      linalg.yield %150 : f64
    } -> tensor<1x128x1xf64>
    %95 = linalg.generic {indexing_maps = [#map1, #map3, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%92, %94 : tensor<1x128x384xf64>, tensor<1x128x1xf64>) outs(%5 : tensor<1x128x384xf64>) {
    ^bb0(%in: f64, %in_40: f64, %out: f64):
      %150 = arith.subf %in, %in_40 : f64
      linalg.yield %150 : f64
    } -> tensor<1x128x384xf64>
    %96 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%95, %95 : tensor<1x128x384xf64>, tensor<1x128x384xf64>) outs(%5 : tensor<1x128x384xf64>) {
    ^bb0(%in: f64, %in_40: f64, %out: f64):
      %150 = arith.mulf %in, %in_40 : f64
      linalg.yield %150 : f64
    } -> tensor<1x128x384xf64>
    %97 = linalg.generic {indexing_maps = [#map1, #map3], iterator_types = ["parallel", "parallel", "reduction"]} ins(%96 : tensor<1x128x384xf64>) outs(%8 : tensor<1x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %150 = arith.addf %in, %out : f64
      linalg.yield %150 : f64
    } -> tensor<1x128x1xf64>
    %98 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%97 : tensor<1x128x1xf64>) outs(%7 : tensor<1x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %150 = arith.divf %in, %cst_10 : f64
      linalg.yield %150 : f64
    } -> tensor<1x128x1xf64>
    %99 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%98 : tensor<1x128x1xf64>) outs(%15 : tensor<1x128x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %150 = arith.truncf %in : f64 to f32
      linalg.yield %150 : f32
    } -> tensor<1x128x1xf32>
    %100 = linalg.generic {indexing_maps = [#map1, #map3], iterator_types = ["parallel", "parallel", "reduction"]} ins(%91 : tensor<1x128x384xf32>) outs(%17 : tensor<1x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %150 = arith.addf %in, %out : f32
      linalg.yield %150 : f32
    } -> tensor<1x128x1xf32>
    %101 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%100 : tensor<1x128x1xf32>) outs(%15 : tensor<1x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %150 = arith.divf %in, %cst_11 : f32
      linalg.yield %150 : f32
    } -> tensor<1x128x1xf32>
    %102 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%99 : tensor<1x128x1xf32>) outs(%15 : tensor<1x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %150 = arith.truncf %cst_9 : f64 to f32
      %151 = arith.addf %in, %150 : f32
      linalg.yield %151 : f32
    } -> tensor<1x128x1xf32>
    %103 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%102 : tensor<1x128x1xf32>) outs(%15 : tensor<1x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %150 = math.rsqrt %in : f32
      linalg.yield %150 : f32
    } -> tensor<1x128x1xf32>
    %104 = linalg.generic {indexing_maps = [#map1, #map3, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%91, %101 : tensor<1x128x384xf32>, tensor<1x128x1xf32>) outs(%3 : tensor<1x128x384xf32>) {
    ^bb0(%in: f32, %in_40: f32, %out: f32):
      %150 = arith.subf %in, %in_40 : f32
      linalg.yield %150 : f32
    } -> tensor<1x128x384xf32>
    %105 = linalg.generic {indexing_maps = [#map1, #map3, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%104, %103 : tensor<1x128x384xf32>, tensor<1x128x1xf32>) outs(%3 : tensor<1x128x384xf32>) {
    ^bb0(%in: f32, %in_40: f32, %out: f32):
      %150 = arith.mulf %in, %in_40 : f32
      linalg.yield %150 : f32
    } -> tensor<1x128x384xf32>
    %106 = linalg.generic {indexing_maps = [#map1, #map4, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%105, %arg10 : tensor<1x128x384xf32>, tensor<384xbf16>) outs(%3 : tensor<1x128x384xf32>) {
    ^bb0(%in: f32, %in_40: bf16, %out: f32):
      %150 = arith.extf %in_40 : bf16 to f32
      %151 = arith.mulf %in, %150 : f32
      linalg.yield %151 : f32
    } -> tensor<1x128x384xf32>
    %107 = linalg.generic {indexing_maps = [#map1, #map4, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%106, %arg11 : tensor<1x128x384xf32>, tensor<384xbf16>) outs(%3 : tensor<1x128x384xf32>) {
    ^bb0(%in: f32, %in_40: bf16, %out: f32):
      %150 = arith.extf %in_40 : bf16 to f32
      %151 = arith.addf %in, %150 : f32
      linalg.yield %151 : f32
    } -> tensor<1x128x384xf32>
    %108 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%107 : tensor<1x128x384xf32>) outs(%0 : tensor<1x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %150 = arith.truncf %in : f32 to bf16
      linalg.yield %150 : bf16
    } -> tensor<1x128x384xbf16>
    %collapsed_34 = tensor.collapse_shape %108 [[0, 1], [2]] : tensor<1x128x384xbf16> into tensor<128x384xbf16>
    %109 = tensor.empty() : tensor<384x1536xbf16>
    %transposed_35 = linalg.transpose ins(%arg12 : tensor<1536x384xbf16>) outs(%109 : tensor<384x1536xbf16>) permutation = [1, 0] 
    %110 = tensor.empty() : tensor<1536xf32>
    %111 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel"]} ins(%arg13 : tensor<1536xbf16>) outs(%110 : tensor<1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %150 = arith.extf %in : bf16 to f32
      linalg.yield %150 : f32
    } -> tensor<1536xf32>
    %112 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_34 : tensor<128x384xbf16>) outs(%30 : tensor<128x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %150 = arith.extf %in : bf16 to f32
      linalg.yield %150 : f32
    } -> tensor<128x384xf32>
    %113 = tensor.empty() : tensor<384x1536xf32>
    %114 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_35 : tensor<384x1536xbf16>) outs(%113 : tensor<384x1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %150 = arith.extf %in : bf16 to f32
      linalg.yield %150 : f32
    } -> tensor<384x1536xf32>
    %115 = tensor.empty() : tensor<128x1536xf32>
    %116 = linalg.fill ins(%cst_0 : f32) outs(%115 : tensor<128x1536xf32>) -> tensor<128x1536xf32>
    %117 = linalg.matmul ins(%112, %114 : tensor<128x384xf32>, tensor<384x1536xf32>) outs(%116 : tensor<128x1536xf32>) -> tensor<128x1536xf32>
    %118 = linalg.generic {indexing_maps = [#map6, #map7, #map6], iterator_types = ["parallel", "parallel"]} ins(%117, %111 : tensor<128x1536xf32>, tensor<1536xf32>) outs(%115 : tensor<128x1536xf32>) {
    ^bb0(%in: f32, %in_40: f32, %out: f32):
      %150 = arith.addf %in, %in_40 : f32
      linalg.yield %150 : f32
    } -> tensor<128x1536xf32>
    %119 = tensor.empty() : tensor<128x1536xbf16>
    %120 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%118 : tensor<128x1536xf32>) outs(%119 : tensor<128x1536xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %150 = arith.truncf %in : f32 to bf16
      linalg.yield %150 : bf16
    } -> tensor<128x1536xbf16>
    %expanded_36 = tensor.expand_shape %120 [[0, 1], [2]] output_shape [1, 128, 1536] : tensor<128x1536xbf16> into tensor<1x128x1536xbf16>
    %121 = tensor.empty() : tensor<1x128x1536xbf16>
    %122 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_36 : tensor<1x128x1536xbf16>) outs(%121 : tensor<1x128x1536xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %150 = math.sqrt %cst_3 : bf16
      %151 = arith.divf %in, %150 : bf16
      %152 = math.erf %151 : bf16
      %153 = arith.addf %152, %cst_2 : bf16
      %154 = arith.mulf %153, %cst_4 : bf16
      %155 = arith.mulf %in, %154 : bf16
      linalg.yield %155 : bf16
    } -> tensor<1x128x1536xbf16>
    %collapsed_37 = tensor.collapse_shape %122 [[0, 1], [2]] : tensor<1x128x1536xbf16> into tensor<128x1536xbf16>
    %123 = tensor.empty() : tensor<1536x384xbf16>
    %transposed_38 = linalg.transpose ins(%arg14 : tensor<384x1536xbf16>) outs(%123 : tensor<1536x384xbf16>) permutation = [1, 0] 
    %124 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel"]} ins(%arg15 : tensor<384xbf16>) outs(%80 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %150 = arith.extf %in : bf16 to f32
      linalg.yield %150 : f32
    } -> tensor<384xf32>
    %125 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_37 : tensor<128x1536xbf16>) outs(%115 : tensor<128x1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %150 = arith.extf %in : bf16 to f32
      linalg.yield %150 : f32
    } -> tensor<128x1536xf32>
    %126 = tensor.empty() : tensor<1536x384xf32>
    %127 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_38 : tensor<1536x384xbf16>) outs(%126 : tensor<1536x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %150 = arith.extf %in : bf16 to f32
      linalg.yield %150 : f32
    } -> tensor<1536x384xf32>
    %128 = linalg.matmul ins(%125, %127 : tensor<128x1536xf32>, tensor<1536x384xf32>) outs(%85 : tensor<128x384xf32>) -> tensor<128x384xf32>
    %129 = linalg.generic {indexing_maps = [#map6, #map7, #map6], iterator_types = ["parallel", "parallel"]} ins(%128, %124 : tensor<128x384xf32>, tensor<384xf32>) outs(%30 : tensor<128x384xf32>) {
    ^bb0(%in: f32, %in_40: f32, %out: f32):
      %150 = arith.addf %in, %in_40 : f32
      linalg.yield %150 : f32
    } -> tensor<128x384xf32>
    %130 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%129 : tensor<128x384xf32>) outs(%88 : tensor<128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %150 = arith.truncf %in : f32 to bf16
      linalg.yield %150 : bf16
    } -> tensor<128x384xbf16>
    %expanded_39 = tensor.expand_shape %130 [[0, 1], [2]] output_shape [1, 128, 384] : tensor<128x384xbf16> into tensor<1x128x384xbf16>
    %131 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%108, %expanded_39 : tensor<1x128x384xbf16>, tensor<1x128x384xbf16>) outs(%0 : tensor<1x128x384xbf16>) {
    ^bb0(%in: bf16, %in_40: bf16, %out: bf16):
      %150 = arith.addf %in, %in_40 : bf16
      linalg.yield %150 : bf16
    } -> tensor<1x128x384xbf16>
    %132 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%131 : tensor<1x128x384xbf16>) outs(%3 : tensor<1x128x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %150 = arith.extf %in : bf16 to f32
      linalg.yield %150 : f32
    } -> tensor<1x128x384xf32>
    %133 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%132 : tensor<1x128x384xf32>) outs(%5 : tensor<1x128x384xf64>) {
    ^bb0(%in: f32, %out: f64):
      %150 = arith.extf %in : f32 to f64
      linalg.yield %150 : f64
    } -> tensor<1x128x384xf64>
    %134 = linalg.generic {indexing_maps = [#map1, #map3], iterator_types = ["parallel", "parallel", "reduction"]} ins(%133 : tensor<1x128x384xf64>) outs(%8 : tensor<1x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %150 = arith.addf %in, %out : f64
      linalg.yield %150 : f64
    } -> tensor<1x128x1xf64>
    %135 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%134 : tensor<1x128x1xf64>) outs(%7 : tensor<1x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %150 = arith.divf %in, %cst_10 : f64
      linalg.yield %150 : f64
    } -> tensor<1x128x1xf64>
    %136 = linalg.generic {indexing_maps = [#map1, #map3, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%133, %135 : tensor<1x128x384xf64>, tensor<1x128x1xf64>) outs(%5 : tensor<1x128x384xf64>) {
    ^bb0(%in: f64, %in_40: f64, %out: f64):
      %150 = arith.subf %in, %in_40 : f64
      linalg.yield %150 : f64
    } -> tensor<1x128x384xf64>
    %137 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%136, %136 : tensor<1x128x384xf64>, tensor<1x128x384xf64>) outs(%5 : tensor<1x128x384xf64>) {
    ^bb0(%in: f64, %in_40: f64, %out: f64):
      %150 = arith.mulf %in, %in_40 : f64
      linalg.yield %150 : f64
    } -> tensor<1x128x384xf64>
    %138 = linalg.generic {indexing_maps = [#map1, #map3], iterator_types = ["parallel", "parallel", "reduction"]} ins(%137 : tensor<1x128x384xf64>) outs(%8 : tensor<1x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %150 = arith.addf %in, %out : f64
      linalg.yield %150 : f64
    } -> tensor<1x128x1xf64>
    %139 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%138 : tensor<1x128x1xf64>) outs(%7 : tensor<1x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %150 = arith.divf %in, %cst_10 : f64
      linalg.yield %150 : f64
    } -> tensor<1x128x1xf64>
    %140 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%139 : tensor<1x128x1xf64>) outs(%15 : tensor<1x128x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %150 = arith.truncf %in : f64 to f32
      linalg.yield %150 : f32
    } -> tensor<1x128x1xf32>
    %141 = linalg.generic {indexing_maps = [#map1, #map3], iterator_types = ["parallel", "parallel", "reduction"]} ins(%132 : tensor<1x128x384xf32>) outs(%17 : tensor<1x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %150 = arith.addf %in, %out : f32
      linalg.yield %150 : f32
    } -> tensor<1x128x1xf32>
    %142 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%141 : tensor<1x128x1xf32>) outs(%15 : tensor<1x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %150 = arith.divf %in, %cst_11 : f32
      linalg.yield %150 : f32
    } -> tensor<1x128x1xf32>
    %143 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%140 : tensor<1x128x1xf32>) outs(%15 : tensor<1x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %150 = arith.truncf %cst_9 : f64 to f32
      %151 = arith.addf %in, %150 : f32
      linalg.yield %151 : f32
    } -> tensor<1x128x1xf32>
    %144 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%143 : tensor<1x128x1xf32>) outs(%15 : tensor<1x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %150 = math.rsqrt %in : f32
      linalg.yield %150 : f32
    } -> tensor<1x128x1xf32>
    %145 = linalg.generic {indexing_maps = [#map1, #map3, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%132, %142 : tensor<1x128x384xf32>, tensor<1x128x1xf32>) outs(%3 : tensor<1x128x384xf32>) {
    ^bb0(%in: f32, %in_40: f32, %out: f32):
      %150 = arith.subf %in, %in_40 : f32
      linalg.yield %150 : f32
    } -> tensor<1x128x384xf32>
    %146 = linalg.generic {indexing_maps = [#map1, #map3, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%145, %144 : tensor<1x128x384xf32>, tensor<1x128x1xf32>) outs(%3 : tensor<1x128x384xf32>) {
    ^bb0(%in: f32, %in_40: f32, %out: f32):
      %150 = arith.mulf %in, %in_40 : f32
      linalg.yield %150 : f32
    } -> tensor<1x128x384xf32>
    %147 = linalg.generic {indexing_maps = [#map1, #map4, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%146, %arg16 : tensor<1x128x384xf32>, tensor<384xbf16>) outs(%3 : tensor<1x128x384xf32>) {
    ^bb0(%in: f32, %in_40: bf16, %out: f32):
      %150 = arith.extf %in_40 : bf16 to f32
      %151 = arith.mulf %in, %150 : f32
      linalg.yield %151 : f32
    } -> tensor<1x128x384xf32>
    %148 = linalg.generic {indexing_maps = [#map1, #map4, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%147, %arg17 : tensor<1x128x384xf32>, tensor<384xbf16>) outs(%3 : tensor<1x128x384xf32>) {
    ^bb0(%in: f32, %in_40: bf16, %out: f32):
      %150 = arith.extf %in_40 : bf16 to f32
      %151 = arith.addf %in, %150 : f32
      linalg.yield %151 : f32
    } -> tensor<1x128x384xf32>
    %149 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%148 : tensor<1x128x384xf32>) outs(%0 : tensor<1x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %150 = arith.truncf %in : f32 to bf16
      linalg.yield %150 : bf16
    } -> tensor<1x128x384xbf16>
    return %149 : tensor<1x128x384xbf16>
  }
}
