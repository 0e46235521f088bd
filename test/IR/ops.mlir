// Each op prints as it was written: through text, the generic form and bytecode.
// RUN: tile-opt %s | tile-opt | FileCheck %s
// RUN: tile-opt %s --mlir-print-op-generic | tile-opt | FileCheck %s
// RUN: tile-opt %s --emit-bytecode | tile-opt | FileCheck %s

!global = memref<?x?xf16>
!shared = !tile.shared<64x32xf16>
!tile = tensor<64x32xf16>

// CHECK-LABEL: @launches(
// CHECK-SAME: %[[N:.+]]: index {tile.name = "n"})
func.func @launches(%n: index {tile.name = "n"}) {
  // CHECK-NEXT: tile.launch {
  tile.launch {}
  // CHECK: tile.launch (%{{.+}}, %{{.+}}, %{{.+}}) to (%[[N]], 7, %[[N]]) step (1, %[[N]], 64) {
  tile.launch (%i, %j, %k) to (%n, 7, %n) step (1, %n, 64) {}
  // CHECK: tile.launch (%{{.+}}, %{{.+}}) to (8, 8) step (1, 1) attributes {cluster = [2, 1], group = 4 : i64, overlap = false, persistent = true, take_turns = false, teams = 2 : i64, threads = 128 : i64, warp_specialize = true} {
  tile.launch (%i, %j) to (8, 8) step (1, 1) attributes {
      threads = 128, warp_specialize = true, persistent = true, cluster = [2, 1],
      group = 4, overlap = false, take_turns = false, teams = 2} {}
  return
}

// CHECK-LABEL: @pipelines(
// CHECK-SAME: %[[N:.+]]: index, %[[X:.+]]: f32)
func.func @pipelines(%n: index, %x: f32) {
  tile.launch {
    // CHECK:      tile.pipeline %{{.+}} = -3 to %[[N]] step 64 {
    // CHECK-NEXT: }
    tile.pipeline %k = -3 to %n step 64 {}
    // CHECK:      tile.pipeline %[[K:.+]] = %[[N]] to 9 step %[[N]] stages(3) iter_args(%[[A:.+]] = %[[X]], %{{.+}} = %[[N]]) -> (f32, index) {
    // CHECK-NEXT:   tile.yield %[[A]], %[[K]] : f32, index
    %r:2 = tile.pipeline %k = %n to 9 step %n stages(3) iter_args(%a = %x, %b = %n) -> (f32, index) {
      tile.yield %a, %k : f32, index
    }
  }
  return
}

// CHECK-LABEL: @copies(
// CHECK-SAME: %[[G:.+]]: memref<?x?xf16>, %[[X:.+]]: memref<2x8x8x32xf16>, %[[N:.+]]: index)
func.func @copies(%G: !global, %X: memref<2x8x8x32xf16>, %n: index) {
  tile.launch {
    // CHECK: %[[S:.+]] = tile.alloc : !tile.shared<64x32xf16>
    %s = tile.alloc : !shared
    // CHECK-NEXT: tile.copy %[[G]][%[[N]], -1], %[[S]] : memref<?x?xf16> to !tile.shared<64x32xf16>
    tile.copy %G[%n, -1], %s : !global to !shared
    // CHECK-NEXT: tile.copy %[[S]], %[[G]][0, %[[N]]] until [%[[N]], 20] : !tile.shared<64x32xf16> to memref<?x?xf16>
    tile.copy %s, %G[0, %n] until [%n, 20] : !shared to !global
    // CHECK-NEXT: tile.copy %[[X]][%[[N]], 2, 1, 0], %[[S]] {im2col = #tile.im2col<filter = [3, 2], strides = [1, 2], dilations = [2, 1], low = [1, 0], high = [0, 1]>}
    tile.copy %X[%n, 2, 1, 0], %s {im2col = #tile.im2col<filter = [3, 2], strides = [1, 2],
        dilations = [2, 1], low = [1, 0], high = [0, 1]>} : memref<2x8x8x32xf16> to !shared
    // CHECK-NEXT: %[[ROW:.+]] = tile.slice %[[S]][%[[N]], 0] : !tile.shared<64x32xf16> to !tile.shared<32xf16>
    %row = tile.slice %s[%n, 0] : !shared to !tile.shared<32xf16>
    // CHECK-NEXT: tile.reshape %[[ROW]] : !tile.shared<32xf16> to !tile.shared<4x8xf16>
    %view = tile.reshape %row : !tile.shared<32xf16> to !tile.shared<4x8xf16>
    // CHECK-NEXT: tile.tma_store %[[S]], %[[G]][%[[N]], 0] : !tile.shared<64x32xf16> to memref<?x?xf16>
    tile.tma_store %s, %G[%n, 0] : !shared to !global
    // CHECK-NEXT: tile.tma_store_wait{{$}}
    tile.tma_store_wait
    // CHECK-NEXT: tile.tma_store_wait {pending = 2 : i64, read = false}
    tile.tma_store_wait {pending = 2, read = false}
  }
  return
}

