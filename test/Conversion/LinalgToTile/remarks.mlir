// RUN: tile-opt %s --linalg-to-tile --verify-diagnostics -o /dev/null

func.func @vector(%A: memref<64x64xf16>, %X: memref<64xf16>, %Y: memref<64xf32>) {
  // expected-remark @below {{multiplied without tensor cores: it is no product of two matrices}}
  // expected-remark @below {{this op became no 'tile.gemm', so 'tile.splits' goes unused}}
  linalg.matvec {tile.splits = 2} ins(%A, %X : memref<64x64xf16>, memref<64xf16>) outs(%Y : memref<64xf32>)
  return
}

func.func @shorts(%A: memref<64x64xi16>, %C: memref<64x64xi32>) {
  // expected-remark @below {{multiplied without tensor cores: they cannot sum products of i16 and i16 in i32}}
  linalg.matmul ins(%A, %A : memref<64x64xi16>, memref<64x64xi16>) outs(%C : memref<64x64xi32>)
  return
}

func.func @in_order(%X: memref<4x100xf32>, %Y: memref<4xf32>) {
  // expected-remark @below {{each result is reduced by one thread, in order}}
  linalg.reduce { arith.mulf } ins(%X : memref<4x100xf32>) outs(%Y : memref<4xf32>) dimensions = [1]
  return
}

func.func @asserts(%X: memref<8xi1>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%X : memref<8xi1>) {
  ^bb0(%x: i1):
    // expected-remark @below {{this assertion is not checked}}
    cf.assert %x, "false"
    linalg.yield
  }
  return
}
