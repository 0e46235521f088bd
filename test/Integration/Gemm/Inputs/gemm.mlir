// D = C + A·B on a ragged grid of 3x3 tiles, unless ROWS or COLUMNS say otherwise.
// DEFAULT: M=64 N=64 K=64 TRIPS=5 S=3 ROWS=3 COLUMNS=3
// DEFAULT: A=f16 B= C=f32 TRANSPOSE_A= TRANSPOSE_B= FLAG= SCHEDULE= REGISTERS=
!A = memref<$(order "$TRANSPOSE_A" x $((ROWS * M - 16)) $((TRIPS * K)))x$A>
!B = memref<$(order "$TRANSPOSE_B" x $((TRIPS * K)) $((COLUMNS * N)))x${B:-$A}>
!C = memref<$((ROWS * M - 16))x$((COLUMNS * N))x$C>
!a = !tile.shared<$(order "$TRANSPOSE_A" x "$M" "$K")x$A>
!registers = tensor<$(order "$TRANSPOSE_A" x "$M" "$K")x$A>
!b = !tile.shared<$(order "$TRANSPOSE_B" x "$K" "$N")x${B:-$A}>
!c = tensor<${M}x${N}x$C>
func.func @gemm(%A: !A, %B: !B, %C: !C, %D: !C) {
  tile.launch (%m, %n) to ($((ROWS * M - 16)), $((COLUMNS * N))) step ($M, $N) attributes {$SCHEDULE} {
    %shared = tile.alloc : !a
    %b = tile.alloc : !b
    %start = tile.load %C[%m, %n] : !C to !c
    %sum = tile.pipeline %k = 0 to $((TRIPS * K)) step $K stages($S) iter_args(%acc = %start) -> (!c) {
      tile.copy %A[$(order "$TRANSPOSE_A" , %m %k)], %shared : !A to !a
      tile.copy %B[$(order "$TRANSPOSE_B" , %k %n)], %b : !B to !b
      ${REGISTERS:+%loaded = tile.load %shared : !a to !registers}
      %next = tile.gemm $([ "$REGISTERS" ] && echo %loaded || echo %shared), %b, %acc
          {$(echo ${TRANSPOSE_A:+transpose_a} ${TRANSPOSE_B:+transpose_b} $FLAG | tr ' ' ,)}
          : $([ "$REGISTERS" ] && echo !registers || echo !a), !b -> !c
      tile.yield %next : !c
    }
    tile.store %sum, %D[%m, %n] : !c to !C
  }
  return
}
