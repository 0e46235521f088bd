// Persistent blocks pair long points with short ones, and share out the last waves by
// length. Each point must still run once, whatever the grid's size beside the 132 SMs.
// DEFINE: %{sizes} = %check %s --integers --sms 3 --arg 1x1x4 && %check %s --integers --sms 3 --arg 9x31x4 \
// DEFINE:   && %check %s --integers --sms 3 --arg 33x16x4 && %check %s --integers --sms 3 --arg 1x701x4 \
// DEFINE:   && %check %s --integers --sms 3 --arg 301x1x4 && %check %s --integers --sms 3 --arg 0x7x4
// RUN: %{sizes}
// RUN: %check %s --integers --sms 3 --arg 47x13x4 -D grows=false
// RUN: %check %s --integers --sms 3 --arg 47x13x4 -D tile.group=4

tile.param @grows = true

func.func @count(%Trips: memref<?x?x4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %rows = memref.dim %Trips, %c0 : memref<?x?x4xi32>
  %columns = memref.dim %Trips, %c1 : memref<?x?x4xi32>
  tile.launch (%i, %j) to (%rows, %columns) step (1, 1) attributes {persistent = true, threads = 32, group = 1} {
    %grows = tile.constant grows : i1
    %next = arith.addi %j, %c1 : index
    %begin = arith.select %grows, %c0, %j : index
    %end = arith.select %grows, %next, %columns : index
    %one = arith.constant dense<1> : tensor<4xi32>
    scf.for %k = %begin to %end step %c32 {
      tile.store %one, %Trips[%i, %j, 0] {add} : tensor<4xi32> to memref<?x?x4xi32>
    }
  }
  return
}
