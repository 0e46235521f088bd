//===- Hints.h - Attributes that steer --linalg-to-tile -------------------===//

#ifndef TILEDIALECT_IR_HINTS_H
#define TILEDIALECT_IR_HINTS_H

#include "mlir/IR/Operation.h"

namespace mlir::tiles {

/// On a linalg op: its tile's extents along M, N and K.
constexpr StringLiteral kSizesHint = "tile.sizes";
/// On a linalg op: the number of blocks that share each tile's K.
constexpr StringLiteral kSplitsHint = "tile.splits";
/// On a linalg op: the blocks of a cluster along M and N.
constexpr StringLiteral kClusterHint = "tile.cluster";
/// On a linalg op: the attributes of `tile.gemm` that have these names.
constexpr StringLiteral kTf32Hint = "tile.tf32";
constexpr StringLiteral kFastAccumulateHint = "tile.fast_accumulate";
/// On a linalg op: a product of f32 may be the sum of three products of tf32.
constexpr StringLiteral kTf32x3Hint = "tile.tf32x3";

constexpr int64_t kMaxHintedSize = 1024;
constexpr int64_t kMaxSplits = 64;

bool isHint(StringRef name);
inline bool hasTilingHints(Operation *op) {
  return op->hasAttr(kSizesHint) || op->hasAttr(kSplitsHint) ||
         op->hasAttr(kClusterHint);
}
LogicalResult verifyHint(Operation *op, NamedAttribute hint);

/// These emit an error at `loc` that calls the value `name`.
LogicalResult verifySizes(Location loc, StringRef name,
                          ArrayRef<int64_t> sizes);
LogicalResult verifySplits(Location loc, StringRef name, int64_t splits);

} // namespace mlir::tiles

#endif // TILEDIALECT_IR_HINTS_H
