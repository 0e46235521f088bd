// RUN: tile-opt %s --tile-form-kernels=arch=sm_80 --split-input-file --verify-diagnostics

func.func @explicit_store(%A: memref<64xf32>) {
  tile.launch {
    %s = tile.alloc : !tile.shared<64xf32>
    // expected-error @below {{sm_80 has no TMA; use 'tile.copy'}}
    tile.tma_store %s, %A[0] : !tile.shared<64xf32> to memref<64xf32>
  }
  return
}

// -----
func.func @fp8(%A: memref<64xf8E5M2>, %B: memref<64xf32>) {
  tile.launch {
    %a = tile.load %A[0] : memref<64xf8E5M2> to tensor<64xf8E5M2>
    // expected-error @below {{sm_80 has no arithmetic on fp8}}
    %b = arith.extf %a : tensor<64xf8E5M2> to tensor<64xf32>
    tile.store %b, %B[0] : tensor<64xf32> to memref<64xf32>
  }
  return
}

// -----
func.func @rounding(%A: memref<64xf32>, %B: memref<64xbf16>) {
  tile.launch {
    %a = tile.load %A[0] : memref<64xf32> to tensor<64xf32>
    // expected-error @below {{sm_80 has no directed rounding to bf16}}
    %b = arith.truncf %a upward : tensor<64xf32> to tensor<64xbf16>
    tile.store %b, %B[0] : tensor<64xbf16> to memref<64xbf16>
  }
  return
}
