//===- Exchange.h - Moving tiles between threads --------------------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_KERNEL_EXCHANGE_H
#define TILEDIALECT_LIB_TRANSFORMS_KERNEL_EXCHANGE_H

#include "TileDialect/Planning/Layouts.h"
#include "TileDialect/Transforms/Tiles.h"

namespace mlir::tiles {

/// Moves a tile between threads, through shared memory unless shuffles will do.
/// `type` gives the new layout, and perhaps a new shape.
Value exchange(Emitter &e, Value value, RankedTensorType type);
/// The same for tiles of one shape, which can then share one barrier.
SmallVector<Value> exchange(Emitter &e, ValueRange values,
                            const ThreadLayout &layout);
/// Gives each thread what the first holder of its elements has.
Value spreadFromOwners(Emitter &e, Value value);

void explainConversion(Operation *op, Conversion conversion, StringRef why);

/// Leave a fold or a scan only the threads of one warp to cross.
void legalize(FoldOp fold);
void legalize(ScanOp scan);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_KERNEL_EXCHANGE_H
