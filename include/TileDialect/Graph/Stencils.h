//===- Stencils.h - Writing out reductions over sliding windows -----------===//
//
// Neighbouring results of a pooling or a depthwise convolution read mostly the
// same elements. Once their terms are written out, equal loads are one node.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_GRAPH_STENCILS_H
#define TILEDIALECT_GRAPH_STENCILS_H

#include "TileDialect/Graph/Nest.h"

namespace mlir::tiles::graph {

/// Whether one of a load's subscripts moves with both sets of loops.
bool slides(Expr load, ArrayRef<Expr> kept, ArrayRef<Expr> reduced);

/// If a window slides over the nest's reduced loops, writes out as many of
/// those as a launch has room for.
Nest unrollTaps(ExprPool &pool, const Nest &nest);

/// A nest that does `length` points of the loop `whole`, from `start` on. It is
/// run at each multiple of that length.
struct Strip {
  Nest nest;
  Expr whole, start;
  int64_t length;
};

/// Finds the strip that saves the most loads of a flat nest with no reduction.
/// It lies along one of `kept` but the last, which is left for vectors.
std::optional<Strip> unrollStrip(ExprPool &pool, const Nest &nest,
                                 ArrayRef<Expr> kept);

} // namespace mlir::tiles::graph

#endif // TILEDIALECT_GRAPH_STENCILS_H
