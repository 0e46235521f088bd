// Results of every width go between blocks: in one round, in several, and each alone.
// One SM makes a persistent block send them again and again.
// DEFINE: %{check} = %check %s --integers --sms 1 -D tile.persistent=true
// DEFINE: %{args} = --arg 3x700x40 --arg 3x700x40 --arg 3x700x40 --arg 3x700x40
// RUN: %{check} %{args} -D rows=1
// RUN: %{check} %{args} -D rows=25 -D parts=7
// RUN: %{check} %{args} -D rows=100 -D parts=3
// RUN: %{check} %{args} -D rows=25 -D parts=7 -D spreads=1
// RUN: %{check} %{args} -D rows=100 -D parts=3 -D spreads=1

// Each barrier, arrival and wait of the rounds is needed.
// RUN: tile-mutate %s --integers --sms 1 -D tile.persistent=true %{args} -D rows=25 -D parts=3 | FileCheck %s
// CHECK-DAG: bar.sync: race on shared memory
// CHECK-DAG: mbarrier.arrive.expect_tx{{.*}}: deadlock

tile.param @rows = 1
tile.param @parts = 8
// Whether a second split follows, so that every block needs the results.
tile.param @spreads = 0

!bytes = tensor<?x40xi8, #tile.shape<rows>>
!halves = tensor<?x40xf16, #tile.shape<rows>>
!doubles = tensor<?x40xf64, #tile.shape<rows>>
!flags = tensor<?x40xi1, #tile.shape<rows>>

func.func @widths(%B: memref<?x?x40xi8>, %H: memref<?x?x40xf16>, %D: memref<?x?x40xf64>,
                  %Out: memref<?x?x40xf64>) {
  %rows = tile.constant rows : index
  %parts = tile.constant parts : index
  %length = tile.constant rows * parts : index
  %spreads = tile.constant spreads : i1
  tile.launch (%i) to (3) step (1) {
    %all:5 = tile.split (%begin, %end) = 0 to %length step %rows parts %parts
        -> (!bytes, !halves, !doubles, !flags, index) {
      %b = tile.load %B[%i, %begin, 0] : memref<?x?x40xi8> to !bytes
      %h = tile.load %H[%i, %begin, 0] : memref<?x?x40xf16> to !halves
      %d = tile.load %D[%i, %begin, 0] : memref<?x?x40xf64> to !doubles
      %zero = tile.constant 0 : !bytes
      %is_negative = arith.cmpi slt, %b, %zero : !bytes
      tile.yield %b, %h, %d, %is_negative, %end : !bytes, !halves, !doubles, !flags, index
    } combine (%b0: !bytes, %h0: !halves, %d0: !doubles, %f0: !flags, %n0: index,
               %b1: !bytes, %h1: !halves, %d1: !doubles, %f1: !flags, %n1: index) {
      %b = arith.subi %b1, %b0 : !bytes
      %h = arith.subf %h1, %h0 : !halves
      %d = arith.subf %d1, %d0 : !doubles
      %f = arith.xori %f0, %f1 : !flags
      %n = arith.subi %n1, %n0 : index
      tile.yield %b, %h, %d, %f, %n : !bytes, !halves, !doubles, !flags, index
    }
    %b = arith.sitofp %all#0 : !bytes to !doubles
    %h = arith.extf %all#1 : !halves to !doubles
    %chosen = arith.select %all#3, %b, %h : !flags, !doubles
    %sum = arith.addf %chosen, %all#2 : !doubles
    scf.if %spreads {
      tile.split (%begin, %end) = 0 to %length step %rows parts %parts {
        tile.store %sum, %Out[%i, %begin, 0] : !doubles to memref<?x?x40xf64>
      }
    } else {
      tile.store %sum, %Out[%i, %all#4, 0] : !doubles to memref<?x?x40xf64>
    }
  }
  return
}
