// Each element has a bound of its own, whatever the others hold.

// A mask hides no wrong scale, with or without a tolerance.
// RUN: %corrupt %s --entry masked
// RUN: tile-compile %s | sed s/0f3E000000/0fC47A0000/ > %t.ptx
// RUN: not tile-run %s --entry masked --device sim --check --ptx %t.ptx 2>&1 | FileCheck %s --check-prefix=WRONG
// RUN: not tile-run %s --entry masked --device sim --check --ptx %t.ptx --tolerance 0.01 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WRONG
// WRONG: 2080 of 4096 elements differ
!m = memref<64x64xf32>
!t = tensor<64x64xf32>
func.func @masked(%X: !m, %Y: !m) {
  tile.launch {
    %x = tile.load %X[0, 0] : !m to !t
    %scale = arith.constant dense<0.125> : !t
    %y = arith.mulf %x, %scale fastmath<contract> : !t
    %i = tile.iota dim 0 : tensor<64x64xi32>
    %j = tile.iota dim 1 : tensor<64x64xi32>
    %keep = arith.cmpi sle, %j, %i : tensor<64x64xi32>
    %low = arith.constant dense<-1.0e9> : !t
    %z = arith.select %keep, %y, %low : tensor<64x64xi1>, !t
    tile.store %z, %Y[0, 0] : !t to !m
  }
  return
}

// Results that span 50 orders of magnitude, within a row and between rows.
// RUN: %corrupt %s --entry tails
!h = memref<64x64xbf16>
!s = !tile.shared<64x64xbf16>
func.func @tails(%A: !h, %Powers: memref<64xf32>, %Y: !h) {
  tile.launch {
    %a = tile.alloc : !s
    tile.copy %A[0, 0], %a : !h to !s
    %powers = tile.load %Powers[0] : memref<64xf32> to tensor<64xf32>
    %rows = tile.broadcast %powers dim 1 : tensor<64xf32> to !t
    %gain = arith.constant dense<40.0> : !t
    %start = arith.mulf %rows, %gain : !t
    %x = tile.gemm %a, %a, %start : !s, !s -> !t
    %y = math.exp %x fastmath<afn> : !t
    %narrow = arith.truncf %y : !t to tensor<64x64xbf16>
    tile.store %narrow, %Y[0, 0] : tensor<64x64xbf16> to !h
  }
  return
}

// A long sum of 16 bits is judged against the exact one.
// RUN: %corrupt %s --entry long
// RUN: %check %s --entry long --strict-math | FileCheck %s --check-prefix=STRICT
// STRICT: match the reference exactly
func.func @long(%A: memref<16x4096xbf16>, %B: memref<4096x16xbf16>, %C: memref<16x16xbf16>) {
  %zero = arith.constant 0.0 : bf16
  linalg.fill ins(%zero : bf16) outs(%C : memref<16x16xbf16>)
  linalg.matmul ins(%A, %B : memref<16x4096xbf16>, memref<4096x16xbf16>) outs(%C : memref<16x16xbf16>)
  return
}

// Atomics round after each term, in any order.
// RUN: %check %s --entry scatter --arg _ --arg _:range=0,15 --arg _:range=0,0 | FileCheck %s --check-prefix=ROUNDED
// ROUNDED: match the reference within their rounding errors
!g = tensor<16x256xbf16>
func.func @scatter(%G: memref<512x256xbf16>, %Ids: memref<512xi32>, %T: memref<16x256xbf16>) {
  tile.launch (%m) to (512) step (16) {
    %g = tile.load %G[%m, 0] : memref<512x256xbf16> to !g
    %i = tile.load %Ids[%m] : memref<512xi32> to tensor<16xi32>
    tile.store %g, %T[0, 0] rows(%i : tensor<16xi32>) {add} : !g to memref<16x256xbf16>
  }
  return
}
