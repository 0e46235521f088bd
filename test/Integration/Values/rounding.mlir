// Each op rounds once, and only one that can overflow saturates.
// DEFINE: %{then} = --save 0=%t.npy && %numbers -tf4 %t.npy | FileCheck %s --match-full-lines --check-prefix

// RUN: %check %s --entry infinity --arg _ --arg [inf,-inf,1,57344] %{then}=INFINITY
// INFINITY: -inf inf -1 -57344 inf inf 1 57344 inf -1 1 57344 57344 -57344 2 57344
!e = tensor<4xf8E5M2>
!out = memref<4x4xf8E5M2>
func.func @infinity(%Y: !out, %X: memref<4xf8E5M2>) {
  tile.launch {
    %x = tile.load %X[0] : memref<4xf8E5M2> to !e
    %low = arith.constant dense<-1.0> : !e
    %negated = arith.negf %x : !e
    %size = math.absf %x : !e
    %larger = arith.maximumf %x, %low : !e
    %sum = arith.addf %x, %x : !e
    tile.store %negated, %Y[0, 0] : !e to !out
    tile.store %size, %Y[1, 0] : !e to !out
    tile.store %larger, %Y[2, 0] : !e to !out
    tile.store %sum, %Y[3, 0] : !e to !out
  }
  return
}

// Each integer is one past a tie of bf16, which is all that f32 or f64 would keep.
// DEFINE: %{integers} = --entry integers --arg _ --arg [18084767253659649,-18084767253659649] --arg [1077936129,1077936128]
// RUN: %check %s %{integers} %{then}=INTEGERS
// RUN: %check %s --arch sm_80 %{integers} %{then}=INTEGERS
// INTEGERS: 1.8155136e+16 -1.8155136e+16 1.0821304e+09 1.0737418e+09
!b = tensor<2xbf16>
func.func @integers(%Y: memref<2x2xbf16>, %Long: memref<2xi64>, %Short: memref<2xi32>) {
  tile.launch {
    %long = tile.load %Long[0] : memref<2xi64> to tensor<2xi64>
    %short = tile.load %Short[0] : memref<2xi32> to tensor<2xi32>
    %a = arith.sitofp %long : tensor<2xi64> to !b
    %b = arith.uitofp %short : tensor<2xi32> to !b
    tile.store %a, %Y[0, 0] : !b to memref<2x2xbf16>
    tile.store %b, %Y[1, 0] : !b to memref<2x2xbf16>
  }
  return
}

// The product, 259, is a tie, and the addend breaks it.
// DEFINE: %{fused} = --entry fused --arg [7,7] --arg [37,37] --arg [1e-30,-1e-30]
// RUN: %check %s %{fused} %{then}=FUSED
// RUN: %check %s --arch sm_80 %{fused} %{then}=FUSED
// FUSED: 260 258
func.func @fused(%A: memref<2xbf16>, %B: memref<2xbf16>, %C: memref<2xbf16>) {
  tile.launch {
    %a = tile.load %A[0] : memref<2xbf16> to !b
    %b = tile.load %B[0] : memref<2xbf16> to !b
    %c = tile.load %C[0] : memref<2xbf16> to !b
    %y = math.fma %a, %b, %c : !b
    tile.store %y, %A[0] : !b to memref<2xbf16>
  }
  return
}
