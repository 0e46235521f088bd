// Conversions round to nearest even, and fp8 saturates, on every device.
// RUN: %check %s --tolerance 0 --arg _:range=-70000,70000 --arg _ --arg _ --arg _ --arg _
// RUN: %check %s --tolerance 0 --arg _:range=-500,500 --arg _ --arg _ --arg _ --arg _
// RUN: %check %s --tolerance 0

!wide = tensor<16x64xf32>
func.func @conversions(%X: memref<16x64xf32>, %A: memref<16x64xf16>, %B: memref<16x64xbf16>,
                       %C: memref<16x64xf8E4M3FN>, %D: memref<16x64xf8E5M2>) {
  tile.launch {
    %x = tile.load %X[0, 0] : memref<16x64xf32> to !wide
    %a = arith.truncf %x : !wide to tensor<16x64xf16>
    %b = arith.truncf %x : !wide to tensor<16x64xbf16>
    %c = arith.truncf %x : !wide to tensor<16x64xf8E4M3FN>
    %d = arith.truncf %a : tensor<16x64xf16> to tensor<16x64xf8E5M2>
    tile.store %a, %A[0, 0] : tensor<16x64xf16> to memref<16x64xf16>
    tile.store %b, %B[0, 0] : tensor<16x64xbf16> to memref<16x64xbf16>
    tile.store %c, %C[0, 0] : tensor<16x64xf8E4M3FN> to memref<16x64xf8E4M3FN>
    tile.store %d, %D[0, 0] : tensor<16x64xf8E5M2> to memref<16x64xf8E5M2>
  }
  return
}
