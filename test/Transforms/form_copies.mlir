// RUN: tile-opt %s --tile-build-kernels --tile-form-copies 2>%t.remarks | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK --input-file=%t.remarks --implicit-check-not=remark:
// RUN: tile-compile %s --explain -o %t.ptx 2>&1 | FileCheck %s --check-prefix=EXPLAIN
// RUN: %check %s --integers --entry in_place --arg 9x1024 --arg 9
// RUN: %check %s --integers --entry carried
// RUN: %check %s --integers --entry pages --arg _ --arg 12:range=-1,6 --arg _
// RUN: %check %s --integers --entry two_tiles --arg _ --arg 12:range=0,6 --arg _
// RUN: %check %s --integers --entry rows --arg _ --arg 96:range=-1,50 --arg _

!row = tensor<1x1024xf32>

// A row that is rewritten in place still runs ahead. A few numbers do so in registers.
// CHECK-LABEL: @in_place
func.func @in_place(%X: memref<?x1024xf32>, %Shifts: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %M = memref.dim %X, %c0 : memref<?x1024xf32>
  tile.launch {
    // CHECK:      %[[FIRST:.+]] = tile.load {{.*}} to tensor<1xf32>
    // CHECK-NEXT: tile.pipeline {{.*}} iter_args(%[[SHIFT:.+]] = %[[FIRST]])
    // CHECK:        tile.copy {{.*}} to !tile.shared<1x1024xf32>
    // CHECK:        %[[NEXT:.+]] = tile.load {{.*}} to tensor<1xf32>
    // CHECK:        tile.broadcast %[[SHIFT]]
    // CHECK:        tile.yield %[[NEXT]]
    // EXPLAIN-DAG: :[[#@LINE+1]]:5: remark: pipelined over 4 stages
    tile.pipeline %m = 0 to %M step 1 {
      %x = tile.load %X[%m, 0] : memref<?x1024xf32> to !row
      %shift = tile.load %Shifts[%m] : memref<?xf32> to tensor<1xf32>
      %shifts = tile.broadcast %shift dim 1 : tensor<1xf32> to !row
      %y = arith.addf %x, %shifts : !row
      tile.store %y, %X[%m, 0] : !row to memref<?x1024xf32>
    }
  }
  return
}

// CHECK-LABEL: @carried
// CHECK-NOT:   tile.copy
func.func @carried(%X: memref<9x1024xf32>) {
  tile.launch {
    %c1 = arith.constant 1 : index
    tile.pipeline %m = 0 to 8 step 1 {
      %next = arith.addi %m, %c1 : index
      // REMARK: :[[#@LINE+1]]:12: remark: this load does not run ahead: the store at line [[#@LINE+3]] may write what the read at line [[#@LINE+1]] needs
      %x = tile.load %X[%m, 0] : memref<9x1024xf32> to !row
      %y = arith.addf %x, %x : !row
      tile.store %y, %X[%next, 0] : !row to memref<9x1024xf32>
    }
  }
  return
}

// CHECK-LABEL: @pages
func.func @pages(%Pool: memref<6x16x64xf16>, %Table: memref<12xi32>, %Y: memref<12x16x64xf16>) {
  tile.launch {
    %pages = tile.alloc : !tile.shared<2x16x64xf16>
    // EXPLAIN-DAG: :[[#@LINE+1]]:5: remark: pipelined over
    tile.pipeline %i = 0 to 12 step 2 {
      %ids = tile.load %Table[%i] : memref<12xi32> to tensor<2xi32>
      // CHECK:         tile.held
      // CHECK-COUNT-2: tile.copy {{.*}} to !tile.shared<16x64xf16>
      // EXPLAIN-DAG: :[[#@LINE+1]]:7: remark: copied with TMA
      tile.copy %Pool[0, 0, 0] rows(%ids : tensor<2xi32>), %pages : memref<6x16x64xf16> to !tile.shared<2x16x64xf16>
      tile.copy %pages, %Y[%i, 0, 0] : !tile.shared<2x16x64xf16> to memref<12x16x64xf16>
    }
  }
  return
}

// CHECK-LABEL: @rows
func.func @rows(%X: memref<50x64xf16>, %Ids: memref<96xi32>, %Y: memref<96x64xf16>) {
  tile.launch {
    // EXPLAIN-DAG: :[[#@LINE+1]]:5: remark: pipelined over
    tile.pipeline %i = 0 to 96 step 32 {
      %ids = tile.load %Ids[%i] : memref<96xi32> to tensor<32xi32>
      // CHECK: tile.copy %{{.+}}[0, 0] rows(
      // EXPLAIN-DAG: :[[#@LINE+1]]:12: remark: copied with cp.async of 16 bytes
      %x = tile.load %X[0, 0] rows(%ids : tensor<32xi32>) : memref<50x64xf16> to tensor<32x64xf16>
      tile.store %x, %Y[%i, 0] : tensor<32x64xf16> to memref<96x64xf16>
    }
  }
  return
}

// A loop that only fills two tiles becomes one for each.
// CHECK-LABEL: @two_tiles
// CHECK:      %[[FIRST:.+]] = tile.alloc
// CHECK-NEXT: %[[SECOND:.+]] = tile.alloc
// CHECK-NEXT: scf.for
// CHECK:        %[[PART:.+]] = tile.slice %[[FIRST]]
// CHECK-NEXT:   tile.copy %{{.+}}, %[[PART]] :
// CHECK-NEXT: }
// CHECK-NEXT: scf.for
// CHECK:        %[[PART:.+]] = tile.slice %[[SECOND]]
// CHECK-NEXT:   tile.copy %{{.+}}, %[[PART]] :
// CHECK-NEXT: }
func.func @two_tiles(%Pages: memref<7x2x256xf32>, %Table: memref<?xi32>, %Y: memref<12x256xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  tile.launch {
    tile.pipeline %n = 0 to 12 step 4 {
      %a = tile.alloc : !tile.shared<4x256xf32>
      %b = tile.alloc : !tile.shared<4x256xf32>
      scf.for %row = %c0 to %c4 step %c1 {
        %slot = arith.addi %n, %row : index
        %id32 = memref.load %Table[%slot] : memref<?xi32>
        %id = arith.index_cast %id32 : i32 to index
        %a_row = tile.slice %a[%row, 0] : !tile.shared<4x256xf32> to !tile.shared<1x256xf32>
        %b_row = tile.slice %b[%row, 0] : !tile.shared<4x256xf32> to !tile.shared<1x256xf32>
        tile.copy %Pages[%id, 0, 0], %a_row : memref<7x2x256xf32> to !tile.shared<1x256xf32>
        tile.copy %Pages[%id, 1, 0], %b_row : memref<7x2x256xf32> to !tile.shared<1x256xf32>
      }
      %x = tile.load %a : !tile.shared<4x256xf32> to tensor<4x256xf32>
      %y = tile.load %b : !tile.shared<4x256xf32> to tensor<4x256xf32>
      %z = arith.subf %x, %y : tensor<4x256xf32>
      tile.store %z, %Y[%n, 0] : tensor<4x256xf32> to memref<12x256xf32>
    }
  }
  return
}
