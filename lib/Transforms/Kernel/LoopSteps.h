//===- LoopSteps.h - Loops that always end --------------------------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_KERNEL_LOOPSTEPS_H
#define TILEDIALECT_LIB_TRANSFORMS_KERNEL_LOOPSTEPS_H

#include "TileDialect/IR/TileOps.h"

namespace mlir::tiles {

/// Checks that the steps of the launch's grid, and of the loops within and
/// around it, are positive. A loop whose index could wrap round, when a later
/// pass adds steps to it, then counts its trips instead.
void guardSteps(LaunchOp launch);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_KERNEL_LOOPSTEPS_H
