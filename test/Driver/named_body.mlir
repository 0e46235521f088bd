// Upstream builds an invalid body for these types. The error still has a line.
// RUN: not tile-compile %s 2>&1 | FileCheck %s

func.func @product(%A: memref<8x8xf16>, %C: memref<8x8xbf16>) {
  // CHECK: named_body.mlir:[[@LINE+1]]:3: error: 'arith.addf' op requires the same type
  linalg.matmul ins(%A, %A : memref<8x8xf16>, memref<8x8xf16>) outs(%C : memref<8x8xbf16>)
  return
}
