// RUN: %after_outline_kernels %s | FileCheck %s --implicit-check-not=tile.aligned

// A kernel takes the maps, and the host's scalars, that it uses.
// CHECK-LABEL: func.func @load.rows(
// CHECK-SAME: %[[ROW:[^:]+]]: index)
// CHECK:      %[[MAP:.+]] = tile.tensor_map
// CHECK:      tile.launch_kernel @tile_kernels::@[[FAST:load_rows_kernel]] clusters %c5{{[_0-9]*}} args(%[[MAP]], %[[ROW]] : !tile.tensor_map, index)
// CHECK-SAME:   {cluster_size = 1 : i64, shared_bytes = 2064 : i64, threads = 64 : i64}
// CHECK:      } else {
// CHECK:      tile.launch_kernel @tile_kernels::@[[SLOW:load_rows_fallback]]
func.func @load.rows(%A: memref<?x64xf32>, %unused: f32, %row: index) {
  tile.launch (%i) to (5) step (1) attributes {threads = 64} {
    %a = tile.alloc : !tile.shared<8x64xf32>
    tile.copy %A[%row, 0], %a : memref<?x64xf32> to !tile.shared<8x64xf32>
  }
  return
}

// Two launches of one function get two names.
// CHECK-LABEL: func.func @twice(
// CHECK: tile.launch_kernel @tile_kernels::@twice_kernel clusters
// CHECK: tile.launch_kernel @tile_kernels::@[[SECOND:twice_kernel[_0-9]+]] clusters
func.func @twice() {
  tile.launch { tile.tma_store_wait }
  tile.launch { tile.tma_store_wait {pending = 3} }
  return
}

// CHECK: gpu.module @tile_kernels {{.*}}chip = "sm_90a"
// CHECK:   memref.global @[[SHARED:.+]] : memref<0xi8, 3> {alignment = 1024 : i64}
// CHECK:   gpu.func @[[FAST]](%{{.+}}: !llvm.ptr {tile.tensor_map}, %{{.+}}: index) kernel {{.*}}known_block_size = array<i32: 64, 1, 1>
// CHECK:     memref.get_global @[[SHARED]]
// CHECK:   gpu.func @[[SLOW]](
// CHECK:   gpu.func @[[SECOND]]()
// CHECK:     nvvm.cp.async.bulk.wait_group 3
