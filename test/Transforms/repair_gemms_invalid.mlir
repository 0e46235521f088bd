// The passes that need B in shared memory name the one that puts it there.
// RUN: tile-opt %s --tile-build-kernels --tile-fold-sums --verify-diagnostics
// RUN: tile-opt %s --tile-build-kernels --tile-choose-threads --verify-diagnostics
// RUN: tile-opt %s --tile-build-kernels --tile-expand-gemms --verify-diagnostics
// RUN: tile-opt %s --tile-build-kernels --tile-split-gemms --verify-diagnostics
// RUN: tile-opt %s --tile-build-kernels --tile-assign-layouts --verify-diagnostics

!half = tensor<64x64xf16>
!sum = tensor<64x64xf32>

func.func @in_registers(%A: memref<64x64xf16>, %C: memref<64x64xf32>) {
  tile.launch {
    %a = tile.load %A[0, 0] : memref<64x64xf16> to !half
    %zero = arith.constant dense<0.0> : !sum
    // expected-error @below {{run --tile-repair-gemms first}}
    %c = tile.gemm %a, %a, %zero : !half, !half -> !sum
    tile.store %c, %C[0, 0] : !sum to memref<64x64xf32>
  }
  return
}
