// RUN: tile-opt %s --tile-expand-scans --split-input-file --verify-diagnostics

!x = tensor<8xf32>
func.func @main(%x: !x, %first: tensor<f32>) -> !x {
  // expected-error @+1 {{the scan is along dimension 1, but its input has rank 1}}
  %y:2 = tm_tensor.scan dimension(1) inclusive(true) ins(%x : !x) outs(%x, %first : !x, tensor<f32>) {
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tm_tensor.yield %c : f32
  } -> !x, tensor<f32>
  return %y#0 : !x
}

// -----

!x = tensor<8xf32>
func.func @main(%x: !x, %first: tensor<f32>) -> !x {
  // expected-error @+1 {{a scan must be inclusive}}
  %y:2 = tm_tensor.scan dimension(0) inclusive(false) ins(%x : !x) outs(%x, %first : !x, tensor<f32>) {
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tm_tensor.yield %c : f32
  } -> !x, tensor<f32>
  return %y#0 : !x
}

// -----

!x = tensor<8xf32>
func.func @main(%x: !x, %first: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{with its second result unused}}
  %y:2 = tm_tensor.scan dimension(0) inclusive(true) ins(%x : !x) outs(%x, %first : !x, tensor<f32>) {
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tm_tensor.yield %c : f32
  } -> !x, tensor<f32>
  return %y#1 : tensor<f32>
}

// -----

!x = tensor<8xf32>
func.func @main(%x: !x, %first: tensor<f32>) -> !x {
  // expected-error @+1 {{its body one op such as a sum}}
  %y:2 = tm_tensor.scan dimension(0) inclusive(true) ins(%x : !x) outs(%x, %first : !x, tensor<f32>) {
  ^bb0(%a: f32, %b: f32):
    %c = arith.subf %a, %b : f32
    tm_tensor.yield %c : f32
  } -> !x, tensor<f32>
  return %y#0 : !x
}

// -----

!x = tensor<8xf32>
func.func @main(%x: !x, %first: tensor<f32>) -> !x {
  // expected-error @+1 {{its body one op such as a sum}}
  %y:2 = tm_tensor.scan dimension(0) inclusive(true) ins(%x : !x) outs(%x, %first : !x, tensor<f32>) {
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %a : f32
    tm_tensor.yield %c : f32
  } -> !x, tensor<f32>
  return %y#0 : !x
}
