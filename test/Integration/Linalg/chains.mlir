// Products that feed one another give what the ops give one by one, above all for rows that a mask hides wholly.
// Each entry is one launch, and all but @added_mildly and @biased skip tiles.
// RUN: tile-opt %s --tensors-to-tile=explain 2>&1 >/dev/null | grep -c 'tiles that a mask hides are skipped' | FileCheck %s
// CHECK: 10

// DEFINE: %{qkv} = --arg 200x32 --arg 330x32 --arg 330x32
// RUN: %check %s --entry no_numbers %{qkv}
// RUN: %check %s --entry zeros %{qkv}
// RUN: %check %s --entry zeros --arg 3x32 --arg 0x32 --arg 0x32
// RUN: %check %s --entry uniform %{qkv}
// RUN: %check %s --entry last_key

// With all keys, with half of them, with few, and with none.
// RUN: %check %s --entry padded %{qkv} --arg 330:range=1,1
// RUN: %check %s --entry padded %{qkv} --arg 330:range=0,1
// RUN: %check %s --entry padded %{qkv} --arg 330:range=-60,1
// RUN: %check %s --entry padded %{qkv} --arg 330:range=0,0

// Scores far below a mild fill make the hidden keys count. Far beyond 2^31, the largest still takes all the weight.
// RUN: %check %s --entry mild %{qkv}
// RUN: %check %s --entry mild --arg 200x32:range=32,32 --arg 330x32:range=-20,-12 --arg 330x32
// RUN: %check %s --entry causal --arg 200x32:range=-90000,90000 --arg 330x32:range=-90000,90000 --arg 330x32

// In bf16, a score is lost beside a fill that is added to it, though f32 would keep it.
// RUN: %check %s --entry added --arg 200x32:range=-4,4 --arg 330x32:range=-4,4 --arg 330x32
// RUN: %check %s --entry added_mildly %{qkv}
// RUN: %check %s --entry biased %{qkv} --arg 330:range=-9984,-9984
// RUN: %check %s --entry biased %{qkv} --arg 330

// A padded row weighs the keys before its window too, though the window's last tile reaches past the keys.
// RUN: %check %s --entry padded_rows --arg 330x32 --arg 330x32 --arg 330x32 --arg 330:range=0,3

// RUN: %check %s --entry near %{qkv}

// Few rows: the keys are split inside a cluster, and then for a second launch.
// RUN: %check %s --entry no_numbers --arg 2x32 --arg 0x32 --arg 0x32
// RUN: %check %s --entry uniform --arg 2x32 --arg 1100x32 --arg 1100x32
// RUN: %check %s --entry padded --arg 2x32 --arg 2500x32 --arg 2500x32 --arg 2500:range=-60,1

#q = affine_map<(i, j, d) -> (i, d)>
#k = affine_map<(i, j, d) -> (j, d)>
#s = affine_map<(i, j, d) -> (i, j)>
#all = affine_map<(i, j) -> (i, j)>
#key = affine_map<(i, j) -> (j)>
#row = affine_map<(i, j) -> (i)>
!q = tensor<?x32xbf16>
!k = tensor<?x32xbf16>
!s = tensor<?x?xf32>
!p = tensor<?x?xbf16>
!row = tensor<?xf32>
!o = tensor<?x32xf32>
!pad = tensor<?xi8>

