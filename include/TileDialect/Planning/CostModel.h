//===- CostModel.h - Choosing the tiling of a gemm ------------------------===//

#ifndef TILEDIALECT_PLANNING_COSTMODEL_H
#define TILEDIALECT_PLANNING_COSTMODEL_H

#include "TileDialect/Target/GpuTarget.h"

#include <array>
#include <optional>
#include <vector>

namespace mlir::tiles {

/// M, N or K, as two nested loops. A tile of M or N may span both, whereas a
/// trip along K spans only the inner one.
struct GemmAxis {
  /// An extent that only the call knows.
  static constexpr int64_t kUnknown = -1;

  int64_t inner = 1;
  int64_t outer = 1;
  /// What an unknown `inner` can be.
  int64_t least = 1, most = INT64_MAX, divisor = 1;
  /// Products that take equal shares of each tile, and of `inner`.
  int64_t siblings = 1;

  bool isKnown() const { return inner != kUnknown && outer != kUnknown; }
  /// The extent along the inner loop of the best tile of `size` elements.
  int64_t getInnerSize(int64_t size) const;
};

struct GemmProblem {
  GemmAxis m, n, k;
  /// If N is made of several known parts, which share no tile. Then `n.outer`
  /// is the width of them all, and each one's siblings divide `n.siblings`.
  std::vector<GemmAxis> parts;
  int64_t batches = 1;
  int64_t operandBytes = 2;
  int64_t resultBytes = 2;
  /// Unset for operands that wgmma does not take.
  bool usesWgmma = true;
  bool isInteger = false;
  /// Whether each trip's product needs an accumulator of its own.
  bool needsPartialSums = false;
  /// Whether the dense dimension of A is M, and whether that of B is N.
  bool isMMajor = false, isNMajor = false;
  /// The bytes from one row of an operand to the next, or `kUnknown`.
  int64_t pitchOfA = 0, pitchOfB = 0;
  /// Likewise of the result.
  bool isResultMMajor = false;
  int64_t pitchOfResult = 0;
  /// Whether blocks could share their copies.
  bool mayCluster = true;
  /// How many elements of A are one in memory, as in a convolution.
  int64_t overlap = 1;

  bool isKnown() const;
};

/// The blocks of a cluster along M, which share B, and along N, which share A.
struct GemmCluster {
  int64_t m = 1, n = 1;

  int64_t getSize() const { return m * n; }
};

struct GemmTiling {
  int64_t m = 0, n = 0, k = 0;
  /// Blocks that share each tile's K. A second launch adds up their parts.
  int64_t splits = 1;
  GemmCluster cluster = {};

  /// Whether the gemm computes the transposed tile, because only N is a whole
  /// number of wgmmas high.
  bool isSwapped() const;
  /// The shape of the accumulator.
  int64_t getRows() const { return isSwapped() ? n : m; }
  int64_t getColumns() const { return isSwapped() ? m : n; }
  int64_t getWarpgroups() const;
  /// For the accumulator, in each thread.
  int64_t getRegisters() const;
  /// Whether the blocks that share a tile's K are one cluster, so that they
  /// need no second launch.
  bool isSplitInCluster() const;
  bool needsSecondLaunch() const { return splits > 1 && !isSplitInCluster(); }
  /// Whether they differ at most in a number that the kernel takes at the call.
  bool hasSameKernel(const GemmTiling &other) const;
};

struct GemmRates {
#define TILE_GEMM_RATE(name, value) double name = value;
#include "TileDialect/Planning/GemmRates.def"
};

/// The blocks' worth of work in a known problem, and its nanoseconds.
double countTiles(const GemmProblem &problem, const GemmTiling &tiling);
double estimateGemm(const GemmProblem &problem, const GemmTiling &tiling,
                    const GpuTarget &target, const GemmRates &rates = {});

/// The shared memory that stages leave for storing the result.
constexpr int64_t kEpilogueBytes = 32768;
/// Splitting K pays only while it fills SMs that would otherwise idle.
constexpr int64_t kMaxSplitWaves = 2;

/// The parts of a tiling that the user has settled.
struct GemmDemands {
  std::optional<std::array<int64_t, 3>> sizes = {};
  std::optional<int64_t> splits = {};
  std::optional<GemmCluster> cluster = {};
};

/// The tilings that meet the demands and, unless those give the sizes, fit an
/// SM's registers and shared memory.
std::vector<GemmTiling> listTilings(const GemmProblem &problem,
                                    const GpuTarget &target,
                                    const GemmDemands &demands = {});

/// A small one that serves any problem passably.
GemmTiling getGeneralTiling(const GemmProblem &problem);

/// The best listed tiling for a known problem, or for given sizes. Otherwise, a
/// menu of some that together serve every size of the unknown extents well.
std::vector<GemmTiling> chooseTilings(const GemmProblem &problem,
                                      const GpuTarget &target,
                                      const GemmDemands &demands = {});

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_COSTMODEL_H
