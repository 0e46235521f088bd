//===- DeviceScalars.cpp - Keeping a tensor's elements on the device ------===//

#include "DeviceScalars.h"

#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::tiles;

/// Whether an op's region runs once for each element, and so in a kernel.
static bool hasBody(Operation *op) {
  return isa<linalg::LinalgOp, tensor::GenerateOp, tensor::PadOp>(op);
}

namespace {
class ScalarKeeper {
public:
  explicit ScalarKeeper(func::FuncOp function)
      : function(function), rewriter(function),
        builder(function.getLoc(), function.getContext()) {}

  void run();

private:
  SmallVector<Operation *> listHostOps();
  bool usesDeviceScalar(Operation *op) const;
  Value generate(RankedTensorType type, ArrayRef<OpFoldResult> sizes,
                 function_ref<Value(ValueRange)> getElement);
  Value getIndex(OpFoldResult index) {
    return getValueOrCreateConstantIndexOp(builder, builder.getLoc(), index);
  }
  Value rewrite(Operation *op);
  Value rewrite(tensor::FromElementsOp op);
  Value rewrite(tensor::ExtractSliceOp op);
  Value rewrite(tensor::InsertSliceOp op);
  void captureOperands(linalg::LinalgOp op);
  void sinkInto(Operation *op);
  void copyToHost(tensor::ExtractOp op);

  func::FuncOp function;
  IRRewriter rewriter;
  ImplicitLocOpBuilder builder;
  /// The ops outside bodies whose results come from a tensor's elements.
  llvm::SetVector<Operation *> scalars;
};
} // namespace

SmallVector<Operation *> ScalarKeeper::listHostOps() {
  SmallVector<Operation *> ops;
  function.getBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
    ops.push_back(op);
    return hasBody(op) ? WalkResult::skip() : WalkResult::advance();
  });
  return ops;
}

bool ScalarKeeper::usesDeviceScalar(Operation *op) const {
  return llvm::any_of(op->getOperands(), [&](Value operand) {
    return scalars.contains(operand.getDefiningOp());
  });
}

Value ScalarKeeper::generate(RankedTensorType type,
                             ArrayRef<OpFoldResult> sizes,
                             function_ref<Value(ValueRange)> getElement) {
  SmallVector<Value> dynamic;
  for (auto [dim, size] : llvm::enumerate(sizes))
    if (type.isDynamicDim(dim))
      dynamic.push_back(getIndex(size));
  return tensor::GenerateOp::create(
      builder, type, dynamic, [&](OpBuilder &, Location, ValueRange indices) {
        tensor::YieldOp::create(builder, getElement(indices));
      });
}

Value ScalarKeeper::rewrite(tensor::FromElementsOp op) {
  RankedTensorType type = op.getType();
  if (op.getElements().empty())
    return tensor::EmptyOp::create(builder, type, ValueRange());
  return generate(type, {}, [&](ValueRange indices) {
    Value flat = getIndex(builder.getIndexAttr(0));
    for (auto [index, size] : llvm::zip_equal(indices, type.getShape()))
      flat = arith::AddIOp::create(
          builder, index,
          arith::MulIOp::create(builder, flat,
                                getIndex(builder.getIndexAttr(size))));
    Value result = op.getElements().front();
    for (auto [position, element] :
         llvm::drop_begin(llvm::enumerate(op.getElements())))
      result = arith::SelectOp::create(
          builder,
          arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, flat,
                                getIndex(builder.getIndexAttr(position))),
          element, result);
    return result;
  });
}

