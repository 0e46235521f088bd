//===- KernelSteps.h - Steps that are also tried on copies ----------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_KERNEL_KERNELSTEPS_H
#define TILEDIALECT_LIB_TRANSFORMS_KERNEL_KERNELSTEPS_H

#include "TileDialect/IR/ScheduledOps.h"

namespace mlir::tiles {

/// Leaves only the gemms that wgmma can do with the kernel's threads.
void expandGemms(KernelOp kernel);

/// Gives each register tile a layout, and each use of a cheap tile its own
/// copy.
LogicalResult layOutRegisters(KernelOp kernel);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_KERNEL_KERNELSTEPS_H
