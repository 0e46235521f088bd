// RUN: tile-opt %s --tile-choose-copies --verify-diagnostics | FileCheck %s --implicit-check-not=tile.async_

!even = memref<256x512xf16>
!odd = memref<256x500xf16>
!shared = !tile.shared<32x64xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 4096, swizzle = 128>>

// All that TMA needs is known, so there is no test and no slower copy. One box covers the tile.
// CHECK-LABEL: @known
// CHECK:      %[[A:.+]] = tile.aligned
// CHECK:      %[[RING:.+]] = tile.ring
// CHECK-NEXT: %[[TILE:.+]] = tile.buffer
// CHECK-NOT:  scf.if
// CHECK:      tile.async_load tensor_map %[[A]][32, 64], %[[TILE]], %[[RING]]
// CHECK-SAME:   swizzle = 128, boxes = [0, 0, 64, 32, 0]>
// CHECK-NEXT: tile.commit %[[RING]]
func.func @known(%memory: !even) {
  %A = tile.aligned %memory : !even
  tile.kernel asynchronous attributes {threads = 128} {
    %ring = tile.ring depth 1
    %tile = tile.buffer : !shared
    tile.grid {
      %i = tile.acquire %ring
      tile.async_load unplanned %A[32, 64], %tile, %ring : !even to !shared
      tile.commit %ring
    }
  }
  return
}

// Rows that are 1,000 bytes apart rule out TMA, and leave the threads 8 bytes at a time.
// CHECK-LABEL: @odd_rows
// CHECK:      %[[A:.+]] = tile.aligned
// CHECK:      tile.async_load cp_async %[[A]][0, 0], %[[TILE:.+]], %{{.+}} {bytes = 8 : i64}
// CHECK:      tile.async_store plain %[[TILE]], %[[A]][32, 0] {bytes = 8 : i64}
func.func @odd_rows(%memory: !odd) {
  %A = tile.aligned %memory : !odd
  tile.kernel asynchronous attributes {threads = 128} {
    %ring = tile.ring depth 1
    %tile = tile.buffer : !shared
    tile.grid {
      %i = tile.acquire %ring
      // expected-remark @below {{copied with cp.async of 8 bytes, not TMA: rows of dimension 0 are 1,000 bytes apart}}
      tile.async_load unplanned %A[0, 0], %tile, %ring : !odd to !shared
      tile.commit %ring
      %j = tile.wait %ring
      // expected-remark @below {{copied with plain accesses of 8 bytes, not TMA}}
      tile.async_store unplanned %tile, %A[32, 0] : !shared to !odd
    }
  }
  return
}

// TMA cannot store at a negative row, which only the kernel can test. Both copies move the same window.
// CHECK-LABEL: @guarded(
// CHECK-SAME: %[[ROW:[^: ]+]]: index)
// CHECK:      %[[A:.+]] = tile.aligned
// CHECK:      %[[TILE:.+]] = tile.buffer
// CHECK:      %[[INSIDE:.+]] = arith.cmpi sge, %[[ROW]], %c0
// CHECK-NEXT: scf.if %[[INSIDE]] {
// CHECK-NEXT:   tile.async_store tensor_map %[[TILE]], %[[A]][%[[ROW]], 0]
// CHECK-NEXT: } else {
// CHECK-NEXT:   tile.async_store plain %[[TILE]], %[[A]][%[[ROW]], 0] {bytes = 16 : i64}
func.func @guarded(%memory: !even, %row: index) {
  %A = tile.aligned %memory : !even
  tile.kernel asynchronous attributes {threads = 128} {
    %tile = tile.buffer : !shared
    tile.grid {
      tile.async_store unplanned %tile, %A[%row, 0] : !shared to !even
    }
  }
  return
}
