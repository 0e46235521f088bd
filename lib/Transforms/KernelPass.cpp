//===- KernelPass.cpp - What every pass over kernels uses -----------------===//

#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Analysis/IndexFacts.h"
#include "TileDialect/Planning/GemmPlan.h"
#include "TileDialect/Planning/VerifySchedule.h"

#include "mlir/IR/Iterators.h"

using namespace mlir;
using namespace mlir::tiles;

LogicalResult tiles::reportMissingPass(Operation *op, StringRef name) {
  return emitError(op->getLoc())
         << "this launch is not ready for the pass; run --" << name
         << " first, or --tile-to-nvvm for every step";
}

/// What takes a kernel out of each form.
static StringRef getNextPass(Form form) {
  switch (form) {
  case Form::Sequential:
    return "tile-infer-layouts";
  case Form::LaidOut:
    return "tile-form-rings";
  case Form::Asynchronous:
    return "tile-schedule-loops";
  case Form::Scheduled:
    return "tile-insert-sync";
  case Form::Synchronized:
    return "tile-lower-rings";
  case Form::Lowered:
    return "tile-distribute";
  case Form::Distributed:
    return "tile-outline-kernels";
  }
  llvm_unreachable("unknown form");
}

LogicalResult tiles::checkKernelsReached(Operation *root, Form form) {
  WalkResult result =
      root->walk<WalkOrder::PreOrder>([&](Operation *op) -> WalkResult {
        if (isa<LaunchOp>(op))
          return reportMissingPass(op, "tile-form-kernels");
        auto kernel = dyn_cast<KernelOp>(op);
        if (!kernel)
          return WalkResult::advance();
        return kernel.getForm() < form
                   ? reportMissingPass(op, getNextPass(kernel.getForm()))
                   : WalkResult::skip();
      });
  return failure(result.wasInterrupted());
}

LogicalResult tiles::checkGemmsAreRepaired(KernelOp kernel) {
  for (GemmOp gemm : collectOps<GemmOp>(kernel))
    if (hasUnfitOperand(gemm))
      return reportMissingPass(gemm, "tile-repair-gemms");
  return success();
}

LogicalResult tiles::checkIsReadyToSchedule(KernelOp kernel) {
  if (containsOp<GemmOp>(kernel))
    return reportMissingPass(kernel, "tile-start-gemms");
  if (kernel.getWarpSpecialize() == true && kernel.getHelpers().empty())
    return reportMissingPass(kernel, "tile-specialize-warps");
  return verifyRoles(kernel);
}

LogicalResult tiles::checkCopiesArePlanned(KernelOp kernel) {
  WalkResult result = kernel.walk([](Operation *op) -> WalkResult {
    auto load = dyn_cast<AsyncLoadOp>(op);
    auto store = dyn_cast<AsyncStoreOp>(op);
    if ((load && load.getMethod() == CopyMethod::Unplanned) ||
        (store && store.getMethod() == CopyMethod::Unplanned))
      return reportMissingPass(op, "tile-plan-copies");
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

LogicalResult
tiles::transformKernels(Operation *root, Form from, Form to,
                        function_ref<LogicalResult(KernelOp)> transform) {
  if (failed(checkKernelsReached(root, from)))
    return failure();
  for (KernelOp kernel : collectOps<KernelOp>(root)) {
    if (kernel.getForm() != from)
      continue;
    if (from < Form::Synchronized && !getGrid(kernel))
      return emitError(kernel.getLoc(), "this kernel has no 'tile.grid'");
    if (failed(transform(kernel)))
      return failure();
    kernel.setForm(to);
  }
  return success();
}

void tiles::copyScheduleAttrs(LaunchOp launch, Operation *to) {
  for (NamedAttribute attribute : launch->getAttrs())
    if (llvm::is_contained(KernelOp::getAttributeNames(),
                           attribute.getName().getValue()))
      to->setAttr(attribute.getName(), attribute.getValue());
}

Block &tiles::getConsumerBlock(KernelOp kernel) {
  for (RolesOp roles : kernel.getOps<RolesOp>())
    return roles.getConsumers().front();
  return *kernel.getBody();
}

GridOp tiles::getGrid(KernelOp kernel) {
  auto grids = getConsumerBlock(kernel).getOps<GridOp>();
  return grids.empty() ? nullptr : *grids.begin();
}

bool tiles::mayFillGpu(KernelOp kernel) {
  GridOp grid = getGrid(kernel);
  auto blocks = static_cast<double>(kernel.getParts().value_or(1));
  for (auto [bound, step] :
       llvm::zip(grid.getMixedBounds(), grid.getMixedSteps()))
    blocks *= std::ceil(
        static_cast<double>(getKnownRange(bound).max) /
        static_cast<double>(std::max<int64_t>(getKnownRange(step).min, 1)));
  return blocks > static_cast<double>(kernel.getTarget().sms);
}

llvm::hash_code tiles::hashStructure(Region &region) {
  llvm::hash_code hash = 0;
  region.walk([&](Operation *op) {
    hash =
        llvm::hash_combine(hash, OperationEquivalence::computeHash(
                                     op, OperationEquivalence::ignoreHashValue,
                                     OperationEquivalence::ignoreHashValue,
                                     OperationEquivalence::IgnoreLocations));
  });
  return hash;
}

void tiles::eraseDeadOps(Operation *root,
                         function_ref<bool(Operation *)> isUnwanted) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op != root && !isa<GridOp>(op) &&
        ((isUnwanted && isUnwanted(op)) || isOpTriviallyDead(op)))
      op->erase();
  });
}
