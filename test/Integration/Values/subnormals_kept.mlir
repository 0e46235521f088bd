// An add to 16-bit floats keeps subnormal numbers, whether TMA does it or, for
// a misaligned memref, atomics. The term is also the old value.
// DEFINE: %{sum} = --tolerance 0 --save 1=%t.npy && od -v -An -j128 %t.npy
// DEFINE: %{is} = | sort -u | FileCheck %s --match-full-lines --implicit-check-not='{{.}}' --check-prefix

// RUN: %expand %s T=f16 > %t.f16.mlir
// RUN: %check %t.f16.mlir --arg _:range=0,0 --arg _ --arg 9.5367432e-07 %{sum} -w2 -tu2 %{is}=F16
// RUN: %check %t.f16.mlir --arg _:range=0,0 --arg _:offset=1 --arg 9.5367432e-07 %{sum} -w2 -tu2 %{is}=F16
// These are the bits of 2^-19.
// F16: 32

// RUN: %expand %s T=bf16 > %t.bf16.mlir
// RUN: %check %t.bf16.mlir --arg _:range=0,0 --arg _ --arg 1.469368e-39 %{sum} -w4 -tf4 %{is}=BF16
// RUN: %check %t.bf16.mlir --arg _:range=0,0 --arg _:offset=1 --arg 1.469368e-39 %{sum} -w4 -tf4 %{is}=BF16
// BF16: 2.938736e-39
!s = !tile.shared<64x64xf16>
!acc = tensor<64x64xf32>
!m = memref<64x64x$T>
func.func @add(%Zeros: memref<64x64xf16>, %Y: !m, %term: f32) {
  %old = arith.truncf %term : f32 to $T
  linalg.fill ins(%old : $T) outs(%Y : !m)
  tile.launch {
    %s = tile.alloc : !s
    tile.copy %Zeros[0, 0], %s : memref<64x64xf16> to !s
    %zero = arith.constant dense<0.0> : !acc
    %product = tile.gemm %s, %s, %zero : !s, !s -> !acc
    %terms = tensor.splat %term : !acc
    %sum = arith.addf %product, %terms : !acc
    %y = arith.truncf %sum : !acc to tensor<64x64x$T>
    tile.store %y, %Y[0, 0] {add} : tensor<64x64x$T> to !m
  }
  return
}
