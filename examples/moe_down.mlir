// The second half of a mixture of experts: each sorted row is multiplied by its
// expert's W, and each token gets the weighted sum of its `top` rows.
//
// W is [experts, width, hidden]. Experts, Rows and Weights come from moe_route.mlir.
tile.param @top = 8
tile.param @rows = 128
tile.param @columns = 256 choices [128, 192, 256]
tile.param @depth = 64 choices [64, 128]
tile.param @run = 4096 choices [1024, 2048, 4096]

!matrix = memref<?x?xbf16>
!experts = memref<?x?x?xbf16>
!x = !tile.shared<?x?xbf16, #tile.shape<rows, depth>>
!w = !tile.shared<?x?xbf16, #tile.shape<columns, depth>>
!sum = tensor<?x?xf32, #tile.shape<rows, columns>>
!out = tensor<?x?xbf16, #tile.shape<rows, columns>>
!ids = tensor<?xi32, #tile.shape<top>>
!weights = tensor<?xf32, #tile.shape<top>>
!narrow = tensor<?x?xbf16, #tile.shape<top, run>>
!wide = tensor<?x?xf32, #tile.shape<top, run>>
!total = tensor<?xf32, #tile.shape<run>>
!result = tensor<?xbf16, #tile.shape<run>>

func.func @moe_down(%Hidden: !matrix, %W: !experts, %Experts: memref<?xi32>, %Rows: memref<?xi32>,
                    %Weights: memref<?xf32>, %Y: !matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %top = tile.constant top : index
  %rows = tile.constant rows : index
  %columns = tile.constant columns : index
  %depth = tile.constant depth : index
  %run = tile.constant run : index
  %R = memref.dim %Hidden, %c0 : !matrix
  %K = memref.dim %Hidden, %c1 : !matrix
  %T = memref.dim %Y, %c0 : !matrix
  %N = memref.dim %Y, %c1 : !matrix
  %Products = memref.alloc(%R, %N) : !matrix

  tile.launch (%m, %n) to (%R, %N) step (%rows, %columns) {
    %block = arith.divui %m, %rows : index
    %expert32 = memref.load %Experts[%block] : memref<?xi32>
    %expert = arith.index_cast %expert32 : i32 to index
    %is_used = arith.cmpi sge, %expert, %c0 : index
    %end = arith.select %is_used, %K, %c0 : index
    %x = tile.alloc : !x
    %w = tile.alloc : !w
    %zero = tile.constant 0.0 : !sum
    %sum = tile.pipeline %k = 0 to %end step %depth iter_args(%acc = %zero) -> (!sum) {
      tile.copy %Hidden[%m, %k], %x : !matrix to !x
      tile.copy %W[%expert, %n, %k], %w : !experts to !w
      %next = tile.gemm %x, %w, %acc {transpose_b} : !x, !w -> !sum
      tile.yield %next : !sum
    }
    %out = arith.truncf %sum : !sum to !out
    tile.store %out, %Products[%m, %n] : !out to !matrix
  }

  tile.launch (%t, %n) to (%T, %N) step (1, %run) {
    %first = arith.muli %t, %top : index
    %ids = tile.load %Rows[%first] : memref<?xi32> to !ids
    %weights = tile.load %Weights[%first] : memref<?xf32> to !weights
    %narrow = tile.load %Products[0, %n] rows(%ids : !ids) : !matrix to !narrow
    %wide = arith.extf %narrow : !narrow to !wide
    %factors = tile.broadcast %weights dim 1 : !weights to !wide
    %terms = arith.mulf %wide, %factors fastmath<contract> : !wide
    %total = tile.reduce add %terms dim 0 : !wide to !total
    %result = arith.truncf %total : !total to !result
    tile.store %result, %Y[%t, %n] : !result to !matrix
  }
  memref.dealloc %Products : !matrix
  return
}
