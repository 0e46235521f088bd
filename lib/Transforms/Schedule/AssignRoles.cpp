//===- AssignRoles.cpp - Helpers for the copies ---------------------------===//

#include "Slots.h"
#include "TileDialect/Planning/Registers.h"
#include "TileDialect/Planning/RolePlan.h"
#include "TileDialect/Planning/SharedMemory.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEASSIGNROLES
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// Makes a ring of the tile, which `role` reads.
static void handOver(KernelOp kernel, HandOver tile, int64_t role) {
  Emitter e(getGrid(kernel));
  e.setLoc(tile.buffer.getLoc());
  auto ring = RingOp::create(e, 1, /*early=*/false);
  Operation *home = tile.buffer->getNextNode();
  tile.buffer->moveAfter(ring);
  auto fits = [&](int64_t depth) {
    ring.setDepth(depth);
    tile.buffer.setSlots(depth);
    return !planSharedMemory(kernel).isCrowded;
  };
  if (!(tile.isRewritten && fits(2)) && !fits(1)) {
    tile.buffer->moveBefore(home);
    return ring.erase();
  }

  e.setInsertionPoint(tile.firstWrite);
  Value filled = AcquireOp::create(e, ring);
  e.setInsertionPointAfter(tile.lastWrite);
  CommitOp::create(e, ring);
  e.setInsertionPoint(tile.firstRead);
  auto wait = WaitOp::create(e, ring);
  setRole(wait, role);
  e.setInsertionPointAfter(tile.lastRead);
  setRole(ReleaseOp::create(e, ring), role);
  moveToSlots(tile.buffer, tile.buffer, filled, wait);
  for (AsyncStoreOp store : tile.stores) {
    setRole(store, role);
    explain(store, Topic::Schedules,
            "a store warp issues this copy, and waits for it");
  }
}

static LogicalResult assignRoles(KernelOp kernel) {
  if (failed(checkCopiesArePlanned(kernel)))
    return failure();
  if (!kernel.getHelpers().empty())
    return success();
  RolePlan plan = planRoles(KernelFacts(kernel));
  if (!plan.producerThreads)
    return success();

  constexpr int64_t kProducer = 1, kStoreWarp = 2;
  for (Operation *op : collectOps<Operation *>(kernel))
    if (isEarlyFill(op))
      setRole(op, kProducer);
  for (const HandOver &tile : plan.handOvers)
    handOver(kernel, tile, kStoreWarp);
  eraseDeadOps(kernel);
  SmallVector<int64_t> helpers = {plan.producerThreads};
  if (llvm::any_of(collectOps<AsyncStoreOp>(kernel), [](AsyncStoreOp store) {
        return getRole(store) == kStoreWarp;
      }))
    helpers.push_back(1);
  kernel.setHelpers(helpers);

  // Only a whole warpgroup can give its registers away.
  kernel.setHelperThreads(kWarpgroupThreads);
  if (plan.producerThreads == 1 && !RegisterBudget::get(kernel).isSplit())
    kernel.setHelperThreads(helpers.size() * kWarpThreads);
  return success();
}

namespace {
struct AssignRolesPass : tiles::impl::TileAssignRolesBase<AssignRolesPass> {
  void runOnOperation() override {
    if (failed(
            transformKernels(getOperation(), Form::Asynchronous, assignRoles)))
      signalPassFailure();
  }
};
} // namespace
