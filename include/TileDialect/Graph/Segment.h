//===- Segment.h - From linalg ops on memrefs to a graph --------*- C++ -*-===//

#ifndef TILEDIALECT_GRAPH_SEGMENT_H
#define TILEDIALECT_GRAPH_SEGMENT_H

#include "TileDialect/Graph/Graph.h"

namespace mlir::tiles::graph {

/// Ops of one block, between which nothing else touches memory.
struct Segment {
  SmallVector<Operation *> ops;
  /// Those that lie among them, and must come after their launches.
  SmallVector<Operation *> deallocs;
};

/// The segments of the host code in `root`. `reject` hears of each linalg op
/// that no launch can express, and why.
std::vector<Segment>
findSegments(Operation *root,
             function_ref<void(Operation *, const std::string &)> reject);

/// What building a graph found out about the ops around its segment.
struct Surroundings {
  /// The allocations that the graph has replaced with temporaries.
  SmallVector<Operation *> allocations;
  /// The `memref.dim`s of those and of their views, and what each gives.
  SmallVector<std::pair<Operation *, Index>> sizes;
};

/// Adds a nest for each op. It changes no IR.
Surroundings buildGraph(const Segment &segment, Graph &graph);

/// The memref behind all the views that a graph sees through.
Value getRoot(Value memref);

} // namespace mlir::tiles::graph

#endif // TILEDIALECT_GRAPH_SEGMENT_H
