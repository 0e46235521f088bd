// RUN: tile-opt %s --tile-lower-host | FileCheck %s
// RUN: tile-opt %s --tile-lower-host=whole-program | FileCheck %s --check-prefix=WHOLE --implicit-check-not=func.func

llvm.func @tileLaunch(i64)

// CHECK-LABEL: llvm.func @alone
// CHECK:       llvm.cond_br
// CHECK:       llvm.call @tileLaunch
func.func @alone(%a: memref<?x8xf32>, %go: i1) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %view = memref.transpose %a (i, j) -> (j, i) : memref<?x8xf32> to memref<8x?xf32, strided<[1, 8]>>
  %rows = memref.dim %view, %c0 : memref<8x?xf32, strided<[1, 8]>>
  %tiles = arith.ceildivsi %rows, %c3 : index
  %word = arith.index_cast %tiles : index to i64
  scf.if %go {
    llvm.call @tileLaunch(%word) : (i64) -> ()
  }
  return
}

// CHECK-LABEL: func.func @called
func.func @called(%n: i64) {
  llvm.call @tileLaunch(%n) : (i64) -> ()
  return
}

// CHECK-LABEL: func.func @foreign
// CHECK:       memref.copy
// WHOLE-LABEL: llvm.func @foreign
// WHOLE-NOT:   memrefCopy
// WHOLE:       %[[WIDE:.+]] = llvm.call @tileWidenFloat
// WHOLE:       %[[SINGLE:.+]] = llvm.fptrunc %[[WIDE]]
// WHOLE:       llvm.call @erff(%[[SINGLE]])
// WHOLE:       llvm.call @tileNarrowFloat
func.func @foreign(%n: i64, %x: bf16, %a: memref<4xf32, strided<[2]>>, %b: memref<4xf32>) -> bf16 {
  call @called(%n) : (i64) -> ()
  memref.copy %a, %b : memref<4xf32, strided<[2]>> to memref<4xf32>
  %y = math.erf %x : bf16
  return %y : bf16
}
