func.func @scale(%X: memref<?xf32>, %Y: memref<?xf32>, %factor: f32) {
  %c0 = arith.constant 0 : index
  %N = memref.dim %X, %c0 : memref<?xf32>
  tile.launch (%n) to (%N) step (1024) attributes {persistent = false} {
    %x = tile.load %X[%n] : memref<?xf32> to tensor<1024xf32>
    %factors = tensor.splat %factor : tensor<1024xf32>
    %y = arith.mulf %x, %factors : tensor<1024xf32>
    tile.store %y, %Y[%n] : tensor<1024xf32> to memref<?xf32>
  }
  return
}
