// A contiguous round trip. 100 halves are no multiple of 16 bytes.
// RUN: %expand %s N=100 T=f32 SPECIALIZE=true | %check -
// RUN: %expand %s N=100 T=f32 SPECIALIZE=false | %check -
// RUN: %expand %s N=100 T=f16 SPECIALIZE=true | %check -
// RUN: %expand %s N=100 T=f16 SPECIALIZE=false | %check -
// RUN: %expand %s N=100 T=bf16 SPECIALIZE=true | %check -
// RUN: %expand %s N=100 T=bf16 SPECIALIZE=false | %check -
// RUN: %expand %s N=256 T=f32 SPECIALIZE=true | %check -
// RUN: %expand %s N=256 T=f32 SPECIALIZE=false | %check -
// RUN: %expand %s N=256 T=f16 SPECIALIZE=true | %check -
// RUN: %expand %s N=256 T=f16 SPECIALIZE=false | %check -
// RUN: %expand %s N=256 T=bf16 SPECIALIZE=true | %check -
// RUN: %expand %s N=256 T=bf16 SPECIALIZE=false | %check -
// RUN: %expand %s N=1024 T=f32 SPECIALIZE=true | %check -
// RUN: %expand %s N=1024 T=f32 SPECIALIZE=false | %check -
// RUN: %expand %s N=1024 T=f16 SPECIALIZE=true | %check -
// RUN: %expand %s N=1024 T=f16 SPECIALIZE=false | %check -
// RUN: %expand %s N=1024 T=bf16 SPECIALIZE=true | %check -
// RUN: %expand %s N=1024 T=bf16 SPECIALIZE=false | %check -
// RUN: %expand %s N=7168 T=f32 SPECIALIZE=true | %check -
// RUN: %expand %s N=7168 T=f32 SPECIALIZE=false | %check -
// RUN: %expand %s N=7168 T=f16 SPECIALIZE=true | %check -
// RUN: %expand %s N=7168 T=f16 SPECIALIZE=false | %check -
// RUN: %expand %s N=7168 T=bf16 SPECIALIZE=true | %check -
// RUN: %expand %s N=7168 T=bf16 SPECIALIZE=false | %check -
// RUN: %expand %s N=32768 T=f32 SPECIALIZE=true | %check -
// RUN: %expand %s N=32768 T=f32 SPECIALIZE=false | %check -
// RUN: %expand %s N=32768 T=f16 SPECIALIZE=true | %check -
// RUN: %expand %s N=32768 T=f16 SPECIALIZE=false | %check -
// RUN: %expand %s N=32768 T=bf16 SPECIALIZE=true | %check -
// RUN: %expand %s N=32768 T=bf16 SPECIALIZE=false | %check -

// The barrier that is set up is the one that the load signals, and the one
// that is awaited before the store.
// RUN: %expand %s N=7168 T=f32 SPECIALIZE=false | tile-compile - | FileCheck %s
// RUN: %expand %s N=7168 T=f32 SPECIALIZE=true | tile-compile - | FileCheck %s
// CHECK-LABEL: .entry round_trip_kernel
// CHECK: mbarrier.init.shared.b64 [tile_shared_memory+[[#AT:]]],
// CHECK: bar.sync
// CHECK-DAG: mbarrier.arrive.expect_tx.shared.b64 {{.+}}, [tile_shared_memory+[[#AT]]],
// CHECK-DAG: cp.async.bulk.shared::cluster.global.{{.+}} [tile_shared_memory], {{.+}}, [tile_shared_memory+[[#AT]]];
// CHECK-DAG: add.s32 [[FULL:%r[0-9]+]], {{%r[0-9]+}}, [[#AT]];
// CHECK-DAG: mbarrier.try_wait.parity.shared.b64 {{.+}}, [[[FULL]]],
// CHECK-DAG: cp.async.bulk.global.shared::cta.bulk_group {{.+}}, [tile_shared_memory],
// CHECK-DAG: cp.async.bulk.wait_group.read 0;

!global = memref<${N}x$T>
!shared = !tile.shared<${N}x$T>
func.func @round_trip(%A: !global, %B: !global) {
  tile.launch attributes {threads = 256, warp_specialize = $SPECIALIZE} {
    %a = tile.alloc : !shared
    tile.copy %A[0], %a : !global to !shared
    tile.copy %a, %B[0] : !shared to !global
  }
  return
}
