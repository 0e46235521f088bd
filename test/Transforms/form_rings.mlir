// RUN: %after_form_rings %s --verify-diagnostics | %essence | FileCheck %s

// Tiles that one gemm reads share a ring, as deep as memory allows.
// RUN: %after_form_rings %kernels/matmul.mlir | %essence | FileCheck %s --check-prefix=GEMM
// GEMM:     tile.kernel {{.*}}persistent = true{{.*}}warp_specialize = true
// GEMM:     %[[RING:.+]] = tile.ring depth 4
// GEMM:     %[[A:.+]] = tile.buffer {slots = 4 : i64} : !tile.shared<128x64xbf16
// GEMM:     %[[B:.+]] = tile.buffer {slots = 4 : i64} : !tile.shared<256x64xbf16
// GEMM-NOT: tile.ring
// GEMM:     scf.for
// GEMM:       %[[EMPTY:.+]] = tile.acquire %[[RING]]
// GEMM:       %[[TO_A:.+]] = tile.slot %[[A]][%[[EMPTY]]]
// GEMM:       tile.async_load unplanned %{{.+}}, %[[TO_A]], %[[RING]]
// GEMM:       %[[TO_B:.+]] = tile.slot %[[B]][%[[EMPTY]]]
// GEMM:       tile.async_load unplanned %{{.+}}, %[[TO_B]], %[[RING]]
// GEMM-NEXT:  tile.commit %[[RING]]
// GEMM-NEXT:  %[[FULL:.+]] = tile.wait %[[RING]]
// GEMM-NEXT:  %[[FROM_A:.+]] = tile.slot %[[A]][%[[FULL]]]
// GEMM-NEXT:  %[[FROM_B:.+]] = tile.slot %[[B]][%[[FULL]]]
// GEMM-NEXT:  tile.gemm %[[FROM_A]], %[[FROM_B]],
// GEMM-NEXT:  tile.release %[[RING]]

!global = memref<?x64xf32>
!shared = !tile.shared<8x64xf32>

// CHECK-LABEL: @stages
// CHECK: tile.ring depth 7 {early}
// CHECK: tile.buffer {slots = 7 : i64}
func.func @stages(%A: !global, %B: !global, %n: index) {
  tile.launch {
    %a = tile.alloc : !shared
    tile.pipeline %k = 0 to %n step 8 stages(7) {
      tile.copy %A[%k, 0], %a : !global to !shared
      tile.copy %a, %B[%k, 0] : !shared to !global
    }
  }
  return
}

// A copy that might read what an earlier trip wrote keeps its place.
// CHECK-LABEL: @reads_back
// CHECK:      tile.kernel {{.*}}warp_specialize = false
// CHECK:      %[[RING:.+]] = tile.ring depth 1{{$}}
// CHECK:      %[[S:.+]] = tile.buffer :
// CHECK:      tile.async_load unplanned %{{.+}}, %[[S]], %[[RING]]
// CHECK-NEXT: tile.commit %[[RING]]
// CHECK-NEXT: tile.wait %[[RING]]
// CHECK-NEXT: tile.async_store unplanned %[[S]],
// CHECK-NOT:  tile.release
func.func @reads_back(%A: !global, %n: index) {
  // expected-remark @below {{'warp_specialize' went unused: no copy can run ahead}}
  tile.launch attributes {warp_specialize = true} {
    %a = tile.alloc : !shared
    // expected-remark @below {{'stages' went unused: no copy in this loop can run ahead}}
    tile.pipeline %k = 0 to %n step 8 stages(2) {
      // expected-remark @below {{this copy does not run ahead: the store at line 58 may write what the read at line 57 needs}}
      tile.copy %A[%k, 0], %a : !global to !shared
      tile.copy %a, %A[16, 0] : !shared to !global
    }
  }
  return
}

// CHECK-LABEL: @carried_between_trips
// CHECK-NOT: slots =
func.func @carried_between_trips(%A: !global, %B: !global, %n: index, %c: i1) {
  tile.launch {
    %a = tile.alloc : !shared
    %b = tile.alloc : !shared
    tile.pipeline %k = 0 to %n step 8 {
      tile.copy %a, %B[%k, 0] : !shared to !global
      // expected-remark @below {{does not run ahead: its tile is read before it is filled}}
      tile.copy %A[%k, 0], %a : !global to !shared
      scf.if %c {
        // expected-remark @below {{part of its tile may survive from an earlier trip; allocate the tile in the loop}}
        tile.copy %A[%k, 0], %b : !global to !shared
      }
      tile.copy %b, %B[%k, 0] : !shared to !global
    }
  }
  return
}
