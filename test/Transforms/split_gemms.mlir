// RUN: tile-opt %s --tile-split-gemms | FileCheck %s --implicit-check-not=first_warpgroup

!shared = !tile.shared<64x512xf16>
!scores = tensor<64x64xf32>
!half = tensor<64x64xf16>
!rows = tensor<64xf32>
!sum = tensor<64x512xf32>

// The first warpgroup keeps the maximum, and stores the wide gemm's operand.
// CHECK-LABEL: @narrow_and_wide
// CHECK:      %[[LOOP:.+]]:2 = scf.for {{.*}} iter_args(%[[ACC:[^ ]+]] = %{{[^,]+}}, %[[MAX:[^ ]+]] =
// CHECK-NEXT:   %[[FIRST:.+]] = tile.first_warpgroup
// CHECK-NEXT:   %[[P:.+]] = tile.alloc : !tile.shared<64x64xf16>
// CHECK-NEXT:   %[[OWN:.+]] = scf.if %[[FIRST]]
// CHECK-NEXT:     %[[S:.+]] = tile.gemm
// CHECK-NEXT:     %[[TOP:.+]] = tile.reduce max %[[S]]
// CHECK-NEXT:     %[[NEW:.+]] = arith.maximumf %[[MAX]], %[[TOP]]
// CHECK-NEXT:     %[[HALF:.+]] = arith.truncf %[[S]]
// CHECK-NEXT:     tile.store %[[HALF]], %[[P]]
// CHECK-NEXT:     scf.yield %[[NEW]]
// CHECK:        %[[NEXT:.+]] = tile.gemm %[[P]], %{{.+}}, %[[ACC]]
// CHECK-NEXT:   scf.yield %[[NEXT]], %[[OWN]]
// The others get the maximum once, after the loop.
// CHECK:      tile.store %[[LOOP]]#1, %[[TILE:[^ ]+]]
// CHECK-NEXT: %[[COPY:.+]] = tile.load %[[TILE]]
// CHECK:      tile.store %[[COPY]]
func.func @narrow_and_wide(%n: index, %O: memref<64x512xf32>, %M: memref<64xf32>) {
  tile.kernel sequential attributes {threads = 256} {
    tile.grid {
      %k = tile.alloc : !shared
      %none = arith.constant dense<0.0> : !scores
      %zero = arith.constant dense<0.0> : !sum
      %lowest = arith.constant dense<-1.0e6> : !rows
      %r:2 = scf.for %i = %n to %n step %n iter_args(%acc = %zero, %max = %lowest) -> (!sum, !rows) {
        %s = tile.gemm %k, %k, %none {transpose_b} : !shared, !shared -> !scores
        %top = tile.reduce max %s dim 1 : !scores to !rows
        %new = arith.maximumf %max, %top : !rows
        %p = arith.truncf %s : !scores to !half
        %next = tile.gemm %p, %k, %acc : !half, !shared -> !sum
        scf.yield %next, %new : !sum, !rows
      }
      tile.store %r#0, %O[0, 0] : !sum to memref<64x512xf32>
      tile.store %r#1, %M[0] : !rows to memref<64xf32>
    }
  }
  return
}

// Nothing needs whole rows here, so the warpgroups divide the columns.
// CHECK-LABEL: @no_rows
func.func @no_rows(%n: index, %O: memref<64x64xf32>) {
  tile.kernel sequential attributes {threads = 256} {
    tile.grid {
      %k = tile.alloc : !shared
      %none = arith.constant dense<0.0> : !scores
      scf.for %i = %n to %n step %n {
        %s = tile.gemm %k, %k, %none {transpose_b} : !shared, !shared -> !scores
        tile.store %s, %O[0, 0] : !scores to memref<64x64xf32>
      }
    }
  }
  return
}
