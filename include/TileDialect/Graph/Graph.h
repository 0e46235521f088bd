//===- Graph.h - A run of linalg ops, and the steps that plan it ----------===//

#ifndef TILEDIALECT_GRAPH_GRAPH_H
#define TILEDIALECT_GRAPH_GRAPH_H

#include "TileDialect/Graph/Nest.h"
#include "TileDialect/IR/Bounds.h"
#include "TileDialect/Target/GpuTarget.h"

namespace mlir::tiles::graph {

/// What a plan may do to floating-point numbers.
enum class Numbers : uint8_t {
  /// Every op rounds to its type, and sums run in the program's order.
  Strict,
  /// Sums may be reordered, and kept in f32.
  FreeSums,
  /// Also, values may stay wider than their types, and those bound for 16 bits
  /// may be approximate.
  Relaxed
};

struct PlanOptions {
  Numbers numbers = Numbers::FreeSums;
  GpuTarget target = getDefaultTarget();
  /// Whether the user has given one tiling for all gemms.
  bool isTilingGiven = false;
};

/// Something about sizes that the host checks before any launch.
struct Requirement {
  Operation *source;
  Index value;
  /// Whether `value` must be zero, and not only not negative.
  bool isEquality;
  /// It need not hold if this is zero.
  Index points = 1;
};

/// Nests that run one after another.
struct Graph {
  Graph(Location loc, PlanOptions options) : pool(loc), options(options) {}

  /// A dense buffer that nothing else knows of.
  Buffer *addTemporary(Type element, ArrayRef<Index> sizes);
  /// The same, with a dimension for each loop. Returns the access to it.
  Access addTemporaryOver(Type element, ArrayRef<Expr> loops);

  /// What follows from `bounds` for a product of sizes.
  SizeBounds getBounds(const Index &size) const;

  ExprPool pool;
  PlanOptions options;
  std::deque<Buffer> buffers;
  std::vector<Nest> nests;
  std::vector<Requirement> requirements;
  /// What the user has said of sizes, by their atoms.
  DenseMap<Expr, SizeBounds> bounds;
  /// Slow choices, and their reasons, for the user.
  std::vector<std::pair<Location, std::string>> remarks;
};

// The steps, in order. Each keeps the graph's meaning.

/// Gives each value of a temporary a buffer of its own. A temporary that is
/// written in a few pieces becomes one nest that chooses among them.
void renameTemporaries(Graph &graph);

/// Computes elementwise values where they are read, if that is cheaper than
/// memory, and drops the stores that nothing reads.
void inlineProducers(Graph &graph);

/// The latter alone.
void dropDeadStores(Graph &graph);

/// Puts a product in one nest with the product whose results it sums over, and
/// with the reductions between them, so that those results need no memory.
void fuseChains(Graph &graph);

/// Marks the sums of products that `tile.gemm` can do, and computes first what
/// keeps their operands from being plain loads.
void prepareProducts(Graph &graph);

/// Merges nests into launches.
void groupNests(Graph &graph);

/// Lays out what a chain leaves for a gemm as that gemm would have it.
void arrangeResults(Graph &graph);

/// Uses the freedom of `Numbers::Relaxed`.
void relaxNumbers(Graph &graph);
/// The same for one nest, whoever reads its results.
void relaxNumbers(ExprPool &pool, Nest &nest);

/// Runs them all.
void plan(Graph &graph);

} // namespace mlir::tiles::graph

#endif // TILEDIALECT_GRAPH_GRAPH_H
