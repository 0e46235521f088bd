// RUN: tile-opt %s --linalg-to-tile=sizes=128,256,64 --cse --split-input-file | FileCheck %s

// The fill, the temporary and the cast all vanish into one launch.
// CHECK-LABEL: func @truncated
// CHECK-SAME: (%[[A:.+]]: memref<512x320xbf16>, %[[B:.+]]: memref<320x768xbf16>, %[[C:.+]]: memref<512x768xbf16>)
// CHECK-NOT: memref.alloc
// CHECK: tile.launch (%[[M:.+]], %[[N:.+]]) to (512, 768) step (128, 256)
// CHECK: %[[SA:.+]] = tile.alloc : !tile.shared<128x64xbf16>
// CHECK: %[[SB:.+]] = tile.alloc : !tile.shared<64x256xbf16>
// CHECK: %[[ZERO:.+]] = arith.constant dense<0.000000e+00>
// CHECK: %[[SUM:.+]] = tile.pipeline %[[K:.+]] = 0 to 320 step 64 iter_args(%[[ACC:.+]] = %[[ZERO]])
// CHECK-NEXT: tile.copy %[[A]][%[[M]], %[[K]]], %[[SA]]
// CHECK-NEXT: tile.copy %[[B]][%[[K]], %[[N]]], %[[SB]]
// CHECK-NEXT: %[[NEXT:.+]] = tile.gemm %[[SA]], %[[SB]], %[[ACC]] :
// CHECK-NEXT: tile.yield %[[NEXT]]
// CHECK: %[[OUT:.+]] = arith.truncf %[[SUM]]
// CHECK-NEXT: tile.store %[[OUT]], %[[C]][%[[M]], %[[N]]]
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @truncated(%A: memref<512x320xbf16>, %B: memref<320x768xbf16>, %C: memref<512x768xbf16>) {
  %zero = arith.constant 0.0 : f32
  %T = memref.alloc() : memref<512x768xf32>
  linalg.fill ins(%zero : f32) outs(%T : memref<512x768xf32>)
  linalg.matmul ins(%A, %B : memref<512x320xbf16>, memref<320x768xbf16>) outs(%T : memref<512x768xf32>)
  linalg.copy ins(%T : memref<512x768xf32>) outs(%C : memref<512x768xbf16>)
  memref.dealloc %T : memref<512x768xf32>
  return
}

// -----

// With no fill, it adds to the output. The maps become the gemm's transposes. The bounds spare any repacking.
// CHECK-LABEL: func @transposed
// CHECK-SAME: (%[[A:.+]]: memref<?x?xf16> {{{.*}}}, %[[B:.+]]: memref<?x?xf16> {{{.*}}}, %[[C:.+]]: memref<?x?xf32>)
// CHECK: tile.launch (%[[M:.+]], %[[N:.+]]) to
// CHECK: %[[SUM:.+]] = tile.pipeline %[[K:.+]] = 0 to
// CHECK-NEXT: tile.copy %[[A]][%[[K]], %[[M]]], %[[SA:.+]] : {{.*}}<64x128xf16>
// CHECK-NEXT: tile.copy %[[B]][%[[N]], %[[K]]], %[[SB:.+]] : {{.*}}<256x64xf16>
// CHECK-NEXT: tile.gemm %[[SA]], %[[SB]], %{{.+}} {transpose_a, transpose_b}
// CHECK: %[[OLD:.+]] = tile.load %[[C]][%[[M]], %[[N]]]
// CHECK-NEXT: %[[NEW:.+]] = arith.addf %[[OLD]], %[[SUM]]
// CHECK-NEXT: tile.store %[[NEW]], %[[C]][%[[M]], %[[N]]]
func.func @transposed(%A: memref<?x?xf16> {tile.bounds = [{dim = 1, divisor = 8}]},
                      %B: memref<?x?xf16> {tile.bounds = [{dim = 1, divisor = 8}]}, %C: memref<?x?xf32>) {
  linalg.contract indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (n, k)>,
                                   affine_map<(m, n, k) -> (m, n)>]
      ins(%A, %B : memref<?x?xf16>, memref<?x?xf16>) outs(%C : memref<?x?xf32>)
  return
}