Value ScalarKeeper::rewrite(tensor::ExtractSliceOp op) {
  SmallVector<OpFoldResult> sizes;
  llvm::SmallBitVector dropped = op.getDroppedDims();
  for (auto [dim, size] : llvm::enumerate(op.getMixedSizes()))
    if (!dropped.test(dim))
      sizes.push_back(size);
  return generate(op.getType(), sizes, [&](ValueRange indices) -> Value {
    SmallVector<Value> source;
    auto next = indices.begin();
    for (auto [dim, offset, stride] :
         llvm::enumerate(op.getMixedOffsets(), op.getMixedStrides())) {
      Value index = getIndex(offset);
      if (!dropped.test(dim))
        index = builder.createOrFold<arith::AddIOp>(
            index,
            builder.createOrFold<arith::MulIOp>(*next++, getIndex(stride)));
      source.push_back(index);
    }
    return tensor::ExtractOp::create(builder, op.getSource(), source);
  });
}

Value ScalarKeeper::rewrite(tensor::InsertSliceOp op) {
  llvm::SmallBitVector dropped = op.getDroppedDims();
  return generate(
      op.getType(), tensor::getMixedSizes(builder, op.getLoc(), op.getDest()),
      [&](ValueRange indices) -> Value {
        SmallVector<Value> source;
        Value isInside = arith::ConstantIntOp::create(builder, 1, 1);
        for (auto [dim, index, offset, size, stride] :
             llvm::enumerate(indices, op.getMixedOffsets(), op.getMixedSizes(),
                             op.getMixedStrides())) {
          Value step = getIndex(stride);
          Value distance =
              builder.createOrFold<arith::SubIOp>(index, getIndex(offset));
          Value place = builder.createOrFold<arith::DivSIOp>(distance, step);
          Value isHit = builder.createOrFold<arith::CmpIOp>(
              arith::CmpIPredicate::eq, distance,
              builder.createOrFold<arith::MulIOp>(place, step));
          Value isBelow = arith::CmpIOp::create(
              builder, arith::CmpIPredicate::ult, place, getIndex(size));
          isInside = arith::AndIOp::create(
              builder, isInside,
              arith::AndIOp::create(builder, isHit, isBelow));
          if (!dropped.test(dim))
            source.push_back(place);
        }
        // In a kernel, a load outside its buffer is harmless.
        Value inserted =
            tensor::ExtractOp::create(builder, op.getSource(), source);
        Value old = tensor::ExtractOp::create(builder, op.getDest(), indices);
        return arith::SelectOp::create(builder, isInside, inserted, old);
      });
}

/// What is to replace `op`, or null.
Value ScalarKeeper::rewrite(Operation *op) {
  builder.setLoc(op->getLoc());
  builder.setInsertionPoint(op);
  if (auto elements = dyn_cast<tensor::FromElementsOp>(op))
    return rewrite(elements);
  if (auto splat = dyn_cast<tensor::SplatOp>(op))
    return generate(splat.getType(),
                    getMixedValues(splat.getType().getShape(),
                                   splat.getDynamicSizes(), builder),
                    [&](ValueRange) { return splat.getInput(); });
  if (auto insert = dyn_cast<tensor::InsertOp>(op)) {
    Value element =
        generate(RankedTensorType::get({}, insert.getScalar().getType()), {},
                 [&](ValueRange) { return insert.getScalar(); });
    SmallVector<OpFoldResult> ones(insert.getIndices().size(),
                                   builder.getIndexAttr(1));
    auto slice = tensor::InsertSliceOp::create(
        builder, element, insert.getDest(),
        getAsOpFoldResult(insert.getIndices()), ones, ones);
    if (!usesDeviceScalar(slice))
      return slice;
    Value whole = rewrite(slice);
    slice.erase();
    return whole;
  }
  if (!usesDeviceScalar(op))
    return nullptr;
  if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op))
    return rewrite(slice);
  auto slice = dyn_cast<tensor::InsertSliceOp>(op);
  return slice ? rewrite(slice) : nullptr;
}

