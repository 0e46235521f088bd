// RUN: tile-opt %s --tile-hold-awaits | FileCheck %s --implicit-check-not=tile.finish

!shared = !tile.shared<64x64xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 8192, swizzle = 128>>
!sum = tensor<64x64xf32, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
!future = !tile.future<!sum>

// CHECK-LABEL: @held
func.func @held(%C: memref<64x64xf32>, %n: index) {
  tile.kernel scheduled attributes {threads = 128} {
    %a = tile.buffer : !shared
    tile.grid {
      scf.for %k = %n to %n step %n {
        %x = tile.load %C[0, 0] : memref<64x64xf32> to !sum
        %y = tile.load %C[0, 0] : memref<64x64xf32> to !sum
        %first = tile.async_gemm %a, %a, %x : !shared, !shared, !sum -> !future
        // Only what is used after the await is held.
        // CHECK:      %[[ROOT:.+]] = math.sqrt
        // CHECK-NEXT: %[[HELD:.+]] = tile.finish %[[ROOT]] :
        // CHECK-NEXT: %[[PRODUCT:.+]] = tile.await
        // CHECK-NEXT: arith.addf %[[HELD]], %[[PRODUCT]]
        %square = arith.mulf %y, %y : !sum
        %cube = arith.mulf %square, %y : !sum
        %root = math.sqrt %cube : !sum
        %product = tile.await pending 0 for %first : !future -> !sum
        %both = arith.addf %root, %product : !sum

        // So little work is over before the gemm is.
        %second = tile.async_gemm %a, %a, %both : !shared, !shared, !sum -> !future
        %negated = arith.negf %y : !sum
        %again = tile.await pending 0 for %second : !future -> !sum
        %all = arith.addf %negated, %again : !sum
        tile.store %all, %C[0, 0] : !sum to memref<64x64xf32>
      }
    }
  }
  return
}
