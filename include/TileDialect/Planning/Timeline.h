//===- Timeline.h - How long a trip takes under a schedule ----------------===//

#ifndef TILEDIALECT_PLANNING_TIMELINE_H
#define TILEDIALECT_PLANNING_TIMELINE_H

#include "TileDialect/Layout/Fragments.h"
#include "TileDialect/Planning/Dependences.h"

namespace mlir::tiles {

/// Plays a schedule on one SM. Its warps are taken to move in step, issuing ops
/// in order, while the tensor cores and the copies run beside them.
class Timeline {
public:
  Timeline(const DependenceGraph &graph, const KernelFacts &facts);

  /// The clocks from one trip to the next, once the loop is under way.
  int64_t getPeriod(const Schedule &schedule) const;
  /// The clocks of a trip for which the tensor cores, and the warps, have work.
  int64_t getTensorClocks() const;
  int64_t getVectorClocks() const;
  /// Those for which one node has either.
  int64_t getClocks(unsigned node) const {
    return costs[node].busy + costs[node].tensor;
  }

private:
  struct Cost {
    /// The warps can issue nothing else.
    int64_t busy = 0;
    /// The tensor cores can start nothing else.
    int64_t tensor = 0;
    /// The part of `busy` that goes to the gemms in its regions.
    int64_t nested = 0;
    /// After both, until the result is there.
    int64_t latency = 0;
    /// For a wait: from the release of a slot until it is full again.
    int64_t refill = 0;
  };

  Cost estimate(Operation *op) const;

  const DependenceGraph &graph;
  const KernelFacts &facts;
  SmallVector<Cost> costs;
};

/// The clocks for which a gemm of this depth holds the tensor cores. Operands
/// in shared memory may take longer to read than to multiply.
int64_t estimateGemm(const SmRates &rates, const WarpgroupGrid &grid,
                     ArrayRef<int64_t> shape, int64_t depthBytes,
                     bool isAShared);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_TIMELINE_H
