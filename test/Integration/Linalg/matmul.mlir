// Each operand's order, each type, and each kind of tiling.
// DEFAULT: M=136 N=200 K=328 IN=bf16 SUM=f32 OUT=bf16 ZERO=0.0 TA= TB= TC= HINTS=
// RUN: %expand %s | %check - --integers
// RUN: %expand %s TA=1 IN=f16 OUT=f32 | %check - --integers
// RUN: %expand %s TB=1 TC=1 ZERO=2.0 | %check - --integers
// RUN: %expand %s M=1 N=7 K=5 | %check - --integers
// RUN: %expand %s K=0 ZERO=2.0 | %check - --integers
// RUN: %expand %s HINTS='tile.sizes = [192, 72, 64]' TB=1 | %check - --integers
// RUN: %expand %s HINTS='tile.sizes = [256, 128, 32]' | %check - --integers
// RUN: %expand %s HINTS='tile.sizes = [24, 128, 64]' M=40 | %check - --integers
// RUN: %expand %s HINTS='tile.splits = 4' ZERO=2.0 | %check - --integers
// Two blocks of a cluster share a small tile's K.
// RUN: %expand %s HINTS='tile.sizes = [16, 64, 128], tile.splits = 2' M=12 K=1000 | %check - --integers
// Blocks share a copy whose rows do not divide evenly among them, or are too few.
// RUN: %expand %s HINTS='tile.sizes = [64, 40, 64], tile.cluster = [4, 2]' M=300 TB=1 | %check - --integers --sms 16
// RUN: %expand %s HINTS='tile.sizes = [24, 64, 64], tile.cluster = [2, 4]' N=520 | %check - --integers --sms 8
// Rows that TMA cannot take are repacked.
// RUN: %expand %s M=263 N=257 K=259 | %check - --integers
// RUN: %expand %s M=264 N=260 K=252 TA=1 TB=1 | %check - --integers
// RUN: %expand %s IN=i8 SUM=i32 OUT=i32 ZERO=0 TB=1 K=336 | %check - --integers
// RUN: %expand %s IN=f8E4M3FN TB=1 K=336 | %check - --integers
// RUN: %expand %s IN=f8E5M2 N=208 K=336 HINTS=tile.fast_accumulate | %check - --integers
// RUN: %expand %s IN=f32 K=72 HINTS=tile.tf32 | %check - --integers
// RUN: %expand %s IN=f32 M=70 N=20 K=24 | %check - --integers
// RUN: %expand %s IN=f32 OUT=f32 K=72 HINTS='tile.sizes = [128, 128, 16]' TB=1 | %check -
// RUN: %expand %s IN=f32 OUT=f32 K=75 TA=1 | %check -
// RUN: %expand %s IN=f32 OUT=f32 K=72 HINTS=tile.tf32x3 | %check -
// RUN: %expand %s IN=f32 OUT=f32 M=260 N=256 K=37 TA=1 TB=1 | %check - --tf32x3
// RUN: %expand %s IN=f64 SUM=f64 M=9 N=20 K=24 OUT=f32 | %check - --integers
// RUN: %expand %s IN=i16 SUM=i32 OUT=i32 ZERO=1 M=9 N=20 K=24 | %check - --integers

!A = memref<$(order "$TA" x $M $K)x${IN}>
!B = memref<$(order "$TB" x $K $N)x${IN}>
!T = memref<$(order "$TC" x $M $N)x${SUM}>
!C = memref<$(order "$TC" x $M $N)x${OUT}>

func.func @matmul(%A: !A, %B: !B, %C: !C) {
  %first = arith.constant ${ZERO} : ${SUM}
  %T = memref.alloc() : !T
  linalg.fill ins(%first : ${SUM}) outs(%T : !T)
  linalg.contract indexing_maps = [affine_map<(m, n, k) -> ($(order "$TA" , m k))>,
                                   affine_map<(m, n, k) -> ($(order "$TB" , k n))>,
                                   affine_map<(m, n, k) -> ($(order "$TC" , m n))>] {${HINTS}}
      ins(%A, %B : !A, !B) outs(%T : !T)
  linalg.copy ins(%T : !T) outs(%C : !C)
  memref.dealloc %T : !T
  return
}