// -----

// Loops that are contiguous in every operand become one.
// CHECK-LABEL: func @merged
// CHECK-DAG: %[[A:.+]] = memref.reinterpret_cast %arg0 to offset: [0], sizes: [150, 64], strides: [64, 1]
// CHECK-DAG: %[[C:.+]] = memref.reinterpret_cast %arg2 to offset: [0], sizes: [150, 256], strides: [256, 1]
// CHECK: tile.launch (%[[M:.+]], %[[N:.+]]) to (150, 256)
// CHECK: tile.copy %[[A]][%[[M]],
// CHECK: tile.store %{{.+}}, %[[C]][%[[M]], %[[N]]]
func.func @merged(%A: memref<3x50x64xf16>, %B: memref<64x256xf16>, %C: memref<3x50x256xf32>) {
  linalg.contract indexing_maps = [affine_map<(b, s, n, k) -> (b, s, k)>, affine_map<(b, s, n, k) -> (k, n)>,
                                   affine_map<(b, s, n, k) -> (b, s, n)>]
      ins(%A, %B : memref<3x50x64xf16>, memref<64x256xf16>) outs(%C : memref<3x50x256xf32>)
  return
}

// -----

// An op's own sizes win over the option. Few rows become the gemm's columns.
// CHECK-LABEL: func @swapped
// CHECK: %[[CT:.+]] = memref.transpose %arg2 (d0, d1) -> (d1, d0)
// CHECK: tile.launch (%[[N:.+]], %[[M:.+]]) to (512, 16) step (64, 16)
// CHECK: tile.copy %arg1[%{{.+}}, %[[N]]], %[[SB:.+]] :
// CHECK: tile.copy %arg0[%[[M]], %{{.+}}], %[[SA:.+]] :
// CHECK: tile.gemm %[[SB]], %[[SA]], %{{.+}} {fast_accumulate, transpose_a, transpose_b}
// CHECK: tile.store %{{.+}}, %[[CT]][%[[N]], %[[M]]] : tensor<64x16xf32>
func.func @swapped(%A: memref<16x256xf8E4M3FN>, %B: memref<256x512xf8E4M3FN>, %C: memref<16x512xf32>) {
  linalg.matmul {tile.sizes = [16, 64, 128], tile.fast_accumulate}
      ins(%A, %B : memref<16x256xf8E4M3FN>, memref<256x512xf8E4M3FN>) outs(%C : memref<16x512xf32>)
  return
}

// -----

// Five trips go to two blocks as three and two. The epilogue runs once, at the end.
// CHECK-LABEL: func @split
// CHECK: %[[PARTS:.+]] = memref.alloc() : memref<65536xf32>
// CHECK: %[[PLANES:.+]] = memref.reinterpret_cast %[[PARTS]] to offset: [0], sizes: [2, 128, 256]
// CHECK: tile.launch (%[[S:.+]], %[[M:.+]], %[[N:.+]]) to (2, 128, 256)
// CHECK: %[[START:.+]] = arith.muli %[[S]], %c192
// CHECK: %[[STOP:.+]] = arith.addi %[[START]], %c192
// CHECK: %[[END:.+]] = arith.minsi %[[STOP]], %c320
// CHECK: %[[SUM:.+]] = tile.pipeline %{{.+}} = %[[START]] to %[[END]] step 64
// CHECK: tile.gemm {{.*}} {tf32}
// CHECK: tile.store %[[SUM]], %[[PLANES]][%[[S]], %[[M]], %[[N]]] :
// CHECK-DAG: %[[C:.+]] = memref.reinterpret_cast %arg2
// CHECK-DAG: %[[LOW:.+]] = memref.reinterpret_cast %[[PARTS]] to offset: [0]
// CHECK-DAG: %[[HIGH:.+]] = memref.reinterpret_cast %[[PARTS]] to offset: [32768]
// CHECK: tile.launch
// CHECK: %[[OLD:.+]] = tile.load %[[C]][
// CHECK: %[[FIRST:.+]] = tile.load %[[LOW]][
// CHECK: %[[SECOND:.+]] = tile.load %[[HIGH]][
// CHECK: %[[BOTH:.+]] = arith.addf %[[FIRST]], %[[SECOND]]
// CHECK: %[[NEW:.+]] = arith.addf %[[OLD]], %[[BOTH]]
// CHECK: tile.store %[[NEW]], %[[C]][
// CHECK: memref.dealloc %[[PARTS]]
func.func @split(%A: memref<128x320xf32>, %B: memref<320x256xf32>, %C: memref<128x256xf32>) {
  linalg.matmul {tile.splits = 2, tile.tf32}
      ins(%A, %B : memref<128x320xf32>, memref<320x256xf32>) outs(%C : memref<128x256xf32>)
  return
}

