// Y[m, n] = X[m, 0] + ... + X[m, n].
tile.param @run = 8192 choices [2048, 4096, 8192]

!matrix = memref<?x?xf32>
!piece = tensor<?xf32, #tile.shape<run>>

func.func @prefix_sum(%X: !matrix, %Y: !matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %run = tile.constant run : index
  %last = tile.constant run - 1 : index
  %M = memref.dim %X, %c0 : !matrix
  %N = memref.dim %X, %c1 : !matrix
  tile.launch (%m) to (%M) step (1) {
    %zero = arith.constant 0.0 : f32
    tile.pipeline %n = 0 to %N step %run iter_args(%before = %zero) -> (f32) {
      %x = tile.load %X[%m, %n] : !matrix to !piece
      %sums = tile.scan %x dim 0 : !piece combine (%a: f32, %b: f32) {
        %sum = arith.addf %a, %b : f32
        tile.yield %sum : f32
      }
      %befores = tensor.splat %before[%run] : !piece
      %y = arith.addf %sums, %befores : !piece
      tile.store %y, %Y[%m, %n] : !piece to !matrix
      %total = tensor.extract %y[%last] : !piece
      tile.yield %total : f32
    }
  }
  return
}
