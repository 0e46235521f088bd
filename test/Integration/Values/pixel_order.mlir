// A convolution's pixels keep their order when the image's strides have another.
// RUN: %expand %s STRIDES=288,8,48,1 | %check - --integers
// RUN: %expand %s STRIDES=8,96,16,1 | %check - --integers
// RUN: %expand %s STRIDES=0,48,8,1 | %check - --integers
// RUN: %expand %s STRIDES=288,0,8,1 | %check - --integers
// RUN: %expand %s STRIDES=288,8,48,1 | tile-opt --linalg-to-tile | FileCheck %s
// CHECK: tile.copy {{.*}} {im2col
!image = memref<2x6x6x8xf16, strided<[$STRIDES]>>
func.func @convolve(%X: !image, %W: memref<3x3x8x8xf16>, %Y: memref<2x4x4x8xf32>) {
  linalg.conv_2d_nhwc_hwcf ins(%X, %W : !image, memref<3x3x8x8xf16>) outs(%Y : memref<2x4x4x8xf32>)
  return
}
