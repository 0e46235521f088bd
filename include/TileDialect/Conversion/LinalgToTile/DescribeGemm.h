//===- DescribeGemm.h - A linalg op, as the cost model sees it --*- C++ -*-===//

#ifndef TILEDIALECT_CONVERSION_LINALGTOTILE_DESCRIBEGEMM_H
#define TILEDIALECT_CONVERSION_LINALGTOTILE_DESCRIBEGEMM_H

#include "TileDialect/Planning/CostModel.h"
#include "mlir/IR/Operation.h"

namespace mlir::tiles {

/// The ops in `root` that --linalg-to-tile would make gemms of, and the problem
/// that it would solve for each.
std::vector<std::pair<Operation *, GemmProblem>>
describeGemms(Operation *root, const GpuTarget &target, bool isStrict);

/// What the op's own attributes settle.
GemmDemands getDemands(Operation *op);

} // namespace mlir::tiles

#endif // TILEDIALECT_CONVERSION_LINALGTOTILE_DESCRIBEGEMM_H
