// RUN: tile-opt %s --tile-place-buffers --split-input-file --verify-diagnostics

func.func @load(%a: memref<32xf32>, %i: index) -> f32 {
  %view = memref.cast %a : memref<32xf32> to memref<?xf32>
  tile.launch {
    // expected-note @+1 {{the device uses the memref here}}
    %v = tile.load %a[0] : memref<32xf32> to tensor<32xf32>
  }
  // expected-error @+1 {{'memref.load' would touch device memory from the host; move it into a launch}}
  %x = memref.load %view[%i] : memref<?xf32>
  return %x : f32
}

// -----

func.func @linalg(%a: memref<32xf32>, %b: memref<32xf32>) {
  // expected-error @+1 {{'linalg.exp' would touch device memory from the host; write it as a 'tile.launch'}}
  linalg.exp ins(%a : memref<32xf32>) outs(%b : memref<32xf32>)
  tile.launch {
    // expected-note @+1 {{here}}
    %v = tile.load %b[0] : memref<32xf32> to tensor<32xf32>
  }
  return
}

// -----

func.func @stack() {
  // expected-error @+1 {{'memref.alloca' gives host memory, which a launch cannot use}}
  %a = memref.alloca() : memref<32xf32>
  tile.launch {
    // expected-note @+1 {{here}}
    %v = tile.load %a[0] : memref<32xf32> to tensor<32xf32>
  }
  return
}

// -----

func.func @layout() {
  // expected-error @+1 {{device memory must be allocated with the identity layout}}
  %a = memref.alloc() : memref<32xf32, strided<[2]>>
  tile.launch {
    %v = tile.load %a[0] : memref<32xf32, strided<[2]>> to tensor<32xf32>
  }
  return
}
