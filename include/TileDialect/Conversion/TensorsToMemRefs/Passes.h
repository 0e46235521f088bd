//===- Passes.h - From what a front end exports to memrefs ----------------===//

#ifndef TILEDIALECT_CONVERSION_TENSORSTOMEMREFS_PASSES_H
#define TILEDIALECT_CONVERSION_TENSORSTOMEMREFS_PASSES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::tiles {

/// Whether --tile-bufferize would convert the function.
bool isTensorFunction(func::FuncOp function);

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "TileDialect/Conversion/TensorsToMemRefs/Passes.h.inc"

} // namespace mlir::tiles

#endif // TILEDIALECT_CONVERSION_TENSORSTOMEMREFS_PASSES_H
