//===- Bufferize.cpp - From functions on tensors to ones on memrefs -------===//

#include "TileDialect/Conversion/TensorsToMemRefs/Passes.h"

#include "DeviceScalars.h"
#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/IR/TileOps.h"
#include "TileDialect/IR/Unsigned.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEBUFFERIZE
#include "TileDialect/Conversion/TensorsToMemRefs/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

static bool hasTensor(TypeRange types) {
  return llvm::any_of(types, llvm::IsaPred<TensorType>);
}

bool tiles::isTensorFunction(func::FuncOp function) {
  if (function.isExternal())
    return false;
  // Other tensors are register tiles, of a launch or of a function that it
  // calls.
  return (function.isPublic() && (hasTensor(function.getArgumentTypes()) ||
                                  hasTensor(function.getResultTypes()))) ||
         function
             .walk([](Operation *op) {
               return WalkResult(failure(
                   isa_and_present<linalg::LinalgDialect>(op->getDialect()) &&
                   hasTensor(op->getOperandTypes())));
             })
             .wasInterrupted();
}

//===----------------------------------------------------------------------===//
// The signature
//===----------------------------------------------------------------------===//

/// The tensor with signless integers, which is all that `arith` computes on.
static Value castToSignless(ImplicitLocOpBuilder &builder, Value tensor) {
  auto type = cast<RankedTensorType>(tensor.getType());
  auto integer = dyn_cast<IntegerType>(type.getElementType());
  if (!integer || integer.isSignless())
    return tensor;
  return UnrealizedConversionCastOp::create(
             builder, type.clone(builder.getIntegerType(integer.getWidth())),
             tensor)
      .getResult(0);
}

static MemRefType getMemRefType(Type tensor) {
  auto type = cast<RankedTensorType>(tensor);
  Type element = type.getElementType();
  if (auto integer = dyn_cast<IntegerType>(element))
    element = IntegerType::get(type.getContext(), integer.getWidth());
  return MemRefType::get(type.getShape(), element);
}

static LogicalResult checkSignature(func::FuncOp function) {
  for (Type type : llvm::concat<const Type>(function.getArgumentTypes(),
                                            function.getResultTypes()))
    if (auto ranked = dyn_cast<RankedTensorType>(type);
        isa<TensorType>(type) && (!ranked || ranked.getEncoding()))
      return emitError(function.getLoc())
             << "cannot pass " << type << "; use a ranked, dense tensor";
  for (Type type : function.getResultTypes())
    if (!isa<TensorType>(type) && !type.isIntOrIndexOrFloat())
      return emitError(function.getLoc())
             << "a function on tensors cannot return " << type
             << "; return tensors and scalars";
  if (!function.getBody().hasOneBlock() ||
      !isa<func::ReturnOp>(function.front().getTerminator()))
    return emitError(function.getLoc(), "a function on tensors must be one "
                                        "block; use 'scf' for control flow");
  return success();
}

static void convertSignature(func::FuncOp function) {
  Block &body = function.front();
  auto builder = ImplicitLocOpBuilder::atBlockBegin(function.getLoc(), &body);
  SmallVector<bool> flags = findUnsigned(function, function.getFunctionType());
  if (llvm::is_contained(flags, true))
    function->setAttr(kUnsignedAttr, builder.getDenseBoolArrayAttr(flags));
  for (BlockArgument argument : body.getArguments()) {
    auto type = dyn_cast<RankedTensorType>(argument.getType());
    if (!type)
      continue;
    MemRefType memref = getMemRefType(type);
    argument.setType(memref);
    Operation *view = bufferization::ToTensorOp::create(
        builder, type.clone(memref.getElementType()), argument,
        /*restrict=*/true, /*writable=*/false);
    Value tensor = view->getResult(0);
    if (tensor.getType() != type)
      tensor = UnrealizedConversionCastOp::create(builder, type, tensor)
                   .getResult(0);
    argument.replaceAllUsesExcept(tensor, view);
  }

  Operation *exit = body.getTerminator();
  builder.setLoc(exit->getLoc());
  builder.setInsertionPoint(exit);
  SmallVector<DictionaryAttr> attributes;
  function.getAllArgAttrs(attributes);
  for (OpOperand &result : exit->getOpOperands()) {
    Value value = result.get();
    if (!isa<TensorType>(value.getType()))
      value = tensor::FromElementsOp::create(
          builder, RankedTensorType::get({}, value.getType()), value);
    MemRefType type = getMemRefType(value.getType());
    Value computed = bufferization::ToBufferOp::create(
        builder,
        bufferization::getMemRefTypeWithFullyDynamicLayout(
            RankedTensorType::get(type.getShape(), type.getElementType())),
        castToSignless(builder, value), /*read_only=*/true);
    linalg::CopyOp::create(builder, computed,
                           Value(body.addArgument(type, exit->getLoc())));
    Attribute name = function.getResultAttrOfType<StringAttr>(
        result.getOperandNumber(), TileDialect::kNameAttr);
    if (!name)
      name = builder.getStringAttr("result" + Twine(result.getOperandNumber()));
    attributes.push_back(builder.getDictionaryAttr(
        builder.getNamedAttr(TileDialect::kNameAttr, name)));
  }
  exit->setOperands({});
  function.removeResAttrsAttr();
  function.setType(builder.getFunctionType(body.getArgumentTypes(), {}));
  function.setAllArgAttrs(attributes);
}

