// A pass that runs too early names the one that is missing.
// RUN: sh -c 'for pass in %passes; do tile-opt %s $pass 2>&1 >/dev/null; echo "$pass: $?"; done' \
// RUN:   | FileCheck %s --implicit-check-not=': 0'
// CHECK: --tile-form-kernels: 0
// CHECK: order_invalid.mlir:[[@LINE+11]]:3: error: this launch is not ready for the pass; run --tile-form-kernels first, or --tile-to-nvvm for every step
// CHECK: --tile-outline-kernels: 1

// RUN: not %after_infer_layouts --tile-plan-copies %s 2>&1 | FileCheck %s --check-prefix=SKIPPED
// SKIPPED: error: this launch is not ready for the pass; run --tile-form-rings first

// A pass that has already run does nothing.
// RUN: %after_map_grid %s -o %t
// RUN: %after_map_grid %t | diff - %t

func.func @copy(%A: memref<64xf32>) {
  tile.launch {
    %a = tile.alloc : !tile.shared<64xf32>
    tile.copy %A[0], %a : memref<64xf32> to !tile.shared<64xf32>
  }
  return
}
