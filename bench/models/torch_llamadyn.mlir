#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
#map2 = affine_map<(d0, d1, d2) -> (d2)>
#map3 = affine_map<(d0, d1) -> (d0, d1)>
#map4 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d2, d3)>
#map6 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>
#map7 = affine_map<(d0, d1) -> ()>
#map8 = affine_map<(d0) -> (d0)>
#map9 = affine_map<(d0, d1) -> (0, d1)>
#map10 = affine_map<(d0, d1) -> (d0, 0)>
#map11 = affine_map<(d0, d1, d2, d3) -> ()>
#map12 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map13 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<1x?x4096xbf16>, %arg1: tensor<4096xbf16>, %arg2: tensor<4096x4096xbf16>, %arg3: tensor<1024x4096xbf16>, %arg4: tensor<1024x4096xbf16>, %arg5: tensor<4096x4096xbf16>, %arg6: tensor<4096xbf16>, %arg7: tensor<14336x4096xbf16>, %arg8: tensor<14336x4096xbf16>, %arg9: tensor<4096x14336xbf16>, %arg10: tensor<?x128xbf16>, %arg11: tensor<?x128xbf16>) -> tensor<1x?x4096xbf16> {
    %true = arith.constant true
    %c2_i64 = arith.constant 2 : i64
    %c0_i64 = arith.constant 0 : i64
    %c1_i64 = arith.constant 1 : i64
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %cst = arith.constant 0.000000e+00 : f32
    %c128_i64 = arith.constant 128 : i64
    %c32_i64 = arith.constant 32 : i64
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant 1.000000e+00 : f32
    %cst_2 = arith.constant dense<0xFF80> : tensor<bf16>
    %cst_3 = arith.constant dense<true> : tensor<i1>
    %cst_4 = arith.constant 0.088388347648318447 : f64
    %cst_5 = arith.constant 1.000000e-05 : f64
    %cst_6 = arith.constant 4.096000e+03 : f32
    %c4096_i64 = arith.constant 4096 : i64
    %c1024_i64 = arith.constant 1024 : i64
    %c2 = arith.constant 2 : index
    %dim = tensor.dim %arg0, %c1 : tensor<1x?x4096xbf16>
    %0 = arith.index_cast %dim : index to i64
    %1 = tensor.empty(%dim) : tensor<1x?x4096xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<1x?x4096xbf16>) outs(%1 : tensor<1x?x4096xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %158 = arith.extf %in : bf16 to f32
      linalg.yield %158 : f32
    } -> tensor<1x?x4096xf32>
    %3 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%2 : tensor<1x?x4096xf32>) outs(%1 : tensor<1x?x4096xf32>) {
    ^bb0(%in: f32, %out: f32):
      %158 = math.fpowi %in, %c2_i64 : f32, i64
      linalg.yield %158 : f32
    } -> tensor<1x?x4096xf32>
    %4 = tensor.empty(%dim) : tensor<1x?x1xf32>
    %5 = linalg.fill ins(%cst : f32) outs(%4 : tensor<1x?x1xf32>) -> tensor<1x?x1xf32>
    %6 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%3 : tensor<1x?x4096xf32>) outs(%5 : tensor<1x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %158 = arith.addf %in, %out : f32
      linalg.yield %158 : f32
    } -> tensor<1x?x1xf32>
    %7 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%6 : tensor<1x?x1xf32>) outs(%4 : tensor<1x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %158 = arith.divf %in, %cst_6 : f32
      linalg.yield %158 : f32
    } -> tensor<1x?x1xf32>
    %8 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%7 : tensor<1x?x1xf32>) outs(%4 : tensor<1x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %158 = arith.truncf %cst_5 : f64 to f32
      %159 = arith.addf %in, %158 : f32
      linalg.yield %159 : f32
    } -> tensor<1x?x1xf32>
    %9 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%8 : tensor<1x?x1xf32>) outs(%4 : tensor<1x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %158 = math.rsqrt %in : f32
      linalg.yield %158 : f32
    } -> tensor<1x?x1xf32>
    %10 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%2, %9 : tensor<1x?x4096xf32>, tensor<1x?x1xf32>) outs(%1 : tensor<1x?x4096xf32>) {
    ^bb0(%in: f32, %in_53: f32, %out: f32):
      %158 = arith.mulf %in, %in_53 : f32
      linalg.yield %158 : f32
    } -> tensor<1x?x4096xf32>
    %11 = tensor.empty(%dim) : tensor<1x?x4096xbf16>
    %12 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%10 : tensor<1x?x4096xf32>) outs(%11 : tensor<1x?x4096xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %158 = arith.truncf %in : f32 to bf16
      linalg.yield %158 : bf16
    } -> tensor<1x?x4096xbf16>
    %13 = linalg.generic {indexing_maps = [#map2, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg1, %12 : tensor<4096xbf16>, tensor<1x?x4096xbf16>) outs(%11 : tensor<1x?x4096xbf16>) {
    ^bb0(%in: bf16, %in_53: bf16, %out: bf16):
      %158 = arith.mulf %in, %in_53 : bf16
      linalg.yield %158 : bf16
    } -> tensor<1x?x4096xbf16>
    %14 = tensor.empty() : tensor<4096x4096xbf16>
    %transposed = linalg.transpose ins(%arg2 : tensor<4096x4096xbf16>) outs(%14 : tensor<4096x4096xbf16>) permutation = [1, 0] 
    %collapsed = tensor.collapse_shape %13 [[0, 1], [2]] : tensor<1x?x4096xbf16> into tensor<?x4096xbf16>
    %15 = tensor.empty(%dim) : tensor<?x4096xf32>
    %16 = linalg.fill ins(%cst : f32) outs(%15 : tensor<?x4096xf32>) -> tensor<?x4096xf32>
    %17 = linalg.matmul ins(%collapsed, %transposed : tensor<?x4096xbf16>, tensor<4096x4096xbf16>) outs(%16 : tensor<?x4096xf32>) -> tensor<?x4096xf32>
    %18 = tensor.empty(%dim) : tensor<?x4096xbf16>
    %19 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%17 : tensor<?x4096xf32>) outs(%18 : tensor<?x4096xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %158 = arith.truncf %in : f32 to bf16
      linalg.yield %158 : bf16
    } -> tensor<?x4096xbf16>
    %expanded = tensor.expand_shape %19 [[0, 1], [2]] output_shape [1, %dim, 4096] : tensor<?x4096xbf16> into tensor<1x?x4096xbf16>
    %20 = arith.cmpi slt, %0, %c0_i64 : i64
    %21 = arith.select %20, %c1_i64, %0 : i64
    %22 = arith.extui %20 : i1 to i64
    %23 = arith.addi %22, %c1_i64 : i64
    %24 = arith.muli %21, %c128_i64 : i64
    %25 = arith.cmpi sle, %23, %c1_i64 : i64
    cf.assert %25, "must have at most one inferred (negative) dimension"
    %26 = arith.muli %0, %c4096_i64 : i64
    %27 = arith.divsi %26, %24 : i64
    %28 = arith.select %20, %27, %0 : i64
    %from_elements = tensor.from_elements %c1_i64, %28, %27, %c128_i64 : tensor<4xi64>
    %reshape = tensor.reshape %expanded(%from_elements) : (tensor<1x?x4096xbf16>, tensor<4xi64>) -> tensor<1x?x32x128xbf16>
    %29 = arith.index_cast %28 : i64 to index
    %30 = tensor.empty(%29) : tensor<1x32x?x128xbf16>
    %transposed_7 = linalg.transpose ins(%reshape : tensor<1x?x32x128xbf16>) outs(%30 : tensor<1x32x?x128xbf16>) permutation = [0, 2, 1, 3] 
    %dim_8 = tensor.dim %arg10, %c0 : tensor<?x128xbf16>
    %31 = arith.cmpi eq, %29, %dim_8 : index
    cf.assert %31, "mismatched size for broadcast"
    %32 = linalg.generic {indexing_maps = [#map4, #map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_7, %arg10 : tensor<1x32x?x128xbf16>, tensor<?x128xbf16>) outs(%30 : tensor<1x32x?x128xbf16>) {
    ^bb0(%in: bf16, %in_53: bf16, %out: bf16):
      %158 = arith.mulf %in, %in_53 : bf16
      linalg.yield %158 : bf16
    } -> tensor<1x32x?x128xbf16>
    %extracted_slice = tensor.extract_slice %transposed_7[0, 0, 0, 64] [1, 32, %29, 64] [1, 1, 1, 1] : tensor<1x32x?x128xbf16> to tensor<1x32x?x64xbf16>
    %33 = tensor.empty(%29) : tensor<1x32x?x64xbf16>
    %34 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%extracted_slice : tensor<1x32x?x64xbf16>) outs(%33 : tensor<1x32x?x64xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %158 = arith.negf %in : bf16
      linalg.yield %158 : bf16
    } -> tensor<1x32x?x64xbf16>
    %extracted_slice_9 = tensor.extract_slice %transposed_7[0, 0, 0, 0] [1, 32, %29, 64] [1, 1, 1, 1] : tensor<1x32x?x128xbf16> to tensor<1x32x?x64xbf16>
    %concat = tensor.concat dim(3) %34, %extracted_slice_9 : (tensor<1x32x?x64xbf16>, tensor<1x32x?x64xbf16>) -> tensor<1x32x?x128xbf16>
    %dim_10 = tensor.dim %34, %c2 : tensor<1x32x?x64xbf16>
    %dim_11 = tensor.dim %arg11, %c0 : tensor<?x128xbf16>
    %35 = arith.cmpi eq, %dim_10, %dim_11 : index
    cf.assert %35, "mismatched size for broadcast"
    %36 = tensor.empty(%dim_10) : tensor<1x32x?x128xbf16>
    %37 = linalg.generic {indexing_maps = [#map4, #map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%concat, %arg11 : tensor<1x32x?x128xbf16>, tensor<?x128xbf16>) outs(%36 : tensor<1x32x?x128xbf16>) {
    ^bb0(%in: bf16, %in_53: bf16, %out: bf16):
      %158 = arith.mulf %in, %in_53 : bf16
      linalg.yield %158 : bf16
    } -> tensor<1x32x?x128xbf16>
    %38 = arith.cmpi eq, %29, %dim_10 : index
    cf.assert %38, "mismatched size for broadcast"
    %39 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%32, %37 : tensor<1x32x?x128xbf16>, tensor<1x32x?x128xbf16>) outs(%30 : tensor<1x32x?x128xbf16>) {
    ^bb0(%in: bf16, %in_53: bf16, %out: bf16):
      %158 = arith.addf %in, %in_53 : bf16
      linalg.yield %158 : bf16
    } -> tensor<1x32x?x128xbf16>
    %40 = tensor.empty() : tensor<4096x1024xbf16>
    %transposed_12 = linalg.transpose ins(%arg3 : tensor<1024x4096xbf16>) outs(%40 : tensor<4096x1024xbf16>) permutation = [1, 0] 
    %41 = tensor.empty(%dim) : tensor<?x1024xf32>
    %42 = linalg.fill ins(%cst : f32) outs(%41 : tensor<?x1024xf32>) -> tensor<?x1024xf32>
    %43 = linalg.matmul ins(%collapsed, %transposed_12 : tensor<?x4096xbf16>, tensor<4096x1024xbf16>) outs(%42 : tensor<?x1024xf32>) -> tensor<?x1024xf32>
    %44 = tensor.empty(%dim) : tensor<?x1024xbf16>
    %45 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%43 : tensor<?x1024xf32>) outs(%44 : tensor<?x1024xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %158 = arith.truncf %in : f32 to bf16
      linalg.yield %158 : bf16
    } -> tensor<?x1024xbf16>
    %expanded_13 = tensor.expand_shape %45 [[0, 1], [2]] output_shape [1, %dim, 1024] : tensor<?x1024xbf16> into tensor<1x?x1024xbf16>
    cf.assert %25, "must have at most one inferred (negative) dimension"
    %46 = arith.muli %0, %c1024_i64 : i64
    %47 = arith.divsi %46, %24 : i64
    %48 = arith.select %20, %47, %0 : i64
    %from_elements_14 = tensor.from_elements %c1_i64, %48, %47, %c128_i64 : tensor<4xi64>
    %reshape_15 = tensor.reshape %expanded_13(%from_elements_14) : (tensor<1x?x1024xbf16>, tensor<4xi64>) -> tensor<1x?x8x128xbf16>
    %49 = arith.index_cast %48 : i64 to index
    %50 = tensor.empty(%49) : tensor<1x8x?x128xbf16>
    %transposed_16 = linalg.transpose ins(%reshape_15 : tensor<1x?x8x128xbf16>) outs(%50 : tensor<1x8x?x128xbf16>) permutation = [0, 2, 1, 3] 
    %51 = arith.cmpi eq, %49, %dim_8 : index
    cf.assert %51, "mismatched size for broadcast"
    %52 = linalg.generic {indexing_maps = [#map4, #map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_16, %arg10 : tensor<1x8x?x128xbf16>, tensor<?x128xbf16>) outs(%50 : tensor<1x8x?x128xbf16>) {
    ^bb0(%in: bf16, %in_53: bf16, %out: bf16):
      %158 = arith.mulf %in, %in_53 : bf16
      linalg.yield %158 : bf16
    } -> tensor<1x8x?x128xbf16>
    %extracted_slice_17 = tensor.extract_slice %transposed_16[0, 0, 0, 64] [1, 8, %49, 64] [1, 1, 1, 1] : tensor<1x8x?x128xbf16> to tensor<1x8x?x64xbf16>
    %53 = tensor.empty(%49) : tensor<1x8x?x64xbf16>
    %54 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%extracted_slice_17 : tensor<1x8x?x64xbf16>) outs(%53 : tensor<1x8x?x64xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %158 = arith.negf %in : bf16
      linalg.yield %158 : bf16
    } -> tensor<1x8x?x64xbf16>
    %extracted_slice_18 = tensor.extract_slice %transposed_16[0, 0, 0, 0] [1, 8, %49, 64] [1, 1, 1, 1] : tensor<1x8x?x128xbf16> to tensor<1x8x?x64xbf16>
    %concat_19 = tensor.concat dim(3) %54, %extracted_slice_18 : (tensor<1x8x?x64xbf16>, tensor<1x8x?x64xbf16>) -> tensor<1x8x?x128xbf16>
    %dim_20 = tensor.dim %54, %c2 : tensor<1x8x?x64xbf16>
    %55 = arith.cmpi eq, %dim_20, %dim_11 : index
    cf.assert %55, "mismatched size for broadcast"
    %56 = tensor.empty(%dim_20) : tensor<1x8x?x128xbf16>
    %57 = linalg.generic {indexing_maps = [#map4, #map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%concat_19, %arg11 : tensor<1x8x?x128xbf16>, tensor<?x128xbf16>) outs(%56 : tensor<1x8x?x128xbf16>) {
    ^bb0(%in: bf16, %in_53: bf16, %out: bf16):
      %158 = arith.mulf %in, %in_53 : bf16
      linalg.yield %158 : bf16
    } -> tensor<1x8x?x128xbf16>
    %58 = arith.cmpi eq, %49, %dim_20 : index
    cf.assert %58, "mismatched size for broadcast"
    %59 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%52, %57 : tensor<1x8x?x128xbf16>, tensor<1x8x?x128xbf16>) outs(%50 : tensor<1x8x?x128xbf16>) {
    ^bb0(%in: bf16, %in_53: bf16, %out: bf16):
      %158 = arith.addf %in, %in_53 : bf16
      linalg.yield %158 : bf16
    } -> tensor<1x8x?x128xbf16>
    %transposed_21 = linalg.transpose ins(%arg4 : tensor<1024x4096xbf16>) outs(%40 : tensor<4096x1024xbf16>) permutation = [1, 0] 
    %60 = linalg.matmul ins(%collapsed, %transposed_21 : tensor<?x4096xbf16>, tensor<4096x1024xbf16>) outs(%42 : tensor<?x1024xf32>) -> tensor<?x1024xf32>
    %61 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%60 : tensor<?x1024xf32>) outs(%44 : tensor<?x1024xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %158 = arith.truncf %in : f32 to bf16
      linalg.yield %158 : bf16
    } -> tensor<?x1024xbf16>
    %expanded_22 = tensor.expand_shape %61 [[0, 1], [2]] output_shape [1, %dim, 1024] : tensor<?x1024xbf16> into tensor<1x?x1024xbf16>
    cf.assert %25, "must have at most one inferred (negative) dimension"
    %reshape_23 = tensor.reshape %expanded_22(%from_elements_14) : (tensor<1x?x1024xbf16>, tensor<4xi64>) -> tensor<1x?x8x128xbf16>
    %transposed_24 = linalg.transpose ins(%reshape_23 : tensor<1x?x8x128xbf16>) outs(%50 : tensor<1x8x?x128xbf16>) permutation = [0, 2, 1, 3] 
    %expanded_25 = tensor.expand_shape %59 [[0], [1], [2, 3], [4]] output_shape [1, 8, 1, %49, 128] : tensor<1x8x?x128xbf16> into tensor<1x8x1x?x128xbf16>
    %62 = arith.cmpi sge, %0, %c0_i64 : i64
    cf.assert %62, "unimplemented: dynamic negative broadcast sizes"
    %63 = tensor.empty(%dim) : tensor<1x8x4x?x128xbf16>
    %64 = linalg.generic {indexing_maps = [#map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} outs(%63 : tensor<1x8x4x?x128xbf16>) {
    ^bb0(%out: bf16):
      %158 = linalg.index 1 : index
      %159 = linalg.index 3 : index
      %160 = linalg.index 4 : index
      %161 = arith.cmpi eq, %49, %c1 : index
      %162 = arith.select %161, %c0, %159 : index
      %extracted = tensor.extract %expanded_25[%c0, %158, %c0, %162, %160] : tensor<1x8x1x?x128xbf16>
      linalg.yield %extracted : bf16
    } -> tensor<1x8x4x?x128xbf16>
    %collapsed_26 = tensor.collapse_shape %64 [[0], [1, 2], [3], [4]] : tensor<1x8x4x?x128xbf16> into tensor<1x32x?x128xbf16>
    %65 = tensor.empty(%dim) : tensor<1x32x128x?xbf16>
    %transposed_27 = linalg.transpose ins(%collapsed_26 : tensor<1x32x?x128xbf16>) outs(%65 : tensor<1x32x128x?xbf16>) permutation = [0, 1, 3, 2] 
    cf.assert %62, "unimplemented: dynamic negative broadcast sizes"
    %66 = tensor.empty(%dim) : tensor<1x32x?x128xbf16>
    %67 = linalg.generic {indexing_maps = [#map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%66 : tensor<1x32x?x128xbf16>) {
    ^bb0(%out: bf16):
      %158 = linalg.index 1 : index
      %159 = linalg.index 2 : index
      %160 = linalg.index 3 : index
      %161 = arith.cmpi eq, %29, %c1 : index
      %162 = arith.select %161, %c0, %159 : index
      %extracted = tensor.extract %39[%c0, %158, %162, %160] : tensor<1x32x?x128xbf16>
      linalg.yield %extracted : bf16
    } -> tensor<1x32x?x128xbf16>
    %collapsed_28 = tensor.collapse_shape %67 [[0, 1], [2], [3]] : tensor<1x32x?x128xbf16> into tensor<32x?x128xbf16>
    cf.assert %62, "unimplemented: dynamic negative broadcast sizes"
    %68 = linalg.generic {indexing_maps = [#map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%65 : tensor<1x32x128x?xbf16>) {
    ^bb0(%out: bf16):
      %158 = linalg.index 1 : index
      %159 = linalg.index 2 : index
      %160 = linalg.index 3 : index
      %161 = arith.cmpi eq, %dim, %c1 : index
      %162 = arith.select %161, %c0, %160 : index
      %extracted = tensor.extract %transposed_27[%c0, %158, %159, %162] : tensor<1x32x128x?xbf16>
      linalg.yield %extracted : bf16
    } -> tensor<1x32x128x?xbf16>
    %collapsed_29 = tensor.collapse_shape %68 [[0, 1], [2], [3]] : tensor<1x32x128x?xbf16> into tensor<32x128x?xbf16>
    %69 = tensor.empty(%dim, %dim) : tensor<32x?x?xf32>
    %70 = linalg.fill ins(%cst : f32) outs(%69 : tensor<32x?x?xf32>) -> tensor<32x?x?xf32>
    %71 = linalg.batch_matmul ins(%collapsed_28, %collapsed_29 : tensor<32x?x128xbf16>, tensor<32x128x?xbf16>) outs(%70 : tensor<32x?x?xf32>) -> tensor<32x?x?xf32>
    %72 = tensor.empty(%dim, %dim) : tensor<32x?x?xbf16>
    %73 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%71 : tensor<32x?x?xf32>) outs(%72 : tensor<32x?x?xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %158 = arith.truncf %in : f32 to bf16
      linalg.yield %158 : bf16
    } -> tensor<32x?x?xbf16>
    %74 = arith.muli %0, %c32_i64 : i64
    %75 = arith.select %20, %c32_i64, %74 : i64
    %76 = arith.muli %75, %0 : i64
    %77 = arith.select %20, %c32_i64, %76 : i64
    %78 = arith.select %20, %23, %22 : i64
    %79 = arith.cmpi sle, %78, %c1_i64 : i64
    cf.assert %79, "must have at most one inferred (negative) dimension"
    %80 = arith.muli %74, %0 : i64
    %81 = arith.divsi %80, %77 : i64
    %82 = arith.select %20, %81, %0 : i64
    %from_elements_30 = tensor.from_elements %c1_i64, %c32_i64, %82, %82 : tensor<4xi64>
    %reshape_31 = tensor.reshape %73(%from_elements_30) : (tensor<32x?x?xbf16>, tensor<4xi64>) -> tensor<1x32x?x?xbf16>
    %83 = arith.index_cast %82 : i64 to index
    %84 = tensor.empty(%83, %83) : tensor<1x32x?x?xbf16>
    %85 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%reshape_31 : tensor<1x32x?x?xbf16>) outs(%84 : tensor<1x32x?x?xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %158 = arith.truncf %cst_4 : f64 to bf16
      %159 = arith.mulf %in, %158 : bf16
      linalg.yield %159 : bf16
    } -> tensor<1x32x?x?xbf16>
    %86 = arith.cmpi sge, %0, %c0_i64 : i64
    cf.assert %86, "negative values not allowed in new dimensions"
    cf.assert %86, "negative values not allowed in new dimensions"
    %87 = tensor.empty(%dim, %dim) : tensor<?x?xi1>
    %88 = linalg.generic {indexing_maps = [#map7, #map3], iterator_types = ["parallel", "parallel"]} ins(%cst_3 : tensor<i1>) outs(%87 : tensor<?x?xi1>) {
    ^bb0(%in: i1, %out: i1):
      linalg.yield %in : i1
    } -> tensor<?x?xi1>
    %89 = tensor.empty(%dim) : tensor<?xi64>
    %90 = linalg.generic {indexing_maps = [#map8], iterator_types = ["parallel"]} outs(%89 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %158 = linalg.index 0 : index
      %159 = arith.index_cast %158 : index to i64
      linalg.yield %159 : i64
    } -> tensor<?xi64>
    %expanded_32 = tensor.expand_shape %90 [[0, 1]] output_shape [1, %dim] : tensor<?xi64> into tensor<1x?xi64>
    %expanded_33 = tensor.expand_shape %90 [[0, 1]] output_shape [%dim, 1] : tensor<?xi64> into tensor<?x1xi64>
    %91 = tensor.empty(%dim, %dim) : tensor<?x?xi64>
    %92 = linalg.generic {indexing_maps = [#map9, #map10, #map3], iterator_types = ["parallel", "parallel"]} ins(%expanded_32, %expanded_33 : tensor<1x?xi64>, tensor<?x1xi64>) outs(%91 : tensor<?x?xi64>) {
    ^bb0(%in: i64, %in_53: i64, %out: i64):
      %158 = arith.subi %in, %in_53 : i64
      linalg.yield %158 : i64
    } -> tensor<?x?xi64>
    %93 = tensor.empty(%dim, %dim) : tensor<?x?xi1>
    %94 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%92 : tensor<?x?xi64>) outs(%93 : tensor<?x?xi1>) {
    ^bb0(%in: i64, %out: i1):
      %158 = arith.cmpi sge, %in, %c1_i64 : i64
      linalg.yield %158 : i1
    } -> tensor<?x?xi1>
    cf.assert %true, "mismatched size for broadcast"
    cf.assert %true, "mismatched size for broadcast"
    %95 = linalg.generic {indexing_maps = [#map3, #map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%94, %88 : tensor<?x?xi1>, tensor<?x?xi1>) outs(%93 : tensor<?x?xi1>) {
    ^bb0(%in: i1, %in_53: i1, %out: i1):
      %158 = arith.andi %in, %in_53 : i1
      linalg.yield %158 : i1
    } -> tensor<?x?xi1>
    %96 = arith.cmpi eq, %dim, %83 : index
    cf.assert %96, "mismatched size for broadcast"
    cf.assert %96, "mismatched size for broadcast"
    %97 = tensor.empty(%dim, %dim) : tensor<1x32x?x?xbf16>
    %98 = linalg.generic {indexing_maps = [#map5, #map11, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%95, %cst_2, %85 : tensor<?x?xi1>, tensor<bf16>, tensor<1x32x?x?xbf16>) outs(%97 : tensor<1x32x?x?xbf16>) {
    ^bb0(%in: i1, %in_53: bf16, %in_54: bf16, %out: bf16):
      %158 = arith.select %in, %in_53, %in_54 : bf16
      linalg.yield %158 : bf16
    } -> tensor<1x32x?x?xbf16>
    %99 = tensor.empty(%dim, %dim) : tensor<1x32x?x?xf32>
    %100 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%98 : tensor<1x32x?x?xbf16>) outs(%99 : tensor<1x32x?x?xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %158 = arith.extf %in : bf16 to f32
      linalg.yield %158 : f32
    } -> tensor<1x32x?x?xf32>
    %101 = tensor.empty(%dim) : tensor<1x32x?xi64>
    %102 = linalg.fill ins(%c0_i64 : i64) outs(%101 : tensor<1x32x?xi64>) -> tensor<1x32x?xi64>
    %103 = tensor.empty(%dim) : tensor<1x32x?xf32>
    %104 = linalg.fill ins(%cst_0 : f32) outs(%103 : tensor<1x32x?xf32>) -> tensor<1x32x?xf32>
    %105:2 = linalg.generic {indexing_maps = [#map4, #map12, #map12], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%100 : tensor<1x32x?x?xf32>) outs(%104, %102 : tensor<1x32x?xf32>, tensor<1x32x?xi64>) {
    ^bb0(%in: f32, %out: f32, %out_53: i64):
      %158 = linalg.index 3 : index
      %159 = arith.index_cast %158 : index to i64
      %160 = arith.maximumf %in, %out : f32
      %161 = arith.cmpf ogt, %in, %out : f32
      %162 = arith.select %161, %159, %out_53 : i64
      linalg.yield %160, %162 : f32, i64
    } -> (tensor<1x32x?xf32>, tensor<1x32x?xi64>)
    %expanded_34 = tensor.expand_shape %105#0 [[0], [1], [2, 3]] output_shape [1, 32, %dim, 1] : tensor<1x32x?xf32> into tensor<1x32x?x1xf32>
    %106 = linalg.generic {indexing_maps = [#map4, #map13, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%100, %expanded_34 : tensor<1x32x?x?xf32>, tensor<1x32x?x1xf32>) outs(%99 : tensor<1x32x?x?xf32>) {
    ^bb0(%in: f32, %in_53: f32, %out: f32):
      %158 = arith.subf %in, %in_53 : f32
      linalg.yield %158 : f32
    } -> tensor<1x32x?x?xf32>
    %107 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%106 : tensor<1x32x?x?xf32>) outs(%99 : tensor<1x32x?x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %158 = math.exp %in : f32
      linalg.yield %158 : f32
    } -> tensor<1x32x?x?xf32>
    %108 = tensor.empty(%dim) : tensor<1x32x?x1xf32>
    %109 = linalg.fill ins(%cst : f32) outs(%108 : tensor<1x32x?x1xf32>) -> tensor<1x32x?x1xf32>
    %110 = linalg.generic {indexing_maps = [#map4, #map13], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%107 : tensor<1x32x?x?xf32>) outs(%109 : tensor<1x32x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %158 = arith.addf %in, %out : f32
      linalg.yield %158 : f32
    } -> tensor<1x32x?x1xf32>
    %111 = linalg.generic {indexing_maps = [#map4, #map13, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%107, %110 : tensor<1x32x?x?xf32>, tensor<1x32x?x1xf32>) outs(%99 : tensor<1x32x?x?xf32>) {
    ^bb0(%in: f32, %in_53: f32, %out: f32):
      %158 = arith.divf %in, %in_53 : f32
      linalg.yield %158 : f32
    } -> tensor<1x32x?x?xf32>
    %112 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%111 : tensor<1x32x?x?xf32>) outs(%97 : tensor<1x32x?x?xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %158 = arith.truncf %in : f32 to bf16
      linalg.yield %158 : bf16
    } -> tensor<1x32x?x?xbf16>
    %expanded_35 = tensor.expand_shape %transposed_24 [[0], [1], [2, 3], [4]] output_shape [1, 8, 1, %49, 128] : tensor<1x8x?x128xbf16> into tensor<1x8x1x?x128xbf16>
    cf.assert %62, "unimplemented: dynamic negative broadcast sizes"
    %113 = linalg.generic {indexing_maps = [#map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} outs(%63 : tensor<1x8x4x?x128xbf16>) {
    ^bb0(%out: bf16):
      %158 = linalg.index 1 : index
      %159 = linalg.index 3 : index
      %160 = linalg.index 4 : index
      %161 = arith.cmpi eq, %49, %c1 : index
      %162 = arith.select %161, %c0, %159 : index
      %extracted = tensor.extract %expanded_35[%c0, %158, %c0, %162, %160] : tensor<1x8x1x?x128xbf16>
      linalg.yield %extracted : bf16
    } -> tensor<1x8x4x?x128xbf16>
    %collapsed_36 = tensor.collapse_shape %113 [[0], [1, 2], [3], [4]] : tensor<1x8x4x?x128xbf16> into tensor<1x32x?x128xbf16>
    cf.assert %62, "unimplemented: dynamic negative broadcast sizes"
    cf.assert %62, "unimplemented: dynamic negative broadcast sizes"
    %114 = tensor.empty(%dim, %dim) : tensor<1x32x?x?xbf16>
    %115 = linalg.generic {indexing_maps = [#map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%114 : tensor<1x32x?x?xbf16>) {
    ^bb0(%out: bf16):
      %158 = linalg.index 1 : index
      %159 = linalg.index 2 : index
      %160 = linalg.index 3 : index
      %161 = arith.cmpi eq, %dim, %c1 : index
      %162 = arith.select %161, %c0, %159 : index
      %163 = arith.select %161, %c0, %160 : index
      %extracted = tensor.extract %112[%c0, %158, %162, %163] : tensor<1x32x?x?xbf16>
      linalg.yield %extracted : bf16
    } -> tensor<1x32x?x?xbf16>
    cf.assert %79, "must have at most one inferred (negative) dimension"
    %from_elements_37 = tensor.from_elements %c32_i64, %82, %82 : tensor<3xi64>
    %reshape_38 = tensor.reshape %115(%from_elements_37) : (tensor<1x32x?x?xbf16>, tensor<3xi64>) -> tensor<32x?x?xbf16>
    cf.assert %62, "unimplemented: dynamic negative broadcast sizes"
    %116 = linalg.generic {indexing_maps = [#map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%66 : tensor<1x32x?x128xbf16>) {
    ^bb0(%out: bf16):
      %158 = linalg.index 1 : index
      %159 = linalg.index 2 : index
      %160 = linalg.index 3 : index
      %161 = arith.cmpi eq, %dim, %c1 : index
      %162 = arith.select %161, %c0, %159 : index
      %extracted = tensor.extract %collapsed_36[%c0, %158, %162, %160] : tensor<1x32x?x128xbf16>
      linalg.yield %extracted : bf16
    } -> tensor<1x32x?x128xbf16>
    %collapsed_39 = tensor.collapse_shape %116 [[0, 1], [2], [3]] : tensor<1x32x?x128xbf16> into tensor<32x?x128xbf16>
    %117 = arith.cmpi eq, %82, %0 : i64
    cf.assert %117, "mismatching contracting dimension"
    %118 = tensor.empty(%83) : tensor<32x?x128xf32>
    %119 = linalg.fill ins(%cst : f32) outs(%118 : tensor<32x?x128xf32>) -> tensor<32x?x128xf32>
    %120 = linalg.batch_matmul ins(%reshape_38, %collapsed_39 : tensor<32x?x?xbf16>, tensor<32x?x128xbf16>) outs(%119 : tensor<32x?x128xf32>) -> tensor<32x?x128xf32>
    %121 = tensor.empty(%83) : tensor<32x?x128xbf16>
    %122 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%120 : tensor<32x?x128xf32>) outs(%121 : tensor<32x?x128xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %158 = arith.truncf %in : f32 to bf16
      linalg.yield %158 : bf16
    } -> tensor<32x?x128xbf16>
    %expanded_40 = tensor.expand_shape %122 [[0, 1], [2], [3]] output_shape [1, 32, %83, 128] : tensor<32x?x128xbf16> into tensor<1x32x?x128xbf16>
    %123 = tensor.empty(%83) : tensor<1x?x32x128xbf16>
    %transposed_41 = linalg.transpose ins(%expanded_40 : tensor<1x32x?x128xbf16>) outs(%123 : tensor<1x?x32x128xbf16>) permutation = [0, 2, 1, 3] 
    %transposed_42 = linalg.transpose ins(%arg5 : tensor<4096x4096xbf16>) outs(%14 : tensor<4096x4096xbf16>) permutation = [1, 0] 
    %collapsed_43 = tensor.collapse_shape %transposed_41 [[0, 1], [2, 3]] : tensor<1x?x32x128xbf16> into tensor<?x4096xbf16>
    %124 = tensor.empty(%83) : tensor<?x4096xf32>
    %125 = linalg.fill ins(%cst : f32) outs(%124 : tensor<?x4096xf32>) -> tensor<?x4096xf32>
    %126 = linalg.matmul ins(%collapsed_43, %transposed_42 : tensor<?x4096xbf16>, tensor<4096x4096xbf16>) outs(%125 : tensor<?x4096xf32>) -> tensor<?x4096xf32>
    %127 = tensor.empty(%83) : tensor<?x4096xbf16>
    %128 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%126 : tensor<?x4096xf32>) outs(%127 : tensor<?x4096xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %158 = arith.truncf %in : f32 to bf16
      linalg.yield %158 : bf16
    } -> tensor<?x4096xbf16>
    %expanded_44 = tensor.expand_shape %128 [[0, 1], [2]] output_shape [1, %83, 4096] : tensor<?x4096xbf16> into tensor<1x?x4096xbf16>
    cf.assert %96, "mismatched size for broadcast"
    %129 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %expanded_44 : tensor<1x?x4096xbf16>, tensor<1x?x4096xbf16>) outs(%11 : tensor<1x?x4096xbf16>) {
    ^bb0(%in: bf16, %in_53: bf16, %out: bf16):
      %158 = arith.addf %in, %in_53 : bf16
      linalg.yield %158 : bf16
    } -> tensor<1x?x4096xbf16>
    %130 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%129 : tensor<1x?x4096xbf16>) outs(%1 : tensor<1x?x4096xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %158 = arith.extf %in : bf16 to f32
      linalg.yield %158 : f32
    } -> tensor<1x?x4096xf32>
    %131 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%130 : tensor<1x?x4096xf32>) outs(%1 : tensor<1x?x4096xf32>) {
    ^bb0(%in: f32, %out: f32):
      %158 = math.fpowi %in, %c2_i64 : f32, i64
      linalg.yield %158 : f32
    } -> tensor<1x?x4096xf32>
    %132 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%131 : tensor<1x?x4096xf32>) outs(%5 : tensor<1x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %158 = arith.addf %in, %out : f32
      linalg.yield %158 : f32
    } -> tensor<1x?x1xf32>
    %133 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%132 : tensor<1x?x1xf32>) outs(%4 : tensor<1x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %158 = arith.divf %in, %cst_6 : f32
      linalg.yield %158 : f32
    } -> tensor<1x?x1xf32>
    %134 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%133 : tensor<1x?x1xf32>) outs(%4 : tensor<1x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %158 = arith.truncf %cst_5 : f64 to f32
      %159 = arith.addf %in, %158 : f32
      linalg.yield %159 : f32
    } -> tensor<1x?x1xf32>
    %135 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%134 : tensor<1x?x1xf32>) outs(%4 : tensor<1x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %158 = math.rsqrt %in : f32
      linalg.yield %158 : f32
    } -> tensor<1x?x1xf32>
    %136 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%130, %135 : tensor<1x?x4096xf32>, tensor<1x?x1xf32>) outs(%1 : tensor<1x?x4096xf32>) {
    ^bb0(%in: f32, %in_53: f32, %out: f32):
      %158 = arith.mulf %in, %in_53 : f32
      linalg.yield %158 : f32
    } -> tensor<1x?x4096xf32>
    %137 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%136 : tensor<1x?x4096xf32>) outs(%11 : tensor<1x?x4096xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %158 = arith.truncf %in : f32 to bf16
      linalg.yield %158 : bf16
    } -> tensor<1x?x4096xbf16>
    %138 = linalg.generic {indexing_maps = [#map2, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg6, %137 : tensor<4096xbf16>, tensor<1x?x4096xbf16>) outs(%11 : tensor<1x?x4096xbf16>) {
    ^bb0(%in: bf16, %in_53: bf16, %out: bf16):
      %158 = arith.mulf %in, %in_53 : bf16
      linalg.yield %158 : bf16
    } -> tensor<1x?x4096xbf16>
    %139 = tensor.empty() : tensor<4096x14336xbf16>
    %transposed_45 = linalg.transpose ins(%arg7 : tensor<14336x4096xbf16>) outs(%139 : tensor<4096x14336xbf16>) permutation = [1, 0] 
    %collapsed_46 = tensor.collapse_shape %138 [[0, 1], [2]] : tensor<1x?x4096xbf16> into tensor<?x4096xbf16>
    %140 = tensor.empty(%dim) : tensor<?x14336xf32>
    %141 = linalg.fill ins(%cst : f32) outs(%140 : tensor<?x14336xf32>) -> tensor<?x14336xf32>
    %142 = linalg.matmul ins(%collapsed_46, %transposed_45 : tensor<?x4096xbf16>, tensor<4096x14336xbf16>) outs(%141 : tensor<?x14336xf32>) -> tensor<?x14336xf32>
    %143 = tensor.empty(%dim) : tensor<?x14336xbf16>
    %144 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%142 : tensor<?x14336xf32>) outs(%143 : tensor<?x14336xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %158 = arith.truncf %in : f32 to bf16
      linalg.yield %158 : bf16
    } -> tensor<?x14336xbf16>
    %expanded_47 = tensor.expand_shape %144 [[0, 1], [2]] output_shape [1, %dim, 14336] : tensor<?x14336xbf16> into tensor<1x?x14336xbf16>
    %145 = tensor.empty(%dim) : tensor<1x?x14336xf32>
    %146 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_47 : tensor<1x?x14336xbf16>) outs(%145 : tensor<1x?x14336xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %158 = arith.extf %in : bf16 to f32
      linalg.yield %158 : f32
    } -> tensor<1x?x14336xf32>
    %147 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%146 : tensor<1x?x14336xf32>) outs(%145 : tensor<1x?x14336xf32>) {
    ^bb0(%in: f32, %out: f32):
      %158 = arith.negf %in : f32
      %159 = math.exp %158 : f32
      %160 = arith.addf %159, %cst_1 : f32
      %161 = arith.divf %cst_1, %160 : f32
      linalg.yield %161 : f32
    } -> tensor<1x?x14336xf32>
    %148 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%146, %147 : tensor<1x?x14336xf32>, tensor<1x?x14336xf32>) outs(%145 : tensor<1x?x14336xf32>) {
    ^bb0(%in: f32, %in_53: f32, %out: f32):
      %158 = arith.mulf %in, %in_53 : f32
      linalg.yield %158 : f32
    } -> tensor<1x?x14336xf32>
    %149 = tensor.empty(%dim) : tensor<1x?x14336xbf16>
    %150 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%148 : tensor<1x?x14336xf32>) outs(%149 : tensor<1x?x14336xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %158 = arith.truncf %in : f32 to bf16
      linalg.yield %158 : bf16
    } -> tensor<1x?x14336xbf16>
    %transposed_48 = linalg.transpose ins(%arg8 : tensor<14336x4096xbf16>) outs(%139 : tensor<4096x14336xbf16>) permutation = [1, 0] 
    %151 = linalg.matmul ins(%collapsed_46, %transposed_48 : tensor<?x4096xbf16>, tensor<4096x14336xbf16>) outs(%141 : tensor<?x14336xf32>) -> tensor<?x14336xf32>
    %152 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%151 : tensor<?x14336xf32>) outs(%143 : tensor<?x14336xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %158 = arith.truncf %in : f32 to bf16
      linalg.yield %158 : bf16
    } -> tensor<?x14336xbf16>
    %expanded_49 = tensor.expand_shape %152 [[0, 1], [2]] output_shape [1, %dim, 14336] : tensor<?x14336xbf16> into tensor<1x?x14336xbf16>
    %153 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%150, %expanded_49 : tensor<1x?x14336xbf16>, tensor<1x?x14336xbf16>) outs(%149 : tensor<1x?x14336xbf16>) {
    ^bb0(%in: bf16, %in_53: bf16, %out: bf16):
      %158 = arith.mulf %in, %in_53 : bf16
      linalg.yield %158 : bf16
    } -> tensor<1x?x14336xbf16>
    %154 = tensor.empty() : tensor<14336x4096xbf16>
    %transposed_50 = linalg.transpose ins(%arg9 : tensor<4096x14336xbf16>) outs(%154 : tensor<14336x4096xbf16>) permutation = [1, 0] 
    %collapsed_51 = tensor.collapse_shape %153 [[0, 1], [2]] : tensor<1x?x14336xbf16> into tensor<?x14336xbf16>
    %155 = linalg.matmul ins(%collapsed_51, %transposed_50 : tensor<?x14336xbf16>, tensor<14336x4096xbf16>) outs(%16 : tensor<?x4096xf32>) -> tensor<?x4096xf32>
    %156 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%155 : tensor<?x4096xf32>) outs(%18 : tensor<?x4096xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %158 = arith.truncf %in : f32 to bf16
      linalg.yield %158 : bf16
    } -> tensor<?x4096xbf16>
    %expanded_52 = tensor.expand_shape %156 [[0, 1], [2]] output_shape [1, %dim, 4096] : tensor<?x4096xbf16> into tensor<1x?x4096xbf16>
    %157 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%129, %expanded_52 : tensor<1x?x4096xbf16>, tensor<1x?x4096xbf16>) outs(%11 : tensor<1x?x4096xbf16>) {
    ^bb0(%in: bf16, %in_53: bf16, %out: bf16):
      %158 = arith.addf %in, %in_53 : bf16
      linalg.yield %158 : bf16
    } -> tensor<1x?x4096xbf16>
    return %157 : tensor<1x?x4096xbf16>
  }
}
