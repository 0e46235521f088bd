// The scheduling passes together, from programs.
// RUN: %after_schedule_loops %s | %essence | FileCheck %s

// A loop that only accumulates keeps one gemm in flight, and releases the slot
// of the one before. Its first gemm starts from nothing.
// RUN: %after_schedule_loops %kernels/matmul.mlir | %essence | FileCheck %s --check-prefix=GEMM
// GEMM:      } consumers {
// GEMM:      tile.wait %[[RING:.+]]
// GEMM:      %[[FIRST:.+]] = tile.async_gemm %{{[0-9]+}}, %{{[0-9]+}} {transpose_b}
// GEMM-NOT:  tile.release
// GEMM:      %[[LAST:.+]] = scf.for {{.*}} iter_args(%[[ACC:.+]] = %[[FIRST]]) -> (!tile.future<
// GEMM:        tile.wait %[[RING]]
// GEMM:        %[[NEXT:.+]] = tile.async_gemm %{{.+}}, %{{.+}}, %[[ACC]]
// GEMM:        tile.await pending 1{{$}}
// GEMM-NEXT:   tile.release %[[RING]]
// GEMM:        scf.yield %[[NEXT]]
// GEMM:      %[[SUM:.+]] = tile.await pending 0 {{.*}}%[[LAST]]
// GEMM-NEXT: tile.release %[[RING]]

// The store keeps pieces back. The next point's trips send one each, and the
// rest go before that point's own store.
// RUN: %after_schedule_loops %kernels/matmul.mlir | %essence | FileCheck %s --check-prefix=DEFER
// DEFER:      tile.await pending 1
// DEFER:      tile.staged_flush{{$}}
// DEFER-NEXT: scf.yield
// DEFER:      tile.staged_flush {all}
// DEFER:      tile.staged_store {{.*}}deferred =

// Attention's softmax starts between the waits for its two gemms.
// RUN: %after_schedule_loops %kernels/attention.mlir | %essence | FileCheck %s --check-prefix=ATTENTION
// ATTENTION:      tile.take_turn
// ATTENTION:      %[[QK:.+]] = tile.async_gemm
// ATTENTION:      tile.wait %[[V_RING:.+]]
// ATTENTION:      %[[PV:.+]] = tile.async_gemm
// ATTENTION-NEXT: tile.pass_turn
// ATTENTION:      tile.await pending 1 {{.*}}%[[QK]]
// ATTENTION:      tile.reduce max
// ATTENTION:      tile.finish
// ATTENTION-NEXT: tile.await pending 0 {{.*}}%[[PV]]
// ATTENTION-NEXT: tile.release %[[V_RING]]
// ATTENTION:      math.exp2

// Each step has its switch.
// RUN: tile-opt --tile-specialize -D tile.overlap=false %kernels/attention.mlir \
// RUN:   | %after_schedule_loops | %essence | FileCheck %s --check-prefix=IN-ORDER --implicit-check-not=tile.async_gemm
// IN-ORDER: tile.async_gemm
// IN-ORDER: %[[P:.+]] = arith.truncf
// IN-ORDER: tile.async_gemm %[[P]],

// RUN: sed 's/, reassoc//' %kernels/attention.mlir | tile-opt --tile-specialize -D tile.take_turns=false \
// RUN:   | %after_schedule_loops | %essence | FileCheck %s --check-prefix=PLAIN \
// RUN:     --implicit-check-not='tile.take_turn' --implicit-check-not=tile.partial_reduce
// PLAIN-COUNT-4: tile.async_gemm

// Three warpgroups take turns on a gemm whose result each trip works on.
// RUN: %expand %S/../Integration/Gemm/Inputs/gemm.mlir M=192 A=f8E4M3FN TRANSPOSE_B=1 \
// RUN:   | %after_schedule_loops | FileCheck %s --check-prefix=LONE
// LONE:      tile.take_turn
// LONE:      %[[FUTURE:.+]] = tile.async_gemm
// LONE-NEXT: tile.pass_turn
// LONE:      %[[PART:.+]] = tile.await pending 0 for %[[FUTURE]]
// LONE:      arith.addf %{{.+}}, %[[PART]]

!shared = !tile.shared<64x64xf16>
!tile = tensor<64x64xf16>
!global = memref<64x64xf16>

// A gemm adds to one that is pending, and other work runs beside both.
// CHECK-LABEL: @chain
// CHECK:      %[[FIRST:.+]] = tile.async_gemm
// CHECK-NEXT: %[[SECOND:.+]] = tile.async_gemm %{{.+}}, %{{.+}}, %[[FIRST]]
// CHECK-NEXT: %[[OTHER:.+]] = math.exp
// CHECK-NEXT: %[[SUM:.+]] = tile.await pending 0 {{.*}}%[[SECOND]]
// CHECK-NEXT: arith.addf %[[SUM]], %[[OTHER]]
func.func @chain(%C: !global) {
  tile.launch {
    %a = tile.alloc : !shared
    %x = tile.load %C[0, 0] : !global to !tile
    %y = tile.load %C[0, 0] : !global to !tile
    %first = tile.gemm %a, %a, %x : !shared, !shared -> !tile
    %second = tile.gemm %a, %a, %first : !shared, !shared -> !tile
    %other = math.exp %y : !tile
    %sum = arith.addf %second, %other : !tile
    tile.store %sum, %C[0, 0] : !tile to !global
  }
  return
}

// CHECK-LABEL: @overwritten_operand
// CHECK:      %[[FUTURE:.+]] = tile.async_gemm %[[A:[0-9]+]],
// CHECK-NEXT: tile.await pending 0 {{.*}}%[[FUTURE]]
// CHECK-NEXT: tile.store %{{.+}}, %[[A]]
func.func @overwritten_operand(%C: !global) {
  tile.launch {
    %a = tile.alloc : !shared
    %x = tile.load %C[0, 0] : !global to !tile
    %y = tile.gemm %a, %a, %x : !shared, !shared -> !tile
    tile.store %x, %a : !tile to !shared
    tile.store %y, %C[0, 0] : !tile to !global
  }
  return
}
