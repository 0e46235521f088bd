# Prints IR without its fallback kernels, which repeat their twins, and without
# its scalar constants, whose names give their values.
end != "" { if ($0 == end) end = ""; next }
/tile\.kernel .*fallback/ { match($0, /^ */); end = substr($0, 1, RLENGTH) "}"; next }
/ = arith\.constant (true|false|-?[0-9]+ : i)/ { next }
{ print }
