//===- Buffers.h - What memory an op touches ------------------------------===//

#ifndef TILEDIALECT_ANALYSIS_BUFFERS_H
#define TILEDIALECT_ANALYSIS_BUFFERS_H

#include "TileDialect/Analysis/IndexFacts.h"
#include "TileDialect/IR/ScheduledOps.h"

#include <map>

namespace mlir::tiles {

/// Whether a memref is a `memref.global` that is constant and has a value.
bool isConstantGlobal(Value memref);

/// Whether a memref is part of the workspace.
bool isTemporary(Value memref);

/// Whether two memrefs may share memory that is written. Different arguments,
/// allocations and globals do not; a memref of unknown origin may be any of
/// them.
bool mayAlias(Value first, Value second);

/// Whether different indices of a memref are known to be different addresses.
bool hasDistinctElements(Value memref);

/// The global memory that the ops within a kernel write.
class GlobalWrites {
public:
  explicit GlobalWrites(Operation *kernel);
  bool mayWrite(Value memref) const;

private:
  llvm::SmallSetVector<Value, 4> written;
};

/// Whether `op` gives a view of the shared tile that is its first operand.
bool isSharedView(Operation *op);
/// The allocation behind a shared tile.
Value getSharedRoot(Value tile);
/// The operands through which ops other than views use `tile` and its views.
SmallVector<OpOperand *> getSharedUses(Value tile);
/// Whether the op writes the shared tile that it takes as this operand.
bool isSharedWrite(OpOperand &use);
/// A power of two, in bytes, that a view's start is a multiple of.
int64_t getSharedAlignment(Value tile);
/// Whether two views of one allocation cannot meet; see `areDisjoint`.
bool areDisjointViews(Value earlier, Value later, Operation *loop = nullptr);

/// The copies that fill a ring, in any order. Threads fill one that has none.
SmallVector<AsyncLoadOp> getRingLoads(Value ring);
/// Whether readers hand slots back, so that the ring protects its own tiles.
bool isReleased(Value ring);
/// The ring whose slot `tile` is a view of, or null. A slot that a loop carries
/// has none.
RingOp getRingOf(Value tile);
/// The ring that `op` fills, waits for or hands back, or null.
RingOp getUsedRing(Operation *op);
/// The buffers that a ring's writer fills.
SmallVector<Value> getRingBuffers(Value ring);
int64_t getBufferBytes(BufferOp buffer);

/// Whether TMA sends the pieces of any staged store.
bool stagesForTma(KernelOp kernel);

/// Whether `op`, or an op nested in it, is one of `OpTs`.
template <typename... OpTs>
bool containsOp(Operation *op) {
  return op
      ->walk([](Operation *nested) {
        return isa<OpTs...>(nested) ? WalkResult::interrupt()
                                    : WalkResult::advance();
      })
      .wasInterrupted();
}

/// The ops of one kind within `op`, in program order.
template <typename OpT>
SmallVector<OpT> collectOps(Operation *op) {
  SmallVector<OpT> found;
  op->walk<WalkOrder::PreOrder>([&](OpT nested) { found.push_back(nested); });
  return found;
}

/// The same, last first, so that an op comes after those nested in it.
template <typename OpT>
SmallVector<OpT> collectOpsBackwards(Operation *op) {
  return llvm::to_vector(llvm::reverse(collectOps<OpT>(op)));
}

/// Sorts by falling key, and keeps the order of ties. (Clang warns about the
/// `std::stable_sort` of libstdc++ 12.)
template <typename T, typename KeyFn>
void sortByLargest(SmallVectorImpl<T> &items, KeyFn getKey) {
  std::multimap<decltype(getKey(items[0])), T, std::greater<>> sorted;
  for (const T &item : items)
    sorted.emplace(getKey(item), item);
  llvm::copy(llvm::make_second_range(sorted), items.begin());
}

} // namespace mlir::tiles

#endif // TILEDIALECT_ANALYSIS_BUFFERS_H
