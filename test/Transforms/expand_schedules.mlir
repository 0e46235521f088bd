// RUN: tile-opt %s --tile-expand-schedules | %essence | FileCheck %s --implicit-check-not=tile.step

!global = memref<?x64xf16>
!shared = !tile.shared<64x64xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 8192, swizzle = 128>>
!half = tensor<64x64xf16, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
!sum = tensor<64x64xf32, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
!future = !tile.future<!sum>
#boxes = #tile.boxes<dims = [1, 1, 1, 0, 0, 1], folded = 2, swizzle = 128, boxes = [0, 0, 64, 64, 0]>

// Each role gets its ops, with the scalars that they need and no more.
// CHECK-LABEL: @roles
// CHECK:      tile.kernel scheduled
// CHECK:      %[[IN:.+]] = tile.ring depth 2 {early}
// CHECK:      %[[OUT:.+]] = tile.ring depth 1
// CHECK:      tile.roles helpers {
// CHECK:        scf.for {{.*}} iter_args(%[[ROW:.+]] = %{{.+}}) -> (index) {
// CHECK-NEXT:     tile.acquire %[[IN]]
// CHECK-NEXT:     tile.slot
// CHECK-NEXT:     tile.async_load tensor_map %{{.+}}[%[[ROW]], 0]
// CHECK-NEXT:     tile.commit %[[IN]]
// CHECK-NEXT:     %[[NEXT:.+]] = arith.addi %[[ROW]],
// CHECK-NEXT:     scf.yield %[[NEXT]]
// CHECK:      }, {
// CHECK:        scf.for %[[K:[^ ]+]] = %{{[^ ]+}} to %{{[^ ]+}} step %{{[^ ]+}} {
// CHECK-NEXT:     tile.wait %[[OUT]]
// CHECK-NEXT:     tile.slot
// CHECK-NEXT:     tile.async_store tensor_map %{{.+}}[%[[K]], 0]
// CHECK-NEXT:     tile.release %[[OUT]]
// CHECK:      } consumers {
// CHECK:          tile.wait %[[IN]]
// CHECK:          %[[X:.+]] = tile.load
// CHECK-NEXT:     tile.release %[[IN]]
// CHECK-NEXT:     tile.acquire %[[OUT]]
// CHECK:          tile.store %[[X]]
// CHECK-NEXT:     tile.commit %[[OUT]]
func.func @roles(%A: !global, %B: !global, %first: index, %end: index, %step: index) {
  tile.kernel asynchronous attributes {threads = 128, helpers = array<i64: 1, 1>, helper_threads = 64} {
    %in = tile.ring depth 2 {early}
    %out = tile.ring depth 1
    %inputs = tile.buffer {slots = 2} : !shared
    %outputs = tile.buffer : !shared
    tile.grid {
      scf.for %k = %first to %end step %step iter_args(%row = %first) -> (index) {
        %i = tile.acquire %in {tile.step = #tile.step<role = 1>}
        %empty = tile.slot %inputs[%i] : !shared
        tile.async_load tensor_map %A[%row, 0], %empty, %in {boxes = #boxes, tile.step = #tile.step<role = 1>} : !global to !shared
        tile.commit %in {tile.step = #tile.step<role = 1>}
        %j = tile.wait %in
        %full = tile.slot %inputs[%j] : !shared
        %x = tile.load %full : !shared to !half
        tile.release %in
        %m = tile.acquire %out
        %result = tile.slot %outputs[%m] : !shared
        tile.store %x, %result : !half to !shared
        tile.commit %out
        %n = tile.wait %out {tile.step = #tile.step<role = 2>}
        %done = tile.slot %outputs[%n] : !shared
        tile.async_store tensor_map %done, %B[%k, 0] {boxes = #boxes, tile.step = #tile.step<role = 2>} : !shared to !global
        tile.release %out {tile.step = #tile.step<role = 2>}
        %next = arith.addi %row, %k : index
        scf.yield %next : index
      }
    }
  }
  return
}

// Three fills go first, if the loop has so many trips. Each trip then refills
// the slot that it has released.
// CHECK-LABEL: @ahead(
// CHECK-SAME: %[[END:[^:]+]]: index)
// CHECK:      %[[RING:.+]] = tile.ring depth 3
// CHECK:      %[[LEAD:.+]] = arith.minsi %[[END]], %c192
// CHECK:      scf.for %[[K:.+]] = %c0{{.*}} to %[[LEAD]] step %c64
// CHECK-NEXT:   tile.acquire %[[RING]]
// CHECK:        tile.async_load tensor_map %{{.+}}[%[[K]], 0]
// CHECK-NEXT:   tile.commit %[[RING]]
// CHECK-NEXT: }
// CHECK-NEXT: scf.for %[[K:.+]] = %c0{{.*}} to %[[END]] step %c64
// CHECK-NEXT:   tile.wait %[[RING]]
// CHECK-NEXT:   tile.release %[[RING]]
// CHECK-NEXT:   %[[LATER:.+]] = arith.addi %[[K]], %c192
// CHECK-NEXT:   %[[EXISTS:.+]] = arith.cmpi slt, %[[LATER]], %[[END]]
// CHECK-NEXT:   scf.if %[[EXISTS]] {
// CHECK-NEXT:     tile.acquire %[[RING]]
// CHECK:          tile.async_load tensor_map %{{.+}}[%[[LATER]], 0]
// CHECK-NEXT:     tile.commit %[[RING]]
func.func @ahead(%A: !global, %end: index) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  tile.kernel asynchronous attributes {threads = 128} {
    %ring = tile.ring depth 3 {early}
    %buffer = tile.buffer {slots = 3} : !shared
    tile.grid {
      scf.for %k = %c0 to %end step %c64 {
        %i = tile.acquire %ring {tile.step = #tile.step<stage = -3, order = 2>}
        %empty = tile.slot %buffer[%i] : !shared
        tile.async_load tensor_map %A[%k, 0], %empty, %ring {boxes = #boxes} : !global to !shared
        tile.commit %ring
        %j = tile.wait %ring {tile.step = #tile.step<>}
        tile.release %ring {tile.step = #tile.step<order = 1>}
      }
    }
  }
  return
}

// A late stage gives the loop a first and a last trip, under one branch. Each
// await counts the gemms that were issued after its own.
// CHECK-LABEL: @behind
// CHECK:      %[[R:.+]] = scf.if
// CHECK-NEXT:   tile.async_gemm
// CHECK-NEXT:   tile.await pending 0
// CHECK:        %[[FIRST_P:.+]] = arith.truncf
// CHECK:        %[[LAST:.+]]:2 = scf.for {{.*}} iter_args(%[[P:.+]] = %[[FIRST_P]], %[[ACC:.+]] = %{{.+}})
// CHECK:          %[[QK:.+]] = tile.async_gemm
// CHECK-NEXT:     %[[PV:.+]] = tile.async_gemm %[[P]], %{{.+}}, %[[ACC]]
// CHECK-NEXT:     %[[S:.+]] = tile.await pending 1 for %[[QK]]
// CHECK-NEXT:     %[[E:.+]] = math.exp2 %[[S]]
// CHECK-NEXT:     %[[SUM:.+]] = tile.await pending 0 for %[[PV]]
// CHECK-NEXT:     %[[NEW_P:.+]] = arith.truncf %[[E]]
// CHECK-NEXT:     scf.yield %[[NEW_P]], %[[SUM]]
// CHECK:        %[[PV:.+]] = tile.async_gemm %[[LAST]]#0, %{{.+}}, %[[LAST]]#1
// CHECK-NEXT:   %[[SUM:.+]] = tile.await pending 0 for %[[PV]]
// CHECK-NEXT:   scf.yield %[[SUM]]
// CHECK-NEXT: } else {
// CHECK:      tile.store %[[R]]
func.func @behind(%C: memref<64x64xf32>, %first: index, %end: index, %step: index) {
  tile.kernel asynchronous attributes {threads = 128} {
    %a = tile.buffer : !shared
    tile.grid {
      %zero = arith.constant dense<0.0> : !sum
      %r = scf.for %k = %first to %end step %step iter_args(%acc = %zero) -> (!sum) {
        %qk = tile.async_gemm %a, %a {tile.step = #tile.step<>} : !shared, !shared -> !future
        %s = tile.await pending 0 for %qk {tile.step = #tile.step<order = 2>} : !future -> !sum
        %e = math.exp2 %s {tile.step = #tile.step<order = 3>} : !sum
        %p = arith.truncf %e {tile.step = #tile.step<order = 5>} : !sum to !half
        %pv = tile.async_gemm %p, %a, %acc {tile.step = #tile.step<stage = 1, order = 1>} : !half, !shared, !sum -> !future
        %next = tile.await pending 0 for %pv {tile.step = #tile.step<stage = 1, order = 4>} : !future -> !sum
        scf.yield %next : !sum
      }
      tile.store %r, %C[0, 0] : !sum to memref<64x64xf32>
    }
  }
  return
}

// A gemm whose await is late adds to the future of the one before. The first
// starts from nothing.
// CHECK-LABEL: @in_flight
// CHECK:      %[[FIRST:.+]] = tile.async_gemm %[[A:[0-9]+]], %[[A]] :
// CHECK:      %[[LAST:.+]] = scf.for {{.*}} iter_args(%[[ACC:.+]] = %[[FIRST]]) -> (!tile.future<
// CHECK:        %[[NEXT:.+]] = tile.async_gemm %[[A]], %[[A]], %[[ACC]]
// CHECK-NEXT:   tile.await pending 1{{$}}
// CHECK-NEXT:   scf.yield %[[NEXT]]
// CHECK:      tile.await pending 0 for %[[LAST]]
func.func @in_flight(%C: memref<64x64xf32>, %first: index, %end: index, %step: index) {
  tile.kernel asynchronous attributes {threads = 128} {
    %a = tile.buffer : !shared
    tile.grid {
      %zero = arith.constant dense<0.0> : !sum
      %r = scf.for %k = %first to %end step %step iter_args(%acc = %zero) -> (!sum) {
        %future = tile.async_gemm %a, %a, %acc {tile.step = #tile.step<>} : !shared, !shared, !sum -> !future
        %next = tile.await pending 0 for %future {tile.step = #tile.step<stage = 1, order = 1>} : !future -> !sum
        scf.yield %next : !sum
      }
      tile.store %r, %C[0, 0] : !sum to memref<64x64xf32>
    }
  }
  return
}

// A sum that is finished in the first stage reaches the late gemm as a tile. That
// adds to a copy, since the next trip's sum takes the tile's place meanwhile.
// CHECK-LABEL: @across_stages
// CHECK:      scf.for {{.*}} iter_args(%[[OLD:[^ ]+]] = %{{[^ ]+}}) -> (tensor<
// CHECK-NEXT:   %[[LATE:.+]] = tile.async_gemm %[[A:[0-9]+]], %[[A]], %[[OLD]] {copy_acc}
// CHECK-NEXT:   %[[EARLY:.+]] = tile.async_gemm %[[A]], %[[A]] :
// CHECK-NEXT:   %[[BOTH:.+]]:2 = tile.await pending 0 for %[[LATE]], %[[EARLY]]
// CHECK:        scf.yield %[[BOTH]]#1
func.func @across_stages(%C: memref<64x64xf32>, %first: index, %end: index, %step: index) {
  tile.kernel asynchronous attributes {threads = 128} {
    %a = tile.buffer : !shared
    tile.grid {
      scf.for %k = %first to %end step %step {
        %early = tile.async_gemm %a, %a {tile.step = #tile.step<order = 1>} : !shared, !shared -> !future
        %s = tile.await pending 0 for %early {tile.step = #tile.step<order = 3>} : !future -> !sum
        %late = tile.async_gemm %a, %a, %s {tile.step = #tile.step<stage = 1>} : !shared, !shared, !sum -> !future
        %t = tile.await pending 0 for %late {tile.step = #tile.step<stage = 1, order = 2>} : !future -> !sum
        tile.store %t, %C[0, 0] {tile.step = #tile.step<stage = 1, order = 4>} : !sum to memref<64x64xf32>
      }
    }
  }
  return
}
