// After its first call an entry neither allocates nor waits, on the mock driver.
// REQUIRES: mock-driver
// RUN: rm -rf %t && mkdir %t
// RUN: tile-compile %s -o %t/libmodel.so --header %t/model.h
// RUN: %cc %S/Inputs/workspace.c -I %t %t/libmodel.so %cuda -o %t/caller
// RUN: %mock MOCK_CUDA_TRACE=1 %t/caller | FileCheck %s --implicit-check-not=allocate --implicit-check-not=synchronize \
// RUN:   --implicit-check-not=free --implicit-check-not=wrong --implicit-check-not=node

// CHECK-COUNT-2: allocate 16384 bytes
// CHECK-LABEL: step: first
// CHECK:         allocate 1 bytes
// CHECK:         allocate 1024 bytes
// CHECK:         allocate 64 bytes
// CHECK:         synchronize stream 3
// CHECK-LABEL: step: again, and smaller
// CHECK-LABEL: step: larger
// CHECK:         free on stream 1
// CHECK-NEXT:    allocate 16384 bytes
// CHECK-LABEL: step: another stream, while the first is busy
// CHECK:         allocate 1024 bytes
// CHECK-LABEL: step: a third, when both are idle
// CHECK:         synchronize stream 1
// CHECK:         synchronize stream 2
// CHECK-LABEL: step: two calls in a capture
// CHECK:         allocate 1024 bytes
// CHECK-LABEL: step: another capture
// CHECK:         allocate 1024 bytes
// CHECK-LABEL: step: a third, when a graph is gone
// CHECK-LABEL: step: another context
// CHECK:         allocate 1 bytes
// CHECK:         allocate 1024 bytes
// CHECK:         allocate 64 bytes
// CHECK:         synchronize stream 5

// Two products, with a temporary between them. Each multiplies a row by 10.
!m = tensor<?x4xf32>
func.func private @multiply(%x: !m) -> !m {
  %weights = arith.constant dense<[[1.0, 2.0, 3.0, 4.0], [2.0, 3.0, 4.0, 1.0],
                                   [3.0, 4.0, 1.0, 2.0], [4.0, 1.0, 2.0, 3.0]]> : tensor<4x4xf32>
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%x : !m) -> !m
  %y = linalg.matmul ins(%x, %weights : !m, tensor<4x4xf32>) outs(%zeros : !m) -> !m
  return %y : !m
}

func.func @main(%x: !m) -> !m {
  %once = call @multiply(%x) : (!m) -> !m
  %twice = call @multiply(%once) : (!m) -> !m
  return %twice : !m
}
