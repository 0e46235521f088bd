#!/bin/sh
# compile-examples.sh SOURCE_FOLDER SCRATCH_FOLDER
# An example is whole if it defines a function and leaves nothing out.
set -eu
cd "$1"
find README.md docs -name '*.md' -exec awk -v folder="$2" '
  /^```mlir/ { inside = 1; text = ""; line = FNR; next }
  inside && /^```/ {
    inside = 0
    if (text !~ /func\.func/ || text ~ /\.\.\.|…/) next
    name = FILENAME
    gsub(/\//, "-", name)
    printf "%s", text >(folder "/page" name "-" line ".mlir")
  }
  inside { text = text $0 "\n" }' {} +
for example in "$2"/*.mlir; do
  echo "$example"
  tile-compile "$example" -o /dev/null
done
