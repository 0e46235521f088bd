//===- Cluster.h - How the blocks that run a split's parts cooperate ------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_KERNEL_CLUSTER_H
#define TILEDIALECT_LIB_TRANSFORMS_KERNEL_CLUSTER_H

#include "../Splits.h"

namespace mlir::tiles {

/// Whether the blocks must meet at one end of a split to order their accesses
/// to global memory, and whether the earlier of those are writes.
struct Meeting {
  bool isNeeded = false, publishes = false;

  void emit(Emitter &e) const { MeetOp::create(e, isNeeded, publishes); }
};
struct SplitMeetings {
  Meeting before, after;
};

/// For each of the grid's outermost splits, in order.
SmallVector<SplitMeetings> planMeetings(GridOp grid, ArrayRef<SplitOp> splits);

/// Whether `op` is a split that ends in a meeting anyway, and so orders all
/// that comes before its end with all that follows.
bool ordersAll(Operation *op, GridOp grid);

/// Sends each block's `own` results to the first block, or to all, and combines
/// them there. A block that receives nothing gets junk. It begins with
/// `meeting`.
Values exchangeResults(Emitter &e, SplitOp split, const Values &own, Value rank,
                       bool toAll, Meeting meeting);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_KERNEL_CLUSTER_H
