// Copies a 64x64 window through shared memory by TMA, as outlining leaves it.
!barriers = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>
!tile = memref<64x64xf16, 3>
!map = !nvgpu.tensormap.descriptor<tensor = !tile, swizzle = swizzle_128b,
                                   l2promo = none, oob = zero, interleave = none>
module attributes {gpu.container_module} {
  gpu.module @kernels [#nvvm.target<chip = "sm_90a", features = "+ptx87">] attributes {tile.kernels} {
    memref.global @shared : memref<0xi8, 3> {alignment = 1024}
    gpu.func @copy(%in: !llvm.ptr {tile.tensor_map}, %out: !llvm.ptr {tile.tensor_map}, %row: index)
        kernel attributes {known_block_size = array<i32: 32, 1, 1>, nvvm.minctasm = 1} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %bytes = arith.constant 8192 : index
      %ticks = arith.constant 10000000 : index
      %false = arith.constant false
      %shared = memref.get_global @shared : memref<0xi8, 3>
      %tile = memref.view %shared[%c0][] : memref<0xi8, 3> to !tile
      %words = memref.view %shared[%bytes][] : memref<0xi8, 3> to memref<1xi64, 3>
      %full = builtin.unrealized_conversion_cast %words : memref<1xi64, 3> to !barriers
      %from = builtin.unrealized_conversion_cast %in : !llvm.ptr to !map
      %to = builtin.unrealized_conversion_cast %out : !llvm.ptr to !map
      %thread = gpu.thread_id x
      %leader = arith.cmpi eq, %thread, %c0 : index
      scf.if %leader {
        nvgpu.mbarrier.init %full[%c0], %c1 : !barriers
        nvvm.fence.mbarrier.init
        nvgpu.mbarrier.arrive.expect_tx %full[%c0], %bytes : !barriers
        nvgpu.tma.async.load %from[%c0, %row], %full[%c0] to %tile : !map, !barriers -> !tile
        nvgpu.mbarrier.try_wait.parity %full[%c0], %false, %ticks : !barriers
        nvgpu.tma.async.store %tile to %to[%c0, %row] : !tile -> !map
        nvvm.cp.async.bulk.commit.group
        nvvm.cp.async.bulk.wait_group 0
      }
      gpu.return
    }
  }

  func.func @copy(%A: memref<?x64xf16> {tile.name = "A"}, %B: memref<?x64xf16>, %row: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %columns = arith.constant 64 : index
    %pitch = arith.constant 128 : index
    %true = arith.constant true
    %rows = memref.dim %A, %c0 : memref<?x64xf16>
    %inside = arith.cmpi sge, %row, %c0 : index
    tile.require %inside, "the row is negative"
    %a = memref.extract_aligned_pointer_as_index %A : memref<?x64xf16> -> index
    %b = memref.extract_aligned_pointer_as_index %B : memref<?x64xf16> -> index
    %in = tile.tensor_map %a sizes [%columns, %rows] strides [%pitch] if %true
        {element_type = f16, box = array<i64: 64, 64>, swizzle = 128}
    %out = tile.tensor_map %b sizes [%columns, %rows] strides [%pitch] if %true
        {element_type = f16, box = array<i64: 64, 64>, swizzle = 128}
    tile.launch_kernel @kernels::@copy clusters %c1
        args(%in, %out, %row : !tile.tensor_map, !tile.tensor_map, index)
        {threads = 32, cluster_size = 1, shared_bytes = 8200}
    return
  }
}
