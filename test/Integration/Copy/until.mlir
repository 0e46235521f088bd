// Edges inside a tile, between tiles, before the start and past the end.
// RUN: %check %s --arg _ --arg _ --arg _ --arg _ --arg _ --arg 21 --arg 40
// RUN: %check %s --arg _ --arg _ --arg _ --arg _ --arg _ --arg 16 --arg 64
// RUN: %check %s --arg _ --arg _ --arg _ --arg _ --arg _ --arg 30 --arg 13
// RUN: %check %s --arg _ --arg _ --arg _ --arg _ --arg _ --arg 0 --arg 64
// RUN: %check %s --arg _ --arg _ --arg _ --arg _ --arg _ --arg -5 --arg -1
// RUN: %check %s --arg _ --arg _ --arg _ --arg _ --arg _ --arg 1000 --arg 4294967297

!global = memref<32x64xf32>
!shared = !tile.shared<16x32xf32>
!tile = tensor<16x32xf32>
func.func @until(%A: !global, %B: !global, %C: !global, %D: !global, %E: !global,
                 %rows: index, %columns: index) {
  tile.launch (%m, %n) to (32, 64) step (16, 32) {
    %a = tile.alloc : !shared
    %pad = arith.constant -7.0 : f32
    tile.copy %A[%m, %n] until [%rows, %columns], %a : !global to !shared
    tile.copy %a, %B[%m, %n] : !shared to !global
    tile.copy %a, %C[%m, %n] until [%rows, %columns] : !shared to !global
    %x = tile.load %A[%m, %n] until [%rows, %columns] pad %pad : !global to !tile
    tile.store %x, %D[%m, %n] : !tile to !global
    tile.store %x, %E[%m, %n] until [%rows, %columns] : !tile to !global
  }
  return
}
