//===- Phases.h - Passes that go by one name ------------------------------===//

#ifndef TILEDIALECT_LIB_PIPELINES_PHASES_H
#define TILEDIALECT_LIB_PIPELINES_PHASES_H

#include "TileDialect/Pipelines/Pipelines.h"

namespace mlir::tiles {

/// Each is the pipeline `--tile-` and its name. A few passes are a phase by
/// themselves.
void buildFormKernels(OpPassManager &passes, const PipelineOptions &options);
void buildInferLayouts(OpPassManager &passes);
void buildPlanCopies(OpPassManager &passes);
void buildSpecializeWarps(OpPassManager &passes);
void buildScheduleLoops(OpPassManager &passes);
void buildDistribute(OpPassManager &passes);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_PIPELINES_PHASES_H
