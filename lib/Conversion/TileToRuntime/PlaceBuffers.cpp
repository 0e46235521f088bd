//===- PlaceBuffers.cpp - Host ops on device memory -----------------------===//

#include "BufferPlaces.h"
#include "TileDialect/Conversion/Passes.h"
#include "TileDialect/Conversion/RuntimeABI.h"
#include "TileDialect/IR/HostOps.h"
#include "TileDialect/IR/Remarks.h"
#include "Transfers.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEPLACEBUFFERS
#include "TileDialect/Conversion/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

static void recordSignature(func::FuncOp function, const BufferPlaces &places) {
  Signature signature{function.getFunctionType(), {}, {}};
  for (BlockArgument argument : function.getArguments()) {
    auto name = function.getArgAttrOfType<StringAttr>(argument.getArgNumber(),
                                                      TileDialect::kNameAttr);
    signature.names.push_back(name ? name.getValue() : "");
    signature.onHost.push_back(places.isOnHost(argument));
  }
  setSignature(function, signature);
}

/// Builds the op that does `op`'s work on the stream.
static FailureOr<Operation *> buildDeviceOp(Operation *op,
                                            const BufferPlaces &places) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Value memref =
      op->getNumResults() ? op->getResult(0) : op->getOperands().back();
  auto type = dyn_cast<MemRefType>(memref.getType());
  if (!type || !type.isStrided() || !getRuntimeElement(type.getElementType()))
    return emitError(op->getLoc())
           << "device memory must be a ranked, strided memref of integers or "
              "floats, but this is "
           << memref.getType();

  if (auto alloc = dyn_cast<memref::AllocOp>(op)) {
    if (!type.getLayout().isIdentity())
      return emitError(op->getLoc(), "device memory must be allocated with the "
                                     "identity layout; take a view afterwards");
    return &*DeviceAllocOp::create(builder, type, alloc.getDynamicSizes(),
                                   Value());
  }
  if (auto global = dyn_cast<memref::GetGlobalOp>(op))
    return &*DeviceConstantOp::create(
        builder, type, builder.clone(*op)->getResult(0), global.getName());
  if (isa<memref::DeallocOp>(op))
    return &*DeviceFreeOp::create(builder, memref);
  Value source = op->getOperand(0);
  if (isa<linalg::FillOp>(op))
    return &*DeviceFillOp::create(builder, source, memref);
  return &*DeviceCopyOp::create(builder, source, memref,
                                places.isOnHost(source) ||
                                    places.isOnHost(memref));
}

/// Whether it is an op of the `gpu` dialect that uses our device memory.
static bool isForeignWork(Operation *op, const BufferPlaces &places) {
  auto usesDevice = [&](Operation *inner) {
    return llvm::any_of(inner->getOperands(),
                        [&](Value value) { return places.isOnDevice(value); })
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return isa_and_present<gpu::GPUDialect>(op->getDialect()) &&
         op->walk(usesDevice).wasInterrupted();
}

/// Upstream gives such work a stream of its own, which nothing orders after
/// ours. The other way round, upstream's host code waits already.
static void waitBefore(Operation *work) {
  Operation *last = work->getPrevNode();
  while (last && (isMemoryEffectFree(last) ||
                  isa_and_present<gpu::GPUDialect>(last->getDialect())))
    last = last->getPrevNode();
  if (isa_and_present<SynchronizeOp>(last))
    return;
  alwaysExplain(work, Topic::Host,
                "the host waits for the call's stream here, because '" +
                    work->getName().getStringRef() + "' runs on another");
  OpBuilder builder(work);
  SynchronizeOp::create(builder, work->getLoc());
}

namespace {
struct PlaceBuffers : tiles::impl::TilePlaceBuffersBase<PlaceBuffers> {
  using Base::Base;

  void runOnOperation() override;

private:
  void examine(func::FuncOp function, const BufferPlaces &places,
               SmallVectorImpl<Operation *> &toMove);
};
} // namespace

/// Adds to `toMove` the function's ops that become work for the runtime.
void PlaceBuffers::examine(func::FuncOp function, const BufferPlaces &places,
                           SmallVectorImpl<Operation *> &toMove) {
  auto isOnDevice = [&](Value value) { return places.isOnDevice(value); };
  auto isOnHost = [&](Value value) { return places.isOnHost(value); };
  bool usesDevice = false, usesHost = false;
  SmallVector<Operation *> asserts, foreignWork;
  walkHostOps(function, [&](Operation *op) {
    bool touchesDevice = llvm::any_of(op->getOperands(), isOnDevice) ||
                         llvm::any_of(op->getResults(), isOnDevice);
    usesDevice |= touchesDevice || isa<LaunchOp>(op);
    usesHost |=
        isa<CallOpInterface>(op) || llvm::any_of(op->getOperands(), isOnHost);
    if (isForeignWork(op, places))
      foreignWork.push_back(op);
    if (isa<cf::AssertOp>(op))
      (op->hasAttr(TileDialect::kStatusAttr) ? toMove : asserts).push_back(op);
    if (touchesDevice && (isa<memref::AllocOp, memref::DeallocOp,
                              memref::GetGlobalOp, linalg::FillOp>(op) ||
                          matchCopy(op)))
      toMove.push_back(op);
  });
  llvm::for_each(foreignWork, waitBefore);
  // The host carries on after a failure, which is safe only if the runtime,
  // which does not, is all that it calls on.
  if (usesDevice && !usesHost && foreignWork.empty())
    toMove.append(asserts);
  if ((usesDevice || wholeProgram) && function.isPublic() &&
      !function.isExternal() && !getSignature(function))
    recordSignature(function, places);
}

void PlaceBuffers::runOnOperation() {
  FailureOr<GpuTarget> target =
      parseTarget(UnknownLoc::get(&getContext()), arch, sms);
  if (failed(target))
    return signalPassFailure();
  if (BufferPlaces first(getOperation(), wholeProgram);
      succeeded(first.verify()))
    launchStridedTransfers(first, *target);
  else
    return signalPassFailure();
  BufferPlaces places(getOperation(), wholeProgram);
  SmallVector<Operation *> toMove;
  for (auto function : getOperation().getOps<func::FuncOp>())
    examine(function, places, toMove);

  // `places` knows the old values, so they stay until everything is built.
  SmallVector<Operation *> replacements;
  for (Operation *op : toMove) {
    OpBuilder builder(op);
    FailureOr<Operation *> replacement;
    if (auto check = dyn_cast<cf::AssertOp>(op))
      replacement = &*RequireOp::create(builder, op->getLoc(), check.getArg(),
                                        check.getMsg());
    else
      replacement = buildDeviceOp(op, places);
    if (failed(replacement))
      return signalPassFailure();
    replacements.push_back(*replacement);
  }
  for (auto [op, replacement] : llvm::zip(toMove, replacements)) {
    op->replaceAllUsesWith(replacement);
    op->erase();
  }
}
