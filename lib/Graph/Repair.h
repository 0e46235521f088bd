//===- Repair.h - Reductions that need the results of others --------------===//

#ifndef TILEDIALECT_LIB_GRAPH_REPAIR_H
#define TILEDIALECT_LIB_GRAPH_REPAIR_H

#include "TileDialect/Graph/Nest.h"

namespace mlir::tiles::graph {

/// Rewrites the nest's reductions along `key`, so that none needs the result of
/// another but through one `Peak`. Fails if algebra does not allow that. The
/// sum whose second factor is `values` stays a product of two such numbers.
std::optional<Nest> repairReductions(ExprPool &pool, const Nest &nest, Expr key,
                                     Expr values);

} // namespace mlir::tiles::graph

#endif // TILEDIALECT_LIB_GRAPH_REPAIR_H
