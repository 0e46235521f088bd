// RUN: tile-opt %s --tile-skip-masks | FileCheck %s --implicit-check-not=scf.if

!shared = !tile.shared<64x64xf16>
!scores = tensor<64x64xf32>
!indices = tensor<64x64xi32>
!mask = tensor<64x64xi1>

// CHECK-LABEL: @masks(
// CHECK-SAME: %[[LIMIT:[^:]+]]: i32
func.func @masks(%limit: i32, %n: index, %out: memref<64x64xf32>) {
  tile.kernel sequential {
    tile.grid {
      %a = tile.alloc : !shared
      %zero = arith.constant dense<0.0> : !scores
      %i = tile.iota dim 0 : !indices
      %j = tile.iota dim 1 : !indices
      %limits = tensor.splat %limit : !indices
      scf.for %k = %n to %n step %n {
        // CHECK: %[[FIRST:.+]] = arith.index_cast
        %first = arith.index_cast %k : index to i32
        %firsts = tensor.splat %first : !indices
        %keys = arith.addi %j, %firsts : !indices
        %seen = arith.cmpi slt, %keys, %limits : !indices

        // The last key is below the limit, and the keys do not wrap round.
        // CHECK:      %[[PRODUCT:.+]] = tile.gemm
        // CHECK:      %[[LAST:.+]] = arith.addi %[[FIRST]], %c63
        // CHECK-NEXT: %[[RISES:.+]] = arith.cmpi sle, %[[FIRST]], %[[LAST]]
        // CHECK-NEXT: %[[BELOW:.+]] = arith.cmpi slt, %[[LAST]], %[[LIMIT]]
        // CHECK-NEXT: %[[WHOLE:.+]] = arith.andi %[[BELOW]], %[[RISES]]
        // CHECK-NEXT: %[[MASKED:.+]] = scf.if %[[WHOLE]]
        // CHECK-NEXT:   scf.yield %[[PRODUCT]]
        // CHECK-NEXT: } else {
        // CHECK-NEXT:   %[[CUT:.+]] = arith.select %{{.+}}, %[[PRODUCT]],
        // CHECK-NEXT:   scf.yield %[[CUT]]
        // CHECK:      tile.store %[[MASKED]]
        %product = tile.gemm %a, %a, %zero : !shared, !shared -> !scores
        %masked = arith.select %seen, %product, %zero : !mask, !scores
        tile.store %masked, %out[0, 0] : !scores to memref<64x64xf32>

        // A mask that never moves cuts every trip.
        %lower = arith.cmpi sle, %j, %i : !indices
        %triangle = arith.select %lower, %product, %zero : !mask, !scores
        tile.store %triangle, %out[0, 0] : !scores to memref<64x64xf32>

        // A loaded tile would need all of its registers at the branch.
        %loaded = tile.load %out[0, 0] : memref<64x64xf32> to !scores
        %kept = arith.select %seen, %loaded, %zero : !mask, !scores
        tile.store %kept, %out[0, 0] : !scores to memref<64x64xf32>
      }
    }
  }
  return
}
