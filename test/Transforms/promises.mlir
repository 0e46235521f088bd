// RUN: %after_form_kernels %s | FileCheck %s
// RUN: tile-opt %passes %s | FileCheck %s --check-prefix=ONCE

// CHECK-LABEL: func @aligned
// CHECK: tile.kernel
// CHECK-NOT: fallback
// CHECK: tile.require {{.*}}was promised aligned memrefs
func.func @aligned(%X: memref<?x64xf32>, %Y: memref<?x64xf32>) attributes {tile.aligned = true} {
  tile.launch {
    %x = tile.load %X[0, 0] : memref<?x64xf32> to tensor<8x64xf32>
    tile.store %x, %Y[0, 0] : tensor<8x64xf32> to memref<?x64xf32>
  }
  return
}

// A launch's own attribute wins.
// CHECK-LABEL: func @unaligned
// CHECK-NOT: tile.aligned %
// CHECK: tile.kernel {{.*}}fallback
// CHECK-NOT: tile.kernel
func.func @unaligned(%X: memref<?x64xf32>, %Y: memref<?x64xf32>) attributes {tile.aligned = true} {
  tile.launch attributes {tile.aligned = false} {
    %x = tile.load %X[0, 0] : memref<?x64xf32> to tensor<8x64xf32>
    tile.store %x, %Y[0, 0] : tensor<8x64xf32> to memref<?x64xf32>
  }
  return
}

// Its two kernels are those of the functions above.
// CHECK-LABEL: func @either
// CHECK-COUNT-2: tile.kernel
// ONCE-COUNT-2: gpu.func
// ONCE-NOT: gpu.func
func.func @either(%X: memref<?x64xf32>, %Y: memref<?x64xf32>) {
  tile.launch {
    %x = tile.load %X[0, 0] : memref<?x64xf32> to tensor<8x64xf32>
    tile.store %x, %Y[0, 0] : tensor<8x64xf32> to memref<?x64xf32>
  }
  return
}
