// A model on tensors, with bounds, stored weights, an unsigned argument and torch-mlir's scan.
!x = tensor<?x8xf32>
#same = affine_map<(m, n) -> (m, n)>

func.func @main(%x: !x {tile.name = "x", tile.bounds = [{dim = 0, max = 16}]}, %w: tensor<8x8xf32>,
                %shift: tensor<8xui8>) -> (!x, tensor<8xf32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %bias = arith.constant dense_resource<bias> : tensor<8xf32>
  %rows = tensor.dim %x, %c0 : !x
  %zeros = tensor.splat %zero[%rows] : !x
  %product = linalg.matmul {tile.tf32x3} ins(%x, %w : !x, tensor<8x8xf32>) outs(%zeros : !x) -> !x
  %bytes = builtin.unrealized_conversion_cast %shift : tensor<8xui8> to tensor<8xi8>
  %y = linalg.generic {indexing_maps = [#same, affine_map<(m, n) -> (n)>, #same],
                       iterator_types = ["parallel", "parallel"]}
      ins(%product, %bytes : !x, tensor<8xi8>) outs(%zeros : !x) {
  ^bb0(%p: f32, %s: i8, %unused: f32):
    %real = arith.uitofp %s : i8 to f32
    %sum = arith.addf %p, %real : f32
    linalg.yield %sum : f32
  } -> !x

  %line = arith.constant dense<0.0> : tensor<8xf32>
  %point = arith.constant dense<0.0> : tensor<f32>
  %running:2 = tm_tensor.scan dimension(0) inclusive(true) ins(%bias : tensor<8xf32>)
      outs(%line, %point : tensor<8xf32>, tensor<f32>) {
  ^bb0(%a: f32, %b: f32):
    %sum = arith.addf %a, %b : f32
    tm_tensor.yield %sum : f32
  } -> tensor<8xf32>, tensor<f32>
  return %y, %running#0 : !x, tensor<8xf32>
}

{-#
  dialect_resources: {
    builtin: {
      bias: "0x040000000000803F0000004000004040000080400000A0400000C0400000E04000000041"
    }
  }
#-}
