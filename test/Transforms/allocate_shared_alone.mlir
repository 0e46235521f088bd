// RUN: tile-opt %s --tile-allocate-shared | FileCheck %s

!global = memref<?x64xf32>
!small = !tile.shared<8x64xf32, #tile.panels<strides = [256, 4], minor = 1, width = 64, panel_stride = 2048, swizzle = 0>>
!large = !tile.shared<512x64xf32, #tile.panels<strides = [256, 4], minor = 1, width = 64, panel_stride = 131072, swizzle = 0>>

// Each slot takes a tile and two barriers. Barriers follow the tiles.
// CHECK-LABEL: @slots
// CHECK:      tile.kernel scheduled {{.*}}shared_bytes = 6192 :
// CHECK-NEXT: tile.ring depth 3 {early, offset = 6144 : i64}
// CHECK-NEXT: tile.buffer {offset = 0 : i64, slots = 3 : i64}
func.func @slots(%A: !global) {
  tile.kernel scheduled attributes {threads = 128} {
    %ring = tile.ring depth 3 {early}
    %buffer = tile.buffer {slots = 3} : !small
    tile.grid {
      %i = tile.acquire %ring
      %empty = tile.slot %buffer[%i] : !small
      tile.async_load cp_async %A[0, 0], %empty, %ring {bytes = 4} : !global to !small
      tile.commit %ring
    }
  }
  return
}

// Tiles that fit side by side do not share, though their lifetimes do not meet.
// CHECK-LABEL: @apart
// CHECK:      tile.kernel scheduled {{.*}}shared_bytes = 4096 :
// CHECK:      %[[FIRST:.+]] = tile.buffer {offset = 0 : i64}
// CHECK-NEXT: tile.async_store plain %[[FIRST]],
// CHECK-NEXT: %[[SECOND:.+]] = tile.buffer {offset = 2048 : i64}
// CHECK-NEXT: tile.async_store plain %[[SECOND]],
func.func @apart(%A: !global) {
  tile.kernel scheduled attributes {threads = 128} {
    tile.grid {
      %first = tile.buffer : !small
      tile.async_store plain %first, %A[0, 0] {bytes = 4} : !small to !global
      %second = tile.buffer : !small
      tile.async_store plain %second, %A[8, 0] {bytes = 4} : !small to !global
    }
  }
  return
}

// The large tiles fit only one after the other. The one that lives across both shares with neither.
// CHECK-LABEL: @in_turn
// CHECK:      tile.kernel scheduled {{.*}}shared_bytes = 133120 :
// CHECK:      %[[KEPT:.+]] = tile.buffer {offset = 131072 : i64}
// CHECK-NEXT: tile.async_store plain %[[KEPT]],
// CHECK-NEXT: %[[FIRST:.+]] = tile.buffer {offset = 0 : i64}
// CHECK-NEXT: tile.async_store plain %[[FIRST]],
// CHECK-NEXT: %[[SECOND:.+]] = tile.buffer {offset = 0 : i64}
// CHECK-NEXT: tile.async_store plain %[[SECOND]],
// CHECK-NEXT: tile.async_store plain %[[KEPT]],
func.func @in_turn(%A: !global) {
  tile.kernel scheduled attributes {threads = 128} {
    tile.grid {
      %kept = tile.buffer : !small
      tile.async_store plain %kept, %A[0, 0] {bytes = 4} : !small to !global
      %first = tile.buffer : !large
      tile.async_store plain %first, %A[512, 0] {bytes = 4} : !large to !global
      %second = tile.buffer : !large
      tile.async_store plain %second, %A[1024, 0] {bytes = 4} : !large to !global
      tile.async_store plain %kept, %A[8, 0] {bytes = 4} : !small to !global
    }
  }
  return
}
