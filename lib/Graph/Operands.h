//===- Operands.h - Nests that put a gemm's operands in order -------------===//

#ifndef TILEDIALECT_LIB_GRAPH_OPERANDS_H
#define TILEDIALECT_LIB_GRAPH_OPERANDS_H

#include "TileDialect/Graph/Contraction.h"
#include "TileDialect/Graph/Graph.h"

namespace mlir::tiles::graph {

/// The two loads of a gemm, and the loops of its sum.
struct Operands {
  Expr a, b;
  Loops k;
};

/// Adds nests to a graph, for a gemm that is still to come.
class OperandPlanner {
public:
  OperandPlanner(Graph &graph, Operation *source)
      : graph(graph), pool(graph.pool), source(source) {}

  /// Adds a nest that stores `value`, and returns the load that gets it back.
  Expr compute(Expr value, const Access &target);
  /// The same for a factor that is no plain load.
  Expr computeOperand(Expr core, ArrayRef<Expr> k);
  /// Copies a convolution's image and its filter, as far as TMA needs that.
  void arrangeConvolution(Operands &operands, const Product &product);
  /// Copies the filter of a depthwise convolution, if the image's channels come
  /// in vectors and its own do not.
  Nest arrangeStencil(const Nest &nest, const Product &product);
  /// Gives operands of f32 a sum three times as long, in which tf32 loses
  /// little.
  void splitIntoTf32(Operands &operands);

private:
  Access addAlignedTemporary(Type element, ArrayRef<Expr> loops,
                             size_t run = 1);
  void pack(Operands &operands, const Packing &packing);
  Expr computeTf32Parts(Expr factor, ArrayRef<Expr> k, Expr part, int64_t low);

  Graph &graph;
  ExprPool &pool;
  Operation *source;
};

} // namespace mlir::tiles::graph

#endif // TILEDIALECT_LIB_GRAPH_OPERANDS_H
