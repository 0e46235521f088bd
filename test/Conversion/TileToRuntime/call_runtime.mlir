// RUN: tile-opt %s --tile-lower-kernels --tile-call-runtime | FileCheck %s --implicit-check-not=' tile.{{[a-z_]+}} '

// CHECK-DAG: llvm.mlir.global external @tile.module() {{.*}}tile.kernels
// CHECK-DAG: llvm.mlir.global private constant @[[NAME:.+]]("scale_kernel\00")
gpu.module @kernels attributes {tile.kernels} {
  gpu.func @scale(%map: !llvm.ptr {tile.tensor_map}, %factor: bf16) kernel {
    gpu.return
  }
}

// A loop takes no stack, and the launch passes the map that was encoded.
// CHECK-LABEL: func @launch
// CHECK:       %[[MAP:.+]] = llvm.alloca %{{.+}} x i8 {alignment = 128
// CHECK:       scf.for
// CHECK-NOT:     llvm.alloca
// CHECK:         llvm.call @tileEncodeMap(%[[MAP]],
// CHECK:         %[[BITS:.+]] = arith.bitcast %arg2 : bf16 to i16
// CHECK:         %[[WORD:.+]] = arith.extui %[[BITS]]
// CHECK:         llvm.store %[[WORD]],
// CHECK:         %[[FIRST:.+]] = llvm.getelementptr %[[ARGUMENTS:.+]][0] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
// CHECK-NEXT:    llvm.store %[[MAP]], %[[FIRST]]
// CHECK:         llvm.call @tileLaunch(%{{.+}}, %{{.+}}, %[[ARGUMENTS]])
func.func @launch(%n: index, %on: i1, %factor: bf16) {
  scf.for %i = %n to %n step %n {
    %map = tile.tensor_map %i sizes [%n] strides [] if %on
        {element_type = f32, box = array<i64: 32>, swizzle = 0}
    tile.launch_kernel @kernels::@scale clusters %n args(%map, %factor : !tile.tensor_map, bf16)
        {threads = 128, cluster_size = 2, shared_bytes = 1024}
  }
  return
}

// CHECK-LABEL: func @allocate
// CHECK:       %[[DATA:.+]] = llvm.call @tileAllocate(
// CHECK:       llvm.insertvalue %[[DATA]], %{{.+}}[1]
// CHECK:       %[[MEMREF:.+]] = builtin.unrealized_conversion_cast %{{.+}} to memref<4x?xf16>
// CHECK:       %[[INDEX:.+]] = memref.extract_aligned_pointer_as_index %[[MEMREF]]
// CHECK:       %[[ADDRESS:.+]] = arith.index_cast %[[INDEX]]
// CHECK:       %[[POINTER:.+]] = llvm.inttoptr %[[ADDRESS]]
// CHECK:       llvm.call @tileRelease(%[[POINTER]])
func.func @allocate(%n: index) {
  %a = tile.device_alloc(%n) : memref<4x?xf16>
  tile.device_free %a : memref<4x?xf16>
  return
}
