// RUN: not tile-compile %s -o %t.o 2>&1 | FileCheck %s

!v = memref<4xcomplex<f32>>
func.func @add(%X: !v, %Y: !v) {
  // CHECK: host_error.mlir:[[@LINE+2]]:3: warning: 'linalg.add' stays on the host
  // CHECK: host_error.mlir:[[@LINE+1]]:3: error: 'complex.add' cannot be compiled
  linalg.add ins(%X, %X : !v, !v) outs(%Y : !v)
  return
}
