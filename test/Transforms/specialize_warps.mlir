// RUN: %after_specialize_warps %s --verify-diagnostics=only-expected | %essence | FileCheck %s

!global = memref<?x64xf32>
!shared = !tile.shared<8x64xf32>
!tile = tensor<8x64xf32>

// The producer gets the fills and the scalars that they need, and no more. One
// warp is enough to issue TMA copies.
// CHECK-LABEL: @slice
// CHECK:      tile.kernel {{.*}}lone_producer{{.*}}producer_threads = 32
// CHECK:      %[[RING:.+]] = tile.ring
// CHECK:      tile.roles producer {
// CHECK-NEXT:   tile.grid {
// CHECK-NEXT:     scf.for %{{.+}} iter_args(%[[ROW:.+]] = %c0{{[_0-9]*}}) -> (index) {
// CHECK-NEXT:       tile.acquire %[[RING]]
// CHECK-NEXT:       %[[S:.+]] = tile.slot
// CHECK-NEXT:       tile.async_load tensor_map %{{.+}}[%[[ROW]], 0], %[[S]], %[[RING]]
// CHECK-NEXT:       tile.commit %[[RING]]
// CHECK-NEXT:       %[[NEXT:.+]] = arith.addi %[[ROW]],
// CHECK-NEXT:       scf.yield %[[NEXT]] : index
// CHECK-NOT:      tile.store
// CHECK:      } consumers {
// CHECK:          scf.for
// CHECK-NEXT:       tile.wait %[[RING]]
// CHECK-NEXT:       %[[S:.+]] = tile.slot
// CHECK-NEXT:       tile.load %[[S]]
// CHECK-NEXT:       tile.release %[[RING]]
// CHECK:          tile.store
func.func @slice(%A: !global, %B: !global, %n: index) {
  %c0 = arith.constant 0 : index
  tile.launch {
    %a = tile.alloc : !shared
    %zero = arith.constant dense<0.0> : !tile
    %r:2 = tile.pipeline %k = 0 to %n step 1 iter_args(%sum = %zero, %row = %c0) -> (!tile, index) {
      tile.copy %A[%row, 0], %a : !global to !shared
      %x = tile.load %a : !shared to !tile
      %more = arith.addf %sum, %x : !tile
      %next = arith.addi %row, %k : index
      tile.yield %more, %next : !tile, index
    }
    tile.store %r#0, %B[0, 0] : !tile to !global
  }
  return
}

// Copies by threads get a whole warpgroup.
// CHECK-LABEL: @by_threads
// CHECK-NOT: lone_producer
// CHECK:     producer_threads = 128
// CHECK:     tile.roles producer {
// CHECK:       tile.async_load cp_async
// CHECK:     } consumers {
func.func @by_threads(%A: memref<?x65xf32>, %n: index) {
  tile.launch {
    %a = tile.alloc : !shared
    tile.pipeline %k = 0 to %n step 8 {
      tile.copy %A[%k, 0], %a : memref<?x65xf32> to !shared
    }
  }
  return
}

// CHECK-LABEL: @forbidden
// CHECK-NOT: tile.roles
// CHECK:     tile.async_load
func.func @forbidden(%A: !global, %n: index) {
  tile.launch attributes {warp_specialize = false} {
    %a = tile.alloc : !shared
    tile.pipeline %k = 0 to %n step 8 {
      tile.copy %A[%k, 0], %a : !global to !shared
    }
  }
  return
}
