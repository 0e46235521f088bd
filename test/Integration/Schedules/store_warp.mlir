// A store warp sends what each trip leaves in a shared tile, and what it adds
// from an accumulator. The loops have no trip, one, and more than the slots.
// RUN: tile-compile %s -o %t.ptx --explain 2>&1 | FileCheck %s
// DEFINE: %{run} = %check %s --integers --sms 2
// RUN: %{run} --arg 3x0x64 --arg 64x64 --arg 3x64x64 --arg 64x64
// RUN: %{run} --arg 3x64x64 --arg 64x64 --arg 3x64x64 --arg 64x64
// RUN: %{run} --arg 5x700x64 --arg 64x64 --arg 5x700x64 --arg 700x64

!batch = memref<?x?x64xf16>
!shared = !tile.shared<64x64xf16>
!half = tensor<64x64xf16>
!sum = tensor<64x64xf32>

func.func @store_warp(%A: !batch, %W: memref<64x64xf16>, %B: !batch, %total: memref<?x64xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = memref.dim %A, %c0 : !batch
  %rows = memref.dim %A, %c1 : !batch
  tile.launch (%b) to (%count) step (1) {
    %a = tile.alloc : !shared
    %w = tile.alloc : !shared
    %out = tile.alloc : !shared
    %zero = arith.constant dense<0.0> : !sum
    tile.copy %W[0, 0], %w : memref<64x64xf16> to !shared
    tile.pipeline %m = 0 to %rows step 64 {
      tile.copy %A[%b, %m, 0], %a : !batch to !shared
      %x = tile.gemm %a, %w, %zero : !shared, !shared -> !sum
      %y = arith.truncf %x : !sum to !half
      tile.store %y, %out : !half to !shared
      // CHECK-DAG: :[[@LINE+1]]:7: remark: a store warp issues this copy
      tile.copy %out, %B[%b, %m, 0] : !shared to !batch
      %z = tile.gemm %a, %w, %zero {transpose_b} : !shared, !shared -> !sum
      // CHECK-DAG: :[[@LINE+2]]:7: remark: added with TMA, through a shared tile
      // CHECK-DAG: :[[@LINE+1]]:7: remark: a store warp issues this copy
      tile.store %z, %total[%m, 0] {add} : !sum to memref<?x64xf32>
    }
  }
  return
}
