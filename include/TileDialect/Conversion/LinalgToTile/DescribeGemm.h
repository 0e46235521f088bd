//===- DescribeGemm.h - A linalg op, as the cost model sees it --*- C++ -*-===//

#ifndef TILEDIALECT_CONVERSION_LINALGTOTILE_DESCRIBEGEMM_H
#define TILEDIALECT_CONVERSION_LINALGTOTILE_DESCRIBEGEMM_H

#include "TileDialect/Conversion/LinalgToTile/CostModel.h"
#include "mlir/IR/Operation.h"

namespace mlir::tiles {

/// The problem that --linalg-to-tile would solve for `op`, if it makes a gemm
/// of it. This may leave unused arithmetic before the op.
std::optional<GemmProblem> describeGemm(Operation *op);

/// What the op's own attributes settle.
GemmDemands getDemands(Operation *op);

} // namespace mlir::tiles

#endif // TILEDIALECT_CONVERSION_LINALGTOTILE_DESCRIBEGEMM_H
