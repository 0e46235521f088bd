// With --strict-math, the results are the reference's to the last bit.
// RUN: %check %s --entry chain --strict-math --tolerance 0
// RUN: %check %s --entry product --strict-math --tolerance 0 2>&1 | FileCheck %s --check-prefix=STRICT
// RUN: not tile-run %s --device sim --check --entry chain --tolerance 0
// RUN: %check %s --entry chain
// RUN: %check %s --entry erf --arg _:range=-300,300
// RUN: %check %s --entry erf --arg _

// Without it, what is compared or rounded down is still exact, and so is all on memrefs.
// RUN: %check %s --entry quotients --arg _:range=1,200 --arg _:range=1,20 --tolerance 0
// RUN: %check %s --entry on_memrefs --tolerance 0
// RUN: %check %s --entry large_scores

// RUN: tile-opt %s --tensors-to-tile | FileCheck %s
// RUN: tile-opt %s --tensors-to-tile=strict-math | FileCheck %s --check-prefix=NONE --implicit-check-not=fastmath
// NONE: func @chain

!h = tensor<4096xbf16>

// CHECK-LABEL: func @chain
// CHECK: %[[PRODUCT:.+]] = arith.mulf {{.*}} fastmath<contract> : tensor<512xf32>
// CHECK: %[[SUM:.+]] = arith.addf %[[PRODUCT]], {{.*}} fastmath<contract>
// CHECK: %[[SHARE:.+]] = arith.divf %[[SUM]], {{.*}} fastmath<arcp,afn>
// CHECK: arith.truncf %[[SHARE]]
func.func @chain(%x: !h, %y: !h) -> !h {
  %three = arith.constant dense<3.0> : !h
  %product = arith.mulf %x, %y : !h
  %sum = arith.addf %product, %x : !h
  %share = arith.divf %sum, %three : !h
  return %share : !h
}

// A result of 32 bits gets no approximation.
// CHECK-LABEL: func @single
// CHECK: math.exp %{{[0-9]+}} :
func.func @single(%x: tensor<64xf32>) -> tensor<64xf32> {
  %y = math.exp %x : tensor<64xf32>
  return %y : tensor<64xf32>
}

// CHECK-LABEL: func @erf
// CHECK: math.tanh {{.*}} fastmath<afn>
func.func @erf(%x: tensor<4096xf16>) -> tensor<4096xf16> {
  %y = math.erf %x : tensor<4096xf16>
  return %y : tensor<4096xf16>
}

func.func @product(%a: tensor<9x300xbf16>, %b: tensor<300x20xbf16>, %c: tensor<9x20xbf16>) -> tensor<9x20xbf16> {
  // STRICT: numbers.mlir:[[@LINE+1]]:8: remark: multiplied without tensor cores: strict math keeps its sum in order
  %y = linalg.matmul ins(%a, %b : tensor<9x300xbf16>, tensor<300x20xbf16>) outs(%c : tensor<9x20xbf16>) -> tensor<9x20xbf16>
  return %y : tensor<9x20xbf16>
}

func.func @quotients(%x: !h, %y: !h) -> !h {
  %share = arith.divf %x, %y : !h
  %whole = math.floor %share : !h
  return %whole : !h
}

// If the product went unrounded into the subtraction, the largest score would overflow its exponential.
func.func @large_scores(%x: tensor<4x64xf32>) -> tensor<4x64xf32> {
  %scale = arith.constant dense<1.7e30> : tensor<4x64xf32>
  %scores = arith.mulf %x, %scale : tensor<4x64xf32>
  %y = linalg.softmax dimension(1) ins(%scores : tensor<4x64xf32>) outs(%x : tensor<4x64xf32>) -> tensor<4x64xf32>
  return %y : tensor<4x64xf32>
}

!m = memref<4096xbf16>
func.func @on_memrefs(%X: !m, %Y: !m) {
  linalg.mul ins(%X, %Y : !m, !m) outs(%Y : !m)
  linalg.add ins(%X, %Y : !m, !m) outs(%Y : !m)
  return
}
