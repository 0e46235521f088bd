//===- Repair.h - Reductions that need the results of others --------------===//

#ifndef TILEDIALECT_LIB_GRAPH_REPAIR_H
#define TILEDIALECT_LIB_GRAPH_REPAIR_H

#include "TileDialect/Graph/Nest.h"

namespace mlir::tiles::graph {

/// Rewrites the nest's reductions along `key`, so that none needs the result of
/// another but through one `Peak`, or says why not. The sum whose second factor
/// is `values` stays a product of two such numbers. `isRounded` says whether
/// the program has its first factor in that type too.
std::string repairReductions(ExprPool &pool, Nest &nest, Expr key, Expr values,
                             bool isRounded);

} // namespace mlir::tiles::graph

#endif // TILEDIALECT_LIB_GRAPH_REPAIR_H
