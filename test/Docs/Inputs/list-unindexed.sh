#!/bin/sh
# list-unindexed.sh SOURCE_FOLDER
# Prints each example, tool and script that starts no row of its index, and
# fails if there is one.
set -eu
cd "$1"
status=0

# need PATH INDEX START...: a row of the index must start with one of these.
need() {
  path=$1 index=$2
  shift 2
  for start; do
    if cut -d'|' -f2 -s "$index" | sed 's/^/|/' | grep -qF -- "| $start"; then
      return
    fi
  done
  echo "$path is missing from $index"
  status=1
}

examples=$(find examples -name '.*' -prune -o -name __pycache__ -prune -o -type f -print | sort)
for file in $examples; do
  name=${file#examples/}
  # Following an example's own commands leaves libraries beside it.
  case $name in README.md | *.so) continue ;; esac
  need "$file" examples/README.md "[\`$name\`]($name)"
done
for folder in tools/*/; do
  need "${folder%/}" docs/reference/tools.md "\`$(basename "$folder")\`"
done
for script in scripts/*; do
  need "$script" docs/reference/tools.md "\`$script\`" "\`$script "
done
exit "$status"
