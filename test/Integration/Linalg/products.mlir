// Products that must keep the tensor cores.
// RUN: %check %s --integers --entry widened
// RUN: %check %s --integers --entry prologue
// RUN: %check %s --integers --entry int8_weights
// RUN: %check %s --entry unsigned
// RUN: %check %s --entry quantized --arg _ --arg _ --arg 7 --arg -120
// RUN: %check %s --entry quantized_conv --arg _ --arg _ --arg -5 --arg 3
// RUN: %check %s --integers --entry spelled_out
// RUN: %check %s --integers --entry one_row
// RUN: %check %s --integers --entry one_row_prologue
// RUN: %check %s --integers --entry single --tf32
// RUN: %check %s --entry single --tf32
// RUN: tile-compile %s --tf32 -o %t.ptx 2>&1 | not grep 'without tensor cores'
// RUN: tile-compile %s -o %t.ptx 2>&1 | FileCheck %s --check-prefix=SINGLE
// RUN: tile-opt %s --tensors-to-tile=tf32 | FileCheck %s

!a = tensor<70x64xbf16>
!c = tensor<70x48xf32>

// CHECK-LABEL: func @widened
// CHECK-NOT: memref.alloc
// CHECK-DAG: tile.copy %arg0
// CHECK-DAG: tile.copy %arg1
// CHECK: tile.gemm {{.*}}xbf16> ->
// CHECK-NOT: tile.launch
func.func @widened(%x: !a, %w: tensor<48x64xbf16>, %c: !c) -> !c {
  %empty = tensor.empty() : tensor<64x48xbf16>
  %turned = linalg.transpose ins(%w : tensor<48x64xbf16>) outs(%empty : tensor<64x48xbf16>) permutation = [1, 0]
  %a = arith.extf %x : !a to tensor<70x64xf32>
  %b = arith.extf %turned : tensor<64x48xbf16> to tensor<64x48xf32>
  %y = linalg.matmul ins(%a, %b : tensor<70x64xf32>, tensor<64x48xf32>) outs(%c : !c) -> !c
  return %y : !c
}

// CHECK-LABEL: func @prologue
// CHECK: %[[H:.+]] = memref.alloc() : memref<70x64xbf16>
// CHECK: arith.mulf
// CHECK: tile.copy %[[H]]
// CHECK: tile.gemm {{.*}}xbf16> ->
#a = affine_map<(m, n, k) -> (m, k)>
#b = affine_map<(m, n, k) -> (k, n)>
#c = affine_map<(m, n, k) -> (m, n)>
func.func @prologue(%gate: !a, %up: !a, %w: tensor<64x48xbf16>, %c: !c) -> !c {
  %y = linalg.generic {indexing_maps = [#a, #a, #b, #c], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%gate, %up, %w : !a, !a, tensor<64x48xbf16>) outs(%c : !c) {
  ^bb0(%g: bf16, %u: bf16, %weight: bf16, %old: f32):
    %h = arith.mulf %g, %u : bf16
    %left = arith.extf %h : bf16 to f32
    %right = arith.extf %weight : bf16 to f32
    %product = arith.mulf %left, %right : f32
    %sum = arith.addf %old, %product : f32
    linalg.yield %sum : f32
  } -> !c
  return %y : !c
}

// bf16 holds every byte.
// CHECK-LABEL: func @int8_weights
// CHECK: arith.sitofp {{.*}}xbf16>
// CHECK: tile.gemm {{.*}}xbf16> ->
func.func @int8_weights(%x: !a, %w: tensor<64x48xi8>, %c: !c) -> !c {
  %y = linalg.matmul ins(%x, %w : !a, tensor<64x48xi8>) outs(%c : !c) -> !c
  return %y : !c
}

!bytes = tensor<70x64xi8>
!words = tensor<70x48xi32>
// CHECK-LABEL: func @unsigned
// CHECK: tile.gemm {{.*}}xi8> ->
func.func @unsigned(%a: !bytes, %b: tensor<64x48xi8>, %c: !words) -> !words {
  %y = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : !bytes, tensor<64x48xi8>) outs(%c : !words) -> !words
  return %y : !words
}

