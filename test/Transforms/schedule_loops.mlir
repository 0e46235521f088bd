// Attention's second gemm moves into the next trip, with the wait for V. Its
// running sum stays in lanes until the loop ends.
// RUN: %after_schedule_loops %kernels/attention.mlir | %essence | FileCheck %s
// CHECK:      } consumers {
// CHECK:      %[[FIRST_P:.+]] = arith.truncf
// CHECK:      %[[LAST:.+]]:4 = scf.for {{.*}} iter_args(%[[ACC:.+]] = %{{.+}}, %{{.+}} = %{{.+}}, %{{.+}} = %{{.+}}, %[[OLD_P:.+]] = %[[FIRST_P]])
// CHECK:        tile.take_turn
// CHECK-NEXT:   %[[SCORES:.+]] = tile.gemm {{.*}}{transpose_b}
// CHECK:        %[[SLOT:.+]] = tile.wait %[[V_RING:.+]]
// CHECK-NEXT:   %[[V:.+]] = tile.slot %{{.+}}[%[[SLOT]]]
// CHECK-NEXT:   %[[PV:.+]] = tile.gemm %[[OLD_P]], %[[V]], %[[ACC]]
// CHECK-NEXT:   tile.pass_turn
// CHECK:        arith.mulf %[[SCORES]],
// CHECK-NOT:    tile.reduce add
// CHECK:        tile.partial_reduce add %[[P:.+]] dim 1
// CHECK:        %[[SCALED:.+]] = arith.mulf %[[PV]],
// CHECK:        %[[NEW_P:.+]] = arith.truncf %[[P]]
// CHECK:        scf.yield %[[SCALED]], %{{.+}}, %{{.+}}, %[[NEW_P]] :
// CHECK:      tile.wait %[[V_RING]]
// CHECK:      tile.gemm %[[LAST]]#3, %{{.+}}, %[[LAST]]#0
// CHECK:      tile.reduce add %{{.+}}#2 dim 1 : tensor<128x4xf32

// Each step has its switch.
// RUN: sed 's/step (1, 128)/& attributes {overlap = false}/' %kernels/attention.mlir \
// RUN:   | %after_schedule_loops | %essence | FileCheck %s --check-prefix=IN-ORDER --implicit-check-not=tile.gemm
// IN-ORDER: tile.gemm
// IN-ORDER: %[[P:.+]] = arith.truncf
// IN-ORDER: tile.gemm %[[P]],

// RUN: sed 's/step (1, 128)/& attributes {take_turns = false}/; s/, reassoc//' %kernels/attention.mlir \
// RUN:   | %after_schedule_loops | %essence | FileCheck %s --check-prefix=PLAIN \
// RUN:     --implicit-check-not='tile.take_turn' --implicit-check-not=tile.partial_reduce
// PLAIN-COUNT-4: tile.gemm

// RUN: %after_schedule_loops %s --verify-diagnostics
// expected-remark @below {{'take_turns' went unused}}
tile.launch attributes {take_turns = true} {}

// Three warpgroups take turns on a gemm whose result each trip works on.
// RUN: %expand %S/../Integration/Gemm/Inputs/gemm.mlir M=192 A=f8E4M3FN TRANSPOSE_B=1 \
// RUN:   | %after_schedule_loops | FileCheck %s --check-prefix=LONE
// LONE:      tile.take_turn
// LONE-NEXT: %[[PART:.+]] = tile.gemm
// LONE-NEXT: tile.pass_turn
// LONE:      arith.addf %{{.+}}, %[[PART]]
