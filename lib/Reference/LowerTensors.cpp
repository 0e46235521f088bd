//===- LowerTensors.cpp - A function on tensors, for the reference --------===//
//
// Every write goes to a new copy, so that the meaning depends on no analysis of
// what may be done in place.
//
//===----------------------------------------------------------------------===//

#include "Machine.h"
#include "TileDialect/IR/TileOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace mlir::tiles;

static Value toTensor(ImplicitLocOpBuilder &builder, Value memref) {
  auto type = cast<MemRefType>(memref.getType());
  return bufferization::ToTensorOp::create(
      builder, RankedTensorType::get(type.getShape(), type.getElementType()),
      memref, /*restrict=*/true, /*writable=*/false);
}

static void copyTo(ImplicitLocOpBuilder &builder, Value tensor, Value memref) {
  Type type = bufferization::getMemRefTypeWithFullyDynamicLayout(
      cast<TensorType>(tensor.getType()));
  linalg::CopyOp::create(
      builder,
      Value(bufferization::ToBufferOp::create(builder, type, tensor, true)),
      memref);
}

static RankedTensorType dropSign(Type type) {
  auto tensor = cast<RankedTensorType>(type);
  if (!tensor.getElementType().isInteger())
    return tensor;
  return tensor.clone(
      IntegerType::get(type.getContext(), tensor.getElementTypeBitWidth()));
}

static void passResultsAsArguments(func::FuncOp function) {
  Block &body = function.front();
  auto builder = ImplicitLocOpBuilder::atBlockBegin(function.getLoc(), &body);
  auto retype = [&](Value value, Type type) -> Value {
    SmallVector<Value> results;
    builder.createOrFold<UnrealizedConversionCastOp>(results, type, value);
    return results[0];
  };
  auto getMemRefType = [](Type type) {
    return MemRefType::get(dropSign(type).getShape(),
                           dropSign(type).getElementType());
  };
  for (BlockArgument argument : body.getArguments()) {
    Type type = argument.getType();
    if (!isa<RankedTensorType>(type))
      continue;
    argument.setType(getMemRefType(type));
    Value tensor = toTensor(builder, argument);
    argument.replaceAllUsesExcept(retype(tensor, type), tensor.getDefiningOp());
  }
  SmallVector<DictionaryAttr> attributes;
  function.getAllArgAttrs(attributes);
  Operation *exit = body.getTerminator();
  builder.setInsertionPoint(exit);
  for (Value result : exit->getOperands()) {
    if (!isa<TensorType>(result.getType()))
      result = tensor::FromElementsOp::create(
          builder, RankedTensorType::get({}, result.getType()), result);
    copyTo(builder, retype(result, dropSign(result.getType())),
           body.addArgument(getMemRefType(result.getType()), exit->getLoc()));
    attributes.push_back(builder.getDictionaryAttr({}));
  }
  exit->setOperands({});
  function.removeResAttrsAttr();
  function.setType(builder.getFunctionType(body.getArgumentTypes(), {}));
  function.setAllArgAttrs(attributes);
}

/// Upstream decomposes a softmax only on tensors.
static LogicalResult decompose(linalg::SoftmaxOp op,
                               PatternRewriter &rewriter) {
  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  if (op.hasPureTensorSemantics()) {
    FailureOr<SmallVector<Value>> results = op.decomposeOperation(rewriter);
    if (succeeded(results))
      rewriter.replaceOp(op, *results);
    return results;
  }
  builder.setListener(rewriter.getListener());
  Value input = toTensor(builder, op.getInput());
  copyTo(builder,
         linalg::SoftmaxOp::create(builder, input.getType(), input, input,
                                   op.getDimension())
             ->getResult(0),
         op.getOutput());
  rewriter.eraseOp(op);
  return success();
}

LogicalResult tiles::lowerTensors(func::FuncOp function) {
  auto isTensor = llvm::IsaPred<TensorType>;
  bool hasTensors = llvm::any_of(function.getArgumentTypes(), isTensor) ||
                    llvm::any_of(function.getResultTypes(), isTensor);
  bool hasLaunches = false;
  SmallVector<Operation *> ops;
  function.getBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
    hasLaunches |= isa<LaunchOp>(op);
    hasTensors |= isa<linalg::SoftmaxOp>(op) ||
                  (isa<linalg::LinalgOp>(op) && op->getNumResults());
    if (isa<linalg::SoftmaxOp, linalg::PackOp, linalg::UnPackOp,
            UnrealizedConversionCastOp>(op) ||
        (!hasLaunches && OpTrait::hasElementwiseMappableTraits(op) &&
         llvm::any_of(op->getResultTypes(), isTensor)))
      ops.push_back(op);
    return isa<LaunchOp>(op) ? WalkResult::skip() : WalkResult::advance();
  });
  if (!hasTensors)
    return success();
  if (!function.getBody().hasOneBlock() ||
      llvm::any_of(function.getResultTypes(),
                   llvm::IsaPred<BaseMemRefType, UnrankedTensorType>))
    return emitError(
        function.getLoc(),
        "the reference needs a function on tensors to be one block, "
        "and to return ranked tensors and scalars");
  function->setAttr(TileDialect::kRelaxedAttr,
                    UnitAttr::get(function.getContext()));
  passResultsAsArguments(function);
  llvm::append_range(ops, function.getOps<UnrealizedConversionCastOp>());

  RewritePatternSet patterns(function.getContext());
  linalg::populateElementwiseToLinalgConversionPatterns(patterns);
  patterns.add(decompose);
  patterns.add(+[](linalg::PackOp op, PatternRewriter &rewriter) {
    return LogicalResult(linalg::lowerPack(rewriter, op));
  });
  patterns.add(+[](linalg::UnPackOp op, PatternRewriter &rewriter) {
    return LogicalResult(linalg::lowerUnPack(rewriter, op));
  });
  (void)applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig().setStrictness(
          GreedyRewriteStrictness::ExistingAndNewOps));
  function.walk([](tensor::EmptyOp empty) {
    IRRewriter(empty).replaceOpWithNewOp<bufferization::AllocTensorOp>(
        empty, empty.getType(), empty.getDynamicSizes());
  });

  bufferization::OneShotBufferizationOptions options;
  options.copyBeforeWrite = true;
  options.bufferAlignment = 0;
  options.opFilter.denyOperation([](Operation *op) {
    auto isInLaunch = [](Operation *inner) {
      return inner->getParentOfType<LaunchOp>();
    };
    return isInLaunch(op) || (isa<arith::ConstantOp>(op) &&
                              llvm::any_of(op->getUsers(), isInLaunch));
  });
  bufferization::BufferizationState state;
  return bufferization::runOneShotBufferize(function, options, state);
}
