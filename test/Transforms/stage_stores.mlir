// RUN: tile-opt %s --tile-stage-stores --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=tile.buffer --implicit-check-not=store

!global = memref<256x64xf32>
!sum = tensor<64x64xf32, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
!rows = tensor<64x64xf32, #tile.threads<16:d1*4, 8:d0*1>>
!everything = !tile.shared<58112xf32, #tile.panels<strides = [4], minor = 0, width = 58112, panel_stride = 232448, swizzle = 0>>

// An accumulator leaves in two pieces, so each of four warps gets two slots. A coalesced tile needs none.
// CHECK-LABEL: @by_warps
// CHECK:      %[[C:.+]] = tile.aligned
// CHECK:      %[[STAGING:.+]] = tile.buffer {slots = 8 : i64} : !tile.shared<16x128xi8,
// CHECK:      %[[SUM:.+]] = arith.constant dense<1.0
// CHECK:      %[[ROWS:.+]] = arith.constant dense<2.0
// CHECK-NEXT: tile.staged_store %[[SUM]], %[[C]][0, 0] through %[[STAGING]] {{.*}}boxes = [0, 0, 32, 16, 0]>
// CHECK-NEXT: tile.store %[[ROWS]], %[[C]][64, 0]
func.func @by_warps(%memory: !global) {
  %C = tile.aligned %memory : !global
  tile.kernel asynchronous attributes {threads = 128} {
    tile.grid {
      %sum = arith.constant dense<1.0> : !sum
      %rows = arith.constant dense<2.0> : !rows
      tile.store %sum, %C[0, 0] : !sum to !global
      tile.store %rows, %C[64, 0] : !rows to !global
    }
  }
  return
}

// In a loop, it goes through a whole tile, which a helper can send. It is still added.
// CHECK-LABEL: @whole
// CHECK:      %[[C:.+]] = tile.aligned
// CHECK:      %[[SUM:.+]] = arith.constant dense<1.0
// CHECK:      scf.for %[[ROW:[^ ]+]] =
// CHECK-NEXT:   %[[TILE:.+]] = tile.buffer : !tile.shared<64x64xf32,
// CHECK-NEXT:   tile.store %[[SUM]], %[[TILE]] :
// CHECK-NEXT:   tile.async_store tensor_map %[[TILE]], %[[C]][%[[ROW]], 0] {add,
func.func @whole(%memory: !global) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c256 = arith.constant 256 : index
  %C = tile.aligned %memory : !global
  tile.kernel asynchronous attributes {threads = 128, warp_specialize = true} {
    tile.grid {
      %sum = arith.constant dense<1.0> : !sum
      scf.for %row = %c0 to %c256 step %c64 {
        tile.store %sum, %C[%row, 0] {add} : !sum to !global
      }
    }
  }
  return
}

// With no memory left for slots, the op stays as it is.
// CHECK-LABEL: @no_room
// CHECK:      %[[C:.+]] = tile.aligned
// CHECK:      %[[TILE:.+]] = tile.buffer : !tile.shared<58112xf32,
// CHECK:      %[[SUM:.+]] = arith.constant dense<1.0
// CHECK-NEXT: tile.store %[[SUM]], %[[C]][0, 0]
// CHECK-NEXT: tile.async_store bulk %[[TILE]],
func.func @no_room(%memory: !global, %Flat: memref<58112xf32>) {
  %C = tile.aligned %memory : !global
  tile.kernel asynchronous attributes {threads = 128} {
    %tile = tile.buffer : !everything
    tile.grid {
      %sum = arith.constant dense<1.0> : !sum
      // expected-remark @below {{stored by each thread, not by TMA: no shared memory is left to stage it}}
      tile.store %sum, %C[0, 0] : !sum to !global
      tile.async_store bulk %tile, %Flat[0] : !everything to memref<58112xf32>
    }
  }
  return
}
