// Rows longer than a box, in a window that is one run of bytes but passes the memref's end.
// RUN: %check %s --integers

func.func @long_rows(%A: memref<13x300xf32>, %B: memref<11x300xf32>) {
  tile.launch {
    %s = tile.alloc : !tile.shared<13x300xf32>
    tile.copy %A[0, 0], %s : memref<13x300xf32> to !tile.shared<13x300xf32>
    tile.tma_store %s, %B[0, 0] : !tile.shared<13x300xf32> to memref<11x300xf32>
  }
  return
}
