// Each tiling of a dynamic gemm is a kernel, but what they have in common is said once.
// RUN: tile-compile %s --bound 0.0=1..512 -o %t.ptx 2>&1 | FileCheck %s --implicit-check-not=remark:
// RUN: FileCheck %s --check-prefix=PTX < %t.ptx
// CHECK: remark: multiplied without tensor cores
// PTX-COUNT-4: .entry

func.func @matmul(%A: memref<?x512xf32>, %B: memref<512x512xf32>, %C: memref<?x512xf32>) {
  linalg.matmul ins(%A, %B : memref<?x512xf32>, memref<512x512xf32>) outs(%C : memref<?x512xf32>)
  return
}
