//===- Tables.h - Constants that follow from their indices ----------------===//

#ifndef TILEDIALECT_LIB_GRAPH_TABLES_H
#define TILEDIALECT_LIB_GRAPH_TABLES_H

#include "TileDialect/Graph/Expr.h"

namespace mlir::tiles::graph {

/// Gives the element at some indices.
using Formula = std::function<Expr(ArrayRef<Index>)>;

/// Front ends fold ranges and masks into constants. This finds the formula of
/// an arithmetic progression, or of a matrix that has one value along a band of
/// diagonals and another elsewhere. Otherwise it is null.
Formula findFormula(ExprPool &pool, ElementsAttr table);

} // namespace mlir::tiles::graph

#endif // TILEDIALECT_LIB_GRAPH_TABLES_H
