// RUN: %after_allocate_shared %s --split-input-file --verify-diagnostics

!shared = !tile.shared<128x64xf32>

func.func @too_many_stages(%A: memref<?x?xf32>, %n: index) {
  // expected-error @below {{kernel needs 262,208 bytes of shared memory, but sm_90a has 232,448; try stages(3)}}
  tile.launch {
    // expected-note @below {{4 slots of 32,768 bytes}}
    %a = tile.alloc : !shared
    // expected-note @below {{4 slots of 32,768 bytes}}
    %b = tile.alloc : !shared
    tile.pipeline %k = 0 to %n step 64 stages(4) {
      tile.copy %A[0, %k], %a : memref<?x?xf32> to !shared
      tile.copy %A[128, %k], %b : memref<?x?xf32> to !shared
    }
  }
  return
}

// -----
func.func @too_large(%A: memref<65536xf32>) {
  // expected-error @below {{kernel needs 262,144 bytes of shared memory, but sm_90a has 232,448; try smaller tiles}}
  tile.launch {
    // expected-note @below {{262,144 bytes}}
    %a = tile.alloc : !tile.shared<65536xf32>
    tile.copy %a, %A[0] : !tile.shared<65536xf32> to memref<65536xf32>
  }
  return
}

// -----
!a = !tile.shared<128x16xf16>
!b = !tile.shared<16x256xf16>
!sum = tensor<128x256xf32>

func.func @too_many_registers(%C: memref<128x256xf32>) {
  tile.launch attributes {threads = 128} {
    %a = tile.alloc : !a
    %b = tile.alloc : !b
    %zero = arith.constant dense<0.0> : !sum
    // expected-error-re @below {{this gemm needs 2{{[0-9]+}} registers in each of 128 threads, but they have 255; use a smaller accumulator or other 'threads'}}
    %c = tile.gemm %a, %b, %zero : !a, !b -> !sum
    tile.store %c, %C[0, 0] : !sum to memref<128x256xf32>
  }
  return
}

// -----
!a = !tile.shared<128x32xf16>
!b = !tile.shared<32x144xf16>
!sum = tensor<128x144xf32>

func.func @too_many_teams(%A: memref<512x64xf16>, %B: memref<64x144xf16>, %C: memref<512x144xf32>) {
  tile.launch (%m) to (512) step (128) attributes {threads = 128, warp_specialize = true, teams = 3} {
    %a = tile.alloc : !a
    %b = tile.alloc : !b
    %zero = arith.constant dense<0.0> : !sum
    %c = tile.pipeline %k = 0 to 64 step 32 iter_args(%sum = %zero) -> (!sum) {
      tile.copy %A[%m, %k], %a : memref<512x64xf16> to !a
      tile.copy %B[%k, 0], %b : memref<64x144xf16> to !b
      // expected-error @below {{use a smaller accumulator or fewer 'teams'}}
      %next = tile.gemm %a, %b, %sum : !a, !b -> !sum
      tile.yield %next : !sum
    }
    tile.store %c, %C[%m, 0] : !sum to memref<512x144xf32>
  }
  return
}

// -----
!a = tensor<192x256xf16>
!sum = tensor<192x192xf32>
func.func @operand_beside_accumulator(%A: memref<192x256xf16>, %C: memref<192x192xf32>) {
  tile.launch attributes {threads = 384} {
    %a = tile.load %A[0, 0] : memref<192x256xf16> to !a
    %b = tile.alloc : !tile.shared<256x192xf16>
    %zero = arith.constant dense<0.0> : !sum
    // expected-error @below {{this gemm needs 176 registers in each of 384 threads, but they have 168}}
    %sum = tile.gemm %a, %b, %zero : !a, !tile.shared<256x192xf16> -> !sum
    tile.store %sum, %C[0, 0] : !sum to memref<192x192xf32>
  }
  return
}
