#!/usr/bin/env bash
# Prints the PTX that stock mlir-opt makes of a program, by the manual's command.
# Usage: upstream.sh PROGRAM [PIPELINE OPTIONS]
set -euo pipefail

manual=$(dirname "$0")/../../../docs/guide/plugin.md
command=$(sed -n '/^mlir-opt kernels.mlir/,/^```/p' "$manual" | sed '$d; s/kernels.mlir/-/')
escaped=$(tile-opt "$1" --tensors-to-tile --tile-to-nvgpu="${2:-}" | sh -c "$command" |
  sed -n 's/.*assembly = "\([^"]*\)".*/\1/p' | sed -E 's/\\([0-9A-F]{2})/\\x\1/g')
printf '%b' "$escaped"
