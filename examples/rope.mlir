// Rotary position embedding of [tokens, heads, size]. A pair is an element and the one
// half a head later or, with -D interleaved=true, two neighbours. Cos and Sin are
// [positions, size / 2].
tile.param @size = 128
tile.param @interleaved = false
tile.param @heads = 32 choices [8, 16, 32]

!global = memref<?x?x?xbf16, #tile.shape<?, ?, size>>
!table = memref<?x?xf32, #tile.shape<?, size / 2>>
!angles = tensor<?xf32, #tile.shape<size / 2>>
!narrow = tensor<?x?xbf16, #tile.shape<heads, size>>
!whole = tensor<?x?xf32, #tile.shape<heads, size>>
!half = tensor<?x?xf32, #tile.shape<heads, size / 2>>

func.func @rope(%X: !global, %Positions: memref<?xi32>, %Cos: !table, %Sin: !table, %Y: !global) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %heads = tile.constant heads : index
  %pairs = tile.constant size / 2 : index
  %interleaved = tile.constant interleaved : i1
  %stride = tile.constant 1 + interleaved : index
  %partner = arith.select %interleaved, %c1, %pairs : index
  %T = memref.dim %X, %c0 : !global
  %H = memref.dim %X, %c1 : !global
  tile.launch (%t, %h) to (%T, %H) step (1, %heads) {
    %x16 = tile.load %X[%t, %h, 0] : !global to !narrow
    %position32 = memref.load %Positions[%t] : memref<?xi32>
    %position = arith.index_cast %position32 : i32 to index
    %cos_row = tile.load %Cos[%position, 0] : !table to !angles
    %sin_row = tile.load %Sin[%position, 0] : !table to !angles
    %cos = tile.broadcast %cos_row dim 0 : !angles to !half
    %sin = tile.broadcast %sin_row dim 0 : !angles to !half

    %x = arith.extf %x16 : !narrow to !whole
    %a = tensor.extract_slice %x[0, 0] [%heads, %pairs] [1, %stride] : !whole to !half
    %b = tensor.extract_slice %x[0, %partner] [%heads, %pairs] [1, %stride] : !whole to !half
    %a_cos = arith.mulf %a, %cos fastmath<contract> : !half
    %b_sin = arith.mulf %b, %sin fastmath<contract> : !half
    %b_cos = arith.mulf %b, %cos fastmath<contract> : !half
    %a_sin = arith.mulf %a, %sin fastmath<contract> : !half
    %first = arith.subf %a_cos, %b_sin fastmath<contract> : !half
    %second = arith.addf %b_cos, %a_sin fastmath<contract> : !half
    %y = scf.if %interleaved -> !whole {
      %mixed = tile.interleave %first, %second dim 1 : !half to !whole
      scf.yield %mixed : !whole
    } else {
      %joined = tensor.concat dim(1) %first, %second : (!half, !half) -> !whole
      scf.yield %joined : !whole
    }
    %y16 = arith.truncf %y : !whole to !narrow
    tile.store %y16, %Y[%t, %h, 0] : !narrow to !global
  }
  return
}
