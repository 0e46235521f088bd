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

  /// When an op ran, in one trip.
  struct Moment {
    Operation *op;
    int64_t trip;
    /// The warps wait from the first of these to the second, and then work.
    int64_t reached, begin, end;
    /// Its time on the tensor cores, which is empty for most ops.
    int64_t tensorBegin, tensorEnd;
    /// When its result is there.
    int64_t done;
  };
  /// Returns the clock at the end of each iteration. A block that is no loop's
  /// body starts each with its rings empty.
  SmallVector<int64_t, 16>
  play(const Schedule &schedule, int64_t iterations,
       function_ref<void(const Moment &)> watch = {}) const;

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
    /// The part of `busy` that goes to gemms: in its regions, or by `mma.sync`.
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

/// Whether `op` runs at the rate of an exponential, and not of an addition.
bool isSpecialFunction(Operation *op);

/// The clocks from the start of copying these tiles until all have arrived.
int64_t estimateCopy(const SmRates &rates, ValueRange tiles);
int64_t estimateRelay(const SmRates &rates, RelayOp relay);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_TIMELINE_H
