//===- TileOps.h - The ops that programs are written in -------------------===//

#ifndef TILEDIALECT_IR_TILEOPS_H
#define TILEDIALECT_IR_TILEOPS_H

#include "TileDialect/IR/TileDialect.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

namespace mlir::tiles {
/// Marks the ops that only the passes make.
template <typename OpT>
struct Internal : OpTrait::TraitBase<OpT, Internal> {};

/// The register tile that ends a copy's `offsets`, or null.
inline Value findRows(ValueRange offsets) {
  return !offsets.empty() && isa<TensorType>(offsets.back().getType())
             ? offsets.back()
             : Value();
}
} // namespace mlir::tiles

#include "TileDialect/IR/TileInterfaces.h.inc"

#define GET_OP_CLASSES
#include "TileDialect/IR/TileOps.h.inc"

#endif // TILEDIALECT_IR_TILEOPS_H
