// RUN: tile-opt %s --tile-lower-kernels | FileCheck %s
// RUN: tile-opt %s --tile-lower-kernels --tile-lower-kernels | FileCheck %s

// CHECK-LABEL: gpu.module @ours
gpu.module @ours attributes {tile.kernels} {
  // CHECK: llvm.mlir.global external @shared() {addr_space = 3 : i32, alignment = 1024 : i64} : !llvm.array<0 x i8>{{$}}
  memref.global "private" @shared : memref<0xi8, 3> = uninitialized {alignment = 1024}

  // CHECK:      llvm.func @a_b_kernel(
  // CHECK-SAME:   !llvm.ptr {llvm.align = 64 : i64, llvm.byval = !llvm.array<128 x i8>, nvvm.grid_constant}
  // CHECK-SAME:   nvvm.kernel, nvvm.maxntid = array<i32: 384, 1, 1>, nvvm.minctasm = 1
  gpu.func @"a.b"(%map: !llvm.ptr {tile.tensor_map}, %local: !llvm.ptr<3>) kernel
      attributes {known_block_size = array<i32: 384, 1, 1>, nvvm.minctasm = 1} {
    // CHECK: %[[ADDRESS:.+]] = llvm.ptrtoint %arg1 : !llvm.ptr<3> to i32
    // CHECK: %[[CLUSTER:.+]] = llvm.inttoptr %[[ADDRESS]] : i32 to !llvm.ptr<7>
    // CHECK: nvvm.mbarrier.arrive %[[CLUSTER]]
    %cluster = llvm.addrspacecast %local : !llvm.ptr<3> to !llvm.ptr<7>
    nvvm.mbarrier.arrive %cluster : !llvm.ptr<7>
    gpu.return
  }
}

// CHECK-LABEL: gpu.module @also_ours
// CHECK:       llvm.func @[[SECOND:a_b_kernel_[0-9]+]](
gpu.module @also_ours attributes {tile.kernels} {
  gpu.func @"a-b"() kernel {
    gpu.return
  }
}

// CHECK-LABEL: gpu.module @constants
// CHECK-NOT:   approx
// CHECK:       llvm.mlir.constant(1.41421354 : f32)
gpu.module @constants attributes {tile.kernels} {
  gpu.func @root(%out: !llvm.ptr<1>) kernel {
    %two = arith.constant 2.0 : f32
    %root = math.sqrt %two fastmath<afn> : f32
    llvm.store %root, %out : f32, !llvm.ptr<1>
    gpu.return
  }
}

// CHECK-LABEL: gpu.module @theirs
// CHECK-NEXT:  gpu.func @a.b()
gpu.module @theirs {
  gpu.func @"a.b"() kernel {
    gpu.return
  }
}

// CHECK: tile.launch_kernel @also_ours::@[[SECOND]] clusters
func.func @launch(%n: index) {
  tile.launch_kernel @also_ours::@"a-b" clusters %n {threads = 32, cluster_size = 1, shared_bytes = 0}
  return
}
