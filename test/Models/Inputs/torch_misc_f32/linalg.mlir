#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0) -> (d0)>
#map2 = affine_map<(d0) -> ()>
#map3 = affine_map<(d0, d1, d2) -> (0, 0, 0)>
#map4 = affine_map<(d0, d1, d2) -> (d1, 0)>
#map5 = affine_map<(d0, d1, d2) -> (d2)>
#map6 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map7 = affine_map<(d0, d1) -> (0, d1)>
#map8 = affine_map<(d0, d1) -> (d1)>
#map9 = affine_map<(d0, d1) -> (d0)>
#map10 = affine_map<(d0, d1) -> (d0, 0)>
module {
  func.func @main(%arg0: tensor<20x30xf32>, %arg1: tensor<20x10xi64>) -> tensor<20x10xf32> {
    %c20_i64 = arith.constant 20 : i64
    %c-2_i64 = arith.constant -2 : i64
    %c0_i64 = arith.constant 0 : i64
    %c1_i64 = arith.constant 1 : i64
    %c30 = arith.constant 30 : index
    %cst = arith.constant 0.000000e+00 : f32
    %c30_i64 = arith.constant 30 : i64
    %cst_0 = arith.constant 0.000000e+00 : f64
    %cst_1 = arith.constant 0xFF800000 : f32
    %false = arith.constant false
    %cst_2 = arith.constant 1.900000e+01 : f64
    %c29 = arith.constant 29 : index
    %cst_3 = arith.constant 2.000000e+01 : f64
    %cst_4 = arith.constant 1.000000e+00 : f32
    %cst_5 = arith.constant dense<29> : tensor<i64>
    %0 = tensor.empty() : tensor<20x30xf32>
    %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<20x30xf32>) -> tensor<20x30xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<20x30xf32>) outs(%1 : tensor<20x30xf32>) {
    ^bb0(%in: f32, %out: f32):
      %48 = linalg.index 0 : index
      %49 = linalg.index 1 : index
      %50 = arith.subi %c29, %49 : index
      %extracted = tensor.extract %arg0[%48, %50] : tensor<20x30xf32>
      linalg.yield %extracted : f32
    } -> tensor<20x30xf32>
    %3 = tensor.empty() : tensor<20x10xf32>
    %4 = linalg.fill ins(%cst : f32) outs(%3 : tensor<20x10xf32>) -> tensor<20x10xf32>
    %5 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg1 : tensor<20x10xi64>) outs(%4 : tensor<20x10xf32>) {
    ^bb0(%in: i64, %out: f32):
      %48 = linalg.index 0 : index
      %49 = arith.index_cast %in : i64 to index
      %50 = arith.cmpi slt, %49, %c30 : index
      cf.assert %50, "index must be smaller than dim size"
      %51 = arith.cmpi sge, %in, %c0_i64 : i64
      cf.assert %51, "index must be larger or equal to 0"
      %extracted = tensor.extract %2[%48, %49] : tensor<20x30xf32>
      linalg.yield %extracted : f32
    } -> tensor<20x10xf32>
    %extracted_slice = tensor.extract_slice %arg0[0, 27] [20, 3] [1, 1] : tensor<20x30xf32> to tensor<20x3xf32>
    %cast = tensor.cast %extracted_slice : tensor<20x3xf32> to tensor<20x?xf32>
    %extracted_slice_6 = tensor.extract_slice %arg0[0, 0] [20, 27] [1, 1] : tensor<20x30xf32> to tensor<20x27xf32>
    %cast_7 = tensor.cast %extracted_slice_6 : tensor<20x27xf32> to tensor<20x?xf32>
    %concat = tensor.concat dim(1) %cast, %cast_7 : (tensor<20x?xf32>, tensor<20x?xf32>) -> tensor<20x30xf32>
    %extracted_slice_8 = tensor.extract_slice %concat[0, 0] [20, 10] [1, 1] : tensor<20x30xf32> to tensor<20x10xf32>
    %6 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%5, %extracted_slice_8 : tensor<20x10xf32>, tensor<20x10xf32>) outs(%3 : tensor<20x10xf32>) {
    ^bb0(%in: f32, %in_19: f32, %out: f32):
      %48 = arith.addf %in, %in_19 : f32
      linalg.yield %48 : f32
    } -> tensor<20x10xf32>
    %expanded = tensor.expand_shape %arg0 [[0, 1], [2]] output_shape [1, 20, 30] : tensor<20x30xf32> into tensor<1x20x30xf32>
    %7 = tensor.empty() : tensor<34xi64>
    %8 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel"]} outs(%7 : tensor<34xi64>) {
    ^bb0(%out: i64):
      %48 = linalg.index 0 : index
      %49 = arith.index_cast %48 : index to i64
      %50 = arith.addi %49, %c-2_i64 : i64
      linalg.yield %50 : i64
    } -> tensor<34xi64>
    %9 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel"]} ins(%8 : tensor<34xi64>) outs(%7 : tensor<34xi64>) {
    ^bb0(%in: i64, %out: i64):
      %48 = math.absi %in : i64
      linalg.yield %48 : i64
    } -> tensor<34xi64>
    %10 = linalg.generic {indexing_maps = [#map2, #map1, #map1], iterator_types = ["parallel"]} ins(%cst_5, %9 : tensor<i64>, tensor<34xi64>) outs(%7 : tensor<34xi64>) {
    ^bb0(%in: i64, %in_19: i64, %out: i64):
      %48 = arith.subi %in, %in_19 : i64
      linalg.yield %48 : i64
    } -> tensor<34xi64>
    %11 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel"]} ins(%10 : tensor<34xi64>) outs(%7 : tensor<34xi64>) {
    ^bb0(%in: i64, %out: i64):
      %48 = math.absi %in : i64
      linalg.yield %48 : i64
    } -> tensor<34xi64>
    %12 = linalg.generic {indexing_maps = [#map2, #map1, #map1], iterator_types = ["parallel"]} ins(%cst_5, %11 : tensor<i64>, tensor<34xi64>) outs(%7 : tensor<34xi64>) {
    ^bb0(%in: i64, %in_19: i64, %out: i64):
      %48 = arith.subi %in, %in_19 : i64
      linalg.yield %48 : i64
    } -> tensor<34xi64>
    %13 = tensor.empty() : tensor<20xi64>
    %14 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel"]} outs(%13 : tensor<20xi64>) {
    ^bb0(%out: i64):
      %48 = linalg.index 0 : index
      %49 = arith.index_cast %48 : index to i64
      linalg.yield %49 : i64
    } -> tensor<20xi64>
    %expanded_9 = tensor.expand_shape %14 [[0, 1]] output_shape [20, 1] : tensor<20xi64> into tensor<20x1xi64>
    %15 = tensor.empty() : tensor<1xi64>
    %16 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel"]} outs(%15 : tensor<1xi64>) {
    ^bb0(%out: i64):
      linalg.yield %c0_i64 : i64
    } -> tensor<1xi64>
    %expanded_10 = tensor.expand_shape %16 [[0, 1, 2]] output_shape [1, 1, 1] : tensor<1xi64> into tensor<1x1x1xi64>
    %17 = tensor.empty() : tensor<1x20x34xf32>
    %18 = linalg.generic {indexing_maps = [#map3, #map4, #map5, #map6], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_10, %expanded_9, %12 : tensor<1x1x1xi64>, tensor<20x1xi64>, tensor<34xi64>) outs(%17 : tensor<1x20x34xf32>) {
    ^bb0(%in: i64, %in_19: i64, %in_20: i64, %out: f32):
      %48 = arith.cmpi slt, %in, %c0_i64 : i64
      %49 = arith.addi %in, %c1_i64 : i64
      %50 = arith.select %48, %49, %in : i64
      %51 = arith.index_cast %50 : i64 to index
      %52 = arith.cmpi slt, %in_19, %c0_i64 : i64
      %53 = arith.addi %in_19, %c20_i64 : i64
      %54 = arith.select %52, %53, %in_19 : i64
      %55 = arith.index_cast %54 : i64 to index
      %56 = arith.cmpi slt, %in_20, %c0_i64 : i64
      %57 = arith.addi %in_20, %c30_i64 : i64
      %58 = arith.select %56, %57, %in_20 : i64
      %59 = arith.index_cast %58 : i64 to index
      %extracted = tensor.extract %expanded[%51, %55, %59] : tensor<1x20x30xf32>
      linalg.yield %extracted : f32
    } -> tensor<1x20x34xf32>
    %collapsed = tensor.collapse_shape %18 [[0, 1], [2]] : tensor<1x20x34xf32> into tensor<20x34xf32>
    %extracted_slice_11 = tensor.extract_slice %collapsed[0, 0] [20, 10] [1, 1] : tensor<20x34xf32> to tensor<20x10xf32>
    %19 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%6, %extracted_slice_11 : tensor<20x10xf32>, tensor<20x10xf32>) outs(%3 : tensor<20x10xf32>) {
    ^bb0(%in: f32, %in_19: f32, %out: f32):
      %48 = arith.addf %in, %in_19 : f32
      linalg.yield %48 : f32
    } -> tensor<20x10xf32>
    %20 = tensor.empty() : tensor<20x30xf64>
    %21 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<20x30xf32>) outs(%20 : tensor<20x30xf64>) {
    ^bb0(%in: f32, %out: f64):
      %48 = arith.extf %in : f32 to f64
      linalg.yield %48 : f64
    } -> tensor<20x30xf64>
    %22 = tensor.empty() : tensor<1x30xf64>
    %23 = linalg.fill ins(%cst_0 : f64) outs(%22 : tensor<1x30xf64>) -> tensor<1x30xf64>
    %24 = linalg.generic {indexing_maps = [#map, #map7], iterator_types = ["reduction", "parallel"]} ins(%21 : tensor<20x30xf64>) outs(%23 : tensor<1x30xf64>) {
    ^bb0(%in: f64, %out: f64):
      %48 = arith.addf %in, %out : f64
      linalg.yield %48 : f64
    } -> tensor<1x30xf64>
    %25 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%24 : tensor<1x30xf64>) outs(%22 : tensor<1x30xf64>) {
    ^bb0(%in: f64, %out: f64):
      %48 = arith.divf %in, %cst_3 : f64
      linalg.yield %48 : f64
    } -> tensor<1x30xf64>
    %26 = linalg.generic {indexing_maps = [#map, #map7, #map], iterator_types = ["parallel", "parallel"]} ins(%21, %25 : tensor<20x30xf64>, tensor<1x30xf64>) outs(%20 : tensor<20x30xf64>) {
    ^bb0(%in: f64, %in_19: f64, %out: f64):
      %48 = arith.subf %in, %in_19 : f64
      linalg.yield %48 : f64
    } -> tensor<20x30xf64>
    %27 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%26, %26 : tensor<20x30xf64>, tensor<20x30xf64>) outs(%20 : tensor<20x30xf64>) {
    ^bb0(%in: f64, %in_19: f64, %out: f64):
      %48 = arith.mulf %in, %in_19 : f64
      linalg.yield %48 : f64
    } -> tensor<20x30xf64>
    %28 = tensor.empty() : tensor<30xf64>
    %29 = linalg.fill ins(%cst_0 : f64) outs(%28 : tensor<30xf64>) -> tensor<30xf64>
    %30 = linalg.generic {indexing_maps = [#map, #map8], iterator_types = ["reduction", "parallel"]} ins(%27 : tensor<20x30xf64>) outs(%29 : tensor<30xf64>) {
    ^bb0(%in: f64, %out: f64):
      %48 = arith.addf %in, %out : f64
      linalg.yield %48 : f64
    } -> tensor<30xf64>
    %31 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel"]} ins(%30 : tensor<30xf64>) outs(%28 : tensor<30xf64>) {
    ^bb0(%in: f64, %out: f64):
      %48 = arith.divf %in, %cst_2 : f64
      linalg.yield %48 : f64
    } -> tensor<30xf64>
    %32 = tensor.empty() : tensor<30xf32>
    %33 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel"]} ins(%31 : tensor<30xf64>) outs(%32 : tensor<30xf32>) {
    ^bb0(%in: f64, %out: f32):
      %48 = arith.truncf %in : f64 to f32
      linalg.yield %48 : f32
    } -> tensor<30xf32>
    %extracted_slice_12 = tensor.extract_slice %33[0] [10] [1] : tensor<30xf32> to tensor<10xf32>
    %34 = linalg.generic {indexing_maps = [#map, #map8, #map], iterator_types = ["parallel", "parallel"]} ins(%19, %extracted_slice_12 : tensor<20x10xf32>, tensor<10xf32>) outs(%3 : tensor<20x10xf32>) {
    ^bb0(%in: f32, %in_19: f32, %out: f32):
      %48 = arith.addf %in, %in_19 : f32
      linalg.yield %48 : f32
    } -> tensor<20x10xf32>
    %35 = linalg.fill ins(%c0_i64 : i64) outs(%13 : tensor<20xi64>) -> tensor<20xi64>
    %36 = tensor.empty() : tensor<20xf32>
    %37 = linalg.fill ins(%cst_1 : f32) outs(%36 : tensor<20xf32>) -> tensor<20xf32>
    %38:2 = linalg.generic {indexing_maps = [#map, #map9, #map9], iterator_types = ["parallel", "reduction"]} ins(%arg0 : tensor<20x30xf32>) outs(%37, %35 : tensor<20xf32>, tensor<20xi64>) {
    ^bb0(%in: f32, %out: f32, %out_19: i64):
      %48 = linalg.index 1 : index
      %49 = arith.index_cast %48 : index to i64
      %50 = arith.maximumf %in, %out : f32
      %51 = arith.cmpf ogt, %in, %out : f32
      %52 = arith.select %51, %49, %out_19 : i64
      linalg.yield %50, %52 : f32, i64
    } -> (tensor<20xf32>, tensor<20xi64>)
    %expanded_13 = tensor.expand_shape %38#0 [[0, 1]] output_shape [20, 1] : tensor<20xf32> into tensor<20x1xf32>
    %39 = linalg.generic {indexing_maps = [#map, #map10, #map], iterator_types = ["parallel", "parallel"]} ins(%34, %expanded_13 : tensor<20x10xf32>, tensor<20x1xf32>) outs(%3 : tensor<20x10xf32>) {
    ^bb0(%in: f32, %in_19: f32, %out: f32):
      %48 = arith.addf %in, %in_19 : f32
      linalg.yield %48 : f32
    } -> tensor<20x10xf32>
    %40 = tensor.empty() : tensor<20x30xi1>
    %41 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<20x30xf32>) outs(%40 : tensor<20x30xi1>) {
    ^bb0(%in: f32, %out: i1):
      %48 = arith.cmpf ogt, %in, %cst_4 : f32
      linalg.yield %48 : i1
    } -> tensor<20x30xi1>
    %42 = tensor.empty() : tensor<20x1xi1>
    %43 = linalg.fill ins(%false : i1) outs(%42 : tensor<20x1xi1>) -> tensor<20x1xi1>
    %44 = linalg.generic {indexing_maps = [#map, #map10], iterator_types = ["parallel", "reduction"]} ins(%41 : tensor<20x30xi1>) outs(%43 : tensor<20x1xi1>) {
    ^bb0(%in: i1, %out: i1):
      %48 = arith.ori %in, %out : i1
      linalg.yield %48 : i1
    } -> tensor<20x1xi1>
    %45 = linalg.generic {indexing_maps = [#map, #map10, #map], iterator_types = ["parallel", "parallel"]} ins(%39, %44 : tensor<20x10xf32>, tensor<20x1xi1>) outs(%3 : tensor<20x10xf32>) {
    ^bb0(%in: f32, %in_19: i1, %out: f32):
      %48 = arith.uitofp %in_19 : i1 to f32
      %49 = arith.addf %in, %48 : f32
      linalg.yield %49 : f32
    } -> tensor<20x10xf32>
    %46 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<20x30xf32>) outs(%0 : tensor<20x30xf32>) {
    ^bb0(%in: f32, %out: f32):
      %48 = arith.negf %in : f32
      linalg.yield %48 : f32
    } -> tensor<20x30xf32>
    %expanded_14 = tensor.expand_shape %arg0 [[0], [1, 2]] output_shape [20, 30, 1] : tensor<20x30xf32> into tensor<20x30x1xf32>
    %expanded_15 = tensor.expand_shape %46 [[0], [1, 2]] output_shape [20, 30, 1] : tensor<20x30xf32> into tensor<20x30x1xf32>
    %concat_16 = tensor.concat dim(2) %expanded_14, %expanded_15 : (tensor<20x30x1xf32>, tensor<20x30x1xf32>) -> tensor<20x30x2xf32>
    %collapsed_17 = tensor.collapse_shape %concat_16 [[0], [1, 2]] : tensor<20x30x2xf32> into tensor<20x60xf32>
    %extracted_slice_18 = tensor.extract_slice %collapsed_17[0, 5] [20, 10] [1, 1] : tensor<20x60xf32> to tensor<20x10xf32>
    %47 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%45, %extracted_slice_18 : tensor<20x10xf32>, tensor<20x10xf32>) outs(%3 : tensor<20x10xf32>) {
    ^bb0(%in: f32, %in_19: f32, %out: f32):
      %48 = arith.addf %in, %in_19 : f32
      linalg.yield %48 : f32
    } -> tensor<20x10xf32>
    return %47 : tensor<20x10xf32>
  }
}
