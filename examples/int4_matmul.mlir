// Y = X·Wᵀ for a few rows of X, with signed weights of four bits.
//
// Each `group` weights of a row share a scale, and Scale is [K / group, N]. The caller
// passes W as [N, K / 2] bytes. The compiler widens the weights in registers, and
// transposes the product so that they can stay there.
tile.param @group = 128
tile.param @rows = 16
tile.param @columns = 64 choices [64, 128, 256]
tile.param @parts = 2 choices [1, 2, 4, 7, 8]

!matrix = memref<?x?xbf16>
!x = !tile.shared<?x?xbf16, #tile.shape<rows, group>>
!w = !tile.shared<?x?xi4, #tile.shape<columns, group>>
!s = !tile.shared<?xbf16, #tile.shape<columns>>
!narrow_scale = tensor<?xbf16, #tile.shape<columns>>
!scale = tensor<?xf32, #tile.shape<columns>>
!sum = tensor<?x?xf32, #tile.shape<rows, columns>>
!out = tensor<?x?xbf16, #tile.shape<rows, columns>>

func.func @int4_matmul(%X: !matrix, %W: memref<?x?xi4>, %Scale: !matrix, %Y: !matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %group = tile.constant group : index
  %rows = tile.constant rows : index
  %columns = tile.constant columns : index
  %parts = tile.constant parts : index
  %M = memref.dim %X, %c0 : !matrix
  %K = memref.dim %X, %c1 : !matrix
  %N = memref.dim %W, %c0 : memref<?x?xi4>
  tile.launch (%n, %m) to (%N, %M) step (%columns, %rows) {
    %sum = tile.split (%begin, %end) = 0 to %K step %group parts %parts -> (!sum) {
      %x = tile.alloc : !x
      %w = tile.alloc : !w
      %s = tile.alloc : !s
      %zero = tile.constant 0.0 : !sum
      %own = tile.pipeline %k = %begin to %end step %group iter_args(%acc = %zero) -> (!sum) {
        %g = arith.divui %k, %group : index
        tile.copy %X[%m, %k], %x : !matrix to !x
        tile.copy %W[%n, %k], %w : memref<?x?xi4> to !w
        tile.copy %Scale[%g, %n], %s : !matrix to !s
        %product = tile.gemm %x, %w, %zero {transpose_b} : !x, !w -> !sum
        %scale16 = tile.load %s : !s to !narrow_scale
        %scale = arith.extf %scale16 : !narrow_scale to !scale
        %scales = tile.broadcast %scale dim 0 : !scale to !sum
        %next = math.fma %product, %scales, %acc : !sum
        tile.yield %next : !sum
      }
      tile.yield %own : !sum
    } combine (%a: !sum, %b: !sum) {
      %both = arith.addf %a, %b : !sum
      tile.yield %both : !sum
    }
    %out = arith.truncf %sum : !sum to !out
    tile.store %out, %Y[%m, %n] : !out to !matrix
  }
  return
}
