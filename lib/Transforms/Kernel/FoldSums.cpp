//===- FoldSums.cpp - Adding in a gemm's own accumulator ------------------===//

#include "TileDialect/Analysis/Accesses.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "mlir/IR/Dominance.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEFOLDSUMS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

static bool mayReassociate(Operation *op) {
  if (auto add = dyn_cast<arith::AddFOp>(op))
    return bitEnumContainsAll(add.getFastmath(), arith::FastMathFlags::reassoc);
  return isa<arith::AddIOp>(op);
}

/// Whether `gemm` would read the same operands just before `later`.
static bool canSink(GemmOp gemm, Operation *later) {
  return std::none_of(
      gemm->getIterator(), later->getIterator(), [](Operation &op) {
        return op
            .walk([](Operation *nested) {
              bool writesTile = llvm::any_of(
                  getAccesses(nested), [](const MemoryAccess &access) {
                    return access.writes && !access.isGlobal();
                  });
              return writesTile ? WalkResult::interrupt()
                                : WalkResult::advance();
            })
            .wasInterrupted();
      });
}

static void foldSum(GemmOp gemm, DominanceInfo &dominance) {
  // An accurate fp8 product must be added outside the tensor cores.
  if (!gemm->hasOneUse() || !gemm->getParentOfType<LoopLikeOpInterface>() ||
      !isAllZeros(gemm.getAcc()) ||
      (gemm.getB().getType().getElementType().isFloat(8) &&
       !gemm.getFastAccumulate()))
    return;
  OpOperand &use = *gemm->use_begin();
  Operation *add = use.getOwner();
  if (!mayReassociate(add) || add->getBlock() != gemm->getBlock())
    return;
  Value other = add->getOperand(1 - use.getOperandNumber());
  if (!dominance.properlyDominates(other, gemm)) {
    if (!canSink(gemm, add))
      return;
    gemm->moveBefore(add);
  }
  explain(add, Topic::Gemms, "added in the gemm's own accumulator");
  gemm.getAccMutable().set(other);
  add->replaceAllUsesWith(gemm);
  add->erase();
}

static LogicalResult foldSums(KernelOp kernel) {
  if (failed(checkGemmsAreRepaired(kernel)))
    return failure();
  DominanceInfo dominance;
  for (GemmOp gemm : collectOps<GemmOp>(kernel))
    foldSum(gemm, dominance);
  return success();
}

namespace {
struct FoldSumsPass : tiles::impl::TileFoldSumsBase<FoldSumsPass> {
  void runOnOperation() override {
    if (failed(transformKernels(getOperation(), Form::Sequential, foldSums)))
      signalPassFailure();
  }
};
} // namespace
