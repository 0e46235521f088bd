// A store with two paths gets one remark, which names the condition.
// RUN: tile-compile %s -o %t.ptx --explain 2>&1 | FileCheck %s --implicit-check-not='remark: added'
!a = !tile.shared<64x64xbf16>
!acc = tensor<64x64xf32>
func.func @add(%A: memref<64x64xbf16>, %C: memref<?x64xf32>, %end: index) {
  tile.launch {
    %a = tile.alloc : !a
    tile.copy %A[0, 0], %a : memref<64x64xbf16> to !a
    %zero = arith.constant dense<0.0> : !acc
    %product = tile.gemm %a, %a, %zero : !a, !a -> !acc
    // CHECK: [[@LINE+1]]:5: remark: added with TMA, each warp staging its own rows, but with atomics if 'until' cuts the window along dimension 0
    tile.store %product, %C[0, 0] until [%end, 64] {add} : !acc to memref<?x64xf32>
  }
  return
}
