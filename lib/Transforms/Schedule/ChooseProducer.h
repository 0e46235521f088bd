//===- ChooseProducer.h - A producer, and persistence ---------------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_SCHEDULE_CHOOSEPRODUCER_H
#define TILEDIALECT_LIB_TRANSFORMS_SCHEDULE_CHOOSEPRODUCER_H

#include "TileDialect/Planning/RingPlan.h"

namespace mlir::tiles {

/// Decides on a producer and on persistence, and drops the candidates that
/// cannot run ahead without a producer.
LogicalResult chooseProducer(KernelOp kernel,
                             SmallVector<RingCandidate> &candidates);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_SCHEDULE_CHOOSEPRODUCER_H
