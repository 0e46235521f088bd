//===- StorePlan.h - Storing a result during the next point ---------------===//

#ifndef TILEDIALECT_PLANNING_STOREPLAN_H
#define TILEDIALECT_PLANNING_STOREPLAN_H

#include "TileDialect/Planning/Registers.h"

namespace mlir::tiles {

/// A persistent grid is a loop too. The last pieces that a point stores can be
/// its late stage: they wait in registers, and go out one in each trip of the
/// next point's first loop of gemms.
struct StorePlan {
  struct Deferral {
    StagedStoreOp store;
    int64_t deferred, pieces;
  };
  SmallVector<Deferral> stores;
  /// The loop that sends them, and the op of the grid that holds it.
  Operation *loop = nullptr, *host = nullptr;

  /// The last store, if none of its pieces can wait, and why not.
  Operation *refused = nullptr;
  std::string cause;
};

/// The loops' schedules must be known to `model`.
StorePlan planStores(KernelOp kernel, GridOp grid, RegisterModel &model);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_STOREPLAN_H
