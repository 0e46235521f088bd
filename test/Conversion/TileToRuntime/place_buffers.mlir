// RUN: tile-opt %s --tile-place-buffers | FileCheck %s
// RUN: tile-opt %s --tile-place-buffers --tile-place-buffers | FileCheck %s

// CHECK-LABEL: func @temporary
// CHECK-SAME:    (%[[OUT:.+]]: memref<?xf32> {tile.name = "Out"}, %[[N:.+]]: index, %[[X:.+]]: f32)
// CHECK-SAME:    tile.signature = {names = ["Out", "", ""], on_host = array<i1: false, false, false>, type = (memref<?xf32>, index, f32) -> ()}
// CHECK:       %[[T:.+]] = tile.device_alloc(%[[N]]) : memref<?xf32>
// CHECK-NEXT:  tile.device_fill %[[X]], %[[T]]
// CHECK:       tile.device_copy %[[T]], %[[OUT]] :
// CHECK-NEXT:  tile.device_free %[[T]]
func.func @temporary(%out: memref<?xf32> {tile.name = "Out"}, %n: index, %x: f32) {
  %t = memref.alloc(%n) : memref<?xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<?xf32>)
  %view = memref.subview %t[0] [32] [2] : memref<?xf32> to memref<32xf32, strided<[2]>>
  tile.launch {
    %v = tile.load %view[0] : memref<32xf32, strided<[2]>> to tensor<32xf32>
    tile.store %v, %view[0] {add} : tensor<32xf32> to memref<32xf32, strided<[2]>>
  }
  memref.copy %t, %out : memref<?xf32> to memref<?xf32>
  memref.dealloc %t : memref<?xf32>
  return
}

// CHECK-LABEL: func private @use
// CHECK-NOT:   tile.signature
func.func private @use(%a: memref<32xf32>) {
  tile.launch {
    %v = tile.load %a[0] : memref<32xf32> to tensor<32xf32>
  }
  return
}

func.func private @make() -> memref<32xf32> {
  // CHECK: tile.device_alloc
  %a = memref.alloc() : memref<32xf32>
  return %a : memref<32xf32>
}

// CHECK-LABEL: func @through_calls_and_loops
// CHECK-NEXT:  call @make
// CHECK-NEXT:  tile.device_alloc
func.func @through_calls_and_loops(%n: index) {
  %a = call @make() : () -> memref<32xf32>
  %b = memref.alloc() : memref<32xf32>
  %r:2 = scf.for %i = %n to %n step %n iter_args(%x = %a, %y = %b) -> (memref<32xf32>, memref<32xf32>) {
    func.call @use(%x) : (memref<32xf32>) -> ()
    scf.yield %y, %x : memref<32xf32>, memref<32xf32>
  }
  return
}

// CHECK-LABEL: func @read_back
// CHECK-SAME:    on_host = array<i1: false, true>
// CHECK:       %[[HOST:.+]] = memref.alloc()
// CHECK:       tile.device_copy %arg0, %[[HOST]] {wait}
// CHECK:       memref.dealloc %[[HOST]]
func.func @read_back(%a: memref<32xf32>, %first: memref<f32>) {
  %c0 = arith.constant 0 : index
  %host = memref.alloc() : memref<32xf32>
  call @use(%a) : (memref<32xf32>) -> ()
  memref.copy %a, %host : memref<32xf32> to memref<32xf32>
  %x = memref.load %host[%c0] : memref<32xf32>
  memref.store %x, %first[] : memref<f32>
  memref.dealloc %host : memref<32xf32>
  return
}

// CHECK-LABEL: func @only_filled
// CHECK:       tile.device_fill %arg1, %arg0
func.func @only_filled(%out: memref<32xf32>, %x: f32) {
  linalg.fill ins(%x : f32) outs(%out : memref<32xf32>)
  tile.launch {
  }
  return
}

// CHECK-LABEL: func @asserts
// CHECK:       tile.require %arg0, "sizes differ"
func.func @asserts(%same: i1) {
  cf.assert %same, "sizes differ"
  tile.launch {
  }
  return
}

// CHECK-LABEL: func @foreign(%{{.+}}: i1) {
// CHECK-NEXT:  cf.assert
// CHECK-NEXT:  memref.alloc
func.func @foreign(%ok: i1) {
  cf.assert %ok, "not ours"
  %a = memref.alloc() : memref<32xf32>
  return
}
