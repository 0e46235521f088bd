//===- Storage.h - Which values take registers ----------------------------===//

#ifndef TILEDIALECT_ANALYSIS_STORAGE_H
#define TILEDIALECT_ANALYSIS_STORAGE_H

#include "TileDialect/IR/ScheduledOps.h"

namespace mlir::tiles {

/// Whether a tile follows from scalars alone, in a few simple ops. It is
/// cheaper to compute again than to keep.
bool isCheap(Value tile);

/// Whether a tile is a constant of zeros, integer or floating-point.
bool isAllZeros(Value tile);

/// Whether `op` does no work worth placing: scalar arithmetic, a view, a cheap
/// tile, or another name for a tile's registers. A schedule leaves it out, and
/// it is repeated wherever it is needed.
bool isFloating(Operation *op);

/// Whether each thread makes its share of the op's tile from its own shares of
/// the operands and from global memory, whatever other threads do.
bool staysInThread(Operation *op);

/// The tile or future whose registers hold `value`, or null if it takes none.
Value getHome(Value value);

/// The first await of its block after which `gemm` no longer uses its operands,
/// or null if it may run on past the block's end.
AwaitOp findEnd(AsyncGemmOp gemm);

/// The registers that a thread's share of a tile or a future takes.
int64_t getRegisterCount(Type type);

/// Whether a result of `op` takes more registers than are cheap to copy.
bool makesLargeTile(Operation *op);

/// The bytes of all of a tile's elements, with no padding.
int64_t getTileBytes(Type tile);

/// Whether each thread's share of a tile packs into whole registers.
bool fillsRegisters(Type tile);

/// Whether a few elementwise ops and branches lead to `tile` from an op that
/// `isSource` picks.
bool followsFrom(Value tile, function_ref<bool(Operation *)> isSource);

} // namespace mlir::tiles

#endif // TILEDIALECT_ANALYSIS_STORAGE_H
