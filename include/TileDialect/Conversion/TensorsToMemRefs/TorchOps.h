//===- TorchOps.h - What torch-mlir leaves beside linalg ------------------===//
//
// Only the tools register this dialect. A host of the plugin may have
// torch-mlir's own, under the same name.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_CONVERSION_TENSORSTOMEMREFS_TORCHOPS_H
#define TILEDIALECT_CONVERSION_TENSORSTOMEMREFS_TORCHOPS_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "TileDialect/Conversion/TensorsToMemRefs/TorchDialect.h.inc"
#define GET_OP_CLASSES
#include "TileDialect/Conversion/TensorsToMemRefs/TorchOps.h.inc"

#endif // TILEDIALECT_CONVERSION_TENSORSTOMEMREFS_TORCHOPS_H
