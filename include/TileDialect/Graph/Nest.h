//===- Nest.h - Loops around some stores ------------------------*- C++ -*-===//
//
// A nest is what one linalg op does, and after fusion what one launch does. Its
// loops are those that its expressions name. Except in a chain, all of its
// reductions run over the same loops. The others are *kept*: their points are
// independent. A store covers the kept loops, or all of them. Every load sees
// memory as it was before the nest.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_GRAPH_NEST_H
#define TILEDIALECT_GRAPH_NEST_H

#include "TileDialect/Graph/Expr.h"
#include "llvm/ADT/MapVector.h"

#include <functional>

namespace mlir::tiles::graph {

/// The most nodes that one launch may hold.
constexpr size_t kMaxLaunchNodes = 1024;

struct Store {
  Access access;
  Expr value;
};

struct Nest {
  /// What the source op was, before its loops of one trip were dropped.
  enum class Origin : uint8_t {
    Other,
    /// A fill or a copy, which the runtime can do with no kernel.
    Transfer,
    /// It sums over what it multiplies.
    Product,
    /// Likewise, and each operand has a loop of its own.
    MatrixProduct
  };

  SmallVector<Store, 1> stores;
  /// The op that gives the location and the hints.
  Operation *source = nullptr;
  Origin origin = Origin::Other;
  /// Whether its reductions, which share a factor, are to be `tile.gemm`s.
  bool isGemm = false;
  /// Whether it is a `Chain`, whose reductions run over several sets of loops.
  bool isChain = false;
  /// The ops that it does the work of.
  SmallVector<Operation *, 0> ops = {};
  /// The source of the first nest that must follow it, and why the two did not
  /// merge. Either may be empty.
  std::pair<Operation *, StringRef> boundary = {};

  void addOps(const Nest &other);

  /// Each after its children.
  SmallVector<Expr> getNodes() const;
  SmallVector<Expr> getLoads() const;
  SmallVector<Expr> getReductions() const;
  Loops getReducedLoops() const;
  Loops getKeptLoops() const;
  Loops getAllLoops() const;
  /// The loads that are no windows.
  int64_t countGathers() const;
  bool hasFold() const;
  /// Whether its reductions may run in any order, none needs another's result,
  /// and each store covers only the kept loops.
  bool hasPlainReductions() const;
  /// Whether it may load memory that it also stores.
  bool readsResults() const;
  /// Whether one launch has the registers and the parameters for it.
  bool fitsLaunch() const;
};

/// The point of an access's loops at which it reaches a given element.
struct Preimage {
  llvm::MapVector<Expr, Index> loops;
  /// None is negative if there is such a point.
  SmallVector<Index> guards;
};

/// Rebuilds expressions with some of their parts replaced.
class Rewriter {
public:
  /// Sees each node, and what it became once its children were rebuilt. It
  /// returns what is to stand for it, which is not looked into.
  using Hook = std::function<Expr(Expr original, Expr rebuilt)>;

  explicit Rewriter(ExprPool &pool, Hook hook = nullptr)
      : pool(pool), hook(std::move(hook)) {}

  void map(Expr from, Expr to) { results[from] = to; }
  void map(Expr atom, const Index &to) { map(atom, pool.getValue(to)); }
  void map(const Preimage &point) {
    for (auto &[loop, index] : point.loops)
      map(loop, index);
  }

  Expr rewrite(Expr value);
  Index rewrite(const Index &index);
  Access rewrite(Access access);
  Nest rewrite(Nest nest);

private:
  Expr rebuild(Expr node);

  ExprPool &pool;
  Hook hook;
  DenseMap<Expr, Expr> results;
};

/// Fails unless each dimension of `access` counts through its own loops.
std::optional<Preimage> invert(ExprPool &pool, const Access &access,
                               ArrayRef<Index> element);
/// Whether an access certainly reaches no element twice.
bool isInjective(ExprPool &pool, const Access &access);
/// Whether `first` certainly reaches every element that `second` does.
bool covers(ExprPool &pool, const Access &first, const Access &second);
/// An access to every element of a buffer, with new loops.
Access getWhole(ExprPool &pool, const Buffer *buffer);

/// The value that `store` puts at the element of `load`, or null unless it
/// certainly puts one there.
Expr getStoredValue(ExprPool &pool, const Store &store, const Access &load);

/// The same nest with other loops. No two nests of a graph share one.
Nest withNewLoops(ExprPool &pool, const Nest &nest);

/// `value`, with its loads made only where no guard is negative.
Expr guardLoads(ExprPool &pool, Expr value, ArrayRef<Index> guards);

/// A loop, and the two that replace it, such that a quotient in `nodes`
/// vanishes.
std::optional<std::pair<Expr, Index>> findSplit(ExprPool &pool,
                                                ArrayRef<Expr> nodes);
/// Splits loops for as long as that removes quotients.
Nest splitLoops(ExprPool &pool, Nest nest);

/// Orders loops from the largest stride in `access` to the smallest.
void sortByStride(Loops &loops, const Access &access);

} // namespace mlir::tiles::graph

#endif // TILEDIALECT_GRAPH_NEST_H
