//===- SchedulePlan.h - Choosing the schedule of a block ------------------===//

#ifndef TILEDIALECT_PLANNING_SCHEDULEPLAN_H
#define TILEDIALECT_PLANNING_SCHEDULEPLAN_H

#include "TileDialect/Planning/Dependences.h"
#include "TileDialect/Planning/Registers.h"

namespace mlir::tiles {

struct SchedulePlan {
  Schedule schedule;
  /// Estimates: the clocks of a trip, those of them in which the tensor cores
  /// work, and the registers of a thread.
  int64_t period = 0, tensorClocks = 0, registers = 0;
  /// Whether it issues its gemms sooner than the program's order would.
  bool isReordered = false;

  /// A faster schedule that was not taken, and why.
  struct Refusal {
    Operation *gemm;
    std::string cause;
  };
  std::optional<Refusal> refusal;
};

/// Searches for the schedule with the shortest trip that does not spill. It
/// varies the stage of each gemm and the order of their issue.
SchedulePlan planSchedule(const DependenceGraph &graph,
                          const KernelFacts &facts, RegisterModel &model);

/// Marks the runs of gemms in which warpgroups should take turns, so that one's
/// vector work falls beside another's gemms. Returns whether there are any.
bool planTurns(Schedule &schedule, const DependenceGraph &graph,
               const KernelFacts &facts);

/// The gemms that would leave the tensor cores idle while all of a wide
/// accumulator is computed, and so should start on a part of it.
SmallVector<AsyncGemmOp> planStaggers(const Schedule &schedule);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_SCHEDULEPLAN_H
