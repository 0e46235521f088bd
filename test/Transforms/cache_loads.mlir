// RUN: %after_infer_layouts %s | FileCheck %s
// RUN: tile-compile %s --explain -o %t.ptx 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s --input-file=%t.ptx --check-prefix=PTX

// Rows of fewer trips than the stash holds and of more, aligned and not.
// RUN: %check %s --entry again --integers --arg 2x4112 --arg 2x4112
// RUN: %check %s --entry again --integers --arg 2x20000 --arg 2x20000
// RUN: %check %s --entry again --integers --arg 3x20003 --arg 3x20003
// RUN: %check %s --entry again --integers --arg 2x20003 --arg 2x20003 --arch sm_80
// RUN: %check %s --entry rewritten --integers --arg 2x9000
// RUN: %check %s --entry ahead --integers --arg 2x9000
// RUN: %check %s --entry signs --integers --arg 2x9000 --arg 2x9000 --arg -2048

!rows = memref<?x?xi32>
!run = tensor<1x2048xi32>

// The two loads pad differently, so a window that an edge cuts is loaded again.
// CHECK-LABEL: @again
// CHECK:      tile.kernel {{.*}}resident = 8
// CHECK:      %[[STASH:.+]] = tile.alloc : !tile.shared<6144xi32
// CHECK:      scf.for
// CHECK:        tile.prefetch {{.*}}{most = 8192 : i64}
// CHECK:        %[[X:.+]] = tile.load
// CHECK:        %[[IS_EARLY:.+]] = arith.cmpi slt, %[[TRIP:.+]], %c3
// CHECK-NEXT:   scf.if %[[IS_EARLY]]
// CHECK-NEXT:     tile.stash %[[X]], %[[STASH]][%[[TRIP]]]
// CHECK:      scf.for
// CHECK:        tile.prefetch
// CHECK:        %[[AGAIN:.+]] = scf.if
// CHECK-NEXT:     %[[KEPT:.+]] = tile.unstash %[[STASH]]
// CHECK-NEXT:     scf.yield %[[KEPT]]
// CHECK-NEXT:   } else {
// CHECK-NEXT:     %[[LOADED:.+]] = tile.load
// CHECK-NEXT:     scf.yield %[[LOADED]]
// CHECK:        arith.addi %[[AGAIN]],
// PTX: .minnctapersm 8
// PTX: prefetch.global.L2
func.func @again(%X: !rows, %Y: !rows) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %step = arith.constant 2048 : index
  %M = memref.dim %X, %c0 : !rows
  %N = memref.dim %Y, %c1 : !rows
  tile.launch (%m) to (%M) step (1) {
    %one = arith.constant 1 : i32
    %zero = arith.constant dense<0> : tensor<1xi32>
    %sum = scf.for %n = %c0 to %N step %step iter_args(%old = %zero) -> (tensor<1xi32>) {
      // REMARK: :[[@LINE+1]]:{{.*}} prefetched into L2, a trip ahead
      %x = tile.load %X[%m, %n] pad %one : !rows to !run
      %part = tile.reduce add %x dim 1 : !run to tensor<1xi32>
      %new = arith.addi %old, %part : tensor<1xi32>
      scf.yield %new : tensor<1xi32>
    }
    scf.for %n = %c0 to %N step %step {
      // REMARK: :[[@LINE+1]]:{{.*}} in its first 3 trips, it takes what an earlier loop has loaded
      %x = tile.load %X[%m, %n] : !rows to !run
      %part = tile.reduce add %x dim 1 : !run to tensor<1xi32>
      %both = arith.addi %sum, %part : tensor<1xi32>
      %all = tile.broadcast %both dim 1 : tensor<1xi32> to !run
      %y = arith.addi %x, %all : !run
      tile.store %y, %Y[%m, %n] : !run to !rows
    }
  }
  return
}

// The second loop must see what the first has written.
// CHECK-LABEL: @rewritten
// CHECK-NOT:   tile.stash
// CHECK:       tile.prefetch
// CHECK-NOT:   tile.stash
func.func @rewritten(%X: !rows) {
  %c0 = arith.constant 0 : index
  %end = arith.constant 9000 : index
  %step = arith.constant 2048 : index
  %M = memref.dim %X, %c0 : !rows
  tile.launch (%m) to (%M) step (1) {
    scf.for %n = %c0 to %end step %step {
      %x = tile.load %X[%m, %n] : !rows to !run
      %y = arith.addi %x, %x : !run
      tile.store %y, %X[%m, %n] : !run to !rows
    }
    scf.for %n = %c0 to %end step %step {
      %x = tile.load %X[%m, %n] : !rows to !run
      %y = arith.muli %x, %x : !run
      tile.store %y, %X[%m, %n] : !run to !rows
    }
  }
  return
}

// Each trip of the second loop writes what its next reads.
// CHECK-LABEL: @ahead
// CHECK-NOT:   tile.stash
// CHECK:       tile.prefetch
// CHECK-NOT:   tile.stash
func.func @ahead(%X: !rows) {
  %c0 = arith.constant 0 : index
  %end = arith.constant 9000 : index
  %step = arith.constant 2048 : index
  %M = memref.dim %X, %c0 : !rows
  tile.launch (%m) to (%M) step (1) {
    %zero = arith.constant dense<0> : !run
    %sum = scf.for %n = %c0 to %end step %step iter_args(%old = %zero) -> (!run) {
      %x = tile.load %X[%m, %n] : !rows to !run
      %new = arith.addi %old, %x : !run
      scf.yield %new : !run
    }
    scf.for %n = %c0 to %end step %step {
      %x = tile.load %X[%m, %n] : !rows to !run
      %y = arith.addi %x, %sum : !run
      %next = arith.addi %n, %step : index
      tile.store %y, %X[%m, %next] : !run to !rows
    }
  }
  return
}

// From a negative start, only the second loop has any trips.
// CHECK-LABEL: @signs
// CHECK-NOT:   tile.stash
func.func @signs(%X: !rows, %Y: !rows, %begin: index) {
  %c0 = arith.constant 0 : index
  %end = arith.constant 9000 : index
  %step = arith.constant 2048 : index
  %M = memref.dim %X, %c0 : !rows
  tile.launch (%m) to (%M) step (1) {
    %zero = arith.constant dense<0> : !run
    %sum = scf.for unsigned %n = %begin to %end step %step iter_args(%old = %zero) -> (!run) {
      %x = tile.load %X[%m, %n] : !rows to !run
      %new = arith.addi %old, %x : !run
      scf.yield %new : !run
    }
    scf.for %n = %begin to %end step %step {
      %x = tile.load %X[%m, %n] : !rows to !run
      %y = arith.addi %x, %sum : !run
      tile.store %y, %Y[%m, %n] : !run to !rows
    }
  }
  return
}