// -----

// With channels in blocks, a trip takes a row of taps at once, and not 16 channels through im2col.
// CHECK-LABEL: func @blocked
// CHECK: memref.reinterpret_cast %arg0 {{.*}} sizes: [6, 3, 32, 32, 48]
// CHECK-NOT: im2col
func.func @blocked(%X: memref<1x6x34x34x16xf16>, %W: memref<6x3x3x16x64xf16>, %Y: memref<1x32x32x64xf32>) {
  linalg.generic {indexing_maps = [affine_map<(n, h, w, f, b, r, s, c) -> (n, b, h + r, w + s, c)>,
                                   affine_map<(n, h, w, f, b, r, s, c) -> (b, r, s, c, f)>,
                                   affine_map<(n, h, w, f, b, r, s, c) -> (n, h, w, f)>],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction", "reduction"]}
      ins(%X, %W : memref<1x6x34x34x16xf16>, memref<6x3x3x16x64xf16>) outs(%Y : memref<1x32x32x64xf32>) {
  ^bb0(%x: f16, %w: f16, %y: f32):
    %a = arith.extf %x : f16 to f32
    %b = arith.extf %w : f16 to f32
    %product = arith.mulf %a, %b : f32
    %sum = arith.addf %y, %product : f32
    linalg.yield %sum : f32
  }
  return
}

// -----

// The padded copy vanishes: the image is read with the border as im2col's padding.
// CHECK-LABEL: func @padded
// CHECK-NOT: memref.alloc
// CHECK-NOT: memref.copy
// CHECK: %[[Y:.+]] = memref.reinterpret_cast %arg2 to offset: [0], sizes: [48, 256]
// CHECK: tile.launch (%[[PIXEL:.+]], %{{.+}}) to (48, 256)
// CHECK: tile.pipeline %{{.+}} = 0 to 6 step 1
// CHECK: tile.copy %arg0[%[[PIXEL]], %[[R:.+]], %[[S:.+]], 0], %
// CHECK-SAME: filter = [3, 2], strides = [2, 1], dilations = [1, 2], low = [1, 0], high = [0, 1]
// CHECK: tile.copy %arg1[%[[R]], %[[S]], 0,
// CHECK: tile.store %{{.+}}, %[[Y]][%[[PIXEL]],
// CHECK-NOT: memref.dealloc
!inside = memref<2x8x7x64xf16, strided<[5120, 512, 64, 1], offset: 512>>
func.func @padded(%X: memref<2x8x7x64xf16>, %W: memref<3x2x64x256xf16>, %Y: memref<2x4x6x256xf32>) {
  %zero = arith.constant 0.0 : f16
  %P = memref.alloc() : memref<2x10x8x64xf16>
  linalg.fill ins(%zero : f16) outs(%P : memref<2x10x8x64xf16>)
  %inside = memref.subview %P[0, 1, 0, 0] [2, 8, 7, 64] [1, 1, 1, 1] : memref<2x10x8x64xf16> to !inside
  memref.copy %X, %inside : memref<2x8x7x64xf16> to !inside
  linalg.conv_2d_nhwc_hwcf {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%P, %W : memref<2x10x8x64xf16>, memref<3x2x64x256xf16>) outs(%Y : memref<2x4x6x256xf32>)
  memref.dealloc %P : memref<2x10x8x64xf16>
  return
}

// -----

// Out-of-bounds fill is zero, so any other border stays in memory.
// CHECK-LABEL: func @padded_with_ones
// CHECK: %[[P:.+]] = memref.alloc
// CHECK: %[[PADDED:.+]] = arith.select
// CHECK: tile.store %[[PADDED]], %[[P]][
// CHECK: tile.copy %[[P]][{{.*}} low = [0], high = [0]
!inside = memref<2x8x64xf16, strided<[640, 64, 1], offset: 64>>
func.func @padded_with_ones(%X: memref<2x8x64xf16>, %W: memref<3x64x256xf16>, %Y: memref<2x8x256xf32>) {
  %one = arith.constant 1.0 : f16
  %P = memref.alloc() : memref<2x10x64xf16>
  linalg.fill ins(%one : f16) outs(%P : memref<2x10x64xf16>)
  %inside = memref.subview %P[0, 1, 0] [2, 8, 64] [1, 1, 1] : memref<2x10x64xf16> to !inside
  memref.copy %X, %inside : memref<2x8x64xf16> to !inside
  linalg.conv_1d_nwc_wcf ins(%P, %W : memref<2x10x64xf16>, memref<3x64x256xf16>) outs(%Y : memref<2x8x256xf32>)
  return
}

// -----

// So does the copy of an image that changes before the convolution.
// CHECK-LABEL: func @image_overwritten
// CHECK: %[[P:.+]] = memref.alloc
// CHECK: tile.store %{{.+}}, %[[P]][
// CHECK: linalg.fill
// CHECK: tile.copy %[[P]][
!inside = memref<2x8x64xf16, strided<[640, 64, 1], offset: 64>>
func.func @image_overwritten(%X: memref<2x8x64xf16>, %W: memref<3x64x256xf16>, %Y: memref<2x8x256xf32>) {
  %zero = arith.constant 0.0 : f16
  %P = memref.alloc() : memref<2x10x64xf16>
  linalg.fill ins(%zero : f16) outs(%P : memref<2x10x64xf16>)
  %inside = memref.subview %P[0, 1, 0] [2, 8, 64] [1, 1, 1] : memref<2x10x64xf16> to !inside
  memref.copy %X, %inside : memref<2x8x64xf16> to !inside
  linalg.fill ins(%zero : f16) outs(%X : memref<2x8x64xf16>)
  linalg.conv_1d_nwc_wcf ins(%P, %W : memref<2x10x64xf16>, memref<3x64x256xf16>) outs(%Y : memref<2x8x256xf32>)
  return
}

// -----

// The sums of a small tile meet inside a cluster, and need no workspace.
// CHECK-LABEL: func @split_in_cluster
// CHECK-NOT: memref.alloc
// CHECK: tile.launch {{.*}}dependent_launch = true
// CHECK-NEXT: tile.split (%[[START:.+]], %[[END:.+]]) = 0 to 1024 step 64 parts 2
// CHECK: tile.pipeline %{{.+}} = %[[START]] to %[[END]] step 64
// CHECK-NOT: tile.launch
func.func @split_in_cluster(%A: memref<16x1024xf16>, %B: memref<1024x64xf16>, %C: memref<16x64xf32>) {
  linalg.matmul {tile.splits = 2, tile.sizes = [16, 64, 64]}
      ins(%A, %B : memref<16x1024xf16>, memref<1024x64xf16>) outs(%C : memref<16x64xf32>)
  return
}
