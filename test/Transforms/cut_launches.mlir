// RUN: tile-opt %s --tile-cut-launches | FileCheck %s
// DEFINE: %{run} = %check %s --integers --arg 21x40x256 --arg 40x256
// RUN: %{run} --arg 0 && %{run} --arg 5 && %{run} --arg 8 && %{run} --arg 27

!sum = tensor<16x256xf32>

// A number of parts that a cluster can run gets a launch of its own.
// CHECK:      %[[PARTS:.+]] = arith.select %{{.+}}, %c2,
// CHECK:      %[[IS_TWO:.+]] = arith.cmpi eq, %[[PARTS]], %c2
// CHECK-NEXT: scf.if %[[IS_TWO]] {
// CHECK-NEXT:   tile.launch
// CHECK-NEXT:     tile.split {{.*}} parts %c2
// CHECK:      } else {
// CHECK:        %[[PARTIAL:.+]] = memref.alloc
// CHECK:        tile.launch
// CHECK:          tile.store %{{.+}}, %[[PARTIAL]]{{.*}} tensor<16x256xf32> to

// No row needs another, so more points combine fewer, and load eight parts at once.
// CHECK:        tile.launch
// CHECK:          scf.for {{.*}} to %[[PARTS]] step %c8
// CHECK-COUNT-8:    tile.load %[[PARTIAL]]{{.*}} to tensor<4x256xf32>
// CHECK:          tile.store {{.*}} tensor<4x256xf32> to memref<?x256xf32>
func.func @sums(%X: memref<?x?x256xf32>, %Y: memref<?x256xf32>, %wanted: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %layers = memref.dim %X, %c0 : memref<?x?x256xf32>
  %rows = memref.dim %X, %c1 : memref<?x?x256xf32>
  %is_open = arith.cmpi eq, %wanted, %c0 : index
  %parts = arith.select %is_open, %c2, %wanted : index
  tile.launch (%m) to (%rows) step (16) {
    %all = tile.split (%begin, %end) = 0 to %layers step 1 parts %parts -> (!sum) {
      %zero = arith.constant dense<0.0> : !sum
      %own = scf.for %k = %begin to %end step %c1 iter_args(%acc = %zero) -> (!sum) {
        %x = tile.load %X[%k, %m, 0] : memref<?x?x256xf32> to !sum
        %next = arith.addf %acc, %x : !sum
        scf.yield %next : !sum
      }
      tile.yield %own : !sum
    } combine (%a: !sum, %b: !sum) {
      // Subtraction shows the order.
      %rest = arith.subf %a, %b : !sum
      tile.yield %rest : !sum
    }
    tile.store %all, %Y[%m, 0] : !sum to memref<?x256xf32>
  }
  return
}
