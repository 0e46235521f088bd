// mma.sync keeps an f16 accumulator in pairs.
// RUN: %check %s --integers
!global = memref<32x32xf16>
!shared = !tile.shared<32x32xf16>
!tile = tensor<32x32xf16>

func.func @square(%A: !global, %C: !global) {
  tile.launch {
    %a = tile.alloc : !shared
    tile.copy %A[0, 0], %a : !global to !shared
    %c = tile.load %C[0, 0] : !global to !tile
    %d = tile.gemm %a, %a, %c : !shared, !shared -> !tile
    tile.store %d, %C[0, 0] : !tile to !global
  }
  return
}
