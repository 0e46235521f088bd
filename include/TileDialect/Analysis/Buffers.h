//===- Buffers.h - What memory an op touches ------------------------------===//

#ifndef TILEDIALECT_ANALYSIS_BUFFERS_H
#define TILEDIALECT_ANALYSIS_BUFFERS_H

#include "TileDialect/Analysis/IndexFacts.h"
#include "TileDialect/Analysis/Walks.h"
#include "TileDialect/IR/ScheduledOps.h"

namespace mlir::tiles {

/// Whether a memref is a `memref.global` that is constant and has a value.
bool isConstantGlobal(Value memref);

/// Whether a memref is part of the workspace.
bool isTemporary(Value memref);

/// Whether two memrefs may share memory that is written. Different arguments,
/// allocations and globals do not; a memref of unknown origin may be any of
/// them but a later allocation.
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

} // namespace mlir::tiles

#endif // TILEDIALECT_ANALYSIS_BUFFERS_H
