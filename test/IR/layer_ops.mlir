// Parameters, combiners, splits, gathers and atomics print as they were written.
// RUN: tile-opt %S/../Compatibility/Inputs/program-2.mlir | tile-opt | FileCheck %s
// RUN: tile-opt %S/../Compatibility/Inputs/program-2.mlir --mlir-print-op-generic | tile-opt | FileCheck %s
// RUN: tile-opt %S/../Compatibility/Inputs/program-2.mlir --emit-bytecode | tile-opt | FileCheck %s

// CHECK: tile.param @rows = 16 choices [16, 32]
// CHECK: tile.param @doubles = true
// CHECK: tile.constant 2 * m - n / 2 + 1 : tensor<?x?xf32, #tile.shape<m, n>>
// CHECK: memref<?x128xbf16, #tile.shape<rows>>
// CHECK: tile.split (%{{.+}}, %{{.+}}) = 0 to 128 step 64 parts 2 -> (tensor<?x64xf32, #tile.shape<rows>>) {
// CHECK: tile.copy %{{.+}}[0, %{{.+}}] rows(%{{.+}} : tensor<?xi32, #tile.shape<rows>>), %{{.+}} :
// CHECK: tile.gemm {{.*}} {transpose_b} : !tile.shared<?x64xbf16, #tile.shape<rows>>, tensor<64x64xi4> ->
// CHECK: } combine (%{{.+}}: tensor<{{.*}}>, %{{.+}}: tensor<{{.*}}>) {
// CHECK: tile.call @add_extent(
// CHECK: tile.scan %{{.+}} dim 1 : tensor<{{.*}}> combine (%{{.+}}: f32, %{{.+}}: f32) {
// CHECK: tile.interleave %{{.+}}, %{{.+}} dim 1 : tensor<?x64xf32, {{.*}}> to tensor<?x128xf32,
// CHECK: tile.fold %{{.+}} dim 1 commutative :
// CHECK: tile.atomic max %{{.+}}, %{{.+}}[0] : tensor<{{.*}}> to memref<16xf32> -> tensor<
