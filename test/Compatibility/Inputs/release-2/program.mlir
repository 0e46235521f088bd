// What the program level gained with bytecode version 2, beyond program-2.mlir.
#row = #tile.shape<width of stored>
!wide = tensor<?xf32, #row>
!narrow = tensor<?xbf16, #row>
!cache = memref<?x?xbf16, #tile.shape<?, width of stored>>

module attributes {tile.aligned = true} {
  tile.param @stored = bf16
  tile.param @width = 32

  func.func @program(%X: memref<?x32xf32> {tile.bounds = [{dim = 0, min = 4, max = 64, divisor = 4}]},
                     %Ids: memref<8xi32>, %W: memref<32x8xi8>, %H: memref<8x32xf16>,
                     %Out: memref<32x32xf32>, %Cache: !cache) attributes {tile.aligned = false} {
    %sms, %rate = tile.describe_device
    %c2 = arith.constant 2 : index
    %parts = arith.minsi %sms, %c2 : index

    // Rows 0 to 7: a scatter from shared memory, in a split with no results.
    tile.launch attributes {dependent_launch = true, tile.starts_next = 512, tile.aligned = true} {
      tile.split (%begin, %end) = 0 to 8 step 4 parts %parts {
        tile.pipeline %k = %begin to %end step 4 {
          %ids = tile.load %Ids[%k] : memref<8xi32> to tensor<4xi32>
          %x = tile.alloc : !tile.shared<4x32xf32>
          tile.copy %X[%k, 0], %x : memref<?x32xf32> to !tile.shared<4x32xf32>
          tile.copy %x, %Out[0, 0] rows(%ids : tensor<4xi32>) : !tile.shared<4x32xf32> to memref<32x32xf32>
        }
      }
    }

    tile.launch attributes {dependent_launch = true, tile.starts_early} {
      // Rows 8 to 15: pieces of tiles, and a scan of two.
      %x = tile.load %X[0, 0] : memref<?x32xf32> to tensor<8x32xf32>
      %even = tensor.extract_slice %x[0, 0] [8, 16] [1, 2] : tensor<8x32xf32> to tensor<8x16xf32>
      %right = tensor.extract_slice %x[0, 16] [8, 16] [1, 1] : tensor<8x32xf32> to tensor<8x16xf32>
      %sums, %peaks = tile.scan %even, %right dim 1 : tensor<8x16xf32>, tensor<8x16xf32>
          combine (%a: f32, %p: f32, %b: f32, %q: f32) {
        %sum = arith.addf %a, %b : f32
        %peak = arith.maximumf %p, %q : f32
        tile.yield %sum, %peak : f32, f32
      }
      %joined = tensor.concat dim(1) %sums, %peaks : (tensor<8x16xf32>, tensor<8x16xf32>) -> tensor<8x32xf32>
      tile.store %joined, %Out[8, 0] : tensor<8x32xf32> to memref<32x32xf32>

      // Rows 16 to 23: a gemm of mixed types in registers, and atomics in both memories.
      %h = tile.load %H[0, 0] : memref<8x32xf16> to tensor<8x32xf16>
      %w = tile.load %W[0, 0] : memref<32x8xi8> to tensor<32x8xi8>
      %zero = arith.constant dense<0.0> : tensor<8x8xf32>
      %product = tile.gemm %h, %w, %zero : tensor<8x32xf16>, tensor<32x8xi8> -> tensor<8x8xf32>
      %ids = tile.load %Ids[0] : memref<8xi32> to tensor<8xi32>
      %least = tile.alloc : !tile.shared<8x8xf32>
      %top = tile.constant inf : tensor<8x8xf32>
      tile.store %top, %least : tensor<8x8xf32> to !tile.shared<8x8xf32>
      tile.atomic min %product, %least rows(%ids : tensor<8xi32>) : tensor<8x8xf32> to !tile.shared<8x8xf32>
      %moved = tile.load %least : !tile.shared<8x8xf32> to tensor<8x8xf32>
      tile.atomic add %moved, %Out[16, 0] until [23, 32] : tensor<8x8xf32> to memref<32x32xf32>

      // Row 24: an ordered fold of two tiles to scalars, which steer a loop.
      %line = tile.load %X[1, 0] : memref<?x32xf32> to tensor<32xf32>
      %index = tile.iota dim 0 : tensor<32xi32>
      %best, %at = tile.fold %line, %index dim 0 : tensor<32xf32>, tensor<32xi32> to f32, i32
          combine (%a: f32, %i: i32, %b: f32, %j: i32) {
        %more = arith.cmpf ogt, %b, %a : f32
        %value = arith.select %more, %b, %a : f32
        %place = arith.select %more, %j, %i : i32
        tile.yield %value, %place : f32, i32
      }
      %corner = tensor.extract %x[%c2, %c2] : tensor<8x32xf32>
      %last = scf.while (%n = %at, %total = %corner) : (i32, f32) -> f32 {
        %limit = arith.constant 100.0 : f32
        %goes = arith.cmpf olt, %total, %limit : f32
        scf.condition(%goes) %total : f32
      } do {
      ^bb0(%total: f32):
        %place = arith.sitofp %at : i32 to f32
        %step = arith.addf %place, %best : f32
        %seven = arith.constant 7.0 : f32
        %positive = arith.addf %step, %seven : f32
        %next = arith.addf %total, %positive : f32
        scf.yield %at, %next : i32, f32
      }
      %floor = tile.constant -inf : tensor<32xf32>
      %all = tensor.splat %last : tensor<32xf32>
      %larger = arith.maximumf %all, %floor : tensor<32xf32>
      tile.store %larger, %Out[24, 0] : tensor<32xf32> to memref<32x32xf32>

      // An element type that is a parameter.
      %wide = tile.load %X[3, 0] : memref<?x32xf32> to !wide
      %narrow = arith.truncf %wide : !wide to !narrow
      tile.store %narrow, %Cache[0, 0] : !narrow to !cache
    }
    return
  }
}
