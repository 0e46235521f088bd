// RUN: tile-opt %s --split-input-file --verify-diagnostics

func.func @converts(%G: memref<8xf32>, %s: !tile.shared<8xf16>) {
  // expected-error @below {{cannot convert between a tile of 'f16' and memory of 'f32'}}
  tile.copy %G[0], %s : memref<8xf32> to !tile.shared<8xf16>
  return
}

// -----
func.func @offsets(%G: memref<8x8xf32>, %s: !tile.shared<8xf32>) {
  // expected-error @below {{has 1 offsets, but needs one for each of the memref's 2 dimensions}}
  tile.copy %G[0], %s : memref<8x8xf32> to !tile.shared<8xf32>
  return
}

// -----
func.func @edges(%G: memref<8x8xf32>, %s: !tile.shared<8xf32>) {
  // expected-error @below {{has 1 edges, but needs one for each of the memref's 2 dimensions}}
  tile.copy %G[0, 0] until [4], %s : memref<8x8xf32> to !tile.shared<8xf32>
  return
}

// -----
func.func @rank(%G: memref<8xf32>, %s: !tile.shared<1x8xf32>) {
  // expected-error @below {{has a tile of rank 2, which a memref of rank 1 cannot hold}}
  tile.copy %G[0], %s : memref<8xf32> to !tile.shared<1x8xf32>
  return
}

