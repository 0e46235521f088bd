// RUN: tile-opt %s --tile-form-kernels --tile-skip-scales | %essence | FileCheck %s
// RUN: tile-opt %s -D lazy=false --tile-form-kernels --tile-skip-scales | not grep tile.scale

// Some rows move in some trips, and all factors are powers of two.
// RUN: %check %s --integers --arg _ --arg _ --arg _ --arg _

tile.param @lazy = true

!a = !tile.shared<128x32xf16>
!b = !tile.shared<32x64xf16>
!row = tensor<128xf32>
!sum = tensor<128x64xf32>

// CHECK:      iter_args(%[[ACC:[^ ]+]] =
// CHECK:      %[[FACTORS:.+]] = tile.broadcast
// CHECK-NEXT: %[[SCALED:.+]] = tile.scale %[[ACC]], %[[FACTORS]]
// CHECK-NEXT: tile.gemm %{{.+}}, %{{.+}}, %[[SCALED]]
func.func @scaled(%A: memref<128x192xf16>, %B: memref<192x64xf16>, %Tops: memref<192x128xf32>,
                  %C: memref<128x64xf32>) {
  tile.launch {
    %zero = arith.constant dense<0.0> : !sum
    %start = arith.constant dense<0.0> : !row
    %r:2 = tile.pipeline %k = 0 to 192 step 32 iter_args(%acc = %zero, %shift = %start) -> (!sum, !row) {
      %a = tile.alloc : !a
      %b = tile.alloc : !b
      tile.copy %A[0, %k], %a : memref<128x192xf16> to !a
      tile.copy %B[%k, 0], %b : memref<192x64xf16> to !b
      %top = tile.load %Tops[%k, 0] : memref<192x128xf32> to !row
      %lazy = tile.constant lazy : i1
      %next = scf.if %lazy -> !row {
        %room = arith.constant dense<2.0> : !row
        %most = arith.addf %shift, %room : !row
        %moves = arith.cmpf ogt, %top, %most : !row
        %moved = arith.select %moves, %top, %shift : tensor<128xi1>, !row
        scf.yield %moved : !row
      } else {
        %max = arith.maxnumf %top, %shift : !row
        scf.yield %max : !row
      }
      %drop = arith.subf %shift, %next : !row
      %decay = math.exp2 %drop fastmath<afn> : !row
      %factors = tile.broadcast %decay dim 1 : !row to !sum
      %old = arith.mulf %factors, %acc : !sum
      %new = tile.gemm %a, %b, %old : !a, !b -> !sum
      tile.yield %new, %next : !sum, !row
    }
    tile.store %r#0, %C[0, 0] : !sum to memref<128x64xf32>
  }
  return
}
