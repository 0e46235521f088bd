// RUN: tile-opt %s --linalg-to-tile --verify-diagnostics | FileCheck %s
// RUN: tile-opt %s --linalg-to-tile=sms=32 2>&1 | FileCheck %s --check-prefix=SMALL

module attributes {tile.explain} {

// CHECK-LABEL: func @known
// CHECK-NOT: scf.if
// CHECK: to (1024, 1024) step (64, 128)
// SMALL: to (1024, 1024) step (128, 256)
func.func @known(%A: memref<1024x1024xf16>, %B: memref<1024x1024xf16>, %C: memref<1024x1024xf16>) {
  // expected-remark @below {{tiled as 64x128x64}}
  linalg.matmul ins(%A, %B : memref<1024x1024xf16>, memref<1024x1024xf16>) outs(%C : memref<1024x1024xf16>)
  return
}

// The host works out each tiling's cost from M, and launches the cheapest.
// CHECK-LABEL: func @unknown
// CHECK: %[[M:.+]] = memref.dim %arg0
// CHECK: arith.addi %[[M]]
// CHECK: arith.minui %[[FIRST:[0-9]+]],
// CHECK: %[[BEST:.+]] = arith.cmpi eq, %[[FIRST]],
// CHECK: scf.if %[[BEST]] {
// CHECK: tile.launch
// CHECK: } else {
// CHECK: tile.launch
func.func @unknown(%A: memref<?x4096xf16>, %B: memref<4096x4096xf16>, %C: memref<?x4096xf16>) {
  // expected-remark @below {{as the sizes of each call suit}}
  linalg.matmul ins(%A, %B : memref<?x4096xf16>, memref<4096x4096xf16>) outs(%C : memref<?x4096xf16>)
  return
}

}
