// RUN: tile-opt %s --tile-sink-loads | FileCheck %s

// Each load of an epilogue goes down to the store that needs it.
// CHECK-LABEL: @epilogue
// CHECK:      nvvm.wgmma.wait.group.sync.aligned
// CHECK-NEXT: %[[X:.+]] = llvm.load %[[A:[a-z0-9]+]] invariant
// CHECK-NEXT: %[[SQUARE:.+]] = arith.mulf %[[X]], %[[X]]
// CHECK-NEXT: llvm.store %[[SQUARE]]
// CHECK-NEXT: %[[Y:.+]] = llvm.load
// CHECK-NEXT: %[[SQUARE:.+]] = arith.mulf %[[Y]], %[[Y]]
// CHECK-NEXT: llvm.store %[[SQUARE]]
func.func @epilogue(%a: !llvm.ptr<1>, %b: !llvm.ptr<1>, %out: !llvm.ptr<1>) {
  tile.kernel distributed attributes {threads = 128} {
    nvvm.wgmma.wait.group.sync.aligned 0
    %x = llvm.load %a invariant : !llvm.ptr<1> -> f32
    %y = llvm.load %b invariant : !llvm.ptr<1> -> f32
    %xx = arith.mulf %x, %x : f32
    %yy = arith.mulf %y, %y : f32
    llvm.store %xx, %out : f32, !llvm.ptr<1>
    llvm.store %yy, %out : f32, !llvm.ptr<1>
  }
  return
}

// The third batch of shared loads depends on the first one's result.
// CHECK-LABEL: @paced
// CHECK:      llvm.load %[[BASE:[a-z0-9]+]] :
// CHECK:      %[[FIRST:.+]] = vector.extract
// CHECK-NEXT: llvm.load %[[BASE]] :
// CHECK-NEXT: vector.extract
// CHECK-NEXT: %[[ZERO:.+]] = nvvm.read.ptx.sreg.ctaid.z
// CHECK-NEXT: %[[DELAY:.+]] = arith.muli %[[ZERO]], %[[FIRST]]
// CHECK-NEXT: %[[LATER:.+]] = llvm.getelementptr %[[BASE]][%[[DELAY]]]
// CHECK-NEXT: llvm.load %[[LATER]]
func.func @paced(%tile: !llvm.ptr<3>) {
  tile.kernel distributed attributes {threads = 128, recompute} {
    nvvm.wgmma.wait.group.sync.aligned 0
    %a = llvm.load %tile : !llvm.ptr<3> -> vector<8xi32>
    %b = llvm.load %tile : !llvm.ptr<3> -> vector<8xi32>
    %c = llvm.load %tile : !llvm.ptr<3> -> vector<8xi32>
    %x = vector.extract %a[0] : i32 from vector<8xi32>
    %y = vector.extract %b[0] : i32 from vector<8xi32>
    %z = vector.extract %c[0] : i32 from vector<8xi32>
    llvm.store %z, %tile : i32, !llvm.ptr<3>
  }
  return
}
