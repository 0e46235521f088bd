// DEFINE: %{split} = %after_specialize_warps --tile-start-gemms --tile-split-barriers
// RUN: tile-opt %s --tile-specialize | %{split} | %essence | FileCheck %s
// RUN: tile-opt %s --tile-specialize -D tile.overlap=false | %{split} | %essence | FileCheck %s --check-prefix=PLAIN

// DEFINE: %{run} = %check %s --integers --sms 1 --arg 200x128
// RUN: %{run} --arg 0x128 --arg 0x128 --arg 200x128
// RUN: %{run} --arg 64x128 --arg 64x128 --arg 200x128
// RUN: %{run} --arg 300x128 --arg 300x128 --arg 200x128

!matrix = memref<?x128xf16>
!sums = memref<?x128xf32>
!kept = !tile.shared<128x128xf16>
!walked = !tile.shared<64x128xf16>
!passed = !tile.shared<128x64xf16>
!scores = tensor<128x64xf32>
!weights = tensor<128x64xf16>
!sum = tensor<128x128xf32>
!share = tensor<64x128xf32>

// Each warpgroup's gemm reads what both have stored.
// CHECK:      %[[WEIGHTS:.+]] = arith.truncf
// CHECK:      %[[I:.+]] = tile.acquire %[[RING:[^ ]+]]{{$}}
// CHECK-NEXT: %[[EMPTY:.+]] = tile.slot %[[BUFFER:.+]][%[[I]]]
// CHECK-NEXT: tile.store %[[WEIGHTS]], %[[EMPTY]]
// CHECK-NEXT: tile.commit %[[RING]]{{$}}
// CHECK:      %[[J:.+]] = tile.wait %[[RING]]{{$}}
// CHECK:      %[[FULL:.+]] = tile.slot %[[BUFFER]][%[[J]]]
// CHECK:      %[[FUTURE:.+]] = tile.async_gemm %[[FULL]],
// CHECK-NEXT: tile.await pending 0 for %[[FUTURE]]
// CHECK-NEXT: tile.release %[[RING]]{{$}}

// PLAIN:      %[[WEIGHTS:.+]] = arith.truncf
// PLAIN-NEXT: %[[BUFFER:.+]] = tile.buffer
// PLAIN-NEXT: tile.store %[[WEIGHTS]], %[[BUFFER]]
// PLAIN:      tile.async_gemm %[[BUFFER]],
func.func @handed_over(%K: !matrix, %Q: !matrix, %ByQuery: !sums, %ByKey: !sums) {
  %c0 = arith.constant 0 : index
  %keys = memref.dim %K, %c0 : !matrix
  %queries = memref.dim %Q, %c0 : !matrix
  tile.launch (%n) to (%keys) step (128) {
    %k = tile.alloc : !kept
    tile.copy %K[%n, 0], %k : !matrix to !kept
    %zero = arith.constant dense<0.0> : !sum
    %r = tile.pipeline %m = 0 to %queries step 64 iter_args(%acc = %zero) -> (!sum) {
      %q = tile.alloc : !walked
      tile.copy %Q[%m, 0], %q : !matrix to !walked
      %none = arith.constant dense<0.0> : !scores
      %two = arith.constant dense<2.0> : !scores
      %s = tile.gemm %k, %q, %none {transpose_b} : !kept, !walked -> !scores
      %floor = arith.maximumf %s, %none : !scores
      %gate = arith.minimumf %floor, %two : !scores
      %square = arith.mulf %gate, %gate : !scores
      %p = arith.truncf %square : !scores to !weights
      %passed = tile.alloc : !passed
      tile.store %p, %passed : !weights to !passed
      %next = tile.gemm %p, %q, %acc : !weights, !walked -> !sum
      %nothing = arith.constant dense<0.0> : !share
      %share = tile.gemm %passed, %k, %nothing {transpose_a} : !passed, !kept -> !share
      tile.store %share, %ByQuery[%m, 0] {add} : !share to !sums
      tile.yield %next : !sum
    }
    tile.store %r, %ByKey[%n, 0] : !sum to !sums
  }
  return
}
