// RUN: %after_distribute %s | %essence | FileCheck %s --implicit-check-not='tensor<'

// A warp holds a row: each lane loads 16 bytes, and five shuffles sum them.
// CHECK-LABEL: @row_sum
// CHECK:         llvm.load {{.*}} -> vector<4xi32>
// CHECK-COUNT-3: arith.addf
// CHECK:         nvvm.shfl.sync bfly %{{.+}}, %{{.+}}, %c1_i32
// CHECK-COUNT-3: nvvm.shfl.sync bfly
// CHECK:         %[[WORD:.+]] = nvvm.shfl.sync bfly %{{.+}}, %{{.+}}, %c16_i32
// CHECK-NEXT:    %[[OTHER:.+]] = llvm.bitcast %[[WORD]]
// CHECK-NEXT:    %[[SUM:.+]] = arith.addf %{{.+}}, %[[OTHER]]
// CHECK:         %[[BITS:.+]] = llvm.bitcast %[[SUM]]
// CHECK:         st.global.b32{{.*}} %[[BITS]],
func.func @row_sum(%A: memref<1x128xf32>, %B: memref<1xf32>) {
  tile.launch attributes {threads = 32} {
    %x = tile.load %A[0, 0] : memref<1x128xf32> to tensor<1x128xf32>
    %sum = tile.reduce add %x dim 1 : tensor<1x128xf32> to tensor<1xf32>
    tile.store %sum, %B[0] : tensor<1xf32> to memref<1xf32>
  }
  return
}

!a = !tile.shared<64x32xf16>
!b = !tile.shared<32x16xf16>

// Two steps along K make one group, of which the first ignores the accumulator.
// The second gemm takes its A from the first one's registers.
// CHECK-LABEL: @gemms
// CHECK:      nvvm.wgmma.fence.aligned
// CHECK:      nvvm.wgmma.mma_async {{.*}}<m = 64, n = 16, k = 16>, D[<f16>, <zero>]
// CHECK:      nvvm.wgmma.mma_async {{.*}}<m = 64, n = 16, k = 16>, D[<f16>, <one>]
// CHECK:      nvvm.wgmma.commit.group.sync.aligned
// CHECK-NEXT: nvvm.wgmma.wait.group.sync.aligned 0
// CHECK-NOT:  llvm.store
// CHECK:      nvvm.wgmma.fence.aligned
// CHECK:      wgmma.mma_async.sync.aligned.m64n16k16.f16.f16.f16 {$0, $1, $2, $3}, {$8, $9, $10, $11}, $12, 0,
// CHECK:      nvvm.wgmma.wait.group.sync.aligned 0
// CHECK:      nvvm.stmatrix
// CHECK-NEXT: nvvm.fence.proxy
// CHECK:      nvgpu.tma.async.store
func.func @gemms(%C: memref<64x16xf16>) {
  tile.launch {
    %a = tile.alloc : !a
    %b = tile.alloc : !b
    %w = tile.alloc : !tile.shared<16x16xf16>
    %zero = arith.constant dense<0.0> : tensor<64x16xf16>
    %c = tile.gemm %a, %b, %zero : !a, !b -> tensor<64x16xf16>
    %d = tile.gemm %c, %w, %zero : tensor<64x16xf16>, !tile.shared<16x16xf16> -> tensor<64x16xf16>
    tile.store %d, %C[0, 0] : tensor<64x16xf16> to memref<64x16xf16>
  }
  return
}

// The roles become the two sides of one branch, which trade registers.
// CHECK-LABEL: @roles
// CHECK:      %[[IS_PRODUCER:.+]] = arith.cmpi sge, %{{.+}}, %c8_i32
// CHECK-NEXT: scf.if %[[IS_PRODUCER]] {
// CHECK-NEXT:   nvvm.setmaxregister decrease
// CHECK:        nvvm.elect.sync
// CHECK:        nvgpu.tma.async.load
// CHECK:      } else {
// CHECK:      } else {
// CHECK-NEXT:   nvvm.setmaxregister increase
// CHECK:        nvgpu.mbarrier.try_wait.parity
func.func @roles(%A: memref<?x?xf16>, %n: index) {
  tile.launch attributes {threads = 256} {
    %a = tile.alloc : !a
    tile.pipeline %k = 0 to %n step 64 {
      tile.copy %A[%k, 0], %a : memref<?x?xf16> to !a
    }
  }
  return
}
