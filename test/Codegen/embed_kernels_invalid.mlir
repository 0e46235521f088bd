// RUN: tile-opt %s --tile-embed-kernels --split-input-file --verify-diagnostics

gpu.module @kernels attributes {tile.kernels} {
  // expected-error @+1 {{the kernel is not lowered; run --tile-to-nvvm first}}
  gpu.func @idle() kernel {
    gpu.return
  }
}

// -----

gpu.module @kernels attributes {tile.kernels} {
  // expected-error @+1 {{a kernel calls 'elsewhere', which is not defined}}
  llvm.func @elsewhere()
  llvm.func @caller() attributes {nvvm.kernel} {
    llvm.call @elsewhere() : () -> ()
    llvm.return
  }
}
