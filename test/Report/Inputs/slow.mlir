// Markup in the source: </code></div><script>alert(1)</script><img src="x" onerror="alert(2)">
// <!-- &amp; &lt; {{file}} {{{style}}} {{>Rows}} ' "	tab, and ünïcödé ×
!rows = memref<100x250xf32>
!tile = !tile.shared<8x64xf32>

func.func @pad(%A: !rows, %B: memref<100x256xf32>) {
  tile.launch (%m, %n) to (100, 250) step (8, 64) {
    %a = tile.alloc : !tile
    tile.copy %A[%m, %n], %a : !rows to !tile
    tile.copy %a, %B[%m, %n] : !tile to memref<100x256xf32>
  }
  return
}
