// What front ends emit. The reference also checks that no argument changes.
// RUN: %check %s --integers --entry update
// RUN: %check %s --integers --entry twice
// RUN: %check %s --integers --entry rank_zero --arg _ --arg 2.0
// RUN: %check %s --integers --entry masks
// RUN: %check %s --integers --entry weights
// RUN: %check %s --integers --entry unsigned
// RUN: %check %s --integers --entry elements --arg _ --arg '[2,5]'
// RUN: %check %s --integers --entry packed
// RUN: %check %s --integers --entry reshaped --arg 6x4
// RUN: %check %s --integers --entry loop --arg _ --arg 3
// RUN: %check %s --integers --entry branch --arg _:range=1,1 --arg _ 2>&1 | FileCheck %s --check-prefix=WAIT
// RUN: %check %s --integers --entry branch --arg _:range=0,0 --arg _
// RUN: %check %s --entry softmax --arg 5x37
// RUN: %check %s --integers --entry grown --arg 0x4 --arg 3x4

// A result needs no --arg but may have one, and --save counts on from the arguments.
// RUN: %check %s --integers --entry grown --arg 2x4 --arg 3x4 --save 2=%t.npy
// RUN: tile-run %s --device sim --check --integers --entry grown --arg %t.npy --arg 1x4 --arg 6x4
// RUN: not tile-run %s --device sim --entry grown --arg 2x4 --arg 3x4 --arg 6x4 2>&1 | FileCheck %s --check-prefix=SIZES
// RUN: not tile-run %s --device sim --entry grown --arg 2x4 2>&1 | FileCheck %s --check-prefix=FEW
// SIZES: the sizes do not agree in the 'linalg.copy' at line
// FEW: the function has 2 arguments, but there are 1 --arg

#id = affine_map<(i) -> (i)>
!v = tensor<64xf32>

func.func @update(%x: tensor<8x64xf32>, %v: tensor<2x64xf32>) -> tensor<8x64xf32> {
  %t = linalg.abs ins(%v : tensor<2x64xf32>) outs(%v : tensor<2x64xf32>) -> tensor<2x64xf32>
  %r = tensor.insert_slice %t into %x[2, 0] [2, 64] [1, 1] : tensor<2x64xf32> into tensor<8x64xf32>
  return %r : tensor<8x64xf32>
}

func.func @twice(%x: !v) -> (!v, !v, !v, !v) {
  %r = math.absf %x : !v
  %ones = arith.constant dense<1.0> : !v
  return %r, %r, %x, %ones : !v, !v, !v, !v
}

func.func private @scale(%x: tensor<f32>, %by: f32) -> tensor<f32> attributes {no_inline} {
  %all = tensor.splat %by : tensor<f32>
  %y = arith.mulf %x, %all : tensor<f32>
  return %y : tensor<f32>
}

func.func @rank_zero(%x: tensor<f32>, %by: f32) -> (tensor<f32>, f32) {
  %y = call @scale(%x, %by) : (tensor<f32>, f32) -> tensor<f32>
  %element = tensor.extract %y[] : tensor<f32>
  %z = arith.addf %element, %by : f32
  return %y, %z : tensor<f32>, f32
}

func.func @masks(%x: !v, %y: !v, %keep: tensor<64xi1>) -> (!v, tensor<64xi1>, tensor<i1>) {
  %above = arith.cmpf ogt, %x, %y : !v
  %both = arith.andi %above, %keep : tensor<64xi1>
  %chosen = arith.select %both, %x, %y : tensor<64xi1>, !v
  %none = arith.constant dense<false> : tensor<i1>
  %any = linalg.reduce { arith.ori } ins(%both : tensor<64xi1>) outs(%none : tensor<i1>) dimensions = [0]
  return %chosen, %both, %any : !v, tensor<64xi1>, tensor<i1>
}

func.func @weights(%x: tensor<4xbf16>) -> (tensor<4xbf16>, tensor<4xbf16>) {
  %w = arith.constant dense_resource<weights> : tensor<4xbf16>
  %keep = arith.constant dense<[true, false, true, true]> : tensor<4xi1>
  %product = arith.mulf %x, %w : tensor<4xbf16>
  %y = arith.select %keep, %product, %x : tensor<4xi1>, tensor<4xbf16>
  return %y, %w : tensor<4xbf16>, tensor<4xbf16>
}

