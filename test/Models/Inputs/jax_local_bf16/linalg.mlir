#map = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d2, d1, d3, d5)>
#map1 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d4, d1, d5)>
#map2 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3, d4)>
#map3 = affine_map<(d0, d1, d2, d3, d4) -> ()>
#map4 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>
#map5 = affine_map<(d0, d1, d2, d3) -> ()>
#map6 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map7 = affine_map<(d0, d1) -> (d0)>
#map8 = affine_map<(d0, d1) -> (d0, d1)>
#map9 = affine_map<(d0, d1) -> (d1)>
#map10 = affine_map<(d0, d1) -> ()>
#map11 = affine_map<(d0, d1) -> (d0, 0)>
#map12 = affine_map<(d0, d1) -> (0, d1)>
#map13 = affine_map<(d0, d1, d2, d3) -> (d2, d3)>
#map14 = affine_map<(d0, d1, d2, d3) -> (d0, 0, d2, d3)>
#map15 = affine_map<(d0, d1, d2, d3, d4) -> (d1, d2, d3, d4)>
#map16 = affine_map<(d0, d1, d2, d3, d4) -> (d1, d2, d3, d0, d4)>
#map17 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3)>
#map18 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, 0)>
#map19 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d5, d1, d2)>
#map20 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d3, d0, d1, d4, d5)>
#map21 = affine_map<(d0, d1, d2, d3, d4) -> (d1, d3, d4, d0, d2)>
#map22 = affine_map<(d0, d1, d2, d3, d4) -> (d3, d0, d1, d2, d4)>
module @jit_local attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<1x160x2x32xbf16>, %arg1: tensor<1x160x2x32xbf16>, %arg2: tensor<1x160x2x32xbf16>) -> (tensor<1x160x2x32xbf16> {jax.result_info = "result"}) {
    %cst = arith.constant 0.000000e+00 : bf16
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant 0.000000e+00 : f32
    %cst_2 = arith.constant dense<0xFF800000> : tensor<f32>
    %cst_3 = arith.constant dense<-2.38197633E+38> : tensor<f32>
    %cst_4 = arith.constant dense<20> : tensor<i32>
    %cst_5 = arith.constant dense<true> : tensor<i1>
    %cst_6 = arith.constant dense<0.176776692> : tensor<f32>
    %cst_7 = arith.constant dense<"0x000000000100000002000000030000000400000005000000060000000700000008000000090000000A0000000B0000000C0000000D0000000E0000000F000000100000001100000012000000130000001400000015000000160000001700000018000000190000001A0000001B0000001C0000001D0000001E0000001F000000200000002100000022000000230000002400000025000000260000002700000028000000290000002A0000002B0000002C0000002D0000002E0000002F000000300000003100000032000000330000003400000035000000360000003700000038000000390000003A0000003B0000003C0000003D0000003E0000003F000000400000004100000042000000430000004400000045000000460000004700000048000000490000004A0000004B0000004C0000004D0000004E0000004F000000500000005100000052000000530000005400000055000000560000005700000058000000590000005A0000005B0000005C0000005D0000005E0000005F000000600000006100000062000000630000006400000065000000660000006700000068000000690000006A0000006B0000006C0000006D0000006E0000006F000000700000007100000072000000730000007400000075000000760000007700000078000000790000007A0000007B0000007C0000007D0000007E0000007F000000800000008100000082000000830000008400000085000000860000008700000088000000890000008A0000008B0000008C0000008D0000008E0000008F000000900000009100000092000000930000009400000095000000960000009700000098000000990000009A0000009B0000009C0000009D0000009E0000009F000000"> : tensor<160xi32>
    %expanded = tensor.expand_shape %arg0 [[0], [1], [2], [3, 4]] output_shape [1, 160, 2, 1, 32] : tensor<1x160x2x32xbf16> into tensor<1x160x2x1x32xbf16>
    %0 = tensor.empty() : tensor<1x2x160x1x160xf32>
    %1 = linalg.fill ins(%cst_1 : f32) outs(%0 : tensor<1x2x160x1x160xf32>) -> tensor<1x2x160x1x160xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%expanded, %arg1 : tensor<1x160x2x1x32xbf16>, tensor<1x160x2x32xbf16>) outs(%1 : tensor<1x2x160x1x160xf32>) {
    ^bb0(%in: bf16, %in_8: bf16, %out: f32):
      %88 = arith.extf %in : bf16 to f32
      %89 = arith.extf %in_8 : bf16 to f32
      %90 = arith.mulf %88, %89 : f32
      %91 = arith.addf %out, %90 : f32
      linalg.yield %91 : f32
    } -> tensor<1x2x160x1x160xf32>
    %3 = tensor.empty() : tensor<1x2x160x1x160xf32>
    %4 = linalg.generic {indexing_maps = [#map3, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%cst_6 : tensor<f32>) outs(%3 : tensor<1x2x160x1x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x2x160x1x160xf32>
    %5 = tensor.empty() : tensor<1x2x160x1x160xf32>
    %6 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%2, %4 : tensor<1x2x160x1x160xf32>, tensor<1x2x160x1x160xf32>) outs(%5 : tensor<1x2x160x1x160xf32>) {
    ^bb0(%in: f32, %in_8: f32, %out: f32):
      %88 = arith.mulf %in, %in_8 : f32
      linalg.yield %88 : f32
    } -> tensor<1x2x160x1x160xf32>
    %7 = tensor.empty() : tensor<1x2x160x160xi1>
    %8 = linalg.generic {indexing_maps = [#map5, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%cst_5 : tensor<i1>) outs(%7 : tensor<1x2x160x160xi1>) {
    ^bb0(%in: i1, %out: i1):
      linalg.yield %in : i1
    } -> tensor<1x2x160x160xi1>
    %9 = tensor.empty() : tensor<160x1xi32>
    %10 = linalg.generic {indexing_maps = [#map7, #map8], iterator_types = ["parallel", "parallel"]} ins(%cst_7 : tensor<160xi32>) outs(%9 : tensor<160x1xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<160x1xi32>
    %11 = tensor.empty() : tensor<1x160xi32>
    %12 = linalg.generic {indexing_maps = [#map9, #map8], iterator_types = ["parallel", "parallel"]} ins(%cst_7 : tensor<160xi32>) outs(%11 : tensor<1x160xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<1x160xi32>
    %13 = tensor.empty() : tensor<1x160xi32>
    %14 = linalg.generic {indexing_maps = [#map10, #map8], iterator_types = ["parallel", "parallel"]} ins(%cst_4 : tensor<i32>) outs(%13 : tensor<1x160xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<1x160xi32>
    %15 = tensor.empty() : tensor<1x160xi32>
    %16 = linalg.generic {indexing_maps = [#map8, #map8, #map8], iterator_types = ["parallel", "parallel"]} ins(%12, %14 : tensor<1x160xi32>, tensor<1x160xi32>) outs(%15 : tensor<1x160xi32>) {
    ^bb0(%in: i32, %in_8: i32, %out: i32):
      %88 = arith.addi %in, %in_8 : i32
      linalg.yield %88 : i32
    } -> tensor<1x160xi32>
    %17 = tensor.empty() : tensor<160x160xi32>
    %18 = linalg.generic {indexing_maps = [#map11, #map8], iterator_types = ["parallel", "parallel"]} ins(%10 : tensor<160x1xi32>) outs(%17 : tensor<160x160xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<160x160xi32>
    %19 = tensor.empty() : tensor<160x160xi32>
    %20 = linalg.generic {indexing_maps = [#map12, #map8], iterator_types = ["parallel", "parallel"]} ins(%16 : tensor<1x160xi32>) outs(%19 : tensor<160x160xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<160x160xi32>
    %21 = tensor.empty() : tensor<160x160xi1>
    %22 = linalg.generic {indexing_maps = [#map8, #map8, #map8], iterator_types = ["parallel", "parallel"]} ins(%18, %20 : tensor<160x160xi32>, tensor<160x160xi32>) outs(%21 : tensor<160x160xi1>) {
    ^bb0(%in: i32, %in_8: i32, %out: i1):
      %88 = arith.cmpi sle, %in, %in_8 : i32
      linalg.yield %88 : i1
    } -> tensor<160x160xi1>
    %23 = tensor.empty() : tensor<160x1xi32>
    %24 = linalg.generic {indexing_maps = [#map7, #map8], iterator_types = ["parallel", "parallel"]} ins(%cst_7 : tensor<160xi32>) outs(%23 : tensor<160x1xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<160x1xi32>
    %25 = tensor.empty() : tensor<1x160xi32>
    %26 = linalg.generic {indexing_maps = [#map9, #map8], iterator_types = ["parallel", "parallel"]} ins(%cst_7 : tensor<160xi32>) outs(%25 : tensor<1x160xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<1x160xi32>
    %27 = tensor.empty() : tensor<1x160xi32>
    %28 = linalg.generic {indexing_maps = [#map10, #map8], iterator_types = ["parallel", "parallel"]} ins(%cst_4 : tensor<i32>) outs(%27 : tensor<1x160xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<1x160xi32>
    %29 = tensor.empty() : tensor<1x160xi32>
    %30 = linalg.generic {indexing_maps = [#map8, #map8, #map8], iterator_types = ["parallel", "parallel"]} ins(%26, %28 : tensor<1x160xi32>, tensor<1x160xi32>) outs(%29 : tensor<1x160xi32>) {
    ^bb0(%in: i32, %in_8: i32, %out: i32):
      %88 = arith.subi %in, %in_8 : i32
      linalg.yield %88 : i32
    } -> tensor<1x160xi32>
    %31 = tensor.empty() : tensor<160x160xi32>
    %32 = linalg.generic {indexing_maps = [#map11, #map8], iterator_types = ["parallel", "parallel"]} ins(%24 : tensor<160x1xi32>) outs(%31 : tensor<160x160xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<160x160xi32>
    %33 = tensor.empty() : tensor<160x160xi32>
    %34 = linalg.generic {indexing_maps = [#map12, #map8], iterator_types = ["parallel", "parallel"]} ins(%30 : tensor<1x160xi32>) outs(%33 : tensor<160x160xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<160x160xi32>
    %35 = tensor.empty() : tensor<160x160xi1>
    %36 = linalg.generic {indexing_maps = [#map8, #map8, #map8], iterator_types = ["parallel", "parallel"]} ins(%32, %34 : tensor<160x160xi32>, tensor<160x160xi32>) outs(%35 : tensor<160x160xi1>) {
    ^bb0(%in: i32, %in_8: i32, %out: i1):
      %88 = arith.cmpi sge, %in, %in_8 : i32
      linalg.yield %88 : i1
    } -> tensor<160x160xi1>
    %37 = tensor.empty() : tensor<160x160xi1>
    %38 = linalg.generic {indexing_maps = [#map8, #map8, #map8], iterator_types = ["parallel", "parallel"]} ins(%36, %22 : tensor<160x160xi1>, tensor<160x160xi1>) outs(%37 : tensor<160x160xi1>) {
    ^bb0(%in: i1, %in_8: i1, %out: i1):
      %88 = arith.andi %in, %in_8 : i1
      linalg.yield %88 : i1
    } -> tensor<160x160xi1>
    %39 = tensor.empty() : tensor<1x1x160x160xi1>
    %40 = linalg.generic {indexing_maps = [#map13, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%38 : tensor<160x160xi1>) outs(%39 : tensor<1x1x160x160xi1>) {
    ^bb0(%in: i1, %out: i1):
      linalg.yield %in : i1
    } -> tensor<1x1x160x160xi1>
    %41 = tensor.empty() : tensor<1x2x160x160xi1>
    %42 = linalg.generic {indexing_maps = [#map14, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%40 : tensor<1x1x160x160xi1>) outs(%41 : tensor<1x2x160x160xi1>) {
    ^bb0(%in: i1, %out: i1):
      linalg.yield %in : i1
    } -> tensor<1x2x160x160xi1>
    %43 = tensor.empty() : tensor<1x2x160x160xi1>
    %44 = linalg.generic {indexing_maps = [#map6, #map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%8, %42 : tensor<1x2x160x160xi1>, tensor<1x2x160x160xi1>) outs(%43 : tensor<1x2x160x160xi1>) {
    ^bb0(%in: i1, %in_8: i1, %out: i1):
      %88 = arith.andi %in, %in_8 : i1
      linalg.yield %88 : i1
    } -> tensor<1x2x160x160xi1>
    %45 = tensor.empty() : tensor<1x2x160x160xf32>
    %46 = linalg.generic {indexing_maps = [#map5, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%cst_3 : tensor<f32>) outs(%45 : tensor<1x2x160x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x2x160x160xf32>
    %47 = tensor.empty() : tensor<1x1x2x160x160xi1>
    %48 = linalg.generic {indexing_maps = [#map15, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%44 : tensor<1x2x160x160xi1>) outs(%47 : tensor<1x1x2x160x160xi1>) {
    ^bb0(%in: i1, %out: i1):
      linalg.yield %in : i1
    } -> tensor<1x1x2x160x160xi1>
    %49 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %50 = linalg.generic {indexing_maps = [#map15, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%46 : tensor<1x2x160x160xf32>) outs(%49 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x160x160xf32>
    %51 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %52 = linalg.generic {indexing_maps = [#map16, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%6 : tensor<1x2x160x1x160xf32>) outs(%51 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x160x160xf32>
    %53 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %54 = linalg.generic {indexing_maps = [#map4, #map4, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%48, %52, %50 : tensor<1x1x2x160x160xi1>, tensor<1x1x2x160x160xf32>, tensor<1x1x2x160x160xf32>) outs(%53 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: i1, %in_8: f32, %in_9: f32, %out: f32):
      %88 = arith.select %in, %in_8, %in_9 : f32
      linalg.yield %88 : f32
    } -> tensor<1x1x2x160x160xf32>
    %55 = tensor.empty() : tensor<1x1x2x160xf32>
    %56 = linalg.fill ins(%cst_0 : f32) outs(%55 : tensor<1x1x2x160xf32>) -> tensor<1x1x2x160xf32>
    %57 = linalg.generic {indexing_maps = [#map4, #map17], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%54 : tensor<1x1x2x160x160xf32>) outs(%56 : tensor<1x1x2x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      %88 = arith.maximumf %out, %in : f32
      linalg.yield %88 : f32
    } -> tensor<1x1x2x160xf32>
    %58 = tensor.empty() : tensor<1x1x2x160xf32>
    %59 = linalg.generic {indexing_maps = [#map5, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%cst_2 : tensor<f32>) outs(%58 : tensor<1x1x2x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x160xf32>
    %60 = tensor.empty() : tensor<1x1x2x160xf32>
    %61 = linalg.generic {indexing_maps = [#map6, #map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%59, %57 : tensor<1x1x2x160xf32>, tensor<1x1x2x160xf32>) outs(%60 : tensor<1x1x2x160xf32>) {
    ^bb0(%in: f32, %in_8: f32, %out: f32):
      %88 = arith.maximumf %in, %in_8 : f32
      linalg.yield %88 : f32
    } -> tensor<1x1x2x160xf32>
    %62 = tensor.empty() : tensor<1x1x2x160x1xf32>
    %63 = linalg.generic {indexing_maps = [#map17, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%61 : tensor<1x1x2x160xf32>) outs(%62 : tensor<1x1x2x160x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x160x1xf32>
    %64 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %65 = linalg.generic {indexing_maps = [#map18, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%63 : tensor<1x1x2x160x1xf32>) outs(%64 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x160x160xf32>
    %66 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %67 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%54, %65 : tensor<1x1x2x160x160xf32>, tensor<1x1x2x160x160xf32>) outs(%66 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: f32, %in_8: f32, %out: f32):
      %88 = arith.subf %in, %in_8 : f32
      linalg.yield %88 : f32
    } -> tensor<1x1x2x160x160xf32>
    %68 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %69 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%67 : tensor<1x1x2x160x160xf32>) outs(%68 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      %88 = math.exp %in : f32
      linalg.yield %88 : f32
    } -> tensor<1x1x2x160x160xf32>
    %70 = tensor.empty() : tensor<1x1x2x160xf32>
    %71 = linalg.fill ins(%cst_1 : f32) outs(%70 : tensor<1x1x2x160xf32>) -> tensor<1x1x2x160xf32>
    %72 = linalg.generic {indexing_maps = [#map4, #map17], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%69 : tensor<1x1x2x160x160xf32>) outs(%71 : tensor<1x1x2x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      %88 = arith.addf %out, %in : f32
      linalg.yield %88 : f32
    } -> tensor<1x1x2x160xf32>
    %73 = tensor.empty() : tensor<1x1x2x160x1xf32>
    %74 = linalg.generic {indexing_maps = [#map17, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%72 : tensor<1x1x2x160xf32>) outs(%73 : tensor<1x1x2x160x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x160x1xf32>
    %75 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %76 = linalg.generic {indexing_maps = [#map18, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%74 : tensor<1x1x2x160x1xf32>) outs(%75 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x1x2x160x160xf32>
    %77 = tensor.empty() : tensor<1x1x2x160x160xf32>
    %78 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%69, %76 : tensor<1x1x2x160x160xf32>, tensor<1x1x2x160x160xf32>) outs(%77 : tensor<1x1x2x160x160xf32>) {
    ^bb0(%in: f32, %in_8: f32, %out: f32):
      %88 = arith.divf %in, %in_8 : f32
      linalg.yield %88 : f32
    } -> tensor<1x1x2x160x160xf32>
    %79 = tensor.empty() : tensor<1x1x2x160x160xbf16>
    %80 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%78 : tensor<1x1x2x160x160xf32>) outs(%79 : tensor<1x1x2x160x160xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %88 = arith.truncf %in : f32 to bf16
      linalg.yield %88 : bf16
    } -> tensor<1x1x2x160x160xbf16>
    %81 = tensor.empty() : tensor<1x2x32x1x160xbf16>
    %82 = linalg.fill ins(%cst : bf16) outs(%81 : tensor<1x2x32x1x160xbf16>) -> tensor<1x2x32x1x160xbf16>
    %83 = linalg.generic {indexing_maps = [#map19, #map20, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%arg2, %80 : tensor<1x160x2x32xbf16>, tensor<1x1x2x160x160xbf16>) outs(%82 : tensor<1x2x32x1x160xbf16>) {
    ^bb0(%in: bf16, %in_8: bf16, %out: bf16):
      %88 = arith.mulf %in, %in_8 : bf16
      %89 = arith.addf %out, %88 : bf16
      linalg.yield %89 : bf16
    } -> tensor<1x2x32x1x160xbf16>
    %84 = tensor.empty() : tensor<1x1x160x2x32xbf16>
    %85 = linalg.generic {indexing_maps = [#map21, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%83 : tensor<1x2x32x1x160xbf16>) outs(%84 : tensor<1x1x160x2x32xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<1x1x160x2x32xbf16>
    %86 = tensor.empty() : tensor<1x160x2x1x32xbf16>
    %87 = linalg.generic {indexing_maps = [#map22, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%85 : tensor<1x1x160x2x32xbf16>) outs(%86 : tensor<1x160x2x1x32xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<1x160x2x1x32xbf16>
    %collapsed = tensor.collapse_shape %87 [[0], [1], [2], [3, 4]] : tensor<1x160x2x1x32xbf16> into tensor<1x160x2x32xbf16>
    return %collapsed : tensor<1x160x2x32xbf16>
  }
}

