#!/bin/sh
# resume.sh PROGRAM SCRATCH PASS...
# Runs one pass at a time, through text. After each, tile-compile must take what
# upstream's clean-up passes leave. Prints each pass and then its PTX.
set -eu
ir=$2.mlir
cp "$1" "$ir"
shift 2
for pass; do
  echo "after $pass"
  tile-opt "$ir" "$pass" -o "$ir.next"
  mv "$ir.next" "$ir"
  tile-opt "$ir" --canonicalize --cse -o "$ir.clean"
  tile-compile "$ir.clean"
done
