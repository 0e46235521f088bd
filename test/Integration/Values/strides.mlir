// Strides that are negative, zero or overlapping.

// The host, the reference and a kernel all read column 1 of reversed rows.
// DEFINE: %{column} = --arg [0,1,2,3,4,5,6,7,8,9,10,11] --arg _ --save 1=%t.npy \
// DEFINE:   && %numbers -td1 %t.npy | FileCheck %s --match-full-lines --check-prefix=COLUMN
// RUN: %check %s --entry host %{column}
// RUN: %check %s --entry device %{column}
// COLUMN: 1 1 5 5 9 9
!reversed = memref<?x?xi8, strided<[4, -1], offset: 2>>
func.func private @reverse(%X: memref<?xi8>) -> !reversed {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %size = memref.dim %X, %c0 : memref<?xi8>
  %n = arith.divui %size, %c4 : index
  %R = memref.reinterpret_cast %X to offset: [2], sizes: [%n, %n], strides: [4, -1] : memref<?xi8> to !reversed
  return %R : !reversed
}

func.func @host(%X: memref<?xi8>, %Y: memref<3x2xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %R = call @reverse(%X) : (memref<?xi8>) -> !reversed
  %n = memref.dim %R, %c0 : !reversed
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %R[%i, %c1] : !reversed
    tile.launch {
      %row = tensor.splat %x : tensor<2xi8>
      tile.store %row, %Y[%i, 0] : tensor<2xi8> to memref<3x2xi8>
    }
  }
  return
}

func.func @device(%X: memref<?xi8>, %Y: memref<3x2xi8>) {
  %R = call @reverse(%X) : (memref<?xi8>) -> !reversed
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, 1)>, affine_map<(i, j) -> (i, j)>],
                  iterator_types = ["parallel", "parallel"]} ins(%R : !reversed) outs(%Y : memref<3x2xi8>) {
  ^bb0(%x: i8, %y: i8):
    linalg.yield %x : i8
  }
  return
}

// Windows that are apart by index meet in memory.
// RUN: %check %s --integers --entry twice --arg _ --arg _:strides=256,1
// RUN: %check %s --integers --entry twice --arg _ --arg _:strides=0,1
// RUN: %check %s --integers --entry twice --arg _ --arg _:strides=-3,1
// RUN: sed 's/strided<\[?, 1\]/strided<[256, 1]/' %s | %check - --integers --entry twice
!rows = memref<2x1024xf32, strided<[?, 1], offset: ?>>
func.func @twice(%X: memref<1024xf32>, %Y: !rows) {
  tile.launch {
    %x = tile.load %X[0] : memref<1024xf32> to tensor<1024xf32>
    tile.store %x, %Y[0, 0] : tensor<1024xf32> to !rows
    tile.store %x, %Y[1, 0] {add} : tensor<1024xf32> to !rows
  }
  return
}

// One store has no order of its own, so only an add may meet itself.
// RUN: %check %s --integers --entry add --arg _ --arg _:strides=0,1
// RUN: %check %s --integers --entry add --arg _ --arg _:strides=4,1
// RUN: sed 's/ {add}//' %s | not tile-run - --device reference --entry add --arg _ --arg _:strides=4,1 2>&1 \
// RUN:   | FileCheck %s --check-prefix=STORE
// STORE: error: element [0, 4] shares its address with one that gets another value, which needs {add}
func.func @add(%X: memref<2x1024xf32>, %Y: !rows) {
  tile.launch {
    %x = tile.load %X[0, 0] : memref<2x1024xf32> to tensor<2x1024xf32>
    tile.store %x, %Y[0, 0] {add} : tensor<2x1024xf32> to !rows
  }
  return
}

// The call refuses such an output of a linalg op. Rows that interleave are apart.
// RUN: %check %s --integers --entry negate --arg 3x4:strides=0,-1 --arg 3x4:strides=-4,1
// RUN: %check %s --integers --entry negate --arg 3x4 --arg 3x4:strides=2,3
// RUN: %check %s --integers --entry negate --arg 1x4 --arg 1x4:strides=0,1
// RUN: not tile-run %s --device sim --entry negate --arg 4x4 --arg 4x4:strides=2,3 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OUTPUT
// RUN: not tile-run %s --device sim --entry negate --arg 3x4 --arg 3x4:strides=1,0 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OUTPUT
!any = memref<?x?xf32, strided<[?, ?], offset: ?>>
func.func @negate(%X: !any, %Y: !any) {
  // OUTPUT: elements of the output share an address in the 'linalg.negf' at line [[@LINE+1]]
  linalg.negf ins(%X : !any) outs(%Y : !any)
  return
}

// RUN: %check %s --integers --entry fill --arg 3x4:strides=0,-1
// RUN: %check %s --integers --entry fill --arg 30x40:strides=7,1
func.func @fill(%Y: !any) {
  %seven = arith.constant 7.0 : f32
  linalg.fill ins(%seven : f32) outs(%Y : !any)
  return
}
