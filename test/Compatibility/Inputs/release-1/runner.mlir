// A whole program, for the plugin and mlir-runner.
func.func private @printMemrefI32(memref<*xi32>)
func.func private @tileGetStatus() -> i32

func.func @add_index(%X: memref<2x4xi32>) {
  tile.launch {
    %x = tile.load %X[0, 0] : memref<2x4xi32> to tensor<2x4xi32>
    %column = tile.iota dim 1 : tensor<2x4xi32>
    %y = arith.addi %x, %column : tensor<2x4xi32>
    tile.store %y, %X[0, 0] : tensor<2x4xi32> to memref<2x4xi32>
  }
  return
}

func.func @main() -> i32 {
  %ten = arith.constant 10 : i32
  %twenty = arith.constant 20 : i32
  %device = memref.alloc() : memref<2x4xi32>
  linalg.fill ins(%ten : i32) outs(%device : memref<2x4xi32>)
  call @add_index(%device) : (memref<2x4xi32>) -> ()
  %part = memref.subview %device[1, 1] [1, 2] [1, 1] : memref<2x4xi32> to memref<1x2xi32, strided<[4, 1], offset: 5>>
  linalg.fill ins(%twenty : i32) outs(%part : memref<1x2xi32, strided<[4, 1], offset: 5>>)

  %host = memref.alloca() : memref<2x4xi32>
  memref.copy %device, %host : memref<2x4xi32> to memref<2x4xi32>
  memref.dealloc %device : memref<2x4xi32>
  %any = memref.cast %host : memref<2x4xi32> to memref<*xi32>
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()
  %status = call @tileGetStatus() : () -> i32
  return %status : i32
}
