//===- KernelPass.cpp - What every pass over kernels uses -----------------===//

#include "TileDialect/Transforms/KernelPass.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;
using namespace mlir::tiles;

static LogicalResult reportOutOfOrder(Operation *op, Stage needed) {
  std::string name = stringifyStage(needed).str();
  llvm::replace(name, '_', '-');
  return emitError(op->getLoc())
         << "this launch is not ready for the pass; run --tile-" << name
         << " first, or --tile-to-nvvm for every step";
}

static Stage step(Stage stage, int steps) {
  return static_cast<Stage>(static_cast<int>(stage) + steps);
}

LogicalResult tiles::checkKernelsReached(Operation *root, Stage stage) {
  if (SmallVector<LaunchOp> launches = collectOps<LaunchOp>(root);
      !launches.empty())
    return reportOutOfOrder(launches.front(), Stage::FormKernels);
  for (KernelOp kernel : collectOps<KernelOp>(root))
    if (kernel.getStage() < stage)
      return reportOutOfOrder(kernel, step(kernel.getStage(), 1));
  return success();
}

LogicalResult
tiles::advanceKernels(Operation *root, Stage stage,
                      function_ref<LogicalResult(KernelOp)> transform) {
  if (failed(checkKernelsReached(root, step(stage, -1))))
    return failure();
  for (KernelOp kernel : collectOps<KernelOp>(root)) {
    if (kernel.getStage() >= stage)
      continue;
    if (stage <= Stage::MapGrid && !containsOp<GridOp>(kernel))
      return emitError(kernel.getLoc(), "this kernel has no 'tile.grid'");
    if (failed(transform(kernel)))
      return failure();
    kernel.setStage(stage);
  }
  return success();
}

Block &tiles::getConsumerBlock(KernelOp kernel) {
  for (RolesOp roles : kernel.getOps<RolesOp>())
    return roles.getConsumers().front();
  return *kernel.getBody();
}

GridOp tiles::getGrid(KernelOp kernel) {
  return collectOps<GridOp>(kernel).back();
}

void tiles::eraseDeadOps(Operation *root) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op != root && !isa<GridOp>(op) && isOpTriviallyDead(op))
      op->erase();
  });
}
