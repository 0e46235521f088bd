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

// The host works out each tiling's cost from M and the device, and launches the cheapest. They all share one fallback.
// CHECK-LABEL: func @unknown
// CHECK: tile.describe_device
// CHECK: arith.cmpf olt
// CHECK: %[[RAN:.+]] = scf.index_switch
// CHECK-COUNT-8: tile.launch {{.*}}tile.aligned = true
// CHECK: scf.if %[[RAN]] {
// CHECK: } else {
// CHECK: tile.launch {{.*}}tile.aligned = false
// CHECK-NOT: tile.launch
func.func @unknown(%A: memref<?x4096xf16>, %B: memref<4096x4096xf16>, %C: memref<?x4096xf16>) {
  // expected-remark @below {{as the sizes of each call suit}}
  linalg.matmul ins(%A, %B : memref<?x4096xf16>, memref<4096x4096xf16>) outs(%C : memref<?x4096xf16>)
  return
}

// CHECK-LABEL: func @bounded
// CHECK: cf.assert %{{.+}}, "dimension 0 of argument 0 of bounded must be from 1 to 8"
// CHECK-NOT: tile.describe_device
// CHECK: tile.launch {{.*}} step ({{[0-9]+}}, 8)
func.func @bounded(%A: memref<?x4096xf16> {tile.bounds = [{dim = 0, min = 1, max = 8}]},
                   %B: memref<4096x4096xf16>, %C: memref<?x4096xf16>) {
  // expected-remark @below {{tiled as 8x}}
  linalg.matmul ins(%A, %B : memref<?x4096xf16>, memref<4096x4096xf16>) outs(%C : memref<?x4096xf16>)
  return
}

}
