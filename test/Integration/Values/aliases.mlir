// A memref that a branch picks may be any buffer, in a launch and in linalg.
// RUN: %check %s --integers --entry launch --arg _ --arg _ --arg true
// RUN: %check %s --integers --entry launch --arg _ --arg _ --arg false
// RUN: %check %s --integers --entry fused --arg _ --arg _ --arg _ --arg true
// RUN: tile-opt %s --linalg-to-tile 2>&1 | FileCheck %s

!m = memref<2048xf32>
func.func @launch(%X: !m, %Y: !m, %same: i1) {
  %Z = arith.select %same, %X, %Y : !m
  tile.launch {
    %x = tile.load %X[0] : !m to tensor<1024xf32>
    tile.store %x, %X[1024] : tensor<1024xf32> to !m
    %z = tile.load %Z[1001] : !m to tensor<1024xf32>
    tile.store %z, %Y[0] : tensor<1024xf32> to !m
  }
  return
}

func.func @fused(%X: !m, %Y: !m, %Out: !m, %same: i1) {
  %Z = arith.select %same, %X, %Y : !m
  linalg.negf ins(%Y : !m) outs(%X : !m)
  linalg.generic {indexing_maps = [affine_map<(i) -> (2047 - i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]} ins(%Z : !m) outs(%Out : !m) {
  ^bb0(%z: f32, %out: f32):
    linalg.yield %z : f32
  }
  return
}

func.func @gather(%X: !m, %Y: !m, %same: i1) {
  %c0 = arith.constant 0 : index
  %Z = arith.select %same, %X, %Y : !m
  // CHECK: aliases.mlir:[[@LINE+1]]:{{.+}} its body loads from what may be its own output
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%X : !m) {
  ^bb0(%x: f32):
    %z = memref.load %Z[%c0] : !m
    %sum = arith.addf %x, %z : f32
    linalg.yield %sum : f32
  }
  return
}
