//===- Accesses.cpp - The memory accesses that need ordering --------------===//

#include "Accesses.h"

#include "TileDialect/Analysis/Budget.h"
#include "TileDialect/Analysis/Window.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::tiles;

static std::optional<MemoryAccess::Agent> getAgent(Operation *op) {
  if (isa<LoadOp, StoreOp, memref::LoadOp>(op))
    return MemoryAccess::Threads;
  if (isa<AsyncGemmOp>(op))
    return MemoryAccess::Wgmma;
  if (auto staged = dyn_cast<StagedStoreOp>(op))
    return staged.getBytes() ? MemoryAccess::Threads
                             : MemoryAccess::StagedStore;
  if (auto store = dyn_cast<AsyncStoreOp>(op))
    return isTma(store.getMethod()) ? MemoryAccess::TmaStore
                                    : MemoryAccess::Threads;
  if (auto load = dyn_cast<AsyncLoadOp>(op))
    return isTma(load.getMethod()) ? MemoryAccess::TmaLoad
                                   : MemoryAccess::Threads;
  return std::nullopt;
}

SmallVector<MemoryAccess, 2> tiles::getAccesses(Operation *op,
                                                const GlobalWrites &writes) {
  SmallVector<MemoryAccess, 2> accesses;
  std::optional<MemoryAccess::Agent> agent = getAgent(op);
  if (!agent)
    return accesses;
  for (OpOperand &use : op->getOpOperands()) {
    Type type = use.get().getType();
    // Each warp looks after its own staging slots.
    if (isa<SharedType>(type) && !isa<StagedStoreOp>(op))
      accesses.push_back({&use, *agent, isSharedWrite(use)});
    else if (isa<MemRefType>(type) && writes.mayWrite(use.get()))
      accesses.push_back(
          {&use, *agent, isa<StoreOp, AsyncStoreOp, StagedStoreOp>(op)});
  }
  return accesses;
}

static bool isAtomic(Operation *op) {
  if (auto store = dyn_cast<StoreOp>(op))
    return store.getAdd();
  auto staged = dyn_cast<StagedStoreOp>(op);
  return staged && staged.getAdd();
}

static Box getGlobalBox(Operation *op) {
  if (auto load = dyn_cast<memref::LoadOp>(op))
    return {getAsOpFoldResult(load.getIndices()),
            SmallVector<int64_t>(load.getIndices().size(), 1)};
  return Window(cast<WindowOpInterface>(op)).getBox();
}

bool tiles::conflict(const MemoryAccess &earlier, const MemoryAccess &later,
                     Operation *loop) {
  if (!(earlier.writes || later.writes) ||
      earlier.isGlobal() != later.isGlobal())
    return false;
  Value first = earlier.use->get(), second = later.use->get();
  if (earlier.isGlobal()) {
    // Points of the grid never conflict in global memory, by the language's
    // rule.
    if (isa_and_nonnull<GridOp>(loop) ||
        (isAtomic(earlier.getOp()) && isAtomic(later.getOp())) ||
        !mayAlias(first, second))
      return false;
    return first != second || !hasDistinctElements(first) ||
           !areDisjoint(getGlobalBox(earlier.getOp()),
                        getGlobalBox(later.getOp()), loop);
  }
  auto a = getSharedRoot(first).getDefiningOp<BufferOp>();
  auto b = getSharedRoot(second).getDefiningOp<BufferOp>();
  // A load that runs again reuses its barrier, wherever it puts its data.
  bool reloads =
      isa<AsyncLoadOp>(earlier.getOp()) && isa<AsyncLoadOp>(later.getOp());
  if (a == b)
    return reloads || isa_and_nonnull<GridOp>(loop) ||
           !areDisjointViews(first, second, loop);
  auto begin = [](BufferOp buffer) {
    return static_cast<int64_t>(buffer.getOffset().value_or(0));
  };
  return begin(a) < begin(b) + getBufferBytes(b) &&
         begin(b) < begin(a) + getBufferBytes(a);
}
