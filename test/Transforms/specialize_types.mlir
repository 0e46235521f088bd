// RUN: tile-opt %s | tile-opt --tile-specialize | FileCheck %s -DTYPE=bf16 --check-prefixes=CHECK,NARROW
// RUN: tile-opt %s --emit-bytecode | tile-opt --tile-specialize -D stored=f8E5M2 \
// RUN:   | FileCheck %s -DTYPE=f8E5M2 --check-prefixes=CHECK,NARROW
// RUN: tile-opt %s --tile-specialize -D stored=f32 | FileCheck %s -DTYPE=f32 --implicit-check-not=arith.truncf
// RUN: %check %s -D stored=f16 --arg 3x64 --arg 3x64
// RUN: %optimize %s | %check - -D stored=f32 --arg 3x64 --arg 3x64

// RUN: not tile-compile %s -D stored=7 2>&1 | FileCheck %s --check-prefix=NUMBER
// NUMBER: specialize_types.mlir:[[#@LINE+4]]:1: error: 'stored' cannot be '7'; give an element type, such as f16
// RUN: not tile-compile %s -D stored=f64 2>&1 | FileCheck %s --check-prefix=WIDER
// WIDER: specialize_types.mlir:{{.*}} error: 'arith.truncf'

tile.param @stored = bf16
tile.param @width = 64

// Upstream's casts need one encoding on both sides, so only the default's type changes.
#row = #tile.shape<width of stored>
!wide = tensor<?xf32, #row>
!narrow = tensor<?xbf16, #row>
!cache = memref<?x?xbf16, #tile.shape<?, width of stored>>

// CHECK:  func.func @narrow(%{{.+}}: memref<?x64xf32>, %{{.+}}: memref<?x64x[[TYPE]]>)
// NARROW: arith.truncf %{{.+}} : tensor<64xf32> to tensor<64x[[TYPE]]>
// CHECK:  tile.store {{.*}} : tensor<64x[[TYPE]]> to memref<?x64x[[TYPE]]>
func.func @narrow(%X: memref<?x64xf32>, %Y: !cache) {
  tile.launch (%m) to (3) step (1) {
    %x = tile.load %X[%m, 0] : memref<?x64xf32> to !wide
    %y = arith.truncf %x : !wide to !narrow
    tile.store %y, %Y[%m, 0] : !narrow to !cache
  }
  return
}
