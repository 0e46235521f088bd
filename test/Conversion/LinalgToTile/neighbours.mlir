// RUN: tile-opt %s --tensors-to-tile | FileCheck %s
// RUN: tile-opt %s --tensors-to-tile=arch=sm_80 | FileCheck %s --check-prefix=OLD --implicit-check-not=tile.starts
// RUN: %check %s --entry short --integers
// OLD: tile.launch

!x = tensor<64x512xbf16>
!w = tensor<512x512xbf16>
!y = tensor<64x512xf32>

// The last launch has no successor that the compiler knows of.
// CHECK-LABEL: func @short(
// CHECK:       tile.launch {{.*}} attributes {dependent_launch = true, tile.starts_next = {{[0-9]+}} : i64}
// CHECK:       tile.launch {{.*}} tile.starts_early}
// CHECK:       tile.gemm
func.func @short(%x: !x, %w: !w) -> !y {
  %zero = arith.constant dense<0.0> : !y
  %square = arith.mulf %x, %x : !x
  %y = linalg.matmul ins(%square, %w : !x, !w) outs(%zero : !y) -> !y
  return %y : !y
}

!tall = tensor<65536x512xbf16>
!sums = tensor<65536x512xf32>

// CHECK-LABEL: func @long(
// CHECK-NOT:   tile.starts
func.func @long(%x: !tall, %w: !w) -> !sums {
  %zero = arith.constant dense<0.0> : !sums
  %square = arith.mulf %x, %x : !tall
  %y = linalg.matmul ins(%square, %w : !tall, !w) outs(%zero : !sums) -> !sums
  return %y : !sums
}

!wide = tensor<512x262144xbf16>
!many = tensor<64x262144xf32>

// CHECK-LABEL: func @long_next(
// CHECK-NOT:   tile.starts
func.func @long_next(%x: !x, %w: !wide) -> !many {
  %zero = arith.constant dense<0.0> : !many
  %square = arith.mulf %x, %x : !x
  %y = linalg.matmul ins(%square, %w : !x, !wide) outs(%zero : !many) -> !many
  return %y : !many
}

!any = tensor<?x512xbf16>
!rows = tensor<?x512xf32>

// Only the call knows whether the first launch is short, so the second does not count on it.
// CHECK-LABEL: func @either(
// CHECK:       tile.launch {{.*}} tile.starts_next = 132
// CHECK-NOT:   tile.starts_early
func.func @either(%x: !any, %w: !w, %start: !rows) -> !rows {
  %square = arith.mulf %x, %x : !any
  %y = linalg.matmul {tile.sizes = [128, 128, 64]} ins(%square, %w : !any, !w) outs(%start : !rows) -> !rows
  return %y : !rows
}
