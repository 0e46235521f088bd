// What front ends emit, once somebody else has bufferized it.
// RUN: %check %s --integers --entry aliased
// RUN: %check %s --integers --entry asserts --arg _:range=1,2 --arg _
// RUN: %check %s --integers --entry constants
// RUN: %check %s --integers --entry trips
// RUN: %check %s --integers --entry embed --arg _:range=0,99 --arg _ --arg _
// RUN: %check %s --integers --entry keepdim
// RUN: %check %s --integers --entry masks
// RUN: %check %s --integers --entry spread_out
// RUN: %check %s --entry softmax

// An index out of range reads as zero. The simulator would report a read outside the table.
// RUN: tile-run %s --device sim --entry embed --arg _:range=100,4000000000000 --arg _ --arg _ --save 2=%t.high.npy
// RUN: tile-run %s --device sim --entry embed --arg _:range=-9,-1 --arg _ --arg _ --save 2=%t.low.npy
// RUN: tile-run %s --device sim --entry embed --arg _:range=0,0 --arg _:range=0,0 --arg _ --save 2=%t.zero.npy
// RUN: cmp %t.high.npy %t.zero.npy && cmp %t.low.npy %t.zero.npy

// RUN: not tile-run %s --device sim --entry dynamic --arg 64x64 --arg 32x64 --arg 64x64 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PRODUCT
// RUN: not tile-run %s --device sim --entry windows --arg 9 --arg 3 --arg 8 2>&1 | FileCheck %s --check-prefix=WINDOWS
// RUN: %check %s --integers --entry windows --arg 10 --arg 3 --arg 8

#id = affine_map<(i) -> (i)>
#both = affine_map<(i, j) -> (i, j)>
!m = memref<128x128xf32>

// Only public functions promise that their arguments do not overlap.
func.func private @doubled(%A: !m, %T: !m, %B: !m) attributes {no_inline} {
  linalg.transpose ins(%A : !m) outs(%T : !m) permutation = [1, 0]
  linalg.add ins(%T, %T : !m, !m) outs(%B : !m)
  return
}
func.func @aliased(%A: !m, %T: !m) {
  call @doubled(%A, %T, %A) : (!m, !m, !m) -> ()
  return
}

func.func @asserts(%V: memref<64xf32>, %Y: memref<64xf32>) {
  %zero = arith.constant 0.0 : f32
  linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} ins(%V : memref<64xf32>) {
  ^bb0(%v: f32):
    %ok = arith.cmpf one, %v, %zero : f32
    cf.assert %ok, "division by zero"
    linalg.yield
  }
  linalg.reciprocal ins(%V : memref<64xf32>) outs(%Y : memref<64xf32>)
  return
}

memref.global "private" constant @half : memref<4xf32> = dense<0.5>
memref.global "private" constant @steps : memref<4xf32> = dense<[1.0, 2.0, 3.0, 4.0]>
func.func @constants(%X: memref<4xf32>) {
  %half = memref.get_global @half : memref<4xf32>
  %steps = memref.get_global @steps : memref<4xf32>
  linalg.mul ins(%X, %half : memref<4xf32>, memref<4xf32>) outs(%X : memref<4xf32>)
  linalg.add ins(%X, %steps : memref<4xf32>, memref<4xf32>) outs(%X : memref<4xf32>)
  return
}

!row = memref<64xf32, strided<[1], offset: ?>>
func.func @trips(%X: memref<4x64xf32>) {
  scf.forall (%i) in (4) {
    %x = memref.subview %X[%i, 0] [1, 64] [1, 1] : memref<4x64xf32> to !row
    linalg.abs ins(%x : !row) outs(%x : !row)
  }
  return
}

func.func @embed(%I: memref<48xi64>, %T: memref<100x64xbf16>, %O: memref<48x64xbf16>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, #both], iterator_types = ["parallel", "parallel"]}
      ins(%I : memref<48xi64>) outs(%O : memref<48x64xbf16>) {
  ^bb0(%id: i64, %old: bf16):
    %row = arith.index_cast %id : i64 to index
    %j = linalg.index 1 : index
    %v = memref.load %T[%row, %j] : memref<100x64xbf16>
    linalg.yield %v : bf16
  }
  return
}

func.func @keepdim(%X: memref<48x200xf32>, %S: memref<48x1xf32>) {
  linalg.generic {indexing_maps = [#both, affine_map<(i, j) -> (i, 0)>], iterator_types = ["parallel", "reduction"]}
      ins(%X : memref<48x200xf32>) outs(%S : memref<48x1xf32>) {
  ^bb0(%x: f32, %s: f32):
    %r = arith.addf %x, %s : f32
    linalg.yield %r : f32
  }
  return
}

func.func @masks(%X: memref<256xf32>, %Y: memref<256xf32>, %M: memref<256xi1>) {
  linalg.select ins(%M, %X, %Y : memref<256xi1>, memref<256xf32>, memref<256xf32>) outs(%Y : memref<256xf32>)
  linalg.generic {indexing_maps = [#id, #id, #id], iterator_types = ["parallel"]}
      ins(%X, %Y : memref<256xf32>, memref<256xf32>) outs(%M : memref<256xi1>) {
  ^bb0(%x: f32, %y: f32, %old: i1):
    %r = arith.cmpf ogt, %x, %y : f32
    linalg.yield %r : i1
  }
  return
}

func.func @spread_out(%X: memref<8xf32>, %Y: memref<16xf32>) {
  linalg.generic {indexing_maps = [#id, affine_map<(i) -> (15 - 2 * i)>], iterator_types = ["parallel"]}
      ins(%X : memref<8xf32>) outs(%Y : memref<16xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  return
}

func.func @softmax(%X: memref<9x100xf32>) {
  linalg.softmax dimension(1) ins(%X : memref<9x100xf32>) outs(%X : memref<9x100xf32>)
  return
}

func.func @dynamic(%A: memref<?x?xf16>, %B: memref<?x?xf16>, %C: memref<?x?xf32>) {
  // PRODUCT: the sizes do not agree in the 'linalg.matmul' at line [[@LINE+1]]
  linalg.matmul {tile.sizes = [64, 64, 64]} ins(%A, %B : memref<?x?xf16>, memref<?x?xf16>) outs(%C : memref<?x?xf32>)
  return
}

func.func @windows(%X: memref<?xf32>, %W: memref<?xf32>, %Y: memref<?xf32>) {
  // WINDOWS: the sizes do not agree in the 'linalg.conv_1d' at line [[@LINE+1]]
  linalg.conv_1d ins(%X, %W : memref<?xf32>, memref<?xf32>) outs(%Y : memref<?xf32>)
  return
}
