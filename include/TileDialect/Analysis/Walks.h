//===- Walks.h - Lists of ops, and their order ----------------------------===//

#ifndef TILEDIALECT_ANALYSIS_WALKS_H
#define TILEDIALECT_ANALYSIS_WALKS_H

#include "mlir/IR/Operation.h"

#include <map>

namespace mlir::tiles {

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

#endif // TILEDIALECT_ANALYSIS_WALKS_H
