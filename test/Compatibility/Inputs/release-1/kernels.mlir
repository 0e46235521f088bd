// The source of kernels.o, kernels.h and libkernels.so. Its host code makes every kind of call to the runtime.

// Adds the sum of X's blocks of 4 rows, and `bias`, to every block of Y.
func.func @spread(%X: memref<?x32xf32> {tile.name = "X"}, %Y: memref<?x32xf32> {tile.name = "Y"},
                  %bias: f16 {tile.name = "bias"}) {
  %c0 = arith.constant 0 : index
  %M = memref.dim %X, %c0 : memref<?x32xf32>
  %N = memref.dim %Y, %c0 : memref<?x32xf32>
  %agree = arith.cmpi eq, %M, %N : index
  cf.assert %agree, "the rows differ"

  %T = memref.alloc(%M) : memref<?x32xf32>
  %twice = arith.addf %bias, %bias : f16
  %once = arith.subf %twice, %bias : f16
  %wide = arith.extf %once : f16 to f32
  linalg.fill ins(%wide : f32) outs(%T : memref<?x32xf32>)
  tile.launch (%m) to (%M) step (4) attributes {threads = 128, persistent = true, cluster = [2], dependent_launch = true} {
    %x = tile.alloc : !tile.shared<4x32xf32>
    %start = tile.load %T[%m, 0] : memref<?x32xf32> to tensor<4x32xf32>
    %sum = tile.pipeline %k = 0 to %M step 4 stages(2) iter_args(%acc = %start) -> (tensor<4x32xf32>) {
      tile.copy %X[%k, 0], %x : memref<?x32xf32> to !tile.shared<4x32xf32>
      %block = tile.load %x : !tile.shared<4x32xf32> to tensor<4x32xf32>
      %next = arith.addf %acc, %block : tensor<4x32xf32>
      tile.yield %next : tensor<4x32xf32>
    }
    tile.store %sum, %Y[%m, 0] {add} : tensor<4x32xf32> to memref<?x32xf32>
  }
  memref.dealloc %T : memref<?x32xf32>
  return
}

// Writes the number of the release to host memory.
func.func @stamp(%Out: memref<1xi32> {tile.name = "Out"}) {
  %T = memref.alloc() : memref<1xi32>
  tile.launch {
    %release = arith.constant dense<1> : tensor<1xi32>
    tile.store %release, %T[0] : tensor<1xi32> to memref<1xi32>
  }
  %host = memref.alloca() : memref<1xi32>
  memref.copy %T, %host : memref<1xi32> to memref<1xi32>
  %c0 = arith.constant 0 : index
  %number = memref.load %host[%c0] : memref<1xi32>
  memref.store %number, %Out[%c0] : memref<1xi32>
  memref.dealloc %T : memref<1xi32>
  return
}
