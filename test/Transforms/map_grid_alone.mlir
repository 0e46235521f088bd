// RUN: tile-opt %s --tile-map-grid | %essence | FileCheck %s \
// RUN:   --implicit-check-not=tile.grid --implicit-check-not=scf.

!global = memref<?xf32>
!tile = tensor<128xf32, #tile.threads<128:d0*1>>

// Each of eight blocks takes the point with its number, with no loop and no test.
// CHECK-LABEL: @one_each
// CHECK:      tile.kernel synchronized clusters %c8{{(_[0-9]+)?}} attributes
// CHECK-NEXT: %[[ID:.+]] = gpu.block_id x
// CHECK-NEXT: %[[WIDE:.+]] = arith.index_cast %[[ID]]
// CHECK-NEXT: %[[BLOCK:.+]] = arith.trunci %[[WIDE]]
// CHECK-NEXT: %[[BOUNDED:.+]] = arith.minui %[[BLOCK]], %c7_i32
// CHECK-NEXT: %[[WIDE:.+]] = arith.extui %[[BOUNDED]]
// CHECK-NEXT: %[[POINT:.+]] = arith.index_cast %[[WIDE]]
// CHECK-NEXT: %[[I:.+]] = arith.muli %[[POINT]], %c128
// CHECK:      tile.store %{{.+}}[%[[I]]]
func.func @one_each(%A: !global) {
  tile.kernel synchronized attributes {threads = 128} {
    tile.grid (%i) to (1000) step (128) {
      %one = arith.constant dense<1.0> : !tile
      tile.store %one, %A[%i] : !tile to !global
    }
  }
  return
}

// A persistent block starts at its number, and steps by the number of blocks.
// CHECK-LABEL: @persistent
// CHECK:      %[[ID:.+]] = gpu.block_id x
// CHECK-NEXT: %[[WIDE:.+]] = arith.index_cast %[[ID]]
// CHECK-NEXT: %[[BLOCK:.+]] = arith.trunci %[[WIDE]]
// CHECK-NEXT: %[[COUNT:.+]] = gpu.grid_dim x
// CHECK-NEXT: %[[WIDE:.+]] = arith.index_cast %[[COUNT]]
// CHECK-NEXT: %[[BLOCKS:.+]] = arith.trunci %[[WIDE]]
// CHECK-NEXT: scf.for %[[UNIT:.+]] = %[[BLOCK]] to %c8_i32{{.*}} step %[[BLOCKS]]
// CHECK-NEXT:   %[[BOUNDED:.+]] = arith.minui %[[UNIT]], %c7_i32
// CHECK-NEXT:   %[[WIDE:.+]] = arith.extui %[[BOUNDED]]
// CHECK-NEXT:   %[[POINT:.+]] = arith.index_cast %[[WIDE]]
// CHECK-NEXT:   %[[I:.+]] = arith.muli %[[POINT]], %c128
// CHECK:        tile.store %{{.+}}[%[[I]]]
func.func @persistent(%A: !global) {
  tile.kernel synchronized attributes {threads = 128, persistent = true} {
    tile.grid (%i) to (1000) step (128) {
      %one = arith.constant dense<1.0> : !tile
      tile.store %one, %A[%i] : !tile to !global
    }
  }
  return
}

// Three points make two clusters, and the spare block stores nothing.
// CHECK-LABEL: @spare_block
// CHECK:      tile.kernel synchronized clusters %c2{{(_[0-9]+)?}} attributes
// CHECK:      %[[CLUSTER:.+]] = arith.divui %{{.+}}, %c2_i32
// CHECK-NEXT: %[[FIRST:.+]] = arith.muli %[[CLUSTER]], %c2_i32
// CHECK:      %[[POINT:.+]] = arith.addi %[[FIRST]],
// CHECK-NEXT: %[[IN_GRID:.+]] = arith.cmpi slt, %[[POINT]], %c3_i32
// CHECK-NEXT: scf.if %[[IN_GRID]] {
// CHECK-NOT:  {{^ *}$}}
// CHECK:        tile.store
func.func @spare_block(%A: !global) {
  tile.kernel synchronized attributes {threads = 128, cluster = [2]} {
    tile.grid (%i) to (384) step (128) {
      %one = arith.constant dense<1.0> : !tile
      tile.store %one, %A[%i] : !tile to !global
    }
  }
  return
}
