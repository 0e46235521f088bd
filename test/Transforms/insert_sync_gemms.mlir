// The fence that a release needs runs while the gemm does, not after the wait for it.
// RUN: %after_insert_sync %s | %essence | FileCheck %s
// RUN: %check %s --integers --arg 64x256 --arg 256x64 --arg 64x64

!operand = !tile.shared<64x64xf16>
!half = tensor<64x64xf16>
!sum = tensor<64x64xf32>

// CHECK:      } consumers {
// CHECK:      tile.async_gemm
// CHECK:      tile.proxy_fence
// CHECK-NEXT: tile.await
// CHECK-NOT:  tile.proxy_fence
// CHECK:      tile.release
func.func @scaled(%A: memref<64x256xf16>, %B: memref<256x64xf16>, %C: memref<64x64xf32>) {
  tile.launch attributes {overlap = false} {
    %a = tile.alloc : !operand
    %b = tile.alloc : !operand
    %zero = arith.constant dense<0.0> : !sum
    %sum = tile.pipeline %k = 0 to 256 step 64 iter_args(%acc = %zero) -> (!sum) {
      tile.copy %A[0, %k], %a : memref<64x256xf16> to !operand
      tile.copy %B[%k, 0], %b : memref<256x64xf16> to !operand
      %product = tile.gemm %a, %b, %zero : !operand, !operand -> !sum
      %narrow = tile.load %a : !operand to !half
      %scale = arith.extf %narrow : !half to !sum
      %next = math.fma %product, %scale, %acc : !sum
      tile.yield %next : !sum
    }
    tile.store %sum, %C[0, 0] : !sum to memref<64x64xf32>
  }
  return
}
