// Gathered rows, int8 weights, split-K, an argmax and an atomic maximum, all in one kernel.
// DEFINE: %{check} = %check %s --integers --sms 4 --arg 9x464 --arg 24:range=0,8 --arg 330x464 --arg 24 --arg 4x24
// RUN: %{check}
// RUN: %{check} --arch sm_80
// RUN: %{check} -D rows=24 -D columns=128

tile.param @rows = 5
tile.param @columns = 100
!x = !tile.shared<?x64xf16, #tile.shape<rows>>
!w = !tile.shared<?x64xi8, #tile.shape<columns>>
!sum = tensor<?x?xf32, #tile.shape<rows, columns>>
!idx = tensor<?x?xi32, #tile.shape<rows, columns>>
!rf = tensor<?xf32, #tile.shape<rows>>
!ri = tensor<?xi32, #tile.shape<rows>>
func.func @greedy(%X: memref<?x?xf16>, %Ids: memref<?xi32>, %W: memref<?x?xi8>, %Best: memref<?xf32>, %At: memref<?x?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %columns = tile.constant columns : index
  %N = memref.dim %W, %c0 : memref<?x?xi8>
  %K = memref.dim %W, %c1 : memref<?x?xi8>
  tile.launch (%n) to (%N) step (%columns) {
    %ids = tile.load %Ids[0] : memref<?xi32> to !ri
    %s = tile.split (%b, %e) = 0 to %K step 64 parts 3 -> (!sum) {
      %x = tile.alloc : !x
      %w = tile.alloc : !w
      %z = tile.constant 0.0 : !sum
      %o = tile.pipeline %k = %b to %e step 64 iter_args(%acc = %z) -> (!sum) {
        tile.copy %X[0, %k] rows(%ids : !ri), %x : memref<?x?xf16> to !x
        tile.copy %W[%n, %k], %w : memref<?x?xi8> to !w
        %t = tile.gemm %x, %w, %acc {transpose_b} : !x, !w -> !sum
        tile.yield %t : !sum
      }
      tile.yield %o : !sum
    } combine (%p: !sum, %q: !sum) {
      %r = arith.addf %p, %q : !sum
      tile.yield %r : !sum
    }
    %j = tile.iota dim 1 : !idx
    %best, %at = tile.fold %s, %j dim 1 : !sum, !idx to !rf, !ri combine (%a: f32, %i: i32, %c: f32, %l: i32) {
      %m = arith.cmpf ogt, %c, %a : f32
      %v = arith.select %m, %c, %a : f32
      %u = arith.select %m, %l, %i : i32
      tile.yield %v, %u : f32, i32
    }
    tile.atomic max %best, %Best[0] : !rf to memref<?xf32>
    %blk = arith.divui %n, %columns : index
    tile.store %at, %At[%blk, 0] : !ri to memref<?x?xi32>
  }
  return
}
