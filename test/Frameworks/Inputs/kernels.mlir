// Functions with every kind of parameter, for callers in Python.

// Two products, with a temporary between them.
!m = tensor<?x64xf32>
!w = tensor<64x64xf32>
func.func @chain(%x: !m {tile.name = "x"}, %w: !w {tile.name = "w"}) -> !m {
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%x : !m) -> !m
  %once = linalg.matmul ins(%x, %w : !m, !w) outs(%zeros : !m) -> !m
  %twice = linalg.matmul ins(%once, %w : !m, !w) outs(%zeros : !m) -> !m
  return %twice : !m
}

// Stores each scalar as an f64.
func.func @scalars(%out: memref<7xf64>, %flag: i1, %small: i8 {tile.name = "small"}, %count: index,
                   %half: f16, %brain: bf16, %single: f32, %double: f64) {
  %a = arith.uitofp %flag : i1 to f64
  %b = arith.sitofp %small : i8 to f64
  %wide = arith.index_cast %count : index to i64
  %c = arith.sitofp %wide : i64 to f64
  %d = arith.extf %half : f16 to f64
  %e = arith.extf %brain : bf16 to f64
  %f = arith.extf %single : f32 to f64
  %values = memref.alloca() : memref<7xf64>
  affine.store %a, %values[0] : memref<7xf64>
  affine.store %b, %values[1] : memref<7xf64>
  affine.store %c, %values[2] : memref<7xf64>
  affine.store %d, %values[3] : memref<7xf64>
  affine.store %e, %values[4] : memref<7xf64>
  affine.store %f, %values[5] : memref<7xf64>
  affine.store %double, %values[6] : memref<7xf64>
  memref.copy %values, %out : memref<7xf64> to memref<7xf64>
  return
}

!strided = memref<?xf32, strided<[?], offset: ?>>
func.func @twice(%x: !strided, %y: memref<?xf32>) {
  linalg.add ins(%x, %x : !strided, !strided) outs(%y : memref<?xf32>)
  return
}

func.func @bytes(%x: tensor<4xui8>) -> tensor<4xui8> {
  return %x : tensor<4xui8>
}
