//===- SplitGemms.cpp - Gemms that one warpgroup does alone ---------------===//

#include "TileDialect/Planning/Layouts.h"
#include "TileDialect/Planning/SplitPlan.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "TileDialect/Transforms/Tiles.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILESPLITGEMMS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// Gives these uses of the first warpgroup's tiles copies that all threads can
/// read. The stores go at the end of `branch`, if there is one, and all else
/// at `e`.
static void publish(Emitter &e, ArrayRef<OpOperand *> uses,
                    scf::IfOp branch = nullptr) {
  llvm::MapVector<Value, Value> tiles, copies;
  for (OpOperand *use : uses) {
    Value &tile = tiles[use->get()];
    if (tile)
      continue;
    auto alloc = AllocOp::create(e, inSharedMemory(use->get().getType()));
    auto store = StoreOp::create(e, use->get(), tile = alloc);
    if (branch) {
      alloc->moveBefore(branch);
      store->moveBefore(branch.thenYield());
    }
  }
  for (OpOperand *use : uses) {
    Value tile = tiles[use->get()];
    if (auto gemm = dyn_cast<GemmOp>(use->getOwner());
        gemm && !gemm.sharesLayout(*use)) {
      use->set(tile);
      continue;
    }
    Value &copy = copies[tile];
    if (!copy)
      copy = LoadOp::create(e, use->get().getType(), tile);
    use->set(copy);
  }
}

static void setApart(GemmOp gemm, const SoloWork &work) {
  Operation *loop = gemm->getParentOp();
  llvm::SmallPtrSet<Operation *, 16> own(llvm::from_range, work.ops);
  Block *body = gemm->getBlock();
  SmallVector<OpOperand *> yielded, published;
  for (Operation *op : work.ops)
    for (OpOperand &use : op->getUses())
      if (!own.contains(body->findAncestorOpInBlock(*use.getOwner())))
        (use.getOwner() == body->getTerminator() ? yielded : published)
            .push_back(&use);
  SmallVector<Value> results =
      llvm::map_to_vector(yielded, [](OpOperand *use) { return use->get(); });

  for (Operation *op : work.laterInputs)
    op->moveBefore(gemm);
  Emitter e(gemm);
  Value isFirst = FirstWarpgroupOp::create(e);
  auto branch = scf::IfOp::create(e, ValueRange(results).getTypes(), isFirst,
                                  /*addThenBlock=*/true, /*addElseBlock=*/true);
  for (Operation *op : work.ops)
    op->moveBefore(branch.thenBlock(), branch.thenBlock()->end());
  e.setInsertionPointToEnd(branch.thenBlock());
  scf::YieldOp::create(e, results);
  e.setInsertionPointToEnd(branch.elseBlock());
  scf::YieldOp::create(
      e, llvm::map_to_vector(results, [&](Value tile) -> Value {
        return arith::ConstantOp::create(e, e.getZeroAttr(tile.getType()));
      }));
  for (auto [use, result] : llvm::zip(yielded, branch.getResults()))
    use->set(result);

  e.setInsertionPointAfter(branch);
  publish(e, published, branch);
  SmallVector<OpOperand *> afterLoop;
  for (BlockArgument carried : work.carried)
    llvm::append_range(afterLoop,
                       llvm::make_pointer_range(cast<LoopLikeOpInterface>(loop)
                                                    .getTiedLoopResult(carried)
                                                    .getUses()));
  e.setInsertionPointAfter(loop);
  publish(e, afterLoop);
}

static LogicalResult splitGemms(KernelOp kernel) {
  if (failed(checkGemmsAreRepaired(kernel)))
    return failure();
  if (!kernel.getThreads())
    return reportMissingPass(kernel, "tile-choose-threads");
  if (hasThreadLayouts(kernel) == true)
    return success();
  for (GemmOp gemm : collectOps<GemmOp>(kernel)) {
    if (std::optional<SoloWork> work = planSolo(gemm)) {
      explain(gemm, Topic::Layouts,
              "one warpgroup does this gemm and the work on its rows, which is "
              "faster than to divide its columns");
      setApart(gemm, *work);
    }
  }
  return success();
}

namespace {
struct SplitGemmsPass : tiles::impl::TileSplitGemmsBase<SplitGemmsPass> {
  void runOnOperation() override {
    if (failed(transformKernels(getOperation(), Form::Sequential, splitGemms)))
      signalPassFailure();
  }
};
} // namespace