// -----
func.func @im2col_edges(%G: memref<1x8x8xf32>, %s: !tile.shared<8x8xf32>) {
  // expected-error @below {{with 'im2col' must fill a tile of rank 2, with no 'until'}}
  tile.copy %G[0, 0, 0] until [1, 1, 1], %s {im2col = #tile.im2col<filter = [3], strides = [1], dilations = [1], low = [0], high = [0]>}
      : memref<1x8x8xf32> to !tile.shared<8x8xf32>
  return
}

// -----
func.func @im2col_rank(%G: memref<8x8xf32>, %s: !tile.shared<8x8xf32>) {
  // expected-error @below {{with this 'im2col' needs a memref of rank 3}}
  tile.copy %G[0, 0], %s {im2col = #tile.im2col<filter = [3], strides = [1], dilations = [1], low = [0], high = [0]>}
      : memref<8x8xf32> to !tile.shared<8x8xf32>
  return
}

// -----
func.func @im2col_tap(%G: memref<1x8x8xf32>, %s: !tile.shared<8x8xf32>) {
  // expected-error @below {{names tap 3 of a filter of 3}}
  tile.copy %G[0, 3, 0], %s {im2col = #tile.im2col<filter = [3], strides = [1], dilations = [1], low = [0], high = [0]>}
      : memref<1x8x8xf32> to !tile.shared<8x8xf32>
  return
}

// -----
func.func @both_global(%G: memref<8x8xf32>) {
  // expected-error @below {{needs one memref and one shared tile}}
  tile.copy %G[0, 0], %G : memref<8x8xf32> to memref<8x8xf32>
  return
}

// -----
func.func @shared_offsets(%G: memref<8x8xf32>, %s: !tile.shared<8x8xf32>) {
  // expected-error @below {{takes offsets only for its memref; use 'tile.slice'}}
  tile.copy %G[0, 0], %s[0, 0] : memref<8x8xf32> to !tile.shared<8x8xf32>
  return
}

// -----
func.func @from_registers(%G: memref<8x8xf32>, %t: tensor<8x8xf32>) {
  // expected-error @below {{use 'tile.load' or 'tile.store' for a tensor}}
  tile.copy %t, %G[0, 0] : tensor<8x8xf32> to memref<8x8xf32>
  return
}

// -----
func.func @bits(%x: memref<8xi1>) {
  // expected-error @below {{cannot move elements of 'i1'}}
  %r = tile.load %x[0] : memref<8xi1> to tensor<8xi1>
  return
}

// -----
func.func @not_strided(%x: memref<8xf32, affine_map<(i) -> (i mod 3)>>) {
  // expected-error @below {{must be a ranked memref with a strided layout}}
  %r = tile.load %x[0] : memref<8xf32, affine_map<(i) -> (i mod 3)>> to tensor<8xf32>
  return
}

// -----
func.func @part(%x: !tile.shared<8x8xf32>) {
  // expected-error @below {{takes a whole shared tile; use 'tile.slice' for a part}}
  %r = tile.load %x[0, 0] : !tile.shared<8x8xf32> to tensor<8x8xf32>
  return
}

// -----
func.func @shape(%x: !tile.shared<8x8xf32>) {
  // expected-error @below {{needs one shape}}
  %r = tile.load %x : !tile.shared<8x8xf32> to tensor<4x8xf32>
  return
}

// -----
func.func @pad(%s: !tile.shared<8x8xf32>, %one: f32) {
  // expected-error @below {{takes 'pad' only for global memory}}
  %r = tile.load %s pad %one : !tile.shared<8x8xf32> to tensor<8x8xf32>
  return
}

// -----
func.func @shared_rows(%s: !tile.shared<8x8xf32>, %i: tensor<8xi32>) {
  // expected-error @below {{takes 'rows' only for global memory}}
  %r = tile.load %s rows(%i : tensor<8xi32>) : !tile.shared<8x8xf32> to tensor<8x8xf32>
  return
}

// -----
func.func @row_count(%G: memref<8x8xf32>, %i: tensor<4xi32>) {
  // expected-error @below {{needs one integer for each of its 8 rows}}
  %r = tile.load %G[0, 0] rows(%i : tensor<4xi32>) : memref<8x8xf32> to tensor<8x8xf32>
  return
}

// -----
func.func @shared_add(%x: tensor<8x8xf32>, %s: !tile.shared<8x8xf32>) {
  // expected-error @below {{takes 'add' only for global memory}}
  tile.store %x, %s {add} : tensor<8x8xf32> to !tile.shared<8x8xf32>
  return
}

// -----
func.func @narrow_add(%x: tensor<8xi16>, %G: memref<8xi16>) {
  // expected-error @below {{cannot add 'i16' atomically}}
  tile.store %x, %G[0] {add} : tensor<8xi16> to memref<8xi16>
  return
}

// -----
func.func @tma_store(%s: !tile.shared<8x8xf32>, %G: memref<8x8xf32>) {
  // expected-error @below {{has 1 offsets}}
  tile.tma_store %s, %G[0] : !tile.shared<8x8xf32> to memref<8x8xf32>
  return
}

// -----
func.func @pending() {
  // expected-error @below {{needs 'pending' from 0 to 63, but has -1}}
  tile.tma_store_wait {pending = -1}
  return
}

// -----
func.func @slice_offsets(%x: !tile.shared<8x8xf32>) {
  // expected-error @below {{needs 2 offsets, and a result of at most that rank}}
  %r = tile.slice %x[0] : !tile.shared<8x8xf32> to !tile.shared<8xf32>
  return
}

// -----
func.func @slice_type(%x: !tile.shared<8x8xf32>) {
  // expected-error @below {{cannot change the element type}}
  %r = tile.slice %x[0, 0] : !tile.shared<8x8xf32> to !tile.shared<8xi32>
  return
}

// -----
func.func @slice_outside(%x: !tile.shared<8x8xf32>) {
  // expected-error @below {{leaves its source along dimension 0: 4 elements from 5, of 8}}
  %r = tile.slice %x[5, 0] : !tile.shared<8x8xf32> to !tile.shared<4x8xf32>
  return
}

// -----
func.func @unknown_hint(%G: memref<8xf32>, %s: !tile.shared<8xf32>) {
  // expected-error @below {{attribute 'evict' failed to satisfy constraint: the string 'first' or 'last'}}
  tile.copy %G[0], %s {evict = "never"} : memref<8xf32> to !tile.shared<8xf32>
  return
}

// -----
func.func @shared_hint(%s: !tile.shared<8xf32>) {
  // expected-error @below {{takes 'evict' only for global memory}}
  %x = tile.load %s {evict = "last"} : !tile.shared<8xf32> to tensor<8xf32>
  return
}

// -----
!deep = memref<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf32>
func.func @deep(%G: !deep) {
  // expected-error @below {{has a memref of rank 33; collapse it to at most 32 dimensions}}
  %x = tile.load %G[0] : !deep to tensor<1xf32>
  return
}
