// A finding in edited PTX names the lines of this file and of the PTX.

// RUN: tile-compile %s -o %t.ptx
// RUN: tile-run %s --device sim --check --ptx %t.ptx

// RUN: sed 's/fence\.proxy\.async[^;]*;//' %t.ptx > %t.unfenced.ptx
// RUN: not tile-run %s --device sim --ptx %t.unfenced.ptx 2>&1 | FileCheck %s --check-prefix=FENCE

// RUN: sed 's/cp\.async\.bulk[^;]*complete_tx[^;]*;//' %t.ptx > %t.hung.ptx
// RUN: not tile-run %s --device sim --ptx %t.hung.ptx 2>&1 | FileCheck %s --check-prefix=HANG

// RUN: sed 's/fence\.proxy\.async/fence.unheard/' %t.ptx > %t.unknown.ptx
// RUN: not tile-run %s --device sim --ptx %t.unknown.ptx 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: unknown.ptx:{{[0-9]+}}: error: invalid PTX: the simulator does not know the instruction 'fence.unheard

// RUN: head -c 1500 %t.ptx > %t.cut.ptx
// RUN: not tile-run %s --device sim --ptx %t.cut.ptx 2>&1 | FileCheck %s --check-prefix=CUT
// CUT: cut.ptx:{{[0-9]+}}: error: invalid PTX: {{.*}}ends

// RUN: not tile-run %s --device sim --step-limit 20 2>&1 | FileCheck %s --check-prefix=LIMIT
// LIMIT: error: step limit: {{.*}} limit of 20 warp instructions

func.func @twice(%X: memref<64x64xf32>, %Y: memref<64x64xf32>) {
  tile.launch {
    %x = tile.alloc : !tile.shared<64x64xf32>
    %y = tile.alloc : !tile.shared<64x64xf32>
    // HANG: findings.mlir:{{[0-9]+}}:5: error: deadlock: no thread of block 0 can go on [{{.*}}hung.ptx:
    // HANG: note: warps {{.*}} of block 0 wait here for phase 0 of the mbarrier at {{.*}} and 16384 bytes
    tile.copy %X[0, 0], %x : memref<64x64xf32> to !tile.shared<64x64xf32>
    %value = tile.load %x : !tile.shared<64x64xf32> to tensor<64x64xf32>
    %twice = arith.addf %value, %value : tensor<64x64xf32>
    // FENCE: findings.mlir:[[#@LINE+3]]:5: error: missing proxy fence: {{.*}}unfenced.ptx:{{[0-9]+}}]
    // FENCE: findings.mlir:[[#@LINE+1]]:5: note: 'st' in warp {{.*}} writes the same bytes
    tile.store %twice, %y : tensor<64x64xf32> to !tile.shared<64x64xf32>
    tile.tma_store %y, %Y[0, 0] : !tile.shared<64x64xf32> to memref<64x64xf32>
    tile.tma_store_wait
  }
  return
}
