# awk -v seed=N -f mutate-program.awk PROGRAM
# Prints a program, which has one op on each line, after one to three random
# edits. An edit of every use of a size or a type often leaves it valid.

# awk's own generator differs from one awk to the next.
function below(n) {
  state = state * 48271 % 2147483647
  return int(state / 64) % n
}

function one_of(list,    choices, count) {
  count = split(list, choices, "|")
  return choices[1 + below(count)]
}

# A random token that matches, or 0.
function find(pattern,    i, count, found) {
  for (i = 1; i <= tokens; i++)
    if (token[i] ~ pattern) found[count++] = i
  return count ? found[below(count)] : 0
}

function replace(pattern, text, everywhere,    at, old, i) {
  if (!(at = find(pattern))) return
  old = token[at]
  token[at] = text
  for (i = 1; everywhere && i <= tokens; i++)
    if (token[i] "" == old "") token[i] = text
}

# A random line that matches, or 0.
function find_line(pattern,    i, count, found) {
  for (i = 1; i <= NR; i++)
    if (line[i] ~ pattern) found[count++] = i
  return count ? found[below(count)] : 0
}

function add_attribute(op, attribute, before, opening,    at) {
  at = find_line(op)
  if (index(line[at], opening)) sub(/[{]/, "{" attribute ", ", line[at])
  else sub(before, opening attribute "}&", line[at])
}

function edit_tokens(kind,    at) {
  if (kind < 4) replace("^[0-9][0-9]+$", one_of(sizes), 1)
  else if (kind < 6) replace("^[0-9]+$", one_of(sizes "|" extremes), 0)
  else if (kind < 8) replace(a_type, one_of(types), 1)
  else if (kind < 9) replace("^[?]$", one_of(sizes "|0|4294967296"), 1)
  else if (at = find("^%")) replace("^%", token[at], 0)
}

function edit_lines(kind,    at, other, text) {
  if (kind < 3) {
    add_attribute("tile.launch", one_of(schedules), " [{]$", " attributes {")
  } else if (kind < 4) {
    add_attribute("tile.gemm", one_of(gemm_flags), " : ", " {")
  } else if (kind < 5) {
    at = find_line("tile.pipeline")
    sub(/ stages[(][0-9]+[)]/, "", line[at])
    sub(/ step [^ ]+/, "& stages(" one_of("1|2|3|5|9|32") ")", line[at])
  } else if (kind < 7) {
    line[find_line(kind == 5 ? an_effect : an_op)] = ""
  } else if (kind < 8) {
    at = find_line(an_effect)
    other = find_line(an_op)
    line[other] = line[other] "\n" line[at]
    if (below(2)) line[at] = ""
  } else if (kind < 9) {
    at = find_line(an_effect)
    if (at) line[at] = "tile.pipeline %again = 0 to 3 step 1 {\n" line[at] "\n}"
  } else if ((at = find_line(an_op)) && line[at + 1] ~ an_op) {
    text = line[at]
    line[at] = line[at + 1]
    line[at + 1] = text
  }
}

BEGIN {
  sizes = "1|2|3|7|8|16|24|32|40|48|64|72|96|100|128|192|256|264|512"
  extremes = "0|-1|-64|65536|2147483647|4294967296|9223372036854775807|-9223372036854775807"
  types = "f16|bf16|f32|f64|f8E4M3FN|f8E5M2|i8|i16|i32|i64|i1|i4|ui8|index"
  a_type = "^(b?f|i)[0-9]"
  schedules = "threads = 32|threads = 96|threads = 256|threads = 384|threads = 1024" \
    "|warp_specialize = true|warp_specialize = false|persistent = true|persistent = false" \
    "|cluster = [2]|cluster = [1, 2]|cluster = [3, 2]|group = 3|teams = 2|teams = 3" \
    "|overlap = false|take_turns = true|dependent_launch = true"
  gemm_flags = "transpose_a|transpose_b|tf32|fast_accumulate"
  an_op = "^ *[%a-z].*[.].*[^{]$"
  an_effect = "^ *tile[.](copy|store|tma_store)"
  state = seed % 2147483646 + 1
  for (i = 0; i < 4; i++) state = (state * 48271 + below(1000003)) % 2147483646 + 1
}

{ line[NR] = $0 }

END {
  for (edits = one_of("1|1|2|2|3") + 0; edits > 0; edits--)
    if (below(2)) edit_lines(below(10))
    else token_edits++
  for (i = 1; i <= NR; i++) {
    for (rest = line[i] "\n"; rest != ""; rest = substr(rest, size + 1)) {
      size = match(rest, /^([0-9][0-9.]*(e[-+][0-9]+)?|[%@#a-wyzA-Z_][A-Za-z0-9_.]*)/) ? RLENGTH : 1
      token[++tokens] = substr(rest, 1, size)
    }
  }
  while (token_edits--) edit_tokens(below(10))
  for (i = 1; i <= tokens; i++) printf "%s", token[i]
}
