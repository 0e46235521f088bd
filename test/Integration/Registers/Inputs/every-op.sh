#!/bin/sh
# every-op.sh device|host TYPE
#
# Prints a program that applies each arith and math op on TYPE to two rows of
# numbers, and gives each op a row of the result.
set -eu
where=$1
element=$2
row=0

# of TYPE: the type of a value with such elements.
of() {
  if [ "$where" = device ]; then echo "tensor<128x$1>"; else echo "$1"; fi
}
t=$(of "$element")
input="memref<128x$element>"
output="memref<80x128x$element>"

load() {
  if [ "$where" = device ]; then
    echo "$1 = tile.load $2[0] : $input to $t"
  else
    echo "$1 = memref.load $2[%i] : $input"
  fi
}

constant() {
  if [ "$where" = device ]; then
    echo "$1 = arith.constant dense<$2> : $t"
  else
    echo "$1 = arith.constant $2 : $t"
  fi
}

# keep OP: stores the result of an op in the next row.
keep() {
  echo "%r$row = $1"
  if [ "$where" = device ]; then
    echo "tile.store %r$row, %Out[$row, 0] : $t to $output"
  else
    echo "%c$row = arith.constant $row : index"
    echo "memref.store %r$row, %Out[%c$row, %i] : $output"
  fi
  row=$((row + 1))
}

# through OP TYPE BACK: keeps an op's result of another type, converted back.
through() {
  echo "%t$row = $1"
  keep "$3 %t$row : $(of "$2") to $t"
}

floats() {
  constant %half 0.5
  constant %two 2.0
  constant %eight 8.0
  echo "%small = arith.mulf %x, %half : $t"
  echo "%positive = arith.addf %y, %two : $t"
  echo "%large = arith.mulf %x, %eight : $t"
  for op in absf acos asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 expm1 \
    log1p sin sinh tan tanh; do
    keep "math.$op %small : $t"
  done
  for op in acosh log log10 log2 rsqrt sqrt; do keep "math.$op %positive : $t"; done
  for op in ceil floor round roundeven trunc; do keep "math.$op %large : $t"; done
  for op in arith.subf arith.divf arith.remf math.atan2; do
    keep "$op %large, %positive : $t"
  done
  keep "math.powf %positive, %x : $t"
  keep "math.copysign %x, %y : $t"
  keep "arith.negf %x : $t"
  keep "math.fma %x, %y, %positive : $t"
  keep "math.clampf %large to [%half, %two] : $t"
  echo "%sine, %cosine = math.sincos %x : $t"
  keep "arith.subf %sine, %cosine : $t"
  echo "%power = arith.fptosi %positive : $t to $(of i32)"
  keep "math.fpowi %y, %power : $t, $(of i32)"
  for integer in i8 i16 i32 i64; do
    through "arith.fptosi %large : $t to $(of $integer)" $integer arith.sitofp
    through "arith.fptoui %positive : $t to $(of $integer)" $integer arith.uitofp
  done
  # Half of these are NaN.
  echo "%odd = math.sqrt %x : $t"
  for op in maximumf minimumf maxnumf minnumf; do keep "arith.$op %odd, %y : $t"; done
  for op in isfinite isinf isnan isnormal; do
    through "math.$op %odd : $t" i1 arith.uitofp
  done
  through "arith.cmpf ult, %odd, %y : $t" i1 arith.sitofp
}

integers() {
  constant %one 1
  constant %two 2
  constant %seven 7
  # A divisor that is never 0 or -1, and a shift that fits any width.
  echo "%even = arith.shli %y, %two : $t"
  echo "%divisor = arith.ori %even, %one : $t"
  echo "%shift = arith.andi %y, %seven : $t"
  echo "%exponent = arith.subi %shift, %two : $t"
  echo "%base = arith.ori %x, %one : $t"
  for op in addi subi muli xori maxsi minsi maxui minui divsi divui remsi remui \
    ceildivsi ceildivui floordivsi; do
    keep "arith.$op %x, %divisor : $t"
  done
  for op in shli shrsi shrui; do keep "arith.$op %x, %shift : $t"; done
  for op in absi ctlz cttz ctpop; do keep "math.$op %x : $t"; done
  keep "math.ipowi %base, %exponent : $t"
  for op in mulsi_extended mului_extended; do
    echo "%low$row, %high$row = arith.$op %x, %y : $t"
    keep "arith.xori %low$row, %high$row : $t"
  done
  echo "%sum, %carry = arith.addui_extended %x, %y : $t, $(of i1)"
  keep "arith.select %carry, %sum, %x : $(of i1), $t"
  through "arith.cmpi slt, %x, %y : $t" i1 arith.extsi
  through "arith.trunci %x : $t to $(of i1)" i1 arith.extui
}

echo "func.func @every_op(%X: $input, %Y: $input, %Out: $output) {"
if [ "$where" = device ]; then echo "tile.launch {"; else echo "affine.for %i = 0 to 128 {"; fi
load %x %X
load %y %Y
case $element in
  i*) integers ;;
  *) floats ;;
esac
printf '}\nreturn\n}\n'
