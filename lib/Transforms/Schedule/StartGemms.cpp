//===- StartGemms.cpp - A gemm as its issue and its await -----------------===//

#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILESTARTGEMMS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

static LogicalResult startGemms(KernelOp kernel) {
  for (GemmOp gemm : collectOps<GemmOp>(kernel)) {
    Emitter e(gemm);
    Value future = AsyncGemmOp::create(
        e, FutureType::get(e.getContext(), gemm.getType()), gemm.getA(),
        gemm.getB(), gemm.getAcc(), gemm.getTransposeA(), gemm.getTransposeB());
    gemm->replaceAllUsesWith(AwaitOp::create(e, 0, future));
    gemm.erase();
  }
  return success();
}

namespace {
struct StartGemmsPass : tiles::impl::TileStartGemmsBase<StartGemmsPass> {
  void runOnOperation() override {
    if (failed(
            transformKernels(getOperation(), Form::Asynchronous, startGemms)))
      signalPassFailure();
  }
};
} // namespace
