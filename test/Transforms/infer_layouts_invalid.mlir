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
