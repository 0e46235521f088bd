//===- Pipelines.cpp - The compiler as two pipelines ----------------------===//

#include "TileDialect/Pipelines/Pipelines.h"

#include "TileDialect/Conversion/Passes.h"
#include "TileDialect/Conversion/RuntimeABI.h"
#include "TileDialect/Conversion/TileToNVGPU/Passes.h"
#include "TileDialect/IR/TileDialect.h"
#include "TileDialect/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace mlir::tiles;

namespace {
/// Applies a pipeline's options, which its builder has no module to do on.
struct Configure : PassWrapper<Configure, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Configure)

  explicit Configure(const PipelineOptions &options)
      : arch(options.arch), explain(options.explain) {}

  void runOnOperation() override {
    if (arch != kHopperArch) {
      emitError(UnknownLoc::get(&getContext()))
          << "cannot compile for '" << arch << "'; use " << kHopperArch;
      return signalPassFailure();
    }
    if (explain)
      getOperation()->setAttr(TileDialect::kExplainAttr,
                              UnitAttr::get(&getContext()));
  }

  std::string arch;
  bool explain;
};
} // namespace

void tiles::buildTileLowerTmaPipeline(OpPassManager &passes,
                                      const PipelineOptions &options) {
  passes.addPass(std::make_unique<Configure>(options));
  passes.addPass(createTilePlaceBuffers());
  passes.addPass(createTileFormKernels());
  passes.addPass(createTileExpandGemms());
  passes.addPass(createTileInferLayouts());
  passes.addPass(createTileFormRings());
  passes.addPass(createTilePlanCopies());
  passes.addPass(createTileSpecializeWarps());
  passes.addPass(createTileRunAhead());
  passes.addPass(createTileScheduleLoops());
  passes.addPass(createTilePlaceWaits());
  passes.addPass(createTileAllocateShared());
  passes.addPass(createTileInsertSync());
  passes.addPass(createTileMapGrid());
  passes.addPass(createTileLowerRings());
}

void tiles::buildTileToNVVMPipeline(OpPassManager &passes,
                                    const PipelineOptions &options) {
  buildTileLowerTmaPipeline(passes, options);
  passes.addPass(createTileDistribute());
  passes.addPass(createTileOutlineKernels());
  passes.addPass(createTileLowerKernels());
  passes.addPass(createTileCallRuntime());
  passes.addPass(createTileLowerHost());
}
