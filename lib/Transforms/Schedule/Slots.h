//===- Slots.h - From a tile to the slots of a ring -----------------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_SCHEDULE_SLOTS_H
#define TILEDIALECT_LIB_TRANSFORMS_SCHEDULE_SLOTS_H

#include "TileDialect/Planning/RingPlan.h"

namespace mlir::tiles {

/// Makes the ops that write `tile` or its views use the slot `filled` of
/// `buffer`, and those that read them the slot `read`.
void moveToSlots(Value tile, BufferOp buffer, Value filled, Value read);

/// Gives a buffer as many slots as fit, up to `most`, and a ring. If it could
/// then no longer share memory that it must, it stays as it is, with no ring.
RingOp makeRing(KernelOp kernel, BufferOp buffer, int64_t most);

/// Puts a ring's four ops round the accesses of `span`, which then use its
/// slots. Returns the reader's two.
std::pair<WaitOp, ReleaseOp> passThroughRing(RingOp ring, BufferOp buffer,
                                             const AccessSpan &span);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_SCHEDULE_SLOTS_H
