//===- GemmPlan.h - How wgmma covers a gemm -------------------------------===//

#ifndef TILEDIALECT_PLANNING_GEMMPLAN_H
#define TILEDIALECT_PLANNING_GEMMPLAN_H

#include "TileDialect/IR/ScheduledOps.h"
#include "TileDialect/Layout/Fragments.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::tiles {

/// Why wgmma, or `tcgen05.mma` where the target has that, cannot do `gemm` with
/// this many threads; or nothing if it can.
std::optional<std::string> whyNotWgmma(GemmOp gemm, int64_t threads);

/// Whether the tensor cores sum fp8 products with so few bits that their
/// accumulator must not carry this gemm's long sum.
bool losesBitsInSums(GemmOp gemm);

/// Whether wgmma can do `gemm` only once its A is transposed, or its product is
/// added outside the tensor cores.
bool needsExpansion(GemmOp gemm);

/// Whether `mma.sync` has the types and the shape for `gemm`.
bool fitsMma(GemmOp gemm);

/// Whether `op` is a gemm that its kernel is planned around: any that has not
/// been expanded, and `mma.sync` where the target is planned for that.
bool isLeadingGemm(Operation *op);
SmallVector<Operation *> collectLeadingGemms(Operation *root);

/// The `tile.mma` that alone uses what `op` loads, or null.
MmaOp findMmaUser(Operation *op);

/// A product that tensor cores take, in place of one that they do not.
struct GemmRepair {
  /// Whether it is the transposed product, whose operands have changed places.
  bool transposes;
  int64_t rows, columns, depth;

  /// For a remark.
  std::string describe(GemmOp gemm) const;
};

/// Whether no instruction takes its operands as they are.
bool hasUnfitOperand(GemmOp gemm);

/// For each gemm that cannot stay as it is.
llvm::MapVector<GemmOp, GemmRepair> planRepairs(KernelOp kernel);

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

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_GEMMPLAN_H
