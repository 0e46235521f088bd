//===- CostModel.h - Choosing the tiling of a gemm ------------------------===//
//
// A tiling runs as waves of tiles, one tile to an SM, and each tile as trips
// along K. A trip is limited by the tensor cores, shared memory, the SM's TMA
// unit and L2; the whole takes at least as long as reading the operands does.
//
//===----------------------------------------------------------------------===//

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

  bool isKnown() const { return inner != kUnknown && outer != kUnknown; }
  /// The extent along the inner loop of the best tile of `size` elements.
  int64_t getInnerSize(int64_t size) const;
};

struct GemmProblem {
  GemmAxis m, n, k;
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
};

/// On a busy GPU, a tiling takes `waves * (trips * trip + tile) + launch`
/// nanoseconds. That is simple enough for host code to work out at each call.
struct GemmRates {
  double trip, tile, launch;
};

class GemmCostModel {
public:
  GemmCostModel(const GemmProblem &problem, const GpuTarget &target)
      : problem(problem), sms(target.sms) {}

  /// The blocks' worth of work in a known problem, and its nanoseconds.
  double countTiles(const GemmTiling &tiling) const;
  double estimate(const GemmTiling &tiling) const;
  /// `load` is the share of the SMs that have a tile.
  GemmRates getRates(const GemmTiling &tiling, double load = 1) const;

private:
  double estimateTrip(const GemmTiling &tiling, double load) const;

  GemmProblem problem;
  int64_t sms;
};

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

/// The best of them for a known problem, or for given sizes. Otherwise, a few
/// that together serve every size of the unknown extents well.
std::vector<GemmTiling> chooseTilings(const GemmProblem &problem,
                                      const GpuTarget &target,
                                      const GemmDemands &demands = {});

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_COSTMODEL_H
