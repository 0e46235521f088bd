//===- Splits.h - What the ways of running a split share ------------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_SPLITS_H
#define TILEDIALECT_LIB_TRANSFORMS_SPLITS_H

#include "TileDialect/Analysis/Accesses.h"
#include "TileDialect/Transforms/Emitter.h"

namespace mlir::tiles {

using Values = SmallVector<Value>;

/// Emits the body of a split for the part of that number, and gives its
/// results.
Values emitPart(Emitter &e, SplitOp split, Value number);
/// Stands for results that nothing will read.
Values getZeros(Emitter &e, SplitOp split);
/// Emits the combiner.
Values combineParts(Emitter &e, SplitOp split, ValueRange earlier,
                    ValueRange later);
/// Emits a loop that combines what `getPart` gives for each number in turn.
/// A trip gets `batch` parts before it combines any, and so may ask for some
/// past the last.
Values combineInLoop(Emitter &e, SplitOp split,
                     function_ref<Values(Value)> getPart, int64_t batch = 1);

/// A result as a tile that memory can hold, and back.
Value toTile(Emitter &e, Value result);
Value fromTile(Emitter &e, Value tile, Type type);

/// The tile as which a result goes to another block, which takes only whole
/// words.
RankedTensorType getSentType(Type result);
/// The shared memory that one part's results take there.
int64_t countSentBytes(SplitOp split);

/// The accesses to global memory within `op`.
SmallVector<MemoryAccess> getGlobalAccesses(Operation *op);
/// Whether two blocks that made one each would need an order.
bool conflict(ArrayRef<MemoryAccess> some, ArrayRef<MemoryAccess> others);
/// Whether the split writes a shared tile that is allocated outside it, where
/// other parts or later ops may expect what it wrote.
bool writesOuterTile(SplitOp split);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_SPLITS_H
