//===- ExpandScans.cpp - A scan as a few sliding windows ------------------===//

#include "TileDialect/Conversion/TensorsToMemRefs/Passes.h"

#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Conversion/TensorsToMemRefs/TorchOps.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEEXPANDSCANS
#include "TileDialect/Conversion/TensorsToMemRefs/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// The elements that a window combines, but for the last.
constexpr int64_t kTaps = 32;
/// A dynamic length takes windows of that many until they span this.
constexpr int64_t kDynamicSpan = kTaps * kTaps;

/// The one op of the scan's body, if that combines the two arguments.
static Operation *findCombiner(torch::ScanOp scan) {
  Block &body = *scan.getBody();
  auto yield = dyn_cast<torch::YieldOp>(body.getTerminator());
  Operation *op = yield ? yield.getValue().getDefiningOp() : nullptr;
  Type element = scan.getInput().getType().getElementType();
  return op && op->getBlock() == &body && body.getOperations().size() == 2 &&
                 body.getNumArguments() == 2 &&
                 yield.getValue().getType() == element &&
                 llvm::all_of(body.getArguments(),
                              std::mem_fn(&BlockArgument::hasOneUse)) &&
                 arith::getNeutralElement(op)
             ? op
             : nullptr;
}

/// Combines each element with the `taps - 1` before it that are `stride` apart.
static Value slideWindow(ImplicitLocOpBuilder &builder, Value input,
                         unsigned dim, OpFoldResult taps, int64_t stride,
                         Operation *combiner) {
  auto type = cast<RankedTensorType>(input.getType());
  auto rank = static_cast<unsigned>(type.getRank());
  Location loc = builder.getLoc();
  Value neutral =
      arith::ConstantOp::create(builder, *arith::getNeutralElement(combiner));
  Value zero = arith::ConstantIndexOp::create(builder, 0);
  Value step = arith::ConstantIndexOp::create(builder, stride);
  Value neutrals = linalg::FillOp::create(
                       builder, neutral,
                       Value(tensor::EmptyOp::create(
                           builder, tensor::getMixedSizes(builder, loc, input),
                           type.getElementType())))
                       .getResult(0);
  // It only gives the window its size.
  Value window =
      tensor::EmptyOp::create(builder, ArrayRef(taps), type.getElementType());
  AffineMap all = builder.getMultiDimIdentityMap(rank + 1);
  SmallVector<utils::IteratorType> kinds(rank, utils::IteratorType::parallel);
  kinds.push_back(utils::IteratorType::reduction);
  auto body = [&](OpBuilder &inner, Location, ValueRange arguments) {
    ImplicitLocOpBuilder b(loc, inner);
    SmallVector<Value> indices;
    for (unsigned loop = 0; loop <= rank; ++loop)
      indices.push_back(linalg::IndexOp::create(b, loop));
    Value back = arith::MulIOp::create(b, indices.pop_back_val(), step);
    Value place = arith::SubIOp::create(b, indices[dim], back);
    indices[dim] = arith::MaxSIOp::create(b, place, zero);
    Value isInside =
        arith::CmpIOp::create(b, arith::CmpIPredicate::sge, place, zero);
    Value element = tensor::ExtractOp::create(b, input, indices);
    IRMapping operands;
    operands.map(combiner->getOperand(0),
                 arith::SelectOp::create(b, isInside, element, neutral));
    operands.map(combiner->getOperand(1), arguments.back());
    linalg::YieldOp::create(b, b.clone(*combiner, operands)->getResults());
  };
  return linalg::GenericOp::create(
             builder, type, window, neutrals,
             {all.getMinorSubMap(1), all.getMajorSubMap(rank)}, kinds, body)
      .getResult(0);
}

static LogicalResult expandScan(torch::ScanOp scan) {
  Operation *combiner = findCombiner(scan);
  RankedTensorType type = scan.getInput().getType();
  if (scan.getDimension() >= static_cast<uint64_t>(type.getRank()))
    return scan.emitError()
           << "the scan is along dimension " << scan.getDimensionAttr().getInt()
           << ", but its input has rank " << type.getRank();
  if (!combiner || !scan.getInclusive() || !scan.getTotal().use_empty())
    return scan.emitError()
           << "a scan must be inclusive, with its second result unused, and "
              "its body one op such as a sum, a product or a maximum";
  ImplicitLocOpBuilder builder(scan.getLoc(), scan);
  auto dim = static_cast<unsigned>(scan.getDimension());
  Value value = scan.getInput();
  int64_t stride = 1;
  for (; type.isDynamicDim(dim) ? stride < kDynamicSpan
                                : stride < type.getDimSize(dim) / kTaps;
       stride *= kTaps)
    value = slideWindow(builder, value, dim, builder.getIndexAttr(kTaps),
                        stride, combiner);
  OpFoldResult rest = affine::makeComposedFoldedAffineApply(
      builder, scan.getLoc(), builder.getAffineSymbolExpr(0).ceilDiv(stride),
      tensor::getMixedSize(builder, scan.getLoc(), scan.getInput(), dim));
  scan.getResult().replaceAllUsesWith(
      slideWindow(builder, value, dim, rest, stride, combiner));
  scan.erase();
  return success();
}

namespace {
struct ExpandScans : tiles::impl::TileExpandScansBase<ExpandScans> {
  void runOnOperation() override {
    for (auto scan : collectOpsBackwards<torch::ScanOp>(getOperation()))
      if (failed(expandScan(scan)))
        return signalPassFailure();
  }
};
} // namespace
