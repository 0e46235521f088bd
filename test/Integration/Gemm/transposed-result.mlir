// A result whose columns are dense in memory still leaves through staging slots:
// by TMA, and then by the lanes where the memref is misaligned.
// RUN: %check %s --integers --sms 1 --arg 120x64 --arg 80x64 --arg 80x120
// RUN: %check %s --integers --arg 119x64 --arg 77x64 --arg 77x119
// RUN: tile-compile %s | FileCheck %s
// CHECK: stmatrix.sync.aligned.m8n8.x4.trans
// CHECK: cp.async.bulk.tensor.2d.global

!operand = memref<?x64xf16>
!result = memref<?x?xf16, strided<[1, ?]>>
func.func @transposed(%A: !operand, %B: !operand, %C: memref<?x?xf16>) {
  %view = memref.transpose %C (i, j) -> (j, i) : memref<?x?xf16> to !result
  tile.launch (%m) to (128) step (64) {
    %a = tile.alloc : !tile.shared<64x64xf16>
    %b = tile.alloc : !tile.shared<88x64xf16>
    tile.copy %A[%m, 0], %a : !operand to !tile.shared<64x64xf16>
    tile.copy %B[0, 0], %b : !operand to !tile.shared<88x64xf16>
    %zero = arith.constant dense<0.0> : tensor<64x88xf32>
    %sum = tile.gemm %a, %b, %zero {transpose_b}
        : !tile.shared<64x64xf16>, !tile.shared<88x64xf16> -> tensor<64x88xf32>
    %out = arith.truncf %sum : tensor<64x88xf32> to tensor<64x88xf16>
    tile.store %out, %view[%m, 0] : tensor<64x88xf16> to !result
  }
  return
}
