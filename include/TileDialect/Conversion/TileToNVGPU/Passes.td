//===- Passes.td - From a scheduled kernel to a gpu.module ----------------===//

#ifndef TILEDIALECT_CONVERSION_TILETONVGPU_PASSES_TD
#define TILEDIALECT_CONVERSION_TILETONVGPU_PASSES_TD

include "mlir/Pass/PassBase.td"

defvar Tile_DeviceDialects = [
  "::mlir::arith::ArithDialect", "::mlir::gpu::GPUDialect",
  "::mlir::LLVM::LLVMDialect", "::mlir::memref::MemRefDialect",
  "::mlir::nvgpu::NVGPUDialect", "::mlir::NVVM::NVVMDialect",
  "::mlir::scf::SCFDialect", "::mlir::tiles::TileDialect",
  "::mlir::vector::VectorDialect"];

def TileLowerRings : Pass<"tile-lower-rings"> {
  let summary = "Lower rings, copies and barriers to nvgpu and nvvm";
  let description = [{
    A ring becomes a "full" and an "empty" mbarrier for each slot, and counters
    of slot and phase that each thread keeps. Copies become TMA instructions, with
    their tensor maps built on the host, or loops of `cp.async` or plain accesses.
    It is the last step of `--tile-lower-tma`, and leaves the kernel `lowered`.

    ```mlir
    nvgpu.mbarrier.try_wait.parity %empty[%slot], %phase, %ticks
    nvgpu.mbarrier.arrive.expect_tx %full[%slot], %bytes
    nvgpu.tma.async.load %map[%k, %m], %full[%slot] to %box
    ```
  }];
  let dependentDialects = Tile_DeviceDialects;
}

def TileScalarize : Pass<"tile-scalarize"> {
  let summary = "Rewrite register tiles as each thread's scalars";
  let description = [{
    Gemms become `nvvm.wgmma`, `nvvm.tcgen05` or `nvvm.mma.sync` ops, or plain
    multiply-adds. Loads and stores become vector accesses, reductions become
    shuffles, and roles become branches on the warp's index.
    No tile is left: the kernel is `distributed`.
  }];
  let dependentDialects = Tile_DeviceDialects;
}

def TileSinkLoads : Pass<"tile-sink-loads"> {
  let summary = "Load the inputs of an epilogue, or of mma.sync, as they are needed";
  let description = [{
    A whole tile of them would not fit in the registers that an accumulator
    leaves. So each load moves down to its first user, with the arithmetic between.
    In a kernel with `recompute`, long runs of shared loads go in batches too.
  }];
  let dependentDialects = Tile_DeviceDialects;
}

def TileOutlineKernels : Pass<"tile-outline-kernels", "::mlir::ModuleOp"> {
  let summary = "Move each kernel into a gpu.module, and launch it";
  let description = [{
    The host values that a kernel uses become its parameters. A memref is passed
    as those of its address, sizes and strides that the kernel needs. Kernels
    that come out equal share one function.
  }];
  let dependentDialects = Tile_DeviceDialects;
}

def TileFoldRepeats : Pass<"tile-fold-repeats", "::mlir::ModuleOp"> {
  let summary = "Keep one of the launches that a function repeats";
  let description = [{
    The layers of a model are alike, so only one of them need be compiled. Four
    or more launches become `tile.repeated` ops if they are equal, and use values
    that the host computes in the same way from memrefs of the same kind. Remarks
    and messages then name only the first. So nothing is folded if explanations
    have been asked for.
  }];
  let dependentDialects = ["::mlir::tiles::TileDialect"];
}

def TileUnfoldRepeats : Pass<"tile-unfold-repeats", "::mlir::ModuleOp"> {
  let summary = "Put the host code of a repeated launch in each of its places";
  let description = [{
    Runs after `tile-outline-kernels`, and leaves no `tile.repeated`.
  }];
}

#endif // TILEDIALECT_CONVERSION_TILETONVGPU_PASSES_TD
