// RUN: tile-opt %s --tensors-to-tile --split-input-file --verify-diagnostics

// expected-error @below {{cannot pass 'tensor<*xf32>'; use a ranked, dense tensor}}
func.func @unranked(%x: tensor<*xf32>) -> tensor<*xf32> {
  return %x : tensor<*xf32>
}

// -----

// expected-error @below {{a function on tensors cannot return 'memref<8xf32>'}}
func.func @mixed(%x: tensor<8xf32>, %y: memref<8xf32>) -> memref<8xf32> {
  return %y : memref<8xf32>
}

// -----

// expected-error @below {{must be one block}}
func.func @blocks(%x: tensor<8xf32>) -> tensor<8xf32> {
  cf.br ^exit
^exit:
  return %x : tensor<8xf32>
}

// -----

func.func private @elsewhere(tensor<8xf32>) -> tensor<8xf32>
func.func @calls(%x: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @below {{a call on tensors must be inlined}}
  %y = call @elsewhere(%x) : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// -----

func.func @expands(%x: tensor<48xf32>) -> tensor<48x1xf32> {
  // expected-error @below {{dimension 0 of the result has size 48, so 'output_shape' must have that number}}
  %y = tensor.expand_shape %x [[0, 1]] output_shape [8, 1] : tensor<48xf32> into tensor<48x1xf32>
  return %y : tensor<48x1xf32>
}
