// Results of 8 bits wait in registers, packed, and go out during the next point.
// RUN: tile-compile %s -o %t.ptx --explain 2>&1 | FileCheck %s
// RUN: %if ptxas %{ tile-compile %s -o %t.cubin 2>&1 | count 0 %}
// RUN: %check %s --integers --sms 1 --arg 300x128 --arg 256x128 --arg 300x256 --arg 300

!matrix = memref<?x?xf16>
!a = !tile.shared<128x64xf16>
!b = !tile.shared<256x64xf16>
!sum = tensor<128x256xf32>
!out = tensor<128x256xf8E5M2>
!rows = tensor<128xf32>

func.func @quantise(%A: !matrix, %B: !matrix, %C: memref<?x?xf8E5M2>, %Top: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %M = memref.dim %A, %c0 : !matrix
  %K = memref.dim %A, %c1 : !matrix
  tile.launch (%m) to (%M) step (128) {
    %a = tile.alloc : !a
    %b = tile.alloc : !b
    %zero = arith.constant dense<0.0> : !sum
    %sum = tile.pipeline %k = 0 to %K step 64 iter_args(%acc = %zero) -> (!sum) {
      tile.copy %A[%m, %k], %a : !matrix to !a
      tile.copy %B[0, %k], %b : !matrix to !b
      %next = tile.gemm %a, %b, %acc {transpose_b} : !a, !b -> !sum
      tile.yield %next : !sum
    }
    %size = math.absf %sum : !sum
    %top = tile.reduce max %size dim 1 : !sum to !rows
    %wide = tile.broadcast %top dim 1 : !rows to !sum
    %gap = arith.subf %wide, %sum : !sum
    %out = arith.truncf %gap : !sum to !out
    // CHECK: :[[@LINE+1]]:5: remark: 2 of its 2 pieces wait in registers
    tile.store %out, %C[%m, 0] : !out to memref<?x?xf8E5M2>
    tile.store %top, %Top[%m] : !rows to memref<?xf32>
  }
  // The magnitudes take no registers of their own, so two warpgroups are enough.
  // CHECK: kernel has 256 computing threads
  return
}
