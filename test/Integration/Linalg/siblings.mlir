// RUN: %check %s --entry gate --integers
// RUN: %check %s --entry rotate --integers --arg 70x512 --arg _ --arg _ --arg _
// RUN: %check %s --entry rotate --integers --arg 3x512 --arg _ --arg _ --arg _
// With two heads in a tile, the last tile has one whose gain must not be read.
// RUN: sed 's/max = 80/min = 3200, max = 3200/' %s | %check - --entry rotate --integers --arg 3200x512 --arg _ --arg _ --arg _
// RUN: %check %s --entry butterfly --integers
// RUN: %check %s --entry tuned --integers
// RUN: tile-opt %s --tensors-to-tile --cse | FileCheck %s
// RUN: tile-opt %s --tensors-to-tile=explain 2>&1 >/dev/null | FileCheck %s --check-prefix=GROUPS

!x = tensor<200x64xbf16>
!w = tensor<64x136xbf16>
!y = tensor<200x136xf32>

// Both weights fill one tile, and the halves of one accumulator meet.
// CHECK-LABEL: func @gate(
// CHECK:       tile.alloc
// CHECK-NEXT:  %[[B:.+]] = tile.alloc : !tile.shared<64x[[#N:]]xbf16>
// CHECK:       %[[SUMS:.+]] = tile.pipeline
// CHECK:       %[[FIRST:.+]] = tile.slice %[[B]][0, 0]
// CHECK:       tile.copy %arg1[{{.*}}], %[[FIRST]]
// CHECK:       %[[SECOND:.+]] = tile.slice %[[B]][0, [[#div(N,2)]]]
// CHECK:       tile.copy %arg2[{{.*}}], %[[SECOND]]
// CHECK:       %[[GATE:.+]] = tensor.extract_slice %[[SUMS]][0, 0]
// CHECK:       %[[UP:.+]] = tensor.extract_slice %[[SUMS]][0, [[#div(N,2)]]]
// CHECK:       arith.mulf %[[GATE]], %[[UP]]
func.func @gate(%x: !x, %gate: !w, %up: !w) -> !y {
  %zero = arith.constant dense<0.0> : !y
  // GROUPS: :[[#@LINE+1]]:{{.*}} group 1 of 1 holds 2 products as one gemm, from lines {{.*}}[[#@LINE+1]], [[#@LINE+2]], [[#@LINE+3]]
  %g = linalg.matmul ins(%x, %gate : !x, !w) outs(%zero : !y) -> !y
  %u = linalg.matmul ins(%x, %up : !x, !w) outs(%zero : !y) -> !y
  %y = arith.mulf %g, %u : !y
  return %y : !y
}

!tokens = tensor<?x512xbf16>
!heads = tensor<?x7x64xf32>
!half = tensor<?x7x32xf32>
!flat = tensor<?x448xf32>
!narrow = tensor<?x40xf32>

// The halves of each head swap places in the epilogue, and another product of another width shares the launch.
// CHECK-LABEL: func @rotate(
// CHECK-NOT:   memref.alloc
// GROUPS: group 1 of 1 holds 3 products as one gemm
func.func @rotate(%x: !tokens {tile.bounds = [{dim = 0, max = 80}]}, %wq: tensor<512x448xbf16>,
                  %wv: tensor<512x40xbf16>, %gains: tensor<7xf32>) -> (!heads, !narrow) {
  %c0 = arith.constant 0 : index
  %none = arith.constant 0.0 : f32
  %rows = tensor.dim %x, %c0 : !tokens
  %wide = tensor.splat %none[%rows] : !flat
  %flat = linalg.matmul ins(%x, %wq : !tokens, tensor<512x448xbf16>) outs(%wide : !flat) -> !flat
  %q = tensor.expand_shape %flat [[0], [1, 2]] output_shape [%rows, 7, 64] : !flat into !heads
  %low = tensor.extract_slice %q[0, 0, 0] [%rows, 7, 32] [1, 1, 1] : !heads to !half
  %high = tensor.extract_slice %q[0, 0, 32] [%rows, 7, 32] [1, 1, 1] : !heads to !half
  %negated = arith.negf %high : !half
  %turned = tensor.concat dim(2) %negated, %low : (!half, !half) -> !heads
  %sum = arith.addf %q, %turned : !heads
  %spread = linalg.broadcast ins(%gains : tensor<7xf32>) outs(%sum : !heads) dimensions = [0, 2]
  %rotated = arith.mulf %sum, %spread : !heads
  %zero = tensor.splat %none[%rows] : !narrow
  %v = linalg.matmul ins(%x, %wv : !tokens, tensor<512x40xbf16>) outs(%zero : !narrow) -> !narrow
  return %rotated, %v : !heads, !narrow
}

!piece = tensor<200x68xf32>

// Here the halves meet before they are joined.
// CHECK-LABEL: func @butterfly(
// CHECK-NOT:   memref.alloc
// GROUPS: group 1 of 1 holds 2 products as one gemm
func.func @butterfly(%x: !x, %w: !w) -> !y {
  %zero = arith.constant dense<0.0> : !y
  %q = linalg.matmul ins(%x, %w : !x, !w) outs(%zero : !y) -> !y
  %low = tensor.extract_slice %q[0, 0] [200, 68] [1, 1] : !y to !piece
  %high = tensor.extract_slice %q[0, 68] [200, 68] [1, 1] : !y to !piece
  %difference = arith.subf %low, %high : !piece
  %sum = arith.addf %low, %high : !piece
  %y = tensor.concat dim(1) %difference, %sum : (!piece, !piece) -> !y
  return %y : !y
}

// A tiling is for one product.
// CHECK-LABEL: func @tuned(
// CHECK:       tile.launch {{.*}} step (64, 136)
// CHECK:       tile.launch
func.func @tuned(%x: !x, %gate: !w, %up: !w) -> !y {
  %zero = arith.constant dense<0.0> : !y
  // GROUPS: group 1 of 2 holds a gemm, {{.*}}; the group of line [[#@LINE+2]] stays apart, because a given tiling is for one product
  %g = linalg.matmul {tile.sizes = [64, 136, 64]} ins(%x, %gate : !x, !w) outs(%zero : !y) -> !y
  %u = linalg.matmul ins(%x, %up : !x, !w) outs(%zero : !y) -> !y
  %y = arith.mulf %g, %u : !y
  return %y : !y
}
