#!/bin/sh
# mutate-programs.sh SCRATCH_FOLDER FIRST_SEED COUNT PROGRAM...
#
# Gives mutants of valid programs to tile-judge, which keeps those that fail in
# SCRATCH_FOLDER/mutants. The tools come from PATH, and ARCH names the target.
set -eu
folder=$1 seed=$2 count=$3
shift 3
mkdir -p "$folder/mutants"
programs=0
for program; do
  tile-opt "$program" -o "$folder/program-$programs.mlir"
  programs=$((programs + 1))
done

end=$((seed + count))
while [ "$seed" -lt $end ]; do
  awk -v seed="$seed" -f "$(dirname "$0")/mutate-program.awk" \
    "$folder/program-$((seed % programs)).mlir" >"$folder/mutants/$seed.mlir"
  seed=$((seed + 1))
done
# LLVM's allocators poison memory from inline code, which the stock libraries,
# built with no sanitizer, then use without unpoisoning it.
export ASAN_OPTIONS="allow_user_poisoning=0:${ASAN_OPTIONS:-}"
tile-judge "$folder/mutants" --arch "${ARCH:-sm_90a}"
