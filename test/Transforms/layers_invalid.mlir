// RUN: tile-opt %s --split-input-file --verify-diagnostics --tile-form-kernels

func.func @f(%W: memref<8x16xi4>, %k: index) {
  tile.launch {
    // expected-error @below {{an offset or an edge must be known to be even}}
    %w = tile.load %W[0, %k] : memref<8x16xi4> to tensor<8x8xi4>
  }
  return
}

// -----
func.func @f(%W: memref<8x16xi4>) {
  tile.launch {
    // expected-error @below {{moves only if its rows have an even length}}
    %w = tile.load %W[0, 0] : memref<8x16xi4> to tensor<8x7xi4>
  }
  return
}

// -----
func.func @f(%S: memref<8xf8E8M0FNU>) {
  tile.launch {
    %s = tile.load %S[0] : memref<8xf8E8M0FNU> to tensor<8xf8E8M0FNU>
    // expected-error @below {{cannot compute with 'f8E8M0FNU'}}
    %t = arith.mulf %s, %s : tensor<8xf8E8M0FNU>
  }
  return
}

// -----
func.func @f(%X: memref<8xf32>, %n: index) {
  tile.launch {
    %x = tile.load %X[0] : memref<8xf32> to tensor<8xf32>
    // expected-error @below {{needs sizes and strides that are positive constants}}
    %y = tensor.extract_slice %x[0] [2] [%n] : tensor<8xf32> to tensor<2xf32>
    tile.store %y, %X[0] : tensor<2xf32> to memref<8xf32>
  }
  return
}
