// Each function gets a row of its own, exactly and under `afn`.
// REQUIRES: ptxas
// RUN: %expand %s T=f32 FLAGS=none | %check -
// RUN: %expand %s T=bf16 FLAGS=none | %check -
// RUN: %expand %s T=f32 FLAGS=afn | %check - --tolerance 1e-3

!row = tensor<256x$T>
!out = memref<16x256x$T>
func.func @math(%X: memref<256x$T>, %Y: !out) {
  tile.launch {
    %near_zero = tile.load %X[0] : memref<256x$T> to !row
    %shift = arith.constant dense<1.25> : !row
    %x = arith.addf %near_zero, %shift : !row
    %exp = math.exp %x fastmath<$FLAGS> : !row
    %exp2 = math.exp2 %x fastmath<$FLAGS> : !row
    %expm1 = math.expm1 %x fastmath<$FLAGS> : !row
    %log = math.log %x fastmath<$FLAGS> : !row
    %log2 = math.log2 %x fastmath<$FLAGS> : !row
    %log10 = math.log10 %x fastmath<$FLAGS> : !row
    %log1p = math.log1p %x fastmath<$FLAGS> : !row
    %sqrt = math.sqrt %x fastmath<$FLAGS> : !row
    %rsqrt = math.rsqrt %x fastmath<$FLAGS> : !row
    %tanh = math.tanh %x fastmath<$FLAGS> : !row
    %erf = math.erf %x fastmath<$FLAGS> : !row
    %sin = math.sin %x fastmath<$FLAGS> : !row
    %cos = math.cos %x fastmath<$FLAGS> : !row
    %floor = math.floor %x fastmath<$FLAGS> : !row
    %ceil = math.ceil %x fastmath<$FLAGS> : !row
    %roundeven = math.roundeven %x fastmath<$FLAGS> : !row
    tile.store %exp, %Y[0, 0] : !row to !out
    tile.store %exp2, %Y[1, 0] : !row to !out
    tile.store %expm1, %Y[2, 0] : !row to !out
    tile.store %log, %Y[3, 0] : !row to !out
    tile.store %log2, %Y[4, 0] : !row to !out
    tile.store %log10, %Y[5, 0] : !row to !out
    tile.store %log1p, %Y[6, 0] : !row to !out
    tile.store %sqrt, %Y[7, 0] : !row to !out
    tile.store %rsqrt, %Y[8, 0] : !row to !out
    tile.store %tanh, %Y[9, 0] : !row to !out
    tile.store %erf, %Y[10, 0] : !row to !out
    tile.store %sin, %Y[11, 0] : !row to !out
    tile.store %cos, %Y[12, 0] : !row to !out
    tile.store %floor, %Y[13, 0] : !row to !out
    tile.store %ceil, %Y[14, 0] : !row to !out
    tile.store %roundeven, %Y[15, 0] : !row to !out
  }
  return
}
