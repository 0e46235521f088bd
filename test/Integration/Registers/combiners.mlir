// The first maximum, Welford's sums and a linear recurrence, with known results.
// RUN: %check %s --arg [1,7,3,7,2] --arg _ --arg _ --arg _ --save 1=%t.0.npy --save 2=%t.1.npy --save 3=%t.2.npy
// RUN: %numbers -td4 %t.0.npy | FileCheck %s --check-prefix=ARGMAX
// RUN: %numbers -tf4 %t.1.npy | FileCheck %s --check-prefix=SQUARES
// RUN: %numbers -tf4 %t.2.npy | FileCheck %s --check-prefix=RECURRENCE
// ARGMAX: {{^ *1$}}
// SQUARES: {{^ *(32|32.0000.*|31.9999.*)$}}
// RECURRENCE: 1 7.5 6.75 10.375 7.1875

// Within a warp, across warps, and with threads past the end.
// DEFINE: %{check} = %check %s --tolerance 1e-4
// RUN: %{check} -D n=32 && %{check} -D n=1000 && %{check} -D n=4096 -D tile.threads=96
// RUN: %{check} -D n=1000 --arch sm_80

tile.param @n = 5
!floats = tensor<?xf32, #tile.shape<n>>
!indices = tensor<?xi32, #tile.shape<n>>
!vector = memref<?xf32, #tile.shape<n>>

func.func @combiners(%X: !vector, %Argmax: memref<1xi32>, %Squares: memref<1xf32>, %H: !vector) {
  tile.launch {
    %x = tile.load %X[0] : !vector to !floats
    %j = tile.iota dim 0 : !indices
    %best, %at = tile.fold %x, %j dim 0 : !floats, !indices to f32, i32
        combine (%a: f32, %i: i32, %b: f32, %k: i32) {
      %more = arith.cmpf ogt, %b, %a : f32
      %value = arith.select %more, %b, %a : f32
      %index = arith.select %more, %k, %i : i32
      tile.yield %value, %index : f32, i32
    }
    %ats = tensor.splat %at : tensor<1xi32>
    tile.store %ats, %Argmax[0] : tensor<1xi32> to memref<1xi32>

    %zero = tile.constant 0.0 : !floats
    %one = tile.constant 1.0 : !floats
    %welford:3 = tile.fold %one, %x, %zero dim 0 commutative : !floats, !floats, !floats to f32, f32, f32
        combine (%na: f32, %ma: f32, %sa: f32, %nb: f32, %mb: f32, %sb: f32) {
      %count = arith.addf %na, %nb : f32
      %gap = arith.subf %mb, %ma : f32
      %share = arith.divf %nb, %count : f32
      %shift = arith.mulf %gap, %share : f32
      %mean = arith.addf %ma, %shift : f32
      %weighted = arith.mulf %gap, %na : f32
      %within = arith.addf %sa, %sb : f32
      %squares = math.fma %weighted, %shift, %within : f32
      tile.yield %count, %mean, %squares : f32, f32, f32
    }
    %squares = tensor.splat %welford#2 : tensor<1xf32>
    tile.store %squares, %Squares[0] : tensor<1xf32> to memref<1xf32>

    %half = tile.constant 0.5 : !floats
    %decay, %h = tile.scan %half, %x dim 0 : !floats, !floats combine (%a0: f32, %h0: f32, %a1: f32, %h1: f32) {
      %both = arith.mulf %a0, %a1 : f32
      %next = math.fma %a1, %h0, %h1 : f32
      tile.yield %both, %next : f32, f32
    }
    tile.store %h, %H[0] : !floats to !vector
  }
  return
}
