// RUN: tile-opt %s --linalg-to-tile --verify-diagnostics | FileCheck %s --implicit-check-not=tile.launch

!v = memref<8xf32>
#same = affine_map<(i) -> (i)>

// CHECK: linalg.copy
func.func @tensors(%x: tensor<8xf32>, %y: tensor<8xf32>) -> tensor<8xf32> {
  // expected-remark @below {{'linalg.copy' stays on the host, because it works on tensors; bufferize it first}}
  %z = linalg.copy ins(%x : tensor<8xf32>) outs(%y : tensor<8xf32>) -> tensor<8xf32>
  return %z : tensor<8xf32>
}

// CHECK: linalg.softmax
func.func @aggregate(%X: !v, %Y: !v) {
  // expected-remark @below {{decompose it first}}
  linalg.softmax dimension(0) ins(%X : !v) outs(%Y : !v)
  return
}

// CHECK: linalg.copy
func.func @booleans(%X: memref<8xi1>, %Y: memref<8xi1>) {
  // expected-remark @below {{no tile can be moved to or from memref<8xi1>}}
  linalg.copy ins(%X : memref<8xi1>) outs(%Y : memref<8xi1>)
  return
}

// CHECK: linalg.generic
func.func @reversed(%X: !v, %Y: !v) {
  // expected-remark @below {{is not a sum of positive multiples of its loops}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (7 - i)>, #same], iterator_types = ["parallel"]}
      ins(%X : !v) outs(%Y : !v) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// CHECK: linalg.generic
func.func @scattered(%X: !v, %Y: memref<16xf32>) {
  // expected-remark @below {{is not a permutation of its parallel loops}}
  linalg.generic {indexing_maps = [#same, affine_map<(i) -> (2 * i)>], iterator_types = ["parallel"]}
      ins(%X : !v) outs(%Y : memref<16xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// CHECK: linalg.generic
func.func @gathered(%X: !v, %Y: !v) {
  // expected-remark @below {{the 'memref.load' in its body cannot work on tiles}}
  linalg.generic {indexing_maps = [#same], iterator_types = ["parallel"]} outs(%Y : !v) {
  ^bb0(%y: f32):
    %i = linalg.index 0 : index
    %x = memref.load %X[%i] : !v
    linalg.yield %x : f32
  }
  return
}
