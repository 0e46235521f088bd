// Quotients of indices that count down, or that hold another quotient.
#id = affine_map<(i) -> (i)>

// RUN: %check %s --entry reversed --arg '[10, 20, 30]' --save 1=%t.npy
// RUN: %numbers -td4 %t.npy | FileCheck %s --check-prefix=REVERSED
// REVERSED: 30 20 20 20 20 10 10 10 10
func.func @reversed(%x: tensor<3xi32>) -> tensor<9xi32> {
  %empty = tensor.empty() : tensor<9xi32>
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> ((8 - i) floordiv 4)>, #id], iterator_types = ["parallel"]}
      ins(%x : tensor<3xi32>) outs(%empty : tensor<9xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<9xi32>
  return %y : tensor<9xi32>
}

// RUN: %check %s --entry nested --arg '[10, 20]' --save 1=%t.npy
// RUN: %numbers -td4 %t.npy | FileCheck %s --check-prefix=NESTED
// NESTED: 10 10 20 10 10 20 10 10 20
func.func @nested(%x: tensor<2xi32>) -> tensor<9xi32> {
  %empty = tensor.empty() : tensor<9xi32>
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> ((i mod 3) floordiv 2)>, #id], iterator_types = ["parallel"]}
      ins(%x : tensor<2xi32>) outs(%empty : tensor<9xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<9xi32>
  return %y : tensor<9xi32>
}
