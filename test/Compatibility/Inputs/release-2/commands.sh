#!/bin/sh
# Passes each new flag, pass, pipeline and option to the tools, and writes into
# the current folder.
set -eux
here=$(dirname "$0")
kernels=$here/kernels.mlir model=$here/model.mlir sized=$here/sized.mlir

tile-sim --help > help.txt
tile-sim --version > version.txt

tile-compile "$sized" -D rows=4 -Dtile.threads=64 --sms 114 --arch sm_100a | grep -c sm_100a
tile-compile "$sized" --arch sm_120a --remarks-output-file=remarks.yaml --remarks-filter='tile-.*' | grep -c sm_120a
grep -q 'Pass: *tile-' remarks.yaml
tile-compile "$kernels" --arch sm_90a,sm_80 -o libtwo.so
tile-compile "$model" --entry-name layer --tf32 --strict-math --assume-aligned --bound 0.0=4..8/4 --header layer.h
grep -q tile_layer layer.h
tile-compile "$model" --tf32x3 --bound 0.0=/4 --header main.h

tile-run "$sized" -D rows=4 --device sim --arch sm_100a --jobs 1 --check --arg 8x32 --arg 8x32
tile-run "$model" --device reference --tf32 --strict-math --assume-aligned --bound 0.0=1..8 --arg 4x8 --arg _ --arg _
tile-run "$model" --device reference --tf32x3 --arg 4x8 --arg _ --arg _
tile-call libtwo.so --entry weigh --device sim --arch sm_80 --jobs 1 --arg '[5, 6, 7, 8]' --arg _

tile-tune "$sized" -D rows=4 --arch sm_120a --sms 114 --tf32 --strict-math --assume-aligned \
  --bound 0.0=1..8 --arg 8x32 --arg 8x32 --budget 1 --prepare folder
tile-tune "$sized" --tf32x3 --arg 8x32 --arg 8x32 --budget 1 --prepare folder

tile-sim "$here/scale.ptx" --entry scale --grid 1 --block 4,1,1 --cluster 1 --shared 16 --lenient \
  --sms 2 --step-limit 1000 --jobs 1 --set "factor=$here/seven.npy" --arg '[1, 2, 3, 4]:type=i32' --save 0=scaled.npy
od -An -j128 -td4 scaled.npy | grep -c '7 *14 *21 *28'
tile-sim "$here/scale.ptx" --block 4 --seed 7 --integers --arg 4:type=i32

tile-opt "$sized" -D rows=4 | grep -c 'tensor<4x32xf32>'
common='arch=sm_120a sms=114 explain define=rows=4,tile.threads=64'
for pipeline in tile-form-kernels tile-lower-tma tile-to-nvgpu tile-to-nvvm tensors-to-tile; do
  tile-opt "$sized" "--$pipeline=$common" -o lowered.mlir
done
tile-opt "$model" --tensors-to-tile='entry-name=layer tf32 strict-math assume-aligned bound=0.0=4..8/4' | grep -c @layer
tile-opt "$model" --tensors-to-tile=tf32x3 | grep -c tile.launch
tile-opt "$model" --tile-expand-scans \
  --tile-prepare-module='entry-name=layer tf32 tf32x3 assume-aligned bound=0.0=4..8/4' \
  --tile-bufferize --linalg-to-tile='arch=sm_80 strict-math' | grep -c tile.launch
tile-opt "$sized" --tile-specialize=define=rows=4 --tile-encode-types --tile-cut-launches=arch=sm_90a \
  --tile-place-buffers --tile-fold-repeats --tile-build-kernels='arch=sm_90a sms=114' \
  --tile-expand-splits --tile-expand-slices --tile-repair-gemms --tile-form-copies --tile-fold-sums \
  --tile-skip-masks --tile-choose-threads --tile-expand-gemms --tile-skip-scales --tile-split-gemms \
  --tile-assign-layouts --tile-defer-sums --tile-convert-layouts --tile-cache-loads --tile-form-rings \
  --tile-choose-copies --tile-stage-stores --tile-form-clusters --tile-assign-roles --tile-start-gemms \
  --tile-split-barriers --tile-plan-schedules --tile-expand-schedules --tile-hold-awaits \
  --tile-allocate-shared --tile-insert-sync --tile-map-grid --tile-lower-rings --tile-scalarize \
  --tile-sink-loads --tile-outline-kernels --tile-unfold-repeats --tile-prepare-kernels \
  --tile-plan-workspace --tile-call-runtime --tile-lower-host | grep -c tileLaunch

tile-compile "$sized" -o sized.ptx --report report.html
test -s report.html
