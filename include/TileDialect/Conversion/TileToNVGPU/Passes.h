//===- Passes.h - From a scheduled kernel to a gpu.module -----------------===//

#ifndef TILEDIALECT_CONVERSION_TILETONVGPU_PASSES_H
#define TILEDIALECT_CONVERSION_TILETONVGPU_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::tiles {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "TileDialect/Conversion/TileToNVGPU/Passes.h.inc"

} // namespace mlir::tiles

#endif // TILEDIALECT_CONVERSION_TILETONVGPU_PASSES_H
