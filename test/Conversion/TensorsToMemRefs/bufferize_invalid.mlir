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
