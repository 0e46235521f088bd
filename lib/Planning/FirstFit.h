//===- FirstFit.h - Ranges of a memory, shared by lifetime ----------------===//

#ifndef TILEDIALECT_LIB_PLANNING_FIRSTFIT_H
#define TILEDIALECT_LIB_PLANNING_FIRSTFIT_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

#include <utility>

namespace mlir::tiles {

/// Positions in a kernel's text, both inclusive. By default it is all of it.
struct Lifetime {
  int64_t begin = 0;
  int64_t end = INT64_MAX;

  bool meets(Lifetime other) const {
    return begin <= other.end && other.begin <= end;
  }
};

/// Gives each item the lowest place that nothing else has during its lifetime.
class FirstFit {
public:
  /// The search begins at `start`, which must have the alignment.
  int64_t place(int64_t size, Lifetime life, int64_t start,
                int64_t alignment = 1) {
    for (bool moved = true; std::exchange(moved, false);) {
      for (const Item &other : items) {
        if (life.meets(other.life) && start < other.end &&
            other.start < start + size) {
          start = llvm::alignTo(other.end, alignment);
          moved = true;
        }
      }
    }
    items.push_back({start, start + size, life});
    return start;
  }

private:
  struct Item {
    int64_t start, end;
    Lifetime life;
  };
  SmallVector<Item> items;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_PLANNING_FIRSTFIT_H
