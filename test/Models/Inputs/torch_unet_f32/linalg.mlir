#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d1, 0, 0)>
#map3 = affine_map<(d0, d1, d2, d3) -> (d0, d1, 0, d3)>
#map4 = affine_map<(d0, d1, d2, d3) -> (0, d1, d2, d3)>
#map5 = affine_map<(d0) -> (d0)>
#map6 = affine_map<(d0, d1, d2, d3) -> (d0, 0, 0, 0)>
#map7 = affine_map<(d0, d1, d2, d3) -> (d1, 0, 0)>
#map8 = affine_map<(d0, d1, d2, d3) -> (d2, 0)>
#map9 = affine_map<(d0, d1, d2, d3) -> (d3)>
module {
  func.func @main(%arg0: tensor<2x8x4x4xf32>, %arg1: tensor<2x8x8x8xf32>, %arg2: tensor<2x32xf32>, %arg3: tensor<16x16x3x3xf32>, %arg4: tensor<16xf32>, %arg5: tensor<16xf32>, %arg6: tensor<16xf32>, %arg7: tensor<16x32xf32>, %arg8: tensor<16x1x3x3xf32>, %arg9: tensor<16x16x3x3xf32>, %arg10: tensor<16x8x2x2xf32>) -> tensor<2x8x8x8xf32> {
    %c3_i64 = arith.constant 3 : i64
    %c2_i64 = arith.constant 2 : i64
    %c0_i64 = arith.constant 0 : i64
    %c1_i64 = arith.constant 1 : i64
    %cst = arith.constant 1.000000e+00 : f32
    %cst_0 = arith.constant 0.000000e+00 : f32
    %c4_i64 = arith.constant 4 : i64
    %cst_1 = arith.constant 0.000000e+00 : f64
    %cst_2 = arith.constant 1.000000e-05 : f64
    %cst_3 = arith.constant 2.000000e+00 : f32
    %cst_4 = arith.constant 2.560000e+02 : f64
    %cst_5 = arith.constant 2.560000e+02 : f32
    %cst_6 = arith.constant 4.000000e+00 : f32
    %c1 = arith.constant 1 : index
    %cst_7 = arith.constant 5.000000e-01 : f32
    %cst_8 = arith.constant 3.000000e+00 : f32
    %c8_i64 = arith.constant 8 : i64
    %cst_9 = arith.constant dense_resource<torch_tensor_2_16_torch.int64> : tensor<2x16xi64>
    %cst_10 = arith.constant dense_resource<torch_tensor_2_16_torch.int64_1> : tensor<2x16xi64>
    %cst_11 = arith.constant dense_resource<torch_tensor_2_16_torch.int64_2> : tensor<2x16xi64>
    %cst_12 = arith.constant dense_resource<torch_tensor_2_16_torch.int64_3> : tensor<2x16xi64>
    %cst_13 = arith.constant dense_resource<torch_tensor_2_16_torch.int64_4> : tensor<2x16xi64>
    %cst_14 = arith.constant dense_resource<torch_tensor_2_16_torch.int64_5> : tensor<2x16xi64>
    %cst_15 = arith.constant dense_resource<torch_tensor_2_16_torch.int64_6> : tensor<2x16xi64>
    %cst_16 = arith.constant dense_resource<torch_tensor_2_16_torch.int64_7> : tensor<2x16xi64>
    %0 = tensor.empty() : tensor<2x8x8x8xf32>
    %1 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%0 : tensor<2x8x8x8xf32>) {
    ^bb0(%out: f32):
      %93 = linalg.index 0 : index
      %94 = linalg.index 1 : index
      %95 = linalg.index 2 : index
      %96 = linalg.index 3 : index
      %97 = arith.index_cast %95 : index to i64
      %98 = arith.sitofp %97 : i64 to f32
      %99 = arith.divf %98, %cst_3 : f32
      %100 = math.floor %99 : f32
      %101 = arith.maximumf %100, %cst_0 : f32
      %102 = arith.minimumf %101, %cst_8 : f32
      %103 = arith.fptosi %102 : f32 to i64
      %104 = arith.index_cast %103 : i64 to index
      %105 = arith.index_cast %96 : index to i64
      %106 = arith.sitofp %105 : i64 to f32
      %107 = arith.divf %106, %cst_3 : f32
      %108 = math.floor %107 : f32
      %109 = arith.maximumf %108, %cst_0 : f32
      %110 = arith.minimumf %109, %cst_8 : f32
      %111 = arith.fptosi %110 : f32 to i64
      %112 = arith.index_cast %111 : i64 to index
      %extracted = tensor.extract %arg0[%93, %94, %104, %112] : tensor<2x8x4x4xf32>
      linalg.yield %extracted : f32
    } -> tensor<2x8x8x8xf32>
    %concat = tensor.concat dim(1) %1, %arg1 : (tensor<2x8x8x8xf32>, tensor<2x8x8x8xf32>) -> tensor<2x16x8x8xf32>
    %padded = tensor.pad %concat low[0, 0, 1, 1] high[0, 0, 1, 1] {
    ^bb0(%arg11: index, %arg12: index, %arg13: index, %arg14: index):
      tensor.yield %cst_0 : f32
    } : tensor<2x16x8x8xf32> to tensor<2x16x10x10xf32>
    %2 = tensor.empty() : tensor<2x16x8x8xf32>
    %broadcasted = linalg.broadcast ins(%arg4 : tensor<16xf32>) outs(%2 : tensor<2x16x8x8xf32>) dimensions = [0, 2, 3] 
    %3 = linalg.conv_2d_nchw_fchw {dilations = dense<1> : vector<2xi64>, strides = dense<1> : vector<2xi64>} ins(%padded, %arg3 : tensor<2x16x10x10xf32>, tensor<16x16x3x3xf32>) outs(%broadcasted : tensor<2x16x8x8xf32>) -> tensor<2x16x8x8xf32>
    %4 = tensor.empty() : tensor<2x32xf32>
    %5 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg2 : tensor<2x32xf32>) outs(%4 : tensor<2x32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %93 = arith.negf %in : f32
      %94 = math.exp %93 : f32
      %95 = arith.addf %94, %cst : f32
      %96 = arith.divf %cst, %95 : f32
      linalg.yield %96 : f32
    } -> tensor<2x32xf32>
    %6 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg2, %5 : tensor<2x32xf32>, tensor<2x32xf32>) outs(%4 : tensor<2x32xf32>) {
    ^bb0(%in: f32, %in_28: f32, %out: f32):
      %93 = arith.mulf %in, %in_28 : f32
      linalg.yield %93 : f32
    } -> tensor<2x32xf32>
    %7 = tensor.empty() : tensor<32x16xf32>
    %transposed = linalg.transpose ins(%arg7 : tensor<16x32xf32>) outs(%7 : tensor<32x16xf32>) permutation = [1, 0] 
    %8 = tensor.empty() : tensor<2x16xf32>
    %9 = linalg.fill ins(%cst_0 : f32) outs(%8 : tensor<2x16xf32>) -> tensor<2x16xf32>
    %10 = linalg.matmul ins(%6, %transposed : tensor<2x32xf32>, tensor<32x16xf32>) outs(%9 : tensor<2x16xf32>) -> tensor<2x16xf32>
    %expanded = tensor.expand_shape %10 [[0], [1, 2, 3]] output_shape [2, 16, 1, 1] : tensor<2x16xf32> into tensor<2x16x1x1xf32>
    %11 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%3, %expanded : tensor<2x16x8x8xf32>, tensor<2x16x1x1xf32>) outs(%2 : tensor<2x16x8x8xf32>) {
    ^bb0(%in: f32, %in_28: f32, %out: f32):
      %93 = arith.addf %in, %in_28 : f32
      linalg.yield %93 : f32
    } -> tensor<2x16x8x8xf32>
    %collapsed = tensor.collapse_shape %11 [[0], [1], [2, 3]] : tensor<2x16x8x8xf32> into tensor<2x16x64xf32>
    %expanded_17 = tensor.expand_shape %collapsed [[0], [1, 2], [3]] output_shape [2, 4, 4, 64] : tensor<2x16x64xf32> into tensor<2x4x4x64xf32>
    %12 = tensor.empty() : tensor<2x4x4x64xf64>
    %13 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_17 : tensor<2x4x4x64xf32>) outs(%12 : tensor<2x4x4x64xf64>) {
    ^bb0(%in: f32, %out: f64):
      %93 = arith.extf %in : f32 to f64
      linalg.yield %93 : f64
    } -> tensor<2x4x4x64xf64>
    %14 = tensor.empty() : tensor<2x4x1x1xf64>
    %15 = linalg.fill ins(%cst_1 : f64) outs(%14 : tensor<2x4x1x1xf64>) -> tensor<2x4x1x1xf64>
    %16 = linalg.generic {indexing_maps = [#map, #map2], iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%13 : tensor<2x4x4x64xf64>) outs(%15 : tensor<2x4x1x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %93 = arith.addf %in, %out : f64
      linalg.yield %93 : f64
    } -> tensor<2x4x1x1xf64>
    %17 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%16 : tensor<2x4x1x1xf64>) outs(%14 : tensor<2x4x1x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %93 = arith.divf %in, %cst_4 : f64
      linalg.yield %93 : f64
    } -> tensor<2x4x1x1xf64>
    %18 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%13, %17 : tensor<2x4x4x64xf64>, tensor<2x4x1x1xf64>) outs(%12 : tensor<2x4x4x64xf64>) {
    ^bb0(%in: f64, %in_28: f64, %out: f64):
      %93 = arith.subf %in, %in_28 : f64
      linalg.yield %93 : f64
    } -> tensor<2x4x4x64xf64>
    %19 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%18, %18 : tensor<2x4x4x64xf64>, tensor<2x4x4x64xf64>) outs(%12 : tensor<2x4x4x64xf64>) {
    ^bb0(%in: f64, %in_28: f64, %out: f64):
      %93 = arith.mulf %in, %in_28 : f64
      linalg.yield %93 : f64
    } -> tensor<2x4x4x64xf64>
    %20 = linalg.generic {indexing_maps = [#map, #map2], iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%19 : tensor<2x4x4x64xf64>) outs(%15 : tensor<2x4x1x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %93 = arith.addf %in, %out : f64
      linalg.yield %93 : f64
    } -> tensor<2x4x1x1xf64>
    %21 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%20 : tensor<2x4x1x1xf64>) outs(%14 : tensor<2x4x1x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %93 = arith.divf %in, %cst_4 : f64
      linalg.yield %93 : f64
    } -> tensor<2x4x1x1xf64>
    %22 = tensor.empty() : tensor<2x4x1x1xf32>
    %23 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%21 : tensor<2x4x1x1xf64>) outs(%22 : tensor<2x4x1x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %93 = arith.truncf %in : f64 to f32
      linalg.yield %93 : f32
    } -> tensor<2x4x1x1xf32>
    %24 = linalg.fill ins(%cst_0 : f32) outs(%22 : tensor<2x4x1x1xf32>) -> tensor<2x4x1x1xf32>
    %25 = linalg.generic {indexing_maps = [#map, #map2], iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%expanded_17 : tensor<2x4x4x64xf32>) outs(%24 : tensor<2x4x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %93 = arith.addf %in, %out : f32
      linalg.yield %93 : f32
    } -> tensor<2x4x1x1xf32>
    %26 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%25 : tensor<2x4x1x1xf32>) outs(%22 : tensor<2x4x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %93 = arith.divf %in, %cst_5 : f32
      linalg.yield %93 : f32
    } -> tensor<2x4x1x1xf32>
    %27 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%23 : tensor<2x4x1x1xf32>) outs(%22 : tensor<2x4x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %93 = arith.truncf %cst_2 : f64 to f32
      %94 = arith.addf %in, %93 : f32
      linalg.yield %94 : f32
    } -> tensor<2x4x1x1xf32>
    %28 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%27 : tensor<2x4x1x1xf32>) outs(%22 : tensor<2x4x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %93 = math.rsqrt %in : f32
      linalg.yield %93 : f32
    } -> tensor<2x4x1x1xf32>
    %expanded_18 = tensor.expand_shape %arg5 [[0, 1, 2, 3]] output_shape [1, 4, 4, 1] : tensor<16xf32> into tensor<1x4x4x1xf32>
    %29 = tensor.empty() : tensor<2x4x4x1xf32>
    %30 = linalg.generic {indexing_maps = [#map3, #map4, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%28, %expanded_18 : tensor<2x4x1x1xf32>, tensor<1x4x4x1xf32>) outs(%29 : tensor<2x4x4x1xf32>) {
    ^bb0(%in: f32, %in_28: f32, %out: f32):
      %93 = arith.mulf %in, %in_28 : f32
      linalg.yield %93 : f32
    } -> tensor<2x4x4x1xf32>
    %31 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%26 : tensor<2x4x1x1xf32>) outs(%22 : tensor<2x4x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %93 = arith.negf %in : f32
      linalg.yield %93 : f32
    } -> tensor<2x4x1x1xf32>
    %32 = linalg.generic {indexing_maps = [#map3, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%31, %30 : tensor<2x4x1x1xf32>, tensor<2x4x4x1xf32>) outs(%29 : tensor<2x4x4x1xf32>) {
    ^bb0(%in: f32, %in_28: f32, %out: f32):
      %93 = arith.mulf %in, %in_28 : f32
      linalg.yield %93 : f32
    } -> tensor<2x4x4x1xf32>
    %expanded_19 = tensor.expand_shape %arg6 [[0, 1, 2, 3]] output_shape [1, 4, 4, 1] : tensor<16xf32> into tensor<1x4x4x1xf32>
    %33 = linalg.generic {indexing_maps = [#map, #map4, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%32, %expanded_19 : tensor<2x4x4x1xf32>, tensor<1x4x4x1xf32>) outs(%29 : tensor<2x4x4x1xf32>) {
    ^bb0(%in: f32, %in_28: f32, %out: f32):
      %93 = arith.addf %in, %in_28 : f32
      linalg.yield %93 : f32
    } -> tensor<2x4x4x1xf32>
    %34 = linalg.generic {indexing_maps = [#map1, #map1, #map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%cst_9, %cst_10, %cst_11, %cst_12 : tensor<2x16xi64>, tensor<2x16xi64>, tensor<2x16xi64>, tensor<2x16xi64>) outs(%8 : tensor<2x16xf32>) {
    ^bb0(%in: i64, %in_28: i64, %in_29: i64, %in_30: i64, %out: f32):
      %93 = arith.cmpi slt, %in, %c0_i64 : i64
      %94 = arith.addi %in, %c2_i64 : i64
      %95 = arith.select %93, %94, %in : i64
      %96 = arith.index_cast %95 : i64 to index
      %97 = arith.cmpi slt, %in_28, %c0_i64 : i64
      %98 = arith.addi %in_28, %c4_i64 : i64
      %99 = arith.select %97, %98, %in_28 : i64
      %100 = arith.index_cast %99 : i64 to index
      %101 = arith.cmpi slt, %in_29, %c0_i64 : i64
      %102 = arith.addi %in_29, %c4_i64 : i64
      %103 = arith.select %101, %102, %in_29 : i64
      %104 = arith.index_cast %103 : i64 to index
      %105 = arith.cmpi slt, %in_30, %c0_i64 : i64
      %106 = arith.addi %in_30, %c1_i64 : i64
      %107 = arith.select %105, %106, %in_30 : i64
      %108 = arith.index_cast %107 : i64 to index
      %extracted = tensor.extract %30[%96, %100, %104, %108] : tensor<2x4x4x1xf32>
      linalg.yield %extracted : f32
    } -> tensor<2x16xf32>
    %35 = linalg.generic {indexing_maps = [#map1, #map1, #map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%cst_13, %cst_14, %cst_15, %cst_16 : tensor<2x16xi64>, tensor<2x16xi64>, tensor<2x16xi64>, tensor<2x16xi64>) outs(%8 : tensor<2x16xf32>) {
    ^bb0(%in: i64, %in_28: i64, %in_29: i64, %in_30: i64, %out: f32):
      %93 = arith.cmpi slt, %in, %c0_i64 : i64
      %94 = arith.addi %in, %c2_i64 : i64
      %95 = arith.select %93, %94, %in : i64
      %96 = arith.index_cast %95 : i64 to index
      %97 = arith.cmpi slt, %in_28, %c0_i64 : i64
      %98 = arith.addi %in_28, %c4_i64 : i64
      %99 = arith.select %97, %98, %in_28 : i64
      %100 = arith.index_cast %99 : i64 to index
      %101 = arith.cmpi slt, %in_29, %c0_i64 : i64
      %102 = arith.addi %in_29, %c4_i64 : i64
      %103 = arith.select %101, %102, %in_29 : i64
      %104 = arith.index_cast %103 : i64 to index
      %105 = arith.cmpi slt, %in_30, %c0_i64 : i64
      %106 = arith.addi %in_30, %c1_i64 : i64
      %107 = arith.select %105, %106, %in_30 : i64
      %108 = arith.index_cast %107 : i64 to index
      %extracted = tensor.extract %33[%96, %100, %104, %108] : tensor<2x4x4x1xf32>
      linalg.yield %extracted : f32
    } -> tensor<2x16xf32>
    %expanded_20 = tensor.expand_shape %34 [[0], [1, 2, 3]] output_shape [2, 16, 1, 1] : tensor<2x16xf32> into tensor<2x16x1x1xf32>
    %expanded_21 = tensor.expand_shape %35 [[0], [1, 2, 3]] output_shape [2, 16, 1, 1] : tensor<2x16xf32> into tensor<2x16x1x1xf32>
    %36 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%11, %expanded_20 : tensor<2x16x8x8xf32>, tensor<2x16x1x1xf32>) outs(%2 : tensor<2x16x8x8xf32>) {
    ^bb0(%in: f32, %in_28: f32, %out: f32):
      %93 = arith.mulf %in, %in_28 : f32
      linalg.yield %93 : f32
    } -> tensor<2x16x8x8xf32>
    %37 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%36, %expanded_21 : tensor<2x16x8x8xf32>, tensor<2x16x1x1xf32>) outs(%2 : tensor<2x16x8x8xf32>) {
    ^bb0(%in: f32, %in_28: f32, %out: f32):
      %93 = arith.addf %in, %in_28 : f32
      linalg.yield %93 : f32
    } -> tensor<2x16x8x8xf32>
    %38 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%37 : tensor<2x16x8x8xf32>) outs(%2 : tensor<2x16x8x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %93 = arith.negf %in : f32
      %94 = math.exp %93 : f32
      %95 = arith.addf %94, %cst : f32
      %96 = arith.divf %cst, %95 : f32
      linalg.yield %96 : f32
    } -> tensor<2x16x8x8xf32>
    %39 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%37, %38 : tensor<2x16x8x8xf32>, tensor<2x16x8x8xf32>) outs(%2 : tensor<2x16x8x8xf32>) {
    ^bb0(%in: f32, %in_28: f32, %out: f32):
      %93 = arith.mulf %in, %in_28 : f32
      linalg.yield %93 : f32
    } -> tensor<2x16x8x8xf32>
    %padded_22 = tensor.pad %39 low[0, 0, 1, 1] high[0, 0, 1, 1] {
    ^bb0(%arg11: index, %arg12: index, %arg13: index, %arg14: index):
      tensor.yield %cst_0 : f32
    } : tensor<2x16x8x8xf32> to tensor<2x16x10x10xf32>
    %40 = linalg.fill ins(%cst_0 : f32) outs(%2 : tensor<2x16x8x8xf32>) -> tensor<2x16x8x8xf32>
    %collapsed_23 = tensor.collapse_shape %arg8 [[0, 1], [2], [3]] : tensor<16x1x3x3xf32> into tensor<16x3x3xf32>
    %41 = linalg.depthwise_conv_2d_nchw_chw {dilations = dense<1> : vector<2xi64>, strides = dense<1> : vector<2xi64>} ins(%padded_22, %collapsed_23 : tensor<2x16x10x10xf32>, tensor<16x3x3xf32>) outs(%40 : tensor<2x16x8x8xf32>) -> tensor<2x16x8x8xf32>
    %42 = tensor.empty() : tensor<2x16x4x4xf32>
    %43 = linalg.fill ins(%cst_0 : f32) outs(%42 : tensor<2x16x4x4xf32>) -> tensor<2x16x4x4xf32>
    %44 = tensor.empty() : tensor<2x2xf32>
    %45 = linalg.pooling_nchw_sum {dilations = dense<1> : vector<2xi64>, strides = dense<2> : vector<2xi64>} ins(%41, %44 : tensor<2x16x8x8xf32>, tensor<2x2xf32>) outs(%43 : tensor<2x16x4x4xf32>) -> tensor<2x16x4x4xf32>
    %46 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%45 : tensor<2x16x4x4xf32>) outs(%42 : tensor<2x16x4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %93 = arith.divf %in, %cst_6 : f32
      linalg.yield %93 : f32
    } -> tensor<2x16x4x4xf32>
    %padded_24 = tensor.pad %46 low[0, 0, 1, 1] high[0, 0, 1, 1] {
    ^bb0(%arg11: index, %arg12: index, %arg13: index, %arg14: index):
      tensor.yield %cst_0 : f32
    } : tensor<2x16x4x4xf32> to tensor<2x16x6x6xf32>
    %47 = tensor.empty() : tensor<2x16x2x2xf32>
    %48 = linalg.fill ins(%cst_0 : f32) outs(%47 : tensor<2x16x2x2xf32>) -> tensor<2x16x2x2xf32>
    %49 = linalg.conv_2d_nchw_fchw {dilations = dense<1> : vector<2xi64>, strides = dense<2> : vector<2xi64>} ins(%padded_24, %arg9 : tensor<2x16x6x6xf32>, tensor<16x16x3x3xf32>) outs(%48 : tensor<2x16x2x2xf32>) -> tensor<2x16x2x2xf32>
    %50 = tensor.empty() : tensor<8x16x2x2xf32>
    %51 = linalg.fill ins(%cst_0 : f32) outs(%50 : tensor<8x16x2x2xf32>) -> tensor<8x16x2x2xf32>
    %52 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%51 : tensor<8x16x2x2xf32>) {
    ^bb0(%out: f32):
      %93 = linalg.index 0 : index
      %94 = linalg.index 1 : index
      %95 = linalg.index 2 : index
      %96 = linalg.index 3 : index
      %97 = arith.subi %c1, %95 : index
      %98 = arith.subi %c1, %96 : index
      %extracted = tensor.extract %arg10[%94, %93, %97, %98] : tensor<16x8x2x2xf32>
      linalg.yield %extracted : f32
    } -> tensor<8x16x2x2xf32>
    %53 = tensor.empty() : tensor<2x16x5x5xf32>
    %54 = linalg.fill ins(%cst_0 : f32) outs(%53 : tensor<2x16x5x5xf32>) -> tensor<2x16x5x5xf32>
    %inserted_slice = tensor.insert_slice %49 into %54[0, 0, 1, 1] [2, 16, 2, 2] [1, 1, 2, 2] : tensor<2x16x2x2xf32> into tensor<2x16x5x5xf32>
    %55 = tensor.empty() : tensor<2x8x4x4xf32>
    %56 = linalg.fill ins(%cst_0 : f32) outs(%55 : tensor<2x8x4x4xf32>) -> tensor<2x8x4x4xf32>
    %57 = linalg.conv_2d_nchw_fchw {dilations = dense<1> : vector<2xi64>, strides = dense<1> : vector<2xi64>} ins(%inserted_slice, %52 : tensor<2x16x5x5xf32>, tensor<8x16x2x2xf32>) outs(%56 : tensor<2x8x4x4xf32>) -> tensor<2x8x4x4xf32>
    %58 = tensor.empty() : tensor<8xi64>
    %59 = linalg.generic {indexing_maps = [#map5], iterator_types = ["parallel"]} outs(%58 : tensor<8xi64>) {
    ^bb0(%out: i64):
      %93 = linalg.index 0 : index
      %94 = arith.index_cast %93 : index to i64
      linalg.yield %94 : i64
    } -> tensor<8xi64>
    %60 = tensor.empty() : tensor<8xf32>
    %61 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel"]} ins(%59 : tensor<8xi64>) outs(%60 : tensor<8xf32>) {
    ^bb0(%in: i64, %out: f32):
      %93 = arith.sitofp %in : i64 to f32
      linalg.yield %93 : f32
    } -> tensor<8xf32>
    %62 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel"]} ins(%61 : tensor<8xf32>) outs(%60 : tensor<8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %93 = arith.addf %in, %cst_7 : f32
      linalg.yield %93 : f32
    } -> tensor<8xf32>
    %63 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel"]} ins(%62 : tensor<8xf32>) outs(%60 : tensor<8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %93 = arith.mulf %in, %cst_7 : f32
      linalg.yield %93 : f32
    } -> tensor<8xf32>
    %64 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel"]} ins(%63 : tensor<8xf32>) outs(%60 : tensor<8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %93 = arith.subf %in, %cst_7 : f32
      linalg.yield %93 : f32
    } -> tensor<8xf32>
    %65 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel"]} ins(%64 : tensor<8xf32>) outs(%60 : tensor<8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %93 = arith.cmpf ult, %in, %cst_0 : f32
      %94 = arith.select %93, %cst_0, %in : f32
      linalg.yield %94 : f32
    } -> tensor<8xf32>
    %expanded_25 = tensor.expand_shape %65 [[0, 1]] output_shape [8, 1] : tensor<8xf32> into tensor<8x1xf32>
    %66 = tensor.empty() : tensor<8x1xi64>
    %67 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%expanded_25 : tensor<8x1xf32>) outs(%66 : tensor<8x1xi64>) {
    ^bb0(%in: f32, %out: i64):
      %93 = arith.fptosi %in : f32 to i64
      linalg.yield %93 : i64
    } -> tensor<8x1xi64>
    %68 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%67 : tensor<8x1xi64>) outs(%66 : tensor<8x1xi64>) {
    ^bb0(%in: i64, %out: i64):
      %93 = arith.addi %in, %c1_i64 : i64
      linalg.yield %93 : i64
    } -> tensor<8x1xi64>
    %69 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%68 : tensor<8x1xi64>) outs(%66 : tensor<8x1xi64>) {
    ^bb0(%in: i64, %out: i64):
      %93 = arith.minsi %in, %c3_i64 : i64
      linalg.yield %93 : i64
    } -> tensor<8x1xi64>
    %70 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel"]} ins(%65 : tensor<8xf32>) outs(%58 : tensor<8xi64>) {
    ^bb0(%in: f32, %out: i64):
      %93 = arith.fptosi %in : f32 to i64
      linalg.yield %93 : i64
    } -> tensor<8xi64>
    %71 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel"]} ins(%70 : tensor<8xi64>) outs(%58 : tensor<8xi64>) {
    ^bb0(%in: i64, %out: i64):
      %93 = arith.addi %in, %c1_i64 : i64
      linalg.yield %93 : i64
    } -> tensor<8xi64>
    %72 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel"]} ins(%71 : tensor<8xi64>) outs(%58 : tensor<8xi64>) {
    ^bb0(%in: i64, %out: i64):
      %93 = arith.minsi %in, %c3_i64 : i64
      linalg.yield %93 : i64
    } -> tensor<8xi64>
    %expanded_26 = tensor.expand_shape %59 [[0, 1, 2]] output_shape [8, 1, 1] : tensor<8xi64> into tensor<8x1x1xi64>
    %73 = tensor.empty() : tensor<2xi64>
    %74 = linalg.generic {indexing_maps = [#map5], iterator_types = ["parallel"]} outs(%73 : tensor<2xi64>) {
    ^bb0(%out: i64):
      %93 = linalg.index 0 : index
      %94 = arith.index_cast %93 : index to i64
      linalg.yield %94 : i64
    } -> tensor<2xi64>
    %expanded_27 = tensor.expand_shape %74 [[0, 1, 2, 3]] output_shape [2, 1, 1, 1] : tensor<2xi64> into tensor<2x1x1x1xi64>
    %75 = linalg.generic {indexing_maps = [#map6, #map7, #map8, #map9, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_27, %expanded_26, %67, %70 : tensor<2x1x1x1xi64>, tensor<8x1x1xi64>, tensor<8x1xi64>, tensor<8xi64>) outs(%0 : tensor<2x8x8x8xf32>) {
    ^bb0(%in: i64, %in_28: i64, %in_29: i64, %in_30: i64, %out: f32):
      %93 = arith.cmpi slt, %in, %c0_i64 : i64
      %94 = arith.addi %in, %c2_i64 : i64
      %95 = arith.select %93, %94, %in : i64
      %96 = arith.index_cast %95 : i64 to index
      %97 = arith.cmpi slt, %in_28, %c0_i64 : i64
      %98 = arith.addi %in_28, %c8_i64 : i64
      %99 = arith.select %97, %98, %in_28 : i64
      %100 = arith.index_cast %99 : i64 to index
      %101 = arith.cmpi slt, %in_29, %c0_i64 : i64
      %102 = arith.addi %in_29, %c4_i64 : i64
      %103 = arith.select %101, %102, %in_29 : i64
      %104 = arith.index_cast %103 : i64 to index
      %105 = arith.cmpi slt, %in_30, %c0_i64 : i64
      %106 = arith.addi %in_30, %c4_i64 : i64
      %107 = arith.select %105, %106, %in_30 : i64
      %108 = arith.index_cast %107 : i64 to index
      %extracted = tensor.extract %57[%96, %100, %104, %108] : tensor<2x8x4x4xf32>
      linalg.yield %extracted : f32
    } -> tensor<2x8x8x8xf32>
    %76 = linalg.generic {indexing_maps = [#map6, #map7, #map8, #map9, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_27, %expanded_26, %67, %72 : tensor<2x1x1x1xi64>, tensor<8x1x1xi64>, tensor<8x1xi64>, tensor<8xi64>) outs(%0 : tensor<2x8x8x8xf32>) {
    ^bb0(%in: i64, %in_28: i64, %in_29: i64, %in_30: i64, %out: f32):
      %93 = arith.cmpi slt, %in, %c0_i64 : i64
      %94 = arith.addi %in, %c2_i64 : i64
      %95 = arith.select %93, %94, %in : i64
      %96 = arith.index_cast %95 : i64 to index
      %97 = arith.cmpi slt, %in_28, %c0_i64 : i64
      %98 = arith.addi %in_28, %c8_i64 : i64
      %99 = arith.select %97, %98, %in_28 : i64
      %100 = arith.index_cast %99 : i64 to index
      %101 = arith.cmpi slt, %in_29, %c0_i64 : i64
      %102 = arith.addi %in_29, %c4_i64 : i64
      %103 = arith.select %101, %102, %in_29 : i64
      %104 = arith.index_cast %103 : i64 to index
      %105 = arith.cmpi slt, %in_30, %c0_i64 : i64
      %106 = arith.addi %in_30, %c4_i64 : i64
      %107 = arith.select %105, %106, %in_30 : i64
      %108 = arith.index_cast %107 : i64 to index
      %extracted = tensor.extract %57[%96, %100, %104, %108] : tensor<2x8x4x4xf32>
      linalg.yield %extracted : f32
    } -> tensor<2x8x8x8xf32>
    %77 = linalg.generic {indexing_maps = [#map6, #map7, #map8, #map9, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_27, %expanded_26, %69, %70 : tensor<2x1x1x1xi64>, tensor<8x1x1xi64>, tensor<8x1xi64>, tensor<8xi64>) outs(%0 : tensor<2x8x8x8xf32>) {
    ^bb0(%in: i64, %in_28: i64, %in_29: i64, %in_30: i64, %out: f32):
      %93 = arith.cmpi slt, %in, %c0_i64 : i64
      %94 = arith.addi %in, %c2_i64 : i64
      %95 = arith.select %93, %94, %in : i64
      %96 = arith.index_cast %95 : i64 to index
      %97 = arith.cmpi slt, %in_28, %c0_i64 : i64
      %98 = arith.addi %in_28, %c8_i64 : i64
      %99 = arith.select %97, %98, %in_28 : i64
      %100 = arith.index_cast %99 : i64 to index
      %101 = arith.cmpi slt, %in_29, %c0_i64 : i64
      %102 = arith.addi %in_29, %c4_i64 : i64
      %103 = arith.select %101, %102, %in_29 : i64
      %104 = arith.index_cast %103 : i64 to index
      %105 = arith.cmpi slt, %in_30, %c0_i64 : i64
      %106 = arith.addi %in_30, %c4_i64 : i64
      %107 = arith.select %105, %106, %in_30 : i64
      %108 = arith.index_cast %107 : i64 to index
      %extracted = tensor.extract %57[%96, %100, %104, %108] : tensor<2x8x4x4xf32>
      linalg.yield %extracted : f32
    } -> tensor<2x8x8x8xf32>
    %78 = linalg.generic {indexing_maps = [#map6, #map7, #map8, #map9, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_27, %expanded_26, %69, %72 : tensor<2x1x1x1xi64>, tensor<8x1x1xi64>, tensor<8x1xi64>, tensor<8xi64>) outs(%0 : tensor<2x8x8x8xf32>) {
    ^bb0(%in: i64, %in_28: i64, %in_29: i64, %in_30: i64, %out: f32):
      %93 = arith.cmpi slt, %in, %c0_i64 : i64
      %94 = arith.addi %in, %c2_i64 : i64
      %95 = arith.select %93, %94, %in : i64
      %96 = arith.index_cast %95 : i64 to index
      %97 = arith.cmpi slt, %in_28, %c0_i64 : i64
      %98 = arith.addi %in_28, %c8_i64 : i64
      %99 = arith.select %97, %98, %in_28 : i64
      %100 = arith.index_cast %99 : i64 to index
      %101 = arith.cmpi slt, %in_29, %c0_i64 : i64
      %102 = arith.addi %in_29, %c4_i64 : i64
      %103 = arith.select %101, %102, %in_29 : i64
      %104 = arith.index_cast %103 : i64 to index
      %105 = arith.cmpi slt, %in_30, %c0_i64 : i64
      %106 = arith.addi %in_30, %c4_i64 : i64
      %107 = arith.select %105, %106, %in_30 : i64
      %108 = arith.index_cast %107 : i64 to index
      %extracted = tensor.extract %57[%96, %100, %104, %108] : tensor<2x8x4x4xf32>
      linalg.yield %extracted : f32
    } -> tensor<2x8x8x8xf32>
    %79 = linalg.generic {indexing_maps = [#map5, #map5, #map5], iterator_types = ["parallel"]} ins(%65, %70 : tensor<8xf32>, tensor<8xi64>) outs(%60 : tensor<8xf32>) {
    ^bb0(%in: f32, %in_28: i64, %out: f32):
      %93 = arith.sitofp %in_28 : i64 to f32
      %94 = arith.subf %in, %93 : f32
      linalg.yield %94 : f32
    } -> tensor<8xf32>
    %80 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel"]} ins(%79 : tensor<8xf32>) outs(%60 : tensor<8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %93 = arith.cmpf ult, %in, %cst_0 : f32
      %94 = arith.select %93, %cst_0, %in : f32
      %95 = arith.cmpf ugt, %94, %cst : f32
      %96 = arith.select %95, %cst, %94 : f32
      linalg.yield %96 : f32
    } -> tensor<8xf32>
    %81 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%76, %75 : tensor<2x8x8x8xf32>, tensor<2x8x8x8xf32>) outs(%0 : tensor<2x8x8x8xf32>) {
    ^bb0(%in: f32, %in_28: f32, %out: f32):
      %93 = arith.subf %in, %in_28 : f32
      linalg.yield %93 : f32
    } -> tensor<2x8x8x8xf32>
    %82 = linalg.generic {indexing_maps = [#map, #map9, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%81, %80 : tensor<2x8x8x8xf32>, tensor<8xf32>) outs(%0 : tensor<2x8x8x8xf32>) {
    ^bb0(%in: f32, %in_28: f32, %out: f32):
      %93 = arith.mulf %in, %in_28 : f32
      linalg.yield %93 : f32
    } -> tensor<2x8x8x8xf32>
    %83 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%75, %82 : tensor<2x8x8x8xf32>, tensor<2x8x8x8xf32>) outs(%0 : tensor<2x8x8x8xf32>) {
    ^bb0(%in: f32, %in_28: f32, %out: f32):
      %93 = arith.addf %in, %in_28 : f32
      linalg.yield %93 : f32
    } -> tensor<2x8x8x8xf32>
    %84 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%78, %77 : tensor<2x8x8x8xf32>, tensor<2x8x8x8xf32>) outs(%0 : tensor<2x8x8x8xf32>) {
    ^bb0(%in: f32, %in_28: f32, %out: f32):
      %93 = arith.subf %in, %in_28 : f32
      linalg.yield %93 : f32
    } -> tensor<2x8x8x8xf32>
    %85 = linalg.generic {indexing_maps = [#map, #map9, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%84, %80 : tensor<2x8x8x8xf32>, tensor<8xf32>) outs(%0 : tensor<2x8x8x8xf32>) {
    ^bb0(%in: f32, %in_28: f32, %out: f32):
      %93 = arith.mulf %in, %in_28 : f32
      linalg.yield %93 : f32
    } -> tensor<2x8x8x8xf32>
    %86 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%77, %85 : tensor<2x8x8x8xf32>, tensor<2x8x8x8xf32>) outs(%0 : tensor<2x8x8x8xf32>) {
    ^bb0(%in: f32, %in_28: f32, %out: f32):
      %93 = arith.addf %in, %in_28 : f32
      linalg.yield %93 : f32
    } -> tensor<2x8x8x8xf32>
    %87 = tensor.empty() : tensor<8x1xf32>
    %88 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%expanded_25, %67 : tensor<8x1xf32>, tensor<8x1xi64>) outs(%87 : tensor<8x1xf32>) {
    ^bb0(%in: f32, %in_28: i64, %out: f32):
      %93 = arith.sitofp %in_28 : i64 to f32
      %94 = arith.subf %in, %93 : f32
      linalg.yield %94 : f32
    } -> tensor<8x1xf32>
    %89 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%88 : tensor<8x1xf32>) outs(%87 : tensor<8x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %93 = arith.cmpf ult, %in, %cst_0 : f32
      %94 = arith.select %93, %cst_0, %in : f32
      %95 = arith.cmpf ugt, %94, %cst : f32
      %96 = arith.select %95, %cst, %94 : f32
      linalg.yield %96 : f32
    } -> tensor<8x1xf32>
    %90 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%86, %83 : tensor<2x8x8x8xf32>, tensor<2x8x8x8xf32>) outs(%0 : tensor<2x8x8x8xf32>) {
    ^bb0(%in: f32, %in_28: f32, %out: f32):
      %93 = arith.subf %in, %in_28 : f32
      linalg.yield %93 : f32
    } -> tensor<2x8x8x8xf32>
    %91 = linalg.generic {indexing_maps = [#map, #map8, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%90, %89 : tensor<2x8x8x8xf32>, tensor<8x1xf32>) outs(%0 : tensor<2x8x8x8xf32>) {
    ^bb0(%in: f32, %in_28: f32, %out: f32):
      %93 = arith.mulf %in, %in_28 : f32
      linalg.yield %93 : f32
    } -> tensor<2x8x8x8xf32>
    %92 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%83, %91 : tensor<2x8x8x8xf32>, tensor<2x8x8x8xf32>) outs(%0 : tensor<2x8x8x8xf32>) {
    ^bb0(%in: f32, %in_28: f32, %out: f32):
      %93 = arith.addf %in, %in_28 : f32
      linalg.yield %93 : f32
    } -> tensor<2x8x8x8xf32>
    return %92 : tensor<2x8x8x8xf32>
  }
}

