// Constants that follow from their indices are computed, and not loaded.
// RUN: %check %s --entry formulas --integers
// RUN: %check %s --entry almost --integers
// RUN: tile-opt %s --tensors-to-tile | FileCheck %s

!matrix = tensor<4x6xf32>
!vector = tensor<16xi32>

// CHECK-LABEL: func @formulas(
// CHECK-NOT:   tile.load
// CHECK:       tile.load %arg0
// CHECK-NOT:   tile.load
func.func @formulas(%x: !matrix) -> (!matrix, !vector) {
  %band = arith.constant dense<[[2.0, 2.0, 2.0, -1.0, -1.0, -1.0],
    [2.0, 2.0, 2.0, 2.0, -1.0, -1.0],
    [-1.0, 2.0, 2.0, 2.0, 2.0, -1.0],
    [-1.0, -1.0, 2.0, 2.0, 2.0, 2.0]]> : !matrix
  %lower = arith.constant dense<[[true, false, false, false, false, false],
    [true, true, false, false, false, false],
    [true, true, true, false, false, false],
    [true, true, true, true, false, false]]> : tensor<4x6xi1>
  %y = arith.select %lower, %x, %band : tensor<4x6xi1>, !matrix
  %steps = arith.constant dense_resource<steps> : !vector
  %squares = arith.muli %steps, %steps : !vector
  return %y, %squares : !matrix, !vector
}

// CHECK-LABEL: func @almost(
// CHECK-COUNT-3: tile.load
func.func @almost(%x: !matrix) -> (!matrix, !vector) {
  %band = arith.constant dense<[[2.0, 2.0, 2.0, -1.0, -1.0, -1.0],
    [2.0, 2.0, 2.0, 2.0, -1.0, -1.0],
    [-1.0, 2.0, 2.0, 2.0, 2.0, -1.0],
    [-1.0, -1.0, 2.0, 2.0, -1.0, 2.0]]> : !matrix
  %y = arith.mulf %x, %band : !matrix
  %steps = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16]> : !vector
  %squares = arith.muli %steps, %steps : !vector
  return %y, %squares : !matrix, !vector
}

// 20, 17, 14 and so on.
{-#
  dialect_resources: {builtin: {steps: "0x0400000014000000110000000E0000000B000000080000000500000002000000FFFFFFFFFCFFFFFFF9FFFFFFF6FFFFFFF3FFFFFFF0FFFFFFEDFFFFFFEAFFFFFFE7FFFFFF"}}
#-}
