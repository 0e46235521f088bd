//===- Merge.h - Merging two nests, and whether that pays -----------------===//

#ifndef TILEDIALECT_LIB_GRAPH_MERGE_H
#define TILEDIALECT_LIB_GRAPH_MERGE_H

#include "TileDialect/Graph/Graph.h"

namespace mlir::tiles::graph {

/// Pairs of accesses that might be made to meet, the most telling first.
SmallVector<std::pair<Access, Access>> listLinks(const Nest &earlier,
                                                 const Nest &later);

/// One nest that does both, with their loops paired so that `ours`, of the
/// earlier one, meets `theirs`.
std::optional<Nest> merge(ExprPool &pool, Nest earlier, const Access &ours,
                          const Nest &later, const Access &theirs);

/// Why a merged nest would be slower than the two, or nothing.
StringRef findDrawback(Graph &graph, const Nest &earlier, const Nest &later,
                       const Nest &merged);

/// Why `later` cannot read what `earlier` writes in the same launch, as far as
/// their kinds tell.
StringRef describeKinds(const Nest &earlier, const Nest &later);

/// Whether it is a gemm whose tiling the user has left open.
bool mayHaveSiblings(const Graph &graph, const Nest &nest);

} // namespace mlir::tiles::graph

#endif // TILEDIALECT_LIB_GRAPH_MERGE_H
