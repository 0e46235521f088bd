// The reference stops at the op where a program has no meaning.
// DEFINE: %{fail} = not tile-run %s --device reference --entry

// RUN: tile-run %s --device reference --entry slice --arg 4
// RUN: %{fail} slice --arg 5 2>&1 | FileCheck %s --check-prefix=SLICE
func.func @slice(%at: index) {
  tile.launch {
    %a = tile.alloc : !tile.shared<8x16xf32>
    // SLICE: faults.mlir:[[@LINE+1]]:10: error: a slice of 4x16 at [5, 0] leaves its source of 8x16
    %b = tile.slice %a[%at, 0] : !tile.shared<8x16xf32> to !tile.shared<4x16xf32>
  }
  return
}

// RUN: %{fail} load --arg 3 2>&1 | FileCheck %s --check-prefix=LOAD
func.func @load(%A: memref<?xi32>) {
  tile.launch (%i) to (4) step (1) {
    // LOAD: faults.mlir:[[@LINE+1]]:10: error: element [3] lies outside a memref of 3
    %x = memref.load %A[%i] : memref<?xi32>
  }
  return
}

// RUN: %{fail} step --arg 0 2>&1 | FileCheck %s --check-prefix=STEP
func.func @step(%step: index) {
  tile.launch {
    // STEP: faults.mlir:[[@LINE+1]]:5: error: a step must be positive
    tile.pipeline %i = 0 to 4 step %step {
    }
  }
  return
}

// RUN: tile-run %s --device reference --entry conflict --arg 32 --arg 0
// RUN: %{fail} conflict --arg 32 --arg 1 2>&1 | FileCheck %s --check-prefix=CONFLICT
func.func @conflict(%A: memref<32xf32>, %shift: index) {
  tile.launch (%i) to (32) step (8) {
    %j = arith.addi %i, %shift : index
    // CONFLICT: faults.mlir:[[@LINE+1]]:10: error: two grid points conflict at element [8]
    %x = tile.load %A[%i] : memref<32xf32> to tensor<8xf32>
    tile.store %x, %A[%j] : tensor<8xf32> to memref<32xf32>
  }
  return
}

// RUN: %{fail} rows --arg _ --arg '[1,3,1]' 2>&1 | FileCheck %s --check-prefix=ROWS
func.func @rows(%A: memref<4x8xf32>, %Rows: memref<3xi32>) {
  tile.launch {
    %rows = tile.load %Rows[0] : memref<3xi32> to tensor<3xi32>
    %x = arith.constant dense<1.0> : tensor<3x8xf32>
    // ROWS: faults.mlir:[[@LINE+1]]:5: error: row 1 is named twice, which needs {add}
    tile.store %x, %A[0, 0] rows(%rows : tensor<3xi32>) : tensor<3x8xf32> to memref<4x8xf32>
  }
  return
}

// RUN: tile-run %s --device reference --entry shapes --arg 2x3 --arg 3x4 --arg 2x4
// RUN: %{fail} shapes --arg 2x3 --arg 2x4 --arg 2x4 2>&1 | FileCheck %s --check-prefix=SHAPES
!matrix = memref<?x?xf32>
func.func @shapes(%A: !matrix, %B: !matrix, %C: !matrix) {
  // SHAPES: faults.mlir:[[@LINE+1]]:3: error: assertion failed: dimension #0 of input/output operand #1 is incompatible
  linalg.matmul ins(%A, %B : !matrix, !matrix) outs(%C : !matrix)
  return
}