// CHECK-LABEL: @registers(
// CHECK-SAME: %[[G:.+]]: memref<?x?xf16>, %[[N:.+]]: index, %[[PAD:.+]]: f16)
func.func @registers(%G: !global, %n: index, %pad: f16) {
  tile.launch {
    // CHECK: %[[S:.+]] = tile.alloc
    %s = tile.alloc : !shared
    // CHECK-NEXT: %[[IDS:.+]] = tile.iota dim 0 : tensor<64xi32>
    %ids = tile.iota dim 0 : tensor<64xi32>
    // CHECK-NEXT: %[[X:.+]] = tile.load %[[G]][%[[N]], 0] until [9, %[[N]]] rows(%[[IDS]] : tensor<64xi32>) pad %[[PAD]] : memref<?x?xf16> to tensor<64x32xf16>
    %x = tile.load %G[%n, 0] until [9, %n] rows(%ids : tensor<64xi32>) pad %pad : !global to !tile
    // CHECK-NEXT: tile.store %[[X]], %[[S]] : tensor<64x32xf16> to !tile.shared<64x32xf16>
    tile.store %x, %s : !tile to !shared
    // CHECK-NEXT: %[[Y:.+]] = tile.load %[[S]] : !tile.shared<64x32xf16> to tensor<64x32xf16>
    %y = tile.load %s : !shared to !tile
    // CHECK-NEXT: tile.store %[[Y]], %[[G]][0, 0] rows(%[[IDS]] : tensor<64xi32>) {add} : tensor<64x32xf16> to memref<?x?xf16>
    tile.store %y, %G[0, 0] rows(%ids : tensor<64xi32>) {add} : !tile to !global
    // CHECK-NEXT: %[[MIN:.+]] = tile.reduce min %[[Y]] dim 0 : tensor<64x32xf16> to tensor<32xf16>
    %min = tile.reduce min %y dim 0 : !tile to tensor<32xf16>
    // CHECK-NEXT: %[[ALL:.+]] = tile.broadcast %[[MIN]] dim 1 : tensor<32xf16> to tensor<32x32xf16>
    %all = tile.broadcast %min dim 1 : tensor<32xf16> to tensor<32x32xf16>
    // CHECK-NEXT: %[[T:.+]] = tile.transpose %[[Y]] [1, 0] : tensor<64x32xf16> to tensor<32x64xf16>
    %t = tile.transpose %y [1, 0] : !tile to tensor<32x64xf16>
    // CHECK-NEXT: tile.reshape %[[T]] : tensor<32x64xf16> to tensor<2048xf16>
    %flat = tile.reshape %t : tensor<32x64xf16> to tensor<2048xf16>
    // CHECK-NEXT: %[[SUM:.+]] = tile.gemm %[[T]], %[[S]], %[[ALL]] : tensor<32x64xf16>, !tile.shared<64x32xf16> -> tensor<32x32xf16>
    %sum = tile.gemm %t, %s, %all : tensor<32x64xf16>, !shared -> tensor<32x32xf16>
    // CHECK-NEXT: tile.gemm %[[S]], %[[S]], %[[SUM]] {transpose_a} : !tile.shared<64x32xf16>, !tile.shared<64x32xf16> -> tensor<32x32xf16>
    %more = tile.gemm %s, %s, %sum {transpose_a} : !shared, !shared -> tensor<32x32xf16>
  }
  return
}
