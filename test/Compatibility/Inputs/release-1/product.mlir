func.func @product(%A: memref<16x256xf16>, %B: memref<256x64xf16>, %C: memref<16x64xf32>) {
  linalg.matmul ins(%A, %B : memref<16x256xf16>, memref<256x64xf16>) outs(%C : memref<16x64xf32>)
  return
}
