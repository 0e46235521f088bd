// The tools say which kernels gave the results.
// RUN: tile-run %s --device sim --check --arg 4x64 2>&1 | FileCheck %s --check-prefix=FAST --implicit-check-not=note
// FAST: double: 256 elements match

// RUN: tile-run %s --device sim --arg 4x63 2>&1 | FileCheck %s --check-prefix=SLOW
// RUN: tile-compile %s -o %t.so
// RUN: tile-call %t.so --device sim --arg 4x64:offset=1 2>&1 | FileCheck %s --check-prefix=SLOW
// SLOW: note: 1 of 1 launches took the fallback kernel

// RUN: tile-run %s --device sim --check --arg 0x64 | FileCheck %s --check-prefix=NONE
// RUN: tile-run %s --device reference --check --arg 4x64 | FileCheck %s --check-prefix=NONE
// NONE: double: no kernel ran;

func.func @double(%X: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %X, %c0 : memref<?x?xf32>
  tile.launch (%m) to (%rows) step (1) {
    %x = tile.load %X[%m, 0] : memref<?x?xf32> to tensor<64xf32>
    %y = arith.addf %x, %x : tensor<64xf32>
    tile.store %y, %X[%m, 0] : tensor<64xf32> to memref<?x?xf32>
  }
  return
}
