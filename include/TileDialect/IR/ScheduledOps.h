//===- ScheduledOps.h - The internal, scheduled level ---------------------===//

#ifndef TILEDIALECT_IR_SCHEDULEDOPS_H
#define TILEDIALECT_IR_SCHEDULEDOPS_H

#include "TileDialect/IR/TileOps.h"
#include "TileDialect/Target/GpuTarget.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"

#define GET_OP_CLASSES
#include "TileDialect/IR/ScheduledOps.h.inc"

namespace mlir::tiles {
inline bool isTma(CopyMethod method) {
  return method == CopyMethod::Bulk || method == CopyMethod::TensorMap;
}
} // namespace mlir::tiles

#endif // TILEDIALECT_IR_SCHEDULEDOPS_H
