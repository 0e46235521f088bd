// RUN: tile-opt %s --tile-lower-kernels --split-input-file --verify-diagnostics

gpu.module @kernels attributes {tile.kernels} {
  gpu.func @wide(%x: f80) kernel {
    // expected-error @+1 {{works on an unsupported type}}
    %y = arith.addf %x, %x : f80
    gpu.return
  }
}

// -----

gpu.module @kernels attributes {tile.kernels} {
  gpu.func @rounding(%x: f32) kernel {
    // expected-error @+1 {{has a rounding mode that is not supported here}}
    %y = arith.truncf %x toward_zero : f32 to f8E4M3FN
    gpu.return
  }
}

// -----

gpu.module @kernels attributes {tile.kernels} {
  gpu.func @complex(%x: f32) kernel {
    // expected-error @+1 {{'complex.create' cannot be compiled here}}
    %z = complex.create %x, %x : complex<f32>
    gpu.return
  }
}
