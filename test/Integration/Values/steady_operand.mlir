// No trip changes the first gemm's A. ptxas gives its registers to the second
// gemm's A, unless each trip copies them. Only a GPU shows the wrong values.
// DEFINE: %{run} = %check - --integers --arg 64x64 --arg 320x64 --arg 64x64
// RUN: %expand %s K=16 | %{run}
// RUN: %expand %s K=64 | %{run}
// RUN: %expand %s K=16 | %after_schedule_loops | %essence | FileCheck %s
// RUN: %expand %s K=16 | %after_distribute | FileCheck %s --check-prefix=COPY
// CHECK:     tile.async_gemm {{.*}}copy_a
// CHECK-NOT: copy_a
// COPY-COUNT-4: prmt.b32 $0, $1, $2, 0x3210;

!shared = !tile.shared<${K}x${K}xf16>
!half = tensor<64x${K}xf16>
!sum = tensor<64x${K}xf32>

func.func @steady_operand(%A: memref<64x64xf32>, %B: memref<?x64xf16>, %C: memref<64x64xf32>) {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %B, %c0 : memref<?x64xf16>
  tile.launch attributes {overlap = false, warp_specialize = false} {
    %w = tile.alloc : !shared
    %b = tile.alloc : !shared
    %wide = tile.load %A[0, 0] : memref<64x64xf32> to !sum
    %a = arith.truncf %wide : !sum to !half
    %zero = arith.constant dense<0.0> : !sum
    tile.copy %B[0, 0], %w : memref<?x64xf16> to !shared
    %r = tile.pipeline %k = 0 to %rows step 64 iter_args(%acc = %zero) -> (!sum) {
      tile.copy %B[%k, 0], %b : memref<?x64xf16> to !shared
      %s = tile.gemm %a, %w, %zero : !half, !shared -> !sum
      %size = math.absf %s : !sum
      %p = arith.truncf %size : !sum to !half
      %more = tile.gemm %p, %b, %acc : !half, !shared -> !sum
      %next = arith.addf %more, %s : !sum
      tile.yield %next : !sum
    }
    tile.store %r, %C[0, 0] : !sum to memref<64x64xf32>
  }
  return
}
