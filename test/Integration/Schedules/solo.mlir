// One warpgroup does the narrow gemm and the work on its rows, and hands the
// other what the wide gemm needs.
// RUN: tile-compile %s -D tile.take_turns=false -o %t.ptx --explain 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s --check-prefix=PTX < %t.ptx
// DEFINE: %{run} = %check %s --integers --sms 1 --arg 128x512
// RUN: %{run} --arg 0x512 --arg 128x512 --arg 128
// RUN: %{run} --arg 64x512 --arg 128x512 --arg 128
// RUN: %{run} --arg 200x512 --arg 128x512 --arg 128
// RUN: %{run} --arg 200x512 --arg 128x512 --arg 128 -D tile.take_turns=false

// Half of each warpgroup's columns are scaled while the other half's gemm runs.
// PTX-COUNT-4:  wgmma.mma_async{{.*}}m64n128k16
// PTX-NOT:      wgmma.wait_group
// PTX-COUNT-64: mul{{.*}}.f32
// PTX-NOT:      wgmma.wait_group
// PTX:          wgmma.fence
// PTX-COUNT-4:  wgmma.mma_async{{.*}}m64n128k16

!matrix = memref<?x512xf16>
!shared = !tile.shared<64x512xf16>
!scores = tensor<64x64xf32>
!indices = tensor<64x64xi32>
!rows = tensor<64xf32>
!sum = tensor<64x512xf32>

func.func @solo(%Q: !matrix, %K: !matrix, %O: memref<?x512xf32>, %L: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %queries = memref.dim %Q, %c0 : !matrix
  %keys = memref.dim %K, %c0 : !matrix
  tile.launch (%m) to (%queries) step (64) attributes {threads = 256} {
    %q = tile.alloc : !shared
    %k = tile.alloc : !shared
    %none = arith.constant dense<0.0> : !scores
    %one = arith.constant dense<1.0> : !scores
    %hidden = arith.constant dense<-1.0e6> : !scores
    %zero = arith.constant dense<0.0> : !sum
    %nothing = arith.constant dense<0.0> : !rows
    %lowest = arith.constant dense<-1.0e6> : !rows
    %least = arith.constant dense<-2.0> : !rows
    tile.copy %Q[%m, 0], %q : !matrix to !shared
    %r:3 = tile.pipeline %n = 0 to %keys step 64
        iter_args(%acc = %zero, %max = %lowest, %total = %nothing) -> (!sum, !rows, !rows) {
      tile.copy %K[%n, 0], %k : !matrix to !shared
      // REMARK-DAG: :[[@LINE+1]]:13: remark: one warpgroup does this gemm and the work on its rows
      %qk = tile.gemm %q, %k, %none {transpose_b} : !shared, !shared -> !scores
      %left = arith.subi %keys, %n : index
      %limit = arith.index_cast %left : index to i32
      %limits = tensor.splat %limit : !indices
      %j = tile.iota dim 1 : !indices
      %seen = arith.cmpi slt, %j, %limits : !indices
      // REMARK-DAG: :[[@LINE+1]]:12: remark: this mask is skipped in the trips in which it hides nothing
      %s = arith.select %seen, %qk, %hidden : tensor<64x64xi1>, !scores
      %top = tile.reduce max %s dim 1 : !scores to !rows
      %new = arith.maximumf %max, %top : !rows
      %wide = tile.broadcast %top dim 1 : !rows to !scores
      %gap = arith.subf %wide, %s : !scores
      %near = arith.minimumf %gap, %one : !scores
      // REMARK-DAG: :[[@LINE+1]]:15: remark: this sum crosses threads once, after its loop
      %part = tile.reduce add %near dim 1 : !scores to !rows
      %more = arith.addf %total, %part fastmath<reassoc> : !rows
      %drop = arith.subf %top, %new : !rows
      %step = arith.maximumf %drop, %least : !rows
      %factor = tile.broadcast %step dim 1 : !rows to !sum
      %scaled = arith.mulf %acc, %factor : !sum
      %p = arith.truncf %near : !scores to tensor<64x64xf16>
      // REMARK-DAG: :[[@LINE+1]]:15: remark: starts on a part of its accumulator while the rest is computed
      %next = tile.gemm %p, %k, %scaled : tensor<64x64xf16>, !shared -> !sum
      tile.yield %next, %new, %more : !sum, !rows, !rows
    }
    %both = arith.addf %r#1, %r#2 : !rows
    tile.store %r#0, %O[%m, 0] : !sum to memref<?x512xf32>
    tile.store %both, %L[%m] : !rows to memref<?xf32>
  }
  return
}
