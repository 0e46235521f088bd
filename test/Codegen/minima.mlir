// ptxas unrolls this loop, and would then turn a difference round. Only a GPU shows that in the values.
// RUN: tile-compile %s | FileCheck %s
// RUN: %check %s --integers --entry edge --arg _ --arg 1x1

// LLVM's back end makes a minimum of the tests of two edges.
// CHECK:      sub.s32 %[[ROWS:r[0-9]+]],
// CHECK:      sub.s32 %[[LEFT:r[0-9]+]],
// CHECK:      mov.u32 %[[ZERO:.+]], %ctaid.z;
// CHECK-NEXT: xor.b32 %[[A:.+]], %[[ROWS]], %[[ZERO]];
// CHECK-NEXT: xor.b32 %[[B:.+]], %[[LEFT]], %[[ZERO]];
// CHECK-NEXT: min.s32 %{{.+}}, %[[A]], %[[B]];
func.func @edge(%X: memref<1x10237xf16>, %Y: memref<?x1xf32>) {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %Y, %c0 : memref<?x1xf32>
  tile.launch (%m) to (%rows) step (1) attributes {threads = 512} {
    %zero = arith.constant dense<0.0> : tensor<1xf32>
    %total = tile.pipeline %n = 0 to 10237 step 2048 iter_args(%sum = %zero) -> (tensor<1xf32>) {
      %x = tile.load %X[%m, %n] until [3, 5118] : memref<1x10237xf16> to tensor<1x2048xf16>
      %wide = arith.extf %x : tensor<1x2048xf16> to tensor<1x2048xf32>
      %part = tile.reduce add %wide dim 1 : tensor<1x2048xf32> to tensor<1xf32>
      %next = arith.addf %sum, %part : tensor<1xf32>
      tile.yield %next : tensor<1xf32>
    }
    tile.store %total, %Y[%m, 0] : tensor<1xf32> to memref<?x1xf32>
  }
  return
}

// A clamp at zero is one instruction, and is fused too.
// RUN: %check %s --integers --entry clamp
// CHECK-LABEL: .entry clamp_kernel
// CHECK:       xor.b32 %[[KEPT:kept.]],
// CHECK-NEXT:  min.relu.s32 {{.*}}%[[KEPT]]
func.func @clamp(%X: memref<2x128xi32>, %Y: memref<300x128xi32>) {
  tile.launch {
    %x = tile.load %X[0, 0] : memref<2x128xi32> to tensor<128xi32>
    %most = tile.load %X[1, 0] : memref<2x128xi32> to tensor<128xi32>
    %zero = arith.constant dense<0> : tensor<128xi32>
    tile.pipeline %i = 0 to 300 step 1 {
      %number = arith.index_cast %i : index to i32
      %square = arith.muli %number, %number : i32
      %all = tensor.splat %square : tensor<128xi32>
      %left = arith.subi %all, %x : tensor<128xi32>
      %low = arith.minsi %left, %most : tensor<128xi32>
      %y = arith.maxsi %low, %zero : tensor<128xi32>
      tile.store %y, %Y[%i, 0] : tensor<128xi32> to memref<300x128xi32>
    }
  }
  return
}
