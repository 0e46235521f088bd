//===- Broadcasts.h - Dimensions that only a call may broadcast -----------===//
//
// A front end that cannot tell whether a dynamic size is 1 writes the subscript
// `size == 1 ? 0 : i`. As it stands, that is a gather.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_LIB_GRAPH_BROADCASTS_H
#define TILEDIALECT_LIB_GRAPH_BROADCASTS_H

#include "TileDialect/Graph/Graph.h"

namespace mlir::tiles::graph {

/// Has the host check such a size, in place of the guards of a plain copy.
void checkBroadcasts(Graph &graph);

/// Turns each unguarded load of an input with such a subscript into a window,
/// whose stride may be zero. Returns whether there was any.
bool strideBroadcasts(Graph &graph);

} // namespace mlir::tiles::graph

#endif // TILEDIALECT_LIB_GRAPH_BROADCASTS_H
