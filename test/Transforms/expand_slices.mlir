// RUN: tile-opt %s --tile-build-kernels --tile-expand-slices | FileCheck %s
// RUN: %check %s --arg [10,11,12,13,14,15,16,17] --arg 5 --arg _ --save 2=%t.npy
// RUN: %numbers -td4 %t.npy | FileCheck %s --check-prefix=VALUES
// VALUES: 11 10 13 12 15 14 17 16 15 16 13 13

func.func @pieces(%X: memref<8xi32>, %i: index, %Y: memref<12xi32>) {
  tile.launch {
    // CHECK:      %[[X:.+]] = tile.load
    // CHECK-NEXT: %[[PAIRS:.+]] = tile.reshape %[[X]] : tensor<8xi32> to tensor<4x2xi32>
    // CHECK-NEXT: tile.part %[[PAIRS]] dim 1 from 0
    %x = tile.load %X[0] : memref<8xi32> to tensor<8xi32>
    %even = tensor.extract_slice %x[0] [4] [2] : tensor<8xi32> to tensor<4xi32>
    // CHECK: tile.part %{{.+}} dim 1 from 1
    %odd = tensor.extract_slice %x[1] [4] [2] : tensor<8xi32> to tensor<4xi32>
    // CHECK: tile.join %{{.+}}, %{{.+}} dim 1
    %swapped = tile.interleave %odd, %even dim 0 : tensor<4xi32> to tensor<8xi32>
    // CHECK: tile.store %[[X]], %[[SHARED:[0-9]+]] :
    // CHECK: tile.slice %[[SHARED]][%
    %pair = tensor.extract_slice %x[%i] [2] [1] : tensor<8xi32> to tensor<2xi32>
    // CHECK: tile.part %[[X]] dim 0 from 3
    // CHECK: tile.held
    %c3 = arith.constant 3 : index
    %scalar = tensor.extract %x[%c3] : tensor<8xi32>
    %twice = tensor.splat %scalar : tensor<2xi32>
    // CHECK: tile.join %{{.+}}, %{{.+}}, %{{.+}} dim 0
    %y = tensor.concat dim(0) %swapped, %pair, %twice : (tensor<8xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<12xi32>
    tile.store %y, %Y[0] : tensor<12xi32> to memref<12xi32>
  }
  return
}
