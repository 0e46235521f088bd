// RUN: tile-opt %s --tile-prepare-kernels | FileCheck %s

!barriers = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>

// CHECK-LABEL: gpu.module @ours
// CHECK-SAME:    features = "+ptx83"
gpu.module @ours [#nvvm.target<chip = "sm_90a", features = "+ptx80">] attributes {tile.kernels} {
  // CHECK:      llvm.func @a_b_kernel(
  // CHECK-SAME:   !llvm.ptr {llvm.align = 64 : i64, llvm.byval = !llvm.array<128 x i8>, nvvm.grid_constant},
  // CHECK-SAME:   %[[WORD:[^:]+]]: i64, %[[X:[^:]+]]: f32, %[[ID:[^:]+]]: i32, %[[PARITY:[^:]+]]: i1)
  // CHECK-SAME:   nvvm.kernel, nvvm.maxntid = array<i32: 128, 1, 1>
  gpu.func @"a.b"(%map: !llvm.ptr {tile.tensor_map}, %count: index, %x: f32, %id: i32, %parity: i1) kernel
      attributes {known_block_size = array<i32: 128, 1, 1>} {
    // CHECK: %[[COUNT:.+]] = builtin.unrealized_conversion_cast %[[WORD]] : i64 to index
    // CHECK: %[[NUMBER:.+]] = nvvm.read.ptx.sreg.ctaid.x
    // CHECK: %[[BLOCK:.+]] = arith.index_castui %[[NUMBER]]
    // CHECK: %[[SLOT:.+]] = arith.remui %[[BLOCK]], %[[COUNT]]
    %block = gpu.block_id x
    %slot = arith.remui %block, %count : index
    // CHECK:      llvm.inline_asm has_side_effects "", "~{memory}"
    // CHECK-NEXT: nvgpu.mbarrier.try_wait.parity %{{.+}}[%[[SLOT]]], %[[PARITY]]
    %barriers = nvgpu.mbarrier.create -> !barriers
    nvgpu.mbarrier.try_wait.parity %barriers[%slot], %parity, %count : !barriers
    // CHECK: %[[POWER:.+]] = llvm.call_intrinsic "llvm.nvvm.ex2.approx.ftz"(%[[X]])
    // CHECK: llvm.inline_asm has_side_effects "", "=f,0,~{memory}" %[[POWER]]
    %power = math.exp2 %x fastmath<afn> : f32
    %pinned = llvm.inline_asm has_side_effects "", "=f,0" %power : (f32) -> f32
    // CHECK: llvm.call_intrinsic "llvm.nvvm.barrier.cta.arrive.aligned.count"(%[[ID]], %[[ID]])
    nvvm.barrier.arrive id = %id number_of_threads = %id
    nvvm.wgmma.fence.aligned
    // CHECK: llvm.return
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
