// RUN: tile-opt %s --split-input-file --verify-diagnostics --tile-specialize

func.func @f() {
  // expected-error @below {{'rows' is no parameter}}
  %c = tile.constant rows : index
  return
}

// -----
tile.param @n = 7
func.func @f() {
  // expected-error @below {{with these parameters, 7 / 2 is no whole number}}
  %c = tile.constant n / 2 : index
  return
}

// -----
tile.param @n = 300
func.func @f() {
  // expected-error @below {{300 does not fit in 'i8'}}
  %c = tile.constant n : i8
  return
}

// -----
tile.param @n = 4611686018427387904
func.func @f() {
  // expected-error @below {{overflows}}
  %c = tile.constant n * n : index
  return
}

// -----
tile.param @n = 8
func.func @f(%x: f32) {
  %c = arith.constant 4 : index
  // expected-error @below {{needs a size of 8, as its type has}}
  %t = tensor.splat %x[%c] : tensor<?xf32, #tile.shape<n>>
  return
}

// -----
// expected-note @below {{declared here}}
func.func private @g(%x: tensor<?x?xf32, #tile.shape<n, n>>) {
  return
}
func.func @f(%x: tensor<4x8xf32>) {
  // expected-error @below {{where its function has}}
  tile.call @g(%x) : (tensor<4x8xf32>) -> ()
  return
}

// -----
// expected-error @below {{is a type, which callers depend on, and so can have no choices}}
tile.param @stored = bf16 choices [f16, bf16]

// -----
// expected-error @below {{which is no element type}}
tile.param @stored = tensor<4xf32>

// -----
tile.param @n = 8
// expected-error @below {{'n' is no type parameter}}
func.func @f(%x: memref<?xf32, #tile.shape<n of n>>) {
  return
}

// -----
tile.param @stored = bf16
func.func @f() {
  // expected-error @below {{'stored' is no number}}
  %n = tile.constant stored : index
  return
}
