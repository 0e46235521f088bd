// A wide sum is scaled, and then two gemms add to it. The second starts while the
// first runs, so both must use instructions of one shape.
// RUN: tile-compile %s -o %t.ptx --explain 2>&1 | not grep 'starts on a part'
// RUN: %check %s --integers --arg 64x192 --arg 256x192 --arg 64x256

!matrix = memref<?x192xf16>
!a = !tile.shared<64x64xf16>
!b = !tile.shared<256x64xf16>
!sum = tensor<64x256xf32>

func.func @scaled_chain(%A: !matrix, %B: !matrix, %C: memref<64x256xf32>) {
  tile.launch attributes {threads = 128} {
    %a = tile.alloc : !a
    %b = tile.alloc : !b
    %zero = arith.constant dense<0.0> : !sum
    %two = arith.constant dense<2.0> : !sum
    %sum = tile.pipeline %k = 0 to 192 step 64 iter_args(%acc = %zero) -> (!sum) {
      tile.copy %A[0, %k], %a : !matrix to !a
      tile.copy %B[0, %k], %b : !matrix to !b
      %scaled = arith.mulf %acc, %two : !sum
      %once = tile.gemm %a, %b, %scaled {transpose_b} : !a, !b -> !sum
      %twice = tile.gemm %a, %b, %once {transpose_b} : !a, !b -> !sum
      tile.yield %twice : !sum
    }
    tile.store %sum, %C[0, 0] : !sum to memref<64x256xf32>
  }
  return
}
