// f16 has a short range. So weights go to the tensor cores before they are normalised only if nothing else scales them.
// RUN: tile-opt %s --tensors-to-tile=explain 2>&1 >/dev/null | FileCheck %s
// DEFINE: %{qkv} = --arg _:range=-3,3 --arg _:range=-3,3 --arg _
// RUN: %check %s --entry plain %{qkv}
// RUN: %check %s --entry enlarged %{qkv}
// RUN: %check %s --entry renormalised %{qkv}

#q = affine_map<(i, j, d) -> (i, d)>
#k = affine_map<(i, j, d) -> (j, d)>
#s = affine_map<(i, j, d) -> (i, j)>
#all = affine_map<(i, j) -> (i, j)>
!x = tensor<1024x8xf16>
!s = tensor<1024x1024xf32>
!p = tensor<1024x1024xf16>
!o = tensor<1024x8xf32>
!row = tensor<1024xf32>

func.func private @weigh(%q: !x, %k: !x) -> !s {
  %zero = arith.constant dense<0.0> : !s
  %s = linalg.contract indexing_maps = [#q, #k, #s] ins(%q, %k : !x, !x) outs(%zero : !s) -> !s
  %p = linalg.softmax dimension(1) ins(%s : !s) outs(%s : !s) -> !s
  return %p : !s
}

func.func @plain(%q: !x, %k: !x, %v: !x) -> !o {
  %zero = arith.constant dense<0.0> : !o
  %weights = call @weigh(%q, %k) : (!x, !x) -> !s
  %p = arith.truncf %weights : !s to !p
  // CHECK: :[[#@LINE+1]]:{{.*}} stay in registers
  %o = linalg.matmul ins(%p, %v : !p, !x) outs(%zero : !o) -> !o
  return %o : !o
}

func.func @enlarged(%q: !x, %k: !x, %v: !x) -> !o {
  %zero = arith.constant dense<0.0> : !o
  %factor = arith.constant dense<2000.0> : !s
  %weights = call @weigh(%q, %k) : (!x, !x) -> !s
  %large = arith.mulf %weights, %factor : !s
  %p = arith.truncf %large : !s to !p
  // CHECK: :[[#@LINE+1]]:{{.*}} through memory, because f16 may lack the range for the weights before they are normalised
  %o = linalg.matmul ins(%p, %v : !p, !x) outs(%zero : !o) -> !o
  return %o : !o
}

// The first rows keep only weights that are far below their largest.
func.func @renormalised(%q: !x, %k: !x, %v: !x) -> !o {
  %zero = arith.constant dense<0.0> : !o
  %none = arith.constant dense<0.0> : !row
  %weights = call @weigh(%q, %k) : (!x, !x) -> !s
  %kept = linalg.generic {indexing_maps = [#all], iterator_types = ["parallel", "parallel"]} outs(%weights : !s) {
  ^bb0(%x: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %is_seen = arith.cmpi sle, %j, %i : index
    %nothing = arith.constant 0.0 : f32
    %y = arith.select %is_seen, %x, %nothing : f32
    linalg.yield %y : f32
  } -> !s
  %sum = linalg.reduce {arith.addf} ins(%kept : !s) outs(%none : !row) dimensions = [1]
  %spread = linalg.broadcast ins(%sum : !row) outs(%kept : !s) dimensions = [1]
  %shares = arith.divf %kept, %spread : !s
  %p = arith.truncf %shares : !s to !p
  // CHECK: :[[#@LINE+1]]:{{.*}} through memory, because f16 may lack the range
  %o = linalg.matmul ins(%p, %v : !p, !x) outs(%zero : !o) -> !o
  return %o : !o
}
