// A fill that becomes a launch is planned for the chosen target, which has no dependent launches.
// RUN: tile-compile %s --arch sm_80 -o %t.ptx 2>&1 | count 0
// RUN: %check %s --arch sm_80 --integers

func.func @fill(%X: memref<8x8x8xf32, strided<[1000, 40, 2]>>) {
  %one = arith.constant 1.0 : f32
  linalg.fill ins(%one : f32) outs(%X : memref<8x8x8xf32, strided<[1000, 40, 2]>>)
  return
}
