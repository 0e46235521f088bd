// Both results of a point go out during the next. The sum is written as
// `old + a·b`, which must not cost the gemm its place in flight.
// RUN: tile-compile %s -o %t.ptx --explain 2>&1 | FileCheck %s
// DEFINE: %{run} = %check %s --integers --sms 2
// RUN: %{run} --arg 300x64 --arg 400x64 --arg 300x400 --arg 300x400
// RUN: %{run} --arg 300x200 --arg 400x200 --arg 300x400 --arg 300x400
// RUN: %{run} --arg 300x640 --arg 400x640 --arg 300x400 --arg 300x400

!matrix = memref<?x?xbf16>
!shared = !tile.shared<128x64xbf16>
!sum = tensor<128x128xf32>
!half = tensor<128x128xbf16>

func.func @two_results(%A: !matrix, %B: !matrix, %C: !matrix, %D: !matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %M = memref.dim %A, %c0 : !matrix
  %K = memref.dim %A, %c1 : !matrix
  %N = memref.dim %B, %c0 : !matrix
  tile.launch (%m, %n) to (%M, %N) step (128, 128) {
    %a = tile.alloc : !shared
    %b = tile.alloc : !shared
    %zero = arith.constant dense<0.0> : !sum
    %sum = tile.pipeline %k = 0 to %K step 64 stages(5) iter_args(%acc = %zero) -> (!sum) {
      tile.copy %A[%m, %k], %a : !matrix to !shared
      tile.copy %B[%n, %k], %b : !matrix to !shared
      // CHECK-DAG: :[[@LINE+1]]:15: remark: stays in flight
      %part = tile.gemm %a, %b, %zero {transpose_b} : !shared, !shared -> !sum
      %next = arith.addf %acc, %part fastmath<reassoc> : !sum
      tile.yield %next : !sum
    }
    %plain = arith.truncf %sum : !sum to !half
    // CHECK-DAG: :[[@LINE+1]]:5: remark: 2 of its 2 pieces wait in registers
    tile.store %plain, %C[%m, %n] : !half to !matrix
    %positive = arith.maximumf %sum, %zero : !sum
    %active = arith.truncf %positive : !sum to !half
    // CHECK-DAG: :[[@LINE+1]]:5: remark: 2 of its 2 pieces wait in registers
    tile.store %active, %D[%m, %n] : !half to !matrix
  }
  return
}
