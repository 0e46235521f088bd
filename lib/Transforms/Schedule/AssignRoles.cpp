//===- AssignRoles.cpp - Helpers for the copies ---------------------------===//

#include "IssueGemms.h"
#include "Slots.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Planning/Registers.h"
#include "TileDialect/Planning/RolePlan.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEASSIGNROLES
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// Makes a ring of the tile, which `role` reads. Returns whether there was
/// room.
static bool handOver(KernelOp kernel, const HandOver &tile, int64_t role) {
  RingOp ring = makeRing(kernel, tile.buffer, tile.isRewritten ? 2 : 1);
  if (!ring)
    return false;
  auto [wait, release] = passThroughRing(ring, tile.buffer, tile);
  setRole(wait, role);
  setRole(release, role);
  for (AsyncStoreOp store : tile.stores) {
    setRole(store, role);
    explain(store, Topic::Schedules,
            "a store warp issues this copy, and waits for it");
  }
  return true;
}

/// Gives `role` a relay, with its side of both rings.
static void takeRelay(RelayOp relay, int64_t role) {
  setRole(relay, role);
  for (Operation *op : getRingOf(relay.getSource())->getUsers())
    if (isa<WaitOp, ReleaseOp>(op))
      setRole(op, role);
  for (Operation *op : getRingOf(relay.getTarget())->getUsers())
    if (isa<AcquireOp, CommitOp>(op))
      setRole(op, role);
  explain(
      relay, Topic::Schedules,
      "the producer's spare warps transpose this operand, ahead of the gemm");
}

static LogicalResult assignRoles(KernelOp kernel) {
  if (failed(checkCopiesArePlanned(kernel)))
    return failure();
  if (!kernel.getHelpers().empty())
    return success();
  KernelFacts facts(kernel);
  RolePlan plan = planRoles(facts);
  if (!plan.producerThreads)
    return success();
  IssuePlan issues = planIssuer(facts);

  constexpr int64_t kProducer = 1, kStoreWarp = 2;
  for (Operation *op : collectOps<Operation *>(kernel))
    if (isEarlyFill(op))
      setRole(op, kProducer);
  SmallVector<int64_t> helpers = {plan.producerThreads};
  for (const HandOver &tile : plan.handOvers)
    if (handOver(kernel, tile, kStoreWarp))
      helpers.resize(kStoreWarp, 1);
  if (!issues.chains.empty()) {
    helpers.push_back(1);
    kernel.setHelpers(helpers);
    moveToIssuer(kernel, issues, static_cast<int64_t>(helpers.size()));
  }
  eraseDeadOps(kernel);
  if (!plan.relays.empty() && plan.producerThreads == 1)
    helpers.push_back(kWarpgroupThreads -
                      static_cast<int64_t>(helpers.size()) * kWarpThreads);
  for (RelayOp relay : plan.relays)
    takeRelay(relay, static_cast<int64_t>(helpers.size()));
  kernel.setHelpers(helpers);

  // Only a whole warpgroup can give its registers away.
  kernel.setHelperThreads(kWarpgroupThreads);
  if (helpers.back() == 1 && !RegisterBudget::get(kernel).isSplit())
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
