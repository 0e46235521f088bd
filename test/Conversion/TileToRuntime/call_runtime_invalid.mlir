// RUN: tile-opt %s --tile-call-runtime --split-input-file --verify-diagnostics

func.func @too_early() {
  // expected-error @+1 {{is not in an outlined kernel}}
  tile.launch {
  }
  return
}

// -----

gpu.module @kernels attributes {tile.kernels} {
  gpu.func @idle() kernel {
    gpu.return
  }
}
func.func @kernel_not_lowered(%n: index) {
  // expected-error @+1 {{needs a kernel that --tile-lower-kernels has lowered}}
  tile.launch_kernel @kernels::@idle clusters %n {threads = 32, cluster_size = 1, shared_bytes = 0}
  return
}

// -----

func.func @box_of_another_rank(%n: index, %on: i1) {
  // expected-error @+1 {{does not describe a map that TMA takes}}
  %map = tile.tensor_map %n sizes [%n] strides [] if %on
      {element_type = f32, box = array<i64: 32, 32>, swizzle = 0}
  return
}

// -----

// expected-error @+1 {{'tileRequire' is the name of a library function that the program needs}}
func.func @tileRequire(%ok: i1) {
  // expected-note @+1 {{needed here}}
  tile.require %ok, "no"
  return
}
