//===- Footprint.h - Where some accesses may reach ------------------------===//

#ifndef TILEDIALECT_ANALYSIS_FOOTPRINT_H
#define TILEDIALECT_ANALYSIS_FOOTPRINT_H

#include "TileDialect/Analysis/Accesses.h"
#include "TileDialect/Analysis/IndexFacts.h"

namespace mlir::tiles {

/// The memory that one access touches or, once widened, a superset of what
/// several do. Shared tiles must have their offsets.
class Footprint {
public:
  explicit Footprint(const MemoryAccess &access);

  /// With a `loop`, this was touched in an earlier trip of it than `later`.
  bool meets(const Footprint &later, Operation *loop) const;
  /// Forgets where in its buffer a shared access is.
  Footprint getWholeBuffer() const;
  /// Grows to hold `other`, of the same kind of memory. Returns whether it had
  /// to.
  bool widen(const Footprint &other);

private:
  bool widenBox(const Box &other);

  /// Global memory. The box counts while there is only one memref.
  SmallVector<Value, 1> memrefs;
  Box box;
  /// Shared memory: ranges of bytes, apart and in order, and the view while
  /// there is only one.
  SmallVector<std::pair<int64_t, int64_t>, 1> ranges;
  Value view;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_ANALYSIS_FOOTPRINT_H
