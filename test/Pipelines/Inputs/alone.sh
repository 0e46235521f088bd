#!/bin/sh
# alone.sh SCRATCH ARCH PROGRAM...
# Runs each pass of the pipelines in a process of its own, where no other pass
# has loaded a dialect for it. Prints the passes that ran.
set -eu
ir=$1.mlir arch=$2
shift 2
# This goes by way of the step at which --tile-to-nvgpu stops.
passes=$(tile-opt /dev/null --tensors-to-tile --tile-to-nvvm --tile-embed-kernels \
  --dump-pass-pipeline 2>&1 >/dev/null | grep -oE 'linalg-to-tile|tile-[a-z-]+' |
  sed 's/tile-lower-kernels/tile-prepare-kernels\n&/')
for program; do
  cp "$program" "$ir"
  for pass in $passes; do
    [ "$pass" != tile-build-kernels ] || pass=$pass=arch=$arch
    tile-opt "$ir" "--$pass" -o "$ir.next"
    mv "$ir.next" "$ir"
  done
done
echo "$passes"
