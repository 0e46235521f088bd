// Upstream's passes may do whatever the ops' effects allow, and no more.
// RUN: %optimize %s | FileCheck %s

!shared = !tile.shared<64x64xf16>
!tile = tensor<64x64xf16>
!global = memref<64x64xf16>

// Two allocations never merge, and a load is not reused across a copy.
// CHECK-LABEL: @not_merged
// CHECK:      %[[A:.+]] = tile.alloc
// CHECK-NEXT: %[[B:.+]] = tile.alloc
// CHECK-NEXT: %[[OLD:.+]] = tile.load %[[A]]
// CHECK-NEXT: tile.copy %{{.+}}, %[[A]]
// CHECK-NEXT: %[[NEW:.+]] = tile.load %[[A]]
// CHECK-NEXT: %[[SUM:.+]] = arith.addf %[[OLD]], %[[NEW]]
// CHECK-NEXT: tile.store %[[SUM]], %[[B]]
func.func @not_merged(%G: !global) {
  tile.launch {
    %a = tile.alloc : !shared
    %b = tile.alloc : !shared
    %old = tile.load %a : !shared to !tile
    tile.copy %G[0, 0], %a : !global to !shared
    %new = tile.load %a : !shared to !tile
    %sum = arith.addf %old, %new : !tile
    tile.store %sum, %b : !tile to !shared
  }
  return
}

// A pure op leaves a pipeline. A gemm, which reads its tiles, stays.
// CHECK-LABEL: @hoisted
// CHECK:      %[[START:.+]] = arith.sitofp
// CHECK-NEXT: tile.pipeline
// CHECK-NEXT:   tile.copy %{{.+}}, %[[A:.+]] :
// CHECK-NEXT:   tile.gemm %[[A]], %[[A]], %[[START]]
func.func @hoisted(%G: !global, %n: index) {
  tile.launch {
    %a = tile.alloc : !shared
    tile.pipeline %k = 0 to %n step 64 {
      %i = tile.iota dim 0 : tensor<64x64xi16>
      %start = arith.sitofp %i : tensor<64x64xi16> to !tile
      tile.copy %G[%k, 0], %a : !global to !shared
      %r = tile.gemm %a, %a, %start : !shared, !shared -> !tile
      tile.store %r, %G[%k, 0] : !tile to !global
    }
  }
  return
}
