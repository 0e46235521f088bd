//===- DeferStores.cpp - Storing a result during the next point -----------===//

#include "DeferStores.h"

#include "TileDialect/Analysis/Budget.h"
#include "TileDialect/Analysis/CopyPlan.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"

using namespace mlir;
using namespace mlir::tiles;

/// The registers that a loop's tiles take while its gemms run.
static int64_t countLiveRegisters(scf::ForOp loop) {
  llvm::SetVector<Value> live(llvm::from_range, loop.getRegionIterArgs());
  for (AsyncGemmOp gemm : loop.getOps<AsyncGemmOp>()) {
    live.insert(gemm.getA());
    if (!gemm.getAcc())
      live.insert(gemm);
  }
  int64_t count = 0;
  for (Value value : live) {
    if (auto future = dyn_cast<FutureType>(value.getType()))
      count += getRegisterCount(future.getTile());
    else if (isa<RankedTensorType>(value.getType()))
      count += getRegisterCount(value.getType());
  }
  return count;
}

static bool deferStore(KernelOp kernel) {
  SmallVector<StagedStoreOp> stores = collectOps<StagedStoreOp>(kernel);
  if (kernel.getPersistent() != true || !kernel.getOverlap().value_or(true) ||
      kernel.getTeamCount() > 1 || stores.size() != 1 || stores[0].getBytes() ||
      !isa<GridOp>(stores[0]->getParentOp()))
    return false;
  StagedStoreOp store = stores[0];
  auto loops = llvm::filter_to_vector(
      collectOps<scf::ForOp>(kernel),
      [](scf::ForOp loop) { return !loop.getOps<AsyncGemmOp>().empty(); });
  Block *body = getGrid(kernel).getBody();
  Operation *work =
      loops.size() == 1 ? body->findAncestorOpInBlock(*loops[0]) : nullptr;
  if (!work || !work->isBeforeInBlock(store))
    return false;

  // Vector work in the loop needs room for its temporaries.
  auto awaits = loops[0].getOps<AwaitOp>();
  auto firstUse = llvm::find_if(
      awaits, [](AwaitOp await) { return await.getNumResults() > 0; });
  constexpr int64_t kAddressRegisters = 10, kTemporaries = 24;
  int64_t spare = RegisterBudget::get(kernel).consumer -
                  countLiveRegisters(loops[0]) - kScalarRegisters -
                  kAddressRegisters -
                  (firstUse == awaits.end() ? 0 : kTemporaries);
  RankedTensorType type = store.getValue().getType();
  // So does an epilogue that loads a tile of the result's size.
  if (llvm::any_of(body->getOps<LoadOp>(), [&](LoadOp load) {
        return load.getType().getShape() == type.getShape();
      }))
    spare -= kAddressRegisters;
  SmallVector<StagedPiece> pieces = getStagedPieces(type);
  int64_t deferred = 0;
  for (const StagedPiece &piece : llvm::reverse(pieces)) {
    spare -= kWgmmaWarpRows * piece.columns * getElementBytes(type) /
             kRegisterBytes / kWarpThreads;
    deferred += spare >= 0;
  }
  if (deferred == 0)
    return false;

  store.setDeferred(deferred);
  explain(store, Topic::Schedules,
          llvm::formatv("{0} of its {1} pieces wait in registers, and "
                        "go out during the next point",
                        deferred, pieces.size()));
  Emitter e(firstUse == awaits.end() ? loops[0].getBody()->getTerminator()
                                     : *firstUse);
  e.setLoc(store.getLoc());
  StagedFlushOp::create(e, /*all=*/false);
  e.setInsertionPointAfter(work);
  StagedFlushOp::create(e, /*all=*/true);
  return true;
}

void tiles::deferStores(KernelOp kernel) {
  if (!deferStore(kernel) && kernel.getOverlap() == true)
    alwaysExplain(kernel, Topic::Schedules,
                  "'overlap' went unused: no gemm can run a trip "
                  "behind, and no store during the next point");
}