func.func @unsigned(%x: tensor<64xui8>) -> tensor<64xui32> {
  %bytes = builtin.unrealized_conversion_cast %x : tensor<64xui8> to tensor<64xi8>
  %words = arith.extui %bytes : tensor<64xi8> to tensor<64xi32>
  %y = builtin.unrealized_conversion_cast %words : tensor<64xi32> to tensor<64xui32>
  return %y : tensor<64xui32>
}

// The offsets are on the device, and stay there.
func.func @elements(%x: !v, %at: tensor<2xi32>) -> (!v, tensor<2xf32>, !v) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first32 = tensor.extract %at[%c0] : tensor<2xi32>
  %second32 = tensor.extract %at[%c1] : tensor<2xi32>
  %first = arith.index_cast %first32 : i32 to index
  %second = arith.index_cast %second32 : i32 to index
  %part = tensor.extract_slice %x[%first] [8] [3] : !v to tensor<8xf32>
  %moved = tensor.insert_slice %part into %x[%second] [8] [2] : tensor<8xf32> into !v
  %element = tensor.extract %x[%second] : !v
  %y = tensor.insert %element into %moved[%first] : !v
  %other = tensor.extract %y[%c1] : !v
  %pair = tensor.from_elements %other, %element : tensor<2xf32>
  %filled = linalg.fill ins(%element : f32) outs(%x : !v) -> !v
  return %y, %pair, %filled : !v, tensor<2xf32>, !v
}

func.func @packed(%x: tensor<10x12xf32>) -> (tensor<3x3x4x4xf32>, tensor<10x12xf32>) {
  %one = arith.constant 1.0 : f32
  %blocks = tensor.empty() : tensor<3x3x4x4xf32>
  %packed = linalg.pack %x padding_value(%one : f32) inner_dims_pos = [0, 1] inner_tiles = [4, 4] into %blocks
      : tensor<10x12xf32> -> tensor<3x3x4x4xf32>
  %y = linalg.unpack %packed inner_dims_pos = [1, 0] inner_tiles = [4, 4] into %x
      : tensor<3x3x4x4xf32> -> tensor<10x12xf32>
  return %packed, %y : tensor<3x3x4x4xf32>, tensor<10x12xf32>
}

func.func @reshaped(%x: tensor<?x4xf32>) -> tensor<4x?xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %rows = tensor.dim %x, %c0 : tensor<?x4xf32>
  %shape = tensor.from_elements %c4, %rows : tensor<2xindex>
  %sizes = math.absf %x : tensor<?x4xf32>
  %y = tensor.reshape %sizes(%shape) : (tensor<?x4xf32>, tensor<2xindex>) -> tensor<4x?xf32>
  return %y : tensor<4x?xf32>
}

func.func @loop(%x: !v, %trips: index) -> !v {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last:2 = scf.for %trip = %c0 to %trips step %c1 iter_args(%a = %x, %b = %x) -> (!v, !v) {
    %sum = arith.addf %a, %b : !v
    scf.yield %b, %sum : !v, !v
  }
  return %last#1 : !v
}

func.func @branch(%flag: tensor<i1>, %x: !v) -> !v {
  // WAIT: tensors.mlir:[[@LINE+1]]:12: warning: this element is needed on the host
  %taken = tensor.extract %flag[] : tensor<i1>
  %y = scf.if %taken -> !v {
    %square = arith.mulf %x, %x : !v
    scf.yield %square : !v
  } else {
    scf.yield %x : !v
  }
  return %y : !v
}

func.func @softmax(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %rows = linalg.softmax dimension(1) ins(%x : tensor<?x?xf32>) outs(%x : tensor<?x?xf32>) -> tensor<?x?xf32>
  %y = linalg.softmax dimension(0) ins(%rows : tensor<?x?xf32>) outs(%x : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

func.func @grown(%old: tensor<?x4xf32>, %new: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %all = tensor.concat dim(0) %old, %new : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x4xf32>
  return %all : tensor<?x4xf32>
}

{-#
  dialect_resources: {
    builtin: {
      weights: "0x02000000803F004000C04040"
    }
  }
#-}
