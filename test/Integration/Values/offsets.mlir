// A window at the end of the indices does not wrap round to their start.

// RUN: %check %s --integers --entry staged --arg _ --arg 128x64 --arg 9223372036854775800
// RUN: %check %s --integers --entry staged --arg _ --arg 128x64 --arg -9223372036854775808
// RUN: %check %s --integers --entry staged --arg _ --arg 128x64 --arg 64
!s = !tile.shared<64x64xf16>
!acc = tensor<64x64xf32>
func.func @staged(%X: memref<64x64xf16>, %Y: memref<?x64xf32>, %row: index) {
  tile.launch {
    %s = tile.alloc : !s
    tile.copy %X[0, 0], %s : memref<64x64xf16> to !s
    %zero = arith.constant dense<0.0> : !acc
    %y = tile.gemm %s, %s, %zero : !s, !s -> !acc
    tile.store %y, %Y[%row, 0] : !acc to memref<?x64xf32>
  }
  return
}

// RUN: %check %s --entry rows --arg [0,0] --arg _:range=7,7 --arg [-9223372036854775808,9223372036854775807] \
// RUN:   --arg -9223372036854775807 --save 0=%t.npy
// RUN: %numbers -td4 %t.npy | FileCheck %s --match-full-lines
// CHECK: 0 7
func.func @rows(%Y: memref<2xi32>, %X: memref<4x1xi32>, %Rows: memref<2xi64>, %first: index) {
  %column = memref.expand_shape %Y [[0, 1]] output_shape [2, 1] : memref<2xi32> into memref<2x1xi32>
  tile.launch {
    %rows = tile.load %Rows[0] : memref<2xi64> to tensor<2xi64>
    %x = tile.load %X[%first, 0] rows(%rows : tensor<2xi64>) : memref<4x1xi32> to tensor<2x1xi32>
    tile.store %x, %column[0, 0] : tensor<2x1xi32> to memref<2x1xi32>
  }
  return
}
