// RUN: %after_plan_copies %s --split-input-file --verify-diagnostics=only-expected

func.func @never_tma(%A: memref<64x500xf16>) {
  tile.launch {
    %s = tile.alloc : !tile.shared<32x64xf16>
    // expected-error @below {{TMA cannot do this store: rows of dimension 0 are 1,000 bytes apart, and TMA needs a multiple of 16; use 'tile.copy'}}
    tile.tma_store %s, %A[0, 0] : !tile.shared<32x64xf16> to memref<64x500xf16>
  }
  return
}

// -----
func.func @offset_from_memory(%A: memref<64x512xf16>, %Rows: memref<1xi32>) {
  tile.launch {
    %c0 = arith.constant 0 : index
    %word = memref.load %Rows[%c0] : memref<1xi32>
    %row = arith.index_cast %word : i32 to index
    %s = tile.alloc : !tile.shared<32x64xf16>
    // expected-error @below {{if the offset along dimension 0 is negative, which only the kernel could check; use 'tile.copy'}}
    tile.tma_store %s, %A[%row, 0] : !tile.shared<32x64xf16> to memref<64x512xf16>
  }
  return
}

// -----
func.func @no_producer(%A: memref<?xf32>) {
  // expected-error @below {{cannot form a cluster along dimension 0: multicast needs a producer; remove 'cluster'}}
  tile.launch (%i) to (8) step (1) attributes {cluster = [2], warp_specialize = false} {
    %s = tile.alloc : !tile.shared<64xf32>
    tile.copy %A[0], %s : memref<?xf32> to !tile.shared<64xf32>
  }
  return
}

// -----
func.func @uneven(%A: memref<?xf32>) {
  // expected-error @below {{its blocks would run different numbers of copies}}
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
  // expected-error @below {{the launch reads memory that it may write}}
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
