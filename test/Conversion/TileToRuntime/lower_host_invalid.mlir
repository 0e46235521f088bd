// RUN: tile-opt %s --tile-lower-host=whole-program --split-input-file --verify-diagnostics

func.func @complex(%x: f32, %out: memref<complex<f32>>) {
  // expected-error @+1 {{'complex.create' cannot be compiled here}}
  %z = complex.create %x, %x : complex<f32>
  memref.store %z, %out[] : memref<complex<f32>>
  return
}

// -----

func.func @rounding(%x: f32) -> f16 {
  // expected-error @+1 {{has a rounding mode that is not supported here}}
  %y = arith.truncf %x upward : f32 to f16
  return %y : f16
}
