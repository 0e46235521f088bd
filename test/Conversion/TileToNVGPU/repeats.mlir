// RUN: tile-opt %s --tile-fold-repeats | FileCheck %s
// RUN: tile-opt %s --tile-fold-repeats | tile-opt --tile-unfold-repeats | grep -c tile.launch | FileCheck %s --check-prefix=ALL
// RUN: tile-opt %s --tile-to-nvvm=explain -o /dev/null 2>&1 | grep -c 'remark: kernel has' | FileCheck %s --check-prefix=ALL
// ALL: 6
// RUN: %check %s --integers --arg 1000 --arg 1000 --arg 1000 --arg 1000
// RUN: %check %s --integers --arg 1000 --arg 1000 --arg 1000:offset=1 --arg 1000

!vector = memref<?xf32>

// CHECK-LABEL: func @layers(
// CHECK:       tile.repeated 0({{.*}}%arg0, {{.*}}%arg1{{.*}}) {
// CHECK-NEXT:  tile.launch
// CHECK:       tile.repeated 0({{.*}}%arg1, {{.*}}%arg2{{.*}}) {
// CHECK-NEXT:  }
// CHECK-NEXT:  tile.repeated 0({{.*}}%arg2, {{.*}}%arg3{{.*}}) {
// CHECK-NEXT:  }
// CHECK-NEXT:  tile.repeated 0({{.*}}%arg3, {{.*}}%arg0{{.*}}) {
// CHECK-NEXT:  }
// CHECK-COUNT-2: tile.launch
func.func @layers(%A: !vector, %B: !vector, %C: !vector, %D: !vector) {
  %n = arith.constant 1024 : index
  %one = arith.constant 1.0 : f32
  %two = arith.constant 2.0 : f32
  tile.launch (%i) to (%n) step (256) {
    %x = tile.load %A[%i] : !vector to tensor<256xf32>
    %k = tensor.splat %one : tensor<256xf32>
    %y = arith.addf %x, %k : tensor<256xf32>
    tile.store %y, %B[%i] : tensor<256xf32> to !vector
  }
  tile.launch (%i) to (%n) step (256) {
    %x = tile.load %B[%i] : !vector to tensor<256xf32>
    %k = tensor.splat %one : tensor<256xf32>
    %y = arith.addf %x, %k : tensor<256xf32>
    tile.store %y, %C[%i] : tensor<256xf32> to !vector
  }
  tile.launch (%i) to (%n) step (256) {
    %x = tile.load %C[%i] : !vector to tensor<256xf32>
    %k = tensor.splat %one : tensor<256xf32>
    %y = arith.addf %x, %k : tensor<256xf32>
    tile.store %y, %D[%i] : tensor<256xf32> to !vector
  }
  tile.launch (%i) to (%n) step (256) {
    %x = tile.load %D[%i] : !vector to tensor<256xf32>
    %k = tensor.splat %one : tensor<256xf32>
    %y = arith.addf %x, %k : tensor<256xf32>
    tile.store %y, %A[%i] : tensor<256xf32> to !vector
  }
  // One works in place, and one has another constant.
  tile.launch (%i) to (%n) step (256) {
    %x = tile.load %A[%i] : !vector to tensor<256xf32>
    %k = tensor.splat %one : tensor<256xf32>
    %y = arith.addf %x, %k : tensor<256xf32>
    tile.store %y, %A[%i] : tensor<256xf32> to !vector
  }
  tile.launch (%i) to (%n) step (256) {
    %x = tile.load %A[%i] : !vector to tensor<256xf32>
    %k = tensor.splat %two : tensor<256xf32>
    %y = arith.addf %x, %k : tensor<256xf32>
    tile.store %y, %B[%i] : tensor<256xf32> to !vector
  }
  return
}
