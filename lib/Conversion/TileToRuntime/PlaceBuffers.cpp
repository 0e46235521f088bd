//===- PlaceBuffers.cpp - Host ops on device memory -----------------------===//

#include "BufferPlaces.h"
#include "TileDialect/Conversion/Passes.h"
#include "TileDialect/Conversion/RuntimeABI.h"
#include "TileDialect/IR/HostOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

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
  SmallVector<Operation *> asserts;
  walkHostOps(function, [&](Operation *op) {
    bool touchesDevice = llvm::any_of(op->getOperands(), isOnDevice) ||
                         llvm::any_of(op->getResults(), isOnDevice);
    usesDevice |= touchesDevice || isa<LaunchOp>(op);
    usesHost |=
        isa<CallOpInterface>(op) || llvm::any_of(op->getOperands(), isOnHost);
    if (isa<cf::AssertOp>(op))
      (op->hasAttr(TileDialect::kStatusAttr) ? toMove : asserts).push_back(op);
    if (touchesDevice && (isa<memref::AllocOp, memref::DeallocOp,
                              memref::GetGlobalOp, linalg::FillOp>(op) ||
                          matchCopy(op)))
      toMove.push_back(op);
  });
  // The host carries on after a failure, which is safe only if the runtime,
  // which does not, is all that it calls on.
  if (usesDevice && !usesHost)
    toMove.append(asserts);
  if ((usesDevice || wholeProgram) && function.isPublic() &&
      !function.isExternal() && !getSignature(function))
    recordSignature(function, places);
}

void PlaceBuffers::runOnOperation() {
  BufferPlaces places(getOperation(), wholeProgram);
  if (failed(places.verify()))
    return signalPassFailure();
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
