module {
  memref.global "private" constant @__constant_8xf32 : memref<8xf32> = dense<[1.000000e+00, 2.000000e+00, 3.000000e+00, 4.000000e+00, 5.000000e+00, 6.000000e+00, 7.000000e+00, 8.000000e+00]>
  func.func @main(%arg0: memref<?x8xf32> {tile.bounds = [{dim = 0 : i64, max = 16 : i64}], tile.name = "x"}, %arg1: memref<8x8xf32>, %arg2: memref<8xi8>, %arg3: memref<?x8xf32> {tile.name = "result0"}, %arg4: memref<8xf32> {tile.name = "result1"}) attributes {tile.unsigned = array<i1: false, false, true, false, false>} {
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?x8xf32>
    %c0_0 = arith.constant 0 : index
    %0 = arith.cmpi sge, %dim, %c0_0 : index
    %c16 = arith.constant 16 : index
    %1 = arith.cmpi sle, %dim, %c16 : index
    %2 = arith.andi %0, %1 : i1
    %c1 = arith.constant 1 : index
    %c0_1 = arith.constant 0 : index
    %c0_2 = arith.constant 0 : index
    %true = arith.constant true
    cf.assert %2, "dimension 0 of argument 0 of main must be from 0 to 16" {tile.status}
    %c0_3 = arith.constant 0 : index
    %dim_4 = memref.dim %arg0, %c0_3 : memref<?x8xf32>
    %c0_5 = arith.constant 0 : index
    %dim_6 = memref.dim %arg3, %c0_5 : memref<?x8xf32>
    %c0_7 = arith.constant 0 : index
    %cst = arith.constant 0.000000e+00 : f32
    %3 = memref.get_global @__constant_8xf32 : memref<8xf32>
    %dim_8 = memref.dim %arg0, %c0_7 : memref<?x8xf32>
    %cst_9 = arith.constant 0.000000e+00 : f32
    %c0_10 = arith.constant 0 : index
    %c1_11 = arith.constant 1 : index
    %c-1 = arith.constant -1 : index
    %4 = arith.muli %dim_6, %c-1 : index
    %5 = arith.addi %4, %dim_4 : index
    %c0_12 = arith.constant 0 : index
    %6 = arith.cmpi eq, %5, %c0_12 : index
    cf.assert %6, "the sizes do not agree in the 'linalg.copy' at line 31: see dimension 0 of argument 0 (x) and dimension 0 of argument 3 (result0) of main" {tile.status}
    %alloc = memref.alloc(%dim_4) : memref<3x?x8xf32>
    %c8 = arith.constant 8 : index
    %7 = arith.muli %dim_4, %c8 : index
    %c8_13 = arith.constant 8 : index
    %8 = arith.muli %dim_4, %c8_13 : index
    %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [0], sizes: [%8], strides: [1] : memref<?x8xf32> to memref<?xf32, strided<[1]>>
    %c8_14 = arith.constant 8 : index
    %9 = arith.muli %dim_4, %c8_14 : index
    %reinterpret_cast_15 = memref.reinterpret_cast %alloc to offset: [0], sizes: [%9], strides: [1] : memref<3x?x8xf32> to memref<?xf32, strided<[1]>>
    %c8_16 = arith.constant 8 : index
    %10 = arith.muli %dim_4, %c8_16 : index
    %c8_17 = arith.constant 8 : index
    %11 = arith.muli %dim_4, %c8_17 : index
    %reinterpret_cast_18 = memref.reinterpret_cast %alloc to offset: [%10], sizes: [%11], strides: [1] : memref<3x?x8xf32> to memref<?xf32, strided<[1], offset: ?>>
    %c16_19 = arith.constant 16 : index
    %12 = arith.muli %dim_4, %c16_19 : index
    %c8_20 = arith.constant 8 : index
    %13 = arith.muli %dim_4, %c8_20 : index
    %reinterpret_cast_21 = memref.reinterpret_cast %alloc to offset: [%12], sizes: [%13], strides: [1] : memref<3x?x8xf32> to memref<?xf32, strided<[1], offset: ?>>
    tile.launch (%arg5) to (%7) step (2048) attributes {dependent_launch = true, tile.starts_next = 966 : i64} {
      %14 = tile.load %reinterpret_cast[%arg5] : memref<?xf32, strided<[1]>> to tensor<2048xf32>
      %15 = arith.bitcast %14 : tensor<2048xf32> to tensor<2048xi32>
      %cst_27 = arith.constant dense<2139095040> : tensor<2048xi32>
      %16 = arith.andi %15, %cst_27 : tensor<2048xi32>
      %cst_28 = arith.constant dense<2139095040> : tensor<2048xi32>
      %17 = arith.cmpi ne, %16, %cst_28 : tensor<2048xi32>
      %cst_29 = arith.constant dense<0.000000e+00> : tensor<2048xf32>
      %18 = arith.select %17, %14, %cst_29 : tensor<2048xi1>, tensor<2048xf32>
      %19 = arith.bitcast %18 : tensor<2048xf32> to tensor<2048xi32>
      %cst_30 = arith.constant dense<-8192> : tensor<2048xi32>
      %20 = arith.andi %19, %cst_30 : tensor<2048xi32>
      %21 = arith.bitcast %20 : tensor<2048xi32> to tensor<2048xf32>
      %22 = arith.subf %18, %21 : tensor<2048xf32>
      %23 = arith.bitcast %22 : tensor<2048xf32> to tensor<2048xi32>
      %cst_31 = arith.constant dense<4096> : tensor<2048xi32>
      %24 = arith.addi %23, %cst_31 : tensor<2048xi32>
      %cst_32 = arith.constant dense<-8192> : tensor<2048xi32>
      %25 = arith.andi %24, %cst_32 : tensor<2048xi32>
      %26 = arith.bitcast %25 : tensor<2048xi32> to tensor<2048xf32>
      %27 = arith.addf %14, %14 : tensor<2048xf32>
      %28 = arith.select %17, %21, %27 : tensor<2048xi1>, tensor<2048xf32>
      tile.store %26, %reinterpret_cast_15[%arg5] : tensor<2048xf32> to memref<?xf32, strided<[1]>>
      tile.store %21, %reinterpret_cast_18[%arg5] : tensor<2048xf32> to memref<?xf32, strided<[1], offset: ?>>
      tile.store %28, %reinterpret_cast_21[%arg5] : tensor<2048xf32> to memref<?xf32, strided<[1], offset: ?>>
    }
    %alloc_22 = memref.alloc() : memref<3x8x8xf32>
    %transpose = memref.transpose %arg1 (d0, d1) -> (d1, d0) : memref<8x8xf32> to memref<8x8xf32, strided<[1, 8]>>
    %reinterpret_cast_23 = memref.reinterpret_cast %alloc_22 to offset: [0], sizes: [8, 8], strides: [8, 1] : memref<3x8x8xf32> to memref<8x8xf32, strided<[8, 1]>>
    %reinterpret_cast_24 = memref.reinterpret_cast %alloc_22 to offset: [64], sizes: [8, 8], strides: [8, 1] : memref<3x8x8xf32> to memref<8x8xf32, strided<[8, 1], offset: 64>>
    %reinterpret_cast_25 = memref.reinterpret_cast %alloc_22 to offset: [128], sizes: [8, 8], strides: [8, 1] : memref<3x8x8xf32> to memref<8x8xf32, strided<[8, 1], offset: 128>>
    tile.launch (%arg5, %arg6) to (8, 8) step (8, 8) attributes {dependent_launch = true} {
      %14 = tile.load %transpose[%arg5, %arg6] : memref<8x8xf32, strided<[1, 8]>> to tensor<8x8xf32>
      %15 = arith.bitcast %14 : tensor<8x8xf32> to tensor<8x8xi32>
      %cst_27 = arith.constant dense<2139095040> : tensor<8x8xi32>
      %16 = arith.andi %15, %cst_27 : tensor<8x8xi32>
      %cst_28 = arith.constant dense<2139095040> : tensor<8x8xi32>
      %17 = arith.cmpi ne, %16, %cst_28 : tensor<8x8xi32>
      %cst_29 = arith.constant dense<0.000000e+00> : tensor<8x8xf32>
      %18 = arith.select %17, %14, %cst_29 : tensor<8x8xi1>, tensor<8x8xf32>
      %19 = arith.bitcast %18 : tensor<8x8xf32> to tensor<8x8xi32>
      %cst_30 = arith.constant dense<-8192> : tensor<8x8xi32>
      %20 = arith.andi %19, %cst_30 : tensor<8x8xi32>
      %21 = arith.bitcast %20 : tensor<8x8xi32> to tensor<8x8xf32>
      %22 = arith.subf %18, %21 : tensor<8x8xf32>
      %23 = arith.bitcast %22 : tensor<8x8xf32> to tensor<8x8xi32>
      %cst_31 = arith.constant dense<4096> : tensor<8x8xi32>
      %24 = arith.addi %23, %cst_31 : tensor<8x8xi32>
      %cst_32 = arith.constant dense<-8192> : tensor<8x8xi32>
      %25 = arith.andi %24, %cst_32 : tensor<8x8xi32>
      %26 = arith.bitcast %25 : tensor<8x8xi32> to tensor<8x8xf32>
      %27 = arith.addf %14, %14 : tensor<8x8xf32>
      %28 = arith.select %17, %21, %27 : tensor<8x8xi1>, tensor<8x8xf32>
      tile.store %21, %reinterpret_cast_23[%arg5, %arg6] : tensor<8x8xf32> to memref<8x8xf32, strided<[8, 1]>>
      tile.store %26, %reinterpret_cast_24[%arg5, %arg6] : tensor<8x8xf32> to memref<8x8xf32, strided<[8, 1], offset: 64>>
      tile.store %28, %reinterpret_cast_25[%arg5, %arg6] : tensor<8x8xf32> to memref<8x8xf32, strided<[8, 1], offset: 128>>
    }
    tile.launch (%arg5, %arg6) to (%dim_4, 8) step (64, 8) attributes {cluster = [1, 1], dependent_launch = true, teams = 2 : i64, tile.starts_next = 3532 : i64} {
      %14 = tile.alloc : !tile.shared<64x8xf32>
      %15 = tile.alloc : !tile.shared<8x8xf32>
      %cst_27 = arith.constant dense<0.000000e+00> : tensor<64x8xf32>
      %16 = tile.pipeline %arg7 = 0 to 3 step 1 iter_args(%arg8 = %cst_27) -> (tensor<64x8xf32>) {
        tile.copy %alloc[%arg7, %arg5, 0], %14 : memref<3x?x8xf32> to !tile.shared<64x8xf32>
        tile.copy %alloc_22[%arg7, %arg6, 0], %15 : memref<3x8x8xf32> to !tile.shared<8x8xf32>
        %21 = tile.gemm %14, %15, %arg8 {tf32, transpose_b} : !tile.shared<64x8xf32>, !tile.shared<8x8xf32> -> tensor<64x8xf32>
        tile.yield %21 : tensor<64x8xf32>
      }
      %17 = tile.load %arg2[%arg6] : memref<8xi8> to tensor<8xi8>
      %18 = arith.uitofp %17 : tensor<8xi8> to tensor<8xf32>
      %19 = tile.broadcast %18 dim 0 : tensor<8xf32> to tensor<64x8xf32>
      %20 = arith.addf %16, %19 fastmath<contract> : tensor<64x8xf32>
      tile.store %20, %arg3[%arg5, %arg6] : tensor<64x8xf32> to memref<?x8xf32>
    }
    memref.dealloc %alloc : memref<3x?x8xf32>
    memref.dealloc %alloc_22 : memref<3x8x8xf32>
    %reinterpret_cast_26 = memref.reinterpret_cast %3 to offset: [0], sizes: [2, 2199023255552], strides: [-1099511627776, 1] : memref<8xf32> to memref<2x2199023255552xf32, strided<[-1099511627776, 1]>>
    tile.launch (%arg5) to (8) step (8) attributes {dependent_launch = true} {
      %cst_27 = arith.constant dense<0.000000e+00> : tensor<8xf32>
      %c0_28 = arith.constant 0 : index
      %c8_29 = arith.constant 8 : index
      %c1_30 = arith.constant 1 : index
      %14 = scf.for %arg6 = %c0_28 to %c8_29 step %c1_30 iter_args(%arg7 = %cst_27) -> (tensor<8xf32>) {
        %15 = tile.iota dim 0 : tensor<8xindex>
        %splat = tensor.splat %arg5 : tensor<8xindex>
        %16 = arith.addi %15, %splat : tensor<8xindex>
        %c-1_31 = arith.constant -1 : index
        %17 = arith.muli %arg5, %c-1_31 : index
        %18 = arith.addi %arg6, %17 : index
        %c-1073741824 = arith.constant -1073741824 : index
        %19 = arith.maxsi %18, %c-1073741824 : index
        %c1073741824 = arith.constant 1073741824 : index
        %20 = arith.minsi %19, %c1073741824 : index
        %21 = arith.index_cast %20 : index to i32
        %splat_32 = tensor.splat %21 : tensor<8xi32>
        %22 = tile.iota dim 0 : tensor<8xi32>
        %23 = arith.cmpi sge, %22, %splat_32 : tensor<8xi32>
        %c-1_33 = arith.constant -1 : index
        %24 = arith.muli %arg6, %c-1_33 : index
        %splat_34 = tensor.splat %24 : tensor<8xindex>
        %25 = arith.addi %splat_34, %16 : tensor<8xindex>
        %cst_35 = arith.constant dense<0> : tensor<8xindex>
        %26 = arith.maxsi %25, %cst_35 : tensor<8xindex>
        %cst_36 = arith.constant dense<0> : tensor<8xindex>
        %27 = arith.cmpi sge, %26, %cst_36 : tensor<8xindex>
        %cst_37 = arith.constant dense<-1> : tensor<8xindex>
        %28 = arith.muli %26, %cst_37 : tensor<8xindex>
        %cst_38 = arith.constant dense<7> : tensor<8xindex>
        %29 = arith.addi %28, %cst_38 : tensor<8xindex>
        %cst_39 = arith.constant dense<0> : tensor<8xindex>
        %30 = arith.cmpi sge, %29, %cst_39 : tensor<8xindex>
        %31 = arith.andi %27, %30 : tensor<8xi1>
        %cst_40 = arith.constant dense<1099511627776> : tensor<8xindex>
        %32 = arith.addi %26, %cst_40 : tensor<8xindex>
        %cst_41 = arith.constant dense<-1> : tensor<8xindex>
        %33 = arith.select %31, %32, %cst_41 : tensor<8xi1>, tensor<8xindex>
        %34 = tile.load %reinterpret_cast_26[1, 0] rows(%33 : tensor<8xindex>) : memref<2x2199023255552xf32, strided<[-1099511627776, 1]>> to tensor<8xf32>
        %cst_42 = arith.constant dense<0.000000e+00> : tensor<8xf32>
        %35 = arith.select %23, %34, %cst_42 : tensor<8xi1>, tensor<8xf32>
        %36 = arith.addf %arg7, %35 fastmath<contract> : tensor<8xf32>
        scf.yield %36 : tensor<8xf32>
      }
      tile.store %14, %arg4[%arg5] : tensor<8xf32> to memref<8xf32>
    }
    return
  }
}
