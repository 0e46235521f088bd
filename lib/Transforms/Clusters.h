//===- Clusters.h - Sharing loads among blocks ----------------------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_CLUSTERS_H
#define TILEDIALECT_LIB_TRANSFORMS_CLUSTERS_H

#include "TileDialect/IR/ScheduledOps.h"

namespace mlir::tiles {

/// Settles a kernel's cluster once its copies are planned, and marks the loads
/// that become multicasts.
void formCluster(KernelOp kernel);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_CLUSTERS_H
