#map = affine_map<(d0, d1) -> (d0, d1)>
module {
  func.func @main(%arg0: tensor<2x1100xi64>, %arg1: tensor<45x3xf32>, %arg2: tensor<?xf32>) -> (tensor<2x1100xf32>, tensor<45x3xf32>, tensor<?xf32>) {
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 1.000000e+00 : f32
    %c0_i64 = arith.constant 0 : i64
    %c0 = arith.constant 0 : index
    %c1_i64 = arith.constant 1 : i64
    %0 = tensor.empty() : tensor<2x1100xi64>
    %1 = linalg.fill ins(%c0_i64 : i64) outs(%0 : tensor<2x1100xi64>) -> tensor<2x1100xi64>
    %2 = tensor.empty() : tensor<2xi64>
    %3 = linalg.fill ins(%c0_i64 : i64) outs(%2 : tensor<2xi64>) -> tensor<2xi64>
    %4:2 = tm_tensor.scan dimension(1) inclusive(true) ins(%arg0 : tensor<2x1100xi64>) outs(%1, %3 : tensor<2x1100xi64>, tensor<2xi64>) {
    ^bb0(%arg3: i64, %arg4: i64):
      %19 = arith.addi %arg3, %arg4 : i64
      tm_tensor.yield %19 : i64
    } -> tensor<2x1100xi64>, tensor<2xi64>
    %5 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%4#0, %arg0 : tensor<2x1100xi64>, tensor<2x1100xi64>) outs(%0 : tensor<2x1100xi64>) {
    ^bb0(%in: i64, %in_1: i64, %out: i64):
      %19 = arith.muli %in, %in_1 : i64
      linalg.yield %19 : i64
    } -> tensor<2x1100xi64>
    %6 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%5 : tensor<2x1100xi64>) outs(%0 : tensor<2x1100xi64>) {
    ^bb0(%in: i64, %out: i64):
      %19 = arith.subi %in, %c1_i64 : i64
      linalg.yield %19 : i64
    } -> tensor<2x1100xi64>
    %7 = tensor.empty() : tensor<2x1100xf32>
    %8 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%6 : tensor<2x1100xi64>) outs(%7 : tensor<2x1100xf32>) {
    ^bb0(%in: i64, %out: f32):
      %19 = arith.sitofp %in : i64 to f32
      linalg.yield %19 : f32
    } -> tensor<2x1100xf32>
    %9 = tensor.empty() : tensor<45x3xf32>
    %10 = linalg.fill ins(%cst_0 : f32) outs(%9 : tensor<45x3xf32>) -> tensor<45x3xf32>
    %11 = tensor.empty() : tensor<3xf32>
    %12 = linalg.fill ins(%cst_0 : f32) outs(%11 : tensor<3xf32>) -> tensor<3xf32>
    %13:2 = tm_tensor.scan dimension(0) inclusive(true) ins(%arg1 : tensor<45x3xf32>) outs(%10, %12 : tensor<45x3xf32>, tensor<3xf32>) {
    ^bb0(%arg3: f32, %arg4: f32):
      %19 = arith.mulf %arg3, %arg4 : f32
      tm_tensor.yield %19 : f32
    } -> tensor<45x3xf32>, tensor<3xf32>
    %dim = tensor.dim %arg2, %c0 : tensor<?xf32>
    %14 = tensor.empty(%dim) : tensor<?xf32>
    %15 = linalg.fill ins(%cst : f32) outs(%14 : tensor<?xf32>) -> tensor<?xf32>
    %16 = tensor.empty() : tensor<f32>
    %17 = linalg.fill ins(%cst : f32) outs(%16 : tensor<f32>) -> tensor<f32>
    %18:2 = tm_tensor.scan dimension(0) inclusive(true) ins(%arg2 : tensor<?xf32>) outs(%15, %17 : tensor<?xf32>, tensor<f32>) {
    ^bb0(%arg3: f32, %arg4: f32):
      %19 = arith.addf %arg3, %arg4 : f32
      tm_tensor.yield %19 : f32
    } -> tensor<?xf32>, tensor<f32>
    return %8, %13#0, %18#0 : tensor<2x1100xf32>, tensor<45x3xf32>, tensor<?xf32>
  }
}
