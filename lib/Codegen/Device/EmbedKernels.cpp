//===- EmbedKernels.cpp - Device code as a constant of the host -----------===//

#include "TileDialect/Codegen/DeviceCode.h"
#include "TileDialect/Conversion/Passes.h"
#include "TileDialect/Conversion/RuntimeABI.h"
#include "TileDialect/IR/TileDialect.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEEMBEDKERNELS
#include "TileDialect/Conversion/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

FailureOr<DeviceCode> tiles::emitDeviceCode(ModuleOp lowered) {
  FailureOr<std::string> ptx = emitPtx(lowered);
  if (failed(ptx))
    return failure();
  DeviceCode code{std::move(*ptx), ""};
  if (!hasPtxas())
    return code;
  FailureOr<std::string> cubin = assemblePtx(lowered, code.ptx, &code.uses);
  if (failed(cubin))
    return failure();
  code.cubin = std::move(*cubin);
  return code;
}

void tiles::embedDeviceCode(ModuleOp lowered, const DeviceCode &code) {
  int64_t capability = getTarget(lowered).capability;
  for (gpu::GPUModuleOp kernels : getKernelModules(lowered))
    kernels.erase();
  LLVM::GlobalOp declaration = findModuleDeclaration(lowered);
  if (!declaration)
    return;
  SymbolTable symbols(lowered);
  Location loc = declaration.getLoc();
  LLVM::GlobalOp ptx = addString(symbols, loc, "tile.ptx", code.ptx), cubin;
  if (!code.cubin.empty())
    cubin = addString(symbols, loc, "tile.cubin", code.cubin);
  declaration->removeAttr(TileDialect::kKernelsAttr);
  defineStructure(declaration, {int64_t{TILE_ABI_VERSION}, capability, ptx,
                                cubin, LLVM::GlobalOp()});
}

namespace {
struct EmbedKernels : tiles::impl::TileEmbedKernelsBase<EmbedKernels> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (getKernelModules(module).empty())
      return;
    WalkResult early = module.walk<WalkOrder::PreOrder>([](Operation *op) {
      if (!isa_and_present<TileDialect>(op->getDialect()))
        return WalkResult::advance();
      return WalkResult(op->emitOpError("is not lowered; run --tile-to-nvvm "
                                        "before --tile-embed-kernels"));
    });
    if (early.wasInterrupted())
      return signalPassFailure();
    FailureOr<DeviceCode> code = emitDeviceCode(module);
    if (failed(code))
      return signalPassFailure();
    embedDeviceCode(module, *code);
  }
};
} // namespace
