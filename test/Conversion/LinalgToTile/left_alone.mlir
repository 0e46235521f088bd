// RUN: tile-opt %s --linalg-to-tile --verify-diagnostics | FileCheck %s --implicit-check-not=tile.launch

!v = memref<8xf32>
#same = affine_map<(i) -> (i)>

// CHECK: linalg.copy
func.func @tensors(%x: tensor<8xf32>, %y: tensor<8xf32>) -> tensor<8xf32> {
  // expected-warning @below {{'linalg.copy' stays on the host, because it works on tensors; use --tensors-to-tile}}
  %z = linalg.copy ins(%x : tensor<8xf32>) outs(%y : tensor<8xf32>) -> tensor<8xf32>
  return %z : tensor<8xf32>
}

// CHECK: linalg.add
func.func @nibbles(%X: memref<8xi4>) {
  // expected-warning @below {{no tile can be moved to or from memref<8xi4>}}
  linalg.add ins(%X, %X : memref<8xi4>, memref<8xi4>) outs(%X : memref<8xi4>)
  return
}

// CHECK: linalg.generic
func.func @overlapping(%X: memref<4x4xf32>, %Y: !v) {
  // expected-warning @below {{may reach an element from several points}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i + j)>],
                  iterator_types = ["parallel", "parallel"]} ins(%X : memref<4x4xf32>) outs(%Y : !v) {
  ^bb0(%x: f32, %y: f32):
    %sum = arith.addf %x, %y : f32
    linalg.yield %sum : f32
  }
  return
}

// CHECK: linalg.generic
func.func @recurrence(%Y: !v) {
  %c0 = arith.constant 0 : index
  // expected-warning @below {{its body loads from its own output}}
  linalg.generic {indexing_maps = [#same], iterator_types = ["parallel"]} outs(%Y : !v) {
  ^bb0(%y: f32):
    %first = memref.load %Y[%c0] : !v
    %sum = arith.addf %first, %y : f32
    linalg.yield %sum : f32
  }
  return
}

// CHECK: linalg.generic
func.func @scattered(%X: !v, %Y: !v, %Z: !v) {
  // expected-warning @below {{the 'memref.store' in its body cannot work on tiles}}
  linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]} ins(%X : !v) outs(%Y : !v) {
  ^bb0(%x: f32, %y: f32):
    %i = linalg.index 0 : index
    memref.store %x, %Z[%i] : !v
    linalg.yield %x : f32
  }
  return
}

// Only the runtime can copy from the host's memory.
// CHECK-LABEL: func @upload
// CHECK: memref.store
// CHECK-NEXT: memref.copy
func.func @upload(%Y: !v, %value: f32, %at: index) {
  %X = memref.alloca() : !v
  memref.store %value, %X[%at] : !v
  memref.copy %X, %Y : !v to !v
  return
}
