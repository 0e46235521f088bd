//===- Passes.td - The passes around the outlined kernels -----------------===//

#ifndef TILEDIALECT_CONVERSION_PASSES_TD
#define TILEDIALECT_CONVERSION_PASSES_TD

include "mlir/Pass/PassBase.td"

def TilePlaceBuffers : Pass<"tile-place-buffers", "::mlir::ModuleOp"> {
  let summary = "Finds the memrefs that are device memory";
  let description = [{
    Runs while there are still `tile.launch` ops. A memref is device
    memory if it reaches a launch through views, control flow or calls. So is
    one that is copied to or from device memory, or that a launching function
    only fills or copies, unless the host touches its elements.

    On device memory, `memref.alloc`, `memref.dealloc`, `memref.copy`,
    `linalg.copy` and `linalg.fill` become ops that are ordered on the stream,
    and a constant `memref.global` gets a copy there. A copy or fill within
    device memory becomes a `tile.launch` unless its types show that one call of
    the driver can do it. An op of the `gpu` dialect, which has a stream of its
    own, is preceded by a `tile.synchronize`. Any other access by the host is an
    error. In a function that launches and touches no host memory, a failed
    `cf.assert` becomes the call's status.

    Each public function that launches gets a `tile.signature`, from which its
    C entry is made once its types are gone.
  }];
  let options = [
    Option<"wholeProgram", "whole-program", "bool", "false",
           "Treat the functions that do not launch like those that do">,
    Option<"arch", "arch", "std::string", "\"sm_90a\"",
           "The target GPU: sm_90a, sm_80, sm_100a or sm_120a">,
    Option<"sms", "sms", "int64_t", "0",
           "The SMs to plan for; 0 for the target's own">];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::math::MathDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect", "::mlir::tensor::TensorDialect",
    "::mlir::tiles::TileDialect"];
}

def TilePrepareKernels : Pass<"tile-prepare-kernels", "::mlir::ModuleOp"> {
  let summary = "Makes outlined kernels fit for upstream's conversions";
  let description = [{
    Works on each `gpu.module` that is marked `tile.kernels`, and no other. Each
    kernel becomes an `llvm.func` with a name that PTX allows, and its tensor
    maps become grid-constant parameters. Its body stays in `nvgpu`, `nvvm`,
    `arith`, `scf` and the like, except where upstream would go wrong.

    `math` ops become calls of libdevice. With `fastmath<afn>`, on `f32` or
    narrower, `exp`, `exp2`, `log`, `log2`, `log10`, `sin`, `cos`, `tanh`, `sqrt`,
    `rsqrt` and `arith.divf` become approximate instructions instead. A multiply
    and an add fuse only under `fastmath<contract>`. Conversion to fp8 rounds to
    nearest even and saturates to the largest finite value, and NaN stays NaN.

    An op that upstream turns into inline assembly is preceded by an empty one
    that clobbers memory, so that LLVM moves no access past it. A module with
    wgmma gets a target of PTX 8.3, since upstream's code for earlier ones makes
    ptxas add waits.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::LLVM::LLVMDialect",
    "::mlir::math::MathDialect", "::mlir::NVVM::NVVMDialect",
    "::mlir::scf::SCFDialect", "::mlir::ub::UBDialect",
    "::mlir::vector::VectorDialect"];
}

def TileLowerKernels : Pass<"tile-lower-kernels", "::mlir::ModuleOp"> {
  let summary = "Converts outlined kernels to the LLVM and NVVM dialects";
  let description = [{
    Converts each `gpu.module` that is marked `tile.kernels`, and no other, and
    makes its shared memory dynamic. It gives signatures and arithmetic the
    forms that `tile-prepare-kernels` does, whether or not that has run.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::LLVM::LLVMDialect", "::mlir::math::MathDialect",
    "::mlir::memref::MemRefDialect", "::mlir::NVVM::NVVMDialect",
    "::mlir::scf::SCFDialect", "::mlir::ub::UBDialect",
    "::mlir::vector::VectorDialect"];
}

def TilePlanWorkspace : Pass<"tile-plan-workspace", "::mlir::ModuleOp"> {
  let summary = "Puts a function's temporaries in one workspace";
  let description = [{
    Runs after `tile-place-buffers`. Device allocations that their own block
    frees, and whose sizes follow from the function's arguments, become parts of
    one block that the runtime keeps from call to call. Those whose lifetimes do
    not meet share bytes. Each other allocation gets a remark.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::tiles::TileDialect"];
}

def TileCallRuntime : Pass<"tile-call-runtime", "::mlir::ModuleOp"> {
  let summary = "Replaces the host's tile ops with calls of the runtime";
  let description = [{
    Runs after `tile-prepare-kernels` or `tile-lower-kernels`, and leaves no tile
    op. The launches refer to a global that is only declared, until
    `tile-embed-kernels` defines it.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::LLVM::LLVMDialect",
    "::mlir::memref::MemRefDialect"];
}

def TileLowerHost : Pass<"tile-lower-host", "::mlir::ModuleOp"> {
  let summary = "Converts the functions that launch to the LLVM dialect";
  let description = [{
    Converts each function that calls the runtime, unless that would affect
    other code: it must have no caller, no callee, and only scalar ops and views.
    Upstream's conversions to LLVM take whatever is left. Every function's
    arguments lose their `tile.name` and `tile.bounds`.
  }];
  let options = [
    Option<"wholeProgram", "whole-program", "bool", "false",
           "Convert every function, and refuse what cannot be converted">];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::cf::ControlFlowDialect", "::mlir::linalg::LinalgDialect",
    "::mlir::LLVM::LLVMDialect", "::mlir::math::MathDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect",
    "::mlir::ub::UBDialect", "::mlir::vector::VectorDialect"];
}

def TileEmbedKernels : Pass<"tile-embed-kernels", "::mlir::ModuleOp"> {
  let summary = "Compiles the lowered kernels into a constant of the host code";
  let description = [{
    Runs after `tile-to-nvvm`. Replaces our `gpu.module`s with their PTX, and
    with their cubin too if ptxas is there. `mlir-runner` can then run the
    module, given `--shared-libs=libTileRuntime.so`.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

#endif // TILEDIALECT_CONVERSION_PASSES_TD
