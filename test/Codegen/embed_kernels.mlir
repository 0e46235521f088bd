// RUN: %no_toolkit tile-opt %s --tile-to-nvvm --tile-embed-kernels --tile-embed-kernels \
// RUN:   | FileCheck %s --implicit-check-not=@ours

// CHECK: llvm.mlir.global private constant @[[PTX:.+]]("{{.*}}.entry idle_kernel
// CHECK: llvm.mlir.global private @tile.module()
// CHECK:   llvm.mlir.addressof @[[PTX]]
gpu.module @ours attributes {tile.kernels} {
  gpu.func @idle() kernel {
    gpu.return
  }
}

// CHECK: gpu.module @theirs
gpu.module @theirs {
}

func.func @launch(%n: index) {
  tile.launch_kernel @ours::@idle clusters %n {threads = 32, cluster_size = 1, shared_bytes = 0}
  return
}
