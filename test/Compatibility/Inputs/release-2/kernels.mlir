// The source of kernels.o, kernels.h and libkernels.so. Its host code makes every new kind of call to the runtime.
tile.param @release = 2

memref.global "private" constant @weights : memref<4xf32> = dense<[1.0, 2.0, 3.0, 4.0]>

// Y = X · weights, backwards, through the workspace.
func.func @weigh(%X: memref<4xf32> {tile.name = "X"}, %Y: memref<4xf32> {tile.name = "Y"}) {
  %W = memref.get_global @weights : memref<4xf32>
  %T = memref.alloc() : memref<4xf32>
  %sms, %rate = tile.describe_device
  %c1 = arith.constant 1 : index
  %points = arith.minsi %sms, %c1 : index
  tile.launch (%p) to (%points) step (1) attributes {tile.aligned = true} {
    %x = tile.load %X[0] : memref<4xf32> to tensor<4xf32>
    %w = tile.load %W[0] : memref<4xf32> to tensor<4xf32>
    %y = arith.mulf %x, %w : tensor<4xf32>
    %places = arith.constant dense<3> : tensor<4xi32>
    %index = tile.iota dim 0 : tensor<4xi32>
    %backwards = arith.subi %places, %index : tensor<4xi32>
    tile.store %y, %T[0] rows(%backwards : tensor<4xi32>) : tensor<4xf32> to memref<4xf32>
  }
  memref.copy %T, %Y : memref<4xf32> to memref<4xf32>
  memref.dealloc %T : memref<4xf32>
  return
}

// Writes the number of the release to host memory.
func.func @stamp(%Out: memref<1xi32> {tile.name = "Out"}) {
  %T = memref.alloc() : memref<1xi32>
  %release = tile.constant release : i32
  linalg.fill ins(%release : i32) outs(%T : memref<1xi32>)
  tile.launch attributes {tile.aligned = true} {
    %same = tile.load %T[0] : memref<1xi32> to tensor<1xi32>
    tile.store %same, %T[0] : tensor<1xi32> to memref<1xi32>
  }
  %host = memref.alloca() : memref<1xi32>
  memref.copy %T, %host : memref<1xi32> to memref<1xi32>
  %c0 = arith.constant 0 : index
  %number = memref.load %host[%c0] : memref<1xi32>
  memref.store %number, %Out[%c0] : memref<1xi32>
  memref.dealloc %T : memref<1xi32>
  return
}

func.func @same(%x: tensor<2xui8>) -> tensor<2xui8> {
  return %x : tensor<2xui8>
}
