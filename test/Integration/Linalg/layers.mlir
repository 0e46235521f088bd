// Layers that are alike are compiled once, with the choice of a tiling at the call, and each still gets its own weights.
// DEFINE: %{weights} = --arg _ --arg _ --arg _ --arg _ --arg _ --arg _
// RUN: %check %s --integers --arg 3x1024 %{weights}
// RUN: %check %s --integers --arg 20x1024 %{weights}
// RUN: tile-opt %s --tensors-to-tile --tile-place-buffers --tile-fold-repeats | FileCheck %s
// CHECK:      scf.index_switch
// CHECK:      tile.repeated {{.*}} {
// CHECK-NEXT: tile.launch

!x = tensor<?x1024xbf16>
!sums = tensor<?x1024xf32>
!w = tensor<1024x1024xbf16>

// Its results are -1, 0 and 1, so that every sum is exact.
func.func private @layer(%x: !x, %w: !w) -> !x {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %x, %c0 : !x
  %none = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %zero = tensor.splat %none[%rows] : !sums
  %most = tensor.splat %one[%rows] : !sums
  %least = arith.negf %most : !sums
  %sums = linalg.matmul ins(%x, %w : !x, !w) outs(%zero : !sums) -> !sums
  %capped = arith.minimumf %sums, %most : !sums
  %signs = arith.maximumf %capped, %least : !sums
  %y = arith.truncf %signs : !sums to !x
  return %y : !x
}

func.func @layers(%x0: !x {tile.bounds = [{dim = 0, max = 24}]},
                  %w0: !w, %w1: !w, %w2: !w, %w3: !w, %w4: !w, %w5: !w) -> !x {
  %x1 = call @layer(%x0, %w0) : (!x, !w) -> !x
  %x2 = call @layer(%x1, %w1) : (!x, !w) -> !x
  %x3 = call @layer(%x2, %w2) : (!x, !w) -> !x
  %x4 = call @layer(%x3, %w3) : (!x, !w) -> !x
  %x5 = call @layer(%x4, %w4) : (!x, !w) -> !x
  %x6 = call @layer(%x5, %w5) : (!x, !w) -> !x
  return %x6 : !x
}
