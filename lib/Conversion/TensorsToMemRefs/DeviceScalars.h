//===- DeviceScalars.h - Keeping a tensor's elements on the device --------===//

#ifndef TILEDIALECT_LIB_CONVERSION_TENSORSTOMEMREFS_DEVICESCALARS_H
#define TILEDIALECT_LIB_CONVERSION_TENSORSTOMEMREFS_DEVICESCALARS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::tiles {

/// Rewrites the ops that would bufferize to the host's own loads and stores. A
/// `tensor.extract` moves into the bodies that use it, with the arithmetic in
/// between. If the host itself needs the element, it is copied there, with a
/// warning.
void keepScalarsOnDevice(func::FuncOp function);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_TENSORSTOMEMREFS_DEVICESCALARS_H
