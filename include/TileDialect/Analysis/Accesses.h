//===- Accesses.h - The memory that an op reads and writes ----------------===//

#ifndef TILEDIALECT_ANALYSIS_ACCESSES_H
#define TILEDIALECT_ANALYSIS_ACCESSES_H

#include "TileDialect/IR/ScheduledOps.h"

namespace mlir::tiles {

/// One op's use of one shared tile or memref.
struct MemoryAccess {
  OpOperand *use;
  Agent agent;
  bool writes;
  /// It adds in one step and gives nothing back, so two of them need no order.
  bool isAtomic;

  Operation *getOp() const { return use->getOwner(); }
  bool isGlobal() const { return isa<MemRefType>(use->get().getType()); }
  /// TMA and wgmma reach memory through the async proxy.
  bool isAsync() const { return agent != Agent::Threads; }
};

/// The accesses of `op` itself, from its memory effects on its operands.
SmallVector<MemoryAccess, 2> getAccesses(Operation *op);

/// Whether the text of `first` comes before that of `second`, in one function.
bool isBefore(Operation *first, Operation *second);

/// Reports an op in a kernel that may touch memory in a way that `getAccesses`
/// would miss, or whose regions run in an unknown order.
LogicalResult checkAccessesAreKnown(Operation *op);

} // namespace mlir::tiles

#endif // TILEDIALECT_ANALYSIS_ACCESSES_H
