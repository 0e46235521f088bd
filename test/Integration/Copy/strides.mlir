// Strides that only the call knows: padded, odd, transposed, sparse and reversed.
// DEFINE: %{run} = %check %s --entry strides
// RUN: %{run} --arg 20x40:strides=48,1 --arg 20x40:strides=48,1 --arg 20x40:strides=41,1
// RUN: %{run} --arg 20x40:strides=41,1 --arg 20x40:strides=41,1 --arg 20x40:strides=1,24
// RUN: %{run} --arg 20x40:strides=1,24 --arg 20x40:strides=1,24 --arg 20x40:strides=1,21
// RUN: %{run} --arg 20x40:strides=1,21 --arg 20x40:strides=1,21 --arg 20x40:strides=96,2
// RUN: %{run} --arg 20x40:strides=96,2 --arg 20x40:strides=96,2 --arg 20x40:strides=-48,1
// RUN: %{run} --arg 20x40:strides=-48,1 --arg 20x40:strides=-48,1 --arg 20x40:strides=48,-1
// RUN: %{run} --arg 20x40:strides=48,-1 --arg 20x40:strides=48,-1 --arg 20x40:strides=48,1
// A source may repeat or overlap its rows.
// RUN: %{run} --arg 20x40:strides=0,1 --arg 20x40 --arg 20x40
// RUN: %{run} --arg 20x40:strides=8,1 --arg 20x40 --arg 20x40

!any = memref<?x?xf16, strided<[?, ?], offset: ?>>
!shared = !tile.shared<16x32xf16>
func.func @strides(%A: !any, %B: !any, %C: !any) {
  tile.launch (%m, %n) to (20, 40) step (16, 32) {
    %a = tile.alloc : !shared
    tile.copy %A[%m, %n], %a : !any to !shared
    tile.copy %a, %B[%m, %n] : !shared to !any
    %x = tile.load %A[%m, %n] : !any to tensor<16x32xf16>
    tile.store %x, %C[%m, %n] : tensor<16x32xf16> to !any
  }
  return
}

// RUN: %check %s --entry transposed
!flipped = memref<72x40xf16, strided<[1, 72]>>
func.func @transposed(%A: memref<40x72xf16>, %B: memref<72x40xf16>, %C: memref<40x72xf16>) {
  %At = memref.transpose %A (i, j) -> (j, i) : memref<40x72xf16> to !flipped
  %Ct = memref.transpose %C (i, j) -> (j, i) : memref<40x72xf16> to !flipped
  tile.launch (%m, %n) to (72, 40) step (16, 32) {
    %a = tile.alloc : !shared
    tile.copy %At[%m, %n], %a : !flipped to !shared
    tile.copy %a, %B[%m, %n] : !shared to memref<72x40xf16>
    tile.copy %a, %Ct[%m, %n] : !shared to !flipped
  }
  return
}

// A subview's edges are its own, wherever it starts.
// RUN: %check %s --entry subview --arg _ --arg _ --arg 8
// RUN: %check %s --entry subview --arg _ --arg _ --arg 3
!part = memref<10x24xf16, strided<[64, 1], offset: ?>>
func.func @subview(%A: memref<32x64xf16>, %B: memref<32x64xf16>, %column: index) {
  %from = memref.subview %A[5, %column] [10, 24] [1, 1] : memref<32x64xf16> to !part
  %to = memref.subview %B[7, %column] [10, 24] [1, 1] : memref<32x64xf16> to !part
  tile.launch {
    %a = tile.alloc : !shared
    tile.copy %from[-1, 0], %a : !part to !shared
    tile.copy %a, %to[0, 0] : !shared to !part
  }
  return
}
