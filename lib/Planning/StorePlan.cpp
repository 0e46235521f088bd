//===- StorePlan.cpp - Storing a result during the next point -------------===//

#include "TileDialect/Planning/StorePlan.h"
#include "TileDialect/Analysis/Walks.h"
#include "TileDialect/Planning/CopyPlan.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tiles;

/// The registers that pieces can have while `plan.loop` runs.
static int64_t countSpareRegisters(KernelOp kernel, const StorePlan &plan,
                                   StagedStoreOp store, RegisterModel &model) {
  Block &body = plan.loop->getRegion(0).front();
  int64_t spare = RegisterBudget::get(kernel).consumer - kScalarRegisters -
                  kAddressRegisters -
                  std::max(model.getPeakUpTo(plan.host), model.getPeak(body));
  if (!llvm::all_of(body.getOps<AsyncGemmOp>(), mayStayInFlight))
    spare -= kTemporaryRegisters;
  // Tiles move to and from tensor memory in long runs of neighbouring
  // registers.
  if (kernel.getTarget().hasTensorMemory)
    spare -= kTemporaryRegisters;
  if (llvm::any_of(store->getBlock()->getOps<LoadOp>(), [&](LoadOp load) {
        return load.getType().getShape() ==
               store.getValue().getType().getShape();
      }))
    spare -= kAddressRegisters;
  return spare;
}

StorePlan tiles::planStores(KernelOp kernel, GridOp grid,
                            RegisterModel &model) {
  StorePlan plan;
  SmallVector<StagedStoreOp> stores = collectOps<StagedStoreOp>(grid);
  for (scf::ForOp loop : collectOps<scf::ForOp>(grid))
    if (!plan.loop && !loop.getOps<AsyncGemmOp>().empty())
      plan.loop = loop;
  if (kernel.getPersistent() != true || kernel.getOverlap() == false ||
      stores.empty() || !plan.loop)
    return plan;
  Block *body = grid.getBody();
  plan.host = body->findAncestorOpInBlock(*plan.loop);
  auto refuse = [&](const Twine &cause) {
    if (plan.stores.empty()) {
      plan.refused = stores.back();
      plan.cause = cause.str();
    }
    return plan;
  };
  if (kernel.getTeamCount() > 1)
    return refuse("another team's loop already runs beside it");
  // Pieces pass through the staging slots in the program's order.
  if (!plan.host->isBeforeInBlock(body->findAncestorOpInBlock(*stores.front())))
    return refuse(
        "the next point's loop needs the staging slots for a store of its own");

  int64_t spare = countSpareRegisters(kernel, plan, stores.back(), model);
  for (StagedStoreOp store : llvm::reverse(stores)) {
    if (store->getBlock() != body)
      return refuse("it is under a condition, or in a loop");
    if (store.getBytes())
      return refuse("TMA does not send it");
    RankedTensorType type = store.getValue().getType();
    SmallVector<StagedPiece> pieces = getStagedPieces(type);
    int64_t deferred = 0;
    for (const StagedPiece &piece : llvm::reverse(pieces)) {
      spare -= kWgmmaWarpRows * piece.columns * getElementBytes(type) /
               kRegisterBytes / kWarpThreads;
      deferred += spare >= 0;
    }
    if (deferred)
      plan.stores.push_back(
          {store, deferred, static_cast<int64_t>(pieces.size())});
    if (spare < 0)
      return refuse("the loop leaves no registers for a piece of it");
  }
  return plan;
}
