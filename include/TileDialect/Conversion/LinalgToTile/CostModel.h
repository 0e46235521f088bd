//===- CostModel.h - Choosing the tiling of a gemm ------------------------===//
//
// A tiling runs as waves of tiles, one tile to an SM, and each tile as trips
// along K. A trip takes as long as the slowest of the tensor cores, shared
// memory and the path from L2; the whole takes at least as long as DRAM does.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_CONVERSION_LINALGTOTILE_COSTMODEL_H
#define TILEDIALECT_CONVERSION_LINALGTOTILE_COSTMODEL_H

#include <cstdint>
#include <optional>
#include <tuple>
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
  /// Whether the operands' rows start on lines of L2.
  bool isAligned = true;
  /// How many elements of A are one in memory, as in a convolution.
  int64_t overlap = 1;

  bool isKnown() const;
};

struct GemmTiling {
  int64_t m = 0, n = 0, k = 0;
  /// Blocks that share each tile's K. A second launch adds up their parts.
  int64_t splits = 1;

  /// Whether the gemm computes the transposed tile, because only N is a whole
  /// number of wgmmas high.
  bool isSwapped() const;
  bool operator==(const GemmTiling &other) const {
    return std::tie(m, n, k, splits) ==
           std::tie(other.m, other.n, other.k, other.splits);
  }
};

/// On a busy GPU, a tiling takes `waves * (trips * trip + tile) + launch`
/// nanoseconds. That is simple enough for host code to work out at each call.
struct GemmRates {
  double trip, tile, launch;
};

class GemmCostModel {
public:
  GemmCostModel(const GemmProblem &problem, int64_t sms)
      : problem(problem), sms(sms) {}

  /// The nanoseconds that a known problem takes.
  double estimate(const GemmTiling &tiling) const;
  GemmRates getRates(const GemmTiling &tiling) const;

  /// The tilings that fit an SM's registers and shared memory.
  std::vector<GemmTiling> listTilings(std::optional<int64_t> splits = {}) const;

  /// The best tiling of a known problem. Otherwise, a few that together serve
  /// every size of the unknown extents well.
  std::vector<GemmTiling> choose(std::optional<int64_t> splits = {}) const;

private:
  /// `load` is the share of the tensor cores' time in which they work.
  GemmRates getRates(const GemmTiling &tiling, double load) const;
  bool fits(const GemmTiling &tiling) const;
  std::vector<int64_t> listDepths() const;

  GemmProblem problem;
  int64_t sms;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_CONVERSION_LINALGTOTILE_COSTMODEL_H
