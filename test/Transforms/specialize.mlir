// RUN: tile-opt %s --tile-specialize | FileCheck %s --check-prefixes=CHECK,DEFAULT --implicit-check-not=tile.param
// RUN: tile-opt %s --tile-specialize -D rows=32 -D negates=true -D tile.stages=3 -D tile.threads=256 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,SET
// RUN: tile-opt %s --tile-specialize='define=rows=32,negates=true,tile.stages=3,tile.threads=256' \
// RUN:   | FileCheck %s --check-prefixes=CHECK,SET

// Every tool and pipeline takes the values, before upstream's clean-up passes or after them.
// RUN: tile-opt %s --tile-to-nvvm='define=rows=32' | FileCheck %s --check-prefix=LOWERED
// RUN: tile-compile %s -D rows=32 -o %t.ptx
// RUN: %check %s --integers -D rows=32 -D negates=true --arg 70x128 --arg 70x128
// RUN: %optimize %s | %check - --integers -D rows=2 --arg 5x128 --arg 5x128
// LOWERED: gpu.module

// RUN: not tile-compile %s -D columns=3 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: there is no parameter 'columns' to set
// RUN: not tile-run %s -D negates=3 2>&1 | FileCheck %s --check-prefix=FLAG
// FLAG: specialize.mlir:[[#@LINE+8]]:1: error: 'negates' cannot be '3'; give true or false
// RUN: not tile-opt %s --tile-specialize -D rows 2>&1 | FileCheck %s --check-prefix=FORM
// FORM: error: cannot read 'rows'; write NAME=VALUE
// RUN: not tile-compile %s -D rows=0 2>&1 | FileCheck %s --check-prefix=EMPTY
// EMPTY: specialize.mlir:{{.*}} error: with these parameters, {{.*}} has an extent of 0

tile.param @rows = 8 choices [8, 32]
tile.param @width = 128
tile.param @negates = false

!matrix = memref<?x?xf32, #tile.shape<?, width>>
!half = tensor<?x?xf32, #tile.shape<rows, width / 2>>
!whole = tensor<?x?xf32, #tile.shape<rows, width>>
!any = tensor<?x?xf32, #tile.shape<m, n>>

func.func private @add_width(%x: !any) -> !any {
  %n = tile.constant n : !any
  %y = arith.addf %x, %n : !any
  return %y : !any
}

// CHECK: @f(%{{.+}}: memref<?x128xf32>,
func.func @f(%X: !matrix, %Y: !matrix) {
  %c0 = arith.constant 0 : index
  %rows = tile.constant rows : index
  %M = memref.dim %X, %c0 : !matrix
  // DEFAULT: tile.launch {
  // DEFAULT: tile.pipeline {{.*}} step 8 {
  // SET:     tile.launch attributes {threads = 256
  // SET:     tile.pipeline {{.*}} step 32 stages(3) {
  tile.launch {
    tile.pipeline %m = 0 to %M step %rows {
      // DEFAULT: arith.constant dense<6.400000e+01> : tensor<8x64xf32>
      // SET:     arith.constant dense<6.400000e+01> : tensor<32x64xf32>
      %x = tile.load %X[%m, 0] : !matrix to !half
      %left = tile.call @add_width(%x) : (!half) -> !half
      // DEFAULT-NOT: arith.negf
      // SET:         arith.negf
      // CHECK-NOT:   scf.if
      %negates = tile.constant negates : i1
      %right = scf.if %negates -> !half {
        %negative = arith.negf %x : !half
        scf.yield %negative : !half
      } else {
        scf.yield %x : !half
      }
      // CHECK: arith.constant dense<1.280000e+02> : tensor<{{8|32}}x128xf32>
      %both = tensor.concat dim(1) %left, %right : (!half, !half) -> !whole
      %y = tile.call @add_width(%both) : (!whole) -> !whole
      tile.store %y, %Y[%m, 0] : !whole to !matrix
    }
  }
  return
}
