// REQUIRES: mock-driver

// These arguments are too large for the reference, though little of them is used.
// RUN: %timer MOCK_CUDA_FASTEST=256 MOCK_CUDA_WRONG=256 tile-tune %s --budget 3 -o %t.mlir 2>&1 | FileCheck %s

// CHECK: results will be compared with the default schedule's
// CHECK: correct: default
// CHECK: dropped: threads = 256: argument 1: differs from the default schedule: 1024 of 1024 elements differ
// CHECK: correct: threads = 512
// CHECK: winner, {{.*}}: default
func.func @head(%X: memref<1048576xf16>, %Y: memref<1024xf16>) {
  tile.launch {
    %x = tile.load %X[0] : memref<1048576xf16> to tensor<1024xf16>
    tile.store %x, %Y[0] : tensor<1024xf16> to memref<1024xf16>
  }
  return
}
