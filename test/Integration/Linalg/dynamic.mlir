// The call chooses among tilings, splits and copies by its sizes and strides.
// DEFAULT: M=? N=256 K=2048 BOUNDS=
// RUN: %expand %s BOUNDS='{dim = 0, max = 160}' > %t.rows.mlir
// RUN: %check %t.rows.mlir --integers --arg 1x2048 --arg _ --arg 1x256
// RUN: %check %t.rows.mlir --integers --arg 150x2048 --arg _ --arg 150x256 --sms 3
// RUN: %expand %s N=? K=? > %t.all.mlir
// RUN: %check %t.all.mlir --integers --arg 37x1003 --arg 250x1003 --arg 37x250 \
// RUN:     --bound 0.0=1..64 --bound 1.0=200..300 --bound 0.1=1000..1100
// RUN: %check %t.all.mlir --integers --arg 40x4096 --arg 72x4096 --arg 40x72 --assume-aligned \
// RUN:     --bound 0.0=8..64/8 --bound 1.0=64..128/8 --bound 0.1=2048..8192/64

// A call that breaks a promise fails, and says which.
// RUN: not tile-run %t.rows.mlir --arg 161x2048 --arg _ --arg 161x256 2>&1 | FileCheck %s --check-prefix=RANGE
// RANGE: dimension 0 of argument 0 of matmul must be from 0 to 160
// RUN: %expand %s M=64 K=? N=64 > %t.depth.mlir
// RUN: not tile-run %t.depth.mlir --arg 64x68 --arg 64x68 --arg _ --bound 0.1=64..128/8 2>&1 | FileCheck %s --check-prefix=DIVISOR
// DIVISOR: dimension 1 of argument 0 of matmul must be from 64 to 128, and a multiple of 8
// RUN: not tile-run %t.depth.mlir --arg 64x68 --arg 64x68 --arg _ --bound 0.1=64..128 --assume-aligned 2>&1 | FileCheck %s --check-prefix=ALIGNED
// ALIGNED: the launch at line {{[0-9]+}} was promised aligned memrefs

// RUN: not tile-compile %t.depth.mlir --bound 0.1=64 2>&1 | FileCheck %s --check-prefix=SYNTAX
// SYNTAX: error: cannot read the bound '0.1=64'
// RUN: not tile-compile %t.depth.mlir --bound 3.0=/8 2>&1 | FileCheck %s --check-prefix=ARGUMENT
// ARGUMENT: error: the bound '3.0=/8' names argument 3, but there are 3
// RUN: not tile-compile %t.depth.mlir --bound 0.0=1..8 2>&1 | FileCheck %s --check-prefix=STATIC
// STATIC: error: 'tile.bounds' says that dimension 0 is from 1 to 8, but it is 64

!A = memref<${M}x${K}xbf16>
!B = memref<${N}x${K}xbf16>
!C = memref<${M}x${N}xf32>

func.func @matmul(%A: !A {tile.bounds = [${BOUNDS}]}, %B: !B, %C: !C) {
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>,
                                 affine_map<(m, n, k) -> (m, n)>]
      ins(%A, %B : !A, !B) outs(%C : !C)
  return
}