//===----------------------------------------------------------------------===//
// The body
//===----------------------------------------------------------------------===//

/// On memrefs, upstream needs each static size of the result as a literal.
static LogicalResult settleOutputShape(tensor::ExpandShapeOp op) {
  SmallVector<OpFoldResult> sizes = op.getMixedOutputShape();
  for (auto [dim, given, size] :
       llvm::enumerate(sizes, op.getResultType().getShape())) {
    if (ShapedType::isDynamic(size))
      continue;
    if (getConstantIntValue(given).value_or(size) != size)
      return emitError(op.getLoc())
             << "dimension " << dim << " of the result has size " << size
             << ", so 'output_shape' must have that number";
    given = getAsIndexOpFoldResult(op.getContext(), size);
  }
  auto [literals, values] = decomposeMixedValues(sizes);
  op.setStaticOutputShape(literals);
  op.getOutputShapeMutable().assign(values);
  return success();
}

/// A shape that is a tensor would be in device memory.
static LogicalResult expandReshape(tensor::ReshapeOp op,
                                   PatternRewriter &rewriter) {
  auto from = dyn_cast<RankedTensorType>(op.getSource().getType());
  auto to = dyn_cast<RankedTensorType>(op.getType());
  if (!from || !to || !from.getRank() || !to.getRank())
    return failure();
  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  SmallVector<OpFoldResult> sizes;
  for (auto [dim, size] : llvm::enumerate(to.getShape())) {
    if (ShapedType::isStatic(size)) {
      sizes.push_back(builder.getIndexAttr(size));
      continue;
    }
    Value position = arith::ConstantIndexOp::create(builder, dim);
    Value value = tensor::ExtractOp::create(builder, op.getShape(), position);
    if (!value.getType().isIndex())
      value =
          arith::IndexCastOp::create(builder, builder.getIndexType(), value);
    sizes.push_back(value);
  }
  auto all = [](RankedTensorType type) {
    return llvm::to_vector_of<int64_t, 2>(llvm::seq(type.getRank()));
  };
  Value flat = op.getSource();
  if (from.getRank() > 1)
    flat = tensor::CollapseShapeOp::create(builder, flat, ArrayRef{all(from)});
  flat = tensor::CastOp::create(
      builder,
      to.clone(
          {to.hasStaticShape() ? to.getNumElements() : ShapedType::kDynamic}),
      flat);
  if (to.getRank() > 1)
    flat = tensor::ExpandShapeOp::create(builder, to, flat, ArrayRef{all(to)},
                                         sizes);
  rewriter.replaceOp(op, flat);
  return success();
}

static LogicalResult expandPack(linalg::PackOp op, PatternRewriter &rewriter) {
  return linalg::lowerPack(rewriter, op);
}

static LogicalResult expandUnpack(linalg::UnPackOp op,
                                  PatternRewriter &rewriter) {
  return linalg::lowerUnPack(rewriter, op);
}

/// Leaves only ops that bufferize to linalg and views, and takes sizes from
/// where they are first known.
static void normalize(func::FuncOp function) {
  MLIRContext *context = function.getContext();
  RewritePatternSet patterns(context);
  linalg::populateElementwiseToLinalgConversionPatterns(patterns);
  memref::populateResolveRankedShapedTypeResultDimsPatterns(patterns);
  tensor::DimOp::getCanonicalizationPatterns(patterns, context);
  tensor::ExtractOp::getCanonicalizationPatterns(patterns, context);
  patterns.add(expandReshape).add(expandPack).add(expandUnpack);
  // Bodies stay as they are: upstream's folds know nothing of saturating fp8.
  SmallVector<Operation *> ops;
  function.getBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
    ops.push_back(op);
    return isa<linalg::LinalgOp>(op) ? WalkResult::skip()
                                     : WalkResult::advance();
  });
  (void)applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig()
          .setScope(&function.getBody())
          .setMaxNumRewrites(GreedyRewriteConfig::kNoLimit));
  keepScalarsOnDevice(function);

  // A value that has a buffer of its own is still a value to the planner.
  for (tensor::EmptyOp empty : collectOps<tensor::EmptyOp>(function))
    while (empty.getResult().hasNUsesOrMore(2))
      empty->use_begin()->set(OpBuilder(empty).clone(*empty)->getResult(0));
}

