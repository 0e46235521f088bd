// RUN: tile-opt %s --tile-convert-layouts | FileCheck %s \
// RUN:   --implicit-check-not=tile.shuffle --implicit-check-not=tile.alloc

!global = memref<64x64xf16>
!shared = !tile.shared<64x64xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 8192, swizzle = 128>>
!quads = tensor<64x64xf16, #tile.threads<4:d1*4, 8:d0*1, 4:d0*16>>
!rows = tensor<64x64xf16, #tile.threads<8:d1*8, 16:d0*1>>
!columns = tensor<64x64xf16, #tile.threads<8:d0*8, 16:d1*1>>
!sum = tensor<64x64xf32, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>

// Each warp holds the rows that wgmma needs, but in other lanes. Only B is in shared memory.
// CHECK-LABEL: @within_warps
// CHECK:      tile.kernel laid_out
// CHECK:      %[[A:.+]] = tile.load
// CHECK-NEXT: %[[B:.+]] = tile.alloc
// CHECK:      %[[MOVED:.+]] = tile.shuffle %[[A]] {{.*}} to tensor<64x64xf16, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
// CHECK-NEXT: tile.gemm %[[MOVED]], %[[B]],
func.func @within_warps(%A: !global, %C: memref<64x64xf32>) {
  tile.kernel sequential attributes {threads = 128} {
    tile.grid {
      %a = tile.load %A[0, 0] : !global to !quads
      %b = tile.alloc : !shared
      %zero = arith.constant dense<0.0> : !sum
      %c = tile.gemm %a, %b, %zero : !quads, !shared -> !sum
      tile.store %c, %C[0, 0] : !sum to memref<64x64xf32>
    }
  }
  return
}

// Warps hold rows, and must hold columns. The tile goes through shared memory.
// CHECK-LABEL: @across_warps
// CHECK:      %[[X:.+]] = tile.load
// CHECK-NEXT: %[[TILE:.+]] = tile.alloc : !tile.shared<64x64xf16, #tile.panels<
// CHECK-NEXT: tile.store %[[X]], %[[TILE]] :
// CHECK-NEXT: %[[MOVED:.+]] = tile.load %[[TILE]] {{.*}} to tensor<64x64xf16, #tile.threads<8:d0*8, 16:d1*1>>
// CHECK-NEXT: tile.transpose %[[MOVED]]
func.func @across_warps(%A: !global, %B: !global) {
  tile.kernel sequential attributes {threads = 128} {
    tile.grid {
      %x = tile.load %A[0, 0] : !global to !rows
      %t = tile.transpose %x [1, 0] : !rows to !rows
      tile.store %t, %B[0, 0] : !rows to !global
    }
  }
  return
}

// Here each thread already holds what it needs, so nothing moves.
// CHECK-LABEL: @agreed
// CHECK:      tile.kernel laid_out
// CHECK:      %[[X:.+]] = tile.load
// CHECK-NEXT: %[[T:.+]] = tile.transpose %[[X]]
// CHECK-NEXT: tile.store %[[T]],
func.func @agreed(%A: !global, %B: !global) {
  tile.kernel sequential attributes {threads = 128} {
    tile.grid {
      %x = tile.load %A[0, 0] : !global to !columns
      %t = tile.transpose %x [1, 0] : !columns to !rows
      tile.store %t, %B[0, 0] : !rows to !global
    }
  }
  return
}
