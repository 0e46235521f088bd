// A proxy fence or a wait missing.
// DEFAULT: SPECIALIZE=true
// DEFINE: %{on} = %expand %s | %check - --integers --sms 1 --entry
// DEFINE: %{off} = %expand %s SPECIALIZE=false | %check - --integers --sms 1 --entry
!global = memref<96x64xf32>
!shared = !tile.shared<32x64xf32>
!tile = tensor<32x64xf32>

// Fill a tile, run a loop of no trips or of some, then store it.
// RUN: %{on} empty_loop --arg _ --arg _ --arg 0
// RUN: %{off} empty_loop --arg _ --arg _ --arg 0
// RUN: %{on} empty_loop --arg _ --arg _ --arg 96
func.func @empty_loop(%A: !global, %B: !global, %end: index) {
  tile.launch (%m) to (96) step (32) attributes {warp_specialize = $SPECIALIZE} {
    %a = tile.alloc : !shared
    %ones = arith.constant dense<1.0> : !tile
    tile.store %ones, %a : !tile to !shared
    tile.pipeline %k = 0 to %end step 32 stages(2) {
      tile.copy %A[%k, 0], %a : !global to !shared
    }
    tile.copy %a, %B[%m, 0] : !shared to !global
  }
  return
}

// Read a slot into registers, release it, refill it.
// RUN: %{on} release
// RUN: %{off} release
func.func @release(%A: memref<32x448xf32>, %B: !global) {
  tile.launch (%m) to (96) step (32) attributes {warp_specialize = $SPECIALIZE} {
    %a = tile.alloc : !shared
    %zero = arith.constant dense<0.0> : !tile
    %sum = tile.pipeline %k = 0 to 448 step 64 stages(2) iter_args(%acc = %zero) -> (!tile) {
      tile.copy %A[0, %k], %a : memref<32x448xf32> to !shared
      %x = tile.load %a : !shared to !tile
      %next = arith.subf %x, %acc : !tile
      tile.yield %next : !tile
    }
    tile.store %sum, %B[%m, 0] : !tile to !global
  }
  return
}

// Read back, shifted so that other threads do it, what each kind of store wrote.
// RUN: %{on} read_back
// RUN: %{off} read_back
func.func @read_back(%A: !global, %T: !global, %U: !global, %V: !global, %B: !global) {
  tile.launch (%m) to (96) step (32) attributes {warp_specialize = $SPECIALIZE} {
    %a = tile.alloc : !shared
    %b = tile.alloc : !shared
    tile.copy %A[%m, 0], %a : !global to !shared
    tile.copy %a, %T[%m, 0] : !shared to !global
    tile.copy %T[%m, 8], %b : !global to !shared
    tile.tma_store %b, %U[%m, 0] : !shared to !global
    tile.tma_store_wait {read = false}
    %x = tile.load %U[%m, 3] : !global to !tile
    tile.store %x, %V[%m, 0] : !tile to !global
    %y = tile.load %V[%m, -5] : !global to !tile
    tile.store %y, %T[%m, 0] {add} : !tile to !global
    tile.copy %T[%m, 0], %a : !global to !shared
    tile.copy %a, %B[%m, 0] : !shared to !global
  }
  return
}

// Two tiles take turns under explicit stores, one of which stays in flight.
// RUN: %{on} pending
// RUN: %{off} pending
func.func @pending(%A: memref<32x384xf32>, %B: memref<32x384xf32>) {
  tile.launch attributes {warp_specialize = $SPECIALIZE} {
    %a = tile.alloc : !shared
    %b = tile.alloc : !shared
    %c64 = arith.constant 64 : index
    tile.pipeline %k = 0 to 384 step 128 {
      %l = arith.addi %k, %c64 : index
      %x = tile.load %A[0, %k] : memref<32x384xf32> to !tile
      %y = tile.load %A[0, %l] : memref<32x384xf32> to !tile
      tile.tma_store_wait {pending = 1}
      tile.store %x, %a : !tile to !shared
      tile.tma_store %a, %B[0, %l] : !shared to memref<32x384xf32>
      tile.tma_store_wait {pending = 1}
      tile.store %y, %b : !tile to !shared
      tile.tma_store %b, %B[0, %k] : !shared to memref<32x384xf32>
    }
  }
  return
}

// Only copies write this memory, which does not make it read-only for a load.
// RUN: %{on} load_after_copy
func.func @load_after_copy(%A: !global, %T: !global, %U: memref<96x63xf32>, %B: !global) {
  tile.launch (%m) to (96) step (32) {
    %a = tile.alloc : !shared
    tile.copy %A[%m, 0], %a : !global to !shared
    tile.copy %a, %T[%m, 0] : !shared to !global
    tile.copy %a, %U[%m, 0] : !shared to memref<96x63xf32>
    %x = tile.load %T[%m, 4] : !global to !tile
    %y = tile.load %U[%m, 1] : memref<96x63xf32> to !tile
    %c7 = arith.constant 7 : index
    %scalar = memref.load %T[%m, %c7] : !global
    %z = tensor.splat %scalar : !tile
    %sum = arith.addf %x, %y : !tile
    %all = arith.addf %sum, %z : !tile
    tile.store %all, %B[%m, 0] : !tile to !global
  }
  return
}
