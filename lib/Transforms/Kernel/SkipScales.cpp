//===- SkipScales.cpp - Scaling a sum only when its factor is not 1 -------===//

#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILESKIPSCALES
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// Whether `op` gives a loop's carried value its next one, or leaves it as it
/// is.
static bool movesReference(Operation *op) {
  auto loop = dyn_cast<LoopLikeOpInterface>(op->getParentOp());
  return isa<arith::SelectOp>(op) &&
         isa_and_present<PipelineOp, scf::ForOp>(loop.getOperation()) &&
         llvm::any_of(op->getOperands().drop_front(), [&](Value side) {
           auto carried = dyn_cast<BlockArgument>(side);
           OpOperand *next =
               carried ? loop.getTiedLoopYieldedValue(carried) : nullptr;
           return next && next->get() == op->getResult(0);
         });
}

/// A plain running maximum does not count: in a loop of tens of trips, some row
/// of most warps moves in most of them.
static bool isMostlyOne(Value factors) {
  auto broadcast = factors.getDefiningOp<BroadcastOp>();
  Operation *power =
      broadcast ? broadcast.getSource().getDefiningOp() : nullptr;
  return isa_and_present<math::ExpOp, math::Exp2Op>(power) &&
         followsFrom(power->getOperand(0), movesReference);
}

static void skipScale(GemmOp gemm, int64_t threads) {
  // The vote and the branch cost about as much as this many products.
  constexpr int64_t kFewElements = 16;
  auto product = gemm.getAcc().getDefiningOp<arith::MulFOp>();
  if (!product || !gemm.getType().getElementType().isF32() ||
      gemm.getType().getNumElements() <= kFewElements * threads)
    return;
  Value tile = product.getLhs(), factors = product.getRhs();
  if (!isMostlyOne(factors))
    std::swap(tile, factors);
  if (!isMostlyOne(factors))
    return;
  explain(
      product, Topic::Schedules,
      "a warp skips this product in the trips in which its factors are all 1");
  Emitter e(product);
  product.replaceAllUsesWith(ScaleOp::create(e, tile, factors).getResult());
  product.erase();
}

static LogicalResult skipScales(KernelOp kernel) {
  if (!kernel.getThreads())
    return reportMissingPass(kernel, "tile-choose-threads");
  for (GemmOp gemm : collectOps<GemmOp>(kernel))
    skipScale(gemm, kernel.getTeamThreads());
  return success();
}

namespace {
struct SkipScalesPass : tiles::impl::TileSkipScalesBase<SkipScalesPass> {
  void runOnOperation() override {
    if (failed(transformKernels(getOperation(), Form::Sequential, skipScales)))
      signalPassFailure();
  }
};
} // namespace