// CHECK-LABEL: func @quantized
// CHECK: tile.copy %arg0
// CHECK: tile.gemm {{.*}}xi8> ->
func.func @quantized(%a: !bytes, %b: tensor<64x48xi8>, %zeroA: i32, %zeroB: i32) -> !words {
  %c = arith.constant dense<0> : !words
  %y = linalg.quantized_matmul ins(%a, %b, %zeroA, %zeroB : !bytes, tensor<64x48xi8>, i32, i32) outs(%c : !words) -> !words
  return %y : !words
}

// CHECK-LABEL: func @quantized_conv
// CHECK: im2col
// CHECK: tile.gemm {{.*}}xi8> ->
!image = tensor<2x7x8x32xi8>
!filter = tensor<16x3x3x32xi8>
!out = tensor<2x5x6x16xi32>
func.func @quantized_conv(%x: !image, %w: !filter, %zeroX: i32, %zeroW: i32) -> !out {
  %c = arith.constant dense<0> : !out
  %y = linalg.conv_2d_nhwc_fhwc_q ins(%x, %w, %zeroX, %zeroW : !image, !filter, i32, i32) outs(%c : !out) -> !out
  return %y : !out
}

// CHECK-LABEL: func @spelled_out
// CHECK-NOT: memref.alloc
// CHECK: tile.gemm {{.*}}xbf16> ->
!cube = tensor<70x48x64xbf16>
func.func @spelled_out(%x: !a, %w: tensor<48x64xbf16>) -> tensor<70x48xbf16> {
  %empty = tensor.empty() : !cube
  %a = linalg.broadcast ins(%x : !a) outs(%empty : !cube) dimensions = [1]
  %b = linalg.broadcast ins(%w : tensor<48x64xbf16>) outs(%empty : !cube) dimensions = [0]
  %products = arith.mulf %a, %b : !cube
  %zero = arith.constant dense<0.0> : tensor<70x48xbf16>
  %y = linalg.reduce { arith.addf } ins(%products : !cube) outs(%zero : tensor<70x48xbf16>) dimensions = [2]
  return %y : tensor<70x48xbf16>
}

// CHECK-LABEL: func @one_row
// CHECK: tile.gemm
func.func @one_row(%x: tensor<1x64xf16>, %w: tensor<64x48xf16>, %c: tensor<1x48xf32>) -> tensor<1x48xf32> {
  %y = linalg.matmul ins(%x, %w : tensor<1x64xf16>, tensor<64x48xf16>) outs(%c : tensor<1x48xf32>) -> tensor<1x48xf32>
  return %y : tensor<1x48xf32>
}

// Each element of the matrix serves one result, but its nest still stays out of the gemm's.
// CHECK-LABEL: func @one_row_prologue
// CHECK: math.absf
// CHECK: tile.launch
// CHECK: tile.gemm
func.func @one_row_prologue(%x: tensor<1x64xf16>, %w: tensor<64x48xf16>, %c: tensor<1x48xf32>) -> tensor<1x48xf32> {
  %b = math.absf %w : tensor<64x48xf16>
  %y = linalg.matmul ins(%x, %b : tensor<1x64xf16>, tensor<64x48xf16>) outs(%c : tensor<1x48xf32>) -> tensor<1x48xf32>
  return %y : tensor<1x48xf32>
}

// CHECK-LABEL: func @single
// CHECK: tile.gemm {{.*}}tf32
func.func @single(%x: tensor<70x64xf32>, %w: tensor<64x48xf32>, %c: !c) -> !c {
  // SINGLE: products.mlir:[[@LINE+1]]:8: remark: multiplied without tensor cores{{.*}}{tile.tf32}{{.*}}--tf32
  %y = linalg.matmul {tf32} ins(%x, %w : tensor<70x64xf32>, tensor<64x48xf32>) outs(%c : !c) -> !c
  return %y : !c
}
