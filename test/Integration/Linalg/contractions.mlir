// The first three sizes reach different tilings of the dynamic matmul.
// RUN: %check %s --integers --entry dynamic --arg 5x72 --arg 72x136 --arg 5x136
// RUN: %check %s --integers --entry dynamic --arg 64x4096 --arg 4096x64 --arg 64x64
// RUN: %check %s --integers --entry dynamic --arg 1000x16 --arg 16x1000 --arg 1000x1000
// RUN: %check %s --integers --entry dynamic --arg 0x8 --arg 8x8 --arg 0x8
// RUN: %check %s --integers --entry batched --arg 3x70x40 --arg 3x40x24 --arg 3x70x24
// RUN: %check %s --integers --entry shared_weights --arg 3x50x64 --arg 64x40 --arg 3x50x40
// RUN: %check %s --integers --entry scattered_dims
// RUN: %check %s --integers --entry views
// RUN: %check %s --integers --entry epilogue --arg 70x64 --arg 64x72 --arg 72 --arg 70 \
// RUN:   --arg 70x72 --arg 72x70 --arg 3
// RUN: %check %s --integers --entry two_layers

func.func @dynamic(%A: memref<?x?xf16>, %B: memref<?x?xf16>, %C: memref<?x?xf32>) {
  linalg.matmul ins(%A, %B : memref<?x?xf16>, memref<?x?xf16>) outs(%C : memref<?x?xf32>)
  return
}

func.func @batched(%A: memref<3x70x40xf16>, %B: memref<3x40x24xf16>, %C: memref<3x70x24xf16>) {
  linalg.batch_matmul ins(%A, %B : memref<3x70x40xf16>, memref<3x40x24xf16>) outs(%C : memref<3x70x24xf16>)
  return
}

// The two dynamic loops of M merge.
func.func @shared_weights(%A: memref<?x?x64xf16>, %B: memref<64x40xf16>, %C: memref<?x?x40xf32>) {
  linalg.contract indexing_maps = [affine_map<(b, s, n, k) -> (b, s, k)>, affine_map<(b, s, n, k) -> (k, n)>,
                                   affine_map<(b, s, n, k) -> (b, s, n)>] {tile.sizes = [64, 40, 64]}
      ins(%A, %B : memref<?x?x64xf16>, memref<64x40xf16>) outs(%C : memref<?x?x40xf32>)
  return
}

// Two loops each of M, N and K, none of which merge.
func.func @scattered_dims(%A: memref<5x3x16x24xf16>, %B: memref<3x3x24x16xf16>, %C: memref<5x3x16x16xf32>) {
  linalg.contract indexing_maps = [affine_map<(m, n, k, i, j, l) -> (m, k, i, l)>,
                                   affine_map<(m, n, k, i, j, l) -> (n, k, l, j)>,
                                   affine_map<(m, n, k, i, j, l) -> (m, n, i, j)>] {tile.sizes = [64, 48, 32]}
      ins(%A, %B : memref<5x3x16x24xf16>, memref<3x3x24x16xf16>) outs(%C : memref<5x3x16x16xf32>)
  return
}

// The elements around the views must stay as they are.
!left = memref<40x32xf16, strided<[80, 1], offset: 248>>
!right = memref<32x20xf16, strided<[80, 2], offset: 1>>
!middle = memref<40x20xf32, strided<[32, 1], offset: 67>>
func.func @views(%X: memref<64x80xf16>, %C: memref<48x32xf32>) {
  %A = memref.subview %X[3, 8] [40, 32] [1, 1] : memref<64x80xf16> to !left
  %B = memref.subview %X[0, 1] [32, 20] [1, 2] : memref<64x80xf16> to !right
  %part = memref.subview %C[2, 3] [40, 20] [1, 1] : memref<48x32xf32> to !middle
  linalg.matmul ins(%A, %B : !left, !right) outs(%part : !middle)
  return
}

// A bias, a row scale, a scalar, the indices, and a second, transposed result.
func.func @epilogue(%A: memref<70x64xf16>, %B: memref<64x72xf16>, %Bias: memref<72xf32>,
                    %Scale: memref<70xf32>, %C: memref<70x72xf32>, %D: memref<72x70xf32>, %floor: f32) {
  linalg.broadcast ins(%Bias : memref<72xf32>) outs(%C : memref<70x72xf32>) dimensions = [0]
  linalg.matmul ins(%A, %B : memref<70x64xf16>, memref<64x72xf16>) outs(%C : memref<70x72xf32>)
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (j)>,
                                   affine_map<(i, j) -> (i, j)>],
                  iterator_types = ["parallel", "parallel"]}
      ins(%C, %Scale : memref<70x72xf32>, memref<70xf32>) outs(%D : memref<72x70xf32>) {
  ^bb0(%c: f32, %scale: f32, %old: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %is_above = arith.cmpi ult, %i, %j : index
    %scaled = arith.mulf %c, %scale : f32
    %clamped = arith.maximumf %scaled, %floor : f32
    %d = arith.select %is_above, %clamped, %old : f32
    linalg.yield %d : f32
  }
  return
}

func.func @two_layers(%X: memref<40x16xf16>, %V: memref<16x24xf16>, %W: memref<24x8xf16>, %Y: memref<40x8xf32>) {
  %zero = arith.constant 0.0 : f32
  %T = memref.alloc() : memref<40x24xf32>
  %H = memref.alloc() : memref<40x24xf16>
  linalg.fill ins(%zero : f32) outs(%T : memref<40x24xf32>)
  linalg.fill ins(%zero : f32) outs(%Y : memref<40x8xf32>)
  linalg.matmul ins(%X, %V : memref<40x16xf16>, memref<16x24xf16>) outs(%T : memref<40x24xf32>)
  linalg.copy ins(%T : memref<40x24xf32>) outs(%H : memref<40x24xf16>)
  linalg.matmul ins(%H, %W : memref<40x24xf16>, memref<24x8xf16>) outs(%Y : memref<40x8xf32>)
  memref.dealloc %T : memref<40x24xf32>
  memref.dealloc %H : memref<40x24xf16>
  return
}
