// A convolution's pixels keep their order when the image's strides have another.
// RUN: %expand %s STRIDES=576,16,96,1 | %check - --integers
// RUN: %expand %s STRIDES=16,192,32,1 | %check - --integers
// RUN: %expand %s STRIDES=0,96,16,1 | %check - --integers
// RUN: %expand %s STRIDES=576,0,16,1 | %check - --integers
// RUN: %expand %s STRIDES=576,16,96,1 | tile-opt --linalg-to-tile | FileCheck %s
// CHECK: tile.copy {{.*}} {im2col
!image = memref<2x6x6x16xf16, strided<[$STRIDES]>>
func.func @convolve(%X: !image, %W: memref<3x3x16x8xf16>, %Y: memref<2x4x4x8xf32>) {
  linalg.conv_2d_nhwc_hwcf ins(%X, %W : !image, memref<3x3x16x8xf16>) outs(%Y : memref<2x4x4x8xf32>)
  return
}
