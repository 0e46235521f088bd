// Memory reused while in flight: one load feeds two gemms, of one or several
// warpgroups, and is multicast to blocks whose other work differs.
// RUN: %expand %s 'SCHEDULE=threads = 128' | %check - --integers --sms 4
// RUN: %expand %s 'SCHEDULE=threads = 256' | %check - --integers --sms 4
// RUN: %expand %s 'SCHEDULE=threads = 256, warp_specialize = false' | %check - --integers --sms 4
// RUN: %expand %s 'SCHEDULE=threads = 256, cluster = [1, 2]' | %check - --integers --sms 4
// RUN: %expand %s 'SCHEDULE=threads = 128, cluster = [1, 4]' | %check - --integers --sms 4

!shared = !tile.shared<64x64xbf16>
!wide = !tile.shared<128x64xbf16>
!sum = tensor<64x128xf32>
func.func @in_flight(%A: memref<128x448xbf16>, %B: memref<2x640x448xbf16>, %C: memref<2x128x640xf32>) {
  tile.launch (%m, %n) to (128, 640) step (64, 128) attributes {$SCHEDULE} {
    %a = tile.alloc : !shared
    %b = tile.alloc : !wide
    %c = tile.alloc : !wide
    %zero = arith.constant dense<0.0> : !sum
    %r:2 = tile.pipeline %k = 0 to 448 step 64 stages(2)
        iter_args(%x = %zero, %y = %zero) -> (!sum, !sum) {
      tile.copy %A[%m, %k], %a : memref<128x448xbf16> to !shared
      tile.copy %B[0, %n, %k], %b : memref<2x640x448xbf16> to !wide
      %p = tile.gemm %a, %b, %x {transpose_b} : !shared, !wide -> !sum
      tile.copy %B[1, %n, %k], %c : memref<2x640x448xbf16> to !wide
      %q = tile.gemm %a, %c, %y {transpose_b} : !shared, !wide -> !sum
      tile.yield %p, %q : !sum, !sum
    }
    tile.store %r#0, %C[0, %m, %n] : !sum to memref<2x128x640xf32>
    %c0 = arith.constant 0 : index
    %is_first = arith.cmpi eq, %n, %c0 : index
    scf.if %is_first {
      tile.store %r#1, %C[1, %m, %n] {add} : !sum to memref<2x128x640xf32>
    }
  }
  return
}
