// Threads turn squares of a tile in their registers.
// DEFAULT: M=520 N=392 T=bf16
// RUN: %expand %s | %check - --sms 2
// RUN: %expand %s | %check -
// RUN: %expand %s M=131 N=70 | %check - --sms 1
// RUN: %expand %s T=i8 N=400 M=528 | %check - --sms 2
// RUN: %expand %s T=f32 | %check - --sms 2

func.func @transpose(%X: memref<${M}x${N}x${T}>, %Y: memref<${N}x${M}x${T}>) {
  linalg.transpose ins(%X : memref<${M}x${N}x${T}>) outs(%Y : memref<${N}x${M}x${T}>) permutation = [1, 0]
  return
}
