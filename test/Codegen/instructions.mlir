// None of these needs the toolkit.
// RUN: %no_toolkit tile-compile %s | grep -v '\.loc' | FileCheck %s
// RUN: %if ptxas %{ tile-compile %s -o %t.cubin %}

gpu.module @kernels attributes {tile.kernels} {
  // CHECK-LABEL: .entry approximate_kernel
  // CHECK:       ex2.approx.ftz.f32 %[[A:.+]], %
  // CHECK:       lg2.approx.ftz.f32 %[[B:.+]], %[[A]];
  // CHECK-NEXT:  tanh.approx.f32 %[[C:.+]], %[[B]];
  // CHECK-NEXT:  rsqrt.approx.ftz.f32 %[[D:.+]], %[[C]];
  // CHECK-NEXT:  sqrt.approx.ftz.f32 %[[E:.+]], %[[D]];
  // CHECK-NEXT:  div.approx.ftz.f32 %[[F:.+]], %[[E]], %[[A]];
  // CHECK-NEXT:  rcp.approx.ftz.f32 %[[G:.+]], %[[F]];
  // CHECK-NEXT:  mul.rn.f32 %[[H:.+]], %[[G]], 0f3FB8AA3B;
  // CHECK-NEXT:  ex2.approx.ftz.f32 %{{.+}}, %[[H]];
  gpu.func @approximate(%x: f32, %out: !llvm.ptr<1>) kernel {
    %one = arith.constant 1.0 : f32
    %a = math.exp2 %x fastmath<afn> : f32
    %b = math.log2 %a fastmath<afn> : f32
    %c = math.tanh %b fastmath<afn> : f32
    %d = math.rsqrt %c fastmath<afn> : f32
    %e = math.sqrt %d fastmath<afn> : f32
    %f = arith.divf %e, %a fastmath<afn> : f32
    %g = arith.divf %one, %f fastmath<afn> : f32
    %h = math.exp %g fastmath<afn> : f32
    llvm.store %h, %out : f32, !llvm.ptr<1>
    gpu.return
  }

  // CHECK-LABEL: .entry exact_kernel
  // CHECK:       sqrt.rn.f32 %[[ROOT:.+]], %
  // CHECK:       rcp.rn.f32 %[[A:.+]], %[[ROOT]];
  // CHECK:       mul.rn.f32 %[[B:.+]], %[[A]], %[[A]];
  // CHECK:       add.rn.f32 %[[C:.+]], %{{.+}}, %[[B]];
  // CHECK:       fma.rn.f32 %{{.+}}, %[[C]], %[[C]],
  gpu.func @exact(%x: f32, %out: !llvm.ptr<1>) kernel {
    %a = math.rsqrt %x : f32
    %b = arith.mulf %a, %a : f32
    %c = arith.addf %x, %b : f32
    %d = arith.mulf %c, %c fastmath<contract> : f32
    %e = arith.addf %d, %x fastmath<contract> : f32
    llvm.store %e, %out : f32, !llvm.ptr<1>
    gpu.return
  }

  // The instructions take the high half first.
  // CHECK-LABEL: .entry pairs_kernel
  // CHECK-DAG:   ld.param.b32 %[[LOW:.+]], [pairs_kernel_param_0];
  // CHECK-DAG:   ld.param.b32 %[[HIGH:.+]], [pairs_kernel_param_1];
  // CHECK:       cvt.rn.bf16x2.f32 %{{.+}}, %[[HIGH]], %[[LOW]];
  // CHECK:       cvt.rn.satfinite.e4m3x2.f32 %[[BYTES:.+]], %[[HIGH]], %[[LOW]];
  // CHECK:       cvt.rn.f16x2.e4m3x2 %{{.+}}, %[[BYTES]];
  gpu.func @pairs(%low: f32, %high: f32, %out: !llvm.ptr<1>) kernel {
    %pair = vector.from_elements %low, %high : vector<2xf32>
    %a = arith.truncf %pair : vector<2xf32> to vector<2xbf16>
    llvm.store volatile %a, %out : vector<2xbf16>, !llvm.ptr<1>
    %b = arith.truncf %pair : vector<2xf32> to vector<2xf8E4M3FN>
    %c = arith.extf %b : vector<2xf8E4M3FN> to vector<2xf16>
    llvm.store volatile %c, %out : vector<2xf16>, !llvm.ptr<1>
    gpu.return
  }

  // The load stays before the assembly, though only one branch uses it.
  // CHECK-LABEL: .entry pinned_kernel
  // CHECK:       ld.shared.b32 %{{.+}}, [%r{{[0-9]+}}];
  // CHECK:       bar.sync 1;
  gpu.func @pinned(%shared: !llvm.ptr<3>, %keep: i1, %out: !llvm.ptr<1>) kernel {
    %x = llvm.load %shared : !llvm.ptr<3> -> i32
    llvm.inline_asm has_side_effects "bar.sync 1;", "" : () -> ()
    scf.if %keep {
      llvm.store %x, %out : i32, !llvm.ptr<1>
    }
    gpu.return
  }
}