{-#
  dialect_resources: {
    builtin: {
      torch_tensor_2_16_torch.int64: "0x0800000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000",
      torch_tensor_2_16_torch.int64_1: "0x0800000000000000000000000000000000000000000000000000000000000000000000000100000000000000010000000000000001000000000000000100000000000000020000000000000002000000000000000200000000000000020000000000000003000000000000000300000000000000030000000000000003000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000001000000000000000100000000000000010000000000000002000000000000000200000000000000020000000000000002000000000000000300000000000000030000000000000003000000000000000300000000000000",
      torch_tensor_2_16_torch.int64_2: "0x0800000000000000000000000100000000000000020000000000000003000000000000000000000000000000010000000000000002000000000000000300000000000000000000000000000001000000000000000200000000000000030000000000000000000000000000000100000000000000020000000000000003000000000000000000000000000000010000000000000002000000000000000300000000000000000000000000000001000000000000000200000000000000030000000000000000000000000000000100000000000000020000000000000003000000000000000000000000000000010000000000000002000000000000000300000000000000",
      torch_tensor_2_16_torch.int64_3: "0x0800000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000",
      torch_tensor_2_16_torch.int64_4: "0x0800000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000",
      torch_tensor_2_16_torch.int64_5: "0x0800000000000000000000000000000000000000000000000000000000000000000000000100000000000000010000000000000001000000000000000100000000000000020000000000000002000000000000000200000000000000020000000000000003000000000000000300000000000000030000000000000003000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000001000000000000000100000000000000010000000000000002000000000000000200000000000000020000000000000002000000000000000300000000000000030000000000000003000000000000000300000000000000",
      torch_tensor_2_16_torch.int64_6: "0x0800000000000000000000000100000000000000020000000000000003000000000000000000000000000000010000000000000002000000000000000300000000000000000000000000000001000000000000000200000000000000030000000000000000000000000000000100000000000000020000000000000003000000000000000000000000000000010000000000000002000000000000000300000000000000000000000000000001000000000000000200000000000000030000000000000000000000000000000100000000000000020000000000000003000000000000000000000000000000010000000000000002000000000000000300000000000000",
      torch_tensor_2_16_torch.int64_7: "0x0800000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000"
    }
  }
#-}
