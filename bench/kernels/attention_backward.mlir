// Attention backward, FA3 style: head size 128, 128 keys by 64 queries.
tile.param @causal = false

!g = memref<?x?x128xbf16>
!g32 = memref<?x?x128xf32>
!rows = memref<?x?xf32>
!kv = !tile.shared<128x128xbf16>
!q = !tile.shared<64x128xbf16>
!r = !tile.shared<64xf32>
!dss = !tile.shared<128x64xbf16>
!s = tensor<128x64xf32>
!s16 = tensor<128x64xbf16>
!i = tensor<128x64xi32>
!b = tensor<128x64xi1>
!acc = tensor<128x128xf32>
!acc16 = tensor<128x128xbf16>
!dq = tensor<64x128xf32>
!row = tensor<64xf32>
!t = tensor<64x128xf32>
!t16 = tensor<64x128xbf16>

func.func @bwd(%Q: !g, %K: !g, %V: !g, %O: !g, %dO: !g, %LSE: !rows, %dQ: !g, %dK: !g, %dV: !g,
               %Acc: !g32, %Delta: !rows, %Lse2: !rows, %sm_scale: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %bn = arith.constant 128 : index
  %log2e = arith.constant 1.44269504 : f32
  %scale = arith.mulf %sm_scale, %log2e : f32
  %H = memref.dim %Q, %c0 : !g
  %L = memref.dim %Q, %c1 : !g
  tile.launch (%h, %m) to (%H, %L) step (1, 64) {
    %o16 = tile.load %O[%h, %m, 0] : !g to !t16
    %g16 = tile.load %dO[%h, %m, 0] : !g to !t16
    %o = arith.extf %o16 : !t16 to !t
    %g = arith.extf %g16 : !t16 to !t
    %og = arith.mulf %o, %g : !t
    %d = tile.reduce add %og dim 1 : !t to tensor<64xf32>
    tile.store %d, %Delta[%h, %m] : tensor<64xf32> to !rows
    %l = tile.load %LSE[%h, %m] : !rows to tensor<64xf32>
    %e = tensor.splat %log2e : tensor<64xf32>
    %l2 = arith.mulf %l, %e : tensor<64xf32>
    tile.store %l2, %Lse2[%h, %m] : tensor<64xf32> to !rows
    %z = arith.constant dense<0.0> : !t
    tile.store %z, %Acc[%h, %m, 0] : !t to !g32
  }
  tile.launch (%h, %n) to (%H, %L) step (1, 128)  {
    %k = tile.alloc : !kv
    %v = tile.alloc : !kv
    %q = tile.alloc : !q
    %do = tile.alloc : !q
    %lse = tile.alloc : !r
    %delta = tile.alloc : !r
    %dss = tile.alloc : !dss
    %zs = arith.constant dense<0.0> : !s
    %za = arith.constant dense<0.0> : !acc
    %zq = arith.constant dense<0.0> : !dq
    %sc = tensor.splat %scale : !s
    tile.copy %K[%h, %n, 0], %k : !g to !kv
    tile.copy %V[%h, %n, 0], %v : !g to !kv
    %causal = tile.constant causal : i1
    %first = arith.select %causal, %n, %c0 : index
    %r:2 = tile.pipeline %m = %first to %L step 64 iter_args(%dk = %za, %dv = %za) -> (!acc, !acc) {
      tile.copy %Q[%h, %m, 0], %q : !g to !q
      tile.copy %Lse2[%h, %m], %lse : !rows to !r
      tile.copy %dO[%h, %m, 0], %do : !g to !q
      tile.copy %Delta[%h, %m], %delta : !rows to !r
      %st = tile.gemm %k, %q, %zs {transpose_b} : !kv, !q -> !s
      %dpt = tile.gemm %v, %do, %zs {transpose_b} : !kv, !q -> !s
      %l = tile.load %lse : !r to !row
      %ls = tile.broadcast %l dim 0 : !row to !s
      %t = arith.mulf %st, %sc fastmath<contract> : !s
      %e = arith.subf %t, %ls fastmath<contract> : !s
      %all = math.exp2 %e fastmath<afn> : !s
      %gap = arith.subi %m, %n : index
      %near = arith.cmpi slt, %gap, %bn : index
      %edge = arith.andi %near, %causal : i1
      %p = scf.if %edge -> !s {
        %g32 = arith.index_cast %gap : index to i32
        %gs = tensor.splat %g32 : !i
        %key = tile.iota dim 0 : !i
        %qi = tile.iota dim 1 : !i
        %lim = arith.addi %qi, %gs : !i
        %ok = arith.cmpi sle, %key, %lim : !i
        %x = arith.select %ok, %all, %zs : !b, !s
        scf.yield %x : !s
      } else {
        scf.yield %all : !s
      }
      %d = tile.load %delta : !r to !row
      %dd = tile.broadcast %d dim 0 : !row to !s
      %diff = arith.subf %dpt, %dd : !s
      %ds = arith.mulf %p, %diff : !s
      %p16 = arith.truncf %p : !s to !s16
      %ds16 = arith.truncf %ds : !s to !s16
      tile.store %ds16, %dss : !s16 to !dss
      %ndv = tile.gemm %p16, %do, %dv : !s16, !q -> !acc
      %dq = tile.gemm %dss, %k, %zq {transpose_a} : !dss, !kv -> !dq
      %ndk = tile.gemm %ds16, %q, %dk : !s16, !q -> !acc
      tile.store %dq, %Acc[%h, %m, 0] {add} : !dq to !g32
      tile.yield %ndk, %ndv : !acc, !acc
    }
    %sms = tensor.splat %sm_scale : !acc
    %dks = arith.mulf %r#0, %sms : !acc
    %dk16 = arith.truncf %dks : !acc to !acc16
    %dv16 = arith.truncf %r#1 : !acc to !acc16
    tile.store %dk16, %dK[%h, %n, 0] : !acc16 to !g
    tile.store %dv16, %dV[%h, %n, 0] : !acc16 to !g
  }
  tile.launch (%h, %m) to (%H, %L) step (1, 64) {
    %a = tile.load %Acc[%h, %m, 0] : !g32 to !t
    %s = tensor.splat %sm_scale : !t
    %x = arith.mulf %a, %s : !t
    %y = arith.truncf %x : !t to !t16
    tile.store %y, %dQ[%h, %m, 0] : !t16 to !g
  }
  return
}
