//===- Passes.h - From a launch to a scheduled kernel ---------------------===//

#ifndef TILEDIALECT_TRANSFORMS_PASSES_H
#define TILEDIALECT_TRANSFORMS_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::tiles {

/// What starts a definition that sets a schedule's attribute, not a parameter.
constexpr StringLiteral kSchedulePrefix = "tile.";

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "TileDialect/Transforms/Passes.h.inc"

} // namespace mlir::tiles

#endif // TILEDIALECT_TRANSFORMS_PASSES_H
