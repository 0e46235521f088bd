// RUN: tile-opt %s --linalg-to-tile --split-input-file --verify-diagnostics
// RUN: echo | not tile-opt --linalg-to-tile=sizes=64,64 2>&1 | FileCheck %s --check-prefix=SIZES
// RUN: echo | not tile-opt --linalg-to-tile=splits=-1 2>&1 | FileCheck %s --check-prefix=SPLITS
// RUN: echo | not tile-opt --linalg-to-tile=sms=-1 2>&1 | FileCheck %s --check-prefix=SMS

// SIZES: 'sizes' must list M, N and K, each from 1 to 1024
// SPLITS: 'splits' must be from 1 to 64
// SMS: 'sms' must be from 1 to

// -----

func.func @two_sizes(%A: memref<8x8xf32>, %C: memref<8x8xf32>) {
  // expected-error @below {{'tile.sizes' must list M, N and K}}
  linalg.matmul {tile.sizes = [64, 64]} ins(%A, %A : memref<8x8xf32>, memref<8x8xf32>) outs(%C : memref<8x8xf32>)
  return
}

// -----

func.func @zero_size(%A: memref<8x8xf32>, %C: memref<8x8xf32>) {
  // expected-error @below {{'tile.sizes' must list M, N and K}}
  linalg.matmul {tile.sizes = [64, 0, 16]} ins(%A, %A : memref<8x8xf32>, memref<8x8xf32>) outs(%C : memref<8x8xf32>)
  return
}

// -----

func.func @splits_as_text(%A: memref<8x8xf32>, %C: memref<8x8xf32>) {
  // expected-error @below {{'tile.splits' must be from 1 to 64}}
  linalg.matmul {tile.splits = "2"} ins(%A, %A : memref<8x8xf32>, memref<8x8xf32>) outs(%C : memref<8x8xf32>)
  return
}

// -----

func.func @permission_with_value(%A: memref<8x8xf32>, %C: memref<8x8xf32>) {
  // expected-error @below {{'tile.tf32' takes no value}}
  linalg.matmul {tile.tf32 = false} ins(%A, %A : memref<8x8xf32>, memref<8x8xf32>) outs(%C : memref<8x8xf32>)
  return
}

// -----

func.func @misspelt(%A: memref<8x8xf32>, %C: memref<8x8xf32>) {
  // expected-error @below {{unknown attribute 'tile.size'}}
  linalg.matmul {tile.size = [64, 64, 16]} ins(%A, %A : memref<8x8xf32>, memref<8x8xf32>) outs(%C : memref<8x8xf32>)
  return
}

// -----

func.func @misplaced(%A: memref<8x8xf32>, %C: memref<8x8xf32>) {
  // expected-error @below {{'tile.splits' belongs on a linalg op}}
  memref.copy %A, %C {tile.splits = 2} : memref<8x8xf32> to memref<8x8xf32>
  return
}

// -----

func.func @no_gemm(%A: memref<8x8xf32>, %C: memref<8x8xf32>) {
  // expected-remark @below {{goes unused}}
  linalg.copy {tile.splits = 2} ins(%A : memref<8x8xf32>) outs(%C : memref<8x8xf32>)
  return
}

// -----
func.func @cluster(%A: memref<64x64xf16>, %C: memref<64x64xf16>) {
  // expected-error @below {{'tile.cluster' must list the blocks along M and N, at most 8 in all}}
  linalg.matmul {tile.cluster = [4, 4]} ins(%A, %A : memref<64x64xf16>, memref<64x64xf16>) outs(%C : memref<64x64xf16>)
  return
}
