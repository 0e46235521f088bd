//===- ChainTiling.h - The tiles of products that feed one another --------===//

#ifndef TILEDIALECT_PLANNING_CHAINTILING_H
#define TILEDIALECT_PLANNING_CHAINTILING_H

#include "TileDialect/Target/GpuTarget.h"

#include <optional>

namespace mlir::tiles {

/// Past these, each of the products is a good gemm by itself.
constexpr int64_t kMaxChainDepth = 256;
constexpr int64_t kMaxChainColumns = 256;
/// The trips over keys that a mask hides are rare, and so take few at a time.
constexpr int64_t kHiddenKeys = 16;

/// The words are those of `Graph/Chain.h`.
struct ChainProblem {
  /// The most that each can be.
  int64_t batches = 1, rows = 1, keys = 1, columns = 1;
  /// The inner products, and the sum of their depths.
  int64_t products = 1, depth = 0;
  int64_t operandBytes = 2;
  bool usesWgmma = true;
  /// What else is loaded for each score.
  int64_t scoreBytes = 0;
};

struct ChainTiling {
  int64_t rows, keys;
  /// Or 0, to leave that to the launch.
  int64_t threads = 0;
};

/// Fails if none fits an SM.
std::optional<ChainTiling> chooseChainTiling(const ChainProblem &problem,
                                             const GpuTarget &target);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_CHAINTILING_H
