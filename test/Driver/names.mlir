// The names of arguments reach the header, and nothing warns of them.
// RUN: tile-compile %s --header %t.h -o %t.o 2>&1 | FileCheck %s --allow-empty --check-prefix=QUIET
// RUN: FileCheck %s < %t.h
// RUN: tile-opt %s --tile-to-nvvm | FileCheck %s --check-prefix=LOWERED
// QUIET-NOT: tile.name

// CHECK:      TileStatus tile_fill(
// CHECK-NEXT:   const TileBuffer *X_,
// CHECK-NEXT:   float value_,
// LOWERED:     llvm.func @fill(
// LOWERED-NOT: tile.name =
func.func @fill(%X: memref<512xf32> {tile.name = "X"}, %value: f32 {tile.name = "value"}) {
  tile.launch {
    %values = tensor.splat %value : tensor<512xf32>
    tile.store %values, %X[0] : tensor<512xf32> to memref<512xf32>
  }
  return
}
