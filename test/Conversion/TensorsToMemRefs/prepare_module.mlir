// RUN: tile-opt %s --tile-prepare-module='entry-name=encoder tf32' | FileCheck %s --implicit-check-not=@product
// RUN: not tile-opt %s --tile-prepare-module=entry-name=product 2>&1 | FileCheck %s --check-prefix=TAKEN
// RUN: tile-compile %s --tf32 --entry-name encoder --header - | FileCheck %s --check-prefix=HEADER
// RUN: tile-opt %s --tile-prepare-module='tf32x3 assume-aligned bound=0.1=32..128/32' | FileCheck %s --check-prefix=PROMISES

// So small a product gains nothing by three of tf32.
// PROMISES: module attributes {tile.aligned = true}
// PROMISES: func @main({{.*}} {tile.bounds = [{dim = 1 : i64, divisor = 32 : i64, max = 128 : i64, min = 32 : i64}]})
// PROMISES-NEXT: linalg.matmul ins

!m = tensor<64x64xf32>

// TAKEN: prepare_module.mlir:[[@LINE+1]]:1: error: this has the name 'product' already
func.func private @product(%a: !m) -> !m attributes {no_inline} {
  %c = linalg.matmul ins(%a, %a : !m, !m) outs(%a : !m) -> !m
  return %c : !m
}

// CHECK: func @encoder
// CHECK-NEXT: linalg.matmul {tile.tf32}
// HEADER: TileStatus tile_encoder(
// HEADER-NEXT: const TileBuffer *arg0,
// HEADER-NEXT: const TileBuffer *result0_,
func.func @main(%a: !m) -> !m {
  %c = call @product(%a) : (!m) -> !m
  return %c : !m
}
