//===- SharedMemory.h - Placing buffers and barriers ----------------------===//

#ifndef TILEDIALECT_PLANNING_SHAREDMEMORY_H
#define TILEDIALECT_PLANNING_SHAREDMEMORY_H

#include "TileDialect/IR/ScheduledOps.h"

namespace mlir::tiles {

/// The blocks of a point meet at two barriers in turn, so that no arrival can
/// count for the meeting before. A third counts the bytes that they send.
constexpr int64_t kMeetingBytes = 3 * kMbarrierBytes;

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

/// Before there are rings: the slots that an allocation will get, if a pipeline
/// that states no stages has `unstated`.
int64_t countSlots(Value alloc, int64_t unstated);
/// Likewise the bytes of all allocations of a kernel, or of a launch.
int64_t estimateAllocated(Operation *kernel, int64_t unstated);
/// Likewise the bytes that are left, less a reserve for what later passes
/// allocate.
int64_t estimateSpareShared(KernelOp kernel, int64_t unstated);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_SHAREDMEMORY_H
