// Indices of 64 bits beside the accumulator must not make the compiler refuse the tile that it chose.
// RUN: tile-compile %s -o %t.ptx
// RUN: FileCheck %s --input-file=%t.ptx
// CHECK: wgmma.mma_async

!scores = memref<2048x2048xf32>
func.func @scores(%Q: memref<2048x128xbf16>, %K: memref<128x2048xbf16>, %S: !scores) {
  %zero = arith.constant 0.0 : f32
  %low = arith.constant -1.0e30 : f32
  linalg.fill ins(%zero : f32) outs(%S : !scores)
  linalg.matmul ins(%Q, %K : memref<2048x128xbf16>, memref<128x2048xbf16>) outs(%S : !scores)
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%S : !scores) {
  ^bb0(%s: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %mixed = arith.xori %i, %j : index
    %keep = arith.cmpi sge, %mixed, %j : index
    %r = arith.select %keep, %s, %low : f32
    linalg.yield %r : f32
  }
  return
}
