// What the program level gained with bytecode version 2.
tile.param @rows = 16 choices [16, 32]
tile.param @doubles = true

!any = tensor<?x?xf32, #tile.shape<m, n>>
!x = !tile.shared<?x64xbf16, #tile.shape<rows>>
!sum = tensor<?x64xf32, #tile.shape<rows>>
!ids = tensor<?xi32, #tile.shape<rows>>

func.func private @add_extent(%x: !any) -> !any {
  %extent = tile.constant 2 * m - n / 2 + 1 : !any
  %y = arith.addf %x, %extent : !any
  return %y : !any
}

func.func @program(%X: memref<?x128xbf16, #tile.shape<rows>>, %Ids: memref<16xi32>, %W: memref<64x128xi4>,
                   %Y: memref<16x128xf32>, %Peak: memref<16xf32>, %Old: memref<16xf32>,
                   %Powers: memref<16xf8E8M0FNU>) {
  tile.launch {
    %ids = tile.load %Ids[0] : memref<16xi32> to !ids
    %sum = tile.split (%begin, %end) = 0 to 128 step 64 parts 2 -> (!sum) {
      %zero = tile.constant 0.0 : !sum
      %own = tile.pipeline %k = %begin to %end step 64 iter_args(%acc = %zero) -> (!sum) {
        %x = tile.alloc : !x
        tile.copy %X[0, %k] rows(%ids : !ids), %x : memref<?x128xbf16, #tile.shape<rows>> to !x
        %w = tile.load %W[0, %k] : memref<64x128xi4> to tensor<64x64xi4>
        %next = tile.gemm %x, %w, %acc {transpose_b} : !x, tensor<64x64xi4> -> !sum
        tile.yield %next : !sum
      }
      tile.yield %own : !sum
    } combine (%a: !sum, %b: !sum) {
      %both = arith.addf %a, %b : !sum
      tile.yield %both : !sum
    }
    %more = tile.call @add_extent(%sum) : (!sum) -> !sum
    %running = tile.scan %more dim 1 : !sum combine (%a: f32, %b: f32) {
      %both = arith.addf %a, %b : f32
      tile.yield %both : f32
    }
    %doubles = tile.constant doubles : i1
    %second = arith.select %doubles, %running, %sum : !sum
    %pairs = tile.interleave %sum, %second dim 1 : !sum to tensor<?x128xf32, #tile.shape<rows>>
    tile.store %pairs, %Y[0, 0] : tensor<?x128xf32, #tile.shape<rows>> to memref<16x128xf32>
    %max = tile.fold %sum dim 1 commutative : !sum to tensor<?xf32, #tile.shape<rows>> combine (%a: f32, %b: f32) {
      %larger = arith.maxnumf %a, %b : f32
      tile.yield %larger : f32
    }
    %old = tile.atomic max %max, %Peak[0] : tensor<?xf32, #tile.shape<rows>> to memref<16xf32>
        -> tensor<?xf32, #tile.shape<rows>>
    %powers = tile.load %Powers[0] : memref<16xf8E8M0FNU> to tensor<?xf8E8M0FNU, #tile.shape<rows>>
    %factors = arith.extf %powers : tensor<?xf8E8M0FNU, #tile.shape<rows>> to tensor<?xf32, #tile.shape<rows>>
    %scaled = arith.mulf %old, %factors : tensor<?xf32, #tile.shape<rows>>
    tile.store %scaled, %Old[0] : tensor<?xf32, #tile.shape<rows>> to memref<16xf32>
  }
  return
}
