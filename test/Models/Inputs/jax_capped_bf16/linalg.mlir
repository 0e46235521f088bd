#map = affine_map<(d0, d1, d2, d3) -> ()>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map2 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d2, d1, d5)>
#map3 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d3, d1, d4, d5)>
#map4 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3, d4)>
#map5 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d4, d3, d2)>
#map6 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>
#map7 = affine_map<(d0, d1, d2, d3, d4) -> ()>
#map8 = affine_map<(d0, d1) -> ()>
#map9 = affine_map<(d0, d1) -> (d0, d1)>
#map10 = affine_map<() -> ()>
#map11 = affine_map<(d0, d1, d2, d3, d4) -> (d3, d4)>
#map12 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3)>
#map13 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, 0)>
#map14 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d5, d1, d2)>
#map15 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d3, d4, d5)>
#map16 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d2, d4, d3, d1)>
module @jit_gemma attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<1x160x2x32xbf16>, %arg1: tensor<1x160x1x32xbf16>, %arg2: tensor<1x160x1x32xbf16>) -> (tensor<1x160x2x32xbf16> {jax.result_info = "result"}) {
    %cst = arith.constant 0.000000e+00 : bf16
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant -2.38197633E+38 : f32
    %cst_2 = arith.constant 0.000000e+00 : f32
    %cst_3 = arith.constant dense<-40> : tensor<i32>
    %cst_4 = arith.constant dense<0> : tensor<i32>
    %cst_5 = arith.constant dense<false> : tensor<i1>
    %cst_6 = arith.constant dense<0xFF800000> : tensor<f32>
    %cst_7 = arith.constant dense<true> : tensor<i1>
    %cst_8 = arith.constant dense<3.000000e+01> : tensor<f32>
    %cst_9 = arith.constant dense<1.767580e-01> : tensor<bf16>
    %0 = tensor.empty() : tensor<1x160x2x32xbf16>
    %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%cst_9 : tensor<bf16>) outs(%0 : tensor<1x160x2x32xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<1x160x2x32xbf16>
    %2 = tensor.empty() : tensor<1x160x2x32xbf16>
    %3 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg0, %1 : tensor<1x160x2x32xbf16>, tensor<1x160x2x32xbf16>) outs(%2 : tensor<1x160x2x32xbf16>) {
    ^bb0(%in: bf16, %in_10: bf16, %out: bf16):
      %90 = arith.mulf %in, %in_10 : bf16
      linalg.yield %90 : bf16
    } -> tensor<1x160x2x32xbf16>
    %expanded = tensor.expand_shape %3 [[0], [1], [2, 3], [4]] output_shape [1, 160, 1, 2, 32] : tensor<1x160x2x32xbf16> into tensor<1x160x1x2x32xbf16>
    %4 = tensor.empty() : tensor<1x1x160x160x2xf32>
    %5 = linalg.fill ins(%cst_2 : f32) outs(%4 : tensor<1x1x160x160x2xf32>) -> tensor<1x1x160x160x2xf32>
    %6 = linalg.generic {indexing_maps = [#map2, #map3, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%arg1, %expanded : tensor<1x160x1x32xbf16>, tensor<1x160x1x2x32xbf16>) outs(%5 : tensor<1x1x160x160x2xf32>) {
    ^bb0(%in: bf16, %in_10: bf16, %out: f32):
      %90 = arith.extf %in : bf16 to f32
      %91 = arith.extf %in_10 : bf16 to f32
      %92 = arith.mulf %90, %91 : f32
      %93 = arith.addf %out, %92 : f32
      linalg.yield %93 : f32
    } -> tensor<1x1x160x160x2xf32>
    %7 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %8 = linalg.generic {indexing_maps = [#map5, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%6 : tensor<1x1x160x160x2xf32>) outs(%7 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x160x160xf32>
    %9 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %10 = linalg.generic {indexing_maps = [#map7, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%cst_8 : tensor<f32>) outs(%9 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x160x160xf32>
    %11 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %12 = linalg.generic {indexing_maps = [#map6, #map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%8, %10 : tensor<1x1x2x160x160xf32>, tensor<1x1x2x160x160xf32>) outs(%11 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %90 = arith.divf %in, %in_10 : f32
      linalg.yield %90 : f32
    } -> tensor<1x1x2x160x160xf32>
    %13 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %14 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%12 : tensor<1x1x2x160x160xf32>) outs(%13 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      %90 = math.tanh %in : f32
      linalg.yield %90 : f32
    } -> tensor<1x1x2x160x160xf32>
    %15 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %16 = linalg.generic {indexing_maps = [#map7, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%cst_8 : tensor<f32>) outs(%15 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x160x160xf32>
    %17 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %18 = linalg.generic {indexing_maps = [#map6, #map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%16, %14 : tensor<1x1x2x160x160xf32>, tensor<1x1x2x160x160xf32>) outs(%17 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %90 = arith.mulf %in, %in_10 : f32
      linalg.yield %90 : f32
    } -> tensor<1x1x2x160x160xf32>
    %19 = tensor.empty() : tensor<160x160xi1>
    %20 = linalg.generic {indexing_maps = [#map8, #map9], iterator_types = ["parallel", "parallel"]} ins(%cst_7 : tensor<i1>) outs(%19 : tensor<160x160xi1>) {
    ^bb0(%in: i1, %out: i1):
      linalg.yield %in : i1
    } -> tensor<160x160xi1>
    %21 = tensor.empty() : tensor<160x160xi32>
    %22 = linalg.generic {indexing_maps = [#map9], iterator_types = ["parallel", "parallel"]} outs(%21 : tensor<160x160xi32>) {
    ^bb0(%out: i32):
      %90 = linalg.index 0 : index
      %91 = arith.index_cast %90 : index to i32
      linalg.yield %91 : i32
    } -> tensor<160x160xi32>
    %23 = tensor.empty() : tensor<160x160xi32>
    %24 = linalg.generic {indexing_maps = [#map8, #map9], iterator_types = ["parallel", "parallel"]} ins(%cst_4 : tensor<i32>) outs(%23 : tensor<160x160xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<160x160xi32>
    %25 = tensor.empty() : tensor<160x160xi32>
    %26 = linalg.generic {indexing_maps = [#map9, #map9, #map9], iterator_types = ["parallel", "parallel"]} ins(%22, %24 : tensor<160x160xi32>, tensor<160x160xi32>) outs(%25 : tensor<160x160xi32>) {
    ^bb0(%in: i32, %in_10: i32, %out: i32):
      %90 = arith.addi %in, %in_10 : i32
      linalg.yield %90 : i32
    } -> tensor<160x160xi32>
    %27 = tensor.empty() : tensor<160x160xi32>
    %28 = linalg.generic {indexing_maps = [#map9], iterator_types = ["parallel", "parallel"]} outs(%27 : tensor<160x160xi32>) {
    ^bb0(%out: i32):
      %90 = linalg.index 1 : index
      %91 = arith.index_cast %90 : index to i32
      linalg.yield %91 : i32
    } -> tensor<160x160xi32>
    %29 = tensor.empty() : tensor<160x160xi1>
    %30 = linalg.generic {indexing_maps = [#map9, #map9, #map9], iterator_types = ["parallel", "parallel"]} ins(%26, %28 : tensor<160x160xi32>, tensor<160x160xi32>) outs(%29 : tensor<160x160xi1>) {
    ^bb0(%in: i32, %in_10: i32, %out: i1):
      %90 = arith.cmpi sge, %in, %in_10 : i32
      linalg.yield %90 : i1
    } -> tensor<160x160xi1>
    %31 = tensor.empty() : tensor<160x160xi1>
    %32 = linalg.generic {indexing_maps = [#map8, #map9], iterator_types = ["parallel", "parallel"]} ins(%cst_5 : tensor<i1>) outs(%31 : tensor<160x160xi1>) {
    ^bb0(%in: i1, %out: i1):
      linalg.yield %in : i1
    } -> tensor<160x160xi1>
    %33 = tensor.empty() : tensor<160x160xi1>
    %34 = linalg.generic {indexing_maps = [#map9, #map9, #map9, #map9], iterator_types = ["parallel", "parallel"]} ins(%30, %20, %32 : tensor<160x160xi1>, tensor<160x160xi1>, tensor<160x160xi1>) outs(%33 : tensor<160x160xi1>) {
    ^bb0(%in: i1, %in_10: i1, %in_11: i1, %out: i1):
      %90 = arith.select %in, %in_10, %in_11 : i1
      linalg.yield %90 : i1
    } -> tensor<160x160xi1>
    %35 = tensor.empty() : tensor<160x160xi32>
    %36 = linalg.generic {indexing_maps = [#map9], iterator_types = ["parallel", "parallel"]} outs(%35 : tensor<160x160xi32>) {
    ^bb0(%out: i32):
      %90 = linalg.index 0 : index
      %91 = arith.index_cast %90 : index to i32
      linalg.yield %91 : i32
    } -> tensor<160x160xi32>
    %37 = tensor.empty() : tensor<160x160xi32>
    %38 = linalg.generic {indexing_maps = [#map8, #map9], iterator_types = ["parallel", "parallel"]} ins(%cst_3 : tensor<i32>) outs(%37 : tensor<160x160xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<160x160xi32>
    %39 = tensor.empty() : tensor<160x160xi32>
    %40 = linalg.generic {indexing_maps = [#map9, #map9, #map9], iterator_types = ["parallel", "parallel"]} ins(%36, %38 : tensor<160x160xi32>, tensor<160x160xi32>) outs(%39 : tensor<160x160xi32>) {
    ^bb0(%in: i32, %in_10: i32, %out: i32):
      %90 = arith.addi %in, %in_10 : i32
      linalg.yield %90 : i32
    } -> tensor<160x160xi32>
    %41 = tensor.empty() : tensor<160x160xi32>
    %42 = linalg.generic {indexing_maps = [#map9], iterator_types = ["parallel", "parallel"]} outs(%41 : tensor<160x160xi32>) {
    ^bb0(%out: i32):
      %90 = linalg.index 1 : index
      %91 = arith.index_cast %90 : index to i32
      linalg.yield %91 : i32
    } -> tensor<160x160xi32>
    %43 = tensor.empty() : tensor<160x160xi1>
    %44 = linalg.generic {indexing_maps = [#map9, #map9, #map9], iterator_types = ["parallel", "parallel"]} ins(%40, %42 : tensor<160x160xi32>, tensor<160x160xi32>) outs(%43 : tensor<160x160xi1>) {
    ^bb0(%in: i32, %in_10: i32, %out: i1):
      %90 = arith.cmpi sge, %in, %in_10 : i32
      linalg.yield %90 : i1
    } -> tensor<160x160xi1>
    %45 = tensor.empty() : tensor<160x160xi1>
    %46 = linalg.generic {indexing_maps = [#map8, #map9], iterator_types = ["parallel", "parallel"]} ins(%cst_5 : tensor<i1>) outs(%45 : tensor<160x160xi1>) {
    ^bb0(%in: i1, %out: i1):
      linalg.yield %in : i1
    } -> tensor<160x160xi1>
    %47 = tensor.empty() : tensor<160x160xi1>
    %48 = linalg.generic {indexing_maps = [#map9, #map9, #map9, #map9], iterator_types = ["parallel", "parallel"]} ins(%44, %46, %20 : tensor<160x160xi1>, tensor<160x160xi1>, tensor<160x160xi1>) outs(%47 : tensor<160x160xi1>) {
    ^bb0(%in: i1, %in_10: i1, %in_11: i1, %out: i1):
      %90 = arith.select %in, %in_10, %in_11 : i1
      linalg.yield %90 : i1
    } -> tensor<160x160xi1>
    %49 = tensor.empty() : tensor<160x160xi1>
    %50 = linalg.generic {indexing_maps = [#map9, #map9, #map9], iterator_types = ["parallel", "parallel"]} ins(%34, %48 : tensor<160x160xi1>, tensor<160x160xi1>) outs(%49 : tensor<160x160xi1>) {
    ^bb0(%in: i1, %in_10: i1, %out: i1):
      %90 = arith.andi %in, %in_10 : i1
      linalg.yield %90 : i1
    } -> tensor<160x160xi1>
    %51 = tensor.empty() : tensor<f32>
    %52 = linalg.generic {indexing_maps = [#map10], iterator_types = []} outs(%51 : tensor<f32>) {
    ^bb0(%out: f32):
      linalg.yield %cst_1 : f32
    } -> tensor<f32>
    %53 = tensor.empty() : tensor<1x1x2x160x160xi1>
    %54 = linalg.generic {indexing_maps = [#map11, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%50 : tensor<160x160xi1>) outs(%53 : tensor<1x1x2x160x160xi1>) {
    ^bb0(%in: i1, %out: i1):
      linalg.yield %in : i1
    } -> tensor<1x1x2x160x160xi1>
    %55 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %56 = linalg.generic {indexing_maps = [#map7, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%52 : tensor<f32>) outs(%55 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x160x160xf32>
    %57 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %58 = linalg.generic {indexing_maps = [#map6, #map6, #map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%54, %18, %56 : tensor<1x1x2x160x160xi1>, tensor<1x1x2x160x160xf32>, tensor<1x1x2x160x160xf32>) outs(%57 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: i1, %in_10: f32, %in_11: f32, %out: f32):
      %90 = arith.select %in, %in_10, %in_11 : f32
      linalg.yield %90 : f32
    } -> tensor<1x1x2x160x160xf32>
    %59 = tensor.empty() : tensor<1x1x2x160xf32>
    %60 = linalg.fill ins(%cst_0 : f32) outs(%59 : tensor<1x1x2x160xf32>) -> tensor<1x1x2x160xf32>
    %61 = linalg.generic {indexing_maps = [#map6, #map12], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%58 : tensor<1x1x2x160x160xf32>) outs(%60 : tensor<1x1x2x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      %90 = arith.maximumf %out, %in : f32
      linalg.yield %90 : f32
    } -> tensor<1x1x2x160xf32>
    %62 = tensor.empty() : tensor<1x1x2x160xf32>
    %63 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%cst_6 : tensor<f32>) outs(%62 : tensor<1x1x2x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x160xf32>
    %64 = tensor.empty() : tensor<1x1x2x160xf32>
    %65 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%63, %61 : tensor<1x1x2x160xf32>, tensor<1x1x2x160xf32>) outs(%64 : tensor<1x1x2x160xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %90 = arith.maximumf %in, %in_10 : f32
      linalg.yield %90 : f32
    } -> tensor<1x1x2x160xf32>
    %66 = tensor.empty() : tensor<1x1x2x160x1xf32>
    %67 = linalg.generic {indexing_maps = [#map12, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%65 : tensor<1x1x2x160xf32>) outs(%66 : tensor<1x1x2x160x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x160x1xf32>
    %68 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %69 = linalg.generic {indexing_maps = [#map13, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%67 : tensor<1x1x2x160x1xf32>) outs(%68 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x160x160xf32>
    %70 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %71 = linalg.generic {indexing_maps = [#map6, #map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%58, %69 : tensor<1x1x2x160x160xf32>, tensor<1x1x2x160x160xf32>) outs(%70 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %90 = arith.subf %in, %in_10 : f32
      linalg.yield %90 : f32
    } -> tensor<1x1x2x160x160xf32>
    %72 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %73 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%71 : tensor<1x1x2x160x160xf32>) outs(%72 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      %90 = math.exp %in : f32
      linalg.yield %90 : f32
    } -> tensor<1x1x2x160x160xf32>
    %74 = tensor.empty() : tensor<1x1x2x160xf32>
    %75 = linalg.fill ins(%cst_2 : f32) outs(%74 : tensor<1x1x2x160xf32>) -> tensor<1x1x2x160xf32>
    %76 = linalg.generic {indexing_maps = [#map6, #map12], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%73 : tensor<1x1x2x160x160xf32>) outs(%75 : tensor<1x1x2x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      %90 = arith.addf %out, %in : f32
      linalg.yield %90 : f32
    } -> tensor<1x1x2x160xf32>
    %77 = tensor.empty() : tensor<1x1x2x160x1xf32>
    %78 = linalg.generic {indexing_maps = [#map12, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%76 : tensor<1x1x2x160xf32>) outs(%77 : tensor<1x1x2x160x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x160x1xf32>
    %79 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %80 = linalg.generic {indexing_maps = [#map13, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%78 : tensor<1x1x2x160x1xf32>) outs(%79 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x160x160xf32>
    %81 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %82 = linalg.generic {indexing_maps = [#map6, #map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%73, %80 : tensor<1x1x2x160x160xf32>, tensor<1x1x2x160x160xf32>) outs(%81 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %90 = arith.divf %in, %in_10 : f32
      linalg.yield %90 : f32
    } -> tensor<1x1x2x160x160xf32>
    %83 = tensor.empty() : tensor<1x1x2x160x160xbf16>
    %84 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%82 : tensor<1x1x2x160x160xf32>) outs(%83 : tensor<1x1x2x160x160xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %90 = arith.truncf %in : f32 to bf16
      linalg.yield %90 : bf16
    } -> tensor<1x1x2x160x160xbf16>
    %85 = tensor.empty() : tensor<1x1x32x2x160xbf16>
    %86 = linalg.fill ins(%cst : bf16) outs(%85 : tensor<1x1x32x2x160xbf16>) -> tensor<1x1x32x2x160xbf16>
    %87 = linalg.generic {indexing_maps = [#map14, #map15, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%arg2, %84 : tensor<1x160x1x32xbf16>, tensor<1x1x2x160x160xbf16>) outs(%86 : tensor<1x1x32x2x160xbf16>) {
    ^bb0(%in: bf16, %in_10: bf16, %out: bf16):
      %90 = arith.mulf %in, %in_10 : bf16
      %91 = arith.addf %out, %90 : bf16
      linalg.yield %91 : bf16
    } -> tensor<1x1x32x2x160xbf16>
    %88 = tensor.empty() : tensor<1x160x1x2x32xbf16>
    %89 = linalg.generic {indexing_maps = [#map16, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%87 : tensor<1x1x32x2x160xbf16>) outs(%88 : tensor<1x160x1x2x32xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<1x160x1x2x32xbf16>
    %collapsed = tensor.collapse_shape %89 [[0], [1], [2, 3], [4]] : tensor<1x160x1x2x32xbf16> into tensor<1x160x2x32xbf16>
    return %collapsed : tensor<1x160x2x32xbf16>
  }
}

