// RUN: rm -rf %t && split-file %s %t
// RUN: cat %t/kernels %t/names | tile-compile - -o %t/k.o --header %t/k.h 2>&1 | FileCheck %s --check-prefix=RESULTS
// RUN: FileCheck %s < %t/k.h
// RUN: %cc -std=c99 -pedantic -Wall -Werror -DN=4 -fsyntax-only -include %t/k.h -x c %t/k.h
// RUN: %cc -Wall -Werror -fsyntax-only -x c++ %t/k.h
// RUN: cat %t/kernels %t/twins | not tile-compile - --header %t/twins.h 2>&1 | FileCheck %s --check-prefix=TWINS

//--- kernels
gpu.module @kernels attributes {tile.kernels} {
}

//--- names
// CHECK:      /// N: memref<?xf32>, in device memory
// CHECK-NEXT: /// int: memref<4xi32, strided<[?], offset: ?>>, in host memory
// CHECK-NEXT: /// int: bf16, as its bits
// CHECK:      TileStatus tile_while(
// CHECK-NEXT:   const TileBuffer *N_,
// CHECK-NEXT:   const TileBuffer *int_,
// CHECK-NEXT:   uint16_t int_2_,
// CHECK-NEXT:   int64_t stream_,
// CHECK-NEXT:   bool arg42____,
// CHECK-NEXT:   double arg5,
// CHECK-NEXT:   void *stream);
func.func @while(%a: memref<?xf32> {tile.name = "N"},
                 %b: memref<4xi32, strided<[?], offset: ?>> {tile.name = "int"},
                 %c: bf16 {tile.name = "int"}, %d: index {tile.name = "stream"},
                 %e: i1 {tile.name = "2*/\n\\"}, %f: f64) {
  %x = arith.constant 1 : i32
  memref.store %x, %b[%d] : memref<4xi32, strided<[?], offset: ?>>
  return
}

// CHECK: TileStatus tile_caf___au_lait(
func.func @"café au.lait"() {
  return
}

// CHECK:     TileStatus tile_memcpy(
// CHECK:     TileStatus tileWorkspaceSize_memcpy(
// CHECK-NEXT:  int64_t *bytes);
// CHECK:     TileStatus tileWithWorkspace_memcpy(
// CHECK-NEXT:  void *workspace, int64_t bytes, void *stream);
// CHECK-NOT: TileStatus
func.func @memcpy() {
  return
}

// RESULTS: warning: 'returns' gets no C entry: it returns values
func.func @returns(%x: f32) -> f32 {
  return %x : f32
}

func.func private @hidden() {
  return
}

//--- twins
// TWINS: error: two functions would be named 'tile_a_b' in C; rename one
// TWINS: note: this is the other
func.func @a.b() {
  return
}
func.func @a_b() {
  return
}
