// A remark names no instruction that the target lacks.
// RUN: tile-opt %s --tile-lower-tma=arch=sm_80 -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=wgmma --implicit-check-not=TMA
// RUN: tile-opt %s --tile-lower-tma=arch=sm_100a -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,SM100 --implicit-check-not=wgmma

// CHECK: remark: 128 threads compute a point, since with 256 a gemm would not divide among its warpgroups
// SM100: remark: copied operand b into another layout: the gemm takes this type only if it is dense along K

!tall = !tile.shared<128x64xi8>
!square = !tile.shared<64x64xi8>
!thin = !tile.shared<8x64xi8>
!strided = memref<128x64xi32, strided<[128, 2]>>

module attributes {tile.explain} {
  func.func @two_gemms(%A: memref<128x64xi8>, %C: !strided, %D: memref<64x8xi32>) {
    tile.launch {
      %tall = tile.alloc : !tall
      %square = tile.alloc : !square
      %thin = tile.alloc : !thin
      tile.copy %A[0, 0], %tall : memref<128x64xi8> to !tall
      tile.copy %A[0, 0], %square : memref<128x64xi8> to !square
      tile.copy %A[0, 0], %thin : memref<128x64xi8> to !thin
      %zero = arith.constant dense<0> : tensor<128x64xi32>
      %none = arith.constant dense<0> : tensor<64x8xi32>
      %c = tile.gemm %tall, %square, %zero : !tall, !square -> tensor<128x64xi32>
      %d = tile.gemm %square, %thin, %none {transpose_b} : !square, !thin -> tensor<64x8xi32>
      tile.store %c, %C[0, 0] : tensor<128x64xi32> to !strided
      tile.store %d, %D[0, 0] : tensor<64x8xi32> to memref<64x8xi32>
    }
    return
  }
}
