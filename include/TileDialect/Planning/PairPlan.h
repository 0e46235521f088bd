//===- PairPlan.h - Two blocks that do their gemms together ---------------===//

#ifndef TILEDIALECT_PLANNING_PAIRPLAN_H
#define TILEDIALECT_PLANNING_PAIRPLAN_H

#include "TileDialect/Planning/IssuePlan.h"
#include "TileDialect/Planning/TensorMapPlan.h"

namespace mlir::tiles {

/// In a pair of blocks, each holds half of a B, and gemms read both halves.
struct HalvedOperand {
  BufferOp buffer;
  AsyncLoadOp load;
  /// The tile's dimension that is cut.
  int64_t dim;
  SharedType half;
  TensorMapPlan map;
};

/// What the kernel needs in order to pair the blocks that differ along a
/// dimension of its grid. Empty unless all its gemms are large, are in `plan`,
/// and have the same B in both.
SmallVector<HalvedOperand, 1> planPairs(GridOp grid, const IssuePlan &plan,
                                        unsigned dim);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_PAIRPLAN_H
