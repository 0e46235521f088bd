// RUN: tile-opt %s --tile-plan-workspace --verify-diagnostics | FileCheck %s

// The third takes the place of the first.
// CHECK-LABEL: func @by_lifetime
// CHECK: %[[BASE:.+]] = tile.borrow_workspace %c5120
// CHECK: %[[HIGH:.+]] = arith.addi %[[BASE]], %c4096
// CHECK: tile.device_alloc() at %[[BASE]] : memref<1024xf32>
// CHECK-NEXT: tile.device_alloc() at %[[HIGH]] : memref<1000xi8>
// CHECK-NEXT: tile.device_alloc() at %[[BASE]] : memref<512xf32>
// CHECK-NEXT: tile.return_workspace %[[BASE]]
func.func @by_lifetime() {
  %a = tile.device_alloc() : memref<1024xf32>
  %b = tile.device_alloc() : memref<1000xi8>
  tile.device_free %a : memref<1024xf32>
  %c = tile.device_alloc() : memref<512xf32>
  tile.device_free %b : memref<1000xi8>
  tile.device_free %c : memref<512xf32>
  return
}

// A branch that is not taken needs no bytes.
// CHECK-LABEL: func @dynamic
// CHECK-SAME: (%[[N:.+]]: index, %[[TAKEN:.+]]: i1)
// CHECK: arith.addi %[[N]], %[[N]]
// CHECK: arith.select %[[TAKEN]], %{{.+}}, %c0
// CHECK: %[[BASE:.+]] = tile.borrow_workspace
// CHECK: scf.if %[[TAKEN]]
// CHECK: tile.device_alloc(%{{.+}}) at %[[BASE]]
func.func @dynamic(%n: index, %taken: i1) {
  scf.if %taken {
    %twice = arith.addi %n, %n : index
    %a = tile.device_alloc(%twice) : memref<?xf32>
    tile.device_free %a : memref<?xf32>
  }
  return
}

// CHECK-LABEL: func @left_out
// CHECK-NOT: tile.borrow_workspace
func.func @left_out(%n: index) -> memref<8xf32> {
  scf.for %i = %n to %n step %n {
    // expected-remark @below {{allocated on every call, and not in the workspace: its size is not known when the call starts}}
    %a = tile.device_alloc(%i) : memref<?xf32>
    tile.device_free %a : memref<?xf32>
  }
  // expected-remark @below {{no 'memref.dealloc' in its own block frees it}}
  %b = tile.device_alloc() : memref<8xf32>
  return %b : memref<8xf32>
}
