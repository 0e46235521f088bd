//===- Unsigned.h - Parameters that hold unsigned integers ----------------===//

#ifndef TILEDIALECT_IR_UNSIGNED_H
#define TILEDIALECT_IR_UNSIGNED_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::tiles {

/// Internal, on a function whose tensors have become memrefs of signless
/// integers: for each parameter, whether it was unsigned.
inline constexpr llvm::StringLiteral kUnsignedAttr = "tile.unsigned";

/// For each input of `type`, and then each result, whether it is unsigned.
/// `function` has that type, or had it before it was lowered.
inline SmallVector<bool> findUnsigned(Operation *function, FunctionType type) {
  SmallVector<bool> flags;
  for (Type each :
       llvm::concat<const Type>(type.getInputs(), type.getResults()))
    flags.push_back(getElementTypeOrSelf(each).isUnsignedInteger());
  auto recorded = function->getAttrOfType<DenseBoolArrayAttr>(kUnsignedAttr);
  if (recorded && recorded.asArrayRef().size() == flags.size())
    flags.assign(recorded.asArrayRef());
  return flags;
}

} // namespace mlir::tiles

#endif // TILEDIALECT_IR_UNSIGNED_H
