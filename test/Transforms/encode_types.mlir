// RUN: tile-opt %s --tile-encode-types | FileCheck %s

// The low half of a byte comes first, and is signed. A scale's byte is its exponent plus 127.
// RUN: %check %s --arg [33,-113] --arg [127,126,-126,0] --arg _ --arg _ --save 2=%t.0.npy --save 3=%t.1.npy
// RUN: %numbers -tf4 %t.0.npy | FileCheck %s --check-prefix=PRODUCTS
// RUN: %numbers -td1 %t.1.npy | FileCheck %s --check-prefix=PACKED
// PRODUCTS: 1 1 -8 -4.7019774e-38
// PACKED: 66 -112

// CHECK: @scale(%{{.+}}: memref<2xi8>, %{{.+}}: memref<4xi8>, %{{.+}}: memref<4xf32>, %{{.+}}: memref<2xi8>)
func.func @scale(%W: memref<4xi4>, %S: memref<4xf8E8M0FNU>, %Y: memref<4xf32>, %Next: memref<4xi4>) {
  tile.launch {
    // CHECK: tile.load {{.*}} to tensor<2xi8>
    // CHECK: tile.interleave {{.*}} to tensor<4xi4>
    %w = tile.load %W[0] : memref<4xi4> to tensor<4xi4>
    // CHECK: tile.load {{.*}} to tensor<4xi8>
    %s = tile.load %S[0] : memref<4xf8E8M0FNU> to tensor<4xf8E8M0FNU>
    %weights = arith.sitofp %w : tensor<4xi4> to tensor<4xf32>
    // CHECK: arith.shli
    %scales = arith.extf %s : tensor<4xf8E8M0FNU> to tensor<4xf32>
    %y = arith.mulf %weights, %scales : tensor<4xf32>
    tile.store %y, %Y[0] : tensor<4xf32> to memref<4xf32>
    %steps = arith.constant dense<[1, 2, 1, 1]> : tensor<4xi4>
    %next = arith.addi %w, %steps : tensor<4xi4>
    // CHECK: tile.store {{.*}} : tensor<2xi8> to memref<2xi8>
    tile.store %next, %Next[0] : tensor<4xi4> to memref<4xi4>
  }
  return
}
