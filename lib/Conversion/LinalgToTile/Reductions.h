//===- Reductions.h - A reduction's combiner, on tiles --------------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_REDUCTIONS_H
#define TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_REDUCTIONS_H

#include "TileDialect/Graph/Expr.h"

namespace mlir::tiles {

Value combine(ImplicitLocOpBuilder &builder, graph::Expr reduction, Value left,
              Value right);

/// Removes the last `dims` dimensions.
Value reduceTile(ImplicitLocOpBuilder &builder, graph::Expr reduction,
                 Value tile, size_t dims);

/// A `tile.split`. `range` is its begin, end, step and parts.
ValueRange createSplit(
    ImplicitLocOpBuilder &builder, ArrayRef<OpFoldResult> range,
    function_ref<SmallVector<Value>(Value begin, Value end)> emitPart,
    function_ref<SmallVector<Value>(ValueRange, ValueRange)> emitCombiner);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_REDUCTIONS_H
