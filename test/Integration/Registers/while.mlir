// Halves a tile until its largest element is below 2, and counts the trips.
// RUN: %check %s --entry halve --arg [3,40,8] --arg _ --save 0=%t.0.npy --save 1=%t.1.npy
// RUN: %numbers -tf4 %t.0.npy | FileCheck %s
// RUN: %numbers -td4 %t.1.npy | FileCheck %s --check-prefix=TRIPS
// RUN: %check %s --entry halve --arg 900:range=0,1000 --arg _
// RUN: %check %s --entry halve --arg 900:range=0,1 --arg _
// RUN: %check %s --entry transpose --arg _ --arg 1
// CHECK: 0.09375 1.25 0.25
// TRIPS: {{^ *5$}}

!tile = tensor<1024xf32>

func.func @halve(%X: memref<?xf32>, %Trips: memref<1xi32>) {
  tile.launch {
    %start = tile.load %X[0] : memref<?xf32> to !tile
    %none = arith.constant 0 : i32
    %y, %trips = scf.while (%x = %start, %count = %none) : (!tile, i32) -> (!tile, i32) {
      %max = tile.fold %x dim 0 commutative : !tile to f32 combine (%a: f32, %b: f32) {
        %larger = arith.maxnumf %a, %b : f32
        tile.yield %larger : f32
      }
      %two = arith.constant 2.0 : f32
      %is_large = arith.cmpf oge, %max, %two : f32
      scf.condition(%is_large) %x, %count : !tile, i32
    } do {
    ^trip(%x: !tile, %count: i32):
      %half = arith.constant dense<0.5> : !tile
      %one = arith.constant 1 : i32
      %smaller = arith.mulf %x, %half : !tile
      %more = arith.addi %count, %one : i32
      scf.yield %smaller, %more : !tile, i32
    }
    tile.store %y, %X[0] : !tile to memref<?xf32>
    %counts = tensor.splat %trips : tensor<1xi32>
    tile.store %counts, %Trips[0] : tensor<1xi32> to memref<1xi32>
  }
  return
}

// Nothing is unordered before this loop, but its body needs barriers all the same.
func.func @transpose(%X: memref<32x32xf32>, %again: i1) {
  tile.launch {
    %s = tile.alloc : !tile.shared<32x32xf32>
    scf.while (%more = %again) : (i1) -> () {
      scf.condition(%more)
    } do {
      tile.copy %X[0, 0], %s : memref<32x32xf32> to !tile.shared<32x32xf32>
      %x = tile.load %s : !tile.shared<32x32xf32> to tensor<32x32xf32>
      %y = tile.transpose %x [1, 0] : tensor<32x32xf32> to tensor<32x32xf32>
      tile.store %y, %s : tensor<32x32xf32> to !tile.shared<32x32xf32>
      tile.copy %s, %X[0, 0] : !tile.shared<32x32xf32> to memref<32x32xf32>
      %false = arith.constant false
      scf.yield %false : i1
    }
  }
  return
}
