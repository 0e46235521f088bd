//===- BuildKernels.cpp - From launches to kernels ------------------------===//

#include "LoopSteps.h"
#include "PrepareLaunch.h"
#include "TileDialect/IR/HostOps.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Transforms/Alignment.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEBUILDKERNELS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

static KernelOp buildKernel(Emitter &e, LaunchOp launch,
                            const GpuTarget &target, IRMapping &mapping) {
  KernelOp::Properties properties;
  properties.setForm(FormAttr::get(e.getContext(), Form::Sequential));
  auto kernel = KernelOp::create(e, TypeRange(), ValueRange(), properties);
  copyScheduleAttrs(launch, kernel);
  if (launch.getDependentLaunch() == true) {
    kernel.setStartsNextAttr(
        launch->getAttrOfType<IntegerAttr>(TileDialect::kStartsNextAttr));
    kernel.setStartsEarly(launch->hasAttr(TileDialect::kStartsEarlyAttr));
  }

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

/// What stands for the fallback of a launch that was promised to need none.
static void requireEmptyGrid(Emitter &e, LaunchOp launch) {
  Value isEmpty = e.i1(false);
  for (OpFoldResult bound : launch.getMixedBounds())
    isEmpty = e.either(e.le(e.materialize(bound), 0), isEmpty);
  std::string where;
  if (auto place = launch.getLoc()->findInstanceOf<FileLineColLoc>())
    where = llvm::formatv(" at line {0}", place.getLine());
  RequireOp::create(
      e, isEmpty,
      "the launch" + where +
          " was promised aligned memrefs: each must start at a multiple of 16 "
          "bytes, have rows of such a length, and not be empty");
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
  std::optional<bool> promise = getPromisedAlignment(launch);
  Value aligned = promise == false ? e.i1(false) : emitIsAligned(e, launch);
  e.when(
      aligned,
      [&] {
        IRMapping mapping;
        for (Value memref : findVectorMemRefs(launch))
          mapping.map(memref, AlignedOp::create(e, memref));
        buildKernel(e, launch, target, mapping);
      },
      [&] {
        if (promise == true)
          return requireEmptyGrid(e, launch);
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
