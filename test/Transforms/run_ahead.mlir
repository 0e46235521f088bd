// RUN: %after_run_ahead %s | %essence | FileCheck %s

// With a gemm, one slot stays behind for the gemm that is still in flight.
// RUN: %after_run_ahead %kernels/matmul_tma_store.mlir | FileCheck %s --check-prefix=GEMM
// GEMM: tile.ring depth 3 {ahead = 2 : i64}

!global = memref<?x64xf32>
!shared = !tile.shared<8x64xf32>

// Three fills go first, if the loop has so many trips. Each trip then refills
// the slot that it has released.
// CHECK-LABEL: @three_stages(
// CHECK-SAME: %[[N:[^:]+]]: index)
// CHECK:      %[[RING:.+]] = tile.ring depth 3
// CHECK:      %[[END:.+]] = arith.minsi %[[N]], %c24
// CHECK:      scf.for %[[K:.+]] = %c0{{.*}} to %[[END]] step %c8
// CHECK-NEXT:   tile.acquire %[[RING]]
// CHECK:        tile.async_load tensor_map %{{.+}}[%[[K]], 0], %{{.+}}, %[[RING]]
// CHECK-NEXT:   tile.commit %[[RING]]
// CHECK-NEXT: }
// CHECK-NEXT: scf.for %[[K:.+]] = %c0{{.*}} to %[[N]] step %c8
// CHECK-NEXT:   tile.wait %[[RING]]
// CHECK:        tile.async_store tensor_map %{{.+}}[%[[K]], 0]
// CHECK:        tile.release %[[RING]]
// CHECK-NEXT:   %[[LATER:.+]] = arith.addi %[[K]], %c24
// CHECK-NEXT:   %[[EXISTS:.+]] = arith.cmpi slt, %[[LATER]], %[[N]]
// CHECK-NEXT:   scf.if %[[EXISTS]] {
// CHECK-NEXT:     tile.acquire %[[RING]]
// CHECK:          tile.async_load tensor_map %{{.+}}[%[[LATER]], 0], %{{.+}}, %[[RING]]
// CHECK-NEXT:     tile.commit %[[RING]]
func.func @three_stages(%A: !global, %B: !global, %n: index) {
  tile.launch attributes {warp_specialize = false} {
    %a = tile.alloc : !shared
    tile.pipeline %k = 0 to %n step 8 stages(3) {
      tile.copy %A[%k, 0], %a : !global to !shared
      tile.copy %a, %B[%k, 0] : !shared to !global
    }
  }
  return
}
