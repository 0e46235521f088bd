// RUN: %after_lower_rings %s --verify-diagnostics=only-expected | %essence | FileCheck %s

!global = memref<?x64xf32>
!shared = !tile.shared<8x64xf32>

// The writer's counters pick the barriers and the slot. Its phase starts odd, so
// that every slot is empty at first, and flips when the slot wraps round.
// CHECK-LABEL: @counters
// CHECK:      memref.store %c0_i32{{.*}}, %[[SLOT:.+]][] : memref<i32>
// CHECK:      memref.store %true{{.*}}, %[[PHASE:.+]][] : memref<i1>
// CHECK:      memref.store %false{{.*}}, %[[READ_PHASE:.+]][] : memref<i1>
// CHECK:      nvgpu.mbarrier.init %[[FULL:[0-9]+]][{{.*}}], %c1{{(_[0-9]+)?}} :
// CHECK-NEXT: nvgpu.mbarrier.init %[[EMPTY:[0-9]+]][{{.*}}], %c4{{(_[0-9]+)?}} :
// CHECK:      nvvm.fence.mbarrier.init
// CHECK:      nvvm.barrier0
// CHECK:      tile.roles helpers {
// CHECK:        %[[PARITY:.+]] = memref.load %[[PHASE]][]
// CHECK-NEXT:   nvgpu.mbarrier.try_wait.parity %[[EMPTY]][%{{.+}}], %[[PARITY]],
// CHECK-NEXT:   %[[NUMBER:.+]] = memref.load %[[SLOT]][]
// CHECK-NEXT:   %[[WIDE:.+]] = arith.extsi %[[NUMBER]]
// CHECK-NEXT:   %[[ID:.+]] = arith.index_cast %[[WIDE]]
// CHECK-NEXT:   nvgpu.mbarrier.arrive.expect_tx %[[FULL]][%[[ID]]], %c2048
// CHECK:        nvgpu.tma.async.load %{{.+}}], %[[FULL]][
// CHECK:        %[[WRAPS:.+]] = arith.cmpi eq, %[[NEXT:.+]], %c3_i32
// CHECK-NEXT:   %[[NEW:.+]] = arith.select %[[WRAPS]], %c0_i32{{.*}}, %[[NEXT]]
// CHECK-NEXT:   memref.store %[[NEW]], %[[SLOT]][]
// CHECK:        %[[FLIPPED:.+]] = arith.xori %{{.+}}, %[[WRAPS]]
// CHECK-NEXT:   memref.store %[[FLIPPED]], %[[PHASE]][]
// CHECK:      } consumers {
// CHECK:        %[[PARITY:.+]] = memref.load %[[READ_PHASE]][]
// CHECK-NEXT:   nvgpu.mbarrier.try_wait.parity %[[FULL]][%{{.+}}], %[[PARITY]],
// CHECK:        nvgpu.tma.async.store
// CHECK-NEXT:   nvvm.cp.async.bulk.commit.group
// CHECK:        nvvm.cp.async.bulk.wait_group 0 {read}
// CHECK:        nvvm.bar.warp.sync
// CHECK:        nvvm.elect.sync
// CHECK:        nvgpu.mbarrier.arrive %[[EMPTY]][
func.func @counters(%A: !global, %B: !global, %n: index) {
  tile.launch attributes {threads = 128} {
    %a = tile.alloc : !shared
    tile.pipeline %k = 0 to %n step 8 stages(3) {
      tile.copy %A[%k, 0], %a : !global to !shared
      tile.copy %a, %B[%k, 0] : !shared to !global
    }
  }
  return
}

// With cp.async, each copying thread arrives, and holds the phase open until its
// own copies have landed.
// CHECK-LABEL: @by_threads
// CHECK: nvgpu.mbarrier.init %[[FULL:[0-9]+]][{{.*}}], %c64{{(_[0-9]+)?}} :
// CHECK: nvvm.cp.async.shared.global %{{.+}}, %{{.+}}, 4,
// CHECK: nvvm.cp.async.mbarrier.arrive
// CHECK: nvgpu.mbarrier.arrive %[[FULL]][
// CHECK: nvgpu.mbarrier.try_wait.parity %[[FULL]][
func.func @by_threads(%A: memref<?x65xf32>) {
  tile.launch attributes {threads = 64} {
    %a = tile.alloc : !shared
    tile.copy %A[0, 0], %a : memref<?x65xf32> to !shared
  }
  return
}

// A box has at most 256 rows, so this takes two maps and one barrier.
// CHECK-LABEL: @two_boxes
// CHECK: tile.tensor_map {{.*}}box = array<i64: 16, 256>
// CHECK: tile.tensor_map {{.*}}box = array<i64: 16, 48>
// CHECK: nvgpu.mbarrier.arrive.expect_tx %[[FULL:[0-9]+]][{{.*}}], %c19456
// CHECK: nvgpu.tma.async.load %{{.+}}[%c0{{[_0-9]*}}, %c0{{[_0-9]*}}], %[[FULL]][
// CHECK: nvgpu.tma.async.load %{{.+}}[%c0{{[_0-9]*}}, %c256{{[_0-9]*}}], %[[FULL]][
// CHECK: nvgpu.mbarrier.try_wait.parity %[[FULL]][
func.func @two_boxes(%A: !global) {
  tile.launch {
    %a = tile.alloc : !tile.shared<304x16xf32>
    tile.copy %A[0, 0], %a : !global to !tile.shared<304x16xf32>
  }
  return
}
