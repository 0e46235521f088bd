// The IR after each pass parses again, survives upstream's passes and compiles.
// The kernel is small, but has most of what the passes can add.
// RUN: sh %S/Inputs/resume.sh %s %t --tile-place-buffers %passes | FileCheck %s
// CHECK-LABEL: after --tile-form-kernels
// CHECK:       wgmma.mma_async
// CHECK-LABEL: after --tile-outline-kernels
// CHECK:       wgmma.mma_async

!global = memref<?x16xf16>
!q = !tile.shared<128x16xf16>
!kv = !tile.shared<16x16xf16>
!tile = tensor<128x16xf16>
!row = tensor<128xf16>

func.func @chained(%Q: !global, %K: !global, %O: !global, %n: index) {
  tile.launch (%m) to (%n) step (128) attributes {cluster = [2]} {
    %q = tile.alloc : !q
    %k = tile.alloc : !kv
    %v = tile.alloc : !kv
    %zero = arith.constant dense<0.0> : !tile
    %none = arith.constant dense<0.0> : !row
    tile.copy %Q[%m, 0], %q : !global to !q
    %r:2 = tile.pipeline %i = 0 to %n step 16 stages(2)
        iter_args(%acc = %zero, %sum = %none) -> (!tile, !row) {
      tile.copy %K[%i, 0], %k : !global to !kv
      tile.copy %Q[%i, 0], %v : !global to !kv
      %s = tile.gemm %q, %k, %zero {transpose_b} : !q, !kv -> !tile
      %p = math.absf %s : !tile
      %part = tile.reduce add %p dim 1 : !tile to !row
      %more = arith.addf %sum, %part fastmath<reassoc> : !row
      %next = tile.gemm %p, %v, %acc : !tile, !kv -> !tile
      tile.yield %next, %more : !tile, !row
    }
    %sums = tile.broadcast %r#1 dim 1 : !row to !tile
    %out = arith.addf %r#0, %sums : !tile
    tile.store %out, %O[%m, 0] : !tile to !global
  }
  return
}
