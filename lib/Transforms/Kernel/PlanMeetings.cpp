//===- PlanMeetings.cpp - Where a cluster must order global memory --------===//

#include "Cluster.h"
#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Analysis/Window.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tiles;

/// Whether, along `dim`, a window lies between the start of its own part and
/// that of the next: it is a step of a loop over the part.
static bool staysInPart(const Window &window, int64_t dim, SplitOp split) {
  auto offset = dyn_cast_if_present<Value>(window.getBox().offsets[dim]);
  std::optional<Induction> loop = offset ? getInduction(offset) : std::nullopt;
  if (!loop || loop->lower != OpFoldResult(split.getRegion().getArgument(0)) ||
      loop->upper != OpFoldResult(split.getRegion().getArgument(1)))
    return false;
  // An empty part may end below zero, which is far ahead without a sign.
  auto plain = dyn_cast<scf::ForOp>(offset.getParentBlock()->getParentOp());
  if (plain && plain.getUnsignedCmp())
    return false;
  std::optional<int64_t> step = getConstantIntValue(loop->step),
                         unit = getConstantIntValue(split.getMixedRange()[2]);
  return step && unit && *step >= window.extents[dim] && *unit % *step == 0;
}

/// Whether two accesses can meet only within one block, since their splits cut
/// one range alike and each stays in its part.
static bool stayInOneBlock(const MemoryAccess &one, const MemoryAccess &other) {
  auto first = dyn_cast<WindowOpInterface>(one.getOp()),
       second = dyn_cast<WindowOpInterface>(other.getOp());
  auto a = one.getOp()->getParentOfType<SplitOp>(),
       b = other.getOp()->getParentOfType<SplitOp>();
  // In a loop, the range could change from trip to trip.
  if (!first || !second || !a || !b ||
      a->getParentOfType<LoopLikeOpInterface>() ||
      b->getParentOfType<LoopLikeOpInterface>() ||
      first.getMemory() != second.getMemory() ||
      !hasDistinctElements(first.getMemory()) ||
      !isEqualConstantIntOrValueArray(a.getMixedRange(), b.getMixedRange()))
    return false;
  Window earlier(first), later(second);
  return llvm::any_of(llvm::seq(earlier.getRank()), [&](int64_t dim) {
    return staysInPart(earlier, dim, a) && staysInPart(later, dim, b);
  });
}

static void order(Meeting &meeting, ArrayRef<MemoryAccess> earlier,
                  ArrayRef<MemoryAccess> later) {
  for (const MemoryAccess &one : earlier) {
    for (const MemoryAccess &other : later) {
      if (!conflict(one, other) || stayInOneBlock(one, other))
        continue;
      meeting.isNeeded = true;
      meeting.publishes |= one.writes;
    }
  }
}

bool tiles::ordersAll(Operation *op, GridOp grid) {
  return isa<SplitOp>(op) && op->getNumResults() && op->getParentOp() == grid;
}

SmallVector<SplitMeetings> tiles::planMeetings(GridOp grid,
                                               ArrayRef<SplitOp> splits) {
  SmallVector<MemoryAccess> all = getGlobalAccesses(grid);
  SmallVector<SplitMeetings> plans;
  Operation *fence = nullptr;
  for (SplitOp split : splits) {
    SmallVector<MemoryAccess> own, earlier, later;
    for (const MemoryAccess &access : all) {
      Operation *op = access.getOp();
      if (split->isAncestor(op))
        own.push_back(access);
      else if (!isBefore(op, split))
        later.push_back(access);
      else if (!fence || (!fence->isAncestor(op) && isBefore(fence, op)))
        earlier.push_back(access);
    }
    auto &[before, after] = plans.emplace_back();
    // In a loop, everything is both earlier and later.
    if (split->getParentOfType<LoopLikeOpInterface>()) {
      order(before, all, own);
      order(after, own, all);
    }
    order(before, earlier, own);
    order(after, own, later);
    if (ordersAll(split, grid)) {
      order(after, earlier, later);
      fence = split;
    }
  }
  return plans;
}
