// RUN: tile-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<8xf32>) {
  // expected-error @below {{needs a combiner that takes}}
  %r = tile.scan %x dim 0 : tensor<8xf32> combine (%a: f32) {
    tile.yield %a : f32
  }
  return
}

// -----
func.func @f(%x: tensor<8xf32>) {
  // expected-error @below {{needs a combiner that ends in a 'tile.yield' of}}
  %r = tile.scan %x dim 0 : tensor<8xf32> combine (%a: f32, %b: f32) {
    tile.yield %a, %b : f32, f32
  }
  return
}

// -----
func.func @f(%x: tensor<8xf32>) {
  // expected-error @below {{names dimension 1 of a tile of rank 1}}
  %r = tile.scan %x dim 1 : tensor<8xf32> combine (%a: f32, %b: f32) {
    tile.yield %a : f32
  }
  return
}

// -----
func.func @f(%x: tensor<8xf32>, %y: tensor<4xf32>) {
  // expected-error @below {{needs sources of one shape}}
  %r:2 = tile.fold %x, %y dim 0 : tensor<8xf32>, tensor<4xf32> to f32, f32
      combine (%a: f32, %b: f32, %c: f32, %d: f32) {
    tile.yield %a, %b : f32, f32
  }
  return
}

// -----
func.func @f(%x: tensor<4x8xf32>) {
  // expected-error @below {{only a source of rank 1 gives a scalar}}
  %r = tile.fold %x dim 1 : tensor<4x8xf32> to f32 combine (%a: f32, %b: f32) {
    tile.yield %a : f32
  }
  return
}

// -----
func.func @f(%x: tensor<4x8xf32>) {
  // expected-error @below {{without dimension 1 is}}
  %r = tile.fold %x dim 1 : tensor<4x8xf32> to tensor<8xf32> combine (%a: f32, %b: f32) {
    tile.yield %a : f32
  }
  return
}

// -----
func.func @f(%x: tensor<8xf32>) {
  // expected-error @below {{gives}}
  %r = tile.interleave %x, %x dim 0 : tensor<8xf32> to tensor<8xf32>
  return
}

// -----
func.func @f(%x: tensor<8xi8>, %m: memref<8xi8>) {
  // expected-error @below {{cannot update 'i8' atomically}}
  tile.atomic max %x, %m[0] : tensor<8xi8> to memref<8xi8>
  return
}

// -----
func.func @f(%x: tensor<8xf32>, %m: memref<8xf32>) {
  // expected-error @below {{gives old values of}}
  %r = tile.atomic add %x, %m[0] : tensor<8xf32> to memref<8xf32> -> tensor<4xf32>
  return
}

// -----
func.func @f() {
  // expected-error @below {{needs a positive step, and a positive number of parts}}
  tile.split (%b, %e) = 0 to 8 step 1 parts 0 {
  }
  return
}

// -----
func.func @f(%x: f32) {
  %r = tile.split (%b, %e) = 0 to 8 step 1 parts 2 -> (f32) {
    tile.yield %x : f32
  }
  // expected-error @below {{expected 'combine'}}
  return
}

// -----
func.func @f(%x: f32, %m: memref<f32>) {
  %r = tile.split (%b, %e) = 0 to 8 step 1 parts 2 -> (f32) {
    tile.yield %x : f32
  } combine (%a: f32, %b: f32) {
  // expected-error @below {{touches memory, which a combiner may not}}
    %v = memref.load %m[] : memref<f32>
    tile.yield %v : f32
  }
  return
}

// -----
func.func @f(%m: memref<8x8xf32>, %s: !tile.shared<4x8xf32>, %r: tensor<3xi32>) {
  // expected-error @below {{rows}}
  tile.copy %m[0, 0] rows(%r : tensor<3xi32>), %s : memref<8x8xf32> to !tile.shared<4x8xf32>
  return
}

// -----
func.func @f(%a: tensor<8x8xi4>, %b: tensor<8x8xf32>) {
  // expected-error @below {{cannot multiply 'i4' by 'f32'}}
  %r = tile.gemm %a, %b, %b : tensor<8x8xi4>, tensor<8x8xf32> -> tensor<8x8xf32>
  return
}

// -----
// expected-error @below {{has the choice true, but is an integer}}
tile.param @rows = 1 choices [true]

// -----
func.func @f() {
  // expected-error @below {{has a value that is no}}
  %c = tile.constant 0.5 : i32
  return
}

// -----
func.func @f() {
  // expected-error @below {{to be a private function}}
  tile.call @f() : () -> ()
  return
}
