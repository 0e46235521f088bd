//===- Bounds.h - What a user has said of a dynamic size ------------------===//

#ifndef TILEDIALECT_IR_BOUNDS_H
#define TILEDIALECT_IR_BOUNDS_H

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::tiles {

/// One entry of an argument's `tile.bounds`.
struct SizeBounds {
  int64_t dim = 0;
  int64_t min = 0, max = INT64_MAX, divisor = 1;

  DictionaryAttr getAttr(MLIRContext *context) const;
  /// For a message: "from 1 to 256, and a multiple of 8".
  std::string describe() const;
};

/// Reports at `loc` unless `bounds` suits an argument of that type.
LogicalResult verifyBounds(Location loc, Attribute bounds, Type type);
/// None unless `value` is a function's argument.
SmallVector<SizeBounds> getBounds(Value value);

} // namespace mlir::tiles

#endif // TILEDIALECT_IR_BOUNDS_H
