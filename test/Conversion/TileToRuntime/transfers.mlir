// RUN: tile-opt %s --tile-place-buffers=whole-program --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @rows
// CHECK-NEXT:  tile.device_copy %arg0, %arg1
// CHECK-NEXT:  tile.device_copy %arg2, %arg3
// CHECK-NEXT:  tile.device_copy %arg4, %arg5
// CHECK-NEXT:  tile.device_fill %arg6, %arg2
// CHECK-NEXT:  return
!pitched = memref<?x4x8xf32, strided<[40, 8, 1], offset: ?>>
!columns = memref<8x16xf32, strided<[1, 8]>>
func.func @rows(%a: memref<?x?x?xf32>, %b: memref<?x?x?xf32>, %c: !pitched, %d: memref<?x4x8xf32>,
                %e: !columns, %f: !columns, %x: f32) {
  memref.copy %a, %b : memref<?x?x?xf32> to memref<?x?x?xf32>
  memref.copy %c, %d : !pitched to memref<?x4x8xf32>
  memref.copy %e, %f : !columns to !columns
  linalg.fill ins(%x : f32) outs(%c : !pitched)
  return
}

// CHECK-LABEL: func @transposed
// CHECK-SAME:    (%[[A:[^:]+]]: {{.+}}, %[[B:[^:]+]]: memref<8x16xf32>)
// CHECK:       tile.launch
// CHECK:         %[[TILE:.+]] = tile.load %[[A]]
// CHECK:         tile.store %[[TILE]], %[[B]]
// CHECK-NOT:   tile.device_copy
func.func @transposed(%a: !columns, %b: memref<8x16xf32>) {
  memref.copy %a, %b : !columns to memref<8x16xf32>
  return
}

// Such a pitch may be negative, and the driver fills no more than words. It gets
// only the rows that overlap.
// CHECK-LABEL: func @unknown_or_wide
// CHECK:       %[[DISTINCT:.+]] = scf.if {{.+}} -> (i1)
// CHECK:       scf.if %[[DISTINCT]]
// CHECK:         tile.launch
// CHECK:       } else {
// CHECK-NEXT:    tile.device_fill %arg1, %arg0
// CHECK:       tile.launch
// CHECK-NOT:   tile.device_fill
!any = memref<8x16xf32, strided<[?, 1]>>
func.func @unknown_or_wide(%a: !any, %x: f32, %b: memref<64xf64>, %y: f64) {
  linalg.fill ins(%x : f32) outs(%a : !any)
  linalg.fill ins(%y : f64) outs(%b : memref<64xf64>)
  return
}

// CHECK-LABEL:   func @from_host
// CHECK-COUNT-2: tile.device_copy %{{.+}} {wait}
func.func @from_host(%a: !columns, %b: !any) {
  %host = memref.alloca() : memref<8x16xf32>
  // expected-remark @+1 {{may take the driver a call for each row or element}}
  memref.copy %host, %a : memref<8x16xf32> to !columns
  memref.copy %host, %b : memref<8x16xf32> to !any
  tile.launch {
    %v = tile.load %a[0, 0] : !columns to tensor<8x16xf32>
    tile.store %v, %b[0, 0] : tensor<8x16xf32> to !any
  }
  return
}

// CHECK-LABEL: func @unsigned
// CHECK:       tile.load {{.+}} to tensor<{{.+}}xi8>
!bytes = memref<5x9xui8, strided<[1, 5]>>
func.func @unsigned(%a: !bytes, %b: memref<5x9xui8>) {
  memref.copy %a, %b : !bytes to memref<5x9xui8>
  return
}
