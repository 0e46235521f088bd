//===- HoldAwaits.cpp - Vector work that stays beside its gemms -----------===//

#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Planning/Layouts.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEHOLDAWAITS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

static void hold(AwaitOp await) {
  // Less work than this is over before a gemm's first result.
  constexpr int64_t kLeastInstructions = 64;
  Block *block = await->getBlock();
  auto isLater = [&](OpOperand &use) {
    return await->isBeforeInBlock(
        block->findAncestorOpInBlock(*use.getOwner()));
  };
  int64_t instructions = 0;
  SmallVector<Value> tiles;
  for (Operation *op = await->getPrevNode();
       op && !isa<AsyncGemmOp, AwaitOp, FinishOp>(op); op = op->getPrevNode()) {
    if (isFloating(op) || op->getNumRegions() || !isMemoryEffectFree(op))
      continue;
    for (Value tile : llvm::make_filter_range(op->getResults(), isRegisters)) {
      instructions += getRegisterCount(
          (isa<ReduceOp, PartialReduceOp>(op) ? op->getOperand(0) : tile)
              .getType());
      if (fillsRegisters(tile.getType()) &&
          llvm::any_of(tile.getUses(), isLater))
        tiles.push_back(tile);
    }
  }
  if (instructions <= kLeastInstructions || tiles.empty())
    return;
  Emitter e(await);
  auto finish = FinishOp::create(e, ValueRange(tiles).getTypes(), tiles);
  for (auto [tile, finished] : llvm::zip(tiles, finish.getResults()))
    tile.replaceUsesWithIf(finished, isLater);
}

static LogicalResult holdAwaits(KernelOp kernel) {
  // With more warpgroups, the others keep the tensor cores busy meanwhile.
  if (kernel.getConsumerThreads() * kernel.getResident().value_or(1) >
      2 * kWarpgroupThreads)
    return success();
  for (AwaitOp await : collectOps<AwaitOp>(kernel))
    if (isa<scf::ForOp>(await->getParentOp()))
      hold(await);
  return success();
}

namespace {
struct HoldAwaitsPass : tiles::impl::TileHoldAwaitsBase<HoldAwaitsPass> {
  void runOnOperation() override {
    if (failed(transformKernels(getOperation(), Form::Scheduled, holdAwaits)))
      signalPassFailure();
  }
};
} // namespace
