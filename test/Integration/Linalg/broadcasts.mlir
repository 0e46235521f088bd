// A dynamic size that a call may broadcast costs no copy. The host checks that it is 1 or large enough.
// RUN: tile-opt %s --tensors-to-tile | FileCheck %s
// DEFINE: %{rest} = --arg _ --arg 70
// RUN: %check %s --integers --arg 70x64 %{rest}
// RUN: %check %s --integers --arg 1x64 %{rest}
// RUN: %check %s --integers --arg 90x64 %{rest}
// RUN: not tile-run %s --device sim --arg 69x64 %{rest} 2>&1 | FileCheck %s --check-prefix=SHORT

// CHECK-NOT: memref.alloc
// CHECK:     tile.gemm
// CHECK-NOT: memref.alloc

!keys = tensor<?x64xbf16>
!turned = tensor<64x?xbf16>
!scores = tensor<128x?xf32>

func.func @main(%k: !keys {tile.bounds = [{dim = 0, max = 90}]}, %q: tensor<128x64xbf16>,
                %like: tensor<?xf32> {tile.bounds = [{dim = 0, min = 70, max = 70}]}) -> !scores {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = arith.constant 0.0 : f32
  %given = tensor.dim %k, %c0 : !keys
  %wanted = tensor.dim %like, %c0 : tensor<?xf32>
  %narrow = tensor.empty(%given) : !turned
  %turned = linalg.transpose ins(%k : !keys) outs(%narrow : !turned) permutation = [1, 0]
  %wide = tensor.empty(%wanted) : !turned
  // SHORT: the sizes do not agree in the 'linalg.generic' at line [[#@LINE+1]]
  %spread = linalg.generic {indexing_maps = [affine_map<(d, j) -> (d, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%wide : !turned) {
  ^bb0(%unused: bf16):
    %d = linalg.index 0 : index
    %j = linalg.index 1 : index
    %is_one = arith.cmpi eq, %given, %c1 : index
    %place = arith.select %is_one, %c0, %j : index
    %x = tensor.extract %turned[%d, %place] : !turned
    linalg.yield %x : bf16
  } -> !turned
  %zero = tensor.splat %none[%wanted] : !scores
  %s = linalg.matmul ins(%q, %spread : tensor<128x64xbf16>, !turned) outs(%zero : !scores) -> !scores
  return %s : !scores
}
