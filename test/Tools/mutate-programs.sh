#!/bin/sh
# mutate-programs.sh SCRATCH_FOLDER FIRST_SEED COUNT PROGRAM...
#
# Compiles mutants of valid programs. Each must either be refused with an error
# at its source, or give PTX that ptxas accepts. Those that fail are kept in the
# folder. The tools come from PATH, and TIMEOUT is the seconds that each may take.
set -eu
folder=$1 seed=$2 count=$3
shift 3
mkdir -p "$folder"
programs=0
for program; do
  tile-opt "$program" -o "$folder/program-$programs.mlir"
  programs=$((programs + 1))
done
log=$folder/log ptx=$folder/mutant.ptx

# Prints "compiled", "refused", or what went wrong.
judge() {
  status=0
  timeout "${TIMEOUT:-120}" tile-compile "$1" -o "$ptx" 2>"$log" || status=$?
  if [ $status -eq 124 ]; then
    echo "it hung"
  elif [ $status -gt 1 ] || grep -qE 'LLVM ERROR|Sanitizer|runtime error' "$log"; then
    echo "it crashed"
  elif [ $status -eq 0 ]; then
    if command -v ptxas >/dev/null && grep -q '\.entry' "$ptx" &&
      ! ptxas -O1 -arch=sm_90a "$ptx" -o "$folder/mutant.cubin" 2>"$log"; then
      echo "ptxas rejected it"
    else
      echo compiled
    fi
  elif ! grep -qE '\.mlir:[0-9]+:[0-9]+: error: ' "$log"; then
    echo "its error has no source line"
  elif grep -qE "error: ('[^ ]+' op |failed to legalize|operand #)" "$log" &&
    tile-opt "$1" -o /dev/null 2>/dev/null; then
    echo "a pass made invalid IR"
  else
    echo refused
  fi
}

compiled=0 refused=0 failed=0 end=$((seed + count))
while [ "$seed" -lt $end ]; do
  mutant=$folder/mutant-$seed.mlir
  awk -v seed="$seed" -f "$(dirname "$0")/mutate-program.awk" \
    "$folder/program-$((seed % programs)).mlir" >"$mutant"
  verdict=$(judge "$mutant")
  case $verdict in
  compiled) compiled=$((compiled + 1)) && rm "$mutant" ;;
  refused) refused=$((refused + 1)) && rm "$mutant" ;;
  *)
    failed=$((failed + 1))
    echo "FAIL $mutant: $verdict"
    grep -m 2 -iE 'error|assert' "$log" || true
    ;;
  esac
  seed=$((seed + 1))
done
echo "$compiled compiled, $refused refused, $failed failed"
[ $failed -eq 0 ]
