// Workspaces that are not borrowed in the first block of their entry.

!v = memref<?xf32>

func.func private @double(%from: !v, %to: !v, %n: index) {
  tile.launch (%i) to (%n) step (1) {
    %x = tile.load %from[%i] : !v to tensor<1xf32>
    %y = arith.addf %x, %x : tensor<1xf32>
    tile.store %y, %to[%i] : tensor<1xf32> to !v
  }
  return
}

// The size takes a loop, and calls of the runtime and of the C library.
func.func @computed(%x: !v, %exponent: f16) {
  %two = arith.constant 2 : i64
  %power = math.exp2 %exponent : f16
  %whole = arith.fptosi %power : f16 to i64
  %count = math.ipowi %two, %whole : i64
  %n = arith.index_cast %count : i64 to index
  %between = memref.alloc(%n) : !v
  func.call @double(%x, %between, %n) : (!v, !v, index) -> ()
  memref.copy %between, %x : !v to !v
  memref.dealloc %between : !v
  return
}

func.func private @helper(%x: !v, %n: index) {
  %between = memref.alloc(%n) : !v
  func.call @double(%x, %between, %n) : (!v, !v, index) -> ()
  memref.copy %between, %x : !v to !v
  memref.dealloc %between : !v
  return
}

// Once it is inlined, the helper borrows after a launch.
func.func @late(%x: !v, %n: index) {
  func.call @double(%x, %x, %n) : (!v, !v, index) -> ()
  func.call @helper(%x, %n) : (!v, index) -> ()
  return
}
