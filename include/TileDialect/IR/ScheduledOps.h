//===- ScheduledOps.h - The internal, scheduled level ---------------------===//

#ifndef TILEDIALECT_IR_SCHEDULEDOPS_H
#define TILEDIALECT_IR_SCHEDULEDOPS_H

#include "TileDialect/IR/TileOps.h"
#include "TileDialect/Layout/Architecture.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"

#define GET_OP_CLASSES
#include "TileDialect/IR/ScheduledOps.h.inc"

#endif // TILEDIALECT_IR_SCHEDULEDOPS_H
