//===- IndexFacts.h - What is known about a scalar ------------------------===//

#ifndef TILEDIALECT_ANALYSIS_INDEXFACTS_H
#define TILEDIALECT_ANALYSIS_INDEXFACTS_H

#include "mlir/IR/OpDefinition.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::tiles {

/// No alignment beyond this matters to any instruction.
constexpr int64_t kMaxKnownDivisor = int64_t{1} << 12;

/// A call fails if a grid has `kMaxPoints` points or more.
constexpr int64_t kPointBits = 30, kMaxPoints = int64_t{1} << kPointBits;

/// The largest power of two, up to `kMaxKnownDivisor`, that is known to divide
/// an integer.
int64_t getKnownDivisor(OpFoldResult value);

struct KnownRange {
  int64_t min;
  int64_t max;
};
KnownRange getKnownRange(OpFoldResult value);

/// Whether an index may be so large that adding a size to it wraps round. What
/// follows from sizes and narrower integers alone is not.
bool mayBeHuge(OpFoldResult value);

/// A constant plus multiples of values that cannot be taken apart further.
struct LinearForm {
  llvm::SmallMapVector<Value, int64_t, 4> terms;
  int64_t constant = 0;

  static LinearForm get(OpFoldResult value);
  /// Returns false, and leaves junk, if a coefficient grows too large.
  bool add(const LinearForm &other, int64_t scale);
};

/// The bounds and step of an induction variable, of a loop or of a grid.
struct Induction {
  OpFoldResult lower;
  OpFoldResult upper;
  OpFoldResult step;
};
std::optional<Induction> getInduction(Value value);

/// A box of elements, in global memory or in a shared tile. A null offset is
/// unknown.
struct Box {
  SmallVector<OpFoldResult> offsets;
  SmallVector<int64_t> extents;
};

/// Whether two boxes of one array cannot meet. With a `loop`, `earlier` is
/// evaluated in an earlier trip of it than `later`; otherwise in the same one.
bool areDisjoint(const Box &earlier, const Box &later,
                 Operation *loop = nullptr);

/// Whether `value` may vary with `source`, through data or control.
bool dependsOn(Value value, Value source);

/// Whether `value` is defined outside the regions of `op`.
bool isDefinedOutside(Value value, Operation *op);

} // namespace mlir::tiles

#endif // TILEDIALECT_ANALYSIS_INDEXFACTS_H
