//===- DeferStores.h - Storing a result during the next point -------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_DEFERSTORES_H
#define TILEDIALECT_LIB_TRANSFORMS_DEFERSTORES_H

#include "TileDialect/IR/ScheduledOps.h"

namespace mlir::tiles {

/// Blocks finish their points at about the same time, so their stores queue for
/// L2 while the tensor cores idle. In a persistent kernel, this keeps as much
/// of the result in registers as fits, and sends a piece of it in each trip of
/// the next point's loop. It is the last use for `overlap = true`, so it
/// remarks on one that is still there and goes unused.
void deferStores(KernelOp kernel);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_DEFERSTORES_H
