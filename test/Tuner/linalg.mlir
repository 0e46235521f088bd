// RUN: rm -rf %t
// RUN: tile-tune %s --entry open --arg 16x512 --arg 512x128 --arg 16x128 --budget 4 --prepare %t/open 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OPEN
// RUN: FileCheck %s --check-prefix=OUTPUT < %t/open/candidate-1.mlir

// A candidate is right for other shapes too.
// RUN: %check %t/open/candidate-1.mlir --entry open --arg 70x512 --arg 512x128 --arg 70x128 --integers

// RUN: tile-tune %s --entry fixed --budget 5 --prepare %t/fixed 2>&1 | FileCheck %s --check-prefix=FIXED \
// RUN:   --implicit-check-not=split --implicit-check-not='{{128x|x128|x32}}'
// RUN: %if mock-driver %{ %timer tile-time %t/open 2>&1 | FileCheck %s --check-prefix=RACE --implicit-check-not=dropped %}

// The tilings suit the 16 rows of the call, which the type leaves open.
// OPEN:      [1/4] compiled: default
// OPEN-NEXT: [2/4] compiled: {{8|16}}x{{[0-9]+}}x{{[0-9]+}}
// OPEN:      4 compiled
// RACE:      [4/4] correct

// OUTPUT-LABEL: func.func @open
// OUTPUT-NOT:     linalg.matmul ins
// OUTPUT:         tile.gemm
// OUTPUT-LABEL: func.func @fixed
// OUTPUT:         linalg.matmul
func.func @open(%A: memref<?x512xf16>, %B: memref<512x128xf16>, %C: memref<?x128xf32>) {
  linalg.matmul ins(%A, %B : memref<?x512xf16>, memref<512x128xf16>) outs(%C : memref<?x128xf32>)
  return
}

// FIXED: [1/5] compiled: default
// FIXED: compiled: teams = 2
// FIXED: 5 compiled
func.func @fixed(%A: memref<128x128xf16>, %B: memref<128x128xf16>, %C: memref<128x128xf32>) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%C : memref<128x128xf32>)
  linalg.matmul {tile.sizes = [64, 64, 64], tile.splits = 1}
      ins(%A, %B : memref<128x128xf16>, memref<128x128xf16>) outs(%C : memref<128x128xf32>)
  return
}

// RUN: tile-tune %s --entry tensors --arg 16x512 --arg _ --tf32 --budget 3 --prepare %t/tensors 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TENSORS
// RUN: %check %t/tensors/candidate-2.mlir --entry tensors --arg 70x512 --arg _ --arg 70x128 --integers
// RUN: %if mock-driver %{ %timer tile-time %t/tensors 2>&1 | FileCheck %s --check-prefix=WON --implicit-check-not=dropped %}
// TENSORS: [2/3] compiled: {{8|16}}x{{[0-9]+}}x{{32|64}}
// WON: [3/3] correct
func.func @tensors(%a: tensor<?x512xf32>, %b: tensor<512x128xf32>) -> tensor<?x128xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %rows = tensor.dim %a, %c0 : tensor<?x512xf32>
  %zeros = tensor.splat %zero[%rows] : tensor<?x128xf32>
  %c = linalg.matmul ins(%a, %b : tensor<?x512xf32>, tensor<512x128xf32>) outs(%zeros : tensor<?x128xf32>)
      -> tensor<?x128xf32>
  return %c : tensor<?x128xf32>
}
