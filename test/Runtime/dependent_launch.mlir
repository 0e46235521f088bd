// RUN: %check %s --integers
// RUN: tile-compile %s | FileCheck %s
// RUN: %if mock-driver %{ %mock MOCK_CUDA_TRACE=1 tile-run %s --device cuda --check --integers \
// RUN:   | FileCheck %s --check-prefix=DRIVER %}

// The second kernel waits before it touches memory, and does not take what it
// reads to be constant.
// CHECK-LABEL: .entry chain_kernel(
// CHECK-NOT:   griddepcontrol
// CHECK-LABEL: .entry chain_kernel_
// CHECK-NOT:   .global
// CHECK:       griddepcontrol.wait
// CHECK-NOT:   ld.global.nc
// CHECK:       ld.global.v4

// DRIVER:      launch chain_kernel:
// DRIVER-NEXT: launch chain_kernel_
// DRIVER-NEXT: dependent: 1

!vector = memref<65536xf32>
func.func @chain(%A: !vector, %B: !vector, %C: !vector) {
  %last = arith.constant 64512 : index
  tile.launch (%i) to (65536) step (1024) {
    %a = tile.load %A[%i] : !vector to tensor<1024xf32>
    tile.store %a, %B[%i] : tensor<1024xf32> to !vector
  }
  tile.launch (%i) to (65536) step (1024) attributes {dependent_launch = true} {
    %mirrored = arith.subi %last, %i : index
    %b = tile.load %B[%mirrored] : !vector to tensor<1024xf32>
    tile.store %b, %C[%i] : tensor<1024xf32> to !vector
  }
  return
}
