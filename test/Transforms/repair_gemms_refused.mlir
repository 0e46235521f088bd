// Padding never makes a program fail that runs without it.
// DEFINE: %{check} = %check %s --integers --arg 72x300 --arg 132x300 --arg 72x132
// RUN: %{check} -D tile.stages=2 2>&1 | FileCheck %s --check-prefix=REPAIRED
// RUN: %{check} -D tile.stages=4 2>&1 | FileCheck %s --check-prefix=LEFT
// RUN: %{check} -D tile.stages=2 -D tile.teams=2 -D tile.threads=128 2>&1 | FileCheck %s --check-prefix=LEFT
// REPAIRED: remark: repaired:
// LEFT: remark: multiplied without tensor cores

!matrix = memref<?x?xf16>
!a = !tile.shared<72x128xf16>
!b = !tile.shared<132x128xf16>
!sum = tensor<72x132xf32>

func.func @gemm(%A: !matrix, %B: !matrix, %C: memref<?x?xf32>) {
  tile.launch (%m) to (72) step (72) {
    %a = tile.alloc : !a
    %b = tile.alloc : !b
    %zero = arith.constant dense<0.0> : !sum
    %sum = tile.pipeline %k = 0 to 300 step 128 iter_args(%acc = %zero) -> (!sum) {
      tile.copy %A[%m, %k], %a : !matrix to !a
      tile.copy %B[0, %k], %b : !matrix to !b
      %next = tile.gemm %a, %b, %acc {transpose_b} : !a, !b -> !sum
      tile.yield %next : !sum
    }
    tile.store %sum, %C[%m, 0] : !sum to memref<?x?xf32>
  }
  return
}
