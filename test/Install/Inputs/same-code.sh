#!/bin/sh
# same-code.sh FOLDER PROGRAM...
# The tile-opt in the folder must plan each program as the one on PATH does.
set -eu
folder=$1
shift
for program; do
  echo "$program"
  ours=$(tile-opt "$program" --tensors-to-tile)
  theirs=$("$folder/tile-opt" "$program" --tensors-to-tile)
  test "$ours" = "$theirs"
done
