// A barrier missing, miscounted or out of phase. A load that TMA can do shares
// its loop with one of f32 rows 250 long, and with one that nothing reads. One
// block takes three grid points, so phases must carry over from odd trip counts.
// RUN: %expand %s S=2 SPECIALIZE=true | %check - --integers --sms 1 --arg _ --arg _ --arg _ --arg 0
// RUN: %expand %s S=2 SPECIALIZE=false | %check - --integers --sms 1 --arg _ --arg _ --arg _ --arg 0
// RUN: %expand %s S=2 SPECIALIZE=true | %check - --integers --sms 1 --arg _ --arg _ --arg _ --arg 1
// RUN: %expand %s S=2 SPECIALIZE=false | %check - --integers --sms 1 --arg _ --arg _ --arg _ --arg 1
// RUN: %expand %s S=1 SPECIALIZE=true | %check - --integers --sms 1 --arg _ --arg _ --arg _ --arg 3
// RUN: %expand %s S=1 SPECIALIZE=false | %check - --integers --sms 1 --arg _ --arg _ --arg _ --arg 3
// RUN: %expand %s S=3 SPECIALIZE=true | %check - --integers --sms 1 --arg _ --arg _ --arg _ --arg 2
// RUN: %expand %s S=3 SPECIALIZE=false | %check - --integers --sms 1 --arg _ --arg _ --arg _ --arg 2
// RUN: %expand %s S=3 SPECIALIZE=true | %check - --integers --sms 1 --arg _ --arg _ --arg _ --arg 3
// RUN: %expand %s S=3 SPECIALIZE=false | %check - --integers --sms 1 --arg _ --arg _ --arg _ --arg 3
// RUN: %expand %s S=3 SPECIALIZE=true | %check - --integers --sms 1 --arg _ --arg _ --arg _ --arg 4
// RUN: %expand %s S=3 SPECIALIZE=false | %check - --integers --sms 1 --arg _ --arg _ --arg _ --arg 4
// RUN: %expand %s S=2 SPECIALIZE=true | %check - --integers --sms 1 --arg _ --arg _ --arg _ --arg 5
// RUN: %expand %s S=2 SPECIALIZE=false | %check - --integers --sms 1 --arg _ --arg _ --arg _ --arg 5
// RUN: %expand %s S=4 SPECIALIZE=true | %check - --integers --sms 1 --arg _ --arg _ --arg _ --arg 9
// RUN: %expand %s S=4 SPECIALIZE=false | %check - --integers --sms 1 --arg _ --arg _ --arg _ --arg 9

!shared = !tile.shared<8x64xf32>
!tile = tensor<8x64xf32>
func.func @barriers(%A: memref<72x192xf32>, %B: memref<72x250xf32>, %C: memref<8x192xf32>,
                    %trips: index) {
  %c8 = arith.constant 8 : index
  %end = arith.muli %trips, %c8 : index
  tile.launch (%n) to (192) step (64) attributes {warp_specialize = $SPECIALIZE, persistent = true} {
    %a = tile.alloc : !shared
    %b = tile.alloc : !shared
    %unread = tile.alloc : !shared
    %zero = arith.constant dense<0.0> : !tile
    %sum = tile.pipeline %k = 0 to %end step 8 stages($S) iter_args(%acc = %zero) -> (!tile) {
      tile.copy %A[%k, %n], %a : memref<72x192xf32> to !shared
      tile.copy %B[%k, %n], %b : memref<72x250xf32> to !shared
      tile.copy %A[%k, 0], %unread : memref<72x192xf32> to !shared
      %x = tile.load %a : !shared to !tile
      %y = tile.load %b : !shared to !tile
      %product = arith.mulf %x, %y : !tile
      %next = arith.subf %product, %acc : !tile
      tile.yield %next : !tile
    }
    tile.store %sum, %C[0, %n] : !tile to memref<8x192xf32>
  }
  return
}
