// Linalg on memrefs, with each hint.
func.func @hinted(%A: memref<?x256xf16>, %B: memref<256x64xf16>, %C: memref<?x64xf32>) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%C : memref<?x64xf32>)
  linalg.matmul {tile.sizes = [64, 64, 64], tile.splits = 2, tile.cluster = [2, 1]}
      ins(%A, %B : memref<?x256xf16>, memref<256x64xf16>) outs(%C : memref<?x64xf32>)
  return
}

func.func @loose(%A: memref<16x64xf32>, %B: memref<64x16xf32>, %X: memref<16x64xf8E4M3FN>,
                 %Y: memref<64x16xf8E4M3FN>, %C: memref<16x16xf32>) {
  linalg.matmul {tile.tf32} ins(%A, %B : memref<16x64xf32>, memref<64x16xf32>) outs(%C : memref<16x16xf32>)
  linalg.matmul {tile.fast_accumulate}
      ins(%X, %Y : memref<16x64xf8E4M3FN>, memref<64x16xf8E4M3FN>) outs(%C : memref<16x16xf32>)
  return
}

func.func @convolve(%X: memref<1x6x6x32xf16>, %W: memref<3x3x32x16xf16>, %Y: memref<1x4x4x16xf32>) {
  linalg.conv_2d_nhwc_hwcf ins(%X, %W : memref<1x6x6x32xf16>, memref<3x3x32x16xf16>)
      outs(%Y : memref<1x4x4x16xf32>)
  return
}
