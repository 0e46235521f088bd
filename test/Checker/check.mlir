// DEFINE: %{arguments} = --arg 2x40 --arg 2x40 --arg 3
// RUN: tile-run %s %{arguments} --check --integers 2>&1 | FileCheck %s
// CHECK: running on
// CHECK: scale: 160 elements match the reference exactly

// Every device gets the same data, and a library gives what its source does.
// RUN: tile-run %s %{arguments} --device reference --save 0=%t.x.npy --save 1=%t.expected.npy
// RUN: tile-compile %s -o %t.so
// RUN: tile-call %t.so --device sim --arg %t.x.npy --arg 2x40 --arg 3 --save 1=%t.actual.npy
// RUN: cmp %t.expected.npy %t.actual.npy

// Edited PTX is what runs.
// RUN: tile-compile %s -o %t.ptx
// RUN: tile-run %s %{arguments} --device sim --check --ptx %t.ptx
// RUN: sed 's/mul.rn.f32/add.rn.f32/' %t.ptx > %t.wrong.ptx
// RUN: rm -f %t.npy
// RUN: not tile-run %s %{arguments} --device sim --check --ptx %t.wrong.ptx --save 1=%t.npy 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WRONG
// RUN: not test -e %t.npy
// WRONG: error: the results differ from the reference's
// WRONG-NEXT: argument 1 (Y): 80 of 80 elements differ, from [0, 0] on; the worst is [{{.+}}], which is {{.+}}, not

// PTX that cannot run is an error at its line.
// RUN: sed 's/mul.rn.f32/frob.f32/' %t.ptx > %t.unknown.ptx
// RUN: not tile-run %s %{arguments} --device sim --ptx %t.unknown.ptx 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: unknown.ptx:{{[0-9]+}}: error: {{.*}} 'frob.f32'

// A finding names its line in both sources.
// RUN: not tile-run %s %{arguments} --device sim --step-limit 3 2>&1 | FileCheck %s --check-prefix=LIMIT
// LIMIT: check.mlir:{{[0-9:]+}} error: step limit: {{.*}} [<ptx>:{{[0-9]+}}]

// A pack replays, and tells a library that gives other results.
// RUN: rm -rf %t.pack
// RUN: tile-pack %s %{arguments} --integers --pack %t.pack --name right
// RUN: tile-replay %t.pack --device sim | FileCheck %s --check-prefix=REPLAY
// REPLAY: 1 of 1 cases passed
// RUN: sed 's/arith.mulf/arith.subf/' %s | tile-compile - -o %t.other.so
// RUN: cp %t.other.so %t.pack/*.so
// RUN: not tile-replay %t.pack --device sim | FileCheck %s --check-prefix=OTHER
// OTHER: FAIL right @scale {{.*}}: argument 1 (Y): {{.*}} elements differ

// The same, where the pack holds only hashes of a large result.
// RUN: rm -rf %t.pack
// RUN: tile-pack %s --arg 2x64 --arg 2x16384 --arg 3 --integers --pack %t.pack
// RUN: tile-replay %t.pack --device sim | FileCheck %s --check-prefix=REPLAY
// RUN: cp %t.other.so %t.pack/*.so
// RUN: not tile-replay %t.pack --device sim | FileCheck %s --check-prefix=HASHED
// HASHED: argument 1 (Y): it first differs in the 4096 bytes from [0, 0]

!global = memref<?x?xf32>
func.func @scale(%X: !global, %Y: !global {tile.name = "Y"}, %factor: f32) {
  tile.launch (%m) to (2) step (1) {
    %x = tile.load %X[%m, 0] : !global to tensor<64xf32>
    %factors = tensor.splat %factor : tensor<64xf32>
    %y = arith.mulf %x, %factors : tensor<64xf32>
    tile.store %y, %Y[%m, 0] : tensor<64xf32> to !global
  }
  return
}
