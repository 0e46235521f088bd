// RUN: tile-opt %s --linalg-to-tile=sizes=128,128,32 --cse --verify-diagnostics | FileCheck %s

// Only the operand with odd rows is copied, into rows of whole lines.
// CHECK-LABEL: func @odd_rows
// CHECK: %[[COPY:.+]] = memref.reinterpret_cast %alloc {{.*}} sizes: [512, 259], strides: [320, 1]
// CHECK: tile.store %{{.+}}, %[[COPY]][
// CHECK: tile.copy %[[COPY]][
// CHECK-NEXT: tile.copy %arg1[
func.func @odd_rows(%A: memref<512x259xbf16>, %B: memref<259x512xbf16>, %C: memref<512x512xf32>) {
  // expected-remark @below {{the left operand is first copied into rows that TMA can take}}
  linalg.matmul ins(%A, %B : memref<512x259xbf16>, memref<259x512xbf16>) outs(%C : memref<512x512xf32>)
  return
}

// CHECK-LABEL: func @too_small_to_gain
// CHECK-NOT: memref.alloc
// CHECK: tile.copy %arg0[
func.func @too_small_to_gain(%A: memref<64x259xbf16>, %B: memref<259x64xbf16>, %C: memref<64x64xf32>) {
  linalg.matmul ins(%A, %B : memref<64x259xbf16>, memref<259x64xbf16>) outs(%C : memref<64x64xf32>)
  return
}

// One gemm reads either the argument or its copy.
// CHECK-LABEL: func @maybe_odd_rows
// CHECK: %[[COPY:.+]] = memref.alloc(
// CHECK: scf.if %[[ODD:[0-9]+]] {
// CHECK: tile.launch {{.*}}tile.aligned = false
// CHECK: %[[EITHER:.+]] = arith.select %[[ODD]], {{.*}} : memref<?xbf16
// CHECK: %[[ROWS:.+]] = memref.reinterpret_cast %[[EITHER]]
// CHECK: tile.copy %[[ROWS]][
// CHECK-NEXT: tile.copy %arg1[
// CHECK: memref.dealloc %[[COPY]]
func.func @maybe_odd_rows(%A: memref<512x?xbf16>, %B: memref<?x512xbf16>, %C: memref<512x512xf32>) {
  linalg.matmul ins(%A, %B : memref<512x?xbf16>, memref<?x512xbf16>) outs(%C : memref<512x512xf32>)
  return
}

// Three planes of each operand make one sum of three times the trips.
// CHECK-LABEL: func @three_products
// CHECK: %[[A:.+]] = memref.alloc() : memref<3x128x64xf32>
// CHECK: %[[B:.+]] = memref.alloc() : memref<3x128x64xf32>
// CHECK: tile.pipeline %{{.+}} = 0 to 6 step 1
// CHECK: tile.copy %[[A]][
// CHECK: tile.copy %[[B]][
// CHECK: tile.gemm {{.*}} {tf32, transpose_b}
func.func @three_products(%A: memref<128x64xf32>, %B: memref<64x128xf32>, %C: memref<128x128xf32>) {
  linalg.matmul {tile.tf32x3} ins(%A, %B : memref<128x64xf32>, memref<64x128xf32>) outs(%C : memref<128x128xf32>)
  return
}

// Seven taps of three channels, each padded to four, fill a trip.
// CHECK-LABEL: func @few_channels
// CHECK: %[[ROWS:.+]] = memref.alloc() : memref<2x23x10x32xbf16>
// CHECK: tile.pipeline %{{.+}} = 0 to 7 step 1
// CHECK: tile.copy %[[ROWS]][{{.*}}<filter = [7, 1], strides = [2, 1]
func.func @few_channels(%X: memref<2x23x25x3xbf16>, %W: memref<7x7x3x16xbf16>, %Y: memref<2x9x10x16xf32>) {
  linalg.conv_2d_nhwc_hwcf {strides = dense<2> : tensor<2xi64>}
      ins(%X, %W : memref<2x23x25x3xbf16>, memref<7x7x3x16xbf16>) outs(%Y : memref<2x9x10x16xf32>)
  return
}

// Seven neighbours take nine loads of the image, three of the filter, and their own old values.
// CHECK-LABEL: func @strips
// CHECK-NOT: scf.for
// CHECK-COUNT-19: tile.load
// CHECK-NOT: tile.load
// CHECK-COUNT-7: tile.store
func.func @strips(%X: memref<2x16x64xf16>, %W: memref<3x64xf16>, %Y: memref<2x14x64xf16>) {
  // expected-remark @below {{multiplied without tensor cores}}
  linalg.depthwise_conv_1d_nwc_wc ins(%X, %W : memref<2x16x64xf16>, memref<3x64xf16>) outs(%Y : memref<2x14x64xf16>)
  return
}

// Read without its sign, a byte that was widened with one has more bits than bf16.
// CHECK-LABEL: func @signed_then_unsigned
// CHECK: arith.sitofp %{{.+}} : tensor<{{.+}}xi32> to tensor<{{.+}}xf32>
// CHECK: tile.gemm {{.*}}xf32>, !tile.shared<{{.+}}xf32>
func.func @signed_then_unsigned(%A: memref<128x64xi8>, %B: memref<64x128xbf16>, %C: memref<128x128xf32>) {
  linalg.generic {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>,
                                   affine_map<(m, n, k) -> (m, n)>],
                  iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%A, %B : memref<128x64xi8>, memref<64x128xbf16>) outs(%C : memref<128x128xf32>) {
  ^bb0(%a: i8, %b: bf16, %c: f32):
    %half = arith.extsi %a : i8 to i16
    %word = arith.extui %half : i16 to i32
    %x = arith.sitofp %word : i32 to f32
    %y = arith.extf %b : bf16 to f32
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %c, %product : f32
    linalg.yield %sum : f32
  }
  return
}
