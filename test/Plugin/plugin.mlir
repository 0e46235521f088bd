// DEFINE: %{opt} = mlir-opt --load-dialect-plugin=%libdir/TilePlugin.so

// The plugin gives what tile-opt gives.
// RUN: tile-opt %kernels/matmul.mlir --tile-lower-tma -o %t.mlir
// RUN: %{opt} --load-pass-plugin=%libdir/TilePlugin.so %kernels/matmul.mlir \
// RUN:   --pass-pipeline='builtin.module(tile-lower-tma)' | diff - %t.mlir
// RUN: grep nvgpu.tma.async.load %t.mlir

// It runs among upstream's passes, and leaves other people's code alone.
// RUN: %{opt} %s --emit-bytecode | %{opt} \
// RUN:   --pass-pipeline='builtin.module(inline,cse,linalg-to-tile,canonicalize,tile-to-nvvm{arch=sm_90a},canonicalize,symbol-dce)' \
// RUN:   | FileCheck %s
// RUN: %{opt} %source/test/Models/Inputs/torch_bert_bf16/linalg.mlir -o /dev/null \
// RUN:   --pass-pipeline='builtin.module(tensors-to-tile{entry-name=bert},canonicalize,tile-to-nvvm,canonicalize)'
// RUN: not %{opt} %s --pass-pipeline='builtin.module(linalg-to-tile,tile-to-nvvm{arch=sm_100})' 2>&1 | FileCheck %s --check-prefix=ARCH
// ARCH: error: cannot compile for 'sm_100'; use sm_90a or sm_80

module attributes {gpu.container_module} {
  // CHECK:      gpu.module @theirs {
  // CHECK-NEXT:   gpu.func @idle() kernel {
  gpu.module @theirs {
    gpu.func @idle() kernel {
      gpu.return
    }
  }

  // CHECK:      func.func @foreign(%[[N:.+]]: index) -> memref<?xf32> {
  // CHECK-NEXT:   gpu.launch_func @theirs::@idle
  // CHECK-NEXT:   memref.alloc(%[[N]])
  func.func @foreign(%n: index) -> memref<?xf32> {
    gpu.launch_func @theirs::@idle blocks in (%n, %n, %n) threads in (%n, %n, %n)
    %a = memref.alloc(%n) : memref<?xf32>
    return %a : memref<?xf32>
  }

  // CHECK:         llvm.func @twice(
  // CHECK-COUNT-2:   llvm.call @tileLaunch
  func.func @twice(%A: memref<64x64xf16>, %B: memref<64x64xf16>, %C: memref<64x64xf32>) {
    tile.launch {
      %a = tile.load %A[0, 0] : memref<64x64xf16> to tensor<64x64xf16>
      tile.store %a, %B[0, 0] : tensor<64x64xf16> to memref<64x64xf16>
    }
    linalg.matmul ins(%A, %B : memref<64x64xf16>, memref<64x64xf16>) outs(%C : memref<64x64xf32>)
    return
  }
}
