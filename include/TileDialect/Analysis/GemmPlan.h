//===- GemmPlan.h - How wgmma covers a gemm -------------------------------===//

#ifndef TILEDIALECT_ANALYSIS_GEMMPLAN_H
#define TILEDIALECT_ANALYSIS_GEMMPLAN_H

#include "TileDialect/IR/ScheduledOps.h"

namespace mlir::tiles {

/// The warpgroups of a team, as a grid over an accumulator.
struct WarpgroupGrid {
  int64_t down;
  int64_t across;
  /// The columns that each warpgroup has.
  int64_t columns;

  /// The grid for a shape, if wgmma can divide it among `threads`.
  static std::optional<WarpgroupGrid> get(ArrayRef<int64_t> shape,
                                          int64_t threads);
  ThreadLayout getAccumulatorLayout() const;
  /// The layout in which wgmma takes A from registers.
  ThreadLayout getOperandLayout(Type element) const;
};

/// Why wgmma cannot do `gemm` with this many threads, or nothing if it can.
std::optional<std::string> whyNotWgmma(GemmOp gemm, int64_t threads);

/// Whether `mma.sync` has the types and the shape for `gemm`.
bool fitsMma(GemmOp gemm);
/// The layout that spreads an accumulator's 16x8 pieces best over the warps.
ThreadLayout getMmaLayout(ArrayRef<int64_t> shape, int64_t threads);
/// The layout of A, or of B, that goes with an accumulator's.
ThreadLayout getMmaOperandLayout(const ThreadLayout &accumulator, Type element,
                                 bool isB);

/// A shared operand of a gemm, as wgmma sees it.
struct SharedOperand {
  Value tile;
  /// The dimension that the product sums over.
  int64_t depthDim;
  /// Warpgroups start at multiples of this along the other dimension.
  int64_t grain;

  /// Operand A or B of a `tile.gemm`.
  static SharedOperand get(OpOperand &use, int64_t threads);
  static SharedOperand getA(Value tile, bool transposed);
  static SharedOperand getB(Value tile, bool transposed,
                            const WarpgroupGrid &grid);

  /// Only 16-bit operands may be dense along M or N.
  bool needsDenseDepth() const { return getElementBytes(tile.getType()) != 2; }
  /// Whether descriptors can express the layout that the tile has.
  bool isDescribable() const;
  /// The fields of its descriptor, other than the start address.
  uint64_t getDescriptorBits() const;
};

/// The default number of computing threads for a launch.
int64_t chooseThreads(LaunchOp launch);

} // namespace mlir::tiles

#endif // TILEDIALECT_ANALYSIS_GEMMPLAN_H