func.func private @score(%q: !q, %k: !k) -> !s {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %q, %c0 : !q
  %keys = tensor.dim %k, %c0 : !k
  %none = arith.constant 0.0 : f32
  %zero = tensor.splat %none[%rows, %keys] : !s
  %s = linalg.contract indexing_maps = [#q, #k, #s] ins(%q, %k : !q, !k) outs(%zero : !s) -> !s
  return %s : !s
}

// Row i sees the keys from i + %first to i + %last.
func.func private @band(%s: !s, %first: index, %last: index, %fill: f32) -> !s {
  %masked = linalg.generic {indexing_maps = [#all], iterator_types = ["parallel", "parallel"]} outs(%s : !s) {
  ^bb0(%x: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %ahead = arith.subi %j, %i : index
    %is_old = arith.cmpi slt, %ahead, %first : index
    %is_new = arith.cmpi sgt, %ahead, %last : index
    %is_hidden = arith.ori %is_old, %is_new : i1
    %y = arith.select %is_hidden, %fill, %x : f32
    linalg.yield %y : f32
  } -> !s
  return %masked : !s
}

func.func private @pad(%s: !s, %is_token: !pad, %fill: f32) -> !s {
  %masked = linalg.generic {indexing_maps = [#key, #all], iterator_types = ["parallel", "parallel"]}
      ins(%is_token : !pad) outs(%s : !s) {
  ^bb0(%flag: i8, %x: f32):
    %zero = arith.constant 0 : i8
    %is_seen = arith.cmpi sgt, %flag, %zero : i8
    %y = arith.select %is_seen, %x, %fill : f32
    linalg.yield %y : f32
  } -> !s
  return %masked : !s
}

func.func private @softmax(%s: !s) -> !s {
  %p = linalg.softmax dimension(1) ins(%s : !s) outs(%s : !s) -> !s
  return %p : !s
}

func.func private @mix(%weights: !s, %v: !k) -> !o {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %weights, %c0 : !s
  %none = arith.constant 0.0 : f32
  %zero = tensor.splat %none[%rows] : !o
  %p = arith.truncf %weights : !s to !p
  %o = linalg.matmul ins(%p, %v : !p, !k) outs(%zero : !o) -> !o
  return %o : !o
}

func.func @causal(%q: !q, %k: !k, %v: !k) -> !o {
  %first = arith.constant -9999 : index
  %last = arith.constant 0 : index
  %fill = arith.constant 0xFF800000 : f32
  %s = call @score(%q, %k) : (!q, !k) -> !s
  %band = call @band(%s, %first, %last, %fill) : (!s, index, index, f32) -> !s
  %p = call @softmax(%band) : (!s) -> !s
  %o = call @mix(%p, %v) : (!s, !k) -> !o
  return %o : !o
}

// The first rows see no key.
func.func @no_numbers(%q: !q, %k: !k, %v: !k) -> !o {
  %first = arith.constant -100 : index
  %last = arith.constant -70 : index
  %fill = arith.constant 0xFF800000 : f32
  %s = call @score(%q, %k) : (!q, !k) -> !s
  %band = call @band(%s, %first, %last, %fill) : (!s, index, index, f32) -> !s
  %p = call @softmax(%band) : (!s) -> !s
  %o = call @mix(%p, %v) : (!s, !k) -> !o
  return %o : !o
}

func.func @zeros(%q: !q, %k: !k, %v: !k) -> !o {
  %first = arith.constant -100 : index
  %last = arith.constant -70 : index
  %fill = arith.constant 0xFF800000 : f32
  %s = call @score(%q, %k) : (!q, !k) -> !s
  %band = call @band(%s, %first, %last, %fill) : (!s, index, index, f32) -> !s
  %p = call @softmax(%band) : (!s) -> !s
  %zero = arith.constant 0.0 : f32
  %kept = call @band(%p, %first, %last, %zero) : (!s, index, index, f32) -> !s
  %o = call @mix(%kept, %v) : (!s, !k) -> !o
  return %o : !o
}

func.func @uniform(%q: !q, %k: !k, %v: !k) -> !o {
  %first = arith.constant -100 : index
  %last = arith.constant -70 : index
  %fill = arith.constant -3.0e38 : f32
  %s = call @score(%q, %k) : (!q, !k) -> !s
  %band = call @band(%s, %first, %last, %fill) : (!s, index, index, f32) -> !s
  %p = call @softmax(%band) : (!s) -> !s
  %o = call @mix(%p, %v) : (!s, !k) -> !o
  return %o : !o
}

func.func @padded(%q: !q, %k: !k, %v: !k, %is_token: !pad) -> !o {
  %first = arith.constant -40 : index
  %last = arith.constant 2000 : index
  %fill = arith.constant -3.0e38 : f32
  %s = call @score(%q, %k) : (!q, !k) -> !s
  %band = call @band(%s, %first, %last, %fill) : (!s, index, index, f32) -> !s
  %padded = call @pad(%band, %is_token, %fill) : (!s, !pad, f32) -> !s
  %p = call @softmax(%padded) : (!s) -> !s
  %o = call @mix(%p, %v) : (!s, !k) -> !o
  return %o : !o
}

func.func @mild(%q: !q, %k: !k, %v: !k) -> !o {
  %first = arith.constant -9999 : index
  %last = arith.constant 0 : index
  %fill = arith.constant -1.0e4 : f32
  %s = call @score(%q, %k) : (!q, !k) -> !s
  %band = call @band(%s, %first, %last, %fill) : (!s, index, index, f32) -> !s
  %p = call @softmax(%band) : (!s) -> !s
  %o = call @mix(%p, %v) : (!s, !k) -> !o
  return %o : !o
}

// The first rows see no key.
func.func private @add_fill(%q: !q, %k: !k, %v: !k, %fill: f32) -> !o {
  %c0 = arith.constant 0 : index
  %first = arith.constant -100 : index
  %last = arith.constant -70 : index
  %rows = tensor.dim %q, %c0 : !q
  %keys = tensor.dim %k, %c0 : !k
  %none = arith.constant 0.0 : f32
  %zero = tensor.splat %none[%rows, %keys] : !s
  %band = call @band(%zero, %first, %last, %fill) : (!s, index, index, f32) -> !s
  %bias = arith.truncf %band : !s to !p
  %wide = call @score(%q, %k) : (!q, !k) -> !s
  %s = arith.truncf %wide : !s to !p
  %sum = arith.addf %s, %bias : !p
  %masked = arith.extf %sum : !p to !s
  %p = call @softmax(%masked) : (!s) -> !s
  %o = call @mix(%p, %v) : (!s, !k) -> !o
  return %o : !o
}

func.func @added(%q: !q, %k: !k, %v: !k) -> !o {
  %fill = arith.constant -1.0e9 : f32
  %o = call @add_fill(%q, %k, %v, %fill) : (!q, !k, !k, f32) -> !o
  return %o : !o
}

func.func @added_mildly(%q: !q, %k: !k, %v: !k) -> !o {
  %fill = arith.constant -1.0e4 : f32
  %o = call @add_fill(%q, %k, %v, %fill) : (!q, !k, !k, f32) -> !o
  return %o : !o
}

// The keys past the last one pass this mask too.
func.func @last_key(%one: tensor<1x32xbf16>, %keys: tensor<16x32xbf16>, %values: tensor<16x32xbf16>) -> !o {
  %q = tensor.cast %one : tensor<1x32xbf16> to !q
  %k = tensor.cast %keys : tensor<16x32xbf16> to !k
  %v = tensor.cast %values : tensor<16x32xbf16> to !k
  %first = arith.constant 15 : index
  %last = arith.constant 9999 : index
  %fill = arith.constant 0xFF800000 : f32
  %s = call @score(%q, %k) : (!q, !k) -> !s
  %band = call @band(%s, %first, %last, %fill) : (!s, index, index, f32) -> !s
  %p = call @softmax(%band) : (!s) -> !s
  %o = call @mix(%p, %v) : (!s, !k) -> !o
  return %o : !o
}

func.func @biased(%q: !q, %k: !k, %v: !k, %bias: tensor<?xbf16>) -> !o {
  %wide = call @score(%q, %k) : (!q, !k) -> !s
  %s = arith.truncf %wide : !s to !p
  %spread = linalg.broadcast ins(%bias : tensor<?xbf16>) outs(%s : !p) dimensions = [0]
  %sum = arith.addf %s, %spread : !p
  %masked = arith.extf %sum : !p to !s
  %p = call @softmax(%masked) : (!s) -> !s
  %o = call @mix(%p, %v) : (!s, !k) -> !o
  return %o : !o
}

func.func @padded_rows(%q: !q, %k: !k, %v: !k, %is_token: !pad) -> !o {
  %first = arith.constant -31 : index
  %last = arith.constant 0 : index
  %fill = arith.constant -1.0e9 : f32
  %s = call @score(%q, %k) : (!q, !k) -> !s
  %band = call @band(%s, %first, %last, %fill) : (!s, index, index, f32) -> !s
  %padded = linalg.generic {indexing_maps = [#row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%is_token : !pad) outs(%band : !s) {
  ^bb0(%flag: i8, %x: f32):
    %zero = arith.constant 0 : i8
    %is_seen = arith.cmpi sgt, %flag, %zero : i8
    %y = arith.select %is_seen, %x, %fill : f32
    linalg.yield %y : f32
  } -> !s
  %p = call @softmax(%padded) : (!s) -> !s
  %o = call @mix(%p, %v) : (!s, !k) -> !o
  return %o : !o
}

func.func @near(%q: !q, %k: !k, %v: !k) -> !o {
  %reach = arith.constant 20 : i64
  %fill = arith.constant 0xFF800000 : f32
  %s = call @score(%q, %k) : (!q, !k) -> !s
  %band = linalg.generic {indexing_maps = [#all], iterator_types = ["parallel", "parallel"]} outs(%s : !s) {
  ^bb0(%x: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %ahead = arith.subi %j, %i : index
    %gap = arith.index_cast %ahead : index to i64
    %distance = math.absi %gap : i64
    %is_near = arith.cmpi sle, %distance, %reach : i64
    %y = arith.select %is_near, %x, %fill : f32
    linalg.yield %y : f32
  } -> !s
  %p = call @softmax(%band) : (!s) -> !s
  %o = call @mix(%p, %v) : (!s, !k) -> !o
  return %o : !o
}
