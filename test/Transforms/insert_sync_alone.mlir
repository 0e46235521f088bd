// Every barrier, fence and wait is listed here, so one too many fails too.
// RUN: tile-opt %s --tile-insert-sync | FileCheck %s --implicit-check-not=tile.sync \
// RUN:   --implicit-check-not=tile.proxy_fence --implicit-check-not=tile.tma_store_wait

!global = memref<?x64xf32>
!shared = !tile.shared<8x64xf32, #tile.panels<strides = [256, 4], minor = 1, width = 64, panel_stride = 2048, swizzle = 0>>
!rows = tensor<8x64xf32, #tile.threads<16:d1*4, 8:d0*1>>
!columns = tensor<8x64xf32, #tile.threads<8:d0*1, 16:d1*4>>

// One barrier orders both writes before both reads. Of two later writes, only that to bytes that were read waits.
// CHECK-LABEL: @by_offset
// CHECK:      tile.kernel synchronized
// CHECK-NEXT: %[[FIRST:.+]] = tile.buffer {offset = 0 :
// CHECK-NEXT: %[[SECOND:.+]] = tile.buffer {offset = 2048 :
// CHECK-NEXT: %[[APART:.+]] = tile.buffer {offset = 4096 :
// CHECK-NEXT: %[[REUSED:.+]] = tile.buffer {offset = 0 :
// CHECK:      tile.store %{{.+}}, %[[FIRST]] :
// CHECK-NEXT: tile.store %{{.+}}, %[[SECOND]] :
// CHECK-NEXT: tile.sync
// CHECK-NEXT: %[[X:.+]] = tile.load %[[FIRST]] :
// CHECK-NEXT: %[[Y:.+]] = tile.load %[[SECOND]] :
// CHECK-NEXT: tile.store %[[X]], %[[APART]] :
// CHECK-NEXT: tile.sync
// CHECK-NEXT: tile.store %[[Y]], %[[REUSED]] :
func.func @by_offset() {
  tile.kernel scheduled attributes {threads = 128, shared_bytes = 6144} {
    %first = tile.buffer {offset = 0} : !shared
    %second = tile.buffer {offset = 2048} : !shared
    %apart = tile.buffer {offset = 4096} : !shared
    %reused = tile.buffer {offset = 0} : !shared
    tile.grid {
      %one = arith.constant dense<1.0> : !rows
      tile.store %one, %first : !rows to !shared
      tile.store %one, %second : !rows to !shared
      %x = tile.load %first : !shared to !columns
      %y = tile.load %second : !shared to !columns
      tile.store %x, %apart : !columns to !shared
      tile.store %y, %reused : !columns to !shared
    }
  }
  return
}

// Threads fence their writes for TMA. The next trip's write, and the block's end, wait until TMA has read.
// CHECK-LABEL: @to_tma
// CHECK:      %[[TILE:.+]] = tile.buffer
// CHECK:      scf.for
// CHECK-NEXT:   %[[X:.+]] = tile.load
// CHECK-NEXT:   tile.tma_store_wait{{$}}
// CHECK-NEXT:   tile.sync
// CHECK-NEXT:   tile.store %[[X]], %[[TILE]] :
// CHECK-NEXT:   tile.proxy_fence{{$}}
// CHECK-NEXT:   tile.sync
// CHECK-NEXT:   tile.async_store bulk %[[TILE]],
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: tile.tma_store_wait{{$}}
func.func @to_tma(%A: !global, %B: !global, %end: index) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  tile.kernel scheduled attributes {threads = 128, shared_bytes = 2048} {
    %tile = tile.buffer {offset = 0} : !shared
    tile.grid {
      scf.for %row = %c0 to %end step %c8 {
        %x = tile.load %A[%row, 0] : !global to !rows
        tile.store %x, %tile : !rows to !shared
        tile.async_store bulk %tile, %B[%row, 0] : !shared to !global
      }
    }
  }
  return
}

// A ring orders its own slots, so it needs no barrier: only a fence between the threads' reads and TMA's next fill.
// CHECK-LABEL: @ring
// CHECK:      %[[FULL:.+]] = tile.wait %[[RING:.+]]
// CHECK-NEXT: %[[SLOT:.+]] = tile.slot %{{.+}}[%[[FULL]]]
// CHECK-NEXT: tile.load %[[SLOT]]
// CHECK-NEXT: tile.proxy_fence{{$}}
// CHECK-NEXT: tile.release %[[RING]]
func.func @ring(%A: !global, %first: index, %end: index, %step: index) {
  tile.kernel scheduled attributes {threads = 128, shared_bytes = 4128} {
    %ring = tile.ring depth 2 {early, offset = 4096}
    %buffer = tile.buffer {offset = 0, slots = 2} : !shared
    tile.grid {
      scf.for %row = %first to %end step %step {
        %i = tile.acquire %ring
        %empty = tile.slot %buffer[%i] : !shared
        tile.async_load bulk %A[%row, 0], %empty, %ring : !global to !shared
        tile.commit %ring
        %j = tile.wait %ring
        %full = tile.slot %buffer[%j] : !shared
        %x = tile.load %full : !shared to !rows
        tile.release %ring
      }
    }
  }
  return
}
