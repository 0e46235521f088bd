// RUN: %after_infer_layouts %s --verify-diagnostics=only-expected | %essence | FileCheck %s

// In attention every layout follows from the gemms: beside Q, K and V there is
// no shared tile, so nothing is converted.
// RUN: %after_infer_layouts %kernels/attention.mlir | %essence \
// RUN:   | FileCheck %s --check-prefix=ATTENTION --implicit-check-not=tile.alloc --implicit-check-not=tile.load
// ATTENTION-COUNT-3: tile.alloc
// ATTENTION: tile.pipeline
// ATTENTION:   tile.gemm {{.*}} -> tensor<128x128xf32, [[ACC:#tile.threads<4:d1\*2, 8:d0\*1, 8:d0\*16>]]>
// ATTENTION:   tile.reduce max {{.*}}[[ACC]]> to tensor<128xf32, #tile.threads<4:same, 8:d0*1, 8:d0*16>>
// ATTENTION:   tile.gemm {{.*}} : tensor<128x128xbf16, [[ACC]]>, {{.*}} -> tensor<128x128xf32, [[ACC]]>

module attributes {tile.explain} {

// Operands get the widest swizzle that divides their rows. The accumulator's
// layout spreads back to a load, and on to a conversion.
// CHECK-LABEL: @from_a_gemm
// CHECK: tile.alloc : !tile.shared<64x32xf16, #tile.panels<strides = [64, 2], minor = 1, width = 32, panel_stride = 4096, swizzle = 64>>
// CHECK: tile.alloc : !tile.shared<32x128xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 4096, swizzle = 128>>
// CHECK: %[[C:.+]] = tile.load {{.*}} to tensor<64x128xf16, [[ACC:#tile.threads<4:d1\*2, 8:d0\*1, 4:d0\*16>]]>
// CHECK: arith.extf %[[C]] {{.*}} to tensor<64x128xf32, [[ACC]]>
func.func @from_a_gemm(%C: memref<64x128xf16>, %D: memref<64x128xf32>) {
  tile.launch {
    %a = tile.alloc : !tile.shared<64x32xf16>
    %b = tile.alloc : !tile.shared<32x128xf16>
    %c = tile.load %C[0, 0] : memref<64x128xf16> to tensor<64x128xf16>
    %wide = arith.extf %c : tensor<64x128xf16> to tensor<64x128xf32>
    %d = tile.gemm %a, %b, %wide : !tile.shared<64x32xf16>, !tile.shared<32x128xf16> -> tensor<64x128xf32>
    tile.store %d, %D[0, 0] : tensor<64x128xf32> to memref<64x128xf32>
  }
  return
}

// Lanes lie along whichever dimension is dense, 16 bytes apart.
// CHECK-LABEL: @column_major
// CHECK: tile.load {{.*}} to tensor<128x16xf32, #tile.threads<32:d0*4, 4:d1*1>>
func.func @column_major(%A: memref<128x16xf32, strided<[1, 128]>>) {
  tile.launch {
    %x = tile.load %A[0, 0] : memref<128x16xf32, strided<[1, 128]>> to tensor<128x16xf32>
    tile.store %x, %A[0, 0] : tensor<128x16xf32> to memref<128x16xf32, strided<[1, 128]>>
  }
  return
}

// A thread holds a square, so both sides of the exchange move vectors.
// CHECK-LABEL: @transposed
// CHECK:      %[[T:.+]] = tile.transpose
// CHECK-NEXT: %[[S:.+]] = tile.alloc
// CHECK-NEXT: tile.store %[[T]], %[[S]] : tensor<64x64xf32, #tile.threads<2:d1*4, 16:d0*4,
// CHECK-NEXT: %[[U:.+]] = tile.load %[[S]] {{.*}} to tensor<64x64xf32, #tile.threads<16:d1*4,
// CHECK-NEXT: tile.store %[[U]],
func.func @transposed(%A: memref<64x64xf32>, %B: memref<64x64xf32>) {
  tile.launch {
    %x = tile.load %A[0, 0] : memref<64x64xf32> to tensor<64x64xf32>
    %t = tile.transpose %x [1, 0] : tensor<64x64xf32> to tensor<64x64xf32>
    // expected-remark @below {{converted a layout through shared memory: the store would not be coalesced}}
    tile.store %t, %B[0, 0] : tensor<64x64xf32> to memref<64x64xf32>
  }
  return
}

// CHECK-LABEL: @across_warps
// CHECK:      %[[PART:.+]] = tile.partial_reduce add {{.*}} to tensor<1x4xf32,
// CHECK-NEXT: %[[S:.+]] = tile.alloc
// CHECK-NEXT: tile.store %[[PART]], %[[S]]
// CHECK-NEXT: %[[ALL:.+]] = tile.load %[[S]] {{.*}} to tensor<1x4xf32, #tile.threads<128:same>>
// CHECK-NEXT: tile.reduce add %[[ALL]] dim 1
func.func @across_warps(%A: memref<1x1024xf32>, %B: memref<1xf32>) {
  tile.launch attributes {threads = 128} {
    %x = tile.load %A[0, 0] : memref<1x1024xf32> to tensor<1x1024xf32>
    // expected-remark @below {{reduced across 4 warps through shared memory}}
    %sum = tile.reduce add %x dim 1 : tensor<1x1024xf32> to tensor<1xf32>
    tile.store %sum, %B[0] : tensor<1xf32> to memref<1xf32>
  }
  return
}

// Wider elements pass through registers.
// CHECK-LABEL: @words_not_dense_along_k
// CHECK:     tile.copy %{{.+}}, %[[S:.+]] :
// CHECK:     %[[OTHER:.+]] = tile.alloc : {{.*}} minor = 0,
// CHECK:     %[[X:.+]] = tile.load %[[S]]
// CHECK:     tile.store %[[X]], %[[OTHER]]
// CHECK:     tile.gemm %[[S]], %[[OTHER]],
func.func @words_not_dense_along_k(%A: memref<64x64xf32>, %C: memref<64x64xf32>) {
  tile.launch {
    %s = tile.alloc : !tile.shared<64x64xf32>
    tile.copy %A[0, 0], %s : memref<64x64xf32> to !tile.shared<64x64xf32>
    %zero = arith.constant dense<0.0> : tensor<64x64xf32>
    %c = tile.gemm %s, %s, %zero {tf32} : !tile.shared<64x64xf32>, !tile.shared<64x64xf32> -> tensor<64x64xf32>
    tile.store %c, %C[0, 0] : tensor<64x64xf32> to memref<64x64xf32>
  }
  return
}

// CHECK-LABEL: @not_dense_along_k
// CHECK:     tile.copy %{{.+}}, %[[S:.+]] :
// CHECK:     %[[OTHER:.+]] = tile.alloc : {{.*}} minor = 0,
// CHECK:     tile.relay %[[S]], %[[OTHER]] :
// CHECK:     tile.gemm %[[S]], %[[OTHER]],
func.func @not_dense_along_k(%A: memref<64x64xi8>, %C: memref<64x64xi32>) {
  tile.launch {
    %s = tile.alloc : !tile.shared<64x64xi8>
    tile.copy %A[0, 0], %s : memref<64x64xi8> to !tile.shared<64x64xi8>
    %zero = arith.constant dense<0> : tensor<64x64xi32>
    // expected-remark @below {{copied operand b into another layout: the gemm takes this type only if it is dense along K}}
    %c = tile.gemm %s, %s, %zero : !tile.shared<64x64xi8>, !tile.shared<64x64xi8> -> tensor<64x64xi32>
    tile.store %c, %C[0, 0] : tensor<64x64xi32> to memref<64x64xi32>
  }
  return
}
}
