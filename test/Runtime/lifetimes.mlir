// Contexts, resets and dlclose. scripts/test-gpu runs the same on a GPU.
// REQUIRES: mock-driver
// RUN: rm -rf %t && mkdir %t
// RUN: tile-compile %s -o %t/libprivate.so
// RUN: %mock MOCK_CUDA_TRACE=1 tile-lifetimes %t/libprivate.so 8 2 | FileCheck %s

// A library that shares its runtime, which goes when the library does, or stays.
// RUN: tile-compile %s -o %t/code.o
// RUN: %cc -shared %t/code.o %libdir/libTileRuntime.so -Wl,-rpath,%libdir -o %t/libsharing.so
// RUN: %mock MOCK_CUDA_TRACE=1 tile-lifetimes %t/libsharing.so 8 2 | FileCheck %s
// RUN: %mock MOCK_CUDA_TRACE=1 LD_PRELOAD=%libdir/libTileRuntime.so tile-lifetimes %t/libsharing.so 8 2 | FileCheck %s

// CHECK:     a call follows its stream
// CHECK:     unloading waits for work
// CHECK:     a call works after a reset
// CHECK:     unload in context
// CHECK:     reloading lost 0 bytes
// CHECK:     exiting with the library loaded
// CHECK-NOT: {{.}}

// Two products, with a constant and a temporary. Each multiplies a row by 10.
!m = tensor<?x4xf32>
func.func private @multiply(%x: !m) -> !m {
  %weights = arith.constant dense<[[1.0, 2.0, 3.0, 4.0], [2.0, 3.0, 4.0, 1.0],
                                   [3.0, 4.0, 1.0, 2.0], [4.0, 1.0, 2.0, 3.0]]> : tensor<4x4xf32>
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%x : !m) -> !m
  %y = linalg.matmul ins(%x, %weights : !m, tensor<4x4xf32>) outs(%zeros : !m) -> !m
  return %y : !m
}

func.func @main(%x: !m) -> !m {
  %once = call @multiply(%x) : (!m) -> !m
  %twice = call @multiply(%once) : (!m) -> !m
  return %twice : !m
}

// The host touches both arguments, and the device doubles them.
func.func @twice(%X: memref<4xf32>, %Y: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %device = memref.alloc() : memref<4xf32>
  memref.copy %X, %device : memref<4xf32> to memref<4xf32>
  tile.launch {
    %x = tile.load %device[0] : memref<4xf32> to tensor<4xf32>
    %y = arith.addf %x, %x : tensor<4xf32>
    tile.store %y, %device[0] : tensor<4xf32> to memref<4xf32>
  }
  memref.copy %device, %Y : memref<4xf32> to memref<4xf32>
  memref.dealloc %device : memref<4xf32>
  %third = memref.load %X[%c2] : memref<4xf32>
  memref.store %third, %Y[%c0] : memref<4xf32>
  return
}
