"builtin.module"() ({
  "func.func"() <{arg_attrs = [{tile.name = "A"}, {}, {}, {}, {}, {}], function_type = (memref<128x128xf16>, memref<128x128xf16>, memref<128x128xf32>, memref<128xf32>, memref<1x8x8x64xf16>, memref<3x64x64xf16>) -> (), sym_name = "program"}> ({
  ^bb0(%arg0: memref<128x128xf16>, %arg1: memref<128x128xf16>, %arg2: memref<128x128xf32>, %arg3: memref<128xf32>, %arg4: memref<1x8x8x64xf16>, %arg5: memref<3x64x64xf16>):
    "tile.launch"() <{cluster = [1, 1], dependent_launch = true, group = 2 : i64, operandSegmentSizes = array<i32: 0, 0>, overlap = false, persistent = false, static_bounds = array<i64: 128, 128>, static_steps = array<i64: 64, 64>, take_turns = false, teams = 1 : i64, threads = 128 : i64, warp_specialize = false}> ({
    ^bb0(%arg6: index, %arg7: index):
      %10 = "tile.alloc"() : () -> !tile.shared<64x64xf16>
      %11 = "tile.alloc"() : () -> !tile.shared<64x64xf16>
      %12 = "arith.constant"() <{value = dense<0.000000e+00> : tensor<64x64xf32>}> : () -> tensor<64x64xf32>
      %13 = "tile.pipeline"(%12) <{operandSegmentSizes = array<i32: 0, 1>, stages = 2 : i64, static_range = array<i64: 0, 128, 64>}> ({
      ^bb0(%arg8: index, %arg9: tensor<64x64xf32>):
        "tile.copy"(%arg0, %10, %arg8, %arg6) <{operandSegmentSizes = array<i32: 1, 1, 2, 0>, static_edges = array<i64: 100, 128>, static_offsets = array<i64: -9223372036854775808, -9223372036854775808>}> : (memref<128x128xf16>, !tile.shared<64x64xf16>, index, index) -> ()
        "tile.copy"(%arg1, %11, %arg7, %arg8) <{evict = "last", operandSegmentSizes = array<i32: 1, 1, 2, 0>, static_edges = array<i64>, static_offsets = array<i64: -9223372036854775808, -9223372036854775808>}> : (memref<128x128xf16>, !tile.shared<64x64xf16>, index, index) -> ()
        %18 = "tile.gemm"(%10, %11, %arg9) <{transpose_a, transpose_b}> : (!tile.shared<64x64xf16>, !tile.shared<64x64xf16>, tensor<64x64xf32>) -> tensor<64x64xf32>
        "tile.yield"(%18) : (tensor<64x64xf32>) -> ()
      }) : (tensor<64x64xf32>) -> tensor<64x64xf32>
      %14 = "tile.reduce"(%13) <{dim = 1 : i64, kind = 1 : i32}> : (tensor<64x64xf32>) -> tensor<64xf32>
      "tile.store"(%14, %arg3, %arg6) <{add, operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>, static_edges = array<i64>, static_offsets = array<i64: -9223372036854775808>}> : (tensor<64xf32>, memref<128xf32>, index) -> ()
      %15 = "tile.broadcast"(%14) <{dim = 1 : i64}> : (tensor<64xf32>) -> tensor<64x64xf32>
      %16 = "arith.subf"(%13, %15) <{fastmath = #arith.fastmath<none>}> : (tensor<64x64xf32>, tensor<64x64xf32>) -> tensor<64x64xf32>
      %17 = "tile.alloc"() : () -> !tile.shared<64x64xf32>
      "tile.store"(%16, %17) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0>, static_edges = array<i64>, static_offsets = array<i64>}> : (tensor<64x64xf32>, !tile.shared<64x64xf32>) -> ()
      "tile.tma_store"(%17, %arg2, %arg6, %arg7) <{operandSegmentSizes = array<i32: 1, 1, 2, 0>, static_edges = array<i64>, static_offsets = array<i64: -9223372036854775808, -9223372036854775808>}> : (!tile.shared<64x64xf32>, memref<128x128xf32>, index, index) -> ()
      "tile.tma_store_wait"() <{pending = 0 : i64, read = false}> : () -> ()
    }) : () -> ()
    "tile.launch"() <{operandSegmentSizes = array<i32: 0, 0>, static_bounds = array<i64>, static_steps = array<i64>}> ({
      %0 = "tile.alloc"() : () -> !tile.shared<64x64xf16>
      "tile.copy"(%arg4, %0) <{im2col = #tile.im2col<filter = [3, 3], strides = [1, 1], dilations = [1, 1], low = [1, 1], high = [1, 1]>, operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_edges = array<i64>, static_offsets = array<i64: 0, 0, 2, 0>}> : (memref<1x8x8x64xf16>, !tile.shared<64x64xf16>) -> ()
      "tile.copy"(%0, %arg5) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_edges = array<i64>, static_offsets = array<i64: 0, 0, 0>}> : (!tile.shared<64x64xf16>, memref<3x64x64xf16>) -> ()
      %1 = "tile.alloc"() : () -> !tile.shared<2x32x64xf16>
      %2 = "tile.reshape"(%1) : (!tile.shared<2x32x64xf16>) -> !tile.shared<64x64xf16>
      "tile.copy"(%arg1, %2) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_edges = array<i64>, static_offsets = array<i64: 0, 0>}> : (memref<128x128xf16>, !tile.shared<64x64xf16>) -> ()
      %3 = "tile.slice"(%2) <{static_offsets = array<i64: 32, 0>}> : (!tile.shared<64x64xf16>) -> !tile.shared<32x64xf16>
      %4 = "tile.load"(%3) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, static_edges = array<i64>, static_offsets = array<i64>}> : (!tile.shared<32x64xf16>) -> tensor<32x64xf16>
      %5 = "tile.transpose"(%4) <{permutation = array<i64: 1, 0>}> : (tensor<32x64xf16>) -> tensor<64x32xf16>
      "tile.store"(%5, %arg5) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0>, static_edges = array<i64>, static_offsets = array<i64: 1, 0, 0>}> : (tensor<64x32xf16>, memref<3x64x64xf16>) -> ()
      %6 = "arith.constant"() <{value = 1.000000e+00 : f16}> : () -> f16
      %7 = "tile.iota"() <{dim = 0 : i64}> : () -> tensor<32xi32>
      %8 = "arith.muli"(%7, %7) <{overflowFlags = #arith.overflow<none>}> : (tensor<32xi32>, tensor<32xi32>) -> tensor<32xi32>
      %9 = "tile.load"(%arg0, %8, %6) <{operandSegmentSizes = array<i32: 1, 0, 0, 1, 1>, static_edges = array<i64>, static_offsets = array<i64: 0, 0>}> : (memref<128x128xf16>, tensor<32xi32>, f16) -> tensor<32x64xf16>
      "tile.store"(%9, %arg5) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0>, static_edges = array<i64>, static_offsets = array<i64: 2, 0, 0>}> : (tensor<32x64xf16>, memref<3x64x64xf16>) -> ()
    }) : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()

