#map = affine_map<(d0) -> ()>
#map1 = affine_map<(d0) -> (d0)>
#map2 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d2, d1, d3, d5)>
#map3 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d4, d1, d5)>
#map4 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3, d4)>
#map5 = affine_map<(d0, d1, d2, d3, d4) -> ()>
#map6 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>
#map7 = affine_map<(d0, d1, d2, d3) -> ()>
#map8 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map9 = affine_map<(d0, d1, d2) -> (d2)>
#map10 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map11 = affine_map<(d0, d1, d2) -> (d0)>
#map12 = affine_map<(d0, d1, d2) -> (0, d1, d2)>
#map13 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
#map14 = affine_map<(d0, d1, d2) -> ()>
#map15 = affine_map<(d0, d1, d2, d3) -> (d0, d2, d3)>
#map16 = affine_map<(d0, d1, d2, d3, d4) -> (d1, d2, d3, d4)>
#map17 = affine_map<(d0, d1, d2, d3, d4) -> (d1, d2, d3, d0, d4)>
#map18 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3)>
#map19 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, 0)>
#map20 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d5, d1, d2)>
#map21 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d3, d0, d1, d4, d5)>
#map22 = affine_map<(d0, d1, d2, d3, d4) -> (d1, d3, d4, d0, d2)>
#map23 = affine_map<(d0, d1, d2, d3, d4) -> (d3, d0, d1, d2, d4)>
module @jit_step attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<2x1x4x16xbf16>, %arg1: tensor<2x520x1x16xbf16>, %arg2: tensor<2x520x1x16xbf16>, %arg3: tensor<2xi32>) -> (tensor<2x1x4x16xbf16> {jax.result_info = "result"}) {
    %cst = arith.constant 0.000000e+00 : bf16
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant 0.000000e+00 : f32
    %cst_2 = arith.constant dense<0xFF800000> : tensor<f32>
    %cst_3 = arith.constant dense<-2.38197633E+38> : tensor<f32>
    %cst_4 = arith.constant dense<true> : tensor<i1>
    %cst_5 = arith.constant dense<2.500000e-01> : tensor<f32>
    %cst_6 = arith.constant dense<1> : tensor<i32>
    %0 = tensor.empty() : tensor<2xi32>
    %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel"]} ins(%cst_6 : tensor<i32>) outs(%0 : tensor<2xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<2xi32>
    %2 = tensor.empty() : tensor<2xi32>
    %3 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel"]} ins(%arg3, %1 : tensor<2xi32>, tensor<2xi32>) outs(%2 : tensor<2xi32>) {
    ^bb0(%in: i32, %in_7: i32, %out: i32):
      %76 = arith.addi %in, %in_7 : i32
      linalg.yield %76 : i32
    } -> tensor<2xi32>
    %expanded = tensor.expand_shape %arg0 [[0], [1], [2, 3], [4]] output_shape [2, 1, 1, 4, 16] : tensor<2x1x4x16xbf16> into tensor<2x1x1x4x16xbf16>
    %4 = tensor.empty() : tensor<2x1x1x4x520xf32>
    %5 = linalg.fill ins(%cst_1 : f32) outs(%4 : tensor<2x1x1x4x520xf32>) -> tensor<2x1x1x4x520xf32>
    %6 = linalg.generic {indexing_maps = [#map2, #map3, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%expanded, %arg1 : tensor<2x1x1x4x16xbf16>, tensor<2x520x1x16xbf16>) outs(%5 : tensor<2x1x1x4x520xf32>) {
    ^bb0(%in: bf16, %in_7: bf16, %out: f32):
      %76 = arith.extf %in : bf16 to f32
      %77 = arith.extf %in_7 : bf16 to f32
      %78 = arith.mulf %76, %77 : f32
      %79 = arith.addf %out, %78 : f32
      linalg.yield %79 : f32
    } -> tensor<2x1x1x4x520xf32>
    %7 = tensor.empty() : tensor<2x1x1x4x520xf32>
    %8 = linalg.generic {indexing_maps = [#map5, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%cst_5 : tensor<f32>) outs(%7 : tensor<2x1x1x4x520xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x1x1x4x520xf32>
    %9 = tensor.empty() : tensor<2x1x1x4x520xf32>
    %10 = linalg.generic {indexing_maps = [#map6, #map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%6, %8 : tensor<2x1x1x4x520xf32>, tensor<2x1x1x4x520xf32>) outs(%9 : tensor<2x1x1x4x520xf32>) {
    ^bb0(%in: f32, %in_7: f32, %out: f32):
      %76 = arith.mulf %in, %in_7 : f32
      linalg.yield %76 : f32
    } -> tensor<2x1x1x4x520xf32>
    %11 = tensor.empty() : tensor<2x1x1x520xi1>
    %12 = linalg.generic {indexing_maps = [#map7, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%cst_4 : tensor<i1>) outs(%11 : tensor<2x1x1x520xi1>) {
    ^bb0(%in: i1, %out: i1):
      linalg.yield %in : i1
    } -> tensor<2x1x1x520xi1>
    %13 = tensor.empty() : tensor<520xi32>
    %14 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel"]} outs(%13 : tensor<520xi32>) {
    ^bb0(%out: i32):
      %76 = linalg.index 0 : index
      %77 = arith.index_cast %76 : index to i32
      linalg.yield %77 : i32
    } -> tensor<520xi32>
    %15 = tensor.empty() : tensor<1x1x520xi32>
    %16 = linalg.generic {indexing_maps = [#map9, #map10], iterator_types = ["parallel", "parallel", "parallel"]} ins(%14 : tensor<520xi32>) outs(%15 : tensor<1x1x520xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<1x1x520xi32>
    %17 = tensor.empty() : tensor<2x1x1xi32>
    %18 = linalg.generic {indexing_maps = [#map11, #map10], iterator_types = ["parallel", "parallel", "parallel"]} ins(%3 : tensor<2xi32>) outs(%17 : tensor<2x1x1xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<2x1x1xi32>
    %19 = tensor.empty() : tensor<2x1x520xi32>
    %20 = linalg.generic {indexing_maps = [#map12, #map10], iterator_types = ["parallel", "parallel", "parallel"]} ins(%16 : tensor<1x1x520xi32>) outs(%19 : tensor<2x1x520xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<2x1x520xi32>
    %21 = tensor.empty() : tensor<2x1x520xi32>
    %22 = linalg.generic {indexing_maps = [#map13, #map10], iterator_types = ["parallel", "parallel", "parallel"]} ins(%18 : tensor<2x1x1xi32>) outs(%21 : tensor<2x1x520xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<2x1x520xi32>
    %23 = tensor.empty() : tensor<2x1x520xi1>
    %24 = linalg.generic {indexing_maps = [#map10, #map10, #map10], iterator_types = ["parallel", "parallel", "parallel"]} ins(%20, %22 : tensor<2x1x520xi32>, tensor<2x1x520xi32>) outs(%23 : tensor<2x1x520xi1>) {
    ^bb0(%in: i32, %in_7: i32, %out: i1):
      %76 = arith.cmpi slt, %in, %in_7 : i32
      linalg.yield %76 : i1
    } -> tensor<2x1x520xi1>
    %25 = tensor.empty() : tensor<2x1x520xi1>
    %26 = linalg.generic {indexing_maps = [#map14, #map10], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_4 : tensor<i1>) outs(%25 : tensor<2x1x520xi1>) {
    ^bb0(%in: i1, %out: i1):
      linalg.yield %in : i1
    } -> tensor<2x1x520xi1>
    %27 = tensor.empty() : tensor<2x1x520xi1>
    %28 = linalg.generic {indexing_maps = [#map10, #map10, #map10], iterator_types = ["parallel", "parallel", "parallel"]} ins(%26, %24 : tensor<2x1x520xi1>, tensor<2x1x520xi1>) outs(%27 : tensor<2x1x520xi1>) {
    ^bb0(%in: i1, %in_7: i1, %out: i1):
      %76 = arith.andi %in, %in_7 : i1
      linalg.yield %76 : i1
    } -> tensor<2x1x520xi1>
    %29 = tensor.empty() : tensor<2x1x1x520xi1>
    %30 = linalg.generic {indexing_maps = [#map15, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%28 : tensor<2x1x520xi1>) outs(%29 : tensor<2x1x1x520xi1>) {
    ^bb0(%in: i1, %out: i1):
      linalg.yield %in : i1
    } -> tensor<2x1x1x520xi1>
    %31 = tensor.empty() : tensor<2x1x1x520xi1>
    %32 = linalg.generic {indexing_maps = [#map8, #map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%12, %30 : tensor<2x1x1x520xi1>, tensor<2x1x1x520xi1>) outs(%31 : tensor<2x1x1x520xi1>) {
    ^bb0(%in: i1, %in_7: i1, %out: i1):
      %76 = arith.andi %in, %in_7 : i1
      linalg.yield %76 : i1
    } -> tensor<2x1x1x520xi1>
    %33 = tensor.empty() : tensor<2x1x1x520xf32>
    %34 = linalg.generic {indexing_maps = [#map7, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%cst_3 : tensor<f32>) outs(%33 : tensor<2x1x1x520xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x1x1x520xf32>
    %35 = tensor.empty() : tensor<4x2x1x1x520xi1>
    %36 = linalg.generic {indexing_maps = [#map16, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%32 : tensor<2x1x1x520xi1>) outs(%35 : tensor<4x2x1x1x520xi1>) {
    ^bb0(%in: i1, %out: i1):
      linalg.yield %in : i1
    } -> tensor<4x2x1x1x520xi1>
    %37 = tensor.empty() : tensor<4x2x1x1x520xf32>
    %38 = linalg.generic {indexing_maps = [#map16, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%34 : tensor<2x1x1x520xf32>) outs(%37 : tensor<4x2x1x1x520xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x2x1x1x520xf32>
    %39 = tensor.empty() : tensor<4x2x1x1x520xf32>
    %40 = linalg.generic {indexing_maps = [#map17, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%10 : tensor<2x1x1x4x520xf32>) outs(%39 : tensor<4x2x1x1x520xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x2x1x1x520xf32>
    %41 = tensor.empty() : tensor<4x2x1x1x520xf32>
    %42 = linalg.generic {indexing_maps = [#map6, #map6, #map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%36, %40, %38 : tensor<4x2x1x1x520xi1>, tensor<4x2x1x1x520xf32>, tensor<4x2x1x1x520xf32>) outs(%41 : tensor<4x2x1x1x520xf32>) {
    ^bb0(%in: i1, %in_7: f32, %in_8: f32, %out: f32):
      %76 = arith.select %in, %in_7, %in_8 : f32
      linalg.yield %76 : f32
    } -> tensor<4x2x1x1x520xf32>
    %43 = tensor.empty() : tensor<4x2x1x1xf32>
    %44 = linalg.fill ins(%cst_0 : f32) outs(%43 : tensor<4x2x1x1xf32>) -> tensor<4x2x1x1xf32>
    %45 = linalg.generic {indexing_maps = [#map6, #map18], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%42 : tensor<4x2x1x1x520xf32>) outs(%44 : tensor<4x2x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %76 = arith.maximumf %out, %in : f32
      linalg.yield %76 : f32
    } -> tensor<4x2x1x1xf32>
    %46 = tensor.empty() : tensor<4x2x1x1xf32>
    %47 = linalg.generic {indexing_maps = [#map7, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%cst_2 : tensor<f32>) outs(%46 : tensor<4x2x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x2x1x1xf32>
    %48 = tensor.empty() : tensor<4x2x1x1xf32>
    %49 = linalg.generic {indexing_maps = [#map8, #map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%47, %45 : tensor<4x2x1x1xf32>, tensor<4x2x1x1xf32>) outs(%48 : tensor<4x2x1x1xf32>) {
    ^bb0(%in: f32, %in_7: f32, %out: f32):
      %76 = arith.maximumf %in, %in_7 : f32
      linalg.yield %76 : f32
    } -> tensor<4x2x1x1xf32>
    %50 = tensor.empty() : tensor<4x2x1x1x1xf32>
    %51 = linalg.generic {indexing_maps = [#map18, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%49 : tensor<4x2x1x1xf32>) outs(%50 : tensor<4x2x1x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x2x1x1x1xf32>
    %52 = tensor.empty() : tensor<4x2x1x1x520xf32>
    %53 = linalg.generic {indexing_maps = [#map19, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%51 : tensor<4x2x1x1x1xf32>) outs(%52 : tensor<4x2x1x1x520xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x2x1x1x520xf32>
    %54 = tensor.empty() : tensor<4x2x1x1x520xf32>
    %55 = linalg.generic {indexing_maps = [#map6, #map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%42, %53 : tensor<4x2x1x1x520xf32>, tensor<4x2x1x1x520xf32>) outs(%54 : tensor<4x2x1x1x520xf32>) {
    ^bb0(%in: f32, %in_7: f32, %out: f32):
      %76 = arith.subf %in, %in_7 : f32
      linalg.yield %76 : f32
    } -> tensor<4x2x1x1x520xf32>
    %56 = tensor.empty() : tensor<4x2x1x1x520xf32>
    %57 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%55 : tensor<4x2x1x1x520xf32>) outs(%56 : tensor<4x2x1x1x520xf32>) {
    ^bb0(%in: f32, %out: f32):
      %76 = math.exp %in : f32
      linalg.yield %76 : f32
    } -> tensor<4x2x1x1x520xf32>
    %58 = tensor.empty() : tensor<4x2x1x1xf32>
    %59 = linalg.fill ins(%cst_1 : f32) outs(%58 : tensor<4x2x1x1xf32>) -> tensor<4x2x1x1xf32>
    %60 = linalg.generic {indexing_maps = [#map6, #map18], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%57 : tensor<4x2x1x1x520xf32>) outs(%59 : tensor<4x2x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %76 = arith.addf %out, %in : f32
      linalg.yield %76 : f32
    } -> tensor<4x2x1x1xf32>
    %61 = tensor.empty() : tensor<4x2x1x1x1xf32>
    %62 = linalg.generic {indexing_maps = [#map18, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%60 : tensor<4x2x1x1xf32>) outs(%61 : tensor<4x2x1x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x2x1x1x1xf32>
    %63 = tensor.empty() : tensor<4x2x1x1x520xf32>
    %64 = linalg.generic {indexing_maps = [#map19, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%62 : tensor<4x2x1x1x1xf32>) outs(%63 : tensor<4x2x1x1x520xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x2x1x1x520xf32>
    %65 = tensor.empty() : tensor<4x2x1x1x520xf32>
    %66 = linalg.generic {indexing_maps = [#map6, #map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%57, %64 : tensor<4x2x1x1x520xf32>, tensor<4x2x1x1x520xf32>) outs(%65 : tensor<4x2x1x1x520xf32>) {
    ^bb0(%in: f32, %in_7: f32, %out: f32):
      %76 = arith.divf %in, %in_7 : f32
      linalg.yield %76 : f32
    } -> tensor<4x2x1x1x520xf32>
    %67 = tensor.empty() : tensor<4x2x1x1x520xbf16>
    %68 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%66 : tensor<4x2x1x1x520xf32>) outs(%67 : tensor<4x2x1x1x520xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %76 = arith.truncf %in : f32 to bf16
      linalg.yield %76 : bf16
    } -> tensor<4x2x1x1x520xbf16>
    %69 = tensor.empty() : tensor<2x1x16x4x1xbf16>
    %70 = linalg.fill ins(%cst : bf16) outs(%69 : tensor<2x1x16x4x1xbf16>) -> tensor<2x1x16x4x1xbf16>
    %71 = linalg.generic {indexing_maps = [#map20, #map21, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%arg2, %68 : tensor<2x520x1x16xbf16>, tensor<4x2x1x1x520xbf16>) outs(%70 : tensor<2x1x16x4x1xbf16>) {
    ^bb0(%in: bf16, %in_7: bf16, %out: bf16):
      %76 = arith.mulf %in, %in_7 : bf16
      %77 = arith.addf %out, %76 : bf16
      linalg.yield %77 : bf16
    } -> tensor<2x1x16x4x1xbf16>
    %72 = tensor.empty() : tensor<4x2x1x1x16xbf16>
    %73 = linalg.generic {indexing_maps = [#map22, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%71 : tensor<2x1x16x4x1xbf16>) outs(%72 : tensor<4x2x1x1x16xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<4x2x1x1x16xbf16>
    %74 = tensor.empty() : tensor<2x1x1x4x16xbf16>
    %75 = linalg.generic {indexing_maps = [#map23, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%73 : tensor<4x2x1x1x16xbf16>) outs(%74 : tensor<2x1x1x4x16xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<2x1x1x4x16xbf16>
    %collapsed = tensor.collapse_shape %75 [[0], [1], [2, 3], [4]] : tensor<2x1x1x4x16xbf16> into tensor<2x1x4x16xbf16>
    return %collapsed : tensor<2x1x4x16xbf16>
  }
}

