//===- PrepareModule.cpp - The options that hold for a whole module -------===//

#include "TileDialect/Conversion/TensorsToMemRefs/Passes.h"

#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/IR/Hints.h"
#include "TileDialect/IR/TileOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEPREPAREMODULE
#include "TileDialect/Conversion/TensorsToMemRefs/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

static LogicalResult nameEntry(ModuleOp module, StringRef name) {
  auto functions = llvm::filter_to_vector(
      module.getOps<func::FuncOp>(), [](func::FuncOp function) {
        return function.isPublic() && !function.isExternal();
      });
  if (functions.size() > 1)
    llvm::erase_if(functions, [](func::FuncOp other) {
      return other.getName() != "main";
    });
  if (functions.size() != 1)
    return emitError(module.getLoc())
           << "to name the entry '" << name
           << "', there must be one public function, or one called 'main'";
  SymbolTable symbols(module);
  if (Operation *other = symbols.lookup(name); other && other != functions[0])
    return emitError(other->getLoc()) << "this has the name '" << name
                                      << "' already; give the entry another";
  return symbols.rename(functions[0], name);
}

static void allowTf32(Operation *op) {
  if (auto gemm = dyn_cast<GemmOp>(op); gemm && gemm.getFactorType().isF32())
    gemm.setTf32(true);
  if (auto structured = dyn_cast<linalg::LinalgOp>(op);
      structured && structured.getNumReductionLoops())
    op->setAttr(kTf32Hint, UnitAttr::get(op->getContext()));
}

namespace {
struct PrepareModule : tiles::impl::TilePrepareModuleBase<PrepareModule> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!entryName.empty() && failed(nameEntry(module, entryName)))
      return signalPassFailure();
    auto functions = module.getOps<func::FuncOp>();
    bool hasTensors = llvm::any_of(functions, isTensorFunction);
    // Tensors have no calling convention.
    for (auto function : functions)
      if (hasTensors &&
          function.getFunctionType()
              .walk([](TensorType) { return WalkResult::interrupt(); })
              .wasInterrupted())
        function.setNoInline(false);
    OpPassManager passes(ModuleOp::getOperationName());
    // With no pipeline of its own, the inliner changes nothing but the calls.
    if (containsOp<func::CallOp>(module))
      passes.addPass(createInlinerPass({}, [](OpPassManager &) {}));
    // Front ends leave globals of their own dialects, which nothing uses.
    if (hasTensors)
      passes.addPass(createSymbolDCEPass());
    if (failed(runPipeline(passes, module)))
      return signalPassFailure();
    if (tf32)
      module.walk(allowTf32);
  }
};
} // namespace
