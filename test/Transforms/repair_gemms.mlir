// RUN: tile-opt %s --tile-form-kernels 2>%t.remarks | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK --input-file=%t.remarks
// RUN: tile-compile %s | FileCheck %s --check-prefix=PTX --implicit-check-not=mma.sync --implicit-check-not=fma.rn
// RUN: %check %s --integers --entry few_rows
// RUN: %check %s --integers --entry odd
// RUN: %check %s --integers --entry odd --arch sm_80
// PTX-DAG: wgmma.mma_async.sync.aligned.m64n8k16.f32.bf16.bf16
// PTX-DAG: wgmma.mma_async.sync.aligned.m64n56k16.f32.f16.f16

// CHECK-LABEL: @few_rows
func.func @few_rows(%X: memref<8x256xbf16>, %W: memref<64x256xi8>, %Y: memref<8x64xf32>) {
  tile.launch {
    %x = tile.alloc : !tile.shared<8x64xbf16>
    %w = tile.alloc : !tile.shared<64x64xi8>
    %zero = arith.constant dense<0.0> : tensor<8x64xf32>
    // The loop carries the sum transposed.
    // CHECK: %[[SUM:.+]] = tile.pipeline {{.*}} -> (tensor<64x8xf32>)
    // CHECK:   %[[WIDE:.+]] = arith.sitofp %{{.+}} : tensor<64x64xi8> to tensor<64x64xbf16>
    // CHECK:   tile.gemm %[[WIDE]], %{{.+}} {transpose_b} : tensor<64x64xbf16>, !tile.shared<8x64xbf16>
    // CHECK: tile.transpose %[[SUM]]
    %sum = tile.pipeline %k = 0 to 256 step 64 iter_args(%acc = %zero) -> (tensor<8x64xf32>) {
      tile.copy %X[0, %k], %x : memref<8x256xbf16> to !tile.shared<8x64xbf16>
      tile.copy %W[0, %k], %w : memref<64x256xi8> to !tile.shared<64x64xi8>
      // REMARK: :[[#@LINE+1]]:15: remark: repaired: b is widened to bf16 in registers; the product is transposed
      %next = tile.gemm %x, %w, %acc {transpose_b} : !tile.shared<8x64xbf16>, !tile.shared<64x64xi8> -> tensor<8x64xf32>
      tile.yield %next : tensor<8x64xf32>
    }
    tile.store %sum, %Y[0, 0] : tensor<8x64xf32> to memref<8x64xf32>
  }
  return
}

// CHECK-LABEL: @odd
func.func @odd(%A: memref<60x10xf16>, %B: memref<10x50xf16>, %C: memref<60x50xf32>) {
  tile.launch {
    %a = tile.load %A[0, 0] : memref<60x10xf16> to tensor<60x10xf16>
    %b = tile.load %B[0, 0] : memref<10x50xf16> to tensor<10x50xf16>
    %c = tile.load %C[0, 0] : memref<60x50xf32> to tensor<60x50xf32>
    // CHECK: tile.gemm {{.*}} : tensor<64x16xf16>, !tile.shared<16x56xf16> -> tensor<64x56xf32>
    // REMARK: :[[#@LINE+1]]:12: remark: repaired: M, N and K are padded to 64, 56 and 16; b passes through shared memory
    %sum = tile.gemm %a, %b, %c : tensor<60x10xf16>, tensor<10x50xf16> -> tensor<60x50xf32>
    tile.store %sum, %C[0, 0] : tensor<60x50xf32> to memref<60x50xf32>
  }
  return
}
