//===- Freedoms.h - What the manual allows each op ------------------------===//

#ifndef TILE_LIB_REFERENCE_FREEDOMS_H
#define TILE_LIB_REFERENCE_FREEDOMS_H

#include "Machine.h"
#include "TileDialect/IR/TileOps.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"

namespace mlir::tiles {

/// Gives each op outside a launch the `fastmath` flags that stand for the
/// freedom of a function on tensors.
void relax(func::FuncOp function);

/// For a scalar op. There is none if every kernel must give the same bits.
std::optional<reference::OpFreedom> getFreedom(Operation *op);

reference::SumFreedom getFreedom(GemmOp op);
reference::SumFreedom getFreedom(ReduceOp op);
/// For the sum of `term`, which is in the body of `op`.
reference::SumFreedom getFreedom(linalg::LinalgOp op, Value term);

/// Lets a combiner's ops round as they might in a tree.
void allowAnyOrder(Region &combiner);

} // namespace mlir::tiles

#endif // TILE_LIB_REFERENCE_FREEDOMS_H
