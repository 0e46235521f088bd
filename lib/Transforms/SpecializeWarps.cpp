//===- SpecializeWarps.cpp - A producer for the rings ---------------------===//

#include "LoopUtils.h"
#include "TileDialect/Analysis/Budget.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILESPECIALIZEWARPS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

static bool isProducerFill(Operation *op) {
  Value ring = getFilledRing(op);
  return ring && ring.getDefiningOp<RingOp>().getAhead() > 0;
}

static LogicalResult specializeWarps(KernelOp kernel) {
  if (kernel.getWarpSpecialize() != true)
    return success();
  // One warp can issue TMA copies, but only a whole warpgroup can give its
  // registers away, and copies by threads want many threads.
  kernel.setLoneProducer(
      llvm::all_of(collectOps<AsyncLoadOp>(kernel), [](AsyncLoadOp load) {
        return isTma(load.getMethod()) || !isProducerFill(load);
      }));
  bool oneWarp = kernel.getLoneProducer() &&
                 !RegisterBudget::get(kernel.getConsumerThreads(),
                                      kWarpgroupThreads, false)
                      .isSplit();
  kernel.setProducerThreads(oneWarp ? kWarpThreads : kWarpgroupThreads);

  GridOp grid = getGrid(kernel);
  OpBuilder builder(grid);
  auto roles = RolesOp::create(builder, kernel.getLoc());
  Block &consumers = roles.getConsumers().emplaceBlock();
  grid->moveBefore(&consumers, consumers.end());
  builder.createBlock(&roles.getProducer());
  IRMapping mapping;
  cloneSlice(builder, consumers, isProducerFill, mapping);
  eraseFills(grid, isProducerFill);
  return success();
}

namespace {
struct SpecializeWarpsPass
    : tiles::impl::TileSpecializeWarpsBase<SpecializeWarpsPass> {
  void runOnOperation() override {
    if (failed(advanceKernels(getOperation(), Stage::SpecializeWarps,
                              specializeWarps)))
      signalPassFailure();
  }
};
} // namespace
