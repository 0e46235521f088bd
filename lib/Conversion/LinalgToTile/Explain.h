//===- Explain.h - Remarks on the launches that a graph became ------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_EXPLAIN_H
#define TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_EXPLAIN_H

#include "TileDialect/Graph/Segment.h"
#include "TileDialect/Planning/CostModel.h"

namespace mlir::tiles {

/// Reports the graph's slow choices, and the hints that went unused.
void explainPlan(const graph::Segment &segment, const graph::Graph &graph);

/// Says which ops a nest holds, and why it ends there.
void explainGroup(const graph::Nest &nest, size_t number, size_t count);

/// Gives the launches among `emitted` the locations of all the nest's ops.
void noteOrigins(const graph::Nest &nest,
                 llvm::iterator_range<Block::iterator> emitted);

void explainTilings(Operation *op, ArrayRef<GemmTiling> tilings,
                    bool usesWgmma);

/// Says why a nest is slower than its reductions could be.
void explainFolds(const graph::Nest &nest);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_EXPLAIN_H
