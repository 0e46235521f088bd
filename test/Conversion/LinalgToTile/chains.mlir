// RUN: tile-opt %s --tensors-to-tile --cse 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARKS --implicit-check-not=remark <%t
// RUN: tile-opt %s --tensors-to-tile=strict-math 2>/dev/null | FileCheck %s --check-prefix=STRICT
// STRICT-NOT: tile.gemm

#q = affine_map<(i, j, d) -> (i, d)>
#k = affine_map<(i, j, d) -> (j, d)>
#s = affine_map<(i, j, d) -> (i, j)>
#all = affine_map<(i, j) -> (i, j)>
#key = affine_map<(i, j) -> (j)>
#row = affine_map<(i, j) -> (i)>
!q = tensor<32768x128xbf16>
!k = tensor<32768x128xbf16>
!s = tensor<32768x32768xf32>
!p = tensor<32768x32768xbf16>
!row = tensor<32768xf32>
!o = tensor<32768x128xf32>
!pad = tensor<32768xi8>

func.func private @score(%q: !q, %k: !k) -> !s {
  %zero = arith.constant dense<0.0> : !s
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
  %zero = arith.constant dense<0.0> : !o
  %p = arith.truncf %weights : !s to !p
  %o = linalg.matmul ins(%p, %v : !p, !k) outs(%zero : !o) -> !o
  return %o : !o
}

// The loop ends at the tile's last row. The sum decays as the peak rises, and the weights go straight into the second gemm.
// CHECK-LABEL: func @causal(
// CHECK-NOT:   memref.alloc
// CHECK:       tile.launch (%[[M:.+]]) to (32768) step (128)
// CHECK:       %[[LAST:.+]] = arith.addi %[[M]], %c127
// CHECK:       %[[AFTER:.+]] = arith.addi %[[LAST]], %c1
// CHECK:       %[[END:.+]] = arith.minsi %[[AFTER]], %c32768
// CHECK:       tile.pipeline %{{.+}} = {{.*}} to %[[END]] step 128 iter_args(%[[ACC:[^ ]+]] =
// CHECK:       %[[S:.+]] = tile.gemm {{.*}} {transpose_b}
// CHECK:       %[[MASKED:.+]] = arith.select %{{.+}}, %[[S]], %
// CHECK:       %[[MOST:.+]] = tile.reduce max %[[MASKED]]
// CHECK:       arith.select %{{.+}}, %[[MOST]], %
// CHECK:       %[[DECAY:.+]] = math.exp2 {{.*}} : tensor<128xf32>
// CHECK:       %[[EXPONENT:.+]] = math.fma %[[MASKED]],
// CHECK:       %[[P:.+]] = math.exp2 %[[EXPONENT]]
// CHECK:       %[[DECAYS:.+]] = tile.broadcast %[[DECAY]]
// CHECK:       %[[OLD:.+]] = arith.mulf %[[ACC]], %[[DECAYS]]
// CHECK:       %[[WEIGHTS:.+]] = arith.truncf %[[P]]
// CHECK:       tile.gemm %[[WEIGHTS]], %{{.+}}, %[[OLD]]
// CHECK-NOT:   {{scf.for|tile.launch}}
func.func @causal(%q: !q, %k: !k, %v: !k) -> !o {
  %first = arith.constant -99999 : index
  %last = arith.constant 0 : index
  %fill = arith.constant -3.0e38 : f32
  %s = call @score(%q, %k) : (!q, !k) -> !s
  %band = call @band(%s, %first, %last, %fill) : (!s, index, index, f32) -> !s
  %p = call @softmax(%band) : (!s) -> !s
  %o = call @mix(%p, %v) : (!s, !k) -> !o
  return %o : !o
}

// Padding may hide all of a row. The loop is cut short only if a key that all the rows see is none.
// CHECK-LABEL: func @padded(
// CHECK:       %[[SAFE:.+]] = scf.if
// CHECK-COUNT-2: memref.load %arg3
// CHECK:       %[[END:.+]] = arith.select %[[SAFE]], %{{.+}}, %c32768
// CHECK:       tile.pipeline %{{.+}} = {{.*}} to %[[END]]
// CHECK-NOT:   scf.for
func.func @padded(%q: !q, %k: !k, %v: !k, %is_token: !pad) -> !o {
  %first = arith.constant -99999 : index
  %last = arith.constant 0 : index
  %fill = arith.constant -3.0e38 : f32
  %s = call @score(%q, %k) : (!q, !k) -> !s
  %band = call @band(%s, %first, %last, %fill) : (!s, index, index, f32) -> !s
  %padded = call @pad(%band, %is_token, %fill) : (!s, !pad, f32) -> !s
  %p = call @softmax(%padded) : (!s) -> !s
  %o = call @mix(%p, %v) : (!s, !k) -> !o
  return %o : !o
}

// Scores may be below this fill. If a row's peak is not well above it, a second loop takes the keys that were skipped.
// CHECK-LABEL: func @mild(
// CHECK:       tile.pipeline
// CHECK:       tile.reduce min
// CHECK:       %[[LOW:.+]] = arith.cmpf ole
// CHECK:       %[[COUNT:.+]] = arith.select %[[LOW]]
// CHECK:       scf.for %{{.+}} to %[[COUNT]]
func.func @mild(%q: !q, %k: !k, %v: !k) -> !o {
  %first = arith.constant -99999 : index
  %last = arith.constant 0 : index
  %fill = arith.constant -1.0e4 : f32
  %s = call @score(%q, %k) : (!q, !k) -> !s
  %band = call @band(%s, %first, %last, %fill) : (!s, index, index, f32) -> !s
  %p = call @softmax(%band) : (!s) -> !s
  %o = call @mix(%p, %v) : (!s, !k) -> !o
  return %o : !o
}

// CHECK-LABEL: func @also_returned(
// CHECK-COUNT-3: tile.launch
// REMARKS: remark: the results of an earlier product reach this one through memory, because other ops read them too
func.func @also_returned(%q: !q, %k: !k, %v: !k) -> (!o, !s) {
  %s = call @score(%q, %k) : (!q, !k) -> !s
  %p = call @softmax(%s) : (!s) -> !s
  %o = call @mix(%p, %v) : (!s, !k) -> !o
  return %o, %p : !o, !s
}

// CHECK-LABEL: func @no_algebra(
// CHECK-COUNT-3: tile.launch
// REMARKS: remark: {{.*}} because a reduction between the products cannot be taken a part at a time
func.func @no_algebra(%q: !q, %k: !k, %v: !k) -> !o {
  %s = call @score(%q, %k) : (!q, !k) -> !s
  %p = call @softmax(%s) : (!s) -> !s
  %bent = math.tanh %p : !s
  %o = call @mix(%bent, %v) : (!s, !k) -> !o
  return %o : !o
}
