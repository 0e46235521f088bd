// RUN: rm -rf %t
// RUN: tile-tune %s --budget 4 -D width=32 --arg 64x32 --arg 64x32 --prepare %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=width
// CHECK:     compiled: default
// CHECK-DAG: compiled: rows = 4
// CHECK-DAG: compiled: rows = 16

// RUN: cat %t/candidate-*.mlir | FileCheck %s --check-prefix=WRITTEN
// WRITTEN-DAG: tensor<4x32xf32>
// WRITTEN-DAG: tensor<16x32xf32>

tile.param @rows = 8 choices [4, 8, 16]
tile.param @width = 64 choices [32, 64]
!matrix = memref<64x?xf32, #tile.shape<width>>
!tile = tensor<?x?xf32, #tile.shape<rows, width>>

func.func @copy(%X: !matrix, %Y: !matrix) {
  %rows = tile.constant rows : index
  tile.launch (%m) to (64) step (%rows) {
    %x = tile.load %X[%m, 0] : !matrix to !tile
    tile.store %x, %Y[%m, 0] : !tile to !matrix
  }
  return
}
