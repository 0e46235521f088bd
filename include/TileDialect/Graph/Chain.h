//===- Chain.h - A product that sums over the results of others -----------===//
//
// In a chain, inner products give a *score* for each *row* and *key*. Running
// reductions go along the keys, and one of them is the outer product: the sum
// of a *weight* times a *value*, for each *column*. No running reduction needs
// the result of another, except through one `Peak`. So a single pass over the
// keys computes them all, and the scores never reach memory.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_GRAPH_CHAIN_H
#define TILEDIALECT_GRAPH_CHAIN_H

#include "TileDialect/Graph/Graph.h"
#include "TileDialect/Planning/ChainTiling.h"

#include <cmath>

namespace mlir::tiles::graph {

/// The peak stays where it is until a weight would pass 2 to this power. So
/// most trips scale nothing.
constexpr double kPeakSlack = 8;

struct Chain {
  struct Inner {
    Expr sum, depth;
    /// Along the rows, and along the keys.
    Access left, right;
  };

  /// Flat, and with its loops merged.
  Nest nest;
  Loops batch;
  Expr row = nullptr, key = nullptr, column = nullptr;
  SmallVector<Inner, 1> inners;
  /// All but the peak, which may be null. The first is the outer product.
  SmallVector<Expr> running;
  Expr peak = nullptr;
  /// The outer product's factors, in the type that the tensor cores take.
  Expr weight = nullptr;
  Access values;

  /// Whether `reduction` sums multiples of the peak's weight.
  bool isWeighted(Expr reduction) const;
};

/// Succeeds if one launch can do the nest in that way.
std::optional<Chain> matchChain(ExprPool &pool, const Nest &nest);

ChainProblem describeChain(const Graph &graph, const Chain &chain);

/// The keys that a chain's results depend on.
struct KeyRange {
  /// Where one of these is negative, a key adds nothing. Each is `±key` plus a
  /// constant multiple of the row, plus what is the same all over a tile.
  SmallVector<Index> guards;
  /// The most that the score is there. If that is finite, it still counts for a
  /// row that has nothing much better.
  double ceiling = -HUGE_VAL;
  /// The score without its products, if that takes only scalar loads, and is
  /// the same for all rows. Above half the ceiling, it shows that a key is much
  /// better.
  Expr probe = nullptr;
  /// If that is not proof, then a row's peak must end up above this.
  std::optional<double> leastPeak;
};

KeyRange findKeyRange(ExprPool &pool, const Chain &chain);

} // namespace mlir::tiles::graph

#endif // TILEDIALECT_GRAPH_CHAIN_H
