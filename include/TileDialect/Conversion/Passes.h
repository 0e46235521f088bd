//===- Passes.h - The passes around the outlined kernels ------------------===//

#ifndef TILEDIALECT_CONVERSION_PASSES_H
#define TILEDIALECT_CONVERSION_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::tiles {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "TileDialect/Conversion/Passes.h.inc"

} // namespace mlir::tiles

#endif // TILEDIALECT_CONVERSION_PASSES_H
