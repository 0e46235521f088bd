// RUN: %check %s --integers --entry three_dims
// RUN: %check %s --integers --entry dynamic_image --arg 2x9x12x16 --arg 3x3x16x24 --arg 2x4x5x24
// RUN: %check %s --integers --entry channels_first
// RUN: %check %s --integers --entry grouped
// RUN: %check %s --integers --entry depthwise
// RUN: %check %s --integers --entry pooling
// RUN: %check %s --integers --entry stem
// RUN: %check %s --integers --entry stem_channels_first
// RUN: %check %s --integers --entry narrow_groups
// RUN: %check %s --integers --entry depthwise_strips
// RUN: %check %s --integers --entry depthwise_channels_first
// RUN: %check %s --integers --entry depthwise_shifted --assume-aligned
// RUN: %check %s --entry three_products --tf32x3

func.func @three_dims(%X: memref<2x4x5x6x16xf16>, %W: memref<2x3x2x16x8xf16>, %Y: memref<2x3x3x5x8xf32>) {
  linalg.conv_3d_ndhwc_dhwcf ins(%X, %W : memref<2x4x5x6x16xf16>, memref<2x3x2x16x8xf16>)
      outs(%Y : memref<2x3x3x5x8xf32>)
  return
}

func.func @dynamic_image(%X: memref<?x?x?x16xf16>, %W: memref<3x3x16x24xf16>, %Y: memref<?x?x?x24xf32>) {
  linalg.conv_2d_nhwc_hwcf {strides = dense<2> : tensor<2xi64>, tile.sizes = [64, 24, 48]}
      ins(%X, %W : memref<?x?x?x16xf16>, memref<3x3x16x24xf16>) outs(%Y : memref<?x?x?x24xf32>)
  return
}

func.func @channels_first(%X: memref<2x16x7x10xf16>, %W: memref<8x16x3x3xf16>, %Y: memref<2x8x5x8xf32>) {
  linalg.conv_2d_nchw_fchw ins(%X, %W : memref<2x16x7x10xf16>, memref<8x16x3x3xf16>)
      outs(%Y : memref<2x8x5x8xf32>)
  return
}

func.func @grouped(%X: memref<1x6x9x2x16xf16>, %W: memref<2x8x2x2x16xf16>, %Y: memref<1x5x8x2x8xf32>) {
  linalg.conv_2d_nhwgc_gfhwc ins(%X, %W : memref<1x6x9x2x16xf16>, memref<2x8x2x2x16xf16>)
      outs(%Y : memref<1x5x8x2x8xf32>)
  return
}

func.func @depthwise(%X: memref<2x7x8x24xf32>, %W: memref<3x3x24xf32>, %Y: memref<2x5x6x24xf32>) {
  linalg.depthwise_conv_2d_nhwc_hwc ins(%X, %W : memref<2x7x8x24xf32>, memref<3x3x24xf32>)
      outs(%Y : memref<2x5x6x24xf32>)
  return
}

func.func @pooling(%X: memref<2x9x9x20xf32>, %Y: memref<2x4x4x20xf32>) {
  %lowest = arith.constant 0xFF800000 : f32
  %window = memref.alloc() : memref<3x3xf32>
  linalg.fill ins(%lowest : f32) outs(%Y : memref<2x4x4x20xf32>)
  linalg.pooling_nhwc_max {strides = dense<2> : tensor<2xi64>}
      ins(%X, %window : memref<2x9x9x20xf32>, memref<3x3xf32>) outs(%Y : memref<2x4x4x20xf32>)
  memref.dealloc %window : memref<3x3xf32>
  return
}

func.func @stem(%X: memref<2x23x25x3xbf16>, %W: memref<7x7x3x16xbf16>, %Y: memref<2x9x10x16xf32>) {
  linalg.conv_2d_nhwc_hwcf {strides = dense<2> : tensor<2xi64>}
      ins(%X, %W : memref<2x23x25x3xbf16>, memref<7x7x3x16xbf16>) outs(%Y : memref<2x9x10x16xf32>)
  return
}

func.func @stem_channels_first(%X: memref<2x3x23x25xbf16>, %W: memref<16x3x7x7xbf16>, %Y: memref<2x16x9x10xf32>) {
  linalg.conv_2d_nchw_fchw {strides = dense<2> : tensor<2xi64>}
      ins(%X, %W : memref<2x3x23x25xbf16>, memref<16x3x7x7xbf16>) outs(%Y : memref<2x16x9x10xf32>)
  return
}

func.func @narrow_groups(%X: memref<2x8x9x6x4xf16>, %W: memref<6x4x3x3x4xf16>, %Y: memref<2x6x7x6x4xf32>) {
  linalg.conv_2d_nhwgc_gfhwc ins(%X, %W : memref<2x8x9x6x4xf16>, memref<6x4x3x3x4xf16>)
      outs(%Y : memref<2x6x7x6x4xf32>)
  return
}

func.func @depthwise_strips(%X: memref<2x18x16x40xbf16>, %W: memref<3x3x40xbf16>, %Y: memref<2x16x14x40xf32>) {
  linalg.depthwise_conv_2d_nhwc_hwc ins(%X, %W : memref<2x18x16x40xbf16>, memref<3x3x40xbf16>)
      outs(%Y : memref<2x16x14x40xf32>)
  return
}

func.func @depthwise_channels_first(%X: memref<2x5x19x33xf16>, %W: memref<5x5x5xf16>, %Y: memref<2x5x8x15xf32>) {
  linalg.depthwise_conv_2d_nchw_chw {strides = dense<2> : tensor<2xi64>}
      ins(%X, %W : memref<2x5x19x33xf16>, memref<5x5x5xf16>) outs(%Y : memref<2x5x8x15xf32>)
  return
}

// The view for each tap starts one element further on, and so is never aligned.
func.func @depthwise_shifted(%X: memref<2x5x18x66xf16>, %W: memref<5x3x3xf16>, %Y: memref<2x5x16x64xf32>) {
  linalg.depthwise_conv_2d_nchw_chw ins(%X, %W : memref<2x5x18x66xf16>, memref<5x3x3xf16>) outs(%Y : memref<2x5x16x64xf32>)
  return
}

func.func @three_products(%X: memref<2x7x10x16xf32>, %W: memref<3x3x16x8xf32>, %Y: memref<2x5x8x8xf32>) {
  linalg.conv_2d_nhwc_hwcf ins(%X, %W : memref<2x7x10x16xf32>, memref<3x3x16x8xf32>)
      outs(%Y : memref<2x5x8x8xf32>)
  return
}
