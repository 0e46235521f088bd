// RUN: tile-opt %s --tile-expand-scans --cse | FileCheck %s

// A window of 32 neighbours, and then one of all 33 elements that are 32 apart.
// CHECK-LABEL: func @sums(
// CHECK-SAME:    %[[X:.+]]: tensor<2x1050xi64>, %{{.+}}: tensor<2xi64>)
// CHECK:       %[[NEAR:.+]] = linalg.generic {{.*}} ins(%{{.+}} : tensor<32xi64>)
// CHECK:         tensor.extract %[[X]][
// CHECK:         arith.addi
// CHECK:       %[[APART:.+]] = arith.constant 32 : index
// CHECK:       %[[ALL:.+]] = linalg.generic {{.*}} ins(%{{.+}} : tensor<33xi64>)
// CHECK:         %[[I:.+]] = linalg.index 1
// CHECK:         %[[TAP:.+]] = linalg.index 2
// CHECK:         %[[BACK:.+]] = arith.muli %[[TAP]], %[[APART]]
// CHECK:         arith.subi %[[I]], %[[BACK]]
// CHECK:         tensor.extract %[[NEAR]][
// CHECK:       return %[[ALL]]
!x = tensor<2x1050xi64>
func.func @sums(%x: !x, %first: tensor<2xi64>) -> !x {
  %y:2 = tm_tensor.scan dimension(1) inclusive(true) ins(%x : !x) outs(%x, %first : !x, tensor<2xi64>) {
  ^bb0(%a: i64, %b: i64):
    %sum = arith.addi %a, %b : i64
    tm_tensor.yield %sum : i64
  } -> !x, tensor<2xi64>
  return %y#0 : !x
}

// CHECK-LABEL:   func @products(
// CHECK:         arith.constant 1.000000e+00 : f32
// CHECK-COUNT-2: ins(%{{.+}} : tensor<32xf32>)
// CHECK:         %[[TAPS:.+]] = affine.apply
// CHECK:         %[[WINDOW:.+]] = tensor.empty(%[[TAPS]])
// CHECK:         ins(%[[WINDOW]] : tensor<?xf32>)
!any = tensor<?xf32>
func.func @products(%x: !any, %first: tensor<f32>) -> !any {
  %y:2 = tm_tensor.scan dimension(0) inclusive(true) ins(%x : !any) outs(%x, %first : !any, tensor<f32>) {
  ^bb0(%a: f32, %b: f32):
    %product = arith.mulf %a, %b : f32
    tm_tensor.yield %product : f32
  } -> !any, tensor<f32>
  return %y#0 : !any
}
