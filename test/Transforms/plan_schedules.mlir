// RUN: tile-opt %s --tile-plan-schedules | FileCheck %s

!global = memref<?x64xf16>
!shared = !tile.shared<64x64xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 8192, swizzle = 128>>
!half = tensor<64x64xf16, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
!sum = tensor<64x64xf32, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
!future = !tile.future<!sum>
#boxes = #tile.boxes<dims = [1, 1, 1, 0, 0, 1], folded = 2, swizzle = 128, boxes = [0, 0, 64, 64, 0]>

// A gemm that only accumulates is awaited a trip late, after the next one has
// started. Its slot is released then.
// CHECK-LABEL: @in_flight
// CHECK: tile.kernel asynchronous {{.*}}registers = 255
// CHECK: tile.wait {{.*}}#tile.step<>
// CHECK: tile.async_gemm {{.*}}#tile.step<order = 1>
// CHECK: tile.await {{.*}}#tile.step<stage = 1, order = 2>
// CHECK: tile.release {{.*}}#tile.step<stage = 1, order = 3>
func.func @in_flight(%A: !global, %C: memref<64x64xf32>, %first: index, %end: index, %step: index) {
  tile.kernel asynchronous attributes {threads = 128, helpers = array<i64: 1>, helper_threads = 32} {
    %ring = tile.ring depth 8 {early}
    %buffer = tile.buffer {slots = 8} : !shared
    tile.grid {
      %zero = arith.constant dense<0.0> : !sum
      %r = scf.for %k = %first to %end step %step iter_args(%acc = %zero) -> (!sum) {
        %i = tile.acquire %ring {tile.step = #tile.step<role = 1>}
        %empty = tile.slot %buffer[%i] : !shared
        tile.async_load tensor_map %A[%k, 0], %empty, %ring {boxes = #boxes, tile.step = #tile.step<role = 1>} : !global to !shared
        tile.commit %ring {tile.step = #tile.step<role = 1>}
        %j = tile.wait %ring
        %a = tile.slot %buffer[%j] : !shared
        %future = tile.async_gemm %a, %a, %acc : !shared, !shared, !sum -> !future
        %next = tile.await pending 0 for %future : !future -> !sum
        tile.release %ring
        scf.yield %next : !sum
      }
      tile.store %r, %C[0, 0] : !sum to memref<64x64xf32>
    }
  }
  return
}

// With no producer, a fill runs as many trips ahead as there are slots.
// CHECK-LABEL: @ahead
// CHECK: tile.acquire {{.*}}#tile.step<stage = -3, order = 3>
// CHECK: tile.wait {{.*}}#tile.step<>
// CHECK: tile.load {{.*}}#tile.step<order = 1>
func.func @ahead(%A: !global, %B: !global, %first: index, %end: index, %step: index) {
  tile.kernel asynchronous attributes {threads = 128} {
    %ring = tile.ring depth 3 {early}
    %buffer = tile.buffer {slots = 3} : !shared
    tile.grid {
      scf.for %k = %first to %end step %step {
        %i = tile.acquire %ring
        %empty = tile.slot %buffer[%i] : !shared
        tile.async_load tensor_map %A[%k, 0], %empty, %ring {boxes = #boxes} : !global to !shared
        tile.commit %ring
        %j = tile.wait %ring
        %a = tile.slot %buffer[%j] : !shared
        %x = tile.load %a : !shared to !half
        tile.release %ring
      }
    }
  }
  return
}

// The second gemm runs a trip behind, so that the exponentials fall between the
// two awaits.
// CHECK-LABEL: @behind
// CHECK: tile.async_gemm {{.*}}#tile.step<>
// CHECK: tile.await {{.*}}#tile.step<order = 2>
// CHECK: math.exp2 {{.*}}#tile.step<order = 3>
// CHECK: arith.truncf {{.*}}#tile.step<order = 5>
// CHECK: tile.async_gemm {{.*}}#tile.step<stage = 1, order = 1>
// CHECK: tile.await {{.*}}#tile.step<stage = 1, order = 4>
func.func @behind(%C: memref<64x64xf32>, %first: index, %end: index, %step: index) {
  tile.kernel asynchronous attributes {threads = 128} {
    %a = tile.buffer : !shared
    tile.grid {
      %zero = arith.constant dense<0.0> : !sum
      %r = scf.for %k = %first to %end step %step iter_args(%acc = %zero) -> (!sum) {
        %qk = tile.async_gemm %a, %a : !shared, !shared -> !future
        %s = tile.await pending 0 for %qk : !future -> !sum
        %e = math.exp2 %s fastmath<afn> : !sum
        %p = arith.truncf %e : !sum to !half
        %pv = tile.async_gemm %p, %a, %acc : !half, !shared, !sum -> !future
        %next = tile.await pending 0 for %pv : !future -> !sum
        scf.yield %next : !sum
      }
      tile.store %r, %C[0, 0] : !sum to memref<64x64xf32>
    }
  }
  return
}

// Here the next trip's first gemm needs the second one's result.
// CHECK-LABEL: @recurrence
// CHECK-NOT: stage
// CHECK:     return
// RUN: tile-opt %s --tile-plan-schedules --remarks-filter-missed=tile-schedules -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK
func.func @recurrence(%C: memref<64x64xf32>, %first: index, %end: index, %step: index) {
  tile.kernel asynchronous attributes {threads = 128} {
    %a = tile.buffer : !shared
    tile.grid {
      %zero = arith.constant dense<0.0> : !sum
      %r = scf.for %k = %first to %end step %step iter_args(%state = %zero) -> (!sum) {
        %q = arith.truncf %state : !sum to !half
        %qk = tile.async_gemm %q, %a : !half, !shared -> !future
        %s = tile.await pending 0 for %qk : !future -> !sum
        %e = math.exp2 %s fastmath<afn> : !sum
        %p = arith.truncf %e : !sum to !half
        // REMARK: :[[@LINE+1]]:15: remark: {{.*}}not run a trip behind: the next trip's gemms need its result
        %pv = tile.async_gemm %p, %a : !half, !shared -> !future
        %next = tile.await pending 0 for %pv : !future -> !sum
        scf.yield %next : !sum
      }
      tile.store %r, %C[0, 0] : !sum to memref<64x64xf32>
    }
  }
  return
}
