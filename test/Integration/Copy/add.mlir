// Overlapping grid points add into one array, whose rows TMA can or cannot take.
// RUN: %expand %s T=f16 | %check - --integers --arg _ --arg 20x40 --arg 20x37
// RUN: %expand %s T=bf16 | %check - --integers --arg _ --arg 20x40 --arg 20x37
// RUN: %expand %s T=f32 | %check - --integers --arg _ --arg 20x40 --arg 20x37
// RUN: %expand %s T=f64 | %check - --integers --arg _ --arg 20x40 --arg 20x37
// RUN: %expand %s T=i32 | %check - --integers --arg _ --arg 20x40 --arg 20x37
// RUN: %expand %s T=i64 | %check - --integers --arg _ --arg 20x40 --arg 20x37

!global = memref<?x?x$T>
!tile = tensor<16x48x$T>
func.func @add(%A: memref<6x16x48x$T>, %B: !global, %C: !global) {
  tile.launch (%i) to (6) step (1) {
    %x = tile.load %A[%i, 0, 0] : memref<6x16x48x$T> to !tile
    tile.store %x, %B[%i, 0] {add} : !tile to !global
    tile.store %x, %C[%i, -1] {add} : !tile to !global
  }
  return
}
