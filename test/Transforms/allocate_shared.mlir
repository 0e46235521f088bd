// RUN: %after_allocate_shared %s | %essence | FileCheck %s

// Tiles that fit side by side do not share, since that would cost a barrier.
// CHECK-LABEL: @apart
// CHECK: tile.kernel {{.*}}shared_bytes = 12288
// CHECK: tile.buffer {offset = 8192 : i64} : !tile.shared<1024xf32
// CHECK: tile.buffer {offset = 0 : i64} : !tile.shared<2048xf32
func.func @apart(%A: memref<?xf32>) {
  tile.launch {
    %a = tile.alloc : !tile.shared<1024xf32>
    %b = tile.alloc : !tile.shared<2048xf32>
    tile.copy %a, %A[0] : !tile.shared<1024xf32> to memref<?xf32>
    tile.copy %b, %A[1024] : !tile.shared<2048xf32> to memref<?xf32>
  }
  return
}

!large = !tile.shared<32768xf32>

// These fit only one after the other. Barriers follow the tiles.
// CHECK-LABEL: @in_turn
// CHECK:     tile.kernel {{.*}}shared_bytes = 131104
// CHECK-DAG: tile.ring depth 1 {offset = 131072 : i64}
// CHECK-DAG: tile.ring depth 1 {offset = 131088 : i64}
// CHECK-COUNT-2: tile.buffer {offset = 0 : i64}
func.func @in_turn(%A: memref<65536xf32>, %B: memref<65536xf32>) {
  tile.launch {
    %a = tile.alloc : !large
    %b = tile.alloc : !large
    tile.copy %A[0], %a : memref<65536xf32> to !large
    tile.copy %a, %B[0] : !large to memref<65536xf32>
    tile.copy %A[32768], %b : memref<65536xf32> to !large
    tile.copy %b, %B[32768] : !large to memref<65536xf32>
  }
  return
}
