//===- Slots.h - From a tile to the slots of a ring -----------------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_SCHEDULE_SLOTS_H
#define TILEDIALECT_LIB_TRANSFORMS_SCHEDULE_SLOTS_H

#include "TileDialect/IR/ScheduledOps.h"

namespace mlir::tiles {

/// Makes the ops that write `tile` or its views use the slot `filled` of
/// `buffer`, and those that read them the slot `read`.
void moveToSlots(Value tile, BufferOp buffer, Value filled, Value read);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_SCHEDULE_SLOTS_H
