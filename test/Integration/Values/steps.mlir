// A loop runs the trips that whole numbers give it, however near its bounds and
// its step are to the end of their type. Each function counts or sums its trips.
// DEFINE: %{most} = 9223372036854775807
// DEFINE: %{then} = --save 0=%t.npy && %numbers -td4 %t.npy | FileCheck %s --match-full-lines --check-prefix

// ONE: 1 1
// TWO: 2 2
// THREE: 3 3
// ZERO: 0 0

// RUN: %check %s --entry ahead --arg [0,0] --arg 1024:range=1,1 --arg 0 --arg 1024 --arg %{most} %{then}=ONE
// RUN: %check %s --entry ahead --arg [0,0] --arg 1024:range=1,1 --arg 0 --arg %{most} --arg 4611686018427387904 %{then}=ONE
// RUN: %check %s --entry ahead --arg [0,0] --arg 1024:range=1,1 --arg -4611686018427387904 --arg %{most} --arg 4611686018427387904 %{then}=ONE
// RUN: %check %s --entry ahead --arg [0,0] --arg 1024:range=1,1 --arg 0 --arg 1024 --arg 400 %{then}=THREE
// RUN: %check %s --entry produced --arg [0,0] --arg 1024:range=1,1 --arg 1024 --arg %{most} %{then}=ONE
!sum = tensor<2xi32>
!out = memref<2xi32>
!s = !tile.shared<4xi32>
func.func @ahead(%Y: !out, %X: memref<?xi32>, %from: index, %to: index, %step: index) {
  tile.launch attributes {warp_specialize = false} {
    %s = tile.alloc : !s
    %zero = arith.constant dense<0> : tensor<4xi32>
    %r = tile.pipeline %k = %from to %to step %step stages(4) iter_args(%sum = %zero) -> (tensor<4xi32>) {
      tile.copy %X[%k], %s : memref<?xi32> to !s
      %x = tile.load %s : !s to tensor<4xi32>
      %next = arith.addi %x, %sum : tensor<4xi32>
      tile.yield %next : tensor<4xi32>
    }
    tile.store %r, %Y[0] : tensor<4xi32> to !out
  }
  return
}

func.func @produced(%Y: !out, %X: memref<?xi32>, %to: index, %step: index) {
  tile.launch attributes {warp_specialize = true} {
    %s = tile.alloc : !s
    %zero = arith.constant dense<0> : tensor<4xi32>
    %r = tile.pipeline %k = 0 to %to step %step stages(3) iter_args(%sum = %zero) -> (tensor<4xi32>) {
      tile.copy %X[%k], %s : memref<?xi32> to !s
      %x = tile.load %s : !s to tensor<4xi32>
      %next = arith.addi %x, %sum : tensor<4xi32>
      tile.yield %next : tensor<4xi32>
    }
    tile.store %r, %Y[0] : tensor<4xi32> to !out
  }
  return
}

// RUN: %check %s --entry narrow --arg [0,0] --arg 120 --arg 127 --arg 5 %{then}=TWO
// RUN: %check %s --entry narrow --arg [0,0] --arg -128 --arg 127 --arg 100 %{then}=THREE
func.func @narrow(%Y: !out, %from: i8, %to: i8, %step: i8) {
  tile.launch {
    %one = arith.constant dense<1> : !sum
    scf.for %k = %from to %to step %step : i8 {
      tile.store %one, %Y[0] {add} : !sum to !out
    }
  }
  return
}

// From 0 to 255 by 200.
// RUN: %check %s --entry unsigned --arg [0,0] --arg 0 --arg -1 --arg -56 %{then}=TWO
func.func @unsigned(%Y: !out, %from: i8, %to: i8, %step: i8) {
  tile.launch {
    %one = arith.constant dense<1> : !sum
    scf.for unsigned %k = %from to %to step %step : i8 {
      tile.store %one, %Y[0] {add} : !sum to !out
    }
  }
  return
}

// RUN: %check %s --entry host --arg [0,0] --arg %{most} --arg 4611686018427387904 %{then}=TWO
func.func @host(%Y: !out, %to: index, %step: index) {
  %c0 = arith.constant 0 : index
  scf.for %k = %c0 to %to step %step {
    tile.launch {
      %one = arith.constant dense<1> : !sum
      tile.store %one, %Y[0] {add} : !sum to !out
    }
  }
  return
}

// RUN: %check %s --entry grid --arg [0,0] --arg %{most} --arg 4611686018427387904 %{then}=TWO
// RUN: %check %s --entry grid --arg [0,0] --arg 5 --arg %{most} %{then}=ONE
func.func @grid(%Y: !out, %to: index, %step: index) {
  tile.launch (%k) to (%to) step (%step) {
    %one = arith.constant dense<1> : !sum
    tile.store %one, %Y[0] {add} : !sum to !out
  }
  return
}

// A step is checked only where its loop is reached: not in a branch that is not
// taken, nor in an empty grid.
// RUN: %check %s --entry guarded --arg [0,0] --arg 1 --arg 0 --arg 0 %{then}=ZERO
// RUN: %check %s --entry guarded --arg [0,0] --arg 0 --arg 1 --arg 0 %{then}=ZERO
// RUN: %check %s --entry guarded --arg [0,0] --arg 1 --arg 1 --arg 3 %{then}=TWO
// RUN: not tile-run %s --device sim --entry guarded --arg [0,0] --arg 1 --arg 1 --arg 0 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REFUSED
// REFUSED: the step of a grid or a loop is not positive
func.func @guarded(%Y: !out, %points: index, %runs: i1, %step: index) {
  %c0 = arith.constant 0 : index
  %c6 = arith.constant 6 : index
  tile.launch (%p) to (%points) step (1) {
    %one = arith.constant dense<1> : !sum
    scf.if %runs {
      scf.for %k = %c0 to %c6 step %step {
        tile.store %one, %Y[0] {add} : !sum to !out
      }
    }
  }
  return
}

// The host cannot see this step, so the kernel stops itself.
// RUN: %check %s --entry loaded --arg [0,0] --arg [2,-1] %{then}=THREE
// RUN: not tile-run %s --device sim --entry loaded --arg [0,0] --arg [2,0] 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TRAP
func.func @loaded(%Y: !out, %Steps: memref<2xi32>) {
  %c0 = arith.constant 0 : i32
  %c6 = arith.constant 6 : i32
  tile.launch (%p) to (2) step (1) {
    %one = arith.constant dense<1> : !sum
    %step = memref.load %Steps[%p] : memref<2xi32>
    %runs = arith.cmpi sge, %step, %c0 : i32
    scf.if %runs {
      // TRAP: steps.mlir:[[@LINE+1]]:{{.+}} 'trap'
      scf.for %k = %c0 to %c6 step %step : i32 {
        tile.store %one, %Y[0] {add} : !sum to !out
      }
    }
  }
  return
}
