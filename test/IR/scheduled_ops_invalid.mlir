// RUN: tile-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{needs 'threads', a multiple of 32}}
tile.kernel laid_out {
^bb0:
}

// -----
// expected-error @below {{has 1152 threads, but a block has at most 1024}}
tile.kernel sequential attributes {threads = 1024, helper_threads = 128} {
^bb0:
}

// -----
// expected-error @below {{expects parent op 'tile.kernel'}}
%ring = tile.ring depth 2

// -----
func.func @opened(%future: !tile.future<tensor<64x8xf32>>) {
  // expected-error @below {{must give the tile of each future}}
  %r = "tile.await"(%future) {pending = 0} : (!tile.future<tensor<64x8xf32>>) -> tensor<64x8xf16>
  return
}

// -----
// Reading a gemm's result early is a type error.
func.func @early(%future: !tile.future<tensor<64x8xf32>>) {
  // expected-error @below {{expected builtin.tensor, but found '!tile.future}}
  %r = tile.reduce add %future dim 1 : !tile.future<tensor<64x8xf32>> to tensor<64xf32>
  return
}

// -----
func.func @narrow(%value: tensor<8xf16>, %inbox: !tile.shared<8xf16>) {
  // expected-error @below {{of one element type of at least 32 bits}}
  tile.send %value, %inbox : tensor<8xf16> to !tile.shared<8xf16>
  return
}

// -----
func.func @wide_relay(%from: !tile.shared<32x32xf16>, %to: !tile.shared<32x32xf16>) {
  tile.kernel sequential {
    // expected-error @below {{needs two matrices of one shape and one type of byte}}
    tile.relay %from, %to : !tile.shared<32x32xf16> to !tile.shared<32x32xf16>
  }
  return
}
