// Three gemms with vector work between them still overlap. A load after the
// loop, of memory that the launch writes, feeds no copy and so stops none.
// RUN: tile-compile %s -o %t.ptx --explain 2>&1 | FileCheck %s
// DEFINE: %{run} = %check %s --integers --sms 1 --arg 256x64
// RUN: %{run} --arg 0x64 --arg 256x64
// RUN: %{run} --arg 64x64 --arg 256x64
// RUN: %{run} --arg 128x64 --arg 256x64
// RUN: %{run} --arg 700x64 --arg 256x64

!matrix = memref<?x64xf16>
!q = !tile.shared<128x64xf16>
!k = !tile.shared<64x64xf16>
!sum = tensor<128x64xf32>
!half = tensor<128x64xf16>

func.func @three_gemms(%Q: !matrix, %K: !matrix, %O: memref<?x64xf32>) {
  %c0 = arith.constant 0 : index
  %queries = memref.dim %Q, %c0 : !matrix
  %keys = memref.dim %K, %c0 : !matrix
  tile.launch (%m) to (%queries) step (128) {
    %q = tile.alloc : !q
    %k = tile.alloc : !k
    %zero = arith.constant dense<0.0> : !sum
    %two = arith.constant dense<2.0> : !sum
    tile.copy %Q[%m, 0], %q : !matrix to !q
    // CHECK-DAG: :[[@LINE+2]]:10: remark: pipelined over
    // CHECK-DAG: :[[@LINE+1]]:10: remark: each gemm starts as soon as it can
    %r = tile.pipeline %n = 0 to %keys step 64 iter_args(%acc = %zero) -> (!sum) {
      tile.copy %K[%n, 0], %k : !matrix to !k
      %s = tile.gemm %q, %k, %zero {transpose_b} : !q, !k -> !sum
      %floor = arith.maximumf %s, %zero : !sum
      %gate = arith.minimumf %floor, %two : !sum
      %t = tile.gemm %q, %k, %zero : !q, !k -> !sum
      %size = math.absf %t : !sum
      %capped = arith.minimumf %size, %two : !sum
      %both = arith.mulf %gate, %capped : !sum
      %p = arith.truncf %both : !sum to !half
      %next = tile.gemm %p, %k, %acc : !half, !k -> !sum
      tile.yield %next : !sum
    }
    %old = memref.load %O[%m, %c0] : memref<?x64xf32>
    %bias = tensor.splat %old : !sum
    %out = arith.addf %r, %bias : !sum
    tile.store %out, %O[%m, 0] : !sum to memref<?x64xf32>
  }
  return
}
