//===- AssignLayouts.cpp - A layout for each register tile ----------------===//

#include "KernelSteps.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Planning/CopyPlan.h"
#include "TileDialect/Planning/GemmPlan.h"
#include "TileDialect/Planning/Layouts.h"
#include "TileDialect/Planning/SplitPlan.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "TileDialect/Transforms/Tiles.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEASSIGNLAYOUTS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// Gives each use its own copy of a tile that is cheaper to compute again than
/// to convert, or to keep in registers.
static void rematerialize(OpOperand &use) {
  Value value = use.get();
  if (!isRegisters(value) ||
      !(value.getDefiningOp<BroadcastOp>() || isCheap(value)))
    return;
  Operation *copy = OpBuilder(use.getOwner()).clone(*value.getDefiningOp());
  use.set(copy->getResult(cast<OpResult>(value).getResultNumber()));
  for (OpOperand &operand : copy->getOpOperands())
    rematerialize(operand);
}

/// Whether a `tile.relay` can make an operand dense along K.
static bool canRelay(const SharedOperand &operand) {
  auto type = cast<SharedType>(operand.tile.getType());
  SharedLayout layout = getSharedLayout(type);
  return layout.minor != operand.depthDim && getElementBytes(type) == 1 &&
         type.getDimSize(layout.minor) % kVectorBytes == 0 &&
         getSharedVectorBytes(layout, type.getShape(),
                              getSharedAlignment(operand.tile)) == kVectorBytes;
}

/// The columns of `a` in the order of a `paired` relay. If it comes from an
/// accumulator, each lane then already holds the four bytes that wgmma wants.
static Value pairColumns(Emitter &e, Value a) {
  ArrayRef<int64_t> shape = getTileType(a).getShape();
  int64_t runs = shape[1] / kVectorBytes;
  Value paired =
      TransposeOp::create(e, getTileType(a).clone({shape[0], runs, 4, 2, 2}),
                          reshape(e, a, {shape[0], runs, 2, 4, 2}),
                          ArrayRef<int64_t>{0, 1, 3, 2, 4});
  return reshape(e, paired, shape);
}

/// Returns a new tile with the elements of an operand.
static AllocOp copyOperand(GemmOp gemm, const SharedOperand &operand) {
  Operation *branch = getSoloBranch(gemm);
  Emitter e(branch ? branch : gemm);
  auto copy = AllocOp::create(e, inSharedMemory(operand.tile.getType()));
  if (!canRelay(operand)) {
    StoreOp::create(e, loadIfShared(e, operand.tile), copy);
    return copy;
  }
  bool pairs = isRegisters(gemm.getA()) &&
               followsFrom(gemm.getA(), llvm::IsaPred<GemmOp>);
  RelayOp::create(e, operand.tile, copy, pairs);
  e.setInsertionPoint(gemm);
  if (pairs)
    gemm.getAMutable().set(pairColumns(e, gemm.getA()));
  return copy;
}

/// Lays out the operands of gemms, and copies those that wgmma cannot describe.
static LogicalResult layOutOperands(KernelOp kernel) {
  int64_t threads = kernel.getTeamThreads();
  for (GemmOp gemm : collectOps<GemmOp>(kernel)) {
    for (OpOperand &use : gemm->getOpOperands()) {
      auto type = dyn_cast<SharedType>(use.get().getType());
      if (!type)
        continue;
      if (!type.getLayout() &&
          failed(assignSharedLayout(
              getSharedRoot(use.get()).getDefiningOp<AllocOp>(), threads)))
        return failure();
      SharedOperand operand = SharedOperand::get(use, threads);
      if (operand.isDescribable())
        continue;
      bool wrongOrder =
          getSharedLayout(use.get().getType()).minor != operand.depthDim;
      alwaysExplain(
          gemm, Topic::Layouts,
          Twine("copied operand ") + (use.getOperandNumber() ? "b" : "a") +
              " into another layout: " +
              (wrongOrder && operand.needsDenseDepth()
                   ? "the gemm takes this type only if it is dense along K"
                   : "the gemm cannot read this view of its tile"));
      AllocOp copy = copyOperand(gemm, operand);
      use.set(copy);
      if (failed(assignSharedLayout(copy, threads)))
        return failure();
    }
  }
  return success();
}

/// A tile far beyond the register file would only spill, slowly.
static LogicalResult checkSizes(KernelOp kernel) {
  constexpr int64_t kMaxElements = 4 * (kMaxThreadRegisters + 1);
  WalkResult result = kernel.walk([&](Operation *op) -> WalkResult {
    for (Value value : llvm::make_filter_range(op->getResults(), isRegisters)) {
      auto type = cast<RankedTensorType>(value.getType());
      int64_t count = getThreadLayout(type).getElementCount(type.getShape());
      // Each element of an accumulator takes an instruction for each step of K.
      if (count > (isa<MmaOp>(op) ? kMaxElements / 2 : kMaxElements))
        return emitError(op->getLoc())
               << "each of " << kernel.getTeamThreads()
               << " threads would hold " << count
               << " elements of this tile, but has " << kMaxThreadRegisters
               << " registers; use a smaller tile or more threads";
    }
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

LogicalResult tiles::layOutRegisters(KernelOp kernel) {
  for (Operation *op : collectOpsBackwards<Operation *>(kernel)) {
    if (!op->getNumRegions() && isOpTriviallyDead(op)) {
      op->erase();
      continue;
    }
    for (OpOperand &use : op->getOpOperands())
      rematerialize(use);
  }
  return assignThreadLayouts(kernel);
}

static LogicalResult assignLayouts(KernelOp kernel) {
  if (failed(checkGemmsAreRepaired(kernel)))
    return failure();
  if (!kernel.getThreads())
    return reportMissingPass(kernel, "tile-choose-threads");
  if (hasThreadLayouts(kernel) == true)
    return success();
  for (GemmOp gemm : collectOps<GemmOp>(kernel))
    if (!kernel.getTarget().hasAsyncGemms() ||
        whyNotWgmma(gemm, kernel.getTeamThreads()) || needsExpansion(gemm))
      return reportMissingPass(gemm, "tile-expand-gemms");
  return failure(failed(layOutOperands(kernel)) ||
                 failed(layOutRegisters(kernel)) || failed(checkSizes(kernel)));
}

namespace {
struct AssignLayoutsPass
    : tiles::impl::TileAssignLayoutsBase<AssignLayoutsPass> {
  void runOnOperation() override {
    if (failed(
            transformKernels(getOperation(), Form::Sequential, assignLayouts)))
      signalPassFailure();
  }
};
} // namespace
