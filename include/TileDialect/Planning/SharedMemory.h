//===- SharedMemory.h - Placing buffers and barriers ----------------------===//

#ifndef TILEDIALECT_PLANNING_SHAREDMEMORY_H
#define TILEDIALECT_PLANNING_SHAREDMEMORY_H

#include "TileDialect/IR/ScheduledOps.h"

namespace mlir::tiles {

struct SharedMemoryPlan {
  struct Item {
    /// A `tile.buffer` or a `tile.ring`.
    Operation *op;
    int64_t bytes;
    int64_t offset = 0;
  };
  SmallVector<Item> items;
  int64_t bytes = 0;
  /// Whether buffers have to share memory.
  bool isCrowded = false;
};

/// Places a kernel's buffers and barriers. Buffers share memory only if the
/// kernel would not fit otherwise, since sharing costs barriers.
SharedMemoryPlan planSharedMemory(KernelOp kernel);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_SHAREDMEMORY_H
