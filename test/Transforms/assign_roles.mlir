// RUN: tile-opt %s --tile-assign-roles | FileCheck %s

!global = memref<?x64xf16>
!shared = !tile.shared<64x64xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 8192, swizzle = 128>>
!half = tensor<64x64xf16, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
!sum = tensor<64x64xf32, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
!future = !tile.future<!sum>
#boxes = #tile.boxes<dims = [1, 1, 1, 0, 0, 1], folded = 2, swizzle = 128, boxes = [0, 0, 64, 64, 0]>

// One thread issues the fills. No op moves.
// CHECK-LABEL: @producer
// CHECK:      tile.kernel asynchronous {{.*}}helper_threads = 32 : i64, helpers = array<i64: 1>
// CHECK:      tile.acquire %[[RING:.+]] {tile.step = #tile.step<role = 1>}
// CHECK:      tile.async_load {{.*}}#tile.step<role = 1>
// CHECK-NEXT: tile.commit %[[RING]] {tile.step = #tile.step<role = 1>}
// CHECK-NEXT: tile.wait %[[RING]]{{$}}
// CHECK-NEXT: tile.release %[[RING]]{{$}}
func.func @producer(%A: !global, %row: index) {
  tile.kernel asynchronous attributes {threads = 128, warp_specialize = true} {
    %ring = tile.ring depth 2 {early}
    %buffer = tile.buffer {slots = 2} : !shared
    tile.grid {
      %i = tile.acquire %ring
      %empty = tile.slot %buffer[%i] : !shared
      tile.async_load tensor_map %A[%row, 0], %empty, %ring {boxes = #boxes} : !global to !shared
      tile.commit %ring
      %j = tile.wait %ring
      tile.release %ring
    }
  }
  return
}

// Copies by threads get a whole warpgroup.
// CHECK-LABEL: @by_threads
// CHECK: tile.kernel asynchronous {{.*}}helper_threads = 128 : i64, helpers = array<i64: 128>
func.func @by_threads(%A: !global, %row: index) {
  tile.kernel asynchronous attributes {threads = 128, warp_specialize = true} {
    %ring = tile.ring depth 2 {early}
    %buffer = tile.buffer {slots = 2} : !shared
    tile.grid {
      %i = tile.acquire %ring
      %empty = tile.slot %buffer[%i] : !shared
      tile.async_load cp_async %A[%row, 0], %empty, %ring {bytes = 4} : !global to !shared
      tile.commit %ring
      %j = tile.wait %ring
      tile.release %ring
    }
  }
  return
}

// A tile that threads write and only TMA reads becomes a ring, with a second
// helper as its reader.
// CHECK-LABEL: @store_warp
// CHECK:      helper_threads = 64 : i64, helpers = array<i64: 1, 1>
// CHECK:      %[[RING:.+]] = tile.ring depth 2{{$}}
// CHECK:      %[[BUFFER:.+]] = tile.buffer {slots = 2 : i64}
// CHECK:      %[[I:.+]] = tile.acquire %[[RING]]{{$}}
// CHECK-NEXT: %[[EMPTY:.+]] = tile.slot %[[BUFFER]][%[[I]]]
// CHECK-NEXT: tile.store %{{.+}}, %[[EMPTY]]
// CHECK-NEXT: tile.commit %[[RING]]{{$}}
// CHECK-NEXT: %[[J:.+]] = tile.wait %[[RING]] {tile.step = #tile.step<role = 2>}
// CHECK-NEXT: %[[FULL:.+]] = tile.slot %[[BUFFER]][%[[J]]]
// CHECK-NEXT: tile.async_store tensor_map %[[FULL]], {{.*}}#tile.step<role = 2>
// CHECK-NEXT: tile.release %[[RING]] {tile.step = #tile.step<role = 2>}
func.func @store_warp(%B: !global, %first: index, %end: index, %step: index) {
  tile.kernel asynchronous attributes {threads = 128, warp_specialize = true} {
    tile.grid {
      %tile = tile.buffer : !shared
      %one = arith.constant dense<1.0> : !half
      scf.for %row = %first to %end step %step {
        tile.store %one, %tile : !half to !shared
        tile.async_store tensor_map %tile, %B[%row, 0] {boxes = #boxes} : !shared to !global
      }
    }
  }
  return
}

// The computing threads read the result back, so they must order its stores.
// CHECK-LABEL: @read_back
// CHECK-NOT: tile.ring
// CHECK-NOT: role = 2
// CHECK:     return
func.func @read_back(%B: !global, %first: index, %end: index, %step: index) {
  tile.kernel asynchronous attributes {threads = 128, warp_specialize = true} {
    tile.grid {
      %tile = tile.buffer : !shared
      scf.for %row = %first to %end step %step {
        %old = tile.load %B[0, 0] : !global to !half
        tile.store %old, %tile : !half to !shared
        tile.async_store tensor_map %tile, %B[%row, 0] {boxes = #boxes} : !shared to !global
      }
    }
  }
  return
}

// CHECK-LABEL: @forbidden
// CHECK-NOT: helpers
// CHECK-NOT: tile.step
// CHECK:     return
func.func @forbidden(%A: !global, %row: index) {
  tile.kernel asynchronous attributes {threads = 128, warp_specialize = false} {
    %ring = tile.ring depth 2 {early}
    tile.grid {
      %i = tile.acquire %ring
      tile.commit %ring
    }
  }
  return
}
