func.func @scale(%X: memref<?xf32> {tile.name = "X"}, %factor: f32 {tile.name = "factor"}) {
  %c0 = arith.constant 0 : index
  %N = memref.dim %X, %c0 : memref<?xf32>
  tile.launch (%n) to (%N) step (512) {
    %x = tile.load %X[%n] : memref<?xf32> to tensor<512xf32>
    %factors = tensor.splat %factor : tensor<512xf32>
    %y = arith.mulf %x, %factors : tensor<512xf32>
    tile.store %y, %X[%n] : tensor<512xf32> to memref<?xf32>
  }
  return
}
