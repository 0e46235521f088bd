// RUN: tile-opt %s --tile-form-kernels | FileCheck %s --check-prefix=CLUSTER
// RUN: tile-opt %s -D parts=11 --tile-specialize --tile-cut-launches | FileCheck %s --check-prefix=CUT
// RUN: tile-opt %s --tile-form-kernels=arch=sm_80 | FileCheck %s --check-prefix=AMPERE

// Subtraction shows the order. Ten elements make parts of 3, 3, 2 and 2, and of eleven parts one is empty.
// DEFINE: %{check} = %check %s --arg [1,2,3,4,5,6,7,8,9,10] --arg 1 --save 1=%t.npy
// RUN: %{check} && %numbers -td4 %t.npy | FileCheck %s --check-prefix=FOUR
// RUN: %{check} --arch sm_80 && %numbers -td4 %t.npy | FileCheck %s --check-prefix=FOUR
// RUN: %{check} -D parts=11 && %numbers -td4 %t.npy | FileCheck %s --check-prefix=ELEVEN
// FOUR: -43
// ELEVEN: -53

// A block may not read its inbox before the bytes have landed.
// RUN: tile-compile %s | sed 's/mbarrier.try_wait[^ \t]*\s*\(%[a-z0-9]*\),.*/mov.pred \1, 1;/' > %t.ptx
// RUN: not tile-run %s --device sim --arg 10 --arg 1 --ptx %t.ptx 2>&1 | FileCheck %s --check-prefix=EARLY
// EARLY: error: race on shared memory

tile.param @parts = 4
!one = tensor<1xi32>

// CLUSTER:      tile.kernel {{.*}}parts = 4
// CLUSTER:      %[[RANK:.+]] = tile.block_rank
// CLUSTER:      %[[OWN:[0-9]+]]{{.*}} = tile.pipeline
// CLUSTER:      %[[INBOX:.+]] = tile.alloc : !tile.shared<4xi32>
// CLUSTER:      tile.meet{{$}}
// CLUSTER:        %[[SLOT:.+]] = tile.slice %[[INBOX]][%[[RANK]]]
// CLUSTER-NEXT:   tile.send %[[OWN]]{{.*}}, %[[SLOT]] :
// CLUSTER:      %[[REST:.+]] = scf.if
// CLUSTER-NEXT:   tile.receive %[[INBOX]] {bytes = 16 : i64}
// CLUSTER-COUNT-3: arith.subi
// CLUSTER-NOT:  tile.meet
// CLUSTER:        tile.store %[[REST]],

// CUT:      %[[SUMS:.+]] = memref.alloc() : memref<11x1xi32>
// CUT:      tile.launch (%{{.+}}) to (
// CUT:        tile.store %{{.+}}, %[[SUMS]]
// CUT:      tile.launch {
// CUT:        tile.load %[[SUMS]]
// CUT:        arith.subi %{{.+}}, %{{.+}} : tensor<1xi32>
// CUT:      memref.dealloc %[[SUMS]]

// AMPERE:     memref.alloc() : memref<4x1xi32>
// AMPERE-NOT: tile.meet
func.func @difference(%X: memref<?xi32>, %Y: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %parts = tile.constant parts : index
  %N = memref.dim %X, %c0 : memref<?xi32>
  tile.launch {
    %rest = tile.split (%begin, %end) = 0 to %N step 1 parts %parts -> (!one) {
      %zero = arith.constant dense<0> : !one
      %sum = tile.pipeline %i = %begin to %end step 1 iter_args(%old = %zero) -> (!one) {
        %x = tile.load %X[%i] : memref<?xi32> to !one
        %new = arith.addi %old, %x : !one
        tile.yield %new : !one
      }
      tile.yield %sum : !one
    } combine (%a: !one, %b: !one) {
      %less = arith.subi %a, %b : !one
      tile.yield %less : !one
    }
    tile.store %rest, %Y[0] : !one to memref<?xi32>
  }
  return
}
