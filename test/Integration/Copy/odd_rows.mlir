// Rows start at every place within a sector, and the last window of each is cut.
// RUN: %check %s --entry halves --integers --arg 33x2101 --arg 33x2101
// RUN: %check %s --entry bytes --integers --arg 33x2101 --arg 33x2101
// RUN: %check %s --entry pairs --integers

// Some lanes store each run one instruction late, so 8 runs take 9.
// RUN: tile-compile %s | FileCheck %s
// CHECK-LABEL: .entry pairs_kernel
// CHECK-COUNT-9: st.global.b32
// CHECK-NOT: st.global
// CHECK-LABEL: .entry

func.func @pairs(%X: memref<17x2050xf16>, %Y: memref<17x2050xf16>) {
  tile.launch (%m) to (17) step (1) attributes {threads = 128} {
    %x = tile.load %X[%m, 2] : memref<17x2050xf16> to tensor<2048xf16>
    tile.store %x, %Y[%m, 0] : tensor<2048xf16> to memref<17x2050xf16>
  }
  return
}

func.func @halves(%X: memref<?x?xbf16>, %Y: memref<?x?xbf16>) {
  tile.launch (%m, %n) to (33, 2101) step (1, 2048) {
    %x = tile.load %X[%m, %n] : memref<?x?xbf16> to tensor<1x2048xbf16>
    tile.store %x, %Y[%m, %n] : tensor<1x2048xbf16> to memref<?x?xbf16>
  }
  return
}

func.func @bytes(%X: memref<?x?xi8>, %Y: memref<?x?xi8>) {
  tile.launch (%m, %n) to (33, 2101) step (8, 256) {
    %x = tile.load %X[%m, %n] : memref<?x?xi8> to tensor<8x256xi8>
    tile.store %x, %Y[%m, %n] : tensor<8x256xi8> to memref<?x?xi8>
  }
  return
}