/// Has a body use its op's scalar operands directly.
void ScalarKeeper::captureOperands(linalg::LinalgOp op) {
  rewriter.setInsertionPoint(op);
  if (FailureOr<linalg::GenericOp> generic =
          linalg::generalizeNamedOp(rewriter, op);
      succeeded(generic))
    op = *generic;
  rewriter.setInsertionPoint(op);
  for (OpOperand *input : op.getDpsInputOperands()) {
    Value scalar = input->get();
    if (!scalars.contains(scalar.getDefiningOp()))
      continue;
    op.getMatchingBlockArgument(input).replaceAllUsesWith(scalar);
    input->set(arith::ConstantOp::create(
        rewriter, op.getLoc(), rewriter.getZeroAttr(scalar.getType())));
  }
}

void ScalarKeeper::sinkInto(Operation *op) {
  Region &body = op->getRegion(0);
  llvm::SetVector<Value> used;
  getUsedValuesDefinedAbove(body, used);
  llvm::SetVector<Operation *> needed;
  for (size_t next = 0; next < used.size(); ++next)
    if (Operation *source = used[next].getDefiningOp();
        scalars.contains(source) && needed.insert(source))
      used.insert_range(source->getOperands());
  builder.setInsertionPointToStart(&body.front());
  IRMapping copies;
  for (Operation *source : topologicalSort(needed))
    source->replaceUsesWithIf(
        builder.clone(*source, copies),
        [&](OpOperand &use) { return op->isProperAncestor(use.getOwner()); });
}

void ScalarKeeper::copyToHost(tensor::ExtractOp op) {
  emitWarning(op.getLoc(),
              "this element is needed on the host, for a size or a "
              "branch, so each call waits here for the GPU");
  builder.setLoc(op.getLoc());
  builder.setInsertionPointToStart(&function.front());
  auto type = MemRefType::get({}, op.getType());
  Value onHost = memref::AllocaOp::create(builder, type);
  builder.setInsertionPoint(op);
  // A kernel reads it, so that its tensor is device memory like any other.
  Value element =
      generate(RankedTensorType::get({}, op.getType()), {},
               [&](ValueRange) { return builder.clone(*op)->getResult(0); });
  memref::CopyOp::create(builder,
                         bufferization::ToBufferOp::create(
                             builder, type, element, /*read_only=*/true),
                         onHost);
  rewriter.replaceOp(op, memref::LoadOp::create(builder, onHost, ValueRange()));
}

void ScalarKeeper::run() {
  for (Operation *op : listHostOps()) {
    bool isArithmetic =
        isMemoryEffectFree(op) && !op->getNumRegions() && op->getNumResults() &&
        llvm::none_of(op->getResultTypes(), llvm::IsaPred<ShapedType>);
    if (isa<tensor::ExtractOp>(op) || (isArithmetic && usesDeviceScalar(op))) {
      scalars.insert(op);
    } else if (Value replacement = rewrite(op)) {
      rewriter.replaceOp(op, replacement);
    } else if (isa<linalg::LinalgOp>(op) && usesDeviceScalar(op)) {
      captureOperands(cast<linalg::LinalgOp>(op));
    } else if (isa<cf::AssertOp>(op) && usesDeviceScalar(op)) {
      // In a body, it is dropped with a remark like any other there.
      auto check = linalg::GenericOp::create(
          builder, TypeRange(), ValueRange(), ValueRange(),
          ArrayRef<AffineMap>(), ArrayRef<utils::IteratorType>(),
          [&](OpBuilder &, Location, ValueRange) {
            builder.clone(*op);
            linalg::YieldOp::create(builder);
          });
      rewriter.replaceOp(op, check);
    }
  }
  for (Operation *op : listHostOps())
    if (hasBody(op))
      sinkInto(op);
  for (Operation *op : llvm::reverse(scalars)) {
    if (op->use_empty())
      op->erase();
    else if (auto extract = dyn_cast<tensor::ExtractOp>(op))
      copyToHost(extract);
  }
}

void tiles::keepScalarsOnDevice(func::FuncOp function) {
  ScalarKeeper(function).run();
}
