//===- Uses.h - The nests that touch each buffer --------------------------===//

#ifndef TILEDIALECT_LIB_GRAPH_USES_H
#define TILEDIALECT_LIB_GRAPH_USES_H

#include "TileDialect/Graph/Graph.h"

#include <set>

namespace mlir::tiles::graph {

/// For each alias class, the positions of its nests in the graph.
struct Uses {
  Uses() = default;
  explicit Uses(const Graph &graph) {
    for (auto [position, nest] : llvm::enumerate(graph.nests)) {
      addReader(nest, position);
      for (const Store &store : nest.stores)
        writers[store.access.buffer->aliasClass].insert(position);
    }
  }

  void addReader(const Nest &nest, size_t position) {
    for (Expr load : nest.getLoads())
      readers[load->access.buffer->aliasClass].insert(position);
  }

  DenseMap<const Buffer *, std::set<size_t>> readers, writers;
};

} // namespace mlir::tiles::graph

#endif // TILEDIALECT_LIB_GRAPH_USES_H
