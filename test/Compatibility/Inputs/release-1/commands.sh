#!/bin/sh
# Passes each flag, pass, pipeline and option to the tools, and writes into the
# current folder. $1 is the plugin. With a $2, the CUDA driver can time kernels.
set -eux
here=$(dirname "$0")
copy=$here/examples/copy.mlir product=$here/product.mlir

for tool in call compile lsp-server opt run time tune; do
  "tile-$tool" --help > help.txt
  "tile-$tool" --version > version.txt
done

tile-compile "$copy" > printed.ptx
tile-compile - -o copy.ptx --explain --arch sm_90a < "$copy"
tile-compile "$copy" --arch=sm_80 -o ampere.o --header ampere.h
tile-compile "$copy" -o libcopy.so
if command -v ptxas; then
  tile-compile "$copy" -o copy.cubin
fi

tile-run "$copy" --entry copy --device reference --seed 7 --integers \
  --arg 8x16:range=1,9 --arg 8x16:strides=16,1:offset=1 --save 1=first.npy
tile-run - --device=sim --arch sm_90a --ptx copy.ptx --sms 2 --step-limit 100000 \
  --check --tolerance 0.01 --arg first.npy --arg 8x16 --save 1=second.npy < "$copy"
tile-call libcopy.so --entry copy --device sim --sms 2 --step-limit 100000 \
  --seed 7 --integers --arg 8x16:range=1,9 --arg 8x16 --save 1=third.npy
cmp first.npy second.npy
cmp first.npy third.npy

tile-tune "$copy" --entry copy --arg 8x16 --arg 8x16 --budget 1 --tolerance 0.01 --prepare folder
if [ $# -gt 1 ]; then
  tile-time folder --timeout 0 -o timed.mlir
  tile-tune "$copy" --arg 8x16 --arg 8x16 --budget 1 --timeout 0 -o tuned.mlir
  cmp timed.mlir tuned.mlir
  tile-run "$copy" --bench --device cuda --arg 8x16 --arg 8x16
  tile-call libcopy.so --bench --device auto --arg 8x16 --arg 8x16
fi

tile-opt "$product" --linalg-to-tile='sizes=64,64,64 splits=2 sms=114' -o launches.mlir
grep -q tile.gemm launches.mlir
tile-opt "$copy" --tile-lower-tma='arch=sm_90a explain' | grep -c nvgpu.tma
tile-opt "$copy" --tile-to-nvvm='arch=sm_80 explain' --tile-embed-kernels | grep -c tileLaunch
tile-opt launches.mlir --tile-place-buffers=whole-program --tile-form-kernels=arch=sm_90a \
  --tile-expand-gemms --tile-infer-layouts --tile-form-rings --tile-plan-copies \
  --tile-specialize-warps --tile-run-ahead --tile-schedule-loops --tile-place-waits \
  --tile-allocate-shared --tile-insert-sync --tile-map-grid --tile-lower-rings \
  --tile-distribute --tile-outline-kernels --tile-lower-kernels --tile-call-runtime \
  --tile-lower-host=whole-program | grep -c nvvm.wgmma
mlir-opt "--load-dialect-plugin=$1" "$product" \
  --pass-pipeline='builtin.module(inline,linalg-to-tile,canonicalize,tile-to-nvvm{explain})' |
  grep -c nvvm.wgmma
