// RUN: rm -rf %t
// DEFINE: %{tune} = env PATH="%S/Inputs:%build/bin:/usr/bin:/bin" tile-tune %s --budget 3

// Few tiles cannot fill a whole GPU, so the default and another candidate split K. With one SM neither does.
// RUN: %{tune} --prepare %t/hopper 2>&1 | FileCheck %s --check-prefix=MANY
// RUN: FileCheck %s --check-prefix=SPLIT < %t/hopper/candidate-0.mlir
// RUN: %{tune} --sms 1 --prepare %t/one 2>&1 | FileCheck %s --check-prefix=ONE --implicit-check-not=split
// RUN: FileCheck %s --check-prefix=WHOLE < %t/one/candidate-0.mlir
// MANY: compiled: {{[0-9x]+}} split
// ONE:  [2/3] compiled: {{[0-9x]+$}}
// SPLIT-COUNT-2: tile.launch
// WHOLE:     tile.launch
// WHOLE-NOT: tile.launch

// Each candidate's library holds PTX for the target.
// RUN: %{tune} --arch sm_80 --prepare %t/ampere
// RUN: grep -ah '^.target' %t/hopper/candidate-0.so %t/hopper/candidate-1.so | FileCheck %s --check-prefix=HOPPER
// RUN: grep -ah '^.target' %t/ampere/candidate-0.so %t/ampere/candidate-1.so | FileCheck %s --check-prefix=AMPERE
// HOPPER-COUNT-2: .target sm_90a
// AMPERE-COUNT-2: .target sm_80

// RUN: not %{tune} --arch sm_70 --prepare %t/volta 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not test -e %t/volta
// UNKNOWN: error: cannot compile for 'sm_70'; use sm_90a or sm_80

func.func @product(%A: memref<256x16384xf16>, %B: memref<16384x256xf16>, %C: memref<256x256xf32>) {
  linalg.matmul ins(%A, %B : memref<256x16384xf16>, memref<16384x256xf16>) outs(%C : memref<256x256xf32>)
  return
}
