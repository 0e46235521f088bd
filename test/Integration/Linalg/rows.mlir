// A layer norm and then a log-softmax, in one launch at any length: in registers, and in passes.
// DEFAULT: ROWS=3 LENGTH=200 T=f32 WIDE=f32
// RUN: %expand %s | %check -
// RUN: %expand %s LENGTH=1 | %check -
// RUN: %expand %s LENGTH=7 ROWS=70 | %check -
// RUN: %expand %s LENGTH=768 T=bf16 WIDE=f64 | %check -
// RUN: %expand %s LENGTH=5120 T=bf16 | %check -
// RUN: %expand %s LENGTH=50257 | %check -
// RUN: %expand %s LENGTH=50257 | tile-opt --tensors-to-tile | FileCheck %s
// RUN: %expand %s LENGTH=16384 | tile-opt --tensors-to-tile | FileCheck %s --implicit-check-not=scf.for
// CHECK-NOT: memref.alloc
// CHECK:     tile.launch
// CHECK-NOT: tile.launch

// Each call takes one of three launches.
// RUN: %expand %s ROWS=? LENGTH=? > %t.mlir
// RUN: %check %t.mlir --arg 5x33
// RUN: %check %t.mlir --arg 2x3000
// RUN: %check %t.mlir --arg 2x9001
// RUN: %check %t.mlir --arg 0x8
// RUN: tile-opt %t.mlir --tensors-to-tile | FileCheck %s --check-prefix=DYNAMIC --implicit-check-not=memref.alloc \
// RUN:   --implicit-check-not=tile.launch
// DYNAMIC:      scf.if
// DYNAMIC:        tile.launch
// DYNAMIC:      } else {
// DYNAMIC:        scf.if
// DYNAMIC:          tile.launch
// DYNAMIC:        } else {
// DYNAMIC:          tile.launch

#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
!x = tensor<${ROWS}x${LENGTH}x${T}>
!wide = tensor<${ROWS}x${LENGTH}x${WIDE}>
!row = tensor<${ROWS}x${WIDE}>

func.func private @sum(%x: !wide, %empty: !row) -> !row {
  %zero = arith.constant 0.0 : ${WIDE}
  %zeros = linalg.fill ins(%zero : ${WIDE}) outs(%empty : !row) -> !row
  %sum = linalg.reduce { arith.addf } ins(%x : !wide) outs(%zeros : !row) dimensions = [1]
  return %sum : !row
}

func.func @normalize(%x: !x) -> !x {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %x, %c0 : !x
  %length = tensor.dim %x, %c1 : !x
  %length32 = arith.index_cast %length : index to i32
  %count = arith.sitofp %length32 : i32 to ${WIDE}
  %any = tensor.empty(%rows, %length) : tensor<?x?x${WIDE}>
  %wide = tensor.cast %any : tensor<?x?x${WIDE}> to !wide
  %anyRow = tensor.empty(%rows) : tensor<?x${WIDE}>
  %row = tensor.cast %anyRow : tensor<?x${WIDE}> to !row

  %a = linalg.copy ins(%x : !x) outs(%wide : !wide) -> !wide
  %total = call @sum(%a, %row) : (!wide, !row) -> !row
  %b = linalg.generic {indexing_maps = [#all, #row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%a, %total : !wide, !row) outs(%wide : !wide) {
  ^bb0(%value: ${WIDE}, %sum: ${WIDE}, %old: ${WIDE}):
    %mean = arith.divf %sum, %count : ${WIDE}
    %centred = arith.subf %value, %mean : ${WIDE}
    linalg.yield %centred : ${WIDE}
  } -> !wide
  %squares = arith.mulf %b, %b : !wide
  %spread = call @sum(%squares, %row) : (!wide, !row) -> !row
  %c = linalg.generic {indexing_maps = [#all, #row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%b, %spread : !wide, !row) outs(%wide : !wide) {
  ^bb0(%value: ${WIDE}, %sum: ${WIDE}, %old: ${WIDE}):
    %epsilon = arith.constant 0.01 : ${WIDE}
    %variance = arith.divf %sum, %count : ${WIDE}
    %safe = arith.addf %variance, %epsilon : ${WIDE}
    %scale = math.rsqrt %safe : ${WIDE}
    %unit = arith.mulf %value, %scale : ${WIDE}
    linalg.yield %unit : ${WIDE}
  } -> !wide
  %shares = linalg.softmax dimension(1) ins(%c : !wide) outs(%wide : !wide) -> !wide
  %logs = math.log %shares : !wide
  %y = linalg.copy ins(%logs : !wide) outs(%x : !x) -> !x
  return %y : !x
}
