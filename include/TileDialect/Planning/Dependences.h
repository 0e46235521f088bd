//===- Dependences.h - What must come before what in a block --------------===//

#ifndef TILEDIALECT_PLANNING_DEPENDENCES_H
#define TILEDIALECT_PLANNING_DEPENDENCES_H

#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Planning/Schedule.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::tiles {

/// Op `from` of some trip must precede op `to` of the trip `distance` later.
struct Dependence {
  enum Cause {
    Value,
    /// `to` adds to the result of `from`, and need only be issued after it.
    Sum,
    /// Both touch memory that no ring protects, and may need a barrier between.
    Memory,
    /// The order of a ring's own ops, or one that keeps its writer from
    /// hanging.
    Ring,
    /// `to` waits for the slot that `from` frees, once that is filled again.
    Refill,
  };

  unsigned from, to;
  int64_t distance;
  Cause cause;
};

/// What the graphs of one kernel's blocks share.
struct KernelFacts {
  explicit KernelFacts(KernelOp kernel);

  KernelOp kernel;
  GpuTarget target;
  GlobalWrites writes;
  /// Buffers must share memory, so their lifetimes may not grow.
  bool isCrowded;
};

/// The ops of a block that need a step, in the program's order. An op with
/// regions stands for all that is in them.
struct DependenceGraph {
  DependenceGraph(Block &block, const KernelFacts &facts);

  unsigned size() const { return ops.size(); }
  unsigned getNode(Operation *op) const { return nodes.at(op); }
  /// The await of a gemm, and otherwise the node itself.
  unsigned getEnd(unsigned node) const;

  Block *block;
  /// The loop whose body it is, or null.
  scf::ForOp loop;
  SmallVector<Operation *> ops;
  DenseMap<Operation *, unsigned> nodes;
  SmallVector<Dependence> edges;
  /// Positions in `edges`, for each node.
  SmallVector<SmallVector<unsigned, 4>> incoming, outgoing;
};

/// Why no op of the graph's block may be in a late stage, or nothing.
StringRef whyNotStaged(const DependenceGraph &graph, const KernelFacts &facts);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_DEPENDENCES_H
