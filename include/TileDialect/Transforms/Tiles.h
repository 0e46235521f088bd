//===- Tiles.h - Building ops on register tiles ---------------------------===//

#ifndef TILEDIALECT_TRANSFORMS_TILES_H
#define TILEDIALECT_TRANSFORMS_TILES_H

#include "TileDialect/IR/ScheduledOps.h"
#include "TileDialect/Transforms/Emitter.h"

namespace mlir::tiles {

inline RankedTensorType getTileType(Value tile) {
  return cast<RankedTensorType>(tile.getType());
}
/// The type of a shared or register tile's elements in the other place.
RankedTensorType inRegisters(Type tile);
SharedType inSharedMemory(Type tile);
/// `type`, with another extent along `dim`.
RankedTensorType withExtent(RankedTensorType type, int64_t dim, int64_t extent);

/// These give `tile` itself where that is the result.
Value reshape(Emitter &e, Value tile, ArrayRef<int64_t> shape);
Value takePart(Emitter &e, Value tile, int64_t dim, int64_t offset,
               int64_t extent);

Value transposeMatrix(Emitter &e, Value tile);

/// Loads a tile, unless it is in registers.
Value loadIfShared(Emitter &e, Value tile);
/// Stores a register tile in a new shared one.
Value storeInShared(Emitter &e, Value tile);

/// Whether each element's index along `dim` is below `limit`, an `i32`.
Value isBelow(Emitter &e, ArrayRef<int64_t> shape, int64_t dim, Value limit);
/// The one element of a tile.
Value toScalar(Emitter &e, Value tile);

/// The element type that stands in memory for one of `i1`, `i4` or `index`.
Type getStoredElement(Type element);
/// Converts a scalar or a tile to that, and back.
Value toStored(Emitter &e, Value value);
Value fromStored(Emitter &e, Value stored, Type element);

/// Clones a region's one block, and returns what it yields.
SmallVector<Value> inlineBlock(OpBuilder &builder, Region &region,
                               ValueRange arguments);

} // namespace mlir::tiles

#endif // TILEDIALECT_TRANSFORMS_TILES_H
