#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map3 = affine_map<(d0, d1, d2) -> (0, d1, d2)>
#map4 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
#map5 = affine_map<(d0, d1, d2) -> (d2)>
#map6 = affine_map<(d0, d1) -> (d0, d1)>
#map7 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map8 = affine_map<(d0, d1, d2, d3) -> ()>
#map9 = affine_map<(d0, d1, d2, d3) -> (d0, 0, 0, 0)>
#map10 = affine_map<(d0, d1, d2, d3) -> (0, 0, 0, d3)>
#map11 = affine_map<(d0, d1, d2, d3) -> (0, d1, d2, 0)>
#map12 = affine_map<(d0, d1, d2, d3) -> (d0, d1, 0, d3)>
#map13 = affine_map<(d0, d1) -> (d1)>
#map14 = affine_map<(d0, d1, d2, d3) -> (d0, 0, d2, d3)>
#map15 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map16 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
#map17 = affine_map<(d0, d1, d2) -> (d1, d2)>
module {
  func.func @main(%arg0: tensor<32x128xi64>, %arg1: tensor<32x128xi64>, %arg2: tensor<30522x384xbf16>, %arg3: tensor<512x384xbf16>, %arg4: tensor<2x384xbf16>, %arg5: tensor<384xbf16>, %arg6: tensor<384xbf16>, %arg7: tensor<384x384xbf16>, %arg8: tensor<384xbf16>, %arg9: tensor<384x384xbf16>, %arg10: tensor<384xbf16>, %arg11: tensor<384x384xbf16>, %arg12: tensor<384xbf16>, %arg13: tensor<384x384xbf16>, %arg14: tensor<384xbf16>, %arg15: tensor<384xbf16>, %arg16: tensor<384xbf16>, %arg17: tensor<1536x384xbf16>, %arg18: tensor<1536xbf16>, %arg19: tensor<384x1536xbf16>, %arg20: tensor<384xbf16>, %arg21: tensor<384xbf16>, %arg22: tensor<384xbf16>, %arg23: tensor<384x384xbf16>, %arg24: tensor<384xbf16>, %arg25: tensor<384x384xbf16>, %arg26: tensor<384xbf16>, %arg27: tensor<384x384xbf16>, %arg28: tensor<384xbf16>, %arg29: tensor<384x384xbf16>, %arg30: tensor<384xbf16>, %arg31: tensor<384xbf16>, %arg32: tensor<384xbf16>, %arg33: tensor<1536x384xbf16>, %arg34: tensor<1536xbf16>, %arg35: tensor<384x1536xbf16>, %arg36: tensor<384xbf16>, %arg37: tensor<384xbf16>, %arg38: tensor<384xbf16>, %arg39: tensor<384x384xbf16>, %arg40: tensor<384xbf16>, %arg41: tensor<384x384xbf16>, %arg42: tensor<384xbf16>, %arg43: tensor<384x384xbf16>, %arg44: tensor<384xbf16>, %arg45: tensor<384x384xbf16>, %arg46: tensor<384xbf16>, %arg47: tensor<384xbf16>, %arg48: tensor<384xbf16>, %arg49: tensor<1536x384xbf16>, %arg50: tensor<1536xbf16>, %arg51: tensor<384x1536xbf16>, %arg52: tensor<384xbf16>, %arg53: tensor<384xbf16>, %arg54: tensor<384xbf16>, %arg55: tensor<384x384xbf16>, %arg56: tensor<384xbf16>, %arg57: tensor<384x384xbf16>, %arg58: tensor<384xbf16>, %arg59: tensor<384x384xbf16>, %arg60: tensor<384xbf16>, %arg61: tensor<384x384xbf16>, %arg62: tensor<384xbf16>, %arg63: tensor<384xbf16>, %arg64: tensor<384xbf16>, %arg65: tensor<1536x384xbf16>, %arg66: tensor<1536xbf16>, %arg67: tensor<384x1536xbf16>, %arg68: tensor<384xbf16>, %arg69: tensor<384xbf16>, %arg70: tensor<384xbf16>, %arg71: tensor<384x384xbf16>, %arg72: tensor<384xbf16>, %arg73: tensor<384x384xbf16>, %arg74: tensor<384xbf16>, %arg75: tensor<384x384xbf16>, %arg76: tensor<384xbf16>, %arg77: tensor<384x384xbf16>, %arg78: tensor<384xbf16>, %arg79: tensor<384xbf16>, %arg80: tensor<384xbf16>, %arg81: tensor<1536x384xbf16>, %arg82: tensor<1536xbf16>, %arg83: tensor<384x1536xbf16>, %arg84: tensor<384xbf16>, %arg85: tensor<384xbf16>, %arg86: tensor<384xbf16>, %arg87: tensor<384x384xbf16>, %arg88: tensor<384xbf16>, %arg89: tensor<384x384xbf16>, %arg90: tensor<384xbf16>, %arg91: tensor<384x384xbf16>, %arg92: tensor<384xbf16>, %arg93: tensor<384x384xbf16>, %arg94: tensor<384xbf16>, %arg95: tensor<384xbf16>, %arg96: tensor<384xbf16>, %arg97: tensor<1536x384xbf16>, %arg98: tensor<1536xbf16>, %arg99: tensor<384x1536xbf16>, %arg100: tensor<384xbf16>, %arg101: tensor<384xbf16>, %arg102: tensor<384xbf16>) -> tensor<32x128x384xbf16> {
    %c32_i64 = arith.constant 32 : i64
    %c0_i64 = arith.constant 0 : i64
    %c128_i64 = arith.constant 128 : i64
    %c30522 = arith.constant 30522 : index
    %c2 = arith.constant 2 : index
    %c512 = arith.constant 512 : index
    %cst = arith.constant 0.000000e+00 : f64
    %cst_0 = arith.constant 0.000000e+00 : f32
    %cst_1 = arith.constant 0xFF800000 : f32
    %true = arith.constant true
    %cst_2 = arith.constant 1.000000e+00 : bf16
    %cst_3 = arith.constant 2.000000e+00 : bf16
    %cst_4 = arith.constant 5.000000e-01 : bf16
    %cst_5 = arith.constant dense<0.000000e+00> : tensor<32x12x128x128xf32>
    %cst_6 = arith.constant dense<0.000000e+00> : tensor<bf16>
    %cst_7 = arith.constant dense<0xFF80> : tensor<bf16>
    %cst_8 = arith.constant dense<true> : tensor<i1>
    %cst_9 = arith.constant 0.42044820762685731 : f64
    %cst_10 = arith.constant 0xFFF0000000000000 : f64
    %cst_11 = arith.constant 9.9999999999999998E-13 : f64
    %cst_12 = arith.constant 3.840000e+02 : f64
    %cst_13 = arith.constant 3.840000e+02 : f32
    %cst_14 = arith.constant dense<0> : tensor<32x128xi64>
    %0 = tensor.empty() : tensor<128xi64>
    %1 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%0 : tensor<128xi64>) {
    ^bb0(%out: i64):
      %609 = linalg.index 0 : index
      %610 = arith.index_cast %609 : index to i64
      linalg.yield %610 : i64
    } -> tensor<128xi64>
    %expanded = tensor.expand_shape %1 [[0, 1]] output_shape [1, 128] : tensor<128xi64> into tensor<1x128xi64>
    %2 = tensor.empty() : tensor<32x128x384xbf16>
    %3 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<32x128xi64>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: i64, %out: bf16):
      %609 = arith.index_cast %in : i64 to index
      %610 = linalg.index 2 : index
      %611 = arith.cmpi slt, %609, %c30522 : index
      cf.assert %611, "index must be smaller than dim size"
      %612 = arith.cmpi sge, %in, %c0_i64 : i64
      cf.assert %612, "index must be larger or equal to 0"
      %extracted = tensor.extract %arg2[%609, %610] : tensor<30522x384xbf16>
      linalg.yield %extracted : bf16
    } -> tensor<32x128x384xbf16>
    %4 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_14 : tensor<32x128xi64>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: i64, %out: bf16):
      %609 = arith.index_cast %in : i64 to index
      %610 = linalg.index 2 : index
      %611 = arith.cmpi slt, %609, %c2 : index
      cf.assert %611, "index must be smaller than dim size"
      %612 = arith.cmpi sge, %in, %c0_i64 : i64
      cf.assert %612, "index must be larger or equal to 0"
      %extracted = tensor.extract %arg4[%609, %610] : tensor<2x384xbf16>
      linalg.yield %extracted : bf16
    } -> tensor<32x128x384xbf16>
    %5 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%3, %4 : tensor<32x128x384xbf16>, tensor<32x128x384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %6 = tensor.empty() : tensor<1x128x384xbf16>
    %7 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded : tensor<1x128xi64>) outs(%6 : tensor<1x128x384xbf16>) {
    ^bb0(%in: i64, %out: bf16):
      %609 = arith.index_cast %in : i64 to index
      %610 = linalg.index 2 : index
      %611 = arith.cmpi slt, %609, %c512 : index
      cf.assert %611, "index must be smaller than dim size"
      %612 = arith.cmpi sge, %in, %c0_i64 : i64
      cf.assert %612, "index must be larger or equal to 0"
      %extracted = tensor.extract %arg3[%609, %610] : tensor<512x384xbf16>
      linalg.yield %extracted : bf16
    } -> tensor<1x128x384xbf16>
    %8 = linalg.generic {indexing_maps = [#map2, #map3, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%5, %7 : tensor<32x128x384xbf16>, tensor<1x128x384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %9 = tensor.empty() : tensor<32x128x384xf32>
    %10 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%8 : tensor<32x128x384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %11 = tensor.empty() : tensor<32x128x384xf64>
    %12 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%10 : tensor<32x128x384xf32>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f32, %out: f64):
      %609 = arith.extf %in : f32 to f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %13 = tensor.empty() : tensor<32x128x1xf64>
    %14 = linalg.fill ins(%cst : f64) outs(%13 : tensor<32x128x1xf64>) -> tensor<32x128x1xf64>
    %15 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%12 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %16 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%15 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %17 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%12, %16 : tensor<32x128x384xf64>, tensor<32x128x1xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.subf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %18 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%17, %17 : tensor<32x128x384xf64>, tensor<32x128x384xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.mulf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %19 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%18 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %20 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%19 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %21 = tensor.empty() : tensor<32x128x1xf32>
    %22 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%20 : tensor<32x128x1xf64>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %609 = arith.truncf %in : f64 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %23 = linalg.fill ins(%cst_0 : f32) outs(%21 : tensor<32x128x1xf32>) -> tensor<32x128x1xf32>
    %24 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%10 : tensor<32x128x384xf32>) outs(%23 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.addf %in, %out : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %25 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%24 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.divf %in, %cst_13 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %26 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%22 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_11 : f64 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x1xf32>
    %27 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%26 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = math.rsqrt %in : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %28 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%10, %25 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.subf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %29 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%28, %27 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.mulf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %30 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%29, %arg5 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %31 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%30, %arg6 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %32 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%31 : tensor<32x128x384xf32>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %33 = tensor.empty() : tensor<32x128xi1>
    %34 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%arg1 : tensor<32x128xi64>) outs(%33 : tensor<32x128xi1>) {
    ^bb0(%in: i64, %out: i1):
      %609 = arith.cmpi ne, %in, %c0_i64 : i64
      linalg.yield %609 : i1
    } -> tensor<32x128xi1>
    %35 = tensor.empty() : tensor<32xi64>
    %36 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%35 : tensor<32xi64>) {
    ^bb0(%out: i64):
      %609 = linalg.index 0 : index
      %610 = arith.index_cast %609 : index to i64
      linalg.yield %610 : i64
    } -> tensor<32xi64>
    %expanded_15 = tensor.expand_shape %36 [[0, 1, 2, 3]] output_shape [32, 1, 1, 1] : tensor<32xi64> into tensor<32x1x1x1xi64>
    %expanded_16 = tensor.expand_shape %1 [[0, 1, 2, 3]] output_shape [1, 1, 128, 1] : tensor<128xi64> into tensor<1x1x128x1xi64>
    %expanded_17 = tensor.expand_shape %1 [[0, 1, 2, 3]] output_shape [1, 1, 1, 128] : tensor<128xi64> into tensor<1x1x1x128xi64>
    %37 = tensor.empty() : tensor<1x1x128x1xi1>
    %38 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_16 : tensor<1x1x128x1xi64>) outs(%37 : tensor<1x1x128x1xi1>) {
    ^bb0(%in: i64, %out: i1):
      %609 = arith.cmpi sge, %in, %c0_i64 : i64
      linalg.yield %609 : i1
    } -> tensor<1x1x128x1xi1>
    %39 = linalg.generic {indexing_maps = [#map8, #map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%cst_8, %38 : tensor<i1>, tensor<1x1x128x1xi1>) outs(%37 : tensor<1x1x128x1xi1>) {
    ^bb0(%in: i1, %in_178: i1, %out: i1):
      %609 = arith.andi %in, %in_178 : i1
      linalg.yield %609 : i1
    } -> tensor<1x1x128x1xi1>
    %40 = tensor.empty() : tensor<32x1x1x128xi1>
    %41 = linalg.generic {indexing_maps = [#map9, #map10, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_15, %expanded_17 : tensor<32x1x1x1xi64>, tensor<1x1x1x128xi64>) outs(%40 : tensor<32x1x1x128xi1>) {
    ^bb0(%in: i64, %in_178: i64, %out: i1):
      %609 = arith.cmpi slt, %in, %c0_i64 : i64
      %610 = arith.addi %in, %c32_i64 : i64
      %611 = arith.select %609, %610, %in : i64
      %612 = arith.index_cast %611 : i64 to index
      %613 = arith.cmpi slt, %in_178, %c0_i64 : i64
      %614 = arith.addi %in_178, %c128_i64 : i64
      %615 = arith.select %613, %614, %in_178 : i64
      %616 = arith.index_cast %615 : i64 to index
      %extracted = tensor.extract %34[%612, %616] : tensor<32x128xi1>
      linalg.yield %extracted : i1
    } -> tensor<32x1x1x128xi1>
    %42 = tensor.empty() : tensor<32x1x128x128xi1>
    %43 = linalg.generic {indexing_maps = [#map11, #map12, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%39, %41 : tensor<1x1x128x1xi1>, tensor<32x1x1x128xi1>) outs(%42 : tensor<32x1x128x128xi1>) {
    ^bb0(%in: i1, %in_178: i1, %out: i1):
      %609 = arith.andi %in, %in_178 : i1
      linalg.yield %609 : i1
    } -> tensor<32x1x128x128xi1>
    %collapsed = tensor.collapse_shape %32 [[0, 1], [2]] : tensor<32x128x384xbf16> into tensor<4096x384xbf16>
    %44 = tensor.empty() : tensor<384x384xbf16>
    %transposed = linalg.transpose ins(%arg7 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %45 = tensor.empty() : tensor<384xf32>
    %46 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg8 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %47 = tensor.empty() : tensor<4096x384xf32>
    %48 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed : tensor<4096x384xbf16>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %49 = tensor.empty() : tensor<384x384xf32>
    %50 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed : tensor<384x384xbf16>) outs(%49 : tensor<384x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x384xf32>
    %51 = linalg.fill ins(%cst_0 : f32) outs(%47 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %52 = linalg.matmul ins(%48, %50 : tensor<4096x384xf32>, tensor<384x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %53 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%52, %46 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %54 = tensor.empty() : tensor<4096x384xbf16>
    %55 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%53 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_18 = tensor.expand_shape %55 [[0, 1], [2, 3]] output_shape [32, 128, 12, 32] : tensor<4096x384xbf16> into tensor<32x128x12x32xbf16>
    %56 = tensor.empty() : tensor<32x12x128x32xbf16>
    %transposed_19 = linalg.transpose ins(%expanded_18 : tensor<32x128x12x32xbf16>) outs(%56 : tensor<32x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %transposed_20 = linalg.transpose ins(%arg9 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %57 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg10 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %58 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_20 : tensor<384x384xbf16>) outs(%49 : tensor<384x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x384xf32>
    %59 = linalg.matmul ins(%48, %58 : tensor<4096x384xf32>, tensor<384x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %60 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%59, %57 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %61 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%60 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_21 = tensor.expand_shape %61 [[0, 1], [2, 3]] output_shape [32, 128, 12, 32] : tensor<4096x384xbf16> into tensor<32x128x12x32xbf16>
    %transposed_22 = linalg.transpose ins(%expanded_21 : tensor<32x128x12x32xbf16>) outs(%56 : tensor<32x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %transposed_23 = linalg.transpose ins(%arg11 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %62 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg12 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %63 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_23 : tensor<384x384xbf16>) outs(%49 : tensor<384x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x384xf32>
    %64 = linalg.matmul ins(%48, %63 : tensor<4096x384xf32>, tensor<384x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %65 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%64, %62 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %66 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%65 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_24 = tensor.expand_shape %66 [[0, 1], [2, 3]] output_shape [32, 128, 12, 32] : tensor<4096x384xbf16> into tensor<32x128x12x32xbf16>
    %transposed_25 = linalg.transpose ins(%expanded_24 : tensor<32x128x12x32xbf16>) outs(%56 : tensor<32x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %67 = tensor.empty() : tensor<32x1x128x128xbf16>
    %68 = linalg.generic {indexing_maps = [#map7, #map8, #map8, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%43, %cst_6, %cst_7 : tensor<32x1x128x128xi1>, tensor<bf16>, tensor<bf16>) outs(%67 : tensor<32x1x128x128xbf16>) {
    ^bb0(%in: i1, %in_178: bf16, %in_179: bf16, %out: bf16):
      %609 = arith.select %in, %in_178, %in_179 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x1x128x128xbf16>
    %69 = tensor.empty() : tensor<32x12x128x32xf32>
    %70 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_19 : tensor<32x12x128x32xbf16>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x32xf32>
    %71 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_22 : tensor<32x12x128x32xbf16>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x32xf32>
    %72 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_25 : tensor<32x12x128x32xbf16>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x32xf32>
    %73 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%70 : tensor<32x12x128x32xf32>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_9 : f64 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x12x128x32xf32>
    %74 = tensor.empty() : tensor<32x12x32x128xf32>
    %transposed_26 = linalg.transpose ins(%71 : tensor<32x12x128x32xf32>) outs(%74 : tensor<32x12x32x128xf32>) permutation = [0, 1, 3, 2] 
    %75 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_26 : tensor<32x12x32x128xf32>) outs(%74 : tensor<32x12x32x128xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_9 : f64 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x12x32x128xf32>
    %collapsed_27 = tensor.collapse_shape %73 [[0, 1], [2], [3]] : tensor<32x12x128x32xf32> into tensor<384x128x32xf32>
    %collapsed_28 = tensor.collapse_shape %75 [[0, 1], [2], [3]] : tensor<32x12x32x128xf32> into tensor<384x32x128xf32>
    %76 = tensor.empty() : tensor<384x128x128xf32>
    %77 = linalg.fill ins(%cst_0 : f32) outs(%76 : tensor<384x128x128xf32>) -> tensor<384x128x128xf32>
    %78 = linalg.batch_matmul ins(%collapsed_27, %collapsed_28 : tensor<384x128x32xf32>, tensor<384x32x128xf32>) outs(%77 : tensor<384x128x128xf32>) -> tensor<384x128x128xf32>
    %expanded_29 = tensor.expand_shape %78 [[0, 1], [2], [3]] output_shape [32, 12, 128, 128] : tensor<384x128x128xf32> into tensor<32x12x128x128xf32>
    %79 = tensor.empty() : tensor<32x12x128x128xf32>
    %80 = linalg.generic {indexing_maps = [#map7, #map14, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_29, %68 : tensor<32x12x128x128xf32>, tensor<32x1x128x128xbf16>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x12x128x128xf32>
    %81 = tensor.empty() : tensor<32x12x128xi64>
    %82 = linalg.fill ins(%c0_i64 : i64) outs(%81 : tensor<32x12x128xi64>) -> tensor<32x12x128xi64>
    %83 = tensor.empty() : tensor<32x12x128xf32>
    %84 = linalg.fill ins(%cst_1 : f32) outs(%83 : tensor<32x12x128xf32>) -> tensor<32x12x128xf32>
    %85:2 = linalg.generic {indexing_maps = [#map7, #map15, #map15], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%80 : tensor<32x12x128x128xf32>) outs(%84, %82 : tensor<32x12x128xf32>, tensor<32x12x128xi64>) {
    ^bb0(%in: f32, %out: f32, %out_178: i64):
      %609 = linalg.index 3 : index
      %610 = arith.index_cast %609 : index to i64
      %611 = arith.maximumf %in, %out : f32
      %612 = arith.cmpf ogt, %in, %out : f32
      %613 = arith.select %612, %610, %out_178 : i64
      linalg.yield %611, %613 : f32, i64
    } -> (tensor<32x12x128xf32>, tensor<32x12x128xi64>)
    %expanded_30 = tensor.expand_shape %85#0 [[0], [1], [2, 3]] output_shape [32, 12, 128, 1] : tensor<32x12x128xf32> into tensor<32x12x128x1xf32>
    %86 = linalg.generic {indexing_maps = [#map7, #map16, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%80, %expanded_30 : tensor<32x12x128x128xf32>, tensor<32x12x128x1xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.subf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %87 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%86 : tensor<32x12x128x128xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = math.exp %in : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %88 = tensor.empty() : tensor<32x12x128x1xf32>
    %89 = linalg.fill ins(%cst_0 : f32) outs(%88 : tensor<32x12x128x1xf32>) -> tensor<32x12x128x1xf32>
    %90 = linalg.generic {indexing_maps = [#map7, #map16], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%87 : tensor<32x12x128x128xf32>) outs(%89 : tensor<32x12x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.addf %in, %out : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x1xf32>
    %91 = linalg.generic {indexing_maps = [#map7, #map16, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%87, %90 : tensor<32x12x128x128xf32>, tensor<32x12x128x1xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.divf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %92 = tensor.empty() : tensor<32x12x128x128xi1>
    %93 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%80 : tensor<32x12x128x128xf32>) outs(%92 : tensor<32x12x128x128xi1>) {
    ^bb0(%in: f32, %out: i1):
      %609 = arith.extf %in : f32 to f64
      %610 = arith.cmpf oeq, %609, %cst_10 : f64
      linalg.yield %610 : i1
    } -> tensor<32x12x128x128xi1>
    %94 = tensor.empty() : tensor<32x12x128x1xi1>
    %95 = linalg.fill ins(%true : i1) outs(%94 : tensor<32x12x128x1xi1>) -> tensor<32x12x128x1xi1>
    %96 = linalg.generic {indexing_maps = [#map7, #map16], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%93 : tensor<32x12x128x128xi1>) outs(%95 : tensor<32x12x128x1xi1>) {
    ^bb0(%in: i1, %out: i1):
      %609 = arith.andi %in, %out : i1
      linalg.yield %609 : i1
    } -> tensor<32x12x128x1xi1>
    %97 = linalg.generic {indexing_maps = [#map16, #map7, #map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%96, %cst_5, %91 : tensor<32x12x128x1xi1>, tensor<32x12x128x128xf32>, tensor<32x12x128x128xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: i1, %in_178: f32, %in_179: f32, %out: f32):
      %609 = arith.select %in, %in_178, %in_179 : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %collapsed_31 = tensor.collapse_shape %97 [[0, 1], [2], [3]] : tensor<32x12x128x128xf32> into tensor<384x128x128xf32>
    %collapsed_32 = tensor.collapse_shape %72 [[0, 1], [2], [3]] : tensor<32x12x128x32xf32> into tensor<384x128x32xf32>
    %98 = tensor.empty() : tensor<384x128x32xf32>
    %99 = linalg.fill ins(%cst_0 : f32) outs(%98 : tensor<384x128x32xf32>) -> tensor<384x128x32xf32>
    %100 = linalg.batch_matmul ins(%collapsed_31, %collapsed_32 : tensor<384x128x128xf32>, tensor<384x128x32xf32>) outs(%99 : tensor<384x128x32xf32>) -> tensor<384x128x32xf32>
    %expanded_33 = tensor.expand_shape %100 [[0, 1], [2], [3]] output_shape [32, 12, 128, 32] : tensor<384x128x32xf32> into tensor<32x12x128x32xf32>
    %101 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_33 : tensor<32x12x128x32xf32>) outs(%56 : tensor<32x12x128x32xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x12x128x32xbf16>
    %102 = tensor.empty() : tensor<32x128x12x32xbf16>
    %transposed_34 = linalg.transpose ins(%101 : tensor<32x12x128x32xbf16>) outs(%102 : tensor<32x128x12x32xbf16>) permutation = [0, 2, 1, 3] 
    %collapsed_35 = tensor.collapse_shape %transposed_34 [[0], [1], [2, 3]] : tensor<32x128x12x32xbf16> into tensor<32x128x384xbf16>
    %transposed_36 = linalg.transpose ins(%arg13 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %103 = tensor.empty() : tensor<32x384x384xbf16>
    %104 = linalg.generic {indexing_maps = [#map17, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_36 : tensor<384x384xbf16>) outs(%103 : tensor<32x384x384xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<32x384x384xbf16>
    %105 = linalg.fill ins(%cst_0 : f32) outs(%9 : tensor<32x128x384xf32>) -> tensor<32x128x384xf32>
    %106 = linalg.batch_matmul ins(%collapsed_35, %104 : tensor<32x128x384xbf16>, tensor<32x384x384xbf16>) outs(%105 : tensor<32x128x384xf32>) -> tensor<32x128x384xf32>
    %107 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%106 : tensor<32x128x384xf32>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %108 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%107, %arg14 : tensor<32x128x384xbf16>, tensor<384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %109 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%108, %32 : tensor<32x128x384xbf16>, tensor<32x128x384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %110 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%109 : tensor<32x128x384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %111 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%110 : tensor<32x128x384xf32>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f32, %out: f64):
      %609 = arith.extf %in : f32 to f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %112 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%111 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %113 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%112 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %114 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%111, %113 : tensor<32x128x384xf64>, tensor<32x128x1xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.subf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %115 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%114, %114 : tensor<32x128x384xf64>, tensor<32x128x384xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.mulf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %116 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%115 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %117 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%116 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %118 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%117 : tensor<32x128x1xf64>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %609 = arith.truncf %in : f64 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %119 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%110 : tensor<32x128x384xf32>) outs(%23 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.addf %in, %out : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %120 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%119 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.divf %in, %cst_13 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %121 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%118 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_11 : f64 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x1xf32>
    %122 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%121 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = math.rsqrt %in : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %123 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%110, %120 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.subf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %124 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%123, %122 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.mulf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %125 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%124, %arg15 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %126 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%125, %arg16 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %127 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%126 : tensor<32x128x384xf32>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %collapsed_37 = tensor.collapse_shape %127 [[0, 1], [2]] : tensor<32x128x384xbf16> into tensor<4096x384xbf16>
    %128 = tensor.empty() : tensor<384x1536xbf16>
    %transposed_38 = linalg.transpose ins(%arg17 : tensor<1536x384xbf16>) outs(%128 : tensor<384x1536xbf16>) permutation = [1, 0] 
    %129 = tensor.empty() : tensor<1536xf32>
    %130 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg18 : tensor<1536xbf16>) outs(%129 : tensor<1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<1536xf32>
    %131 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_37 : tensor<4096x384xbf16>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %132 = tensor.empty() : tensor<384x1536xf32>
    %133 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_38 : tensor<384x1536xbf16>) outs(%132 : tensor<384x1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x1536xf32>
    %134 = tensor.empty() : tensor<4096x1536xf32>
    %135 = linalg.fill ins(%cst_0 : f32) outs(%134 : tensor<4096x1536xf32>) -> tensor<4096x1536xf32>
    %136 = linalg.matmul ins(%131, %133 : tensor<4096x384xf32>, tensor<384x1536xf32>) outs(%135 : tensor<4096x1536xf32>) -> tensor<4096x1536xf32>
    %137 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%136, %130 : tensor<4096x1536xf32>, tensor<1536xf32>) outs(%134 : tensor<4096x1536xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x1536xf32>
    %138 = tensor.empty() : tensor<4096x1536xbf16>
    %139 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%137 : tensor<4096x1536xf32>) outs(%138 : tensor<4096x1536xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x1536xbf16>
    %expanded_39 = tensor.expand_shape %139 [[0, 1], [2]] output_shape [32, 128, 1536] : tensor<4096x1536xbf16> into tensor<32x128x1536xbf16>
    %140 = tensor.empty() : tensor<32x128x1536xbf16>
    %141 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_39 : tensor<32x128x1536xbf16>) outs(%140 : tensor<32x128x1536xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %609 = math.sqrt %cst_3 : bf16
      %610 = arith.divf %in, %609 : bf16
      %611 = math.erf %610 : bf16
      %612 = arith.addf %611, %cst_2 : bf16
      %613 = arith.mulf %612, %cst_4 : bf16
      %614 = arith.mulf %in, %613 : bf16
      linalg.yield %614 : bf16
    } -> tensor<32x128x1536xbf16>
    %collapsed_40 = tensor.collapse_shape %141 [[0, 1], [2]] : tensor<32x128x1536xbf16> into tensor<4096x1536xbf16>
    %142 = tensor.empty() : tensor<1536x384xbf16>
    %transposed_41 = linalg.transpose ins(%arg19 : tensor<384x1536xbf16>) outs(%142 : tensor<1536x384xbf16>) permutation = [1, 0] 
    %143 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg20 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %144 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_40 : tensor<4096x1536xbf16>) outs(%134 : tensor<4096x1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<4096x1536xf32>
    %145 = tensor.empty() : tensor<1536x384xf32>
    %146 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_41 : tensor<1536x384xbf16>) outs(%145 : tensor<1536x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<1536x384xf32>
    %147 = linalg.matmul ins(%144, %146 : tensor<4096x1536xf32>, tensor<1536x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %148 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%147, %143 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %149 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%148 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_42 = tensor.expand_shape %149 [[0, 1], [2]] output_shape [32, 128, 384] : tensor<4096x384xbf16> into tensor<32x128x384xbf16>
    %150 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_42, %127 : tensor<32x128x384xbf16>, tensor<32x128x384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %151 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%150 : tensor<32x128x384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %152 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%151 : tensor<32x128x384xf32>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f32, %out: f64):
      %609 = arith.extf %in : f32 to f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %153 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%152 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %154 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%153 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %155 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%152, %154 : tensor<32x128x384xf64>, tensor<32x128x1xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.subf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %156 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%155, %155 : tensor<32x128x384xf64>, tensor<32x128x384xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.mulf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %157 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%156 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %158 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%157 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %159 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%158 : tensor<32x128x1xf64>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %609 = arith.truncf %in : f64 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %160 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%151 : tensor<32x128x384xf32>) outs(%23 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.addf %in, %out : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %161 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%160 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.divf %in, %cst_13 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %162 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%159 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_11 : f64 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x1xf32>
    %163 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%162 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = math.rsqrt %in : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %164 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%151, %161 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.subf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %165 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%164, %163 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.mulf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %166 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%165, %arg21 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %167 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%166, %arg22 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %168 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%167 : tensor<32x128x384xf32>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %collapsed_43 = tensor.collapse_shape %168 [[0, 1], [2]] : tensor<32x128x384xbf16> into tensor<4096x384xbf16>
    %transposed_44 = linalg.transpose ins(%arg23 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %169 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg24 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %170 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_43 : tensor<4096x384xbf16>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %171 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_44 : tensor<384x384xbf16>) outs(%49 : tensor<384x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x384xf32>
    %172 = linalg.matmul ins(%170, %171 : tensor<4096x384xf32>, tensor<384x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %173 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%172, %169 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %174 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%173 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_45 = tensor.expand_shape %174 [[0, 1], [2, 3]] output_shape [32, 128, 12, 32] : tensor<4096x384xbf16> into tensor<32x128x12x32xbf16>
    %transposed_46 = linalg.transpose ins(%expanded_45 : tensor<32x128x12x32xbf16>) outs(%56 : tensor<32x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %transposed_47 = linalg.transpose ins(%arg25 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %175 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg26 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %176 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_47 : tensor<384x384xbf16>) outs(%49 : tensor<384x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x384xf32>
    %177 = linalg.matmul ins(%170, %176 : tensor<4096x384xf32>, tensor<384x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %178 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%177, %175 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %179 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%178 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_48 = tensor.expand_shape %179 [[0, 1], [2, 3]] output_shape [32, 128, 12, 32] : tensor<4096x384xbf16> into tensor<32x128x12x32xbf16>
    %transposed_49 = linalg.transpose ins(%expanded_48 : tensor<32x128x12x32xbf16>) outs(%56 : tensor<32x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %transposed_50 = linalg.transpose ins(%arg27 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %180 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg28 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %181 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_50 : tensor<384x384xbf16>) outs(%49 : tensor<384x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x384xf32>
    %182 = linalg.matmul ins(%170, %181 : tensor<4096x384xf32>, tensor<384x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %183 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%182, %180 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %184 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%183 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_51 = tensor.expand_shape %184 [[0, 1], [2, 3]] output_shape [32, 128, 12, 32] : tensor<4096x384xbf16> into tensor<32x128x12x32xbf16>
    %transposed_52 = linalg.transpose ins(%expanded_51 : tensor<32x128x12x32xbf16>) outs(%56 : tensor<32x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %185 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_46 : tensor<32x12x128x32xbf16>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x32xf32>
    %186 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_49 : tensor<32x12x128x32xbf16>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x32xf32>
    %187 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_52 : tensor<32x12x128x32xbf16>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x32xf32>
    %188 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%185 : tensor<32x12x128x32xf32>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_9 : f64 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x12x128x32xf32>
    %transposed_53 = linalg.transpose ins(%186 : tensor<32x12x128x32xf32>) outs(%74 : tensor<32x12x32x128xf32>) permutation = [0, 1, 3, 2] 
    %189 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_53 : tensor<32x12x32x128xf32>) outs(%74 : tensor<32x12x32x128xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_9 : f64 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x12x32x128xf32>
    %collapsed_54 = tensor.collapse_shape %188 [[0, 1], [2], [3]] : tensor<32x12x128x32xf32> into tensor<384x128x32xf32>
    %collapsed_55 = tensor.collapse_shape %189 [[0, 1], [2], [3]] : tensor<32x12x32x128xf32> into tensor<384x32x128xf32>
    %190 = linalg.batch_matmul ins(%collapsed_54, %collapsed_55 : tensor<384x128x32xf32>, tensor<384x32x128xf32>) outs(%77 : tensor<384x128x128xf32>) -> tensor<384x128x128xf32>
    %expanded_56 = tensor.expand_shape %190 [[0, 1], [2], [3]] output_shape [32, 12, 128, 128] : tensor<384x128x128xf32> into tensor<32x12x128x128xf32>
    %191 = linalg.generic {indexing_maps = [#map7, #map14, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_56, %68 : tensor<32x12x128x128xf32>, tensor<32x1x128x128xbf16>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x12x128x128xf32>
    %192:2 = linalg.generic {indexing_maps = [#map7, #map15, #map15], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%191 : tensor<32x12x128x128xf32>) outs(%84, %82 : tensor<32x12x128xf32>, tensor<32x12x128xi64>) {
    ^bb0(%in: f32, %out: f32, %out_178: i64):
      %609 = linalg.index 3 : index
      %610 = arith.index_cast %609 : index to i64
      %611 = arith.maximumf %in, %out : f32
      %612 = arith.cmpf ogt, %in, %out : f32
      %613 = arith.select %612, %610, %out_178 : i64
      linalg.yield %611, %613 : f32, i64
    } -> (tensor<32x12x128xf32>, tensor<32x12x128xi64>)
    %expanded_57 = tensor.expand_shape %192#0 [[0], [1], [2, 3]] output_shape [32, 12, 128, 1] : tensor<32x12x128xf32> into tensor<32x12x128x1xf32>
    %193 = linalg.generic {indexing_maps = [#map7, #map16, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%191, %expanded_57 : tensor<32x12x128x128xf32>, tensor<32x12x128x1xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.subf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %194 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%193 : tensor<32x12x128x128xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = math.exp %in : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %195 = linalg.generic {indexing_maps = [#map7, #map16], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%194 : tensor<32x12x128x128xf32>) outs(%89 : tensor<32x12x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.addf %in, %out : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x1xf32>
    %196 = linalg.generic {indexing_maps = [#map7, #map16, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%194, %195 : tensor<32x12x128x128xf32>, tensor<32x12x128x1xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.divf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %197 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%191 : tensor<32x12x128x128xf32>) outs(%92 : tensor<32x12x128x128xi1>) {
    ^bb0(%in: f32, %out: i1):
      %609 = arith.extf %in : f32 to f64
      %610 = arith.cmpf oeq, %609, %cst_10 : f64
      linalg.yield %610 : i1
    } -> tensor<32x12x128x128xi1>
    %198 = linalg.generic {indexing_maps = [#map7, #map16], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%197 : tensor<32x12x128x128xi1>) outs(%95 : tensor<32x12x128x1xi1>) {
    ^bb0(%in: i1, %out: i1):
      %609 = arith.andi %in, %out : i1
      linalg.yield %609 : i1
    } -> tensor<32x12x128x1xi1>
    %199 = linalg.generic {indexing_maps = [#map16, #map7, #map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%198, %cst_5, %196 : tensor<32x12x128x1xi1>, tensor<32x12x128x128xf32>, tensor<32x12x128x128xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: i1, %in_178: f32, %in_179: f32, %out: f32):
      %609 = arith.select %in, %in_178, %in_179 : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %collapsed_58 = tensor.collapse_shape %199 [[0, 1], [2], [3]] : tensor<32x12x128x128xf32> into tensor<384x128x128xf32>
    %collapsed_59 = tensor.collapse_shape %187 [[0, 1], [2], [3]] : tensor<32x12x128x32xf32> into tensor<384x128x32xf32>
    %200 = linalg.batch_matmul ins(%collapsed_58, %collapsed_59 : tensor<384x128x128xf32>, tensor<384x128x32xf32>) outs(%99 : tensor<384x128x32xf32>) -> tensor<384x128x32xf32>
    %expanded_60 = tensor.expand_shape %200 [[0, 1], [2], [3]] output_shape [32, 12, 128, 32] : tensor<384x128x32xf32> into tensor<32x12x128x32xf32>
    %201 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_60 : tensor<32x12x128x32xf32>) outs(%56 : tensor<32x12x128x32xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x12x128x32xbf16>
    %transposed_61 = linalg.transpose ins(%201 : tensor<32x12x128x32xbf16>) outs(%102 : tensor<32x128x12x32xbf16>) permutation = [0, 2, 1, 3] 
    %collapsed_62 = tensor.collapse_shape %transposed_61 [[0], [1], [2, 3]] : tensor<32x128x12x32xbf16> into tensor<32x128x384xbf16>
    %transposed_63 = linalg.transpose ins(%arg29 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %202 = linalg.generic {indexing_maps = [#map17, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_63 : tensor<384x384xbf16>) outs(%103 : tensor<32x384x384xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<32x384x384xbf16>
    %203 = linalg.batch_matmul ins(%collapsed_62, %202 : tensor<32x128x384xbf16>, tensor<32x384x384xbf16>) outs(%105 : tensor<32x128x384xf32>) -> tensor<32x128x384xf32>
    %204 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%203 : tensor<32x128x384xf32>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %205 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%204, %arg30 : tensor<32x128x384xbf16>, tensor<384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %206 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%205, %168 : tensor<32x128x384xbf16>, tensor<32x128x384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %207 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%206 : tensor<32x128x384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %208 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%207 : tensor<32x128x384xf32>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f32, %out: f64):
      %609 = arith.extf %in : f32 to f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %209 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%208 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %210 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%209 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %211 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%208, %210 : tensor<32x128x384xf64>, tensor<32x128x1xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.subf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %212 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%211, %211 : tensor<32x128x384xf64>, tensor<32x128x384xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.mulf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %213 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%212 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %214 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%213 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %215 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%214 : tensor<32x128x1xf64>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %609 = arith.truncf %in : f64 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %216 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%207 : tensor<32x128x384xf32>) outs(%23 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.addf %in, %out : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %217 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%216 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.divf %in, %cst_13 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %218 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%215 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_11 : f64 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x1xf32>
    %219 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%218 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = math.rsqrt %in : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %220 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%207, %217 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.subf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %221 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%220, %219 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.mulf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %222 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%221, %arg31 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %223 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%222, %arg32 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %224 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%223 : tensor<32x128x384xf32>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %collapsed_64 = tensor.collapse_shape %224 [[0, 1], [2]] : tensor<32x128x384xbf16> into tensor<4096x384xbf16>
    %transposed_65 = linalg.transpose ins(%arg33 : tensor<1536x384xbf16>) outs(%128 : tensor<384x1536xbf16>) permutation = [1, 0] 
    %225 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg34 : tensor<1536xbf16>) outs(%129 : tensor<1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<1536xf32>
    %226 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_64 : tensor<4096x384xbf16>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %227 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_65 : tensor<384x1536xbf16>) outs(%132 : tensor<384x1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x1536xf32>
    %228 = linalg.matmul ins(%226, %227 : tensor<4096x384xf32>, tensor<384x1536xf32>) outs(%135 : tensor<4096x1536xf32>) -> tensor<4096x1536xf32>
    %229 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%228, %225 : tensor<4096x1536xf32>, tensor<1536xf32>) outs(%134 : tensor<4096x1536xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x1536xf32>
    %230 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%229 : tensor<4096x1536xf32>) outs(%138 : tensor<4096x1536xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x1536xbf16>
    %expanded_66 = tensor.expand_shape %230 [[0, 1], [2]] output_shape [32, 128, 1536] : tensor<4096x1536xbf16> into tensor<32x128x1536xbf16>
    %231 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_66 : tensor<32x128x1536xbf16>) outs(%140 : tensor<32x128x1536xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %609 = math.sqrt %cst_3 : bf16
      %610 = arith.divf %in, %609 : bf16
      %611 = math.erf %610 : bf16
      %612 = arith.addf %611, %cst_2 : bf16
      %613 = arith.mulf %612, %cst_4 : bf16
      %614 = arith.mulf %in, %613 : bf16
      linalg.yield %614 : bf16
    } -> tensor<32x128x1536xbf16>
    %collapsed_67 = tensor.collapse_shape %231 [[0, 1], [2]] : tensor<32x128x1536xbf16> into tensor<4096x1536xbf16>
    %transposed_68 = linalg.transpose ins(%arg35 : tensor<384x1536xbf16>) outs(%142 : tensor<1536x384xbf16>) permutation = [1, 0] 
    %232 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg36 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %233 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_67 : tensor<4096x1536xbf16>) outs(%134 : tensor<4096x1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<4096x1536xf32>
    %234 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_68 : tensor<1536x384xbf16>) outs(%145 : tensor<1536x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<1536x384xf32>
    %235 = linalg.matmul ins(%233, %234 : tensor<4096x1536xf32>, tensor<1536x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %236 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%235, %232 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %237 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%236 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_69 = tensor.expand_shape %237 [[0, 1], [2]] output_shape [32, 128, 384] : tensor<4096x384xbf16> into tensor<32x128x384xbf16>
    %238 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_69, %224 : tensor<32x128x384xbf16>, tensor<32x128x384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %239 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%238 : tensor<32x128x384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %240 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%239 : tensor<32x128x384xf32>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f32, %out: f64):
      %609 = arith.extf %in : f32 to f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %241 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%240 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %242 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%241 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %243 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%240, %242 : tensor<32x128x384xf64>, tensor<32x128x1xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.subf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %244 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%243, %243 : tensor<32x128x384xf64>, tensor<32x128x384xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.mulf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %245 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%244 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %246 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%245 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %247 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%246 : tensor<32x128x1xf64>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %609 = arith.truncf %in : f64 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %248 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%239 : tensor<32x128x384xf32>) outs(%23 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.addf %in, %out : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %249 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%248 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.divf %in, %cst_13 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %250 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%247 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_11 : f64 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x1xf32>
    %251 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%250 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = math.rsqrt %in : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %252 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%239, %249 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.subf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %253 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%252, %251 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.mulf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %254 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%253, %arg37 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %255 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%254, %arg38 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %256 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%255 : tensor<32x128x384xf32>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %collapsed_70 = tensor.collapse_shape %256 [[0, 1], [2]] : tensor<32x128x384xbf16> into tensor<4096x384xbf16>
    %transposed_71 = linalg.transpose ins(%arg39 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %257 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg40 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %258 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_70 : tensor<4096x384xbf16>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %259 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_71 : tensor<384x384xbf16>) outs(%49 : tensor<384x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x384xf32>
    %260 = linalg.matmul ins(%258, %259 : tensor<4096x384xf32>, tensor<384x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %261 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%260, %257 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %262 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%261 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_72 = tensor.expand_shape %262 [[0, 1], [2, 3]] output_shape [32, 128, 12, 32] : tensor<4096x384xbf16> into tensor<32x128x12x32xbf16>
    %transposed_73 = linalg.transpose ins(%expanded_72 : tensor<32x128x12x32xbf16>) outs(%56 : tensor<32x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %transposed_74 = linalg.transpose ins(%arg41 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %263 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg42 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %264 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_74 : tensor<384x384xbf16>) outs(%49 : tensor<384x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x384xf32>
    %265 = linalg.matmul ins(%258, %264 : tensor<4096x384xf32>, tensor<384x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %266 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%265, %263 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %267 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%266 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_75 = tensor.expand_shape %267 [[0, 1], [2, 3]] output_shape [32, 128, 12, 32] : tensor<4096x384xbf16> into tensor<32x128x12x32xbf16>
    %transposed_76 = linalg.transpose ins(%expanded_75 : tensor<32x128x12x32xbf16>) outs(%56 : tensor<32x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %transposed_77 = linalg.transpose ins(%arg43 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %268 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg44 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %269 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_77 : tensor<384x384xbf16>) outs(%49 : tensor<384x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x384xf32>
    %270 = linalg.matmul ins(%258, %269 : tensor<4096x384xf32>, tensor<384x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %271 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%270, %268 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %272 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%271 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_78 = tensor.expand_shape %272 [[0, 1], [2, 3]] output_shape [32, 128, 12, 32] : tensor<4096x384xbf16> into tensor<32x128x12x32xbf16>
    %transposed_79 = linalg.transpose ins(%expanded_78 : tensor<32x128x12x32xbf16>) outs(%56 : tensor<32x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %273 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_73 : tensor<32x12x128x32xbf16>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x32xf32>
    %274 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_76 : tensor<32x12x128x32xbf16>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x32xf32>
    %275 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_79 : tensor<32x12x128x32xbf16>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x32xf32>
    %276 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%273 : tensor<32x12x128x32xf32>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_9 : f64 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x12x128x32xf32>
    %transposed_80 = linalg.transpose ins(%274 : tensor<32x12x128x32xf32>) outs(%74 : tensor<32x12x32x128xf32>) permutation = [0, 1, 3, 2] 
    %277 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_80 : tensor<32x12x32x128xf32>) outs(%74 : tensor<32x12x32x128xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_9 : f64 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x12x32x128xf32>
    %collapsed_81 = tensor.collapse_shape %276 [[0, 1], [2], [3]] : tensor<32x12x128x32xf32> into tensor<384x128x32xf32>
    %collapsed_82 = tensor.collapse_shape %277 [[0, 1], [2], [3]] : tensor<32x12x32x128xf32> into tensor<384x32x128xf32>
    %278 = linalg.batch_matmul ins(%collapsed_81, %collapsed_82 : tensor<384x128x32xf32>, tensor<384x32x128xf32>) outs(%77 : tensor<384x128x128xf32>) -> tensor<384x128x128xf32>
    %expanded_83 = tensor.expand_shape %278 [[0, 1], [2], [3]] output_shape [32, 12, 128, 128] : tensor<384x128x128xf32> into tensor<32x12x128x128xf32>
    %279 = linalg.generic {indexing_maps = [#map7, #map14, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_83, %68 : tensor<32x12x128x128xf32>, tensor<32x1x128x128xbf16>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x12x128x128xf32>
    %280:2 = linalg.generic {indexing_maps = [#map7, #map15, #map15], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%279 : tensor<32x12x128x128xf32>) outs(%84, %82 : tensor<32x12x128xf32>, tensor<32x12x128xi64>) {
    ^bb0(%in: f32, %out: f32, %out_178: i64):
      %609 = linalg.index 3 : index
      %610 = arith.index_cast %609 : index to i64
      %611 = arith.maximumf %in, %out : f32
      %612 = arith.cmpf ogt, %in, %out : f32
      %613 = arith.select %612, %610, %out_178 : i64
      linalg.yield %611, %613 : f32, i64
    } -> (tensor<32x12x128xf32>, tensor<32x12x128xi64>)
    %expanded_84 = tensor.expand_shape %280#0 [[0], [1], [2, 3]] output_shape [32, 12, 128, 1] : tensor<32x12x128xf32> into tensor<32x12x128x1xf32>
    %281 = linalg.generic {indexing_maps = [#map7, #map16, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%279, %expanded_84 : tensor<32x12x128x128xf32>, tensor<32x12x128x1xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.subf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %282 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%281 : tensor<32x12x128x128xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = math.exp %in : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %283 = linalg.generic {indexing_maps = [#map7, #map16], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%282 : tensor<32x12x128x128xf32>) outs(%89 : tensor<32x12x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.addf %in, %out : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x1xf32>
    %284 = linalg.generic {indexing_maps = [#map7, #map16, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%282, %283 : tensor<32x12x128x128xf32>, tensor<32x12x128x1xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.divf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %285 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%279 : tensor<32x12x128x128xf32>) outs(%92 : tensor<32x12x128x128xi1>) {
    ^bb0(%in: f32, %out: i1):
      %609 = arith.extf %in : f32 to f64
      %610 = arith.cmpf oeq, %609, %cst_10 : f64
      linalg.yield %610 : i1
    } -> tensor<32x12x128x128xi1>
    %286 = linalg.generic {indexing_maps = [#map7, #map16], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%285 : tensor<32x12x128x128xi1>) outs(%95 : tensor<32x12x128x1xi1>) {
    ^bb0(%in: i1, %out: i1):
      %609 = arith.andi %in, %out : i1
      linalg.yield %609 : i1
    } -> tensor<32x12x128x1xi1>
    %287 = linalg.generic {indexing_maps = [#map16, #map7, #map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%286, %cst_5, %284 : tensor<32x12x128x1xi1>, tensor<32x12x128x128xf32>, tensor<32x12x128x128xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: i1, %in_178: f32, %in_179: f32, %out: f32):
      %609 = arith.select %in, %in_178, %in_179 : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %collapsed_85 = tensor.collapse_shape %287 [[0, 1], [2], [3]] : tensor<32x12x128x128xf32> into tensor<384x128x128xf32>
    %collapsed_86 = tensor.collapse_shape %275 [[0, 1], [2], [3]] : tensor<32x12x128x32xf32> into tensor<384x128x32xf32>
    %288 = linalg.batch_matmul ins(%collapsed_85, %collapsed_86 : tensor<384x128x128xf32>, tensor<384x128x32xf32>) outs(%99 : tensor<384x128x32xf32>) -> tensor<384x128x32xf32>
    %expanded_87 = tensor.expand_shape %288 [[0, 1], [2], [3]] output_shape [32, 12, 128, 32] : tensor<384x128x32xf32> into tensor<32x12x128x32xf32>
    %289 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_87 : tensor<32x12x128x32xf32>) outs(%56 : tensor<32x12x128x32xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x12x128x32xbf16>
    %transposed_88 = linalg.transpose ins(%289 : tensor<32x12x128x32xbf16>) outs(%102 : tensor<32x128x12x32xbf16>) permutation = [0, 2, 1, 3] 
    %collapsed_89 = tensor.collapse_shape %transposed_88 [[0], [1], [2, 3]] : tensor<32x128x12x32xbf16> into tensor<32x128x384xbf16>
    %transposed_90 = linalg.transpose ins(%arg45 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %290 = linalg.generic {indexing_maps = [#map17, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_90 : tensor<384x384xbf16>) outs(%103 : tensor<32x384x384xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<32x384x384xbf16>
    %291 = linalg.batch_matmul ins(%collapsed_89, %290 : tensor<32x128x384xbf16>, tensor<32x384x384xbf16>) outs(%105 : tensor<32x128x384xf32>) -> tensor<32x128x384xf32>
    %292 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%291 : tensor<32x128x384xf32>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %293 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%292, %arg46 : tensor<32x128x384xbf16>, tensor<384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %294 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%293, %256 : tensor<32x128x384xbf16>, tensor<32x128x384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %295 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%294 : tensor<32x128x384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %296 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%295 : tensor<32x128x384xf32>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f32, %out: f64):
      %609 = arith.extf %in : f32 to f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %297 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%296 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %298 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%297 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %299 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%296, %298 : tensor<32x128x384xf64>, tensor<32x128x1xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.subf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %300 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%299, %299 : tensor<32x128x384xf64>, tensor<32x128x384xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.mulf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %301 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%300 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %302 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%301 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %303 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%302 : tensor<32x128x1xf64>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %609 = arith.truncf %in : f64 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %304 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%295 : tensor<32x128x384xf32>) outs(%23 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.addf %in, %out : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %305 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%304 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.divf %in, %cst_13 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %306 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%303 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_11 : f64 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x1xf32>
    %307 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%306 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = math.rsqrt %in : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %308 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%295, %305 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.subf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %309 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%308, %307 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.mulf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %310 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%309, %arg47 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %311 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%310, %arg48 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %312 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%311 : tensor<32x128x384xf32>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %collapsed_91 = tensor.collapse_shape %312 [[0, 1], [2]] : tensor<32x128x384xbf16> into tensor<4096x384xbf16>
    %transposed_92 = linalg.transpose ins(%arg49 : tensor<1536x384xbf16>) outs(%128 : tensor<384x1536xbf16>) permutation = [1, 0] 
    %313 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg50 : tensor<1536xbf16>) outs(%129 : tensor<1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<1536xf32>
    %314 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_91 : tensor<4096x384xbf16>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %315 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_92 : tensor<384x1536xbf16>) outs(%132 : tensor<384x1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x1536xf32>
    %316 = linalg.matmul ins(%314, %315 : tensor<4096x384xf32>, tensor<384x1536xf32>) outs(%135 : tensor<4096x1536xf32>) -> tensor<4096x1536xf32>
    %317 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%316, %313 : tensor<4096x1536xf32>, tensor<1536xf32>) outs(%134 : tensor<4096x1536xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x1536xf32>
    %318 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%317 : tensor<4096x1536xf32>) outs(%138 : tensor<4096x1536xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x1536xbf16>
    %expanded_93 = tensor.expand_shape %318 [[0, 1], [2]] output_shape [32, 128, 1536] : tensor<4096x1536xbf16> into tensor<32x128x1536xbf16>
    %319 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_93 : tensor<32x128x1536xbf16>) outs(%140 : tensor<32x128x1536xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %609 = math.sqrt %cst_3 : bf16
      %610 = arith.divf %in, %609 : bf16
      %611 = math.erf %610 : bf16
      %612 = arith.addf %611, %cst_2 : bf16
      %613 = arith.mulf %612, %cst_4 : bf16
      %614 = arith.mulf %in, %613 : bf16
      linalg.yield %614 : bf16
    } -> tensor<32x128x1536xbf16>
    %collapsed_94 = tensor.collapse_shape %319 [[0, 1], [2]] : tensor<32x128x1536xbf16> into tensor<4096x1536xbf16>
    %transposed_95 = linalg.transpose ins(%arg51 : tensor<384x1536xbf16>) outs(%142 : tensor<1536x384xbf16>) permutation = [1, 0] 
    %320 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg52 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %321 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_94 : tensor<4096x1536xbf16>) outs(%134 : tensor<4096x1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<4096x1536xf32>
    %322 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_95 : tensor<1536x384xbf16>) outs(%145 : tensor<1536x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<1536x384xf32>
    %323 = linalg.matmul ins(%321, %322 : tensor<4096x1536xf32>, tensor<1536x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %324 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%323, %320 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %325 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%324 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_96 = tensor.expand_shape %325 [[0, 1], [2]] output_shape [32, 128, 384] : tensor<4096x384xbf16> into tensor<32x128x384xbf16>
    %326 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_96, %312 : tensor<32x128x384xbf16>, tensor<32x128x384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %327 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%326 : tensor<32x128x384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %328 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%327 : tensor<32x128x384xf32>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f32, %out: f64):
      %609 = arith.extf %in : f32 to f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %329 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%328 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %330 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%329 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %331 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%328, %330 : tensor<32x128x384xf64>, tensor<32x128x1xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.subf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %332 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%331, %331 : tensor<32x128x384xf64>, tensor<32x128x384xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.mulf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %333 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%332 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %334 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%333 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %335 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%334 : tensor<32x128x1xf64>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %609 = arith.truncf %in : f64 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %336 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%327 : tensor<32x128x384xf32>) outs(%23 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.addf %in, %out : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %337 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%336 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.divf %in, %cst_13 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %338 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%335 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_11 : f64 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x1xf32>
    %339 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%338 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = math.rsqrt %in : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %340 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%327, %337 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.subf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %341 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%340, %339 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.mulf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %342 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%341, %arg53 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %343 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%342, %arg54 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %344 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%343 : tensor<32x128x384xf32>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %collapsed_97 = tensor.collapse_shape %344 [[0, 1], [2]] : tensor<32x128x384xbf16> into tensor<4096x384xbf16>
    %transposed_98 = linalg.transpose ins(%arg55 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %345 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg56 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %346 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_97 : tensor<4096x384xbf16>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %347 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_98 : tensor<384x384xbf16>) outs(%49 : tensor<384x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x384xf32>
    %348 = linalg.matmul ins(%346, %347 : tensor<4096x384xf32>, tensor<384x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %349 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%348, %345 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %350 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%349 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_99 = tensor.expand_shape %350 [[0, 1], [2, 3]] output_shape [32, 128, 12, 32] : tensor<4096x384xbf16> into tensor<32x128x12x32xbf16>
    %transposed_100 = linalg.transpose ins(%expanded_99 : tensor<32x128x12x32xbf16>) outs(%56 : tensor<32x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %transposed_101 = linalg.transpose ins(%arg57 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %351 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg58 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %352 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_101 : tensor<384x384xbf16>) outs(%49 : tensor<384x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x384xf32>
    %353 = linalg.matmul ins(%346, %352 : tensor<4096x384xf32>, tensor<384x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %354 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%353, %351 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %355 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%354 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_102 = tensor.expand_shape %355 [[0, 1], [2, 3]] output_shape [32, 128, 12, 32] : tensor<4096x384xbf16> into tensor<32x128x12x32xbf16>
    %transposed_103 = linalg.transpose ins(%expanded_102 : tensor<32x128x12x32xbf16>) outs(%56 : tensor<32x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %transposed_104 = linalg.transpose ins(%arg59 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %356 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg60 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %357 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_104 : tensor<384x384xbf16>) outs(%49 : tensor<384x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x384xf32>
    %358 = linalg.matmul ins(%346, %357 : tensor<4096x384xf32>, tensor<384x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %359 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%358, %356 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %360 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%359 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_105 = tensor.expand_shape %360 [[0, 1], [2, 3]] output_shape [32, 128, 12, 32] : tensor<4096x384xbf16> into tensor<32x128x12x32xbf16>
    %transposed_106 = linalg.transpose ins(%expanded_105 : tensor<32x128x12x32xbf16>) outs(%56 : tensor<32x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %361 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_100 : tensor<32x12x128x32xbf16>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x32xf32>
    %362 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_103 : tensor<32x12x128x32xbf16>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x32xf32>
    %363 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_106 : tensor<32x12x128x32xbf16>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x32xf32>
    %364 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%361 : tensor<32x12x128x32xf32>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_9 : f64 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x12x128x32xf32>
    %transposed_107 = linalg.transpose ins(%362 : tensor<32x12x128x32xf32>) outs(%74 : tensor<32x12x32x128xf32>) permutation = [0, 1, 3, 2] 
    %365 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_107 : tensor<32x12x32x128xf32>) outs(%74 : tensor<32x12x32x128xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_9 : f64 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x12x32x128xf32>
    %collapsed_108 = tensor.collapse_shape %364 [[0, 1], [2], [3]] : tensor<32x12x128x32xf32> into tensor<384x128x32xf32>
    %collapsed_109 = tensor.collapse_shape %365 [[0, 1], [2], [3]] : tensor<32x12x32x128xf32> into tensor<384x32x128xf32>
    %366 = linalg.batch_matmul ins(%collapsed_108, %collapsed_109 : tensor<384x128x32xf32>, tensor<384x32x128xf32>) outs(%77 : tensor<384x128x128xf32>) -> tensor<384x128x128xf32>
    %expanded_110 = tensor.expand_shape %366 [[0, 1], [2], [3]] output_shape [32, 12, 128, 128] : tensor<384x128x128xf32> into tensor<32x12x128x128xf32>
    %367 = linalg.generic {indexing_maps = [#map7, #map14, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_110, %68 : tensor<32x12x128x128xf32>, tensor<32x1x128x128xbf16>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x12x128x128xf32>
    %368:2 = linalg.generic {indexing_maps = [#map7, #map15, #map15], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%367 : tensor<32x12x128x128xf32>) outs(%84, %82 : tensor<32x12x128xf32>, tensor<32x12x128xi64>) {
    ^bb0(%in: f32, %out: f32, %out_178: i64):
      %609 = linalg.index 3 : index
      %610 = arith.index_cast %609 : index to i64
      %611 = arith.maximumf %in, %out : f32
      %612 = arith.cmpf ogt, %in, %out : f32
      %613 = arith.select %612, %610, %out_178 : i64
      linalg.yield %611, %613 : f32, i64
    } -> (tensor<32x12x128xf32>, tensor<32x12x128xi64>)
    %expanded_111 = tensor.expand_shape %368#0 [[0], [1], [2, 3]] output_shape [32, 12, 128, 1] : tensor<32x12x128xf32> into tensor<32x12x128x1xf32>
    %369 = linalg.generic {indexing_maps = [#map7, #map16, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%367, %expanded_111 : tensor<32x12x128x128xf32>, tensor<32x12x128x1xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.subf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %370 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%369 : tensor<32x12x128x128xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = math.exp %in : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %371 = linalg.generic {indexing_maps = [#map7, #map16], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%370 : tensor<32x12x128x128xf32>) outs(%89 : tensor<32x12x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.addf %in, %out : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x1xf32>
    %372 = linalg.generic {indexing_maps = [#map7, #map16, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%370, %371 : tensor<32x12x128x128xf32>, tensor<32x12x128x1xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.divf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %373 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%367 : tensor<32x12x128x128xf32>) outs(%92 : tensor<32x12x128x128xi1>) {
    ^bb0(%in: f32, %out: i1):
      %609 = arith.extf %in : f32 to f64
      %610 = arith.cmpf oeq, %609, %cst_10 : f64
      linalg.yield %610 : i1
    } -> tensor<32x12x128x128xi1>
    %374 = linalg.generic {indexing_maps = [#map7, #map16], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%373 : tensor<32x12x128x128xi1>) outs(%95 : tensor<32x12x128x1xi1>) {
    ^bb0(%in: i1, %out: i1):
      %609 = arith.andi %in, %out : i1
      linalg.yield %609 : i1
    } -> tensor<32x12x128x1xi1>
    %375 = linalg.generic {indexing_maps = [#map16, #map7, #map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%374, %cst_5, %372 : tensor<32x12x128x1xi1>, tensor<32x12x128x128xf32>, tensor<32x12x128x128xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: i1, %in_178: f32, %in_179: f32, %out: f32):
      %609 = arith.select %in, %in_178, %in_179 : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %collapsed_112 = tensor.collapse_shape %375 [[0, 1], [2], [3]] : tensor<32x12x128x128xf32> into tensor<384x128x128xf32>
    %collapsed_113 = tensor.collapse_shape %363 [[0, 1], [2], [3]] : tensor<32x12x128x32xf32> into tensor<384x128x32xf32>
    %376 = linalg.batch_matmul ins(%collapsed_112, %collapsed_113 : tensor<384x128x128xf32>, tensor<384x128x32xf32>) outs(%99 : tensor<384x128x32xf32>) -> tensor<384x128x32xf32>
    %expanded_114 = tensor.expand_shape %376 [[0, 1], [2], [3]] output_shape [32, 12, 128, 32] : tensor<384x128x32xf32> into tensor<32x12x128x32xf32>
    %377 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_114 : tensor<32x12x128x32xf32>) outs(%56 : tensor<32x12x128x32xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x12x128x32xbf16>
    %transposed_115 = linalg.transpose ins(%377 : tensor<32x12x128x32xbf16>) outs(%102 : tensor<32x128x12x32xbf16>) permutation = [0, 2, 1, 3] 
    %collapsed_116 = tensor.collapse_shape %transposed_115 [[0], [1], [2, 3]] : tensor<32x128x12x32xbf16> into tensor<32x128x384xbf16>
    %transposed_117 = linalg.transpose ins(%arg61 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %378 = linalg.generic {indexing_maps = [#map17, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_117 : tensor<384x384xbf16>) outs(%103 : tensor<32x384x384xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<32x384x384xbf16>
    %379 = linalg.batch_matmul ins(%collapsed_116, %378 : tensor<32x128x384xbf16>, tensor<32x384x384xbf16>) outs(%105 : tensor<32x128x384xf32>) -> tensor<32x128x384xf32>
    %380 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%379 : tensor<32x128x384xf32>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %381 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%380, %arg62 : tensor<32x128x384xbf16>, tensor<384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %382 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%381, %344 : tensor<32x128x384xbf16>, tensor<32x128x384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %383 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%382 : tensor<32x128x384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %384 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%383 : tensor<32x128x384xf32>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f32, %out: f64):
      %609 = arith.extf %in : f32 to f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %385 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%384 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %386 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%385 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %387 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%384, %386 : tensor<32x128x384xf64>, tensor<32x128x1xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.subf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %388 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%387, %387 : tensor<32x128x384xf64>, tensor<32x128x384xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.mulf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %389 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%388 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %390 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%389 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %391 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%390 : tensor<32x128x1xf64>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %609 = arith.truncf %in : f64 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %392 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%383 : tensor<32x128x384xf32>) outs(%23 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.addf %in, %out : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %393 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%392 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.divf %in, %cst_13 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %394 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%391 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_11 : f64 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x1xf32>
    %395 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%394 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = math.rsqrt %in : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %396 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%383, %393 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.subf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %397 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%396, %395 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.mulf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %398 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%397, %arg63 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %399 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%398, %arg64 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %400 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%399 : tensor<32x128x384xf32>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %collapsed_118 = tensor.collapse_shape %400 [[0, 1], [2]] : tensor<32x128x384xbf16> into tensor<4096x384xbf16>
    %transposed_119 = linalg.transpose ins(%arg65 : tensor<1536x384xbf16>) outs(%128 : tensor<384x1536xbf16>) permutation = [1, 0] 
    %401 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg66 : tensor<1536xbf16>) outs(%129 : tensor<1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<1536xf32>
    %402 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_118 : tensor<4096x384xbf16>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %403 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_119 : tensor<384x1536xbf16>) outs(%132 : tensor<384x1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x1536xf32>
    %404 = linalg.matmul ins(%402, %403 : tensor<4096x384xf32>, tensor<384x1536xf32>) outs(%135 : tensor<4096x1536xf32>) -> tensor<4096x1536xf32>
    %405 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%404, %401 : tensor<4096x1536xf32>, tensor<1536xf32>) outs(%134 : tensor<4096x1536xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x1536xf32>
    %406 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%405 : tensor<4096x1536xf32>) outs(%138 : tensor<4096x1536xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x1536xbf16>
    %expanded_120 = tensor.expand_shape %406 [[0, 1], [2]] output_shape [32, 128, 1536] : tensor<4096x1536xbf16> into tensor<32x128x1536xbf16>
    %407 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_120 : tensor<32x128x1536xbf16>) outs(%140 : tensor<32x128x1536xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %609 = math.sqrt %cst_3 : bf16
      %610 = arith.divf %in, %609 : bf16
      %611 = math.erf %610 : bf16
      %612 = arith.addf %611, %cst_2 : bf16
      %613 = arith.mulf %612, %cst_4 : bf16
      %614 = arith.mulf %in, %613 : bf16
      linalg.yield %614 : bf16
    } -> tensor<32x128x1536xbf16>
    %collapsed_121 = tensor.collapse_shape %407 [[0, 1], [2]] : tensor<32x128x1536xbf16> into tensor<4096x1536xbf16>
    %transposed_122 = linalg.transpose ins(%arg67 : tensor<384x1536xbf16>) outs(%142 : tensor<1536x384xbf16>) permutation = [1, 0] 
    %408 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg68 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %409 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_121 : tensor<4096x1536xbf16>) outs(%134 : tensor<4096x1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<4096x1536xf32>
    %410 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_122 : tensor<1536x384xbf16>) outs(%145 : tensor<1536x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<1536x384xf32>
    %411 = linalg.matmul ins(%409, %410 : tensor<4096x1536xf32>, tensor<1536x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %412 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%411, %408 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %413 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%412 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_123 = tensor.expand_shape %413 [[0, 1], [2]] output_shape [32, 128, 384] : tensor<4096x384xbf16> into tensor<32x128x384xbf16>
    %414 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_123, %400 : tensor<32x128x384xbf16>, tensor<32x128x384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %415 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%414 : tensor<32x128x384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %416 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%415 : tensor<32x128x384xf32>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f32, %out: f64):
      %609 = arith.extf %in : f32 to f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %417 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%416 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %418 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%417 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %419 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%416, %418 : tensor<32x128x384xf64>, tensor<32x128x1xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.subf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %420 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%419, %419 : tensor<32x128x384xf64>, tensor<32x128x384xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.mulf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %421 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%420 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %422 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%421 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %423 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%422 : tensor<32x128x1xf64>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %609 = arith.truncf %in : f64 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %424 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%415 : tensor<32x128x384xf32>) outs(%23 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.addf %in, %out : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %425 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%424 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.divf %in, %cst_13 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %426 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%423 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_11 : f64 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x1xf32>
    %427 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%426 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = math.rsqrt %in : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %428 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%415, %425 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.subf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %429 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%428, %427 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.mulf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %430 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%429, %arg69 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %431 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%430, %arg70 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %432 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%431 : tensor<32x128x384xf32>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %collapsed_124 = tensor.collapse_shape %432 [[0, 1], [2]] : tensor<32x128x384xbf16> into tensor<4096x384xbf16>
    %transposed_125 = linalg.transpose ins(%arg71 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %433 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg72 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %434 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_124 : tensor<4096x384xbf16>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %435 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_125 : tensor<384x384xbf16>) outs(%49 : tensor<384x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x384xf32>
    %436 = linalg.matmul ins(%434, %435 : tensor<4096x384xf32>, tensor<384x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %437 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%436, %433 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %438 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%437 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_126 = tensor.expand_shape %438 [[0, 1], [2, 3]] output_shape [32, 128, 12, 32] : tensor<4096x384xbf16> into tensor<32x128x12x32xbf16>
    %transposed_127 = linalg.transpose ins(%expanded_126 : tensor<32x128x12x32xbf16>) outs(%56 : tensor<32x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %transposed_128 = linalg.transpose ins(%arg73 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %439 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg74 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %440 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_128 : tensor<384x384xbf16>) outs(%49 : tensor<384x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x384xf32>
    %441 = linalg.matmul ins(%434, %440 : tensor<4096x384xf32>, tensor<384x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %442 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%441, %439 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %443 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%442 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_129 = tensor.expand_shape %443 [[0, 1], [2, 3]] output_shape [32, 128, 12, 32] : tensor<4096x384xbf16> into tensor<32x128x12x32xbf16>
    %transposed_130 = linalg.transpose ins(%expanded_129 : tensor<32x128x12x32xbf16>) outs(%56 : tensor<32x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %transposed_131 = linalg.transpose ins(%arg75 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %444 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg76 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %445 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_131 : tensor<384x384xbf16>) outs(%49 : tensor<384x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x384xf32>
    %446 = linalg.matmul ins(%434, %445 : tensor<4096x384xf32>, tensor<384x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %447 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%446, %444 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %448 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%447 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_132 = tensor.expand_shape %448 [[0, 1], [2, 3]] output_shape [32, 128, 12, 32] : tensor<4096x384xbf16> into tensor<32x128x12x32xbf16>
    %transposed_133 = linalg.transpose ins(%expanded_132 : tensor<32x128x12x32xbf16>) outs(%56 : tensor<32x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %449 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_127 : tensor<32x12x128x32xbf16>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x32xf32>
    %450 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_130 : tensor<32x12x128x32xbf16>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x32xf32>
    %451 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_133 : tensor<32x12x128x32xbf16>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x32xf32>
    %452 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%449 : tensor<32x12x128x32xf32>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_9 : f64 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x12x128x32xf32>
    %transposed_134 = linalg.transpose ins(%450 : tensor<32x12x128x32xf32>) outs(%74 : tensor<32x12x32x128xf32>) permutation = [0, 1, 3, 2] 
    %453 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_134 : tensor<32x12x32x128xf32>) outs(%74 : tensor<32x12x32x128xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_9 : f64 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x12x32x128xf32>
    %collapsed_135 = tensor.collapse_shape %452 [[0, 1], [2], [3]] : tensor<32x12x128x32xf32> into tensor<384x128x32xf32>
    %collapsed_136 = tensor.collapse_shape %453 [[0, 1], [2], [3]] : tensor<32x12x32x128xf32> into tensor<384x32x128xf32>
    %454 = linalg.batch_matmul ins(%collapsed_135, %collapsed_136 : tensor<384x128x32xf32>, tensor<384x32x128xf32>) outs(%77 : tensor<384x128x128xf32>) -> tensor<384x128x128xf32>
    %expanded_137 = tensor.expand_shape %454 [[0, 1], [2], [3]] output_shape [32, 12, 128, 128] : tensor<384x128x128xf32> into tensor<32x12x128x128xf32>
    %455 = linalg.generic {indexing_maps = [#map7, #map14, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_137, %68 : tensor<32x12x128x128xf32>, tensor<32x1x128x128xbf16>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x12x128x128xf32>
    %456:2 = linalg.generic {indexing_maps = [#map7, #map15, #map15], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%455 : tensor<32x12x128x128xf32>) outs(%84, %82 : tensor<32x12x128xf32>, tensor<32x12x128xi64>) {
    ^bb0(%in: f32, %out: f32, %out_178: i64):
      %609 = linalg.index 3 : index
      %610 = arith.index_cast %609 : index to i64
      %611 = arith.maximumf %in, %out : f32
      %612 = arith.cmpf ogt, %in, %out : f32
      %613 = arith.select %612, %610, %out_178 : i64
      linalg.yield %611, %613 : f32, i64
    } -> (tensor<32x12x128xf32>, tensor<32x12x128xi64>)
    %expanded_138 = tensor.expand_shape %456#0 [[0], [1], [2, 3]] output_shape [32, 12, 128, 1] : tensor<32x12x128xf32> into tensor<32x12x128x1xf32>
    %457 = linalg.generic {indexing_maps = [#map7, #map16, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%455, %expanded_138 : tensor<32x12x128x128xf32>, tensor<32x12x128x1xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.subf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %458 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%457 : tensor<32x12x128x128xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = math.exp %in : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %459 = linalg.generic {indexing_maps = [#map7, #map16], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%458 : tensor<32x12x128x128xf32>) outs(%89 : tensor<32x12x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.addf %in, %out : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x1xf32>
    %460 = linalg.generic {indexing_maps = [#map7, #map16, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%458, %459 : tensor<32x12x128x128xf32>, tensor<32x12x128x1xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.divf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %461 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%455 : tensor<32x12x128x128xf32>) outs(%92 : tensor<32x12x128x128xi1>) {
    ^bb0(%in: f32, %out: i1):
      %609 = arith.extf %in : f32 to f64
      %610 = arith.cmpf oeq, %609, %cst_10 : f64
      linalg.yield %610 : i1
    } -> tensor<32x12x128x128xi1>
    %462 = linalg.generic {indexing_maps = [#map7, #map16], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%461 : tensor<32x12x128x128xi1>) outs(%95 : tensor<32x12x128x1xi1>) {
    ^bb0(%in: i1, %out: i1):
      %609 = arith.andi %in, %out : i1
      linalg.yield %609 : i1
    } -> tensor<32x12x128x1xi1>
    %463 = linalg.generic {indexing_maps = [#map16, #map7, #map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%462, %cst_5, %460 : tensor<32x12x128x1xi1>, tensor<32x12x128x128xf32>, tensor<32x12x128x128xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: i1, %in_178: f32, %in_179: f32, %out: f32):
      %609 = arith.select %in, %in_178, %in_179 : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %collapsed_139 = tensor.collapse_shape %463 [[0, 1], [2], [3]] : tensor<32x12x128x128xf32> into tensor<384x128x128xf32>
    %collapsed_140 = tensor.collapse_shape %451 [[0, 1], [2], [3]] : tensor<32x12x128x32xf32> into tensor<384x128x32xf32>
    %464 = linalg.batch_matmul ins(%collapsed_139, %collapsed_140 : tensor<384x128x128xf32>, tensor<384x128x32xf32>) outs(%99 : tensor<384x128x32xf32>) -> tensor<384x128x32xf32>
    %expanded_141 = tensor.expand_shape %464 [[0, 1], [2], [3]] output_shape [32, 12, 128, 32] : tensor<384x128x32xf32> into tensor<32x12x128x32xf32>
    %465 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_141 : tensor<32x12x128x32xf32>) outs(%56 : tensor<32x12x128x32xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x12x128x32xbf16>
    %transposed_142 = linalg.transpose ins(%465 : tensor<32x12x128x32xbf16>) outs(%102 : tensor<32x128x12x32xbf16>) permutation = [0, 2, 1, 3] 
    %collapsed_143 = tensor.collapse_shape %transposed_142 [[0], [1], [2, 3]] : tensor<32x128x12x32xbf16> into tensor<32x128x384xbf16>
    %transposed_144 = linalg.transpose ins(%arg77 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %466 = linalg.generic {indexing_maps = [#map17, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_144 : tensor<384x384xbf16>) outs(%103 : tensor<32x384x384xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<32x384x384xbf16>
    %467 = linalg.batch_matmul ins(%collapsed_143, %466 : tensor<32x128x384xbf16>, tensor<32x384x384xbf16>) outs(%105 : tensor<32x128x384xf32>) -> tensor<32x128x384xf32>
    %468 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%467 : tensor<32x128x384xf32>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %469 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%468, %arg78 : tensor<32x128x384xbf16>, tensor<384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %470 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%469, %432 : tensor<32x128x384xbf16>, tensor<32x128x384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %471 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%470 : tensor<32x128x384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %472 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%471 : tensor<32x128x384xf32>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f32, %out: f64):
      %609 = arith.extf %in : f32 to f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %473 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%472 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %474 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%473 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %475 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%472, %474 : tensor<32x128x384xf64>, tensor<32x128x1xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.subf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %476 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%475, %475 : tensor<32x128x384xf64>, tensor<32x128x384xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.mulf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %477 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%476 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %478 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%477 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %479 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%478 : tensor<32x128x1xf64>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %609 = arith.truncf %in : f64 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %480 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%471 : tensor<32x128x384xf32>) outs(%23 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.addf %in, %out : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %481 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%480 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.divf %in, %cst_13 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %482 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%479 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_11 : f64 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x1xf32>
    %483 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%482 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = math.rsqrt %in : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %484 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%471, %481 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.subf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %485 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%484, %483 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.mulf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %486 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%485, %arg79 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %487 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%486, %arg80 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %488 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%487 : tensor<32x128x384xf32>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %collapsed_145 = tensor.collapse_shape %488 [[0, 1], [2]] : tensor<32x128x384xbf16> into tensor<4096x384xbf16>
    %transposed_146 = linalg.transpose ins(%arg81 : tensor<1536x384xbf16>) outs(%128 : tensor<384x1536xbf16>) permutation = [1, 0] 
    %489 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg82 : tensor<1536xbf16>) outs(%129 : tensor<1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<1536xf32>
    %490 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_145 : tensor<4096x384xbf16>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %491 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_146 : tensor<384x1536xbf16>) outs(%132 : tensor<384x1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x1536xf32>
    %492 = linalg.matmul ins(%490, %491 : tensor<4096x384xf32>, tensor<384x1536xf32>) outs(%135 : tensor<4096x1536xf32>) -> tensor<4096x1536xf32>
    %493 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%492, %489 : tensor<4096x1536xf32>, tensor<1536xf32>) outs(%134 : tensor<4096x1536xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x1536xf32>
    %494 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%493 : tensor<4096x1536xf32>) outs(%138 : tensor<4096x1536xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x1536xbf16>
    %expanded_147 = tensor.expand_shape %494 [[0, 1], [2]] output_shape [32, 128, 1536] : tensor<4096x1536xbf16> into tensor<32x128x1536xbf16>
    %495 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_147 : tensor<32x128x1536xbf16>) outs(%140 : tensor<32x128x1536xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %609 = math.sqrt %cst_3 : bf16
      %610 = arith.divf %in, %609 : bf16
      %611 = math.erf %610 : bf16
      %612 = arith.addf %611, %cst_2 : bf16
      %613 = arith.mulf %612, %cst_4 : bf16
      %614 = arith.mulf %in, %613 : bf16
      linalg.yield %614 : bf16
    } -> tensor<32x128x1536xbf16>
    %collapsed_148 = tensor.collapse_shape %495 [[0, 1], [2]] : tensor<32x128x1536xbf16> into tensor<4096x1536xbf16>
    %transposed_149 = linalg.transpose ins(%arg83 : tensor<384x1536xbf16>) outs(%142 : tensor<1536x384xbf16>) permutation = [1, 0] 
    %496 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg84 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %497 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_148 : tensor<4096x1536xbf16>) outs(%134 : tensor<4096x1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<4096x1536xf32>
    %498 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_149 : tensor<1536x384xbf16>) outs(%145 : tensor<1536x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<1536x384xf32>
    %499 = linalg.matmul ins(%497, %498 : tensor<4096x1536xf32>, tensor<1536x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %500 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%499, %496 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %501 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%500 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_150 = tensor.expand_shape %501 [[0, 1], [2]] output_shape [32, 128, 384] : tensor<4096x384xbf16> into tensor<32x128x384xbf16>
    %502 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_150, %488 : tensor<32x128x384xbf16>, tensor<32x128x384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %503 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%502 : tensor<32x128x384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %504 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%503 : tensor<32x128x384xf32>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f32, %out: f64):
      %609 = arith.extf %in : f32 to f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %505 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%504 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %506 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%505 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %507 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%504, %506 : tensor<32x128x384xf64>, tensor<32x128x1xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.subf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %508 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%507, %507 : tensor<32x128x384xf64>, tensor<32x128x384xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.mulf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %509 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%508 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %510 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%509 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %511 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%510 : tensor<32x128x1xf64>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %609 = arith.truncf %in : f64 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %512 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%503 : tensor<32x128x384xf32>) outs(%23 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.addf %in, %out : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %513 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%512 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.divf %in, %cst_13 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %514 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%511 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_11 : f64 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x1xf32>
    %515 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%514 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = math.rsqrt %in : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %516 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%503, %513 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.subf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %517 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%516, %515 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.mulf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %518 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%517, %arg85 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %519 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%518, %arg86 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %520 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%519 : tensor<32x128x384xf32>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %collapsed_151 = tensor.collapse_shape %520 [[0, 1], [2]] : tensor<32x128x384xbf16> into tensor<4096x384xbf16>
    %transposed_152 = linalg.transpose ins(%arg87 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %521 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg88 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %522 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_151 : tensor<4096x384xbf16>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %523 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_152 : tensor<384x384xbf16>) outs(%49 : tensor<384x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x384xf32>
    %524 = linalg.matmul ins(%522, %523 : tensor<4096x384xf32>, tensor<384x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %525 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%524, %521 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %526 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%525 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_153 = tensor.expand_shape %526 [[0, 1], [2, 3]] output_shape [32, 128, 12, 32] : tensor<4096x384xbf16> into tensor<32x128x12x32xbf16>
    %transposed_154 = linalg.transpose ins(%expanded_153 : tensor<32x128x12x32xbf16>) outs(%56 : tensor<32x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %transposed_155 = linalg.transpose ins(%arg89 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %527 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg90 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %528 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_155 : tensor<384x384xbf16>) outs(%49 : tensor<384x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x384xf32>
    %529 = linalg.matmul ins(%522, %528 : tensor<4096x384xf32>, tensor<384x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %530 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%529, %527 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %531 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%530 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_156 = tensor.expand_shape %531 [[0, 1], [2, 3]] output_shape [32, 128, 12, 32] : tensor<4096x384xbf16> into tensor<32x128x12x32xbf16>
    %transposed_157 = linalg.transpose ins(%expanded_156 : tensor<32x128x12x32xbf16>) outs(%56 : tensor<32x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %transposed_158 = linalg.transpose ins(%arg91 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %532 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg92 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %533 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_158 : tensor<384x384xbf16>) outs(%49 : tensor<384x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x384xf32>
    %534 = linalg.matmul ins(%522, %533 : tensor<4096x384xf32>, tensor<384x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %535 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%534, %532 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %536 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%535 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_159 = tensor.expand_shape %536 [[0, 1], [2, 3]] output_shape [32, 128, 12, 32] : tensor<4096x384xbf16> into tensor<32x128x12x32xbf16>
    %transposed_160 = linalg.transpose ins(%expanded_159 : tensor<32x128x12x32xbf16>) outs(%56 : tensor<32x12x128x32xbf16>) permutation = [0, 2, 1, 3] 
    %537 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_154 : tensor<32x12x128x32xbf16>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x32xf32>
    %538 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_157 : tensor<32x12x128x32xbf16>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x32xf32>
    %539 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_160 : tensor<32x12x128x32xbf16>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x32xf32>
    %540 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%537 : tensor<32x12x128x32xf32>) outs(%69 : tensor<32x12x128x32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_9 : f64 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x12x128x32xf32>
    %transposed_161 = linalg.transpose ins(%538 : tensor<32x12x128x32xf32>) outs(%74 : tensor<32x12x32x128xf32>) permutation = [0, 1, 3, 2] 
    %541 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_161 : tensor<32x12x32x128xf32>) outs(%74 : tensor<32x12x32x128xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_9 : f64 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x12x32x128xf32>
    %collapsed_162 = tensor.collapse_shape %540 [[0, 1], [2], [3]] : tensor<32x12x128x32xf32> into tensor<384x128x32xf32>
    %collapsed_163 = tensor.collapse_shape %541 [[0, 1], [2], [3]] : tensor<32x12x32x128xf32> into tensor<384x32x128xf32>
    %542 = linalg.batch_matmul ins(%collapsed_162, %collapsed_163 : tensor<384x128x32xf32>, tensor<384x32x128xf32>) outs(%77 : tensor<384x128x128xf32>) -> tensor<384x128x128xf32>
    %expanded_164 = tensor.expand_shape %542 [[0, 1], [2], [3]] output_shape [32, 12, 128, 128] : tensor<384x128x128xf32> into tensor<32x12x128x128xf32>
    %543 = linalg.generic {indexing_maps = [#map7, #map14, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_164, %68 : tensor<32x12x128x128xf32>, tensor<32x1x128x128xbf16>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x12x128x128xf32>
    %544:2 = linalg.generic {indexing_maps = [#map7, #map15, #map15], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%543 : tensor<32x12x128x128xf32>) outs(%84, %82 : tensor<32x12x128xf32>, tensor<32x12x128xi64>) {
    ^bb0(%in: f32, %out: f32, %out_178: i64):
      %609 = linalg.index 3 : index
      %610 = arith.index_cast %609 : index to i64
      %611 = arith.maximumf %in, %out : f32
      %612 = arith.cmpf ogt, %in, %out : f32
      %613 = arith.select %612, %610, %out_178 : i64
      linalg.yield %611, %613 : f32, i64
    } -> (tensor<32x12x128xf32>, tensor<32x12x128xi64>)
    %expanded_165 = tensor.expand_shape %544#0 [[0], [1], [2, 3]] output_shape [32, 12, 128, 1] : tensor<32x12x128xf32> into tensor<32x12x128x1xf32>
    %545 = linalg.generic {indexing_maps = [#map7, #map16, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%543, %expanded_165 : tensor<32x12x128x128xf32>, tensor<32x12x128x1xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.subf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %546 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%545 : tensor<32x12x128x128xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = math.exp %in : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %547 = linalg.generic {indexing_maps = [#map7, #map16], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%546 : tensor<32x12x128x128xf32>) outs(%89 : tensor<32x12x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.addf %in, %out : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x1xf32>
    %548 = linalg.generic {indexing_maps = [#map7, #map16, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%546, %547 : tensor<32x12x128x128xf32>, tensor<32x12x128x1xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.divf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %549 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%543 : tensor<32x12x128x128xf32>) outs(%92 : tensor<32x12x128x128xi1>) {
    ^bb0(%in: f32, %out: i1):
      %609 = arith.extf %in : f32 to f64
      %610 = arith.cmpf oeq, %609, %cst_10 : f64
      linalg.yield %610 : i1
    } -> tensor<32x12x128x128xi1>
    %550 = linalg.generic {indexing_maps = [#map7, #map16], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%549 : tensor<32x12x128x128xi1>) outs(%95 : tensor<32x12x128x1xi1>) {
    ^bb0(%in: i1, %out: i1):
      %609 = arith.andi %in, %out : i1
      linalg.yield %609 : i1
    } -> tensor<32x12x128x1xi1>
    %551 = linalg.generic {indexing_maps = [#map16, #map7, #map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%550, %cst_5, %548 : tensor<32x12x128x1xi1>, tensor<32x12x128x128xf32>, tensor<32x12x128x128xf32>) outs(%79 : tensor<32x12x128x128xf32>) {
    ^bb0(%in: i1, %in_178: f32, %in_179: f32, %out: f32):
      %609 = arith.select %in, %in_178, %in_179 : f32
      linalg.yield %609 : f32
    } -> tensor<32x12x128x128xf32>
    %collapsed_166 = tensor.collapse_shape %551 [[0, 1], [2], [3]] : tensor<32x12x128x128xf32> into tensor<384x128x128xf32>
    %collapsed_167 = tensor.collapse_shape %539 [[0, 1], [2], [3]] : tensor<32x12x128x32xf32> into tensor<384x128x32xf32>
    %552 = linalg.batch_matmul ins(%collapsed_166, %collapsed_167 : tensor<384x128x128xf32>, tensor<384x128x32xf32>) outs(%99 : tensor<384x128x32xf32>) -> tensor<384x128x32xf32>
    %expanded_168 = tensor.expand_shape %552 [[0, 1], [2], [3]] output_shape [32, 12, 128, 32] : tensor<384x128x32xf32> into tensor<32x12x128x32xf32>
    %553 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_168 : tensor<32x12x128x32xf32>) outs(%56 : tensor<32x12x128x32xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x12x128x32xbf16>
    %transposed_169 = linalg.transpose ins(%553 : tensor<32x12x128x32xbf16>) outs(%102 : tensor<32x128x12x32xbf16>) permutation = [0, 2, 1, 3] 
    %collapsed_170 = tensor.collapse_shape %transposed_169 [[0], [1], [2, 3]] : tensor<32x128x12x32xbf16> into tensor<32x128x384xbf16>
    %transposed_171 = linalg.transpose ins(%arg93 : tensor<384x384xbf16>) outs(%44 : tensor<384x384xbf16>) permutation = [1, 0] 
    %554 = linalg.generic {indexing_maps = [#map17, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_171 : tensor<384x384xbf16>) outs(%103 : tensor<32x384x384xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<32x384x384xbf16>
    %555 = linalg.batch_matmul ins(%collapsed_170, %554 : tensor<32x128x384xbf16>, tensor<32x384x384xbf16>) outs(%105 : tensor<32x128x384xf32>) -> tensor<32x128x384xf32>
    %556 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%555 : tensor<32x128x384xf32>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %557 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%556, %arg94 : tensor<32x128x384xbf16>, tensor<384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %558 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%557, %520 : tensor<32x128x384xbf16>, tensor<32x128x384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %559 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%558 : tensor<32x128x384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %560 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%559 : tensor<32x128x384xf32>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f32, %out: f64):
      %609 = arith.extf %in : f32 to f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %561 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%560 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %562 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%561 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %563 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%560, %562 : tensor<32x128x384xf64>, tensor<32x128x1xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.subf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %564 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%563, %563 : tensor<32x128x384xf64>, tensor<32x128x384xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.mulf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %565 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%564 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %566 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%565 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %567 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%566 : tensor<32x128x1xf64>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %609 = arith.truncf %in : f64 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %568 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%559 : tensor<32x128x384xf32>) outs(%23 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.addf %in, %out : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %569 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%568 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.divf %in, %cst_13 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %570 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%567 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_11 : f64 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x1xf32>
    %571 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%570 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = math.rsqrt %in : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %572 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%559, %569 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.subf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %573 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%572, %571 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.mulf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %574 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%573, %arg95 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %575 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%574, %arg96 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %576 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%575 : tensor<32x128x384xf32>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %collapsed_172 = tensor.collapse_shape %576 [[0, 1], [2]] : tensor<32x128x384xbf16> into tensor<4096x384xbf16>
    %transposed_173 = linalg.transpose ins(%arg97 : tensor<1536x384xbf16>) outs(%128 : tensor<384x1536xbf16>) permutation = [1, 0] 
    %577 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg98 : tensor<1536xbf16>) outs(%129 : tensor<1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<1536xf32>
    %578 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_172 : tensor<4096x384xbf16>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %579 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_173 : tensor<384x1536xbf16>) outs(%132 : tensor<384x1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384x1536xf32>
    %580 = linalg.matmul ins(%578, %579 : tensor<4096x384xf32>, tensor<384x1536xf32>) outs(%135 : tensor<4096x1536xf32>) -> tensor<4096x1536xf32>
    %581 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%580, %577 : tensor<4096x1536xf32>, tensor<1536xf32>) outs(%134 : tensor<4096x1536xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x1536xf32>
    %582 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%581 : tensor<4096x1536xf32>) outs(%138 : tensor<4096x1536xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x1536xbf16>
    %expanded_174 = tensor.expand_shape %582 [[0, 1], [2]] output_shape [32, 128, 1536] : tensor<4096x1536xbf16> into tensor<32x128x1536xbf16>
    %583 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_174 : tensor<32x128x1536xbf16>) outs(%140 : tensor<32x128x1536xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %609 = math.sqrt %cst_3 : bf16
      %610 = arith.divf %in, %609 : bf16
      %611 = math.erf %610 : bf16
      %612 = arith.addf %611, %cst_2 : bf16
      %613 = arith.mulf %612, %cst_4 : bf16
      %614 = arith.mulf %in, %613 : bf16
      linalg.yield %614 : bf16
    } -> tensor<32x128x1536xbf16>
    %collapsed_175 = tensor.collapse_shape %583 [[0, 1], [2]] : tensor<32x128x1536xbf16> into tensor<4096x1536xbf16>
    %transposed_176 = linalg.transpose ins(%arg99 : tensor<384x1536xbf16>) outs(%142 : tensor<1536x384xbf16>) permutation = [1, 0] 
    %584 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg100 : tensor<384xbf16>) outs(%45 : tensor<384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<384xf32>
    %585 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%collapsed_175 : tensor<4096x1536xbf16>) outs(%134 : tensor<4096x1536xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<4096x1536xf32>
    %586 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%transposed_176 : tensor<1536x384xbf16>) outs(%145 : tensor<1536x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<1536x384xf32>
    %587 = linalg.matmul ins(%585, %586 : tensor<4096x1536xf32>, tensor<1536x384xf32>) outs(%51 : tensor<4096x384xf32>) -> tensor<4096x384xf32>
    %588 = linalg.generic {indexing_maps = [#map6, #map13, #map6], iterator_types = ["parallel", "parallel"]} ins(%587, %584 : tensor<4096x384xf32>, tensor<384xf32>) outs(%47 : tensor<4096x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.addf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<4096x384xf32>
    %589 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%588 : tensor<4096x384xf32>) outs(%54 : tensor<4096x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<4096x384xbf16>
    %expanded_177 = tensor.expand_shape %589 [[0, 1], [2]] output_shape [32, 128, 384] : tensor<4096x384xbf16> into tensor<32x128x384xbf16>
    %590 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_177, %576 : tensor<32x128x384xbf16>, tensor<32x128x384xbf16>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: bf16, %in_178: bf16, %out: bf16):
      %609 = arith.addf %in, %in_178 : bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    %591 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%590 : tensor<32x128x384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %609 = arith.extf %in : bf16 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %592 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%591 : tensor<32x128x384xf32>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f32, %out: f64):
      %609 = arith.extf %in : f32 to f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %593 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%592 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %594 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%593 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %595 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%592, %594 : tensor<32x128x384xf64>, tensor<32x128x1xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.subf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %596 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%595, %595 : tensor<32x128x384xf64>, tensor<32x128x384xf64>) outs(%11 : tensor<32x128x384xf64>) {
    ^bb0(%in: f64, %in_178: f64, %out: f64):
      %609 = arith.mulf %in, %in_178 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x384xf64>
    %597 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%596 : tensor<32x128x384xf64>) outs(%14 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.addf %in, %out : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %598 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%597 : tensor<32x128x1xf64>) outs(%13 : tensor<32x128x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %609 = arith.divf %in, %cst_12 : f64
      linalg.yield %609 : f64
    } -> tensor<32x128x1xf64>
    %599 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%598 : tensor<32x128x1xf64>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %609 = arith.truncf %in : f64 to f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %600 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%591 : tensor<32x128x384xf32>) outs(%23 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.addf %in, %out : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %601 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%600 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.divf %in, %cst_13 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %602 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%599 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = arith.truncf %cst_11 : f64 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x1xf32>
    %603 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%602 : tensor<32x128x1xf32>) outs(%21 : tensor<32x128x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %609 = math.rsqrt %in : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x1xf32>
    %604 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%591, %601 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.subf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %605 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%604, %603 : tensor<32x128x384xf32>, tensor<32x128x1xf32>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: f32, %out: f32):
      %609 = arith.mulf %in, %in_178 : f32
      linalg.yield %609 : f32
    } -> tensor<32x128x384xf32>
    %606 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%605, %arg101 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.mulf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %607 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%606, %arg102 : tensor<32x128x384xf32>, tensor<384xbf16>) outs(%9 : tensor<32x128x384xf32>) {
    ^bb0(%in: f32, %in_178: bf16, %out: f32):
      %609 = arith.extf %in_178 : bf16 to f32
      %610 = arith.addf %in, %609 : f32
      linalg.yield %610 : f32
    } -> tensor<32x128x384xf32>
    %608 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%607 : tensor<32x128x384xf32>) outs(%2 : tensor<32x128x384xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %609 = arith.truncf %in : f32 to bf16
      linalg.yield %609 : bf16
    } -> tensor<32x128x384xbf16>
    return %608 : tensor<32x128x384xbf16>
  }
}
