//===- VerifySchedule.h - Whether schedules keep the meaning --------------===//

#ifndef TILEDIALECT_PLANNING_VERIFYSCHEDULE_H
#define TILEDIALECT_PLANNING_VERIFYSCHEDULE_H

#include "TileDialect/IR/ScheduledOps.h"

namespace mlir::tiles {

/// Checks that each role of an asynchronous kernel can run by itself, and that
/// each gemm has its await.
LogicalResult verifyRoles(KernelOp kernel);

/// Checks that too, and the schedule of each block against its dependences. It
/// trusts no planner.
LogicalResult verifySchedules(KernelOp kernel);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_VERIFYSCHEDULE_H
