//===- LoopUtils.h - Slicing and peeling ----------------------------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_LOOPUTILS_H
#define TILEDIALECT_LIB_TRANSFORMS_LOOPUTILS_H

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::tiles {

/// Clones the ops within `block` that `isRoot` picks, with the values and the
/// control flow in `block` that they depend on.
void cloneSlice(OpBuilder &builder, Block &block,
                function_ref<bool(Operation *)> isRoot, IRMapping &mapping);

/// The ring that `op` helps to fill, if it is an acquire, a load or a commit.
Value getFilledRing(Operation *op);
/// Erases the ops within `root` that `isFill` picks, and what only they used.
void eraseFills(Operation *root, function_ref<bool(Operation *)> isFill);

/// Rewrites `loop` as `if (it has trips) { first trip; loop over the rest }`.
/// Returns the map from the loop's ops and values to those of the first trip.
IRMapping peelFirstTrip(scf::ForOp loop);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_LOOPUTILS_H
