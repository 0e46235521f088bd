// Pipelining changes the meaning.
// DEFAULT: SPECIALIZE=true ADD=
!global = memref<2x112x64xf32>
!shared = !tile.shared<16x64xf32>
!tile = tensor<16x64xf32>

// Each trip reads the tile, and then refills it.
// RUN: %expand %s | %check - --sms 1 --entry refill
// RUN: %expand %s SPECIALIZE=false | %check - --sms 1 --entry refill
func.func @refill(%A: !global, %B: !global) {
  tile.launch (%i) to (2) step (1) attributes {warp_specialize = $SPECIALIZE} {
    %a = tile.alloc : !shared
    tile.copy %A[%i, 96, 0], %a : !global to !shared
    tile.pipeline %k = 0 to 96 step 16 stages(3) {
      %x = tile.load %a : !shared to !tile
      tile.store %x, %B[%i, %k, 0] : !tile to !global
      tile.copy %A[%i, %k, 0], %a : !global to !shared
    }
    tile.copy %a, %B[%i, 96, 0] : !shared to !global
  }
  return
}

// Each trip writes what the next loads, by a store or an atomic add.
// RUN: %expand %s | %check - --integers --sms 1 --entry carry
// RUN: %expand %s SPECIALIZE=false | %check - --integers --sms 1 --entry carry
// RUN: %expand %s 'ADD={add}' | %check - --integers --sms 1 --entry carry
// RUN: %expand %s 'ADD={add}' SPECIALIZE=false | %check - --integers --sms 1 --entry carry
func.func @carry(%A: !global) {
  tile.launch (%i) to (2) step (1) attributes {warp_specialize = $SPECIALIZE} {
    %a = tile.alloc : !shared
    %c16 = arith.constant 16 : index
    tile.pipeline %k = 0 to 96 step 16 stages(3) {
      tile.copy %A[%i, %k, 0], %a : !global to !shared
      %x = tile.load %a : !shared to !tile
      %twice = arith.addf %x, %x : !tile
      %next = arith.addi %k, %c16 : index
      tile.store %twice, %A[%i, %next, 0] $ADD : !tile to !global
    }
  }
  return
}

// The same, through another view of the buffer.
// RUN: %expand %s | %check - --sms 1 --entry carry_through_view
!later = memref<2x96x64xf32, strided<[7168, 64, 1], offset: 1024>>
func.func @carry_through_view(%A: !global) {
  %Later = memref.subview %A[0, 16, 0] [2, 96, 64] [1, 1, 1] : !global to !later
  tile.launch (%i) to (2) step (1) attributes {warp_specialize = $SPECIALIZE} {
    %a = tile.alloc : !shared
    tile.pipeline %k = 0 to 96 step 16 stages(3) {
      tile.copy %A[%i, %k, 4], %a : !global to !shared
      tile.copy %a, %Later[%i, %k, 0] : !shared to !later
    }
  }
  return
}
