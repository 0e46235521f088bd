// Every element type, by copies and by loads and stores, on rows that TMA can
// take (the first pair of each) and that it cannot.
// RUN: %expand %s T=i8 | %check - --arg 37x80 --arg 37x80 --arg 37x75 --arg 37x75
// RUN: %expand %s T=f8E4M3FN | %check - --arg 37x80 --arg 37x80 --arg 37x75 --arg 37x75
// RUN: %expand %s T=f8E5M2 | %check - --arg 37x80 --arg 37x80 --arg 37x75 --arg 37x75
// RUN: %expand %s T=i16 | %check - --arg 37x80 --arg 37x80 --arg 37x75 --arg 37x75
// RUN: %expand %s T=f16 | %check - --arg 37x80 --arg 37x80 --arg 37x75 --arg 37x75
// RUN: %expand %s T=bf16 | %check - --arg 37x80 --arg 37x80 --arg 37x75 --arg 37x75
// RUN: %expand %s T=i32 | %check - --arg 37x80 --arg 37x80 --arg 37x75 --arg 37x75
// RUN: %expand %s T=f32 | %check - --arg 37x80 --arg 37x80 --arg 37x75 --arg 37x75
// RUN: %expand %s T=i64 | %check - --arg 37x80 --arg 37x80 --arg 37x75 --arg 37x75
// RUN: %expand %s T=f64 | %check - --arg 37x80 --arg 37x80 --arg 37x75 --arg 37x75

!global = memref<?x?x$T>
!shared = !tile.shared<16x32x$T>
!tile = tensor<16x32x$T>
func.func @elements(%A: !global, %B: !global, %C: !global, %D: !global) {
  tile.launch (%m, %n) to (48, 96) step (16, 32) {
    %a = tile.alloc : !shared
    %c = tile.alloc : !shared
    tile.copy %A[%m, %n], %a : !global to !shared
    tile.copy %C[%m, %n], %c : !global to !shared
    tile.copy %a, %D[%m, %n] : !shared to !global
    tile.copy %c, %B[%m, %n] : !shared to !global
    %x = tile.load %a : !shared to !tile
    %y = tile.load %B[%m, %n] : !global to !tile
    tile.store %x, %C[%m, %n] : !tile to !global
    tile.store %y, %A[%m, %n] : !tile to !global
  }
  return
}
