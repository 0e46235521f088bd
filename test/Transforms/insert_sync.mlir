// Every barrier, fence and wait is listed here, so one too many fails too.
// RUN: %after_insert_sync %s | %essence | FileCheck %s --implicit-check-not=tile.sync \
// RUN:   --implicit-check-not=tile.proxy_fence --implicit-check-not=tile.tma_store_wait

!global = memref<?x64xf32>
!shared = !tile.shared<8x64xf32>
!tile = tensor<8x64xf32>

// Each thread fences its own writes before one thread hands the tile to TMA,
// and the block outlives the store.
// CHECK-LABEL: @threads_then_tma
// CHECK:      tile.store %{{.+}}, %[[S:.+]] :
// CHECK-NEXT: tile.proxy_fence{{$}}
// CHECK-NEXT: tile.sync
// CHECK-NEXT: tile.async_store {{[a-z_]+}} %[[S]],
// CHECK-NEXT: {{^ *}$}}
// CHECK-NEXT: tile.tma_store_wait{{$}}
func.func @threads_then_tma(%A: !global, %B: !global) {
  tile.launch {
    %s = tile.alloc : !shared
    %x = tile.load %A[0, 0] : !global to !tile
    tile.store %x, %s : !tile to !shared
    tile.copy %s, %B[0, 0] : !shared to !global
  }
  return
}

// The next trip may overwrite the tile only when TMA has read it. The wait
// comes as late as it can: after that trip's load.
// CHECK-LABEL: @next_trip
// CHECK:      scf.for
// CHECK-NEXT:   %[[X:.+]] = tile.load
// CHECK-NEXT:   tile.tma_store_wait{{$}}
// CHECK-NEXT:   tile.sync
// CHECK-NEXT:   tile.store %[[X]], %[[S:.+]] :
// CHECK-NEXT:   tile.proxy_fence
// CHECK-NEXT:   tile.sync
// CHECK-NEXT:   tile.async_store {{[a-z_]+}} %[[S]],
// CHECK-NEXT: {{^ *}$}}
// CHECK:      tile.tma_store_wait
func.func @next_trip(%A: !global, %B: !global, %n: index) {
  tile.launch {
    %s = tile.alloc : !shared
    tile.pipeline %k = 0 to %n step 8 stages(1) {
      %x = tile.load %A[%k, 0] : !global to !tile
      tile.store %x, %s : !tile to !shared
      tile.copy %s, %B[%k, 0] : !shared to !global
    }
  }
  return
}

// Reading back needs the writes to be done, but only where the windows meet.
// CHECK-LABEL: @read_back
// CHECK:      tile.async_store {{.*}}[0, 0]
// CHECK-NEXT: tile.load %{{.+}}[8, 0]
// CHECK-NEXT: tile.tma_store_wait {read = false}
// CHECK-NEXT: tile.sync
// CHECK-NEXT: tile.load %{{.+}}[7, 0]
func.func @read_back(%A: !global, %B: !global) {
  tile.launch {
    %s = tile.alloc : !shared
    tile.copy %s, %A[0, 0] : !shared to !global
    %apart = tile.load %A[8, 0] : !global to !tile
    %meets = tile.load %A[7, 0] : !global to !tile
    %sum = arith.addf %apart, %meets : !tile
    tile.store %sum, %B[0, 0] : !tile to !global
  }
  return
}

// CHECK-LABEL: @global_fence
// CHECK:      tile.store %{{.+}}, %[[A:.+]][0, 0]
// CHECK:      tile.proxy_fence {global}
// CHECK-NEXT: tile.sync
// CHECK-NEXT: tile.async_load {{[a-z_]+}} %[[A]][4, 0]
func.func @global_fence(%A: !global) {
  tile.launch {
    %s = tile.alloc : !shared
    %x = arith.constant dense<1.0> : !tile
    tile.store %x, %A[0, 0] : !tile to !global
    tile.copy %A[4, 0], %s : !global to !shared
  }
  return
}

// A ring orders its own slots, once the threads have fenced their reads.
// Atomic adds need no order among themselves.
// CHECK-LABEL: @ring
// CHECK:      } consumers {
// CHECK:      tile.load
// CHECK-NEXT: tile.proxy_fence
// CHECK-NEXT: tile.release
// CHECK-NEXT: tile.store {{.*}} {add}
func.func @ring(%A: !global, %B: !global, %n: index) {
  tile.launch {
    %s = tile.alloc : !shared
    tile.pipeline %k = 0 to %n step 8 {
      tile.copy %A[%k, 0], %s : !global to !shared
      %x = tile.load %s : !shared to !tile
      tile.store %x, %B[0, 0] {add} : !tile to !global
    }
  }
  return
}

// The program's own wait is the only one.
// CHECK-LABEL: @explicit
// CHECK:      tile.async_store {{.*}}manual
// CHECK-NEXT: tile.tma_store_wait
func.func @explicit(%A: !global) {
  tile.launch {
    %s = tile.alloc : !shared
    tile.tma_store %s, %A[0, 0] : !shared to !global
    tile.tma_store_wait
  }
  return
}

// A thread may overwrite what it alone has loaded, but not a neighbour's elements.
// CHECK-LABEL: @in_place
// CHECK:      %[[X:.+]] = tile.load %[[A:.+]][0, 0]
// CHECK-NEXT: tile.store %[[X]], %[[A]][0, 0]
// CHECK-NEXT: %[[Y:.+]] = tile.load %[[A]][8, 0]
// CHECK-NEXT: tile.sync
// CHECK-NEXT: tile.store %[[Y]], %[[A]][9, 0]
func.func @in_place(%A: !global) {
  tile.launch {
    %x = tile.load %A[0, 0] : !global to !tile
    tile.store %x, %A[0, 0] : !tile to !global
    %y = tile.load %A[8, 0] : !global to !tile
    tile.store %y, %A[9, 0] : !tile to !global
  }
  return
}
