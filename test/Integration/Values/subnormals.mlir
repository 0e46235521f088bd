// An add to f32 memory flushes subnormal numbers, whether TMA does it or, for a
// misaligned memref, atomics. Everything else keeps them.
// DEFINE: %{then} = --tolerance 0 --save 1=%t.npy && od -v -An -j128 -w4 -tf4 %t.npy | sort -u \
// DEFINE:   | FileCheck %s --match-full-lines --implicit-check-not='{{.}}' --check-prefix
// FLUSHED: 0
// KEPT: 1e-40

// RUN: %check %s --entry add --arg _:range=0,0 --arg _:range=0,0 --arg 0 --arg 1e-40 %{then}=FLUSHED
// RUN: %check %s --entry add --arg _:range=0,0 --arg _:range=0,0:offset=1 --arg 0 --arg 1e-40 %{then}=FLUSHED
// RUN: %check %s --entry add --arg _:range=0,0 --arg _:range=0,0 --arg 1e-40 --arg 0 %{then}=FLUSHED
// RUN: %check %s --entry add --arg _:range=0,0 --arg _:range=0,0:offset=1 --arg 1e-40 --arg 0 %{then}=FLUSHED
// RUN: %check %s --entry add --arg _:range=0,0 --arg _:range=0,0 --arg 3e-38 --arg -2.5e-38 %{then}=FLUSHED
// RUN: %check %s --entry add --arg _:range=0,0 --arg _:range=0,0:offset=1 --arg 3e-38 --arg -2.5e-38 %{then}=FLUSHED
!s = !tile.shared<64x64xf16>
!acc = tensor<64x64xf32>
!m = memref<64x64xf32>
func.func @add(%Zeros: memref<64x64xf16>, %Y: !m, %old: f32, %term: f32) {
  linalg.fill ins(%old : f32) outs(%Y : !m)
  tile.launch {
    %s = tile.alloc : !s
    tile.copy %Zeros[0, 0], %s : memref<64x64xf16> to !s
    %zero = arith.constant dense<0.0> : !acc
    %product = tile.gemm %s, %s, %zero : !s, !s -> !acc
    %terms = tensor.splat %term : !acc
    %y = arith.addf %product, %terms : !acc
    tile.store %y, %Y[0, 0] {add} : !acc to !m
  }
  return
}

// RUN: %check %s --entry copy --arg _ --arg _ --arg 1e-40 %{then}=KEPT
// RUN: %check %s --entry copy --arg _:offset=1 --arg _:offset=1 --arg 1e-40 %{then}=KEPT
func.func @copy(%X: !m, %Y: !m, %value: f32) {
  linalg.fill ins(%value : f32) outs(%X : !m)
  tile.launch (%n) to (64) step (32) {
    %s = tile.alloc : !tile.shared<64x32xf32>
    tile.copy %X[0, %n], %s : !m to !tile.shared<64x32xf32>
    tile.copy %s, %Y[0, %n] : !tile.shared<64x32xf32> to !m
  }
  return
}
