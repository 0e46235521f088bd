// Several copies fill one tile, which a gemm then reads whole.
// RUN: %check %s --entry pieces --integers
!piece = !tile.shared<32x64xf16>
!whole = !tile.shared<64x64xf16>
!sum = tensor<64x64xf32>
func.func @pieces(%A: memref<96x320xf16>, %B: memref<64x320xf16>, %C: memref<64x64xf32>) {
  tile.launch {
    %a = tile.alloc : !whole
    %b = tile.alloc : !whole
    %zero = arith.constant dense<0.0> : !sum
    %sum = tile.pipeline %k = 0 to 320 step 64 stages(3) iter_args(%acc = %zero) -> (!sum) {
      %high = tile.slice %a[0, 0] : !whole to !piece
      %low = tile.slice %a[32, 0] : !whole to !piece
      tile.copy %A[64, %k], %high : memref<96x320xf16> to !piece
      tile.copy %A[5, %k], %low : memref<96x320xf16> to !piece
      tile.copy %B[0, %k], %b : memref<64x320xf16> to !whole
      %next = tile.gemm %a, %b, %acc {transpose_b} : !whole, !whole -> !sum
      tile.yield %next : !sum
    }
    tile.store %sum, %C[0, 0] : !sum to memref<64x64xf32>
  }
  return
}

// A loop fills the planes of a tile, which is then read under another shape.
// RUN: %check %s --entry planes
func.func @planes(%A: memref<4x16x64xf16>, %B: memref<64x64xf16>) {
  tile.launch {
    %a = tile.alloc : !tile.shared<4x16x64xf16>
    tile.pipeline %i = 0 to 4 step 1 {
      %plane = tile.slice %a[%i, 0, 0] : !tile.shared<4x16x64xf16> to !tile.shared<16x64xf16>
      tile.copy %A[%i, 0, 0], %plane : memref<4x16x64xf16> to !tile.shared<16x64xf16>
    }
    %rows = tile.reshape %a : !tile.shared<4x16x64xf16> to !whole
    tile.copy %rows, %B[0, 0] : !whole to memref<64x64xf16>
  }
  return
}

// A slice at any offset overwrites part of a tile.
// RUN: %check %s --entry patch --arg _ --arg _ --arg 8 --arg 16
// RUN: %check %s --entry patch --arg _ --arg _ --arg 3 --arg 37
func.func @patch(%A: memref<64x64xf16>, %B: memref<64x64xf16>, %row: index, %column: index) {
  tile.launch {
    %a = tile.alloc : !whole
    tile.copy %A[0, 0], %a : memref<64x64xf16> to !whole
    %patch = tile.slice %a[%row, %column] : !whole to !tile.shared<8x24xf16>
    tile.copy %A[40, 8], %patch : memref<64x64xf16> to !tile.shared<8x24xf16>
    tile.copy %a, %B[0, 0] : !whole to memref<64x64xf16>
  }
  return
}
