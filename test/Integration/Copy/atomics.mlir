// A histogram in shared memory that each point adds to the total, and the extremes of floats of both signs.
// DEFINE: %{check} = %check %s --arg [2,0,2,3,2,9,-1,0] --arg [-1,-2,-0.5,4,-3,9,9,-7] --arg [0,0,0,0] \
// DEFINE:   --arg [-9,-9,-9,-9] --arg [1,1,1,1] --arg _ --arg _ --save 2=%t.0.npy --save 3=%t.1.npy --save 4=%t.2.npy
// RUN: %{check} --arch sm_80
// RUN: %{check}
// RUN: %numbers -td4 %t.0.npy | FileCheck %s --check-prefix=COUNTS
// RUN: %numbers -tf4 %t.1.npy | FileCheck %s --check-prefix=MOST
// RUN: %numbers -tf4 %t.2.npy | FileCheck %s --check-prefix=LEAST
// COUNTS: 2 0 3 1
// MOST: -2 -9 -0.5 4
// LEAST: -7 1 -3 1

// A spare block of a cluster would have no old values.
// RUN: tile-compile %s -D 'tile.cluster=[4]' -D tile.warp_specialize=true -o %t.ptx 2>&1 | FileCheck %s
// CHECK: remark: {{.*}}cluster

!bins = tensor<4xi32>
!values = tensor<4xf32>

func.func @atomics(%Bins: memref<8xi32>, %X: memref<8xf32>, %Counts: memref<4xi32>, %Most: memref<4xf32>,
                   %Least: memref<4xf32>, %Own: memref<8xf32>, %Old: memref<8xf32>) {
  tile.launch (%i) to (8) step (4) {
    %bins = tile.load %Bins[%i] : memref<8xi32> to !bins
    %x = tile.load %X[%i] : memref<8xf32> to !values
    %zero = arith.constant dense<0> : !bins
    %one = arith.constant dense<1> : !bins
    %counts = tile.alloc : !tile.shared<4xi32>
    tile.store %zero, %counts : !bins to !tile.shared<4xi32>
    tile.atomic add %one, %counts rows(%bins : !bins) : !bins to !tile.shared<4xi32>
    %own = tile.load %counts : !tile.shared<4xi32> to !bins
    tile.atomic add %own, %Counts[0] : !bins to memref<4xi32>
    tile.atomic max %x, %Most[0] rows(%bins : !bins) : !values to memref<4xf32>
    tile.atomic min %x, %Least[0] rows(%bins : !bins) : !values to memref<4xf32>
    %old = tile.atomic add %x, %Own[%i] : !values to memref<8xf32> -> !values
    tile.store %old, %Old[%i] : !values to memref<8xf32>
  }
  return
}
