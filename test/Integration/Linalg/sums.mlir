// A reduction with few outputs spans blocks, with no atomic.
// RUN: %check %s --integers --entry all --arg 100003
// RUN: %check %s --integers --entry all --arg 7
// RUN: %check %s --integers --entry all --arg 0
// RUN: %check %s --integers --entry columns
// RUN: %check %s --integers --entry centred
// RUN: tile-opt %s --tensors-to-tile | FileCheck %s --implicit-check-not='{add}'

// The bits do not depend on how many blocks run at once.
// RUN: tile-run %s --device sim --entry all --arg 100003 --sms 1 --save 1=%t.one.npy
// RUN: tile-run %s --device sim --entry all --arg 100003 --sms 7 --save 1=%t.seven.npy
// RUN: cmp %t.one.npy %t.seven.npy

// Kept in bf16, these sums would stop at 256.
// RUN: tile-run %s --device sim --entry long_bf16 --arg _:range=1,1 --arg _:range=1,1 --arg _ --save 2=%t.sum.npy
// RUN: tile-run %s --device reference --entry expected --save 0=%t.expected.npy
// RUN: cmp %t.sum.npy %t.expected.npy

// CHECK-LABEL: func @all
// CHECK: scf.if
// CHECK: %[[PARTS:.+]] = memref.alloc(%{{.+}}) : memref<?xf32>
// CHECK: tile.store %{{.+}}, %{{.+}}[%
// CHECK: memref.dealloc %[[PARTS]]
func.func @all(%x: tensor<?xf32>) -> tensor<f32> {
  %one = arith.constant dense<1.0> : tensor<f32>
  %sum = linalg.reduce { arith.addf } ins(%x : tensor<?xf32>) outs(%one : tensor<f32>) dimensions = [0]
  return %sum : tensor<f32>
}

// CHECK-LABEL: func @columns
// CHECK: %[[PARTS:.+]] = memref.alloc() : memref<[[COUNT:[0-9]+]]x20xf32>
// CHECK: tile.launch (%[[PART:.+]], %{{.+}}) to ([[COUNT]], 20)
// CHECK: tile.store %{{.+}}, %[[PARTS]][%[[PART]],
// CHECK: tile.launch
// CHECK: tile.store %{{.+}}, %arg1
func.func @columns(%x: tensor<5000x20xf32>) -> tensor<20xf32> {
  %lowest = arith.constant dense<0xFF800000> : tensor<20xf32>
  %most = linalg.reduce { arith.maximumf } ins(%x : tensor<5000x20xf32>) outs(%lowest : tensor<20xf32>) dimensions = [0]
  return %most : tensor<20xf32>
}

// As one launch, a single block would do it all.
// CHECK-LABEL: func @centred
// CHECK-COUNT-3: tile.launch
func.func @centred(%x: tensor<5000x8xf32>) -> tensor<5000x8xf32> {
  %zero = arith.constant dense<0.0> : tensor<8xf32>
  %sum = linalg.reduce { arith.addf } ins(%x : tensor<5000x8xf32>) outs(%zero : tensor<8xf32>) dimensions = [0]
  %all = linalg.broadcast ins(%sum : tensor<8xf32>) outs(%x : tensor<5000x8xf32>) dimensions = [0]
  %y = arith.subf %x, %all : tensor<5000x8xf32>
  return %y : tensor<5000x8xf32>
}

func.func @long_bf16(%A: memref<16384xbf16>, %B: memref<16384x64xbf16>, %Y: memref<64xbf16>) {
  %zero = arith.constant 0.0 : bf16
  linalg.fill ins(%zero : bf16) outs(%Y : memref<64xbf16>)
  linalg.vecmat ins(%A, %B : memref<16384xbf16>, memref<16384x64xbf16>) outs(%Y : memref<64xbf16>)
  return
}

func.func @expected() -> tensor<64xbf16> {
  %y = arith.constant dense<16384.0> : tensor<64xbf16>
  return %y : tensor<64xbf16>
}
