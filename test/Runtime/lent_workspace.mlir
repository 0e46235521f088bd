// A C caller lends the workspace, on the mock driver.
// REQUIRES: mock-driver
// RUN: rm -rf %t && mkdir %t
// RUN: tile-compile %s -o %t/model.o --header %t/model.h
// RUN: %cc %S/Inputs/lender.c -I %t %t/model.o %libdir/libTileRuntime.a %cuda -pthread -ldl -o %t/lender
// RUN: %mock MOCK_CUDA_TRACE=1 %t/lender | FileCheck %s --implicit-check-not='allocate 4096'

// Asking needs no data, and no GPU.
// RUN: %mock MOCK_CUDA_GPU=none not %t/lender | FileCheck %s --check-prefix=SIZE
// SIZE: needs 4352 bytes

// CHECK: needs 4352 bytes
// CHECK: status 1: argument 2 (the workspace) of reverse has 4351 bytes, but needs 4352
// CHECK: status 1: argument 2 (the workspace) of reverse is null
// CHECK: status 1: argument 2 (the workspace) of reverse has no place for its size
// CHECK: status 1: argument 0 of reverse has rank 2, but needs 1
// CHECK: status 0: {{$}}
// CHECK: 999 998 0
// A function that it calls has a workspace of its own, from the runtime.
// CHECK: allocate 8192 bytes
// CHECK: status 0: {{$}}
// CHECK: 999 998 0

!v = memref<?xf32>

func.func private @flip(%from: !v, %to: !v) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %from, %c0 : !v
  %last = arith.subi %n, %c1 : index
  tile.launch (%i) to (%n) step (1) {
    %j = arith.subi %last, %i : index
    %x = tile.load %from[%i] : !v to tensor<1xf32>
    tile.store %x, %to[%j] : tensor<1xf32> to !v
  }
  return
}

func.func private @copy(%from: !v, %to: !v) attributes {no_inline} {
  %room = memref.alloc() : memref<2048xf32>
  %between = memref.cast %room : memref<2048xf32> to !v
  func.call @flip(%from, %between) : (!v, !v) -> ()
  %c0 = arith.constant 0 : index
  %n = memref.dim %from, %c0 : !v
  %used = memref.reinterpret_cast %room to offset: [0], sizes: [%n], strides: [1] : memref<2048xf32> to !v
  func.call @flip(%used, %to) : (!v, !v) -> ()
  memref.dealloc %room : memref<2048xf32>
  return
}

func.func @reverse(%x: !v, %isNested: i1) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : !v
  %flipped = memref.alloc(%n) : !v
  func.call @flip(%x, %flipped) : (!v, !v) -> ()
  scf.if %isNested {
    func.call @copy(%flipped, %x) : (!v, !v) -> ()
  } else {
    memref.copy %flipped, %x : !v to !v
  }
  memref.dealloc %flipped : !v
  return
}
