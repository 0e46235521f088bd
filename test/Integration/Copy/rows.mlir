// Rows gathered and scattered by index, some of them out of range.
// RUN: %check %s --integers --arg _ --arg _:range=-3,44 --arg '[7,-1,3,0,40,39,12,5]' --arg _ --arg _

!global = memref<40x72xf32>
!tile = tensor<8x64xf32>
func.func @rows(%A: !global, %From: memref<32xi64>, %To: memref<8xi32>,
                %B: memref<4x40x72xf32>, %Sums: !global) {
  tile.launch (%i) to (4) step (1) {
    %c8 = arith.constant 8 : index
    %one = arith.constant 1.0 : f32
    %first = arith.muli %i, %c8 : index
    %from = tile.load %From[%first] : memref<32xi64> to tensor<8xi64>
    %to = tile.load %To[0] : memref<8xi32> to tensor<8xi32>
    %x = tile.load %A[%i, 16] rows(%from : tensor<8xi64>) pad %one : !global to !tile
    tile.store %x, %B[%i, 0, 0] rows(%to : tensor<8xi32>) : !tile to memref<4x40x72xf32>
    tile.store %x, %Sums[0, 4] rows(%from : tensor<8xi64>) {add} : !tile to !global
  }
  return
}
