// Linalg, views, temporaries and calls on the host. Y is 2·X reversed, plus one.
// RUN: tile-run %s --device reference --entry host --arg '[1,2,3]' --arg 3 --save 1=%t.npy
// RUN: tail -c 12 %t.npy | od -An -f | FileCheck %s
// CHECK: 7 5 3

!reversed = memref<3xbf16, strided<[-1], offset: 2>>

func.func @add(%X: memref<3xbf16>, %Y: memref<3xbf16>) {
  linalg.add ins(%X, %Y : memref<3xbf16>, memref<3xbf16>) outs(%Y : memref<3xbf16>)
  return
}

func.func @host(%X: memref<3xbf16>, %Y: memref<3xbf16>) {
  %one = arith.constant 1.0 : bf16
  %view = memref.subview %X[2] [3] [-1] : memref<3xbf16> to !reversed
  %temporary = memref.alloc() : memref<3xbf16>
  memref.copy %view, %temporary : !reversed to memref<3xbf16>
  linalg.fill ins(%one : bf16) outs(%Y : memref<3xbf16>)
  call @add(%temporary, %Y) : (memref<3xbf16>, memref<3xbf16>) -> ()
  call @add(%temporary, %Y) : (memref<3xbf16>, memref<3xbf16>) -> ()
  memref.dealloc %temporary : memref<3xbf16>
  return
}
