// Blocks order their accesses to global memory only where those may meet.
// RUN: tile-opt %s --tile-form-kernels | FileCheck %s --check-prefix=OWN --implicit-check-not='tile.meet {'
// RUN: tile-opt %s -D shift=128 --tile-form-kernels | FileCheck %s --check-prefix=SHIFTED
// RUN: %check %s --integers --arg 1000
// RUN: %check %s --integers --arg 1000 -D shift=128

// The simulator knows that such a meeting needs the scope of a cluster.
// RUN: tile-compile %s -D shift=128 | sed '/mbarrier.arrive/s/\.cluster\.shared/.cta.shared/' > %t.ptx
// RUN: not tile-run %s -D shift=128 --device sim --arg 1000 --ptx %t.ptx 2>&1 | FileCheck %s --check-prefix=SCOPE
// SCOPE: error: race on global memory: {{.*}}no release of '.cluster' scope

tile.param @shift = 0
!run = tensor<128xi32>

// OWN:          tile.meet
// SHIFTED:      tile.meet {global}
// SHIFTED:      tile.send {{.*}} {to_all}
func.func @add_sum(%X: memref<?xi32>) {
  %step = arith.constant 128 : index
  %shift = tile.constant shift : index
  tile.launch {
    %sum = tile.split (%begin, %end) = 0 to 1000 step 128 parts 3 -> (!run) {
      %zero = arith.constant dense<0> : !run
      %own = scf.for %n = %begin to %end step %step iter_args(%old = %zero) -> (!run) {
        %at = arith.addi %n, %shift : index
        %x = tile.load %X[%at] : memref<?xi32> to !run
        %new = arith.addi %old, %x : !run
        scf.yield %new : !run
      }
      tile.yield %own : !run
    } combine (%a: !run, %b: !run) {
      %both = arith.addi %a, %b : !run
      tile.yield %both : !run
    }
    tile.split (%begin, %end) = 0 to 1000 step 128 parts 3 {
      scf.for %n = %begin to %end step %step {
        %x = tile.load %X[%n] : memref<?xi32> to !run
        %y = arith.addi %x, %sum : !run
        tile.store %y, %X[%n] : !run to memref<?xi32>
      }
    }
  }
  return
}
