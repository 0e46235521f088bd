// A value may stand for a size that the type knows.
// RUN: tile-opt %s --tile-bufferize | FileCheck %s
// RUN: tile-opt %s --tile-bufferize | %check - --integers --arg _ --arg 12 --arg _

// CHECK: memref.expand_shape %arg0 {{.*}} output_shape [12, 4]
func.func @expands(%x: tensor<48xf32>, %rows: index) -> tensor<12x4xf32> {
  %y = tensor.expand_shape %x [[0, 1]] output_shape [%rows, 4] : tensor<48xf32> into tensor<12x4xf32>
  %z = arith.negf %y : tensor<12x4xf32>
  return %z : tensor<12x4xf32>
}
