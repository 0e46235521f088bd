// Every tap of a convolution, for pixels that run past the batch.
// DEFAULT: C=64 STRIDE=1 DILATION=1 LOW=1 HIGH=1
// RUN: %expand %s | %check -
// RUN: %expand %s STRIDE=2 | %check -
// RUN: %expand %s DILATION=2 LOW=2 HIGH=0 | %check -
// RUN: %expand %s STRIDE=3 LOW=0 HIGH=2 C=24 | %check -
// RUN: %expand %s C=3 | %check -

!image = memref<2x7x6x${C}xf16>
!out = memref<3x2x96x64xf16>
!shared = !tile.shared<32x64xf16>
func.func @im2col(%X: !image, %Y: !out) {
  tile.launch (%pixel, %r) to (96, 3) step (32, 1) {
    %a = tile.alloc : !shared
    tile.pipeline %s = 0 to 2 step 1 {
      tile.copy %X[%pixel, %r, %s, 0], %a {im2col = #tile.im2col<filter = [3, 2],
          strides = [$STRIDE, 1], dilations = [1, $DILATION], low = [1, $LOW], high = [$HIGH, 1]>}
          : !image to !shared
      tile.copy %a, %Y[%r, %s, %pixel, 0] : !shared to !out
    }
  }
  return
}
