//===- Accesses.h - The memory accesses that need ordering ----------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_ACCESSES_H
#define TILEDIALECT_LIB_TRANSFORMS_ACCESSES_H

#include "TileDialect/Analysis/Buffers.h"

namespace mlir::tiles {

/// One op's use of one shared tile or memref.
struct MemoryAccess {
  /// What carries it out, which decides how it is known to be over.
  enum Agent {
    Threads,     ///< Ordinary instructions.
    Wgmma,       ///< Over after `tile.await`.
    TmaLoad,     ///< Over after `tile.wait`.
    TmaStore,    ///< Over after `tile.tma_store_wait`.
    StagedStore, ///< Over after `tile.staged_wait`.
  };

  OpOperand *use;
  Agent agent;
  bool writes;

  Operation *getOp() const { return use->getOwner(); }
  bool isGlobal() const { return isa<MemRefType>(use->get().getType()); }
  /// TMA and wgmma reach memory through the async proxy.
  bool isAsync() const { return agent != Threads; }
};

/// The accesses of `op` itself that could conflict with another in its kernel.
SmallVector<MemoryAccess, 2> getAccesses(Operation *op,
                                         const GlobalWrites &writes);

/// Whether two accesses must be ordered. With a `loop`, `earlier` was made in
/// an earlier trip of it.
bool conflict(const MemoryAccess &earlier, const MemoryAccess &later,
              Operation *loop);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_ACCESSES_H
