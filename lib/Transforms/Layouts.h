//===- Layouts.h - The steps of layout inference --------------------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_LAYOUTS_H
#define TILEDIALECT_LIB_TRANSFORMS_LAYOUTS_H

#include "TileDialect/IR/ScheduledOps.h"

namespace mlir::tiles {

/// Gives an allocation and its views their layouts. Its choice looks at the
/// layouts of the register tiles that use it, if they have any yet.
LogicalResult assignSharedLayout(AllocOp alloc, int64_t threads);

/// The layout for a tile that carries registers from one layout to another.
SharedLayout chooseExchangeLayout(RankedTensorType from, RankedTensorType to);

/// Gives each register tile of a kernel the layout that its producer would
/// like. A user may still need another.
void assignThreadLayouts(KernelOp kernel);

/// The coalesced layout for a tile that moves to or from `minor`-dense memory.
ThreadLayout getCoalescedLayout(Type tile, int64_t threads, int64_t minor);

/// The layout that `use` must have, given those of its op's other tiles, or
/// nothing if any will do.
std::optional<ThreadLayout> getNeededLayout(OpOperand &use, int64_t threads);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_LAYOUTS_H
