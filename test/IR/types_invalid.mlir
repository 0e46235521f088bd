// RUN: tile-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{needs a static shape of rank 1 to 12, with 1 to 1048576 elements}}
!dynamic = !tile.shared<?x8xf32>

// -----
// expected-error @below {{needs a static shape}}
!empty = !tile.shared<0x8xf32>

// -----
// The product of these wraps round.
// expected-error @below {{needs a static shape}}
!huge = !tile.shared<4294967296x4294967296xf32>

// -----
// expected-error @below {{a shared tile cannot hold 'i2'}}
!pairs = !tile.shared<8xi2>

// -----
// expected-error @below {{needs one stride for each dimension}}
!rank = !tile.shared<8x8xi8, #tile.panels<strides = [1], minor = 0, width = 8, panel_stride = 128, swizzle = 0>>

// -----
// expected-error @below {{a swizzle of 0, 32, 64 or 128}}
#swizzle = #tile.panels<strides = [1], minor = 0, width = 8, panel_stride = 128, swizzle = 16>

// -----
// expected-error @below {{expected 'same' or a dimension such as 'd0'}}
#digit = #tile.threads<4:x>

// -----
// expected-error @below {{a digit's size and stride must be positive}}
#digit = #tile.threads<4:d0*0>

// -----
// expected-error @below {{im2col needs one entry in each list}}
#lists = #tile.im2col<filter = [3, 3], strides = [1], dilations = [1], low = [0], high = [0]>

// -----
// expected-error @below {{filter, strides and dilations must be from 1 to 32768}}
#stride = #tile.im2col<filter = [3], strides = [0], dilations = [1], low = [0], high = [0]>

// -----
// expected-error @below {{padding must be from 0 to 32768}}
#padding = #tile.im2col<filter = [3], strides = [1], dilations = [1], low = [-1], high = [0]>

// -----
// expected-error @below {{unknown attribute 'tile.nam'; did you mean 'tile.name' or 'tile.bounds'?}}
func.func private @misspelt(index {tile.nam = "n"})

// -----
// expected-error @below {{'tile.name' of argument 0 must be a string}}
func.func private @number(index {tile.name = 3})

// -----
// expected-error @below {{unknown attribute 'tile.threads'}}
func.func private @misplaced() attributes {tile.threads = 128}
