// A tuned model keeps its weights.
// RUN: rm -rf %t && tile-tune %s --budget 2 --prepare %t
// RUN: tile-run %s --device reference --integers --save 1=%t/given.npy
// RUN: tile-run %t/candidate-1.mlir --device sim --integers --save 1=%t/tuned.npy
// RUN: cmp %t/given.npy %t/tuned.npy

func.func @main(%x: tensor<64x2xf32>) -> tensor<64x2xf32> {
  %weights = arith.constant dense_resource<weights> : tensor<2x2xf32>
  %y = linalg.matmul ins(%x, %weights : tensor<64x2xf32>, tensor<2x2xf32>) outs(%x : tensor<64x2xf32>) -> tensor<64x2xf32>
  return %y : tensor<64x2xf32>
}

{-#
  dialect_resources: {
    builtin: {
      weights: "0x040000000000803F000000400000404000008040"
    }
  }
#-}
