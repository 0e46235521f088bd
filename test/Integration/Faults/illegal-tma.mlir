// TMA used where it is illegal.

// RUN: %check %s --entry store_63
func.func @store_63(%A: memref<63xf32>, %B: memref<64xf32>, %C: memref<63xf32>) {
  tile.launch {
    %a = tile.alloc : !tile.shared<63xf32>
    tile.copy %A[0], %a : memref<63xf32> to !tile.shared<63xf32>
    tile.copy %a, %B[0] : !tile.shared<63xf32> to memref<64xf32>
    tile.copy %a, %C[0] : !tile.shared<63xf32> to memref<63xf32>
  }
  return
}

// Windows at column 1 and at negative offsets: as literals, then at run time.
// RUN: %check %s --entry offsets --arg _ --arg _ --arg _ --arg _ --arg 0 --arg 1
// RUN: %check %s --entry offsets --arg _ --arg _ --arg _ --arg _ --arg -3 --arg 8
// RUN: %check %s --entry offsets --arg _ --arg _ --arg _ --arg _ --arg 2 --arg -8
// RUN: %check %s --entry offsets --arg _ --arg _ --arg _ --arg _ --arg 20 --arg 104
!global = memref<32x128xf16>
!shared = !tile.shared<16x64xf16>
func.func @offsets(%A: !global, %B: !global, %C: !global, %D: !global, %row: index, %column: index) {
  tile.launch {
    %a = tile.alloc : !shared
    tile.copy %A[0, 1], %a : !global to !shared
    tile.copy %a, %B[0, 1] : !shared to !global
    tile.copy %a, %C[-2, -8] : !shared to !global
    tile.copy %A[%row, %column], %a : !global to !shared
    tile.copy %a, %D[%row, %column] : !shared to !global
  }
  return
}

// TMA clips in units of 16 bytes, and would write over the rows' neighbours.
// RUN: %check %s --entry narrow_view
!view = memref<8x466xi32, strided<[512, 1]>>
func.func @narrow_view(%A: memref<8x512xi32>, %B: !view, %C: !view) {
  tile.launch (%n) to (466) step (128) {
    %a = tile.alloc : !tile.shared<8x128xi32>
    tile.copy %A[0, %n], %a : memref<8x512xi32> to !tile.shared<8x128xi32>
    tile.copy %a, %B[0, %n] : !tile.shared<8x128xi32> to !view
    %x = tile.load %a : !tile.shared<8x128xi32> to tensor<8x128xi32>
    tile.store %x, %C[0, %n] : tensor<8x128xi32> to !view
  }
  return
}

// Slots of 64 bytes, where a tensor map needs 128-byte alignment.
// RUN: %check %s --entry small_slots
func.func @small_slots(%A: memref<5x48xf16>, %B: memref<5x48xf16>) {
  tile.launch {
    %a = tile.alloc : !tile.shared<32xf16>
    tile.pipeline %k = 0 to 5 step 1 stages(2) {
      tile.copy %A[%k, 24], %a : memref<5x48xf16> to !tile.shared<32xf16>
      tile.copy %a, %B[%k, 8] : !tile.shared<32xf16> to memref<5x48xf16>
    }
  }
  return
}

// A tile of 128 bytes before a swizzled one.
// RUN: %check %s --entry after_small --integers
!square = !tile.shared<64x64xf16>
func.func @after_small(%Bias: memref<32xf32>, %A: memref<64x64xf16>, %C: memref<64x64xf32>,
                       %Copy: memref<32xf32>) {
  tile.launch {
    %small = tile.alloc : !tile.shared<32xf32>
    %a = tile.alloc : !square
    %zero = arith.constant dense<0.0> : tensor<64x64xf32>
    tile.copy %Bias[0], %small : memref<32xf32> to !tile.shared<32xf32>
    tile.copy %A[0, 0], %a : memref<64x64xf16> to !square
    %c = tile.gemm %a, %a, %zero : !square, !square -> tensor<64x64xf32>
    tile.store %c, %C[0, 0] : tensor<64x64xf32> to memref<64x64xf32>
    tile.copy %small, %Copy[0] : !tile.shared<32xf32> to memref<32xf32>
  }
  return
}

// An explicit store has no fallback, so the tile takes its order, not the load's.
// RUN: %check %s --entry explicit_order
!columns = memref<16x64xf16, strided<[1, 16]>>
func.func @explicit_order(%A: !columns, %B: !global, %C: !columns) {
  tile.launch {
    %a = tile.alloc : !shared
    tile.copy %A[0, 0], %a : !columns to !shared
    tile.tma_store %a, %B[0, 0] : !shared to !global
    tile.copy %a, %C[0, 0] : !shared to !columns
  }
  return
}

// And it takes a tensor map, which clips, however many boxes that needs.
// RUN: %check %s --entry explicit_long --arg _ --arg 3000
func.func @explicit_long(%A: memref<4096xf32>, %B: memref<?xf32>) {
  tile.launch (%i) to (4096) step (2048) {
    %a = tile.alloc : !tile.shared<2048xf32>
    tile.copy %A[%i], %a : memref<4096xf32> to !tile.shared<2048xf32>
    tile.tma_store %a, %B[%i] : !tile.shared<2048xf32> to memref<?xf32>
  }
  return
}
