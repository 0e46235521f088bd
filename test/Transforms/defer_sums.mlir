// RUN: tile-opt %s --tile-defer-sums | FileCheck %s

!tile = tensor<4x256xf32, #tile.threads<64:d1*4, 2:d0*1>>
!rows = tensor<4xf32, #tile.threads<64:same, 2:d0*1>>

// A row is spread over two warps. Each of its 64 threads keeps a sum of its own,
// and scales that.
// CHECK-LABEL: @running_sum
// CHECK:      %[[PARTS:.+]]:2 = scf.for {{.*}} iter_args(%[[SUM:[^ ]+]] = {{.*}} -> (tensor<4x64xf32
// CHECK:        %[[SCALED:.+]] = arith.mulf %[[SUM]], {{.*}} : tensor<4x64xf32
// CHECK-NEXT:   %[[PART:.+]] = tile.partial_reduce add
// CHECK-NEXT:   arith.addf %[[SCALED]], %[[PART]]
// The other sum may not be reassociated.
// CHECK-NEXT:   tile.reduce add {{.*}} : tensor<4x256xf32
// CHECK:      %[[TOTAL:.+]] = tile.reduce add %[[PARTS]]#0 dim 1
// CHECK-NEXT: tile.store %[[TOTAL]]
// CHECK-NEXT: tile.store %[[PARTS]]#1
func.func @running_sum(%A: memref<4x?xf32>, %out: memref<8xf32>, %n: index) {
  tile.kernel sequential attributes {threads = 128} {
    tile.grid {
      %zero = arith.constant dense<0.0> : !rows
      %half = arith.constant dense<0.5> : !rows
      %r:2 = scf.for %k = %n to %n step %n iter_args(%sum = %zero, %strict = %zero) -> (!rows, !rows) {
        %x = tile.load %A[0, %k] : memref<4x?xf32> to !tile
        %scaled = arith.mulf %sum, %half fastmath<reassoc> : !rows
        %part = tile.reduce add %x dim 1 : !tile to !rows
        %next = arith.addf %scaled, %part fastmath<reassoc> : !rows
        %again = tile.reduce add %x dim 1 : !tile to !rows
        %exact = arith.addf %strict, %again : !rows
        scf.yield %next, %exact : !rows, !rows
      }
      tile.store %r#0, %out[0] : !rows to memref<8xf32>
      tile.store %r#1, %out[4] : !rows to memref<8xf32>
    }
  }
  return
}
