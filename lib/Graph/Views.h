//===- Views.h - Memrefs as buffers and subscripts ------------------------===//

#ifndef TILEDIALECT_LIB_GRAPH_VIEWS_H
#define TILEDIALECT_LIB_GRAPH_VIEWS_H

#include "TileDialect/Graph/Segment.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::tiles::graph {

/// The ops other than views that use a memref or a view of it.
SmallVector<Operation *> getUsersThroughViews(Value memref);

/// The dimension whose size `op` gives, if it is a `memref.dim` of a global
/// memref, with a constant index below its rank.
std::optional<unsigned> matchDim(Operation *op);

/// Follows a segment's memrefs to their buffers, and learns which of their
/// sizes are equal.
class Views {
public:
  Views(const Segment &segment, Graph &graph);

  /// A host value as a product of sizes, if it is one.
  std::optional<Index> matchProduct(Value value);
  SmallVector<Index> getSizes(Value memref);
  Access resolve(Value memref, SmallVector<Index> indices);

  /// Has the host check that two sizes are equal, and assumes so from then on.
  void equate(Operation *source, const Index &first, const Index &second);
  /// Has the host check a subscript, unless some loop has no trips.
  void requireInside(Operation *source, const Index &index, const Index &size,
                     const Index &points);

  /// Puts what is known of sizes and aliases into the graph.
  Surroundings finish();

private:
  std::optional<Index> matchChoice(arith::SelectOp select);
  Index getIndex(OpFoldResult value);
  Index getSize(OpFoldResult value);
  SmallVector<Index> findSizes(Value memref);
  bool isTemporary(Value root) const;
  Buffer *getBuffer(Value root);
  Rewriter getUnifier();

  const Segment &segment;
  DenseSet<Operation *> members;
  Graph &graph;
  ExprPool &pool;
  llvm::MapVector<Value, SmallVector<Index>> sizes;
  llvm::MapVector<Value, Buffer *> buffers;
  llvm::MapVector<Expr, Index> equals;
};

/// The value of an affine expression, given those of its variables.
Index convertAffine(ExprPool &pool, AffineExpr expr, ArrayRef<Index> dims,
                    ArrayRef<Index> symbols = {});

} // namespace mlir::tiles::graph

#endif // TILEDIALECT_LIB_GRAPH_VIEWS_H
