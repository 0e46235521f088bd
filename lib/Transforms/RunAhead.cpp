//===- RunAhead.cpp - Software pipelining with no producer ----------------===//

#include "LoopUtils.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILERUNAHEAD
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// Moves the fills of the loop's rings that run `ahead` trips early.
static void moveFills(scf::ForOp loop, int64_t ahead, ArrayRef<Value> rings) {
  auto isFill = [&](Operation *op) {
    return llvm::is_contained(rings, getFilledRing(op));
  };
  Emitter e(loop);
  auto fill = [&](Value index) {
    IRMapping mapping;
    mapping.map(loop.getInductionVar(), index);
    cloneSlice(e, *loop.getBody(), isFill, mapping);
  };
  Value lower = loop.getLowerBound(), upper = loop.getUpperBound();
  Value lead = e.mul(loop.getStep(), ahead);
  e.loop(lower, e.min(upper, e.add(lower, lead)), loop.getStep(), fill);

  // The refill is built aside, so that it is no part of what it is cloned from.
  Block refill;
  e.setInsertionPointToEnd(&refill);
  Value next = e.add(loop.getInductionVar(), lead);
  e.when(e.lt(next, upper), [&] { fill(next); });
  eraseFills(loop, isFill);
  loop.getBody()->getOperations().splice(
      loop.getBody()->getTerminator()->getIterator(), refill.getOperations());
}

static LogicalResult runAhead(KernelOp kernel) {
  if (kernel.getWarpSpecialize() == true)
    return success();
  llvm::MapVector<std::pair<Operation *, int64_t>, SmallVector<Value>> groups;
  for (AcquireOp acquire : collectOps<AcquireOp>(kernel))
    if (uint64_t ahead = acquire.getRing().getDefiningOp<RingOp>().getAhead())
      groups[{acquire->getParentOp(), ahead}].push_back(acquire.getRing());
  for (auto &[key, rings] : groups) {
    auto loop = dyn_cast<scf::ForOp>(key.first);
    if (!loop)
      return emitError(rings[0].getLoc(),
                       "with no producer, a ring that runs ahead "
                       "must be filled directly in a loop");
    moveFills(loop, key.second, rings);
  }
  return success();
}

namespace {
struct RunAheadPass : tiles::impl::TileRunAheadBase<RunAheadPass> {
  void runOnOperation() override {
    if (failed(advanceKernels(getOperation(), Stage::RunAhead, runAhead)))
      signalPassFailure();
  }
};
} // namespace
