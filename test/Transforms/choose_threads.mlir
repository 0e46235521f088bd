// RUN: tile-opt %s --tile-choose-threads | FileCheck %s

!a = !tile.shared<64x64xf16>
!b = !tile.shared<64x256xf16>
!wide = tensor<64x256xf32>
!out = memref<?x256xf32>

// CHECK-LABEL: @one_accumulator
// CHECK: tile.kernel sequential attributes {threads = 128 : i64}
func.func @one_accumulator(%C: !out) {
  tile.kernel sequential {
    tile.grid {
      %a = tile.alloc : !a
      %b = tile.alloc : !b
      %zero = arith.constant dense<0.0> : !wide
      %x = tile.gemm %a, %b, %zero : !a, !b -> !wide
      tile.store %x, %C[0, 0] : !wide to !out
    }
  }
  return
}

// Each would fit in one warpgroup, but both are live at once.
// CHECK-LABEL: @two_accumulators
// CHECK: tile.kernel sequential attributes {threads = 256 : i64}
func.func @two_accumulators(%C: !out, %n: index) {
  tile.kernel sequential {
    tile.grid {
      %a = tile.alloc : !a
      %b = tile.alloc : !b
      %zero = arith.constant dense<0.0> : !wide
      %r:2 = scf.for %k = %n to %n step %n iter_args(%x = %zero, %y = %zero) -> (!wide, !wide) {
        %u = tile.gemm %a, %b, %x : !a, !b -> !wide
        %v = tile.gemm %a, %b, %y : !a, !b -> !wide
        scf.yield %u, %v : !wide, !wide
      }
      tile.store %r#0, %C[0, 0] : !wide to !out
      tile.store %r#1, %C[64, 0] : !wide to !out
    }
  }
  return
}

// Two warpgroups would divide the small product's columns, and then have to
// exchange them for the gemm that takes it as A.
// CHECK-LABEL: @no_exchange
// CHECK: tile.kernel sequential attributes {threads = 128 : i64}
func.func @no_exchange(%C: memref<?x64xf32>, %n: index) {
  tile.kernel sequential {
    tile.grid {
      %a = tile.alloc : !a
      %tall = tile.alloc : !tile.shared<128x64xf16>
      %zero = arith.constant dense<0.0> : tensor<64x64xf32>
      %zeros = arith.constant dense<0.0> : tensor<128x64xf32>
      scf.for %k = %n to %n step %n {
        %x = tile.gemm %tall, %a, %zeros : !tile.shared<128x64xf16>, !a -> tensor<128x64xf32>
        tile.store %x, %C[0, 0] : tensor<128x64xf32> to memref<?x64xf32>
        %y = tile.gemm %a, %a, %zero : !a, !a -> tensor<64x64xf32>
        %p = arith.truncf %y : tensor<64x64xf32> to tensor<64x64xf16>
        %z = tile.gemm %p, %a, %zero : tensor<64x64xf16>, !a -> tensor<64x64xf32>
        tile.store %z, %C[128, 0] : tensor<64x64xf32> to memref<?x64xf32>
      }
    }
  }
  return
}

// CHECK-LABEL: @requested
// CHECK: tile.kernel sequential attributes {threads = 96 : i64}
func.func @requested() {
  tile.kernel sequential attributes {threads = 96} {
    tile.grid {}
  }
  return
}
