// The GEMMs of a mixture of experts, in one launch: rows Starts[g] to
// Starts[g + 1] of C are those rows of A times B[g]ᵀ. Starts begins with 0, and
// is read on the device.
!matrix = memref<?x?xbf16>
!experts = memref<?x?x?xbf16>
!a = !tile.shared<128x64xbf16>
!b = !tile.shared<256x64xbf16>
!sum = tensor<128x256xf32>
!out = tensor<128x256xbf16>

func.func @grouped_matmul(%A: !matrix, %B: !experts, %Starts: memref<?xi32>, %C: !matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c128 = arith.constant 128 : index
  %M = memref.dim %A, %c0 : !matrix
  %K = memref.dim %A, %c1 : !matrix
  %groups = memref.dim %B, %c0 : !experts
  %N = memref.dim %B, %c1 : !experts
  // Each group can add one partial tile to the whole ones.
  %whole = arith.divui %M, %c128 : index
  %tiles = arith.addi %whole, %groups : index
  tile.launch (%t, %n) to (%tiles, %N) step (1, 256) {
    // Walk the groups to find the rows of tile t. A spare tile finds none.
    %found:4 = scf.for %g = %c0 to %groups step %c1
        iter_args(%before = %c0, %owner = %c0, %first = %c0, %edge = %c0)
        -> (index, index, index, index) {
      %h = arith.addi %g, %c1 : index
      %start32 = memref.load %Starts[%g] : memref<?xi32>
      %stop32 = memref.load %Starts[%h] : memref<?xi32>
      %start = arith.index_cast %start32 : i32 to index
      %stop = arith.index_cast %stop32 : i32 to index
      %size = arith.subi %stop, %start : index
      %count = arith.ceildivui %size, %c128 : index
      %after = arith.addi %before, %count : index
      %rank = arith.subi %t, %before : index
      %here = arith.cmpi ult, %rank, %count : index
      %skipped = arith.muli %rank, %c128 : index
      %row = arith.addi %start, %skipped : index
      %new_owner = arith.select %here, %g, %owner : index
      %new_first = arith.select %here, %row, %first : index
      %new_edge = arith.select %here, %stop, %edge : index
      scf.yield %after, %new_owner, %new_first, %new_edge : index, index, index, index
    }
    %has_rows = arith.cmpi ult, %t, %found#0 : index
    %depth = arith.select %has_rows, %K, %c0 : index

    %a = tile.alloc : !a
    %b = tile.alloc : !b
    %zero = arith.constant dense<0.0> : !sum
    %sum = tile.pipeline %k = 0 to %depth step 64 iter_args(%acc = %zero) -> (!sum) {
      // Rows of the next group may be read too, but they are not stored.
      tile.copy %A[%found#2, %k], %a : !matrix to !a
      tile.copy %B[%found#1, %n, %k], %b : !experts to !b
      %next = tile.gemm %a, %b, %acc {transpose_b} : !a, !b -> !sum
      tile.yield %next : !sum
    }
    %out = arith.truncf %sum : !sum to !out
    tile.store %out, %C[%found#2, %n] until [%found#3, %N] : !out to !matrix
  }
  return
}
