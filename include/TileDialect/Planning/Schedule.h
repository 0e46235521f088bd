//===- Schedule.h - A block's schedule, as data ---------------------------===//

#ifndef TILEDIALECT_PLANNING_SCHEDULE_H
#define TILEDIALECT_PLANNING_SCHEDULE_H

#include "TileDialect/IR/ScheduledOps.h"

namespace mlir::tiles {

/// The role of the threads that hold the register tiles.
constexpr int64_t kConsumerRole = 0;
/// Each further stage would keep another trip's tiles in registers.
constexpr int64_t kLastStage = 1;

/// See `#tile.step`.
struct Step {
  Operation *op;
  int64_t stage = 0;
  bool turn = false;
  bool flush = false;
};

/// What the computing threads do in one block, in order. It leaves out floating
/// ops, allocations, the terminator and the ops of other roles. A fill that
/// they start early is the step of its `tile.acquire`, with a negative stage.
struct Schedule {
  Block *block;
  SmallVector<Step> steps;

  /// From the attributes of the block's ops.
  static Schedule read(Block &block);
  void write() const;
  bool hasLateSteps() const;
};

int64_t getRole(Operation *op);
void setRole(Operation *op, int64_t role);

/// Whether `op` is the acquire, a copy or the commit of an early ring.
bool isEarlyFill(Operation *op);
/// Whether the computing threads both fill and read a ring, in one block.
bool isOwnRing(RingOp ring);
/// Whether the schedule of its block must place `op`.
bool needsStep(Operation *op);
/// Whether a block has work that cannot stay as it is written.
bool needsSchedule(Block &block);

/// The op that awaits a gemm, before schedules are expanded.
AwaitOp getAwait(AsyncGemmOp gemm);

/// A gemm whose result nothing reads but the next, which adds to it. That one
/// need not wait for it.
struct Chain {
  AsyncGemmOp source;
  /// In trips.
  int64_t distance;

  /// The chain that ends in `gemm`'s accumulator, within its block.
  static std::optional<Chain> into(AsyncGemmOp gemm);
};

/// Whether a gemm could still run when its loop starts the next trip.
bool mayStayInFlight(AsyncGemmOp gemm);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_SCHEDULE_H
