// What reaches the driver, from a module that stock mlir-runner runs.
// REQUIRES: mock-driver
// RUN: tile-opt %s --tile-to-nvvm --tile-embed-kernels \
// RUN:   | %mock MOCK_CUDA_TRACE=1 MOCK_CUDA_IDLE=1 \
// RUN:     mlir-runner --entry-point-result=void --shared-libs=%libdir/libTileRuntime.so \
// RUN:   | FileCheck %s

gpu.module @kernels attributes {tile.kernels} {
  gpu.func @idle_kernel() kernel {
    gpu.return
  }
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c16 = arith.constant 16 : index
  %c100 = arith.constant 100 : index
  %true = arith.constant true
  %false = arith.constant false

  // The mock has 6 SMs, each of which runs 2 blocks. It is asked only once.
  // CHECK:      allocate 131072 bytes
  // CHECK-NEXT: load
  // CHECK-NEXT: occupancy of blocks of 128 threads
  // CHECK-NEXT: launch idle_kernel: 12 blocks of 128 threads, clusters of 1, 100000 bytes, stream 0
  // CHECK-NEXT: launch idle_kernel: 12 blocks
  scf.for %i = %c0 to %c2 step %c1 {
    tile.launch_kernel @kernels::@idle_kernel clusters %c100
        {threads = 128, cluster_size = 1, shared_bytes = 100000, persistent}
  }

  // CHECK-NEXT: occupancy of clusters of 2
  // CHECK-NEXT: launch idle_kernel: 10 blocks of 64 threads, clusters of 2, 200000 bytes
  tile.launch_kernel @kernels::@idle_kernel clusters %c100
      {threads = 64, cluster_size = 2, shared_bytes = 200000, persistent}
  // CHECK-NEXT: launch idle_kernel: 400 blocks of 32 threads, clusters of 4
  tile.launch_kernel @kernels::@idle_kernel clusters %c100
      {threads = 32, cluster_size = 4, shared_bytes = 0}
  tile.launch_kernel @kernels::@idle_kernel clusters %c0
      {threads = 32, cluster_size = 1, shared_bytes = 0}

  // CHECK-NEXT: fill 1 rows of 65536 x 2 bytes
  %image = tile.device_alloc() : memref<16x16x16x16xbf16>
  %one = arith.constant 1.0 : bf16
  tile.device_fill %one, %image : memref<16x16x16x16xbf16>
  %address = memref.extract_aligned_pointer_as_index %image : memref<16x16x16x16xbf16> -> index
  %pixel = arith.constant 32 : index
  %row = arith.constant 512 : index
  %plane = arith.constant 8192 : index

  // The driver takes the width first.
  // CHECK-NEXT: im2col map: type 9, corners -1,-2 and -5,1, steps 1,3,2,1, 16 channels, 64 pixels, swizzle 1
  %windows = tile.tensor_map %address sizes [%c16, %c16, %c16, %c16] strides [%pixel, %row, %plane] if %true
      {element_type = bf16, box = array<i64: 16, 64>, swizzle = 32,
       im2col = #tile.im2col<filter = [3, 4], strides = [2, 3], dilations = [1, 2],
                             low = [2, 1], high = [3, 1]>}
  %unused = tile.tensor_map %c1 sizes [%c0] strides [] if %false
      {element_type = f32, box = array<i64: 4>, swizzle = 0}

  // After a failure, nothing more is queued.
  // CHECK-NOT:  {{.}}
  %huge = arith.constant 1073741824 : index
  tile.launch_kernel @kernels::@idle_kernel clusters %huge
      {threads = 32, cluster_size = 2, shared_bytes = 0}
  tile.launch_kernel @kernels::@idle_kernel clusters %c1
      {threads = 32, cluster_size = 1, shared_bytes = 0}
  tile.device_fill %one, %image : memref<16x16x16x16xbf16>
  tile.device_free %image : memref<16x16x16x16xbf16>
  return
}
