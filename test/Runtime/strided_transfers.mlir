// A copy or fill that the driver would do piece by piece is one kernel.
// RUN: %check %s --integers --entry transposed
// RUN: %check %s --integers --entry views --arg 6x10x12 --arg 6x10x12
// RUN: %check %s --entry wide
// RUN: %check %s --integers --entry flags
// RUN: %if mock-driver %{ %mock MOCK_CUDA_TRACE=1 MOCK_CUDA_IDLE=1 tile-run %s --device cuda --entry transposed \
// RUN:   | FileCheck %s --implicit-check-not=launch --implicit-check-not='rows of 4 bytes' %}
// CHECK: launch transposed_kernel

!square = memref<1024x1024xf32>
!turned = memref<1024x1024xf32, strided<[1, 1024]>>
func.func @transposed(%A: !square, %B: !square) {
  %T = memref.transpose %A (i, j) -> (j, i) : !square to !turned
  memref.copy %T, %B : !turned to !square
  return
}

!cube = memref<?x?x?xf16>
!corner = memref<3x4x5xf16, strided<[?, ?, 1], offset: ?>>
!sparse = memref<3x4x5xf16, strided<[?, ?, 2]>>
func.func @views(%A: !cube, %B: !cube) {
  %from = memref.subview %A[0, 0, 0] [3, 4, 5] [2, 1, 2] : !cube to !sparse
  %to = memref.subview %B[1, 2, 3] [3, 4, 5] [1, 1, 1] : !cube to !corner
  memref.copy %from, %to : !sparse to !corner
  %seven = arith.constant 7.0 : f16
  linalg.fill ins(%seven : f16) outs(%from : !sparse)
  return
}

func.func @wide(%A: memref<33x7xf64>, %B: memref<100xindex>) {
  %third = arith.constant 0.333333333333333 : f64
  %large = arith.constant 0x123456789 : index
  linalg.fill ins(%third : f64) outs(%A : memref<33x7xf64>)
  linalg.fill ins(%large : index) outs(%B : memref<100xindex>)
  return
}

func.func @flags(%A: memref<9x5xi1>, %B: memref<5x9xi1>) {
  %T = memref.transpose %A (i, j) -> (j, i) : memref<9x5xi1> to memref<5x9xi1, strided<[1, 5]>>
  memref.copy %T, %B : memref<5x9xi1, strided<[1, 5]>> to memref<5x9xi1>
  return
}
