// RUN: %no_toolkit not tile-compile %s 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: %if ptxas %{ tile-compile %s | FileCheck %s --implicit-check-not=.func --implicit-check-not=call %}

// Even the slow path of a sine is inlined, since a call would serialise wgmma.
// CHECK: .entry sine_kernel
gpu.module @kernels attributes {tile.kernels} {
  gpu.func @sine(%x: f64, %out: !llvm.ptr<1>) kernel {
    // MISSING: libdevice.mlir:[[@LINE+1]]:10: error: this needs __nv_sin from libdevice, which was not found; install CUDA Toolkit
    %y = math.sin %x : f64
    llvm.store %y, %out : f64, !llvm.ptr<1>
    gpu.return
  }
}
