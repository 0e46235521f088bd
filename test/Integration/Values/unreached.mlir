// No check fails for code that does not run.

// Rows of 20 bytes are no case for TMA.
// RUN: %check %s --entry store --arg 8x5 --arg false
// RUN: %check %s --entry store --arg 8x8 --arg true
// RUN: not tile-run %s --device sim --entry store --arg 8x5 --arg true 2>&1 | FileCheck %s
// CHECK: TMA cannot do a 'tile.tma_store'
!s = !tile.shared<8x8xf32>
func.func @store(%Y: memref<?x?xf32>, %runs: i1) {
  tile.launch {
    %s = tile.alloc : !s
    %ones = arith.constant dense<1.0> : tensor<8x8xf32>
    tile.store %ones, %s : tensor<8x8xf32> to !s
    scf.if %runs {
      tile.tma_store %s, %Y[0, 0] : !s to memref<?x?xf32>
      tile.tma_store_wait
    }
  }
  return
}

// A loop with no trips needs no workspace.
// RUN: %check %s --entry workspace --arg 8 --arg 0 --arg 4611686018427387904
// RUN: %check %s --entry workspace --arg 8 --arg 0 --arg -1
// RUN: %check %s --entry workspace --arg 8 --arg 2 --arg 8 --integers
func.func @workspace(%Y: memref<8xf32>, %trips: index, %size: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %trip = %c0 to %trips step %c1 {
    %T = memref.alloc(%size) : memref<?xf32>
    tile.launch {
      %y = tile.load %Y[0] : memref<8xf32> to tensor<8xf32>
      tile.store %y, %T[0] : tensor<8xf32> to memref<?xf32>
    }
    tile.launch {
      %t = tile.load %T[0] : memref<?xf32> to tensor<8xf32>
      tile.store %t, %Y[0] {add} : tensor<8xf32> to memref<8xf32>
    }
    memref.dealloc %T : memref<?xf32>
  }
  return
}
