"builtin.module"() ({
  "tile.param"() <{sym_name = "stored", value = bf16}> : () -> ()
  "tile.param"() <{sym_name = "width", value = 32 : i64}> : () -> ()
  "func.func"() <{arg_attrs = [{tile.bounds = [{dim = 0 : i64, divisor = 4 : i64, max = 64 : i64, min = 4 : i64}]}, {}, {}, {}, {}, {}], function_type = (memref<?x32xf32>, memref<8xi32>, memref<32x8xi8>, memref<8x32xf16>, memref<32x32xf32>, memref<?x?xbf16, #tile.shape<?, width of stored>>) -> (), sym_name = "program"}> ({
  ^bb0(%arg0: memref<?x32xf32>, %arg1: memref<8xi32>, %arg2: memref<32x8xi8>, %arg3: memref<8x32xf16>, %arg4: memref<32x32xf32>, %arg5: memref<?x?xbf16, #tile.shape<?, width of stored>>):
    %0:2 = "tile.describe_device"() : () -> (index, index)
    %1 = "arith.constant"() <{value = 2 : index}> : () -> index
    %2 = "arith.minsi"(%0#0, %1) : (index, index) -> index
    "tile.launch"() <{dependent_launch = true, operandSegmentSizes = array<i32: 0, 0>, static_bounds = array<i64>, static_steps = array<i64>}> ({
      "tile.split"(%2) <{static_range = array<i64: 0, 8, 4, -9223372036854775808>}> ({
      ^bb0(%arg17: index, %arg18: index):
        "tile.pipeline"(%arg17, %arg18) <{operandSegmentSizes = array<i32: 2, 0>, static_range = array<i64: -9223372036854775808, -9223372036854775808, 4>}> ({
        ^bb0(%arg19: index):
          %38 = "tile.load"(%arg1, %arg19) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0>, static_edges = array<i64>, static_offsets = array<i64: -9223372036854775808>}> : (memref<8xi32>, index) -> tensor<4xi32>
          %39 = "tile.alloc"() : () -> !tile.shared<4x32xf32>
          "tile.copy"(%arg0, %39, %arg19) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>, static_edges = array<i64>, static_offsets = array<i64: -9223372036854775808, 0>}> : (memref<?x32xf32>, !tile.shared<4x32xf32>, index) -> ()
          "tile.copy"(%39, %arg4, %38) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>, static_edges = array<i64>, static_offsets = array<i64: 0, 0>}> : (!tile.shared<4x32xf32>, memref<32x32xf32>, tensor<4xi32>) -> ()
          "tile.yield"() : () -> ()
        }) : (index, index) -> ()
        "tile.yield"() : () -> ()
      }, {
      }) : (index) -> ()
    }) {tile.aligned = true, tile.starts_next = 512 : i64} : () -> ()
    "tile.launch"() <{dependent_launch = true, operandSegmentSizes = array<i32: 0, 0>, static_bounds = array<i64>, static_steps = array<i64>}> ({
      %3 = "tile.load"(%arg0) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, static_edges = array<i64>, static_offsets = array<i64: 0, 0>}> : (memref<?x32xf32>) -> tensor<8x32xf32>
      %4 = "tensor.extract_slice"(%3) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 0, 0>, static_sizes = array<i64: 8, 16>, static_strides = array<i64: 1, 2>}> : (tensor<8x32xf32>) -> tensor<8x16xf32>
      %5 = "tensor.extract_slice"(%3) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 0, 16>, static_sizes = array<i64: 8, 16>, static_strides = array<i64: 1, 1>}> : (tensor<8x32xf32>) -> tensor<8x16xf32>
      %6:2 = "tile.scan"(%4, %5) <{dim = 1 : i64}> ({
      ^bb0(%arg13: f32, %arg14: f32, %arg15: f32, %arg16: f32):
        %36 = "arith.addf"(%arg13, %arg15) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
        %37 = "arith.maximumf"(%arg14, %arg16) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
        "tile.yield"(%36, %37) : (f32, f32) -> ()
      }) : (tensor<8x16xf32>, tensor<8x16xf32>) -> (tensor<8x16xf32>, tensor<8x16xf32>)
      %7 = "tensor.concat"(%6#0, %6#1) <{dim = 1 : i64}> : (tensor<8x16xf32>, tensor<8x16xf32>) -> tensor<8x32xf32>
      "tile.store"(%7, %arg4) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0>, static_edges = array<i64>, static_offsets = array<i64: 8, 0>}> : (tensor<8x32xf32>, memref<32x32xf32>) -> ()
      %8 = "tile.load"(%arg3) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, static_edges = array<i64>, static_offsets = array<i64: 0, 0>}> : (memref<8x32xf16>) -> tensor<8x32xf16>
      %9 = "tile.load"(%arg2) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, static_edges = array<i64>, static_offsets = array<i64: 0, 0>}> : (memref<32x8xi8>) -> tensor<32x8xi8>
      %10 = "arith.constant"() <{value = dense<0.000000e+00> : tensor<8x8xf32>}> : () -> tensor<8x8xf32>
      %11 = "tile.gemm"(%8, %9, %10) : (tensor<8x32xf16>, tensor<32x8xi8>, tensor<8x8xf32>) -> tensor<8x8xf32>
      %12 = "tile.load"(%arg1) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, static_edges = array<i64>, static_offsets = array<i64: 0>}> : (memref<8xi32>) -> tensor<8xi32>
      %13 = "tile.alloc"() : () -> !tile.shared<8x8xf32>
      %14 = "tile.constant"() <{value = 0x7FF0000000000000 : f64}> : () -> tensor<8x8xf32>
      "tile.store"(%14, %13) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0>, static_edges = array<i64>, static_offsets = array<i64>}> : (tensor<8x8xf32>, !tile.shared<8x8xf32>) -> ()
      "tile.atomic"(%11, %13, %12) <{kind = 2 : i32, operandSegmentSizes = array<i32: 1, 1, 0, 0, 1>, static_edges = array<i64>, static_offsets = array<i64>}> : (tensor<8x8xf32>, !tile.shared<8x8xf32>, tensor<8xi32>) -> ()
      %15 = "tile.load"(%13) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, static_edges = array<i64>, static_offsets = array<i64>}> : (!tile.shared<8x8xf32>) -> tensor<8x8xf32>
      "tile.atomic"(%15, %arg4) <{kind = 0 : i32, operandSegmentSizes = array<i32: 1, 1, 0, 0, 0>, static_edges = array<i64: 23, 32>, static_offsets = array<i64: 16, 0>}> : (tensor<8x8xf32>, memref<32x32xf32>) -> ()
      %16 = "tile.load"(%arg0) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, static_edges = array<i64>, static_offsets = array<i64: 1, 0>}> : (memref<?x32xf32>) -> tensor<32xf32>
      %17 = "tile.iota"() <{dim = 0 : i64}> : () -> tensor<32xi32>
      %18:2 = "tile.fold"(%16, %17) <{dim = 0 : i64}> ({
      ^bb0(%arg9: f32, %arg10: i32, %arg11: f32, %arg12: i32):
        %33 = "arith.cmpf"(%arg11, %arg9) <{fastmath = #arith.fastmath<none>, predicate = 2 : i64}> : (f32, f32) -> i1
        %34 = "arith.select"(%33, %arg11, %arg9) : (i1, f32, f32) -> f32
        %35 = "arith.select"(%33, %arg12, %arg10) : (i1, i32, i32) -> i32
        "tile.yield"(%34, %35) : (f32, i32) -> ()
      }) : (tensor<32xf32>, tensor<32xi32>) -> (f32, i32)
      %19 = "tensor.extract"(%3, %1, %1) : (tensor<8x32xf32>, index, index) -> f32
      %20 = "scf.while"(%18#1, %19) ({
      ^bb0(%arg7: i32, %arg8: f32):
        %31 = "arith.constant"() <{value = 1.000000e+02 : f32}> : () -> f32
        %32 = "arith.cmpf"(%arg8, %31) <{fastmath = #arith.fastmath<none>, predicate = 4 : i64}> : (f32, f32) -> i1
        "scf.condition"(%32, %arg8) : (i1, f32) -> ()
      }, {
      ^bb0(%arg6: f32):
        %26 = "arith.sitofp"(%18#1) : (i32) -> f32
        %27 = "arith.addf"(%26, %18#0) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
        %28 = "arith.constant"() <{value = 7.000000e+00 : f32}> : () -> f32
        %29 = "arith.addf"(%27, %28) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
        %30 = "arith.addf"(%arg6, %29) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
        "scf.yield"(%18#1, %30) : (i32, f32) -> ()
      }) : (i32, f32) -> f32
      %21 = "tile.constant"() <{value = 0xFFF0000000000000 : f64}> : () -> tensor<32xf32>
      %22 = "tensor.splat"(%20) : (f32) -> tensor<32xf32>
      %23 = "arith.maximumf"(%22, %21) <{fastmath = #arith.fastmath<none>}> : (tensor<32xf32>, tensor<32xf32>) -> tensor<32xf32>
      "tile.store"(%23, %arg4) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0>, static_edges = array<i64>, static_offsets = array<i64: 24, 0>}> : (tensor<32xf32>, memref<32x32xf32>) -> ()
      %24 = "tile.load"(%arg0) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, static_edges = array<i64>, static_offsets = array<i64: 3, 0>}> : (memref<?x32xf32>) -> tensor<?xf32, #tile.shape<width of stored>>
      %25 = "arith.truncf"(%24) : (tensor<?xf32, #tile.shape<width of stored>>) -> tensor<?xbf16, #tile.shape<width of stored>>
      "tile.store"(%25, %arg5) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0>, static_edges = array<i64>, static_offsets = array<i64: 0, 0>}> : (tensor<?xbf16, #tile.shape<width of stored>>, memref<?x?xbf16, #tile.shape<?, width of stored>>) -> ()
    }) {tile.starts_early} : () -> ()
    "func.return"() : () -> ()
  }) {tile.aligned = false} : () -> ()
}) {tile.aligned = true} : () -> ()

