// A gemm a trip behind adds to a sum that the first stage made, while the next
// trip makes that sum anew. The `loop` generator wrote this program.
// RUN: %optimize %s | %check - --arch sm_90a --integers --sms 1 --arg '97' --arg '387x68:range=-3,3:strides=72,1' --arg '384x16:range=-3,3' --arg '13x32:range=-3,3:strides=96,1' --arg '384x16:range=-3,3' --arg '[0]' --arg '262x24:range=-3,3' --arg '64x32:range=-3,3' --arg '117x196:range=-16777216,16777216' --arg '136x196:range=-8388608,8388608:strides=200,1:offset=4' --arg '128x160:range=-1152,1152:strides=176,1'
func.func @generated(
    %arg0: index,
    %arg1: memref<?x?xf32, strided<[?, 1], offset: ?>>,
    %arg2: memref<?x?xbf16>,
    %arg3: memref<13x32xbf16, strided<[96, 1], offset: ?>>,
    %arg4: memref<384x16xbf16>,
    %arg5: memref<1xi32>,
    %arg6: memref<?x?xbf16>,
    %arg7: memref<?x?xbf16>,
    %arg8: memref<117x196xf32>,
    %arg9: memref<136x?xf32, strided<[200, 1], offset: ?>>,
    %arg10: memref<?x160xf8E5M2, strided<[?, 1], offset: ?>>) {
  tile.launch (%v0, %v1) to (167, %arg0) step (64, 64) {
    %v17 = tile.alloc : !tile.shared<16x16xbf16>
    %v53 = tile.alloc : !tile.shared<64x64xbf16>
    %v73 = tile.alloc : !tile.shared<64x16xbf16>
    %v82 = tile.alloc : !tile.shared<64x16xbf16>
    %v2 = arith.constant dense<0.0> : tensor<64x64xf32>
    %v3 = arith.constant dense<0.0> : tensor<64x64xf32>
    %v4 = arith.constant 2 : index
    %v5 = arith.muli %v0, %v4 : index
    %v6 = arith.addi %v1, %v5 : index
    %v7 = arith.constant 3 : index
    %v8 = arith.addi %v6, %v7 : index
    %v9 = arith.constant -1.0 : f32
    %v10 = tile.load %arg1[%v8, 4] pad %v9 : memref<?x?xf32, strided<[?, 1], offset: ?>> to tensor<64x64xf32>
    %v11 = arith.constant dense<0.0> : tensor<64xf32>
    %v12 = arith.constant dense<0.0> : tensor<64x16xf32>
    %v13 = tile.alloc : !tile.shared<64x16xbf16>
    %v14 = arith.constant 2 : index
    %v15 = arith.muli %v0, %v14 : index
    %v16 = arith.addi %v1, %v15 : index
    tile.copy %arg2[%v16, 8], %v13 : memref<?x?xbf16> to !tile.shared<64x16xbf16>
    %v18 = arith.constant 64 : index
    %v19 = arith.divui %v1, %v18 : index
    %v20 = arith.constant 16 : index
    %v21 = arith.muli %v19, %v20 : index
    tile.copy %arg3[0, %v21], %v17 : memref<13x32xbf16, strided<[96, 1], offset: ?>> to !tile.shared<16x16xbf16>
    %v22 = tile.gemm %v13, %v17, %v12 {transpose_b} : !tile.shared<64x16xbf16>, !tile.shared<16x16xbf16> -> tensor<64x16xf32>
    %v23 = tile.alloc : !tile.shared<64x16xbf16>
    %v24 = arith.constant 2 : index
    %v25 = arith.muli %v0, %v24 : index
    %v26 = arith.addi %v1, %v25 : index
    tile.copy %arg4[%v26, 0], %v23 : memref<384x16xbf16> to !tile.shared<64x16xbf16>
    %v27 = arith.constant 64 : index
    %v28 = arith.divui %v0, %v27 : index
    %v29 = arith.constant 2 : index
    %v30 = arith.addi %v28, %v29 : index
    %v31 = arith.constant 2 : index
    %v32 = arith.minsi %v30, %v31 : index
    %v33 = arith.constant 0 : index
    %v34 = memref.load %arg5[%v33] : memref<1xi32>
    %v35 = arith.index_cast %v34 : i32 to index
    %v36 = arith.constant 1 : index
    %v39, %v41, %v43, %v45 = scf.for %v37 = %v35 to %v32 step %v36 iter_args(%v38 = %v2, %v40 = %v3, %v42 = %v10, %v44 = %v11) -> (tensor<64x64xf32>, tensor<64x64xf32>, tensor<64x64xf32>, tensor<64xf32>) {
      %v46 = arith.constant dense<0.0> : tensor<64x16xf32>
      %v47 = arith.fptosi %v42 : tensor<64x64xf32> to tensor<64x64xi32>
      %v48 = arith.constant dense<3> : tensor<64x64xi32>
      %v49 = arith.remsi %v47, %v48 : tensor<64x64xi32>
      %v50 = arith.sitofp %v49 : tensor<64x64xi32> to tensor<64x64xf32>
      %v51 = arith.truncf %v50 : tensor<64x64xf32> to tensor<64x64xbf16>
      %v52 = tile.transpose %v51 [1, 0] : tensor<64x64xbf16> to tensor<64x64xbf16>
      tile.store %v52, %v53 : tensor<64x64xbf16> to !tile.shared<64x64xbf16>
      %v54 = tile.gemm %v53, %v13, %v46 {transpose_a} : !tile.shared<64x64xbf16>, !tile.shared<64x16xbf16> -> tensor<64x16xf32>
      %v55 = arith.fptosi %v54 : tensor<64x16xf32> to tensor<64x16xi32>
      %v56 = arith.constant dense<3> : tensor<64x16xi32>
      %v57 = arith.remsi %v55, %v56 : tensor<64x16xi32>
      %v58 = arith.sitofp %v57 : tensor<64x16xi32> to tensor<64x16xf32>
      %v59 = arith.truncf %v58 : tensor<64x16xf32> to tensor<64x16xbf16>
      %v60 = tile.gemm %v59, %v23, %v38 {transpose_b} : tensor<64x16xbf16>, !tile.shared<64x16xbf16> -> tensor<64x64xf32>
      %v61 = tile.alloc : !tile.shared<64x16xbf16>
      %v62 = arith.constant 64 : index
      %v63 = arith.muli %v37, %v62 : index
      %v64 = arith.constant 2 : index
      %v65 = arith.muli %v0, %v64 : index
      %v66 = arith.addi %v63, %v65 : index
      tile.copy %arg6[%v66, 0], %v61 : memref<?x?xbf16> to !tile.shared<64x16xbf16>
      %v67 = tile.gemm %v13, %v61, %v40 {transpose_b} : !tile.shared<64x16xbf16>, !tile.shared<64x16xbf16> -> tensor<64x64xf32>
      %v68 = arith.fptosi %v22 : tensor<64x16xf32> to tensor<64x16xi32>
      %v69 = arith.constant dense<3> : tensor<64x16xi32>
      %v70 = arith.remsi %v68, %v69 : tensor<64x16xi32>
      %v71 = arith.sitofp %v70 : tensor<64x16xi32> to tensor<64x16xf32>
      %v72 = arith.truncf %v71 : tensor<64x16xf32> to tensor<64x16xbf16>
      tile.store %v72, %v23 : tensor<64x16xbf16> to !tile.shared<64x16xbf16>
      %v74 = arith.constant 16 : index
      %v75 = arith.muli %v37, %v74 : index
      tile.copy %arg7[0, %v75], %v73 : memref<?x?xbf16> to !tile.shared<64x16xbf16>
      %v76 = tile.gemm %v73, %v23, %v67 {transpose_b} : !tile.shared<64x16xbf16>, !tile.shared<64x16xbf16> -> tensor<64x64xf32>
      %v77 = arith.fptosi %v54 : tensor<64x16xf32> to tensor<64x16xi32>
      %v78 = arith.constant dense<3> : tensor<64x16xi32>
      %v79 = arith.remsi %v77, %v78 : tensor<64x16xi32>
      %v80 = arith.sitofp %v79 : tensor<64x16xi32> to tensor<64x16xf32>
      %v81 = arith.truncf %v80 : tensor<64x16xf32> to tensor<64x16xbf16>
      tile.store %v81, %v82 : tensor<64x16xbf16> to !tile.shared<64x16xbf16>
      %v83 = tile.gemm %v13, %v82, %v76 {transpose_b} : !tile.shared<64x16xbf16>, !tile.shared<64x16xbf16> -> tensor<64x64xf32>
      scf.yield %v83, %v60, %v42, %v44 : tensor<64x64xf32>, tensor<64x64xf32>, tensor<64x64xf32>, tensor<64xf32>
    }
    %v84 = tile.broadcast %v45 dim 1 : tensor<64xf32> to tensor<64x64xf32>
    %v85 = arith.subf %v39, %v84 : tensor<64x64xf32>
    %v86 = arith.constant 1 : index
    %v87 = arith.addi %v1, %v86 : index
    %v88 = arith.constant 4 : index
    %v89 = arith.addi %v0, %v88 : index
    tile.store %v85, %arg8[%v87, %v89] {evict = "first"} : tensor<64x64xf32> to memref<117x196xf32>
    %v90 = tile.alloc : !tile.shared<64x64xf32>
    tile.store %v41, %v90 : tensor<64x64xf32> to !tile.shared<64x64xf32>
    %v91 = arith.constant 8 : index
    %v92 = arith.addi %v1, %v91 : index
    tile.copy %v90, %arg9[%v92, %v0] : !tile.shared<64x64xf32> to memref<136x?xf32, strided<[200, 1], offset: ?>>
    %v93 = arith.truncf %v43 : tensor<64x64xf32> to tensor<64x64xf8E5M2>
    tile.store %v93, %arg10[%v1, %v0] : tensor<64x64xf8E5M2> to memref<?x160xf8E5M2, strided<[?, 1], offset: ?>>
  }
  return
}
