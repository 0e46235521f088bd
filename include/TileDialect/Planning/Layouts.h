//===- Layouts.h - The steps of layout inference --------------------------===//

#ifndef TILEDIALECT_PLANNING_LAYOUTS_H
#define TILEDIALECT_PLANNING_LAYOUTS_H

#include "TileDialect/IR/ScheduledOps.h"

namespace mlir::tiles {

inline bool isRegisters(Value value) {
  return isa<RankedTensorType>(value.getType());
}

/// Gives an allocation and its views their layouts. Its choice looks at the
/// layouts of the register tiles that use it, if they have any yet.
LogicalResult assignSharedLayout(AllocOp alloc, int64_t threads);

/// The layout for a tile that carries registers from one layout to another.
SharedLayout chooseExchangeLayout(RankedTensorType from, RankedTensorType to);

/// Gives each register tile of a kernel the layout that its producer would
/// like. A user may still need another.
LogicalResult assignThreadLayouts(KernelOp kernel);
/// Whether that has been done, or nothing for a kernel with no register tile.
std::optional<bool> hasThreadLayouts(KernelOp kernel);

/// The coalesced layout for a tile that moves to or from `minor`-dense memory.
ThreadLayout getCoalescedLayout(Type tile, int64_t threads, int64_t minor);

/// The layout that `use` must have, given those of its op's other tiles, or
/// nothing if any will do.
std::optional<ThreadLayout> getNeededLayout(OpOperand &use);

enum class Conversion { None, WithinWarps, ThroughShared };
/// The cheapest way to give a tile another layout.
Conversion planConversion(Type tile, const ThreadLayout &layout);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_LAYOUTS_H
