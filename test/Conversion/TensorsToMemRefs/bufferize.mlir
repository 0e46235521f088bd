// RUN: tile-opt %s --tile-bufferize --verify-diagnostics | FileCheck %s

!v = tensor<8xf32>

// The op's output is an argument, so it gets a buffer of its own.
// CHECK-LABEL: func @results
// CHECK-SAME: (%[[X:.+]]: memref<8xf32>, %{{.+}}: f32, %[[Y:.+]]: memref<8xf32> {tile.name = "y"},
// CHECK-SAME: %[[SAME:.+]]: memref<8xf32> {tile.name = "result1"}) attributes {tile.relaxed}
// CHECK: %[[T:.+]] = memref.alloc()
// CHECK: linalg.abs ins(%[[X]] : memref<8xf32>) outs(%[[T]] :
// CHECK: linalg.copy {{.*}} outs(%[[Y]] :
// CHECK: linalg.copy {{.*}} outs(%[[SAME]] :
// CHECK: memref.dealloc %[[T]]
func.func @results(%x: !v, %unused: f32) -> (!v {tile.name = "y"}, !v) {
  %y = linalg.abs ins(%x : !v) outs(%x : !v) -> !v
  return %y, %x : !v, !v
}

// CHECK-LABEL: func @offset
// CHECK-SAME: (%[[X:.+]]: memref<8xf32>, %[[AT:.+]]: memref<index>,
// CHECK-NOT: memref.load
// CHECK: linalg.map
// CHECK: %[[FIRST:.+]] = memref.load %[[AT]][]
// CHECK: %[[PLACE:.+]] = arith.addi %[[FIRST]],
// CHECK: memref.load %[[X]][%[[PLACE]]]
func.func @offset(%x: !v, %at: tensor<index>) -> tensor<2xf32> {
  %first = tensor.extract %at[] : tensor<index>
  %y = tensor.extract_slice %x[%first] [2] [1] : !v to tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: func @size
// CHECK: %[[HOST:.+]] = memref.alloca()
// CHECK: memref.copy %{{.+}}, %[[HOST]]
// CHECK: memref.load %[[HOST]][]
func.func @size(%x: !v, %count: tensor<index>) -> tensor<?xf32> {
  %one = arith.constant 1.0 : f32
  // expected-warning @below {{this element is needed on the host}}
  %size = tensor.extract %count[] : tensor<index>
  %y = tensor.splat %one[%size] : tensor<?xf32>
  return %y : tensor<?xf32>
}

// These tensors are register tiles.
// CHECK-LABEL: func private @helper(%{{.+}}: tensor<8xf32>) -> tensor<8xf32>
func.func private @helper(%x: !v) -> !v {
  %y = arith.addf %x, %x : !v
  return %y : !v
}
