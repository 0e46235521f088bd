// RUN: tile-opt %s --tile-fold-sums | FileCheck %s

!shared = !tile.shared<64x64xf16>
!half = tensor<64x64xf16>
!sum = tensor<64x64xf32>

// CHECK-LABEL: @sums
func.func @sums(%n: index, %out: memref<64x64xf32>) {
  tile.kernel sequential {
    tile.grid {
      %a = tile.alloc : !shared
      %zero = arith.constant dense<0.0> : !sum
      %one = arith.constant dense<1.0> : !half
      // CHECK: iter_args(%[[ACC:.+]] = %[[ZERO:[a-z_0-9]+]])
      %r = scf.for %k = %n to %n step %n iter_args(%acc = %zero) -> (!sum) {
        // The gemm moves down to what it is added to.
        // CHECK-NEXT: %[[SCALED:.+]] = arith.mulf %[[ACC]]
        // CHECK-NEXT: %[[FOLDED:.+]] = tile.gemm %{{.+}}, %{{.+}}, %[[SCALED]] :
        %product = tile.gemm %a, %a, %zero : !shared, !shared -> !sum
        %scaled = arith.mulf %acc, %acc : !sum
        %folded = arith.addf %scaled, %product fastmath<reassoc> : !sum

        // This sum must be rounded as it is written.
        // CHECK-NEXT: %[[PRODUCT:.+]] = tile.gemm %{{.+}}, %{{.+}}, %[[ZERO]] :
        // CHECK-NEXT: %[[STRICT:.+]] = arith.addf %[[FOLDED]], %[[PRODUCT]]
        %second = tile.gemm %a, %a, %zero : !shared, !shared -> !sum
        %strict = arith.addf %folded, %second : !sum

        // This gemm cannot move past a store to its operand.
        // CHECK-NEXT: %[[PRODUCT:.+]] = tile.gemm %{{.+}}, %{{.+}}, %[[ZERO]] :
        // CHECK-NEXT: tile.store
        // CHECK:      arith.addf %{{.+}}, %[[PRODUCT]]
        %third = tile.gemm %a, %a, %zero : !shared, !shared -> !sum
        tile.store %one, %a : !half to !shared
        %square = arith.mulf %strict, %strict : !sum
        %next = arith.addf %square, %third fastmath<reassoc> : !sum
        scf.yield %next : !sum
      }
      tile.store %r, %out[0, 0] : !sum to memref<64x64xf32>
    }
  }
  return
}
