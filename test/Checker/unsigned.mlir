// Every tool knows which tensors are unsigned, though their memrefs are signless.
// RUN: tile-compile %s -o %t.so
// DEFINE: %{fits} = --arg '[200, 255]' --arg '[-100, 0]' --arg _ --save 2=%t.npy
// RUN: tile-run %s --device sim %{fits} && cp %t.npy %t.first.npy
// RUN: tile-run %s --device reference %{fits} && cmp %t.npy %t.first.npy
// RUN: tile-call %t.so --device sim %{fits} && cmp %t.npy %t.first.npy
// RUN: tile-opt %s --tensors-to-tile | tile-run - --device sim %{fits} && cmp %t.npy %t.first.npy
// RUN: tile-tune %s --arg %t.first.npy --arg _ --budget 1 --prepare %t.folder
// RUN: grep -aF "'|u1'" %t.npy
// RUN: tail -c 2 %t.npy | od -An -tu1 | FileCheck %s
// CHECK: 100 255

// RUN: not tile-run %s --device sim --arg _ --arg '[200, 0]' 2>&1 | FileCheck %s --check-prefix=SIGNED
// RUN: not tile-call %t.so --device sim --arg _ --arg '[200, 0]' --arg _ 2>&1 | FileCheck %s --check-prefix=SIGNED
// SIGNED: error: argument 1: '200' is no value of i8
// RUN: not tile-call %t.so --device sim --arg '[-1, 0]' --arg _ --arg _ 2>&1 | FileCheck %s --check-prefix=UNSIGNED
// UNSIGNED: error: argument 0: '-1' is no value of ui8

func.func @brighten(%pixels: tensor<2xui8>, %change: tensor<2xi8>) -> tensor<2xui8> {
  %bits = builtin.unrealized_conversion_cast %pixels : tensor<2xui8> to tensor<2xi8>
  %sum = arith.addi %bits, %change : tensor<2xi8>
  %result = builtin.unrealized_conversion_cast %sum : tensor<2xi8> to tensor<2xui8>
  return %result : tensor<2xui8>
}
