//===- Atomics.h - Updating memory in one step ----------------------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_TILETONVGPU_ATOMICS_H
#define TILEDIALECT_LIB_CONVERSION_TILETONVGPU_ATOMICS_H

#include "Words.h"

namespace mlir::tiles {

struct AtomicUpdate {
  ReduceKind kind;
  bool isShared;
  bool wantsOld;
  /// As for `storeGlobal`.
  Value policy;

  /// How many neighbours of this type one instruction can update.
  int64_t getMostElements(const GpuTarget &target, Type element) const;
  /// Updates neighbours from `address` on, and gives their old values if
  /// wanted.
  Values emit(Emitter &e, const GpuTarget &target, Value address,
              Value predicate, ArrayRef<Value> elements) const;
};

/// Whether `op` updates a vector, which needs PTX 8.1.
bool isVectorUpdate(Operation *op);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_TILETONVGPU_ATOMICS_H
