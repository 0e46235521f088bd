// RUN: %after_expand_gemms %s --verify-diagnostics | %essence | FileCheck %s

// Exact f32 of an odd depth becomes a sum of outer products.
// CHECK-LABEL: @exact_f32
// CHECK:     %[[A:.+]] = tile.alloc : !tile.shared<64x7xf32>
// CHECK:     %[[B:.+]] = tile.alloc : !tile.shared<7x16xf32>
// CHECK:     %[[INIT:.+]] = tile.load
// CHECK:     %[[SUM:.+]] = scf.for %[[K:.+]] = %c0{{.*}} to %c7{{.*}} iter_args(%[[ACC:.+]] = %[[INIT]])
// CHECK:       tile.slice %[[A]][0, %[[K]]]
// CHECK:       %[[COLUMN:.+]] = tile.broadcast %{{.+}} dim 1
// CHECK:       tile.slice %[[B]][%[[K]], 0]
// CHECK:       %[[ROW:.+]] = tile.broadcast %{{.+}} dim 0
// CHECK:       %[[PRODUCT:.+]] = arith.mulf %[[COLUMN]], %[[ROW]]
// CHECK:       %[[NEXT:.+]] = arith.addf %[[ACC]], %[[PRODUCT]]
// CHECK:       scf.yield %[[NEXT]]
// CHECK:     tile.store %[[SUM]],
func.func @exact_f32(%C: memref<64x16xf32>) {
  tile.launch {
    %a = tile.alloc : !tile.shared<64x7xf32>
    %b = tile.alloc : !tile.shared<7x16xf32>
    %c = tile.load %C[0, 0] : memref<64x16xf32> to tensor<64x16xf32>
    // expected-remark-re @below {{without tensor cores{{.*}}allow that with {tf32} on a 'tile.gemm'}}
    %d = tile.gemm %a, %b, %c : !tile.shared<64x7xf32>, !tile.shared<7x16xf32> -> tensor<64x16xf32>
    tile.store %d, %C[0, 0] : tensor<64x16xf32> to memref<64x16xf32>
  }
  return
}

!fp8 = !tile.shared<64x64xf8E4M3FN>
!sum = tensor<64x64xf32>

// The tensor cores carry an fp8 sum only if the gemm allows it.
// CHECK-LABEL: @fp8
// CHECK:      %[[INIT:.+]] = tile.load
// CHECK-NEXT: %[[ZERO:.+]] = arith.constant dense<0.{{0+}}e+00>
// CHECK-NEXT: %[[PART:.+]] = tile.gemm %{{.+}}, %{{.+}}, %[[ZERO]]
// CHECK-NEXT: %[[SUM:.+]] = arith.addf %[[INIT]], %[[PART]]
// CHECK-NEXT: %[[FAST:.+]] = tile.gemm %{{.+}}, %{{.+}}, %[[SUM]] {fast_accumulate
// CHECK-NEXT: tile.store %[[FAST]],
func.func @fp8(%C: memref<64x64xf32>) {
  tile.launch {
    %a = tile.alloc : !fp8
    %c = tile.load %C[0, 0] : memref<64x64xf32> to !sum
    %d = tile.gemm %a, %a, %c {transpose_b} : !fp8, !fp8 -> !sum
    %e = tile.gemm %a, %a, %d {transpose_b, fast_accumulate} : !fp8, !fp8 -> !sum
    tile.store %e, %C[0, 0] : !sum to memref<64x64xf32>
  }
  return
}

// wgmma cannot transpose an operand that is in registers.
// CHECK-LABEL: @transposed_registers
// CHECK:      %[[X:.+]] = tile.load
// CHECK-NEXT: %[[T:.+]] = tile.transpose %[[X]] [1, 0]
// CHECK-NEXT: tile.gemm %[[T]], %{{.+}}, %[[X]] :
func.func @transposed_registers(%C: memref<64x64xf16>) {
  tile.launch {
    %b = tile.alloc : !tile.shared<64x64xf16>
    %x = tile.load %C[0, 0] : memref<64x64xf16> to tensor<64x64xf16>
    %y = tile.gemm %x, %b, %x {transpose_a} : tensor<64x64xf16>, !tile.shared<64x64xf16> -> tensor<64x64xf16>
    tile.store %y, %C[0, 0] : tensor<64x64xf16> to memref<64x64xf16>
  }
  return
}

// Too few rows for wgmma still use the tensor cores.
// CHECK-LABEL: @few_rows
// CHECK:      %[[S:.+]] = tile.alloc
// CHECK:      %[[X:.+]] = tile.load %{{.+}}[0, 0]
// CHECK-NEXT: %[[B:.+]] = tile.load %[[S]]
// CHECK-NEXT: %[[T:.+]] = tile.transpose %[[B]] [1, 0]
// CHECK-NEXT: %[[Y:.+]] = tile.mma %[[X]], %[[T]], %[[X]]
// CHECK-NEXT: tile.store %[[Y]],
func.func @few_rows(%C: memref<16x64xf16>) {
  tile.launch {
    %b = tile.alloc : !tile.shared<64x64xf16>
    %x = tile.load %C[0, 0] : memref<16x64xf16> to tensor<16x64xf16>
    // expected-remark @below {{multiplied with mma.sync, not by wgmma: it needs M, N and K to be multiples of 64, 8 and 16}}
    %y = tile.gemm %x, %b, %x {transpose_b} : tensor<16x64xf16>, !tile.shared<64x64xf16> -> tensor<16x64xf16>
    tile.store %y, %C[0, 0] : tensor<16x64xf16> to memref<16x64xf16>
  }
  return
}

// With whole vectors along K, each thread keeps a block of sums.
// CHECK-LABEL: @blocks_of_f32
// CHECK: tile.mma {{.*}} {scalar}
// CHECK: tile.gemm {{.*}} {tf32}
func.func @blocks_of_f32(%C: memref<64x64xf32>) {
  tile.launch {
    %a = tile.alloc : !tile.shared<64x16xf32>
    %b = tile.alloc : !tile.shared<16x64xf32>
    %c = tile.load %C[0, 0] : memref<64x64xf32> to tensor<64x64xf32>
    // expected-remark @below {{without tensor cores}}
    %d = tile.gemm %a, %b, %c : !tile.shared<64x16xf32>, !tile.shared<16x64xf32> -> tensor<64x64xf32>
    %e = tile.gemm %a, %b, %d {tf32} : !tile.shared<64x16xf32>, !tile.shared<16x64xf32> -> tensor<64x64xf32>
    tile.store %e, %C[0, 0] : tensor<64x64xf32> to memref<64x64xf32>
  }
  return
}
