// RUN: tile-opt %s --tile-place-buffers --tile-place-buffers --verify-diagnostics | FileCheck %s
// RUN: tile-opt %s --tensors-to-tile --tile-to-nvvm 2>/dev/null | FileCheck %s --check-prefix=CALLS

module attributes {gpu.container_module} {
  gpu.module @theirs {
    gpu.func @kernel(%a: memref<256xf32>) kernel {
      gpu.return
    }
  }

  // CHECK-LABEL: func @mixed
  // CHECK:       tile.launch
  // CHECK:       tile.synchronize
  // CHECK-NEXT:  gpu.launch blocks
  // CHECK-NOT:   tile.synchronize
  // CHECK:       gpu.launch_func
  // CHECK-NEXT:  tile.device_fill
  // CHECK-NEXT:  gpu.launch_func
  // CHECK-NEXT:  tile.synchronize
  // CHECK-NEXT:  gpu.memcpy

  // CALLS:      llvm.call @tileLaunch
  // CALLS:      llvm.call @tileSynchronize()
  // CALLS-NEXT: gpu.launch blocks
  func.func @mixed(%ours: memref<256xf32>, %other: memref<256xf32>, %x: f32, %n: index) {
    tile.launch {
      %v = tile.load %ours[0] : memref<256xf32> to tensor<256xf32>
      tile.store %v, %ours[0] {add} : tensor<256xf32> to memref<256xf32>
    }
    // expected-remark @+1 {{the host waits for the call's stream here, because 'gpu.launch' runs on another}}
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
               threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
      memref.store %x, %ours[%tx] : memref<256xf32>
      gpu.terminator
    }
    // Nothing has been queued since.
    gpu.launch_func @theirs::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%ours : memref<256xf32>)
    linalg.fill ins(%x : f32) outs(%ours : memref<256xf32>)
    gpu.launch_func @theirs::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%other : memref<256xf32>)
    // expected-remark @+1 {{because 'gpu.memcpy' runs on another}}
    gpu.memcpy %other, %ours : memref<256xf32>, memref<256xf32>
    return
  }
}
