// RUN: tile-opt %s --tile-form-kernels 2>&1 | FileCheck %s --implicit-check-not=tile.meet
// RUN: %check %s --integers

func.func @outer_tile(%X: memref<256xf32>, %Y: memref<256xf32>) {
  tile.launch {
    %x = tile.alloc : !tile.shared<64xf32>
    // CHECK: splits_refused.mlir:[[#@LINE+1]]:5: remark: one block runs all its parts: a split writes a shared tile from outside it
    tile.split (%begin, %end) = 0 to 256 step 64 parts 2 {
      tile.pipeline %i = %begin to %end step 64 {
        tile.copy %X[%i], %x : memref<256xf32> to !tile.shared<64xf32>
        tile.copy %x, %Y[%i] : !tile.shared<64xf32> to memref<256xf32>
      }
    }
  }
  return
}
