// RUN: tile-opt %s --tile-form-rings --verify-diagnostics | FileCheck %s --implicit-check-not=tile.ring

!global = memref<?x64xf16>
!shared = !tile.shared<64x64xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 8192, swizzle = 128>>
!half = tensor<64x64xf16, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
!sum = tensor<64x64xf32, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>

// Two tiles that one gemm reads share one ring, with a slot for each stage.
// CHECK-LABEL: @together(
// CHECK-SAME: %[[A:[^:]+]]: {{[^,]+}}, %[[B:[^:]+]]:
// CHECK:      tile.kernel asynchronous {{.*}}warp_specialize = true
// CHECK:      %[[RING:.+]] = tile.ring depth 3 {early}
// CHECK-NEXT: %[[AS:.+]] = tile.buffer {slots = 3 : i64}
// CHECK-NEXT: %[[BS:.+]] = tile.buffer {slots = 3 : i64}
// CHECK:      scf.for %[[K:[^ ]+]] =
// CHECK-NEXT:   %[[EMPTY:.+]] = tile.acquire %[[RING]]
// CHECK-NEXT:   %[[TO_A:.+]] = tile.slot %[[AS]][%[[EMPTY]]]
// CHECK-NEXT:   tile.async_load unplanned %[[A]][%[[K]], 0], %[[TO_A]], %[[RING]]
// CHECK-NEXT:   %[[TO_B:.+]] = tile.slot %[[BS]][%[[EMPTY]]]
// CHECK-NEXT:   tile.async_load unplanned %[[B]][%[[K]], 0], %[[TO_B]], %[[RING]]
// CHECK-NEXT:   tile.commit %[[RING]]
// CHECK-NEXT:   %[[FULL:.+]] = tile.wait %[[RING]]
// CHECK-NEXT:   %[[FROM_A:.+]] = tile.slot %[[AS]][%[[FULL]]]
// CHECK-NEXT:   %[[FROM_B:.+]] = tile.slot %[[BS]][%[[FULL]]]
// CHECK-NEXT:   tile.gemm %[[FROM_A]], %[[FROM_B]],
// CHECK-NEXT:   tile.release %[[RING]]
func.func @together(%A: !global, %B: !global, %C: memref<64x64xf32>, %end: index) {
  tile.kernel laid_out attributes {threads = 128} {
    tile.grid {
      %a = tile.alloc : !shared
      %b = tile.alloc : !shared
      %zero = arith.constant dense<0.0> : !sum
      %sum = tile.pipeline %k = 0 to %end step 64 stages(3) iter_args(%acc = %zero) -> (!sum) {
        tile.copy %A[%k, 0], %a : !global to !shared
        tile.copy %B[%k, 0], %b : !global to !shared
        %next = tile.gemm %a, %b, %acc : !shared, !shared -> !sum
        tile.yield %next : !sum
      }
      tile.store %sum, %C[0, 0] : !sum to memref<64x64xf32>
    }
  }
  return
}

// A copy of what the kernel writes gets no slots and no producer, and is awaited at its first use.
// CHECK-LABEL: @in_place
// CHECK:      tile.kernel asynchronous {{.*}}warp_specialize = false
// CHECK:      %[[RING:.+]] = tile.ring depth 1{{$}}
// CHECK:      %[[TILE:.+]] = tile.buffer :
// CHECK:      scf.for
// CHECK-NEXT:   tile.acquire %[[RING]]
// CHECK-NEXT:   tile.async_load unplanned %[[A:.+]][%{{.+}}, 0], %[[TILE]], %[[RING]]
// CHECK-NEXT:   tile.commit %[[RING]]
// CHECK-NEXT:   tile.load
// CHECK-NEXT:   tile.store
// CHECK-NEXT:   tile.wait %[[RING]]
// CHECK-NEXT:   tile.async_store unplanned %[[TILE]], %[[A]][64, 0]
// CHECK-NEXT: }
func.func @in_place(%A: !global, %B: !global, %end: index) {
  tile.kernel laid_out attributes {threads = 128} {
    tile.grid {
      %tile = tile.alloc : !shared
      tile.pipeline %k = 0 to %end step 64 {
        // expected-remark @below {{this copy does not run ahead: the store at line 68 may write what the read at line 65 needs}}
        tile.copy %A[%k, 0], %tile : !global to !shared
        %other = tile.load %B[0, 0] : !global to !half
        tile.store %other, %B[%k, 0] : !half to !global
        tile.copy %tile, %A[64, 0] : !shared to !global
      }
    }
  }
  return
}
