#map = affine_map<() -> ()>
#map1 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d2, d1, d4)>
#map2 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d3, d1, d4)>
#map3 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3)>
#map4 = affine_map<(d0, d1, d2, d3) -> ()>
#map5 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map6 = affine_map<(d0) -> (d0)>
#map7 = affine_map<(d0) -> ()>
#map8 = affine_map<(d0, d1, d2, d3) -> (d3)>
#map9 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map10 = affine_map<(d0, d1, d2) -> ()>
#map11 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map12 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
#map13 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d4, d1, d2)>
#map14 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d3, d4)>
#map15 = affine_map<(d0, d1, d2, d3) -> (d0, d2, d3, d1)>
module @jit_decode attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<2x64xbf16>, %arg1: tensor<i32>, %arg2: tensor<2x40x2x32xbf16>, %arg3: tensor<2x40x2x32xbf16>, %arg4: tensor<64x64xbf16>, %arg5: tensor<64x64xbf16>, %arg6: tensor<64x64xbf16>) -> (tensor<2x1x2x32xbf16> {jax.result_info = "result[0]"}, tensor<2x40x2x32xbf16> {jax.result_info = "result[1]"}, tensor<2x40x2x32xbf16> {jax.result_info = "result[2]"}, tensor<2x2x2x32xbf16> {jax.result_info = "result[3]"}) {
    %c38 = arith.constant 38 : index
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant -1.000000e+04 : f32
    %c39 = arith.constant 39 : index
    %c0 = arith.constant 0 : index
    %c40_i32 = arith.constant 40 : i32
    %c0_i32 = arith.constant 0 : i32
    %cst_2 = arith.constant 0.000000e+00 : bf16
    %cst_3 = arith.constant dense<0xFF800000> : tensor<f32>
    %cst_4 = arith.constant dense<1.699220e-01> : tensor<bf16>
    %0 = tensor.empty() : tensor<2x64xbf16>
    %1 = linalg.fill ins(%cst_2 : bf16) outs(%0 : tensor<2x64xbf16>) -> tensor<2x64xbf16>
    %2 = linalg.matmul ins(%arg0, %arg5 : tensor<2x64xbf16>, tensor<64x64xbf16>) outs(%1 : tensor<2x64xbf16>) -> tensor<2x64xbf16>
    %expanded = tensor.expand_shape %2 [[0], [1, 2, 3]] output_shape [2, 1, 2, 32] : tensor<2x64xbf16> into tensor<2x1x2x32xbf16>
    %3 = tensor.empty() : tensor<i1>
    %4 = linalg.generic {indexing_maps = [#map, #map], iterator_types = []} ins(%arg1 : tensor<i32>) outs(%3 : tensor<i1>) {
    ^bb0(%in: i32, %out: i1):
      %90 = arith.cmpi slt, %in, %c0_i32 : i32
      linalg.yield %90 : i1
    } -> tensor<i1>
    %5 = tensor.empty() : tensor<i32>
    %6 = linalg.generic {indexing_maps = [#map, #map], iterator_types = []} ins(%arg1 : tensor<i32>) outs(%5 : tensor<i32>) {
    ^bb0(%in: i32, %out: i32):
      %90 = arith.addi %in, %c40_i32 : i32
      linalg.yield %90 : i32
    } -> tensor<i32>
    %7 = tensor.empty() : tensor<i32>
    %8 = linalg.generic {indexing_maps = [#map, #map, #map, #map], iterator_types = []} ins(%4, %6, %arg1 : tensor<i1>, tensor<i32>, tensor<i32>) outs(%7 : tensor<i32>) {
    ^bb0(%in: i1, %in_10: i32, %in_11: i32, %out: i32):
      %90 = arith.select %in, %in_10, %in_11 : i32
      linalg.yield %90 : i32
    } -> tensor<i32>
    %extracted = tensor.extract %8[] : tensor<i32>
    %9 = arith.index_cast %extracted : i32 to index
    %10 = arith.maxsi %9, %c0 : index
    %11 = arith.minsi %10, %c39 : index
    %inserted_slice = tensor.insert_slice %expanded into %arg2[0, %11, 0, 0] [2, 1, 2, 32] [1, 1, 1, 1] : tensor<2x1x2x32xbf16> into tensor<2x40x2x32xbf16>
    %12 = tensor.empty() : tensor<2x64xbf16>
    %13 = linalg.fill ins(%cst_2 : bf16) outs(%12 : tensor<2x64xbf16>) -> tensor<2x64xbf16>
    %14 = linalg.matmul ins(%arg0, %arg6 : tensor<2x64xbf16>, tensor<64x64xbf16>) outs(%13 : tensor<2x64xbf16>) -> tensor<2x64xbf16>
    %expanded_5 = tensor.expand_shape %14 [[0], [1, 2, 3]] output_shape [2, 1, 2, 32] : tensor<2x64xbf16> into tensor<2x1x2x32xbf16>
    %15 = tensor.empty() : tensor<i1>
    %16 = linalg.generic {indexing_maps = [#map, #map], iterator_types = []} ins(%arg1 : tensor<i32>) outs(%15 : tensor<i1>) {
    ^bb0(%in: i32, %out: i1):
      %90 = arith.cmpi slt, %in, %c0_i32 : i32
      linalg.yield %90 : i1
    } -> tensor<i1>
    %17 = tensor.empty() : tensor<i32>
    %18 = linalg.generic {indexing_maps = [#map, #map], iterator_types = []} ins(%arg1 : tensor<i32>) outs(%17 : tensor<i32>) {
    ^bb0(%in: i32, %out: i32):
      %90 = arith.addi %in, %c40_i32 : i32
      linalg.yield %90 : i32
    } -> tensor<i32>
    %19 = tensor.empty() : tensor<i32>
    %20 = linalg.generic {indexing_maps = [#map, #map, #map, #map], iterator_types = []} ins(%16, %18, %arg1 : tensor<i1>, tensor<i32>, tensor<i32>) outs(%19 : tensor<i32>) {
    ^bb0(%in: i1, %in_10: i32, %in_11: i32, %out: i32):
      %90 = arith.select %in, %in_10, %in_11 : i32
      linalg.yield %90 : i32
    } -> tensor<i32>
    %extracted_6 = tensor.extract %20[] : tensor<i32>
    %21 = arith.index_cast %extracted_6 : i32 to index
    %22 = arith.maxsi %21, %c0 : index
    %23 = arith.minsi %22, %c39 : index
    %inserted_slice_7 = tensor.insert_slice %expanded_5 into %arg3[0, %23, 0, 0] [2, 1, 2, 32] [1, 1, 1, 1] : tensor<2x1x2x32xbf16> into tensor<2x40x2x32xbf16>
    %24 = tensor.empty() : tensor<2x64xbf16>
    %25 = linalg.fill ins(%cst_2 : bf16) outs(%24 : tensor<2x64xbf16>) -> tensor<2x64xbf16>
    %26 = linalg.matmul ins(%arg0, %arg4 : tensor<2x64xbf16>, tensor<64x64xbf16>) outs(%25 : tensor<2x64xbf16>) -> tensor<2x64xbf16>
    %expanded_8 = tensor.expand_shape %26 [[0], [1, 2, 3]] output_shape [2, 1, 2, 32] : tensor<2x64xbf16> into tensor<2x1x2x32xbf16>
    %27 = tensor.empty() : tensor<2x2x1x40xbf16>
    %28 = linalg.fill ins(%cst_2 : bf16) outs(%27 : tensor<2x2x1x40xbf16>) -> tensor<2x2x1x40xbf16>
    %29 = linalg.generic {indexing_maps = [#map1, #map2, #map3], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%expanded_8, %inserted_slice : tensor<2x1x2x32xbf16>, tensor<2x40x2x32xbf16>) outs(%28 : tensor<2x2x1x40xbf16>) {
    ^bb0(%in: bf16, %in_10: bf16, %out: bf16):
      %90 = arith.mulf %in, %in_10 : bf16
      %91 = arith.addf %out, %90 : bf16
      linalg.yield %91 : bf16
    } -> tensor<2x2x1x40xbf16>
    %30 = tensor.empty() : tensor<2x2x1x40xbf16>
    %31 = linalg.generic {indexing_maps = [#map4, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%cst_4 : tensor<bf16>) outs(%30 : tensor<2x2x1x40xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<2x2x1x40xbf16>
    %32 = tensor.empty() : tensor<2x2x1x40xbf16>
    %33 = linalg.generic {indexing_maps = [#map5, #map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%29, %31 : tensor<2x2x1x40xbf16>, tensor<2x2x1x40xbf16>) outs(%32 : tensor<2x2x1x40xbf16>) {
    ^bb0(%in: bf16, %in_10: bf16, %out: bf16):
      %90 = arith.mulf %in, %in_10 : bf16
      linalg.yield %90 : bf16
    } -> tensor<2x2x1x40xbf16>
    %34 = tensor.empty() : tensor<40xi32>
    %35 = linalg.generic {indexing_maps = [#map6], iterator_types = ["parallel"]} outs(%34 : tensor<40xi32>) {
    ^bb0(%out: i32):
      %90 = linalg.index 0 : index
      %91 = arith.index_cast %90 : index to i32
      linalg.yield %91 : i32
    } -> tensor<40xi32>
    %36 = tensor.empty() : tensor<40xi32>
    %37 = linalg.generic {indexing_maps = [#map7, #map6], iterator_types = ["parallel"]} ins(%arg1 : tensor<i32>) outs(%36 : tensor<40xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<40xi32>
    %38 = tensor.empty() : tensor<40xi1>
    %39 = linalg.generic {indexing_maps = [#map6, #map6, #map6], iterator_types = ["parallel"]} ins(%35, %37 : tensor<40xi32>, tensor<40xi32>) outs(%38 : tensor<40xi1>) {
    ^bb0(%in: i32, %in_10: i32, %out: i1):
      %90 = arith.cmpi sle, %in, %in_10 : i32
      linalg.yield %90 : i1
    } -> tensor<40xi1>
    %40 = tensor.empty() : tensor<bf16>
    %41 = linalg.generic {indexing_maps = [#map], iterator_types = []} outs(%40 : tensor<bf16>) {
    ^bb0(%out: bf16):
      %90 = arith.truncf %cst_1 : f32 to bf16
      linalg.yield %90 : bf16
    } -> tensor<bf16>
    %42 = tensor.empty() : tensor<2x2x1x40xi1>
    %43 = linalg.generic {indexing_maps = [#map8, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%39 : tensor<40xi1>) outs(%42 : tensor<2x2x1x40xi1>) {
    ^bb0(%in: i1, %out: i1):
      linalg.yield %in : i1
    } -> tensor<2x2x1x40xi1>
    %44 = tensor.empty() : tensor<2x2x1x40xbf16>
    %45 = linalg.generic {indexing_maps = [#map4, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%41 : tensor<bf16>) outs(%44 : tensor<2x2x1x40xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<2x2x1x40xbf16>
    %46 = tensor.empty() : tensor<2x2x1x40xbf16>
    %47 = linalg.generic {indexing_maps = [#map5, #map5, #map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%43, %33, %45 : tensor<2x2x1x40xi1>, tensor<2x2x1x40xbf16>, tensor<2x2x1x40xbf16>) outs(%46 : tensor<2x2x1x40xbf16>) {
    ^bb0(%in: i1, %in_10: bf16, %in_11: bf16, %out: bf16):
      %90 = arith.select %in, %in_10, %in_11 : bf16
      linalg.yield %90 : bf16
    } -> tensor<2x2x1x40xbf16>
    %48 = tensor.empty() : tensor<2x2x1x40xf32>
    %49 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%47 : tensor<2x2x1x40xbf16>) outs(%48 : tensor<2x2x1x40xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %90 = arith.extf %in : bf16 to f32
      linalg.yield %90 : f32
    } -> tensor<2x2x1x40xf32>
    %50 = tensor.empty() : tensor<2x2x1xf32>
    %51 = linalg.fill ins(%cst_0 : f32) outs(%50 : tensor<2x2x1xf32>) -> tensor<2x2x1xf32>
    %52 = linalg.generic {indexing_maps = [#map5, #map9], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%49 : tensor<2x2x1x40xf32>) outs(%51 : tensor<2x2x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %90 = arith.maximumf %out, %in : f32
      linalg.yield %90 : f32
    } -> tensor<2x2x1xf32>
    %53 = tensor.empty() : tensor<2x2x1xf32>
    %54 = linalg.generic {indexing_maps = [#map10, #map11], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_3 : tensor<f32>) outs(%53 : tensor<2x2x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x2x1xf32>
    %55 = tensor.empty() : tensor<2x2x1xf32>
    %56 = linalg.generic {indexing_maps = [#map11, #map11, #map11], iterator_types = ["parallel", "parallel", "parallel"]} ins(%54, %52 : tensor<2x2x1xf32>, tensor<2x2x1xf32>) outs(%55 : tensor<2x2x1xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %90 = arith.maximumf %in, %in_10 : f32
      linalg.yield %90 : f32
    } -> tensor<2x2x1xf32>
    %57 = tensor.empty() : tensor<2x2x1x1xf32>
    %58 = linalg.generic {indexing_maps = [#map9, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%56 : tensor<2x2x1xf32>) outs(%57 : tensor<2x2x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x2x1x1xf32>
    %59 = tensor.empty() : tensor<2x2x1x40xf32>
    %60 = linalg.generic {indexing_maps = [#map12, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%58 : tensor<2x2x1x1xf32>) outs(%59 : tensor<2x2x1x40xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x2x1x40xf32>
    %61 = tensor.empty() : tensor<2x2x1x40xf32>
    %62 = linalg.generic {indexing_maps = [#map5, #map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%49, %60 : tensor<2x2x1x40xf32>, tensor<2x2x1x40xf32>) outs(%61 : tensor<2x2x1x40xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %90 = arith.subf %in, %in_10 : f32
      linalg.yield %90 : f32
    } -> tensor<2x2x1x40xf32>
    %63 = tensor.empty() : tensor<2x2x1x40xf32>
    %64 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%62 : tensor<2x2x1x40xf32>) outs(%63 : tensor<2x2x1x40xf32>) {
    ^bb0(%in: f32, %out: f32):
      %90 = math.exp %in : f32
      linalg.yield %90 : f32
    } -> tensor<2x2x1x40xf32>
    %65 = tensor.empty() : tensor<2x2x1xf32>
    %66 = linalg.fill ins(%cst : f32) outs(%65 : tensor<2x2x1xf32>) -> tensor<2x2x1xf32>
    %67 = linalg.generic {indexing_maps = [#map5, #map9], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%64 : tensor<2x2x1x40xf32>) outs(%66 : tensor<2x2x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %90 = arith.addf %out, %in : f32
      linalg.yield %90 : f32
    } -> tensor<2x2x1xf32>
    %68 = tensor.empty() : tensor<2x2x1x1xf32>
    %69 = linalg.generic {indexing_maps = [#map9, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%67 : tensor<2x2x1xf32>) outs(%68 : tensor<2x2x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x2x1x1xf32>
    %70 = tensor.empty() : tensor<2x2x1x40xf32>
    %71 = linalg.generic {indexing_maps = [#map12, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%69 : tensor<2x2x1x1xf32>) outs(%70 : tensor<2x2x1x40xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x2x1x40xf32>
    %72 = tensor.empty() : tensor<2x2x1x40xf32>
    %73 = linalg.generic {indexing_maps = [#map5, #map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%64, %71 : tensor<2x2x1x40xf32>, tensor<2x2x1x40xf32>) outs(%72 : tensor<2x2x1x40xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %90 = arith.divf %in, %in_10 : f32
      linalg.yield %90 : f32
    } -> tensor<2x2x1x40xf32>
    %74 = tensor.empty() : tensor<2x2x1x40xbf16>
    %75 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%73 : tensor<2x2x1x40xf32>) outs(%74 : tensor<2x2x1x40xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %90 = arith.truncf %in : f32 to bf16
      linalg.yield %90 : bf16
    } -> tensor<2x2x1x40xbf16>
    %76 = tensor.empty() : tensor<2x2x32x1xbf16>
    %77 = linalg.fill ins(%cst_2 : bf16) outs(%76 : tensor<2x2x32x1xbf16>) -> tensor<2x2x32x1xbf16>
    %78 = linalg.generic {indexing_maps = [#map13, #map14, #map3], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%inserted_slice_7, %75 : tensor<2x40x2x32xbf16>, tensor<2x2x1x40xbf16>) outs(%77 : tensor<2x2x32x1xbf16>) {
    ^bb0(%in: bf16, %in_10: bf16, %out: bf16):
      %90 = arith.mulf %in, %in_10 : bf16
      %91 = arith.addf %out, %90 : bf16
      linalg.yield %91 : bf16
    } -> tensor<2x2x32x1xbf16>
    %79 = tensor.empty() : tensor<2x1x2x32xbf16>
    %80 = linalg.generic {indexing_maps = [#map15, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%78 : tensor<2x2x32x1xbf16>) outs(%79 : tensor<2x1x2x32xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<2x1x2x32xbf16>
    %81 = tensor.empty() : tensor<i1>
    %82 = linalg.generic {indexing_maps = [#map, #map], iterator_types = []} ins(%arg1 : tensor<i32>) outs(%81 : tensor<i1>) {
    ^bb0(%in: i32, %out: i1):
      %90 = arith.cmpi slt, %in, %c0_i32 : i32
      linalg.yield %90 : i1
    } -> tensor<i1>
    %83 = tensor.empty() : tensor<i32>
    %84 = linalg.generic {indexing_maps = [#map, #map], iterator_types = []} ins(%arg1 : tensor<i32>) outs(%83 : tensor<i32>) {
    ^bb0(%in: i32, %out: i32):
      %90 = arith.addi %in, %c40_i32 : i32
      linalg.yield %90 : i32
    } -> tensor<i32>
    %85 = tensor.empty() : tensor<i32>
    %86 = linalg.generic {indexing_maps = [#map, #map, #map, #map], iterator_types = []} ins(%82, %84, %arg1 : tensor<i1>, tensor<i32>, tensor<i32>) outs(%85 : tensor<i32>) {
    ^bb0(%in: i1, %in_10: i32, %in_11: i32, %out: i32):
      %90 = arith.select %in, %in_10, %in_11 : i32
      linalg.yield %90 : i32
    } -> tensor<i32>
    %extracted_9 = tensor.extract %86[] : tensor<i32>
    %87 = arith.index_cast %extracted_9 : i32 to index
    %88 = arith.maxsi %87, %c0 : index
    %89 = arith.minsi %88, %c38 : index
    %extracted_slice = tensor.extract_slice %inserted_slice[0, %89, 0, 0] [2, 2, 2, 32] [1, 1, 1, 1] : tensor<2x40x2x32xbf16> to tensor<2x2x2x32xbf16>
    return %80, %inserted_slice, %inserted_slice_7, %extracted_slice : tensor<2x1x2x32xbf16>, tensor<2x40x2x32xbf16>, tensor<2x40x2x32xbf16>, tensor<2x2x2x32xbf16>
  }
}

