//===- SinkLoads.h - Loading an epilogue's inputs as they are needed ------===//

#ifndef TILEDIALECT_LIB_CONVERSION_TILETONVGPU_SINKLOADS_H
#define TILEDIALECT_LIB_CONVERSION_TILETONVGPU_SINKLOADS_H

#include "mlir/IR/Operation.h"

namespace mlir::tiles {

/// Lowering emits a whole tile for one op before it starts on the next, and
/// ptxas moves loads up but not down. So an epilogue that loads a tile would
/// hold all of it beside the accumulator. This moves the read-only loads that
/// follow a block's gemms, and the arithmetic on them, down to their first
/// uses.
void sinkEpilogueLoads(Operation *kernel);

/// Likewise moves each `ldmatrix` down to the first `mma.sync` that needs it.
void sinkMatrixLoads(Operation *kernel);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_TILETONVGPU_SINKLOADS_H
