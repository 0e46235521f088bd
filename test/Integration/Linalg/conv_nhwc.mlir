// The image is H by W, and its border is given as top, bottom, left and right.
// DEFAULT: H=9 W=11 C=72 F=40 R=3 S=3 SH=1 SW=1 DH=1 DW=1 PT=1 PB=1 PL=1 PR=1 PAD=0.0 HINTS=
// RUN: %expand %s | %check - --integers
// RUN: %expand %s | tile-compile - -o %t.ptx
// RUN: FileCheck %s --input-file=%t.ptx
// RUN: %expand %s SH=2 DW=2 S=2 PT=2 PB=0 PL=0 PR=3 | %check - --integers
// RUN: %expand %s SH=3 SW=2 PB=3 PR=0 HINTS=', tile.splits = 2' | %check - --integers
// RUN: %expand %s R=1 S=1 SH=2 SW=2 PT=0 PB=0 PL=0 PR=0 | %check - --integers
// RUN: %expand %s R=1 S=1 PT=0 PB=0 PL=0 PR=0 | %check - --integers
// RUN: %expand %s C=3 | %check - --integers
// RUN: %expand %s PAD=1.0 C=16 | %check - --integers
// RUN: %expand %s SW=9 C=16 | %check - --integers
// RUN: %expand %s HINTS=', tile.sizes = [40, 64, 32]' C=32 | %check - --integers

// CHECK-DAG: im2col
// CHECK-DAG: wgmma.mma_async

!X = memref<3x${H}x${W}x${C}xf16>
!P = memref<3x$((H + PT + PB))x$((W + PL + PR))x${C}xf16>
!inside = memref<3x${H}x${W}x${C}xf16, strided<[$(((H + PT + PB) * (W + PL + PR) * C)),
    $(((W + PL + PR) * C)), ${C}, 1], offset: $(((PT * (W + PL + PR) + PL) * C))>>
!W = memref<${F}x${R}x${S}x${C}xf16>
!Y = memref<3x$(((H + PT + PB - (R - 1) * DH - 1) / SH + 1))x$(((W + PL + PR - (S - 1) * DW - 1) / SW + 1))x${F}xf32>

func.func @conv(%X: !X, %W: !W, %Y: !Y) {
  %pad = arith.constant ${PAD} : f16
  %P = memref.alloc() : !P
  linalg.fill ins(%pad : f16) outs(%P : !P)
  %inside = memref.subview %P[0, ${PT}, ${PL}, 0] [3, ${H}, ${W}, ${C}] [1, 1, 1, 1] : !P to !inside
  memref.copy %X, %inside : !X to !inside
  linalg.conv_2d_nhwc_fhwc {strides = dense<[${SH}, ${SW}]> : tensor<2xi64>,
                            dilations = dense<[${DH}, ${DW}]> : tensor<2xi64> ${HINTS}}
      ins(%P, %W : !P, !W) outs(%Y : !Y)
  memref.dealloc %P : !P
  return
}
