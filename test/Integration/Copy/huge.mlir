// Rows that lie more than 2^31, and more than 2^32, elements from the first.
// RUN: %check %s --entry far_rows --arg _:strides=1500000000,1 --arg _:strides=1500000000,1 --arg _:strides=1500000001,1
!far = memref<4x64xi8, strided<[?, 1]>>
func.func @far_rows(%A: !far, %B: !far, %C: !far) {
  tile.launch (%m) to (4) step (2) {
    %a = tile.alloc : !tile.shared<2x64xi8>
    tile.copy %A[%m, 0], %a : !far to !tile.shared<2x64xi8>
    tile.copy %a, %C[%m, 0] : !tile.shared<2x64xi8> to !far
    %x = tile.load %C[%m, 0] : !far to tensor<2x64xi8>
    tile.store %x, %A[%m, 1] : tensor<2x64xi8> to !far
    tile.copy %a, %B[%m, 0] : !tile.shared<2x64xi8> to !far
  }
  return
}

// Coordinates that 32 bits cannot hold, beside those that they would wrap to.
// RUN: %check %s --entry far_coordinates --arg _ --arg _ --arg 2147483640
// RUN: %check %s --entry far_coordinates --arg _ --arg _ --arg 4294967296
!long = memref<4294967552x1xi8>
!piece = !tile.shared<64x1xi8>
func.func @far_coordinates(%A: memref<128x1xi8>, %B: memref<192x1xi8>, %at: index) {
  %T = memref.alloc() : !long
  tile.launch {
    %a = tile.alloc : !piece
    tile.copy %A[0, 0], %a : memref<128x1xi8> to !piece
    tile.copy %a, %T[%at, 0] : !piece to !long
    %x = tile.load %A[64, 0] : memref<128x1xi8> to tensor<64x1xi8>
    tile.store %x, %T[0, 0] : tensor<64x1xi8> to !long
  }
  tile.launch {
    %a = tile.alloc : !piece
    tile.copy %T[%at, 0], %a : !long to !piece
    tile.copy %a, %B[0, 0] : !piece to memref<192x1xi8>
    %x = tile.load %T[%at, 0] : !long to tensor<64x1xi8>
    tile.store %x, %B[64, 0] : tensor<64x1xi8> to memref<192x1xi8>
    tile.copy %T[0, 0], %a : !long to !piece
    tile.copy %a, %B[128, 0] : !piece to memref<192x1xi8>
  }
  memref.dealloc %T : !long
  return
}

// A small tensor, at offsets that would wrap into it.
// RUN: %check %s --entry far_outside --arg _ --arg _ --arg _ --arg 4294967296
// RUN: %check %s --entry far_outside --arg _ --arg _ --arg _ --arg -4294967296
!small = memref<32x64xf16>
func.func @far_outside(%A: !small, %B: !small, %C: !small, %at: index) {
  tile.launch {
    %a = tile.alloc : !tile.shared<16x32xf16>
    tile.copy %A[%at, 0], %a : !small to !tile.shared<16x32xf16>
    tile.copy %a, %B[0, 0] : !tile.shared<16x32xf16> to !small
    tile.copy %a, %C[0, %at] : !tile.shared<16x32xf16> to !small
  }
  return
}
