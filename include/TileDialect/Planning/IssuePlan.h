//===- IssuePlan.h - The gemms that a warp of their own issues ------------===//

#ifndef TILEDIALECT_PLANNING_ISSUEPLAN_H
#define TILEDIALECT_PLANNING_ISSUEPLAN_H

#include "TileDialect/Planning/Dependences.h"

namespace mlir::tiles {

/// Gemms that add to one sum, which nothing else sees until the last is done.
/// Loops may carry it.
struct SumChain {
  /// Where the sum starts, in a gemm or a loop, and its value after them all.
  OpOperand *start;
  Value end;
  SmallVector<GemmOp, 1> gemms;
  /// The arguments and results of those loops that stand for it.
  SmallVector<Value, 2> carriers;

  /// Its ring. That is released only if it is filled more than once.
  bool isRefilled = false;
  int64_t depth = 1;
  int64_t column = 0;
};

struct IssuePlan {
  SmallVector<SumChain, 1> chains;
  /// The rings that hold their operands, and that nothing else reads.
  llvm::SetVector<Operation *> operandRings;
};

/// Chooses the gemms that need nothing of the computing threads. Their sums
/// then reach those through a ring in tensor memory.
IssuePlan planIssuer(const KernelFacts &facts);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_ISSUEPLAN_H
