// What every row adds alike stays whole, while points share out the rows.
// RUN: tile-opt %s --tile-cut-launches | FileCheck %s
// RUN: %check %s --integers --entry biased
// RUN: %check %s --integers --entry both_ways

!sum = tensor<64x64xf32>
!line = tensor<64xf32>

// CHECK-LABEL: @biased
// CHECK:       tile.launch
// CHECK:       tile.launch
// CHECK:         %[[LOADED:.+]] = tile.load %arg1[0] : memref<64xf32> to tensor<64xf32>
// CHECK:         %[[BIAS:.+]] = arith.negf %[[LOADED]]
// CHECK:         tile.broadcast %[[BIAS]] dim 0 : tensor<64xf32> to tensor<16x64xf32>
func.func @biased(%X: memref<9x64x64xf32>, %B: memref<64xf32>, %Y: memref<64x64xf32>) {
  tile.launch {
    %loaded = tile.load %B[0] : memref<64xf32> to !line
    %square = arith.mulf %loaded, %loaded : !line
    %all = tile.split (%begin, %end) = 0 to 9 step 1 parts 9 -> (!sum) {
      %x = tile.load %X[%begin, 0, 0] : memref<9x64x64xf32> to !sum
      %scale = tile.broadcast %square dim 0 : !line to !sum
      %scaled = arith.mulf %x, %scale : !sum
      tile.yield %scaled : !sum
    } combine (%a: !sum, %b: !sum) {
      %c = arith.addf %a, %b : !sum
      tile.yield %c : !sum
    }
    %bias = arith.negf %loaded : !line
    %across = tile.broadcast %bias dim 0 : !line to !sum
    %y = arith.addf %all, %across : !sum
    tile.store %y, %Y[0, 0] : !sum to memref<64x64xf32>
  }
  return
}

// One tile cannot be both whole and shared out.
// CHECK-LABEL: @both_ways
// CHECK:       tile.broadcast {{.*}} dim 1 : tensor<64xf32> to tensor<64x64xf32>
func.func @both_ways(%X: memref<9x64x64xf32>, %B: memref<64xf32>, %Y: memref<64x64xf32>) {
  tile.launch {
    %all = tile.split (%begin, %end) = 0 to 9 step 1 parts 9 -> (!sum) {
      %x = tile.load %X[%begin, 0, 0] : memref<9x64x64xf32> to !sum
      tile.yield %x : !sum
    } combine (%a: !sum, %b: !sum) {
      %c = arith.addf %a, %b : !sum
      tile.yield %c : !sum
    }
    %loaded = tile.load %B[0] : memref<64xf32> to !line
    %across = tile.broadcast %loaded dim 0 : !line to !sum
    %down = tile.broadcast %loaded dim 1 : !line to !sum
    %outer = arith.mulf %across, %down : !sum
    %y = arith.addf %all, %outer : !sum
    tile.store %y, %Y[0, 0] : !sum to memref<64x64xf32>
  }
  return
}
