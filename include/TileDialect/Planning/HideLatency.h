//===- HideLatency.h - Moving single steps of a schedule up ---------------===//

#ifndef TILEDIALECT_PLANNING_HIDELATENCY_H
#define TILEDIALECT_PLANNING_HIDELATENCY_H

#include "TileDialect/Planning/Registers.h"
#include "TileDialect/Planning/Timeline.h"

namespace mlir::tiles {

/// Gemms that read both operands from shared memory leave a load hundreds of
/// clocks to wait. So a vector is loaded before them, if `most` registers
/// allow.
void hoistVectorLoads(Schedule &schedule, const DependenceGraph &graph,
                      RegisterModel &model, int64_t most);

/// Vector work that far outlasts the gemm beside it, or has its sum to rescale,
/// need not all come before the await. That moves up to a reduction, so that
/// the work which needs it can fill the issue slots that the rest leaves free.
void advanceAwaits(Schedule &schedule, const DependenceGraph &graph,
                   const Timeline &timeline);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_HIDELATENCY_H
