//===- BuildKernels.cpp - From launches to kernels ------------------------===//

#include "LoopSteps.h"
#include "PrepareLaunch.h"
#include "TileDialect/Analysis/Window.h"
#include "TileDialect/IR/HostOps.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "TileDialect/Transforms/WindowEmitter.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEBUILDKERNELS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// The memrefs that some access could move in vectors. Others, such as a table
/// of scales, must not send a call to the fallback.
static llvm::SetVector<Value> findVectorMemRefs(LaunchOp launch) {
  llvm::SetVector<Value> memrefs;
  auto countElements = [](WindowOpInterface op) {
    return cast<ShapedType>(op.getMovedTile().getType()).getNumElements();
  };
  int64_t largest = 0;
  launch.walk([&](WindowOpInterface op) {
    largest = std::max(largest, countElements(op));
  });
  bool hasGemm = containsOp<GemmOp>(launch);
  launch.walk([&](WindowOpInterface op) {
    if (!isa<MemRefType>(op.getMemory().getType()))
      return;
    Window window(op);
    // Nor must a few values for each row, which gain nothing by vectors.
    // Beside a gemm, such a load may be a bias, of which a thread needs many.
    constexpr int64_t kFewBytes = 32, kSmallShare = 64;
    if (isa<TensorType>(op.getMovedTile().getType()) &&
        (countElements(op) * window.elementBytes <= kFewBytes ||
         (window.tileRank == 1 && ShapedType::isDynamic(window.sizes.back()) &&
          countElements(op) * kSmallShare <= largest &&
          (op.isStore() || !hasGemm))))
      return;
    if (window.getTileMinor() &&
        (window.isContiguous() ? computeProduct(window.extents)
                               : window.extents[*window.minor]) *
                window.elementBytes % kVectorBytes ==
            0)
      memrefs.insert(window.memref);
  });
  return memrefs;
}

static KernelOp buildKernel(Emitter &e, LaunchOp launch,
                            const GpuTarget &target, IRMapping &mapping) {
  KernelOp::Properties properties;
  properties.setForm(FormAttr::get(e.getContext(), Form::Sequential));
  auto kernel = KernelOp::create(e, TypeRange(), ValueRange(), properties);
  for (NamedAttribute attribute : launch->getAttrs())
    if (llvm::is_contained(KernelOp::getAttributeNames(),
                           attribute.getName().getValue()))
      kernel->setAttr(attribute.getName(), attribute.getValue());

  if (target.name != getDefaultTarget().name)
    kernel.setArch(target.name);
  if (target.sms != kernel.getTarget().sms)
    kernel.setSms(target.sms);
  OpBuilder::InsertionGuard guard(e);
  e.createBlock(&kernel.getRegion());
  auto grid = GridOp::create(e, launch.getBounds(), launch.getStaticBounds(),
                             launch.getSteps(), launch.getStaticSteps());
  launch.getRegion().cloneInto(&grid.getRegion(), mapping);
  eraseDeadOps(grid);
  return kernel;
}

static LogicalResult buildKernels(LaunchOp launch, const GpuTarget &target) {
  if (failed(prepareLaunch(launch)) || failed(fitToTarget(launch, target)))
    return failure();
  if (uint64_t threads = launch.getThreads().value_or(kWarpgroupThreads) *
                         launch.getTeams().value_or(1);
      threads > kMaxBlockThreads)
    return emitError(launch.getLoc())
           << "the teams have " << threads
           << " threads, but a block has at most " << kMaxBlockThreads;

  guardSteps(launch);
  Emitter e(launch);
  llvm::SetVector<Value> memrefs = findVectorMemRefs(launch);
  Value aligned = e.i1(true);
  for (Value memref : memrefs) {
    Window window(memref);
    aligned = e.both(
        WindowEmitter(e, window).test(window.getAlignedConditions()), aligned);
  }
  e.when(
      aligned,
      [&] {
        IRMapping mapping;
        for (Value memref : memrefs)
          mapping.map(memref, AlignedOp::create(e, memref));
        buildKernel(e, launch, target, mapping);
      },
      [&] {
        IRMapping mapping;
        KernelOp kernel = buildKernel(e, launch, target, mapping);
        kernel.setFallback(true);
        // Multicast needs TMA, which is what a fallback cannot count on.
        kernel.removeClusterAttr();
      });
  launch.erase();
  return success();
}

namespace {
struct BuildKernelsPass : tiles::impl::TileBuildKernelsBase<BuildKernelsPass> {
  using Base::Base;

  void runOnOperation() override {
    FailureOr<GpuTarget> target =
        parseTarget(UnknownLoc::get(&getContext()), arch, sms);
    if (failed(target))
      return signalPassFailure();
    for (LaunchOp launch : collectOps<LaunchOp>(getOperation()))
      if (failed(buildKernels(launch, *target)))
        return signalPassFailure();
    if (failed(checkHostCode(getOperation())))
      signalPassFailure();
  }
};
} // namespace
