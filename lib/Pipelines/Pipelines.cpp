//===- Pipelines.cpp - The compiler's pipelines ---------------------------===//

#include "TileDialect/Pipelines/Pipelines.h"

#include "Phases.h"
#include "TileDialect/Conversion/LinalgToTile/Passes.h"
#include "TileDialect/Conversion/Passes.h"
#include "TileDialect/Conversion/TensorsToMemRefs/Passes.h"
#include "TileDialect/Conversion/TileToNVGPU/Passes.h"
#include "TileDialect/IR/TileDialect.h"
#include "TileDialect/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace mlir::tiles;

namespace {
/// A pipeline's builder has no module to put the attribute on.
struct AskForRemarks : PassWrapper<AskForRemarks, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(AskForRemarks)

  void runOnOperation() override {
    getOperation()->setAttr(TileDialect::kExplainAttr,
                            UnitAttr::get(&getContext()));
  }
};
} // namespace

static std::unique_ptr<Pass> createSpecialize(ArrayRef<std::string> defines) {
  return createTileSpecialize({SmallVector<std::string>(defines)});
}

void tiles::buildTensorsToTilePipeline(OpPassManager &passes,
                                       const TensorsToTileOptions &options) {
  if (options.explain)
    passes.addPass(std::make_unique<AskForRemarks>());
  // A schedule's attributes need the launches that linalg becomes.
  SmallVector<std::string> parameters, schedule;
  for (const std::string &define : options.defines)
    (StringRef(define).starts_with(kSchedulePrefix) ? schedule : parameters)
        .push_back(define);
  passes.addPass(createSpecialize(parameters));
  passes.addPass(createTileExpandScans());
  passes.addPass(createTilePrepareModule({options.entryName, options.tf32,
                                          options.tf32x3, options.assumeAligned,
                                          llvm::to_vector(options.bounds)}));
  passes.addPass(createTileBufferize());
  LinalgToTileOptions planning;
  planning.arch = options.arch;
  planning.sms = options.sms;
  planning.strictMath = options.strictMath;
  passes.addPass(createLinalgToTile(planning));
  if (!schedule.empty())
    passes.addPass(createSpecialize(schedule));
}

/// The passes that may change a function's signature, its launches or its
/// buffers.
static void buildPrepareProgram(OpPassManager &passes,
                                const PipelineOptions &options) {
  if (options.explain)
    passes.addPass(std::make_unique<AskForRemarks>());
  passes.addPass(createSpecialize(options.defines));
  passes.addPass(createTileEncodeTypes());
  passes.addPass(createTileCutLaunches({options.arch}));
}

static void buildKernels(OpPassManager &passes,
                         const PipelineOptions &options) {
  passes.addPass(createTileBuildKernels({options.arch, options.sms}));
  passes.addPass(createTileExpandSplits());
  passes.addPass(createTileExpandSlices());
  passes.addPass(createTileRepairGemms());
  passes.addPass(createTileFormCopies());
  passes.addPass(createTileFoldSums());
  passes.addPass(createTileSkipMasks());
  passes.addPass(createTileChooseThreads());
}

void tiles::buildFormKernels(OpPassManager &passes,
                             const PipelineOptions &options) {
  buildPrepareProgram(passes, options);
  buildKernels(passes, options);
}

void tiles::buildInferLayouts(OpPassManager &passes) {
  passes.addPass(createTileSkipScales());
  passes.addPass(createTileSplitGemms());
  passes.addPass(createTileAssignLayouts());
  passes.addPass(createTileDeferSums());
  passes.addPass(createTileConvertLayouts());
  passes.addPass(createTileCacheLoads());
}

void tiles::buildPlanCopies(OpPassManager &passes) {
  passes.addPass(createTileChooseCopies());
  passes.addPass(createTileStageStores());
  passes.addPass(createTileFormClusters());
}

void tiles::buildSpecializeWarps(OpPassManager &passes) {
  passes.addPass(createTileAssignRoles());
}

void tiles::buildScheduleLoops(OpPassManager &passes) {
  passes.addPass(createTileStartGemms());
  passes.addPass(createTileSplitBarriers());
  passes.addPass(createTilePlanSchedules());
  passes.addPass(createTileExpandSchedules());
  passes.addPass(createTileHoldAwaits());
}

void tiles::buildDistribute(OpPassManager &passes) {
  passes.addPass(createTileScalarize());
  passes.addPass(createTileSinkLoads());
}

static void buildLowerLaunches(OpPassManager &passes,
                               const PipelineOptions &options) {
  buildKernels(passes, options);
  passes.addPass(createTileExpandGemms());
  buildInferLayouts(passes);
  passes.addPass(createTileFormRings());
  buildPlanCopies(passes);
  buildSpecializeWarps(passes);
  buildScheduleLoops(passes);
  passes.addPass(createTileAllocateShared());
  passes.addPass(createTileInsertSync());
  passes.addPass(createTileMapGrid());
  passes.addPass(createTileLowerRings());
}

void tiles::buildTileLowerTmaPipeline(OpPassManager &passes,
                                      const PipelineOptions &options) {
  buildPrepareProgram(passes, options);
  passes.addPass(createTilePlaceBuffers(
      {/*wholeProgram=*/false, options.arch, options.sms}));
  buildLowerLaunches(passes, options);
}

static void buildWholePipeline(OpPassManager &passes,
                               const PipelineOptions &options,
                               std::unique_ptr<Pass> finishKernels) {
  buildPrepareProgram(passes, options);
  passes.addPass(createTilePlaceBuffers(
      {/*wholeProgram=*/false, options.arch, options.sms}));
  passes.addPass(createTileFoldRepeats());
  buildLowerLaunches(passes, options);
  buildDistribute(passes);
  passes.addPass(createTileOutlineKernels());
  passes.addPass(createTileUnfoldRepeats());
  passes.addPass(std::move(finishKernels));
  passes.addPass(createTilePlanWorkspace());
  passes.addPass(createTileCallRuntime());
  passes.addPass(createTileLowerHost());
}

void tiles::buildTileToNVGPUPipeline(OpPassManager &passes,
                                     const PipelineOptions &options) {
  buildWholePipeline(passes, options, createTilePrepareKernels());
}

void tiles::buildTileToNVVMPipeline(OpPassManager &passes,
                                    const PipelineOptions &options) {
  buildWholePipeline(passes, options, createTileLowerKernels());
}