static LogicalResult bufferizeBody(func::FuncOp function) {
  bufferization::OneShotBufferizationOptions options;
  options.allowReturnAllocsFromLoops = true;
  options.bufferAlignment = 0;
  // The runtime would copy a strided view row by row.
  options.memCpyFn = [](OpBuilder &builder, Location loc, Value from,
                        Value to) {
    linalg::CopyOp::create(builder, loc, from, to);
    return success();
  };
  options.opFilter.denyOperation([](Operation *op) {
    auto isInLaunch = [](Operation *inner) {
      return inner->getParentOfType<LaunchOp>();
    };
    return isa<LaunchOp>(op) || isInLaunch(op) ||
           (isa<arith::ConstantOp>(op) &&
            llvm::any_of(op->getUsers(), isInLaunch));
  });
  for (tensor::EmptyOp empty : collectOps<tensor::EmptyOp>(function)) {
    IRRewriter rewriter(empty);
    rewriter.replaceOpWithNewOp<bufferization::AllocTensorOp>(
        empty, empty.getType(), empty.getDynamicSizes());
  }
  bufferization::BufferizationState state;
  return bufferization::runOneShotBufferize(function, options, state);
}

namespace {
class BufferizePass : public tiles::impl::TileBufferizeBase<BufferizePass> {
public:
  void runOnOperation() override {
    for (auto function : llvm::to_vector(getOperation().getOps<func::FuncOp>()))
      if (isTensorFunction(function) && failed(convert(function)))
        return signalPassFailure();
  }

private:
  LogicalResult convert(func::FuncOp function);
  LogicalResult deallocate(func::FuncOp function);
};
} // namespace

/// Upstream's pass takes time quadratic in the number of buffers, so it gets
/// only functions whose buffers pass through control flow.
LogicalResult BufferizePass::deallocate(func::FuncOp function) {
  bool isYielded =
      function
          .walk([](RegionBranchTerminatorOpInterface op) {
            return WalkResult(failure(llvm::any_of(op->getOperandTypes(),
                                                   llvm::IsaPred<MemRefType>)));
          })
          .wasInterrupted();
  if (!isYielded) {
    for (memref::AllocOp alloc : collectOps<memref::AllocOp>(function)) {
      OpBuilder builder(alloc->getBlock()->getTerminator());
      if (llvm::none_of(alloc->getUsers(), llvm::IsaPred<memref::DeallocOp>))
        memref::DeallocOp::create(builder, alloc.getLoc(), alloc);
    }
    return success();
  }
  OpPassManager own(func::FuncOp::getOperationName());
  own.addPass(createCanonicalizerPass());
  own.addPass(bufferization::createOwnershipBasedBufferDeallocationPass());
  own.addPass(createCanonicalizerPass());
  own.addPass(bufferization::createBufferDeallocationSimplificationPass());
  // This one may add a helper to the module.
  OpPassManager whole(ModuleOp::getOperationName());
  whole.addPass(bufferization::createLowerDeallocationsPass());
  OpPassManager after(func::FuncOp::getOperationName());
  after.addPass(createCanonicalizerPass());
  return failure(failed(runPipeline(own, function)) ||
                 failed(runPipeline(whole, getOperation())) ||
                 failed(runPipeline(after, function)));
}

LogicalResult BufferizePass::convert(func::FuncOp function) {
  if (failed(checkSignature(function)))
    return failure();
  for (func::CallOp call : collectOps<func::CallOp>(function))
    if (hasTensor(call.getOperandTypes()) || hasTensor(call.getResultTypes()))
      return emitError(call.getLoc(),
                       "a call on tensors must be inlined, so its "
                       "callee needs a body and no recursion");
  for (auto expand : collectOps<tensor::ExpandShapeOp>(function))
    if (failed(settleOutputShape(expand)))
      return failure();
  convertSignature(function);
  if (!containsOp<LaunchOp>(function))
    normalize(function);
  function->setAttr(TileDialect::kRelaxedAttr, UnitAttr::get(&getContext()));
  return failure(failed(bufferizeBody(function)) ||
                 failed(deallocate(function)));
}
