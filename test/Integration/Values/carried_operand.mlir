// A loop carries A, and makes its successor while the gemm still reads it.
// RUN: %after_schedule_loops %s | %essence | FileCheck %s
// CHECK:      scf.for {{.*}} iter_args(%{{[^ ]+}} = %{{[^ ]+}}, %[[A:[^ ]+]] =
// CHECK:      tile.async_gemm %[[A]], {{.*}}copy_a
// CHECK-NOT:  tile.await pending 0
// CHECK:      arith.truncf
// RUN: %check %s --integers --arg _ --arg 320x64 --arg _

!a = tensor<64x64xf16>
!b = !tile.shared<64x64xf16>
!sum = tensor<64x64xf32>

func.func @carried(%A: memref<64x64xf16>, %B: memref<?x64xf16>, %C: memref<64x64xf32>) {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %B, %c0 : memref<?x64xf16>
  tile.launch {
    %zero = arith.constant dense<0.0> : !sum
    %three = arith.constant dense<3.0> : !sum
    %first = tile.load %A[0, 0] : memref<64x64xf16> to !a
    %r:2 = tile.pipeline %k = 0 to %rows step 64 iter_args(%acc = %zero, %a = %first) -> (!sum, !a) {
      %b = tile.alloc : !b
      tile.copy %B[%k, 0], %b : memref<?x64xf16> to !b
      %square = tile.gemm %b, %b, %zero : !b, !b -> !sum
      %next = tile.gemm %a, %b, %acc : !a, !b -> !sum
      %size = math.absf %square : !sum
      %capped = arith.minimumf %size, %three : !sum
      %successor = arith.truncf %capped : !sum to !a
      tile.yield %next, %successor : !sum, !a
    }
    tile.store %r#0, %C[0, 0] : !sum to memref<64x64xf32>
  }
  return
}
