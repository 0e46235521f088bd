// RUN: tile-opt %s --tile-form-clusters --verify-diagnostics | FileCheck %s --implicit-check-not=multicast

!global = memref<?x64xf16>
!shared = !tile.shared<64x64xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 8192, swizzle = 128>>
#boxes = #tile.boxes<dims = [1, 1, 1, 0, 0, 1], folded = 2, swizzle = 128, boxes = [0, 0, 64, 64, 0]>

// Blocks that differ in %m each fetch half of B's rows for both. Each needs its own A.
// CHECK-LABEL: @shares
// CHECK:      tile.kernel asynchronous attributes {cluster = [2, 1],
// CHECK:      tile.grid (%[[M:.+]], %[[N:.+]]) to
// CHECK:      tile.async_load tensor_map %{{.+}}[%[[M]], 0], {{.*}}boxes = [0, 0, 64, 64, 0]>}
// CHECK-NEXT: tile.async_load tensor_map %{{.+}}[%[[N]], 0],
// CHECK-SAME:   boxes = [0, 0, 64, 32, 0, 0, 32, 64, 32, 4096]>, multicast = array<i64: 0>}
func.func @shares(%A: !global, %B: !global) {
  tile.kernel asynchronous attributes {threads = 128, cluster = [2, 1], persistent = true, warp_specialize = true} {
    %ring = tile.ring depth 1 {early}
    %a = tile.buffer : !shared
    %b = tile.buffer : !shared
    tile.grid (%m, %n) to (256, 256) step (64, 64) {
      %i = tile.acquire %ring
      tile.async_load tensor_map %A[%m, 0], %a, %ring {boxes = #boxes} : !global to !shared
      tile.async_load tensor_map %B[%n, 0], %b, %ring {boxes = #boxes} : !global to !shared
      tile.commit %ring
      %j = tile.wait %ring
      tile.release %ring
    }
  }
  return
}

// Trip counts vary with %m, so only blocks that differ in %n can work in step.
// CHECK-LABEL: @uneven
// CHECK:      tile.kernel asynchronous attributes {cluster = [1, 2],
// CHECK:      scf.for %[[K:[^ ]+]] =
// CHECK:      tile.async_load tensor_map %{{.+}}[%[[K]], 0], {{.*}}multicast = array<i64: 1>}
func.func @uneven(%A: !global, %first: index, %step: index) {
  // expected-remark @below {{unused along dimension 0: its blocks would run different numbers of copies}}
  tile.kernel asynchronous attributes {threads = 128, cluster = [2, 2], persistent = true, warp_specialize = true} {
    %ring = tile.ring depth 1 {early}
    %a = tile.buffer : !shared
    tile.grid (%m, %n) to (256, 256) step (64, 64) {
      scf.for %k = %first to %m step %step {
        %i = tile.acquire %ring
        tile.async_load tensor_map %A[%k, 0], %a, %ring {boxes = #boxes} : !global to !shared
        tile.commit %ring
        %j = tile.wait %ring
        tile.release %ring
      }
    }
  }
  return
}

// Without a producer the cluster goes, and the load stays whole.
// CHECK-LABEL: @no_producer
// CHECK-NOT: cluster
// CHECK:     tile.async_load tensor_map {{.*}}boxes = [0, 0, 64, 64, 0]>}
func.func @no_producer(%A: !global) {
  // expected-remark @below {{'cluster' went unused along dimension 0: multicast needs a producer}}
  tile.kernel asynchronous attributes {threads = 128, cluster = [2], persistent = true, warp_specialize = false} {
    %ring = tile.ring depth 1 {early}
    %a = tile.buffer : !shared
    tile.grid (%m) to (256) step (64) {
      %i = tile.acquire %ring
      tile.async_load tensor_map %A[0, 0], %a, %ring {boxes = #boxes} : !global to !shared
      tile.commit %ring
      %j = tile.wait %ring
      tile.release %ring
    }
  }
  return
}
