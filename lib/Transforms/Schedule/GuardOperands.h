//===- GuardOperands.h - Registers that a gemm must copy ------------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_SCHEDULE_GUARDOPERANDS_H
#define TILEDIALECT_LIB_TRANSFORMS_SCHEDULE_GUARDOPERANDS_H

#include "TileDialect/IR/ScheduledOps.h"

namespace mlir::tiles {

/// Sets `copy_a` and `copy_acc` on the gemms of a scheduled kernel.
void guardOperands(KernelOp kernel);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_SCHEDULE_GUARDOPERANDS_H
