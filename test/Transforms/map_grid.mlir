// RUN: %after_map_grid %s | %essence | FileCheck %s

!global = memref<?x?xf32>
!tile = tensor<3xf32>

// The host counts the points, and each block takes the one with its number.
// CHECK-LABEL: @one_each(
// CHECK-SAME: %[[N:[^:]+]]: index)
// CHECK:     %[[BOUND:.+]] = arith.maxsi %[[N]], %c0
// CHECK:     arith.ceildivui %[[BOUND]], %c3
// CHECK:     tile.require %{{.+}}, "a grid has 2^30 points or more"
// CHECK:     tile.kernel synchronized clusters
// CHECK:       gpu.block_id x
// CHECK-NOT:   scf.for
// CHECK:       %[[I:.+]] = arith.muli %{{.+}}, %c3{{.*}} : index
// CHECK:       tile.store %{{.+}}[0, %[[I]]]
func.func @one_each(%A: !global, %n: index) {
  tile.launch (%i) to (%n) step (3) {
    %x = arith.constant dense<1.0> : !tile
    tile.store %x, %A[0, %i] : !tile to !global
  }
  return
}

// The index of a static grid keeps its range.
// CHECK-LABEL: @bounded
// CHECK: arith.minui %{{.+}}, %c99
func.func @bounded(%A: memref<300xf32>) {
  tile.launch (%i) to (300) step (3) {
    %x = arith.constant dense<1.0> : !tile
    tile.store %x, %A[%i] : !tile to memref<300xf32>
  }
  return
}

// CHECK-LABEL: @persistent
// CHECK: tile.kernel synchronized clusters %c334
// CHECK:   %[[BLOCK:.+]] = gpu.block_id x
// CHECK:   %[[WIDE:.+]] = arith.index_cast %[[BLOCK]]
// CHECK:   %[[FIRST:.+]] = arith.trunci %[[WIDE]]
// CHECK:   %[[BLOCKS:.+]] = gpu.grid_dim x
// CHECK:   %[[WIDE:.+]] = arith.index_cast %[[BLOCKS]]
// CHECK:   %[[STRIDE:.+]] = arith.trunci %[[WIDE]]
// CHECK:   scf.for %{{.+}} = %[[FIRST]] to %c334{{.*}} step %[[STRIDE]]
// CHECK:     tile.store
func.func @persistent(%A: !global) {
  tile.launch (%i) to (1000) step (3) attributes {persistent = true} {
    %x = arith.constant dense<1.0> : !tile
    tile.store %x, %A[0, %i] : !tile to !global
  }
  return
}

// Rows run four at a time, and the last group has what is left.
// CHECK-LABEL: @grouped
// CHECK: tile.kernel synchronized clusters %c70
// CHECK:   %[[FIRST_ROW:.+]] = arith.muli %{{.+}}, %c4_i32
// CHECK:   %[[COLUMN:.+]] = arith.divui %[[WITHIN:.+]], %c4_i32
// CHECK:   %[[LAST_COLUMN:.+]] = arith.divui %[[WITHIN]], %c2_i32
// CHECK:   %[[FULL:.+]] = arith.cmpi slt, %[[FIRST_ROW]], %c8_i32
// CHECK:   arith.select %[[FULL]], %[[COLUMN]], %[[LAST_COLUMN]]
func.func @grouped(%A: !global) {
  tile.launch (%i, %j) to (10, 21) step (1, 3) attributes {group = 4} {
    %x = arith.constant dense<1.0> : !tile
    tile.store %x, %A[%i, %j] : !tile to !global
  }
  return
}

!shared = !tile.shared<8x64xf32>
!rows = tensor<8x64xf32>

// Three points make two clusters. The spare block loads, but stores nothing.
// CHECK-LABEL: @spare_block
// CHECK:      tile.kernel synchronized clusters %c2
// CHECK:      } consumers {
// CHECK:        %[[IN_GRID:.+]] = arith.cmpi slt, %{{.+}}, %c3_i32
// CHECK:        tile.wait
// CHECK:        scf.if %[[IN_GRID]] {
// CHECK-NEXT:     tile.store
func.func @spare_block(%A: !global, %B: !global, %n: index) {
  tile.launch (%i) to (24) step (8) attributes {cluster = [2]} {
    %s = tile.alloc : !shared
    tile.pipeline %k = 0 to %n step 64 {
      tile.copy %A[0, %k], %s : !global to !shared
      %x = tile.load %s : !shared to !rows
      tile.store %x, %B[%i, %k] : !rows to !global
    }
  }
  return
}

// A team passes the turn on once it has its tiles, and steps over the slots of
// the other team's points.
// CHECK-LABEL: @teams
// CHECK:      } consumers {
// CHECK:        %[[TEAM:.+]] = tile.team
// CHECK:        %[[MINE:.+]] = arith.cmpi eq, %{{.+}}, %[[TEAM]]
// CHECK:        scf.if %[[MINE]] {
// CHECK-NEXT:     tile.take_turn
// CHECK:          tile.wait %[[RING:.+]]
// CHECK-NEXT:     tile.pass_turn
// CHECK:          tile.store
// CHECK:        } else {
// CHECK-NEXT:     tile.skip %[[RING]]
func.func @teams(%A: !global, %B: !global, %n: index) {
  tile.launch (%i) to (%n) step (8) attributes {teams = 2} {
    %s = tile.alloc : !shared
    tile.copy %A[%i, 0], %s : !global to !shared
    %x = tile.load %s : !shared to !rows
    tile.store %x, %B[%i, 0] : !rows to !global
  }
  return
}
