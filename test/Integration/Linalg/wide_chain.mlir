// Few rows share out the hidden units of an MLP. Its tiles leave a cluster no room for the parts' sums.
// RUN: tile-opt %s --tensors-to-tile --tile-cut-launches | FileCheck %s --implicit-check-not=tile.split
// RUN: %check %s --sms 4 --arg 40x256 --arg 256x512 --arg 512x256
// RUN: %check %s --sms 4 --arg 40x256 --arg 256x512 --arg 512x256 --arch sm_120a

!rows = tensor<?x256xbf16>
!hidden = tensor<?x512xbf16>

// CHECK: tile.gemm
// CHECK: tile.gemm
func.func @mlp(%x: !rows, %up: tensor<256x512xbf16>, %down: tensor<512x256xbf16>) -> !rows {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : bf16
  %count = tensor.dim %x, %c0 : !rows
  %none = tensor.splat %zero[%count] : !hidden
  %start = tensor.splat %zero[%count] : !rows
  %sums = linalg.matmul ins(%x, %up : !rows, tensor<256x512xbf16>) outs(%none : !hidden) -> !hidden
  %units = arith.maximumf %sums, %none : !hidden
  %y = linalg.matmul ins(%units, %down : !hidden, tensor<512x256xbf16>) outs(%start : !rows) -> !rows
  return %y : !rows
}
