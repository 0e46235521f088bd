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
