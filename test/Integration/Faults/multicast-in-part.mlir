// A load is shared along one dimension of a cluster of two. The blocks along the
// other are in no way in step, and must leave one another's barriers alone.
// RUN: %check %s --integers --sms 8

!shared = !tile.shared<16x64xf32>
!tile = tensor<16x64xf32>
func.func @in_part(%A: memref<2x112x72xf32>, %C: memref<2x64x64xf32>) {
  tile.launch (%i, %m) to (2, 64) step (1, 16) attributes {cluster = [2, 4]} {
    %a = tile.alloc : !shared
    %zero = arith.constant dense<0.0> : !tile
    %sum = tile.pipeline %k = 0 to 112 step 16 stages(2) iter_args(%acc = %zero) -> (!tile) {
      tile.copy %A[%i, %k, 0], %a : memref<2x112x72xf32> to !shared
      %x = tile.load %a : !shared to !tile
      %next = arith.subf %x, %acc : !tile
      tile.yield %next : !tile
    }
    tile.store %sum, %C[%i, %m, 0] : !tile to memref<2x64x64xf32>
  }
  return
}
