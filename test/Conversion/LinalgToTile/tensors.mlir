// RUN: tile-opt %s --tensors-to-tile | FileCheck %s --implicit-check-not=memref.alloc \
// RUN:   --implicit-check-not=memref.copy --implicit-check-not=linalg.

// Upstream's own bufferization leads to the same launch.
// RUN: tile-opt %s \
// RUN:   --one-shot-bufferize='bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map' \
// RUN:   --buffer-results-to-out-params='hoist-static-allocs modify-public-functions' \
// RUN:   --buffer-deallocation-pipeline --canonicalize --cse -o %t.mlir
// RUN: tile-opt %t.mlir --linalg-to-tile | FileCheck %s --implicit-check-not=memref.alloc \
// RUN:   --implicit-check-not=memref.copy --implicit-check-not=linalg.

#all = affine_map<(n, h, w, f) -> (n, h, w, f)>
!sums = tensor<2x9x7x40xf32>
!result = tensor<2x9x7x40xf16>

// CHECK: func @layer(%[[X:.+]]: memref<2x9x7x32xf16>, {{.*}}: memref<2x9x7x40xf16>
// CHECK: tile.copy %[[X]][{{.*}} low = [1, 1], high = [1, 1]
// CHECK: arith.maximumf
// CHECK: tile.store
// CHECK-NOT: tile.launch
func.func @layer(%x: tensor<2x9x7x32xf16>, %w: tensor<3x3x32x40xf16>, %bias: tensor<40xf32>) -> !result {
  %pad = arith.constant 0.0 : f16
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%n: index, %r: index, %s: index, %c: index):
    tensor.yield %pad : f16
  } : tensor<2x9x7x32xf16> to tensor<2x11x9x32xf16>
  %empty = tensor.empty() : !sums
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !sums) -> !sums
  %sums = linalg.conv_2d_nhwc_hwcf ins(%padded, %w : tensor<2x11x9x32xf16>, tensor<3x3x32x40xf16>)
      outs(%zeros : !sums) -> !sums
  %out = tensor.empty() : !result
  %y = linalg.generic {indexing_maps = [#all, affine_map<(n, h, w, f) -> (f)>, #all],
                       iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%sums, %bias : !sums, tensor<40xf32>) outs(%out : !result) {
  ^bb0(%sum: f32, %b: f32, %old: f16):
    %biased = arith.addf %sum, %b : f32
    %relu = arith.maximumf %biased, %zero : f32
    %narrow = arith.truncf %relu : f32 to f16
    linalg.yield %narrow : f16
  } -> !result
  return %y : !result
}
