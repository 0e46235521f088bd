//===- LineTables.h - Source lines in PTX ---------------------------------===//

#ifndef TILEDIALECT_LIB_CODEGEN_DEVICE_LINETABLES_H
#define TILEDIALECT_LIB_CODEGEN_DEVICE_LINETABLES_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::tiles {

/// Rewrites the kernels' locations so that they become `.file` and `.loc`
/// directives. Real debug information would stop ptxas from optimising.
void addLineTables(gpu::GPUModuleOp kernels);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CODEGEN_DEVICE_LINETABLES_H
