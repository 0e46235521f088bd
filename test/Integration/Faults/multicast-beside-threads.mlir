// One ring is multicast, and another makes the producer a whole warpgroup. Its
// idle threads run far ahead of the first ring, and must not wait on it.
// RUN: %check %s --integers --sms 2

!shared = !tile.shared<16x64xf32>
!tile = tensor<16x64xf32>
func.func @beside(%A: memref<80x72xf32>, %B: memref<32x63xf32>, %C: memref<32x64xf32>) {
  tile.launch (%m) to (32) step (16) attributes {cluster = [2]} {
    %a = tile.alloc : !shared
    %b = tile.alloc : !shared
    tile.copy %B[%m, 0], %b : memref<32x63xf32> to !shared
    %start = tile.load %b : !shared to !tile
    %sum = tile.pipeline %k = 0 to 80 step 16 stages(2) iter_args(%acc = %start) -> (!tile) {
      tile.copy %A[%k, 0], %a : memref<80x72xf32> to !shared
      %x = tile.load %a : !shared to !tile
      %next = arith.subf %x, %acc : !tile
      tile.yield %next : !tile
    }
    tile.store %sum, %C[%m, 0] : !tile to memref<32x64xf32>
  }
  return
}
