// RUN: %after_infer_layouts %s --split-input-file --verify-diagnostics

func.func @too_many_registers(%A: memref<512x512xf32>) {
  tile.launch attributes {threads = 128} {
    // expected-error @below {{each of 128 threads would hold 2048 elements of this tile, but has 255 registers; use a smaller tile or more threads}}
    %x = tile.load %A[0, 0] : memref<512x512xf32> to tensor<512x512xf32>
    tile.store %x, %A[0, 0] : tensor<512x512xf32> to memref<512x512xf32>
  }
  return
}

// -----
func.func @gaps(%A: memref<32xf32>) {
  tile.launch {
    %a = tile.alloc : !tile.shared<8x8xf32>
    %left = tile.slice %a[0, 0] : !tile.shared<8x8xf32> to !tile.shared<8x4xf32>
    // expected-error @below {{cannot reshape a shared tile that has gaps; reshape the allocation, and then slice it}}
    %flat = tile.reshape %left : !tile.shared<8x4xf32> to !tile.shared<32xf32>
    tile.copy %A[0], %flat : memref<32xf32> to !tile.shared<32xf32>
  }
  return
}

// -----
!a = !tile.shared<128x64xf16>
!b = !tile.shared<64x256xf16>
!sum = tensor<128x256xf32>
func.func @three_warps(%C: memref<128x256xf32>) {
  tile.launch attributes {threads = 96} {
    %a = tile.alloc : !a
    %b = tile.alloc : !b
    %zero = arith.constant dense<0.0> : !sum
    // expected-remark @below {{multiplied with mma.sync}}
    // expected-error @below {{each of 96 threads would hold 1024 elements of this tile}}
    %sum = tile.gemm %a, %b, %zero : !a, !b -> !sum
    tile.store %sum, %C[0, 0] : !sum to memref<128x256xf32>
  }
  return
}
