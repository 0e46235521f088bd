// RUN: tile-opt %s --split-input-file --verify-diagnostics

func.func @rank(%a: !tile.shared<8xf16>, %b: !tile.shared<8x8xf16>, %c: tensor<8x8xf32>) {
  // expected-error @below {{needs tiles of rank 2}}
  %r = tile.gemm %a, %b, %c : !tile.shared<8xf16>, !tile.shared<8x8xf16> -> tensor<8x8xf32>
  return
}

// -----
func.func @depth(%a: !tile.shared<8x16xf16>, %b: !tile.shared<8x16xf16>, %c: tensor<8x8xf32>) {
  // expected-error @below {{has K = 16 in a, but K = 8 in b; check 'transpose_a' and 'transpose_b'}}
  %r = tile.gemm %a, %b, %c : !tile.shared<8x16xf16>, !tile.shared<8x16xf16> -> tensor<8x8xf32>
  return
}

// -----
func.func @product(%a: !tile.shared<8x16xf16>, %b: !tile.shared<16x4xf16>, %c: tensor<8x8xf32>) {
  // expected-error @below {{gives a product of 8x4, but its accumulator is}}
  %r = tile.gemm %a, %b, %c : !tile.shared<8x16xf16>, !tile.shared<16x4xf16> -> tensor<8x8xf32>
  return
}

// -----
func.func @mixed(%a: !tile.shared<8x8xf16>, %b: !tile.shared<8x8xbf16>, %c: tensor<8x8xf32>) {
  // expected-error @below {{cannot multiply 'f16' by 'bf16'; convert one of them first}}
  %r = tile.gemm %a, %b, %c : !tile.shared<8x8xf16>, !tile.shared<8x8xbf16> -> tensor<8x8xf32>
  return
}

// -----
func.func @narrow_sum(%a: !tile.shared<8x8xbf16>, %b: !tile.shared<8x8xbf16>, %c: tensor<8x8xf16>) {
  // expected-error @below {{cannot sum products of 'bf16' in 'f16'}}
  %r = tile.gemm %a, %b, %c : !tile.shared<8x8xbf16>, !tile.shared<8x8xbf16> -> tensor<8x8xf16>
  return
}

// -----
func.func @tf32(%a: !tile.shared<8x8xf16>, %b: !tile.shared<8x8xf16>, %c: tensor<8x8xf32>) {
  // expected-error @below {{takes 'tf32' only for f32 operands}}
  %r = tile.gemm %a, %b, %c {tf32} : !tile.shared<8x8xf16>, !tile.shared<8x8xf16> -> tensor<8x8xf32>
  return
}

// -----
func.func @fast(%a: !tile.shared<8x8xf16>, %b: !tile.shared<8x8xf16>, %c: tensor<8x8xf32>) {
  // expected-error @below {{takes 'fast_accumulate' only for fp8 operands}}
  %r = tile.gemm %a, %b, %c {fast_accumulate} : !tile.shared<8x8xf16>, !tile.shared<8x8xf16> -> tensor<8x8xf32>
  return
}

// -----
func.func @misspelt(%a: !tile.shared<8x8xf16>, %b: !tile.shared<8x8xf16>, %c: tensor<8x8xf32>) {
  // expected-error @below {{has no attribute 'trans_b'; it takes}}
  %r = tile.gemm %a, %b, %c {trans_b} : !tile.shared<8x8xf16>, !tile.shared<8x8xf16> -> tensor<8x8xf32>
  return
}

// -----
func.func @reduce_dim(%x: tensor<4x8xf32>) {
  // expected-error @below {{names dimension 2 of a tile of rank 2}}
  %r = tile.reduce add %x dim 2 : tensor<4x8xf32> to tensor<4xf32>
  return
}

// -----
func.func @reduce_shape(%x: tensor<4x8xf32>) {
  // expected-error @below {{without dimension 0 is 'tensor<8xf32>'}}
  %r = tile.reduce add %x dim 0 : tensor<4x8xf32> to tensor<4xf32>
  return
}

// -----
func.func @reduce_bits(%x: tensor<4x8xi1>) {
  // expected-error @below {{cannot reduce 'i1'; extend it first}}
  %r = tile.reduce max %x dim 1 : tensor<4x8xi1> to tensor<4xi1>
  return
}

// -----
func.func @broadcast(%x: tensor<4xf32>) {
  // expected-error @below {{without dimension 0 is 'tensor<8xf32>'}}
  %r = tile.broadcast %x dim 0 : tensor<4xf32> to tensor<4x8xf32>
  return
}

// -----
func.func @iota() {
  // expected-error @below {{gives integers; convert them with 'arith.sitofp'}}
  %r = tile.iota dim 0 : tensor<8xf32>
  return
}

// -----
func.func @dynamic() {
  // expected-error @below {{must be a tensor of static shape}}
  %r = tile.iota dim 0 : tensor<?xi32>
  return
}

// -----
func.func @permutation(%x: tensor<4x8xf32>) {
  // expected-error @below {{needs a permutation of the 2 dimensions}}
  %r = tile.transpose %x [1, 1] : tensor<4x8xf32> to tensor<8x4xf32>
  return
}

// -----
func.func @transposed(%x: tensor<4x8xf32>) {
  // expected-error @below {{gives 'tensor<8x4xf32>', not 'tensor<4x8xf32>'}}
  %r = tile.transpose %x [1, 0] : tensor<4x8xf32> to tensor<4x8xf32>
  return
}

// -----
func.func @elements(%x: tensor<4x8xf32>) {
  // expected-error @below {{must keep the storage, the element type and the number of elements}}
  %r = tile.reshape %x : tensor<4x8xf32> to tensor<33xf32>
  return
}

// -----
func.func @storage(%x: tensor<4x8xf32>) {
  // expected-error @below {{must keep the storage}}
  %r = tile.reshape %x : tensor<4x8xf32> to !tile.shared<32xf32>
  return
}
