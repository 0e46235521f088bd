// Ranks 1 to 7, with windows that overhang.
// RUN: %expand %s SHAPE=200 TILE=64 AT=%i | %check -
// RUN: %expand %s SHAPE=9x40 TILE=4x32 AT=%i,8 | %check -
// RUN: %expand %s SHAPE=9x5x24 TILE=4x3x16 AT=%i,1,16 | %check -
// RUN: %expand %s SHAPE=9x3x5x16 TILE=4x2x3x8 AT=%i,1,-1,8 | %check -
// RUN: %expand %s SHAPE=9x3x3x5x16 TILE=4x2x2x3x8 AT=%i,1,2,1,8 | %check -
// RUN: %expand %s SHAPE=9x3x3x3x3x16 TILE=4x2x2x2x2x8 AT=%i,1,0,2,1,8 | %check -
// RUN: %expand %s SHAPE=9x3x3x3x3x3x8 TILE=4x2x2x2x2x2x8 AT=%i,1,0,2,-1,1,0 | %check -
// RUN: %expand %s SHAPE=9x2x3x2x3x2x7 TILE=4x2x3x2x3x2x7 AT=%i,0,0,0,0,0,0 | %check -

!global = memref<${SHAPE}xf16>
!shared = !tile.shared<${TILE}xf16>
!tile = tensor<${TILE}xf16>
func.func @ranks(%A: !global, %B: !global, %C: !global) {
  tile.launch (%i) to (${SHAPE%%x*}) step (${TILE%%x*}) {
    %a = tile.alloc : !shared
    tile.copy %A[$AT], %a : !global to !shared
    tile.copy %a, %B[$AT] : !shared to !global
    %x = tile.load %A[$AT] : !global to !tile
    tile.store %x, %C[$AT] : !tile to !global
  }
  return
}
