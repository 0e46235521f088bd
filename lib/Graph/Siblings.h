//===- Siblings.h - Products that share an operand ------------------------===//

#ifndef TILEDIALECT_LIB_GRAPH_SIBLINGS_H
#define TILEDIALECT_LIB_GRAPH_SIBLINGS_H

#include "TileDialect/Graph/Nest.h"

namespace mlir::tiles::graph {

/// The most sums that share a point, and the most parts that share a launch.
constexpr size_t kMaxSiblings = 4;

/// Whether the products of `gemm` can fill one accumulator side by side.
bool canShareTiles(const Nest &gemm);

/// `reader` as a gemm, if each of its points reads several results of `gemm`,
/// and no two read the same one. A rotation or a gate of two halves does so.
std::optional<Nest> mergeChunks(ExprPool &pool, const Nest &gemm,
                                const Nest &reader);

/// One gemm with the parts of both, if they multiply the same A.
std::optional<Nest> mergeParts(ExprPool &pool, const Nest &first,
                               const Nest &second);

} // namespace mlir::tiles::graph

#endif // TILEDIALECT_LIB_GRAPH_SIBLINGS_H
