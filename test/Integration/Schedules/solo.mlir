// One warpgroup does the narrow gemm and the work on its rows, and hands the
// other what the wide gemm needs.
// RUN: tile-compile %s -o %t.ptx --explain 2>&1 | FileCheck %s --check-prefix=REMARK
// DEFINE: %{run} = %check %s --integers --sms 1 --arg 128x512
// RUN: %{run} --arg 0x512 --arg 128x512 --arg 128
// RUN: %{run} --arg 64x512 --arg 128x512 --arg 128
// RUN: %{run} --arg 200x512 --arg 128x512 --arg 128

// RUN: tile-opt %s --tile-form-kernels --tile-split-gemms | %essence | FileCheck %s
// CHECK:      %[[FIRST:.+]] = tile.first_warpgroup
// CHECK-NEXT: %[[OWN:.+]]:2 = scf.if %[[FIRST]]
// CHECK-NEXT:   tile.gemm {{.*}} -> tensor<64x64xf32>
// CHECK:        tile.reduce max
// CHECK:      } else {
// CHECK:      %[[P:.+]] = tile.alloc : !tile.shared<64x64xf16>
// CHECK-NEXT: tile.store %[[OWN]]#{{.}}, %[[P]]
// CHECK:      tile.gemm %[[P]], {{.*}} -> tensor<64x512xf32>

!matrix = memref<?x512xf16>
!shared = !tile.shared<64x512xf16>
!scores = tensor<64x64xf32>
!rows = tensor<64xf32>
!sum = tensor<64x512xf32>

func.func @solo(%Q: !matrix, %K: !matrix, %O: memref<?x512xf32>, %M: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %queries = memref.dim %Q, %c0 : !matrix
  %keys = memref.dim %K, %c0 : !matrix
  tile.launch (%m) to (%queries) step (64) attributes {threads = 256} {
    %q = tile.alloc : !shared
    %k = tile.alloc : !shared
    %none = arith.constant dense<0.0> : !scores
    %one = arith.constant dense<1.0> : !scores
    %zero = arith.constant dense<0.0> : !sum
    %lowest = arith.constant dense<-1.0e6> : !rows
    tile.copy %Q[%m, 0], %q : !matrix to !shared
    %r:2 = tile.pipeline %n = 0 to %keys step 64 iter_args(%acc = %zero, %max = %lowest) -> (!sum, !rows) {
      tile.copy %K[%n, 0], %k : !matrix to !shared
      // REMARK: :[[@LINE+1]]:12: remark: one warpgroup does this gemm and the work on its rows
      %s = tile.gemm %q, %k, %none {transpose_b} : !shared, !shared -> !scores
      %top = tile.reduce max %s dim 1 : !scores to !rows
      %new = arith.maximumf %max, %top : !rows
      %wide = tile.broadcast %new dim 1 : !rows to !scores
      %gap = arith.subf %wide, %s : !scores
      %near = arith.minimumf %gap, %one : !scores
      %p = arith.truncf %near : !scores to tensor<64x64xf16>
      %next = tile.gemm %p, %k, %acc : tensor<64x64xf16>, !shared -> !sum
      tile.yield %next, %new : !sum, !rows
    }
    tile.store %r#0, %O[%m, 0] : !sum to memref<?x512xf32>
    tile.store %r#1, %M[%m] : !rows to memref<?xf32>
  }
  return
}
