// A narrow scalar reaches the kernel past the host's choice of a fallback.
// RUN: %expand %s T=bf16 | %check - --arg 3x64 --arg -1.5
// RUN: %expand %s T=f16 | %check - --arg 3x64 --arg -1.5
// RUN: %expand %s T=f8E4M3FN | %check - --arg 3x64 --arg -1.5

func.func @scalars(%A: memref<?x?x$T>, %value: $T) {
  tile.launch {
    %a = tile.alloc : !tile.shared<2x64x$T>
    %all = tensor.splat %value : tensor<2x64x$T>
    tile.store %all, %a : tensor<2x64x$T> to !tile.shared<2x64x$T>
    tile.copy %a, %A[1, 0] : !tile.shared<2x64x$T> to memref<?x?x$T>
  }
  return
}
