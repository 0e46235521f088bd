//===- Passes.h - The conversion from linalg ------------------------------===//

#ifndef TILEDIALECT_CONVERSION_LINALGTOTILE_PASSES_H
#define TILEDIALECT_CONVERSION_LINALGTOTILE_PASSES_H

#include "TileDialect/Layout/Hardware.h"
#include "mlir/Pass/Pass.h"

namespace mlir::tiles {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "TileDialect/Conversion/LinalgToTile/Passes.h.inc"

} // namespace mlir::tiles

#endif // TILEDIALECT_CONVERSION_LINALGTOTILE_PASSES_H
