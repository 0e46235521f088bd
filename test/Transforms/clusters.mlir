// RUN: %after_plan_copies %s --split-input-file --verify-diagnostics=only-expected | FileCheck %s --implicit-check-not=multicast

func.func @no_producer(%A: memref<?xf32>) {
  // expected-remark @below {{'cluster' went unused along dimension 0: multicast needs a producer}}
  tile.launch (%i) to (8) step (1) attributes {cluster = [2], warp_specialize = false} {
    %s = tile.alloc : !tile.shared<64xf32>
    tile.copy %A[0], %s : memref<?xf32> to !tile.shared<64xf32>
  }
  return
}

// -----
func.func @uneven(%A: memref<?xf32>) {
  // expected-remark @below {{its blocks would run different numbers of copies}}
  tile.launch (%i) to (512) step (64) attributes {cluster = [2]} {
    %s = tile.alloc : !tile.shared<64xf32>
    tile.pipeline %k = 0 to %i step 64 {
      tile.copy %A[%k], %s : memref<?xf32> to !tile.shared<64xf32>
    }
  }
  return
}

// -----
func.func @in_place(%A: memref<?xf32>, %B: memref<?xf32>) {
  // expected-remark @below {{the launch reads memory that it may write}}
  tile.launch (%i) to (512) step (64) attributes {cluster = [2]} {
    %s = tile.alloc : !tile.shared<64xf32>
    tile.pipeline %k = 0 to 512 step 64 {
      tile.copy %A[%k], %s : memref<?xf32> to !tile.shared<64xf32>
    }
    %x = tile.load %B[%i] : memref<?xf32> to tensor<64xf32>
    tile.store %x, %B[%i] : tensor<64xf32> to memref<?xf32>
  }
  return
}

// -----
// Unasked, blocks pair up only where rows straddle lines of L2.
// CHECK-LABEL: @straddling
// CHECK: tile.async_load {{.*}}multicast
// CHECK-LABEL: @whole_lines
!tile = !tile.shared<64x64xf16>
!sum = tensor<64x64xf32>
func.func @straddling(%A: memref<2048x1000xf16>, %C: memref<2048x2048xf32>) {
  tile.launch (%m, %n) to (2048, 2048) step (64, 64) {
    %a = tile.alloc : !tile
    %zero = arith.constant dense<0.0> : !sum
    %sum = tile.pipeline %k = 0 to 1000 step 64 iter_args(%acc = %zero) -> (!sum) {
      tile.copy %A[%m, %k], %a : memref<2048x1000xf16> to !tile
      %next = tile.gemm %a, %a, %acc {transpose_b} : !tile, !tile -> !sum
      tile.yield %next : !sum
    }
    tile.store %sum, %C[%m, %n] : !sum to memref<2048x2048xf32>
  }
  return
}
func.func @whole_lines(%A: memref<2048x1024xf16>, %C: memref<2048x2048xf32>) {
  tile.launch (%m, %n) to (2048, 2048) step (64, 64) {
    %a = tile.alloc : !tile
    %zero = arith.constant dense<0.0> : !sum
    %sum = tile.pipeline %k = 0 to 1024 step 64 iter_args(%acc = %zero) -> (!sum) {
      tile.copy %A[%m, %k], %a : memref<2048x1024xf16> to !tile
      %next = tile.gemm %a, %a, %acc {transpose_b} : !tile, !tile -> !sum
      tile.yield %next : !sum
    }
    tile.store %sum, %C[%m, %n] : !sum to memref<2048x2048xf32>
  }
  return
}
