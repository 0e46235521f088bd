// An operand of bytes that is not dense along K is transposed by the producer's spare
// warps. Its rows come in the order in which an accumulator holds the other operand.
// RUN: %after_specialize_warps %s | %essence | FileCheck %s
// DEFINE: %{run} = %check %s --integers --sms 1 --arg 200x64
// RUN: %{run} --arg 0x64 --arg 0x128 --arg 200x128
// RUN: %{run} --arg 300x64 --arg 300x128 --arg 200x128
// RUN: %{run} --arg 300x64 --arg 300x48 --arg 200x48 -D width=48 -D keys=96
// RUN: %{run} --arg 300x64 --arg 300x256 --arg 200x256 -D width=256 -D keys=32
// RUN: %{run} --arg 300x64 --arg 300x128 --arg 200x128 -D tile.warp_specialize=false
// RUN: %{run} --arg 300x64 --arg 300x128:offset=4 --arg 200x128

// CHECK:      helpers = array<i64: 1, 96>
// CHECK:      %[[FROM:.+]] = tile.wait %[[LOADED:[^ ]+]] {tile.step = #tile.step<role = 2>}
// CHECK:      %[[TO:.+]] = tile.acquire %[[TURNED:[^ ]+]] {tile.step = #tile.step<role = 2>}
// CHECK:      %[[TARGET:.+]] = tile.slot %[[BUFFER:.+]][%[[TO]]]
// CHECK:      tile.relay %{{.+}}, %[[TARGET]] {paired, tile.step = #tile.step<role = 2>}
// CHECK-DAG:  tile.commit %[[TURNED]] {tile.step = #tile.step<role = 2>}
// CHECK-DAG:  tile.release %[[LOADED]] {tile.step = #tile.step<role = 2>}
// CHECK-NOT:  tile.shuffle
// CHECK:      %[[READY:.+]] = tile.wait %[[TURNED]]{{$}}
// CHECK-NEXT: %[[B:.+]] = tile.slot %[[BUFFER]][%[[READY]]]
// CHECK-NEXT: tile.gemm %{{.+}}, %[[B]],

tile.param @keys = 128
tile.param @width = 128

!matrix = memref<?x64xi8>
!values = memref<?x?xi8, #tile.shape<?, width>>
!results = memref<?x?xi32, #tile.shape<?, width>>
!q = !tile.shared<128x64xi8>
!k = !tile.shared<?x64xi8, #tile.shape<keys>>
!v = !tile.shared<?x?xi8, #tile.shape<keys, width>>
!scores = tensor<128x?xi32, #tile.shape<keys>>
!weights = tensor<128x?xi8, #tile.shape<keys>>
!sum = tensor<128x?xi32, #tile.shape<width>>

func.func @relayed(%Q: !matrix, %K: !matrix, %V: !values, %O: !results) {
  %c0 = arith.constant 0 : index
  %step = tile.constant keys : index
  %queries = memref.dim %Q, %c0 : !matrix
  %keys = memref.dim %K, %c0 : !matrix
  tile.launch (%m) to (%queries) step (128) {
    %q = tile.alloc : !q
    tile.copy %Q[%m, 0], %q : !matrix to !q
    %zero = tile.constant 0 : !sum
    %r = tile.pipeline %n = 0 to %keys step %step iter_args(%acc = %zero) -> (!sum) {
      %k = tile.alloc : !k
      %v = tile.alloc : !v
      tile.copy %K[%n, 0], %k : !matrix to !k
      tile.copy %V[%n, 0], %v : !values to !v
      %none = tile.constant 0 : !scores
      %s = tile.gemm %q, %k, %none {transpose_b} : !q, !k -> !scores
      %p = arith.trunci %s : !scores to !weights
      %next = tile.gemm %p, %v, %acc : !weights, !v -> !sum
      tile.yield %next : !sum
    }
    tile.store %r, %O[%m, 0] : !sum to !results
  }
  return
}
