//===- PrepareLaunch.h - Making a launch whole, and checking it -----------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_KERNEL_PREPARELAUNCH_H
#define TILEDIALECT_LIB_TRANSFORMS_KERNEL_PREPARELAUNCH_H

#include "TileDialect/IR/TileOps.h"
#include "TileDialect/Target/GpuTarget.h"

namespace mlir::tiles {

/// Clones into a launch the tiles that were computed outside it, moves its
/// views of memrefs out, and reports the first op in it that a GPU cannot run.
LogicalResult prepareLaunch(LaunchOp launch);

/// Drops the attributes that `target` has no use for, and reports the first op
/// that it cannot run.
LogicalResult fitToTarget(LaunchOp launch, const GpuTarget &target);

/// Reports the first op on tiles within `root` that is left on the host.
LogicalResult checkHostCode(Operation *root);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_KERNEL_PREPARELAUNCH_H
