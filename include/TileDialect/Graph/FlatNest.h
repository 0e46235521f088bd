//===- FlatNest.h - A nest as memory sees it --------------------*- C++ -*-===//

#ifndef TILEDIALECT_GRAPH_FLATNEST_H
#define TILEDIALECT_GRAPH_FLATNEST_H

#include "TileDialect/Graph/Nest.h"

namespace mlir::tiles::graph {

/// A nest whose accesses are plain offsets, so that loops which step through
/// memory as one can be merged, whatever the buffers' shapes.
class FlatNest {
public:
  FlatNest(ExprPool &pool, const Nest &nest);

  const Nest &get() const { return nest; }
  /// Takes another, whose accesses are flat.
  void set(const Nest &other) { nest = other; }
  const Nest *operator->() const { return &nest; }

  /// The access that moves the most bytes; of equals, the last store.
  Access getLargestAccess() const;
  /// Merges each run of `loops`, outermost first, that can be merged.
  Loops mergeRuns(ArrayRef<Expr> loops);
  /// The same, once they are sorted by their strides in `order`.
  Loops mergeByStride(Loops loops, const Access &order) {
    sortByStride(loops, order);
    return mergeRuns(loops);
  }

private:
  bool canMerge(Expr outer, Expr inner) const;

  ExprPool &pool;
  Nest nest;
};

/// Whether a step of `loop` moves an access to the next element in memory.
bool isDense(const Access &access, Expr loop);

} // namespace mlir::tiles::graph

#endif // TILEDIALECT_GRAPH_FLATNEST_H
