// RUN: tile-opt %s --tile-start-gemms | FileCheck %s

!shared = !tile.shared<64x64xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 8192, swizzle = 128>>
!sum = tensor<64x64xf32, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>

// CHECK-LABEL: @chain
// CHECK:      %[[X:.+]] = tile.load
// CHECK-NEXT: %[[FIRST:.+]] = tile.async_gemm %[[A:.+]], %[[A]], %[[X]] {transpose_b}
// CHECK-NEXT: %[[Y:.+]] = tile.await pending 0 for %[[FIRST]]
// CHECK-NEXT: %[[SECOND:.+]] = tile.async_gemm %[[A]], %[[A]], %[[Y]] :
// CHECK-NEXT: %[[Z:.+]] = tile.await pending 0 for %[[SECOND]]
// CHECK-NEXT: tile.store %[[Z]]
func.func @chain(%C: memref<64x64xf32>) {
  tile.kernel asynchronous attributes {threads = 128} {
    tile.grid {
      %a = tile.buffer : !shared
      %x = tile.load %C[0, 0] : memref<64x64xf32> to !sum
      %y = tile.gemm %a, %a, %x {transpose_b} : !shared, !shared -> !sum
      %z = tile.gemm %a, %a, %y : !shared, !shared -> !sum
      tile.store %z, %C[0, 0] : !sum to memref<64x64xf32>
    }
  }
  return
}
