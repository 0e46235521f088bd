//===- SplitPlan.h - A gemm that the warpgroups should not share ----------===//

#ifndef TILEDIALECT_PLANNING_SPLITPLAN_H
#define TILEDIALECT_PLANNING_SPLITPLAN_H

#include "TileDialect/IR/ScheduledOps.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::tiles {

/// Warpgroups that divide a gemm's columns each read all of A, and must
/// exchange whatever needs whole rows. So it may be faster for the first to do
/// all of it, with the vector work on its rows, and to hand the others what
/// comes out.
struct SoloWork {
  /// In the order of their block, which is a loop's body.
  SmallVector<Operation *> ops;
  /// The floating ops after the gemm that those need, in their order.
  SmallVector<Operation *> laterInputs;
  /// The loop's carried values that only this work uses.
  llvm::SetVector<BlockArgument> carried;
};

/// Nothing if the usual split is better, or the work cannot be set apart.
std::optional<SoloWork> planSolo(GemmOp gemm);

/// Whether `op` is a branch that only the first warpgroup takes.
bool isSoloBranch(Operation *op);
/// Such a branch around `op`, or null.
Operation *getSoloBranch(Operation *op);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_SPLITPLAN_H
