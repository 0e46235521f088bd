// RUN: tile-run %s --sms 7 --save 0=%t.npy
// RUN: %numbers -td8 %t.npy | FileCheck %s
// CHECK: 7 {{[1-9][0-9]*}}

func.func @describe(%out: memref<2xi64>) {
  %sms, %rate = tile.describe_device
  tile.launch (%i) to (1) step (1) {
    %first = arith.index_cast %sms : index to i64
    %second = arith.index_cast %rate : index to i64
    %a = tensor.splat %first : tensor<1xi64>
    %b = tensor.splat %second : tensor<1xi64>
    tile.store %a, %out[0] : tensor<1xi64> to memref<2xi64>
    tile.store %b, %out[1] : tensor<1xi64> to memref<2xi64>
  }
  return
}
