//===- RingPlan.h - Which shared tiles can be rings -----------------------===//

#ifndef TILEDIALECT_PLANNING_RINGPLAN_H
#define TILEDIALECT_PLANNING_RINGPLAN_H

#include "TileDialect/IR/ScheduledOps.h"

namespace mlir::tiles {

/// The first and last writes and reads of some tiles, or null where there are
/// none. The ops are one block's own, and may hold the accesses in their
/// regions.
struct AccessSpan {
  Operation *firstWrite = nullptr, *lastWrite = nullptr;
  Operation *firstRead = nullptr, *lastRead = nullptr;

  void add(Operation *op, bool writes);
};

/// Tiles that one block fills and then reads, each time it runs.
struct RingCandidate : AccessSpan {
  SmallVector<AllocOp, 2> tiles;
  SmallVector<CopyOp, 2> copies;
  bool feedsGemm = false;

  Block *getBlock() const { return firstWrite->getBlock(); }
  /// The innermost loop around the block, if it is a `tile.pipeline`.
  PipelineOp getPipeline() const;
  /// Whether a later trip's fill can be computed without running the trips
  /// before it.
  bool followsFromIndex() const;
  /// The relay that alone reads it, or null.
  RelayOp getRelay() const;
};

/// The innermost block that holds all of these.
Block *findCommonBlock(ArrayRef<OpOperand *> uses);

/// Why the copies into a tile cannot run ahead, or nothing.
std::string whyNotRing(AllocOp alloc);

/// The tiles whose fills may move earlier without changing the program's
/// meaning, grouped by when they are read. `refuse` hears about the others.
SmallVector<RingCandidate>
findRings(KernelOp kernel, function_ref<void(CopyOp, StringRef)> refuse);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_RINGPLAN_H
