// RUN: tile-opt %s --linalg-to-tile --cse | FileCheck %s

!h = memref<64x64xf16>
!f = memref<64x64xf32>
#add = #linalg.elementwise_kind<add>
#exp = #linalg.elementwise_kind<exp>

// CHECK-LABEL: func @bias_then_activation
// CHECK: tile.launch (%{{.+}}, %[[N:.+]]) to
// CHECK: %[[SUM:.+]] = tile.pipeline
// CHECK: %[[BIAS:.+]] = tile.load %arg2[%[[N]]]
// CHECK: %[[ALL:.+]] = tile.broadcast %[[BIAS]] dim 0
// CHECK: %[[BIASED:.+]] = arith.addf %[[ALL]], %[[SUM]]
// CHECK: %[[OUT:.+]] = math.exp %[[BIASED]]
// CHECK-NEXT: tile.store %[[OUT]], %arg3
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @bias_then_activation(%A: !h, %B: !h, %Bias: memref<64xf32>, %C: !f) {
  linalg.broadcast ins(%Bias : memref<64xf32>) outs(%C : !f) dimensions = [0]
  linalg.matmul ins(%A, %B : !h, !h) outs(%C : !f)
  linalg.elementwise kind=#exp ins(%C : !f) outs(%C : !f)
  return
}

// A value that the caller can see is stored too.
// CHECK-LABEL: func @both_visible
// CHECK: tile.store %[[SUM:.+]], %arg2
// CHECK-NEXT: tile.store %{{.+}}, %arg3
// CHECK-NOT: tile.launch
func.func @both_visible(%A: !h, %B: !h, %C: !f, %D: !f) {
  linalg.matmul ins(%A, %B : !h, !h) outs(%C : !f)
  linalg.elementwise kind=#exp ins(%C : !f) outs(%D : !f)
  return
}

// Another block may still be reading the part of A that this tile would write.
// CHECK-LABEL: func @overwrites_an_operand
// CHECK: tile.gemm
// CHECK: tile.store %{{.+}}, %arg2
// CHECK: tile.launch
// CHECK: tile.store %{{.+}}, %{{.+}} : tensor<{{.+}}xf16>
func.func @overwrites_an_operand(%A: !h, %B: !h, %C: !f) {
  linalg.matmul ins(%A, %B : !h, !h) outs(%C : !f)
  linalg.copy ins(%C : !f) outs(%A : !h)
  return
}

// CHECK-LABEL: func @reads_another_tile
// CHECK-COUNT-2: tile.launch
func.func @reads_another_tile(%A: !h, %B: !h, %C: !f, %D: !f) {
  linalg.matmul ins(%A, %B : !h, !h) outs(%C : !f)
  %turned = memref.transpose %C (i, j) -> (j, i) : !f to memref<64x64xf32, strided<[1, 64]>>
  linalg.elementwise kind=#add ins(%C, %turned : !f, memref<64x64xf32, strided<[1, 64]>>) outs(%D : !f)
  return
}

func.func private @observe()
func.func private @produce(!h)

// CHECK-LABEL: func @call_between
// CHECK: linalg.fill
// CHECK-NEXT: call @observe
// CHECK: tile.gemm
// CHECK: call @observe
// CHECK: math.exp
func.func @call_between(%A: !h, %B: !h, %C: !f) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%C : !f)
  func.call @observe() : () -> ()
  linalg.matmul ins(%A, %B : !h, !h) outs(%C : !f)
  func.call @observe() : () -> ()
  linalg.elementwise kind=#exp ins(%C : !f) outs(%C : !f)
  return
}

// The launch takes the place of the last op, so the dealloc moves after it.
// CHECK-LABEL: func @dealloc_between
// CHECK: %[[A:.+]] = memref.alloc
// CHECK: tile.copy %[[A]]
// CHECK: math.exp
// CHECK: memref.dealloc %[[A]]
func.func @dealloc_between(%B: !h, %C: !f) {
  %A = memref.alloc() : !h
  func.call @produce(%A) : (!h) -> ()
  linalg.matmul ins(%A, %B : !h, !h) outs(%C : !f)
  memref.dealloc %A : !h
  linalg.elementwise kind=#exp ins(%C : !f) outs(%C : !f)
  return
}

// Only the group touches the sum, but each trip reads what the last one left.
// CHECK-LABEL: func @carried
// CHECK: %[[T:.+]] = memref.alloc
// CHECK: scf.for
// CHECK: tile.load %[[T]]
// CHECK: tile.store %{{.+}}, %[[T]]
func.func @carried(%A: !h, %B: !h, %C: !h, %trips: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %T = memref.alloc() : !f
  scf.for %trip = %c0 to %trips step %c1 {
    linalg.matmul ins(%A, %B : !h, !h) outs(%T : !f)
    linalg.copy ins(%T : !f) outs(%C : !h)
  }
  return
}

// CHECK-LABEL: func @elementwise_chain
// CHECK-NOT: memref.alloc
// CHECK: tile.launch (%{{.+}}) to (4096)
// CHECK: %[[X:.+]] = tile.load
// CHECK: %[[E:.+]] = math.exp %[[X]]
// CHECK: %[[Y:.+]] = arith.addf %[[E]], %[[X]]
// CHECK: tile.store %[[Y]]
// CHECK-NOT: tile.launch
func.func @elementwise_chain(%X: !f, %Y: !f) {
  %T = memref.alloc() : !f
  linalg.elementwise kind=#exp ins(%X : !f) outs(%T : !f)
  linalg.elementwise kind=#add ins(%T, %X : !f, !f) outs(%Y : !f)
  memref.dealloc %T : !f
  return
}

// CHECK-LABEL: func @row_sums
// CHECK-NOT: linalg.fill
// CHECK: %[[PARTS:.+]] = scf.for
// CHECK: %[[SUM:.+]] = tile.reduce add %[[PARTS]] dim 1
// CHECK: %[[ALL:.+]] = arith.addf %{{.+}}, %[[SUM]]
// CHECK: tile.store %[[ALL]], %arg1
func.func @row_sums(%X: memref<64x5000xf32>, %Y: memref<64xf32>) {
  %one = arith.constant 1.0 : f32
  linalg.fill ins(%one : f32) outs(%Y : memref<64xf32>)
  linalg.reduce { arith.addf } ins(%X : memref<64x5000xf32>) outs(%Y : memref<64xf32>) dimensions = [1]
  return
}

// CHECK-LABEL: func @lone_fill
// CHECK: linalg.fill
// CHECK-NEXT: return
func.func @lone_fill(%C: !f, %value: f32) {
  linalg.fill ins(%value : f32) outs(%C : !f)
  return
}

// CHECK-LABEL: gpu.module @foreign
// CHECK: linalg.matmul
gpu.module @foreign {
  gpu.func @kernel(%A: !h, %C: !f) kernel {
    linalg.matmul ins(%A, %A : !h, !h) outs(%C : !f)
    gpu.return
  }
}
