// Threads copy the narrow gemm's operand, which so needs a fence. Every barrier
// must still stand outside the first warpgroup's branch.
// RUN: tile-compile %s -o %t.ptx --explain 2>&1 | FileCheck %s
// RUN: %check %s --integers --arg 192x128:strides=384,3 --arg 192x256 --arg 64x256 --arg 256

!odd = memref<192x128xf16, strided<[384, 3]>>
!a = !tile.shared<64x128xf16>
!b = !tile.shared<64x256xf16>
!scores = tensor<64x64xf32>
!rows = tensor<64xf32>
!sum = tensor<64x256xf32>

func.func @fenced(%A: !odd, %B: memref<192x256xf16>, %C: memref<64x256xf32>, %M: memref<256xf32>) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c192 = arith.constant 192 : index
  tile.launch attributes {threads = 256} {
    %a = tile.alloc : !a
    %b = tile.alloc : !b
    %none = arith.constant dense<0.0> : !scores
    %zero = arith.constant dense<0.0> : !sum
    %lowest = arith.constant dense<-1.0e6> : !rows
    %r:2 = scf.for %k = %c0 to %c192 step %c64 iter_args(%acc = %zero, %max = %lowest) -> (!sum, !rows) {
      tile.copy %A[%k, 0], %a : !odd to !a
      // CHECK: :[[@LINE+1]]:12: remark: one warpgroup does this gemm
      %s = tile.gemm %a, %a, %none {transpose_b} : !a, !a -> !scores
      %p = arith.truncf %s : !scores to tensor<64x64xf16>
      tile.copy %B[%k, 0], %b : memref<192x256xf16> to !b
      %next = tile.gemm %p, %b, %acc : tensor<64x64xf16>, !b -> !sum
      %top = tile.reduce max %s dim 1 : !scores to !rows
      %new = arith.maximumf %max, %top : !rows
      tile.store %top, %M[%k] : !rows to memref<256xf32>
      scf.yield %next, %new : !sum, !rows
    }
    tile.store %r#0, %C[0, 0] : !sum to memref<64x256xf32>
    tile.store %r#1, %M[192] : !rows to memref<256xf32>
  }
  return
}
