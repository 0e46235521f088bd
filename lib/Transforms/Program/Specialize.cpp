//===- Specialize.cpp - Giving the parameters their values ----------------===//

#include "Parameters.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILESPECIALIZE
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

static FailureOr<TypedAttr> evaluate(ConstantOp op,
                                     const Parameters &parameters) {
  Type element = getElementTypeOrSelf(op.getType());
  Builder builder(op);
  if (auto real = dyn_cast<FloatAttr>(op.getValue()))
    return TypedAttr(builder.getFloatAttr(element, real.getValueAsDouble()));
  std::optional<int64_t> value = parameters.evaluate(
      op.getLoc(), cast<ShapeAttr>(op.getValue()).getExtents()[0]);
  if (!value)
    return failure();
  if (isa<FloatType>(element))
    return TypedAttr(
        builder.getFloatAttr(element, static_cast<double>(*value)));
  unsigned bits = element.isIndex() ? 64 : element.getIntOrFloatBitWidth();
  if (!llvm::isIntN(bits, *value) && !llvm::isUIntN(bits, *value))
    return emitError(op.getLoc()) << *value << " does not fit in " << element;
  return TypedAttr(
      builder.getIntegerAttr(element, APInt(64, *value).sextOrTrunc(bits)));
}

/// Moves the constants among a list's values into its literals.
static SmallVector<int64_t> foldList(ArrayRef<int64_t> literals,
                                     MutableOperandRange values) {
  SmallVector<int64_t> folded(literals);
  unsigned next = 0;
  for (int64_t &literal : folded) {
    if (ShapedType::isStatic(literal))
      continue;
    literal = getConstantIntValue(values[next].get()).value_or(literal);
    if (ShapedType::isStatic(literal))
      values.erase(next);
    else
      ++next;
  }
  return folded;
}

/// Lets the verifiers see the parameters in an op's lists.
static void foldLists(Operation *op) {
  TypeSwitch<Operation *>(op)
      .Case([](LaunchOp launch) {
        launch.setStaticSteps(
            foldList(launch.getStaticSteps(), launch.getStepsMutable()));
      })
      .Case<PipelineOp, SplitOp>([](auto loop) {
        loop.setStaticRange(
            foldList(loop.getStaticRange(), loop.getRangeMutable()));
      })
      .Case([](SliceOp slice) {
        slice.setStaticOffsets(
            foldList(slice.getStaticOffsets(), slice.getOffsetsMutable()));
      })
      .Case([](tensor::ExtractSliceOp slice) {
        slice.setStaticOffsets(
            foldList(slice.getStaticOffsets(), slice.getOffsetsMutable()));
        slice.setStaticSizes(
            foldList(slice.getStaticSizes(), slice.getSizesMutable()));
      });
}

/// Drops the operands that give extents which `type` now has.
static LogicalResult dropSizes(Operation *op, MutableOperandRange sizes,
                               Type type) {
  unsigned next = 0;
  for (auto [before, after] :
       llvm::zip(cast<ShapedType>(op->getResultTypes()[0]).getShape(),
                 cast<ShapedType>(type).getShape())) {
    if (ShapedType::isStatic(before))
      continue;
    if (ShapedType::isDynamic(after))
      ++next;
    else if (getConstantIntValue(sizes[next].get()) == after)
      sizes.erase(next);
    else
      return op->emitOpError()
             << "needs a size of " << after << ", as its type has";
  }
  return success();
}

/// A view's type must show each stride that has become static, and no
/// #tile.shape can name one. Users that need the type as it was written get a
/// cast.
static void refineView(Operation *op) {
  auto written = cast<MemRefType>(op->getResultTypes()[0]);
  MemRefType source = cast<MemRefType>(op->getOperand(0).getType()), exact;
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (failed(source.getStridesAndOffset(strides, offset)))
    return;
  if (auto transpose = dyn_cast<memref::TransposeOp>(op)) {
    exact = MemRefType::Builder(written).setLayout(StridedLayoutAttr::get(
        op->getContext(), offset,
        applyPermutationMap<int64_t>(transpose.getPermutation(), strides)));
  } else {
    auto view = cast<memref::SubViewOp>(op);
    if (written.getRank() != source.getRank())
      return;
    exact = MemRefType::Builder(written).setLayout(
        memref::SubViewOp::inferResultType(source, view.getStaticOffsets(),
                                           view.getStaticSizes(),
                                           view.getStaticStrides())
            .getLayout());
  }
  if (exact.canonicalizeStridedLayout() ==
          written.canonicalizeStridedLayout() ||
      !memref::CastOp::areCastCompatible(exact, written))
    return;
  Value view = op->getResult(0);
  view.setType(exact);
  Emitter e(op);
  e.setInsertionPointAfter(op);
  auto vague = memref::CastOp::create(e, written, view);
  view.replaceUsesWithIf(vague, [&](OpOperand &use) {
    return use.getOwner() != vague &&
           !isa<WindowOpInterface, memref::DimOp, memref::LoadOp,
                memref::TransposeOp, memref::SubViewOp>(use.getOwner());
  });
  if (vague->use_empty())
    vague.erase();
}

namespace {
class Specializer {
public:
  Specializer(ModuleOp module, const Parameters &parameters)
      : module(module), parameters(parameters) {}

  LogicalResult run();

private:
  LogicalResult specialize(Operation *op, const Parameters &scope);
  LogicalResult specialize(Block &block, const Parameters &scope);
  LogicalResult instantiate(CallOp call);
  void fold(Operation *op);

  ModuleOp module;
  const Parameters &parameters;
  /// The functions of `tile.call`s, as they were written.
  DenseMap<StringAttr, OwningOpRef<Operation *>> templates;
  llvm::SetVector<StringAttr> callers;
  /// The constants that follow from parameters.
  DenseSet<Value> derived;
};
} // namespace

/// Integers that follow from parameters alone become constants too.
void Specializer::fold(Operation *op) {
  if (!isa_and_present<arith::ArithDialect>(op->getDialect()) ||
      op->getNumResults() != 1 ||
      !(op->getResultTypes()[0].isIntOrIndex() || isa<arith::SelectOp>(op)))
    return;
  OpBuilder builder(op);
  SmallVector<Value> results;
  if (failed(builder.tryFold(op, results)) || results.empty())
    return;
  if (matchPattern(results[0], m_Constant()))
    derived.insert(results[0]);
  op->replaceAllUsesWith(results);
  op->erase();
}

LogicalResult Specializer::instantiate(CallOp call) {
  StringAttr name = call.getCalleeAttr().getAttr();
  if (!callers.insert(name))
    return call.emitOpError(
        "is recursive, so it cannot be replaced by its body");
  OwningOpRef<FunctionOpInterface> copy =
      cast<FunctionOpInterface>(templates[name].get()->clone());
  Parameters scope = parameters;
  SmallVector<Type> formal(copy->getArgumentTypes());
  llvm::append_range(formal, copy->getResultTypes());
  SmallVector<Type> actual(call.getOperandTypes());
  llvm::append_range(actual, call.getResultTypes());
  for (auto [generic, type] : llvm::zip(formal, actual))
    scope.bind(generic, type);
  for (auto [generic, type] : llvm::zip(formal, actual)) {
    Type wanted = scope.resolve(call.getLoc(), generic);
    if (!wanted)
      return failure();
    if (wanted != type) {
      InFlightDiagnostic error = call.emitOpError()
                                 << "has " << type << " where its function has "
                                 << wanted;
      error.attachNote(copy->getLoc()) << "declared here";
      return error;
    }
  }

  Block &body = copy->front();
  for (auto [argument, input] :
       llvm::zip(body.getArguments(), call.getInputs()))
    argument.replaceAllUsesWith(input);
  body.walk([&](Operation *op) {
    op->setLoc(CallSiteLoc::get(op->getLoc(), call.getLoc()));
  });
  if (failed(specialize(body, scope)))
    return failure();
  call.replaceAllUsesWith(body.getTerminator()->getOperands());
  body.getTerminator()->erase();
  call->getBlock()->getOperations().splice(call->getIterator(),
                                           body.getOperations());
  call.erase();
  callers.pop_back();
  return success();
}

LogicalResult Specializer::specialize(Block &block, const Parameters &scope) {
  for (Operation &op : llvm::make_early_inc_range(block))
    if (failed(specialize(&op, scope)))
      return failure();
  return success();
}

LogicalResult Specializer::specialize(Operation *op, const Parameters &scope) {
  for (Value result : op->getResults()) {
    Type type = scope.resolve(op->getLoc(), result.getType());
    if (!type ||
        failed(TypeSwitch<Operation *, LogicalResult>(op)
                   .Case<tensor::SplatOp, tensor::EmptyOp, memref::AllocOp>(
                       [&](auto maker) {
                         return dropSizes(op, maker.getDynamicSizesMutable(),
                                          type);
                       })
                   .Default(success())))
      return failure();
    result.setType(type);
  }
  if (isa<memref::TransposeOp, memref::SubViewOp>(op))
    refineView(op);
  if (auto call = dyn_cast<CallOp>(op))
    return instantiate(call);
  if (auto constant = dyn_cast<ConstantOp>(op)) {
    std::optional<TypedAttr> value = evaluate(constant, scope);
    if (!value || failed(constant.verify()))
      return failure();
    if (auto tile = dyn_cast<ShapedType>(constant.getType()))
      value = DenseElementsAttr::get(tile, *value);
    Emitter e(op);
    Value result = arith::ConstantOp::create(e, *value);
    derived.insert(result);
    constant.replaceAllUsesWith(result);
    op->erase();
    return success();
  }
  // A type parameter may leave nothing to convert.
  if (isa<arith::TruncFOp, arith::ExtFOp, arith::TruncIOp, arith::ExtSIOp,
          arith::ExtUIOp>(op) &&
      op->getOperandTypes() == op->getResultTypes()) {
    op->replaceAllUsesWith(op->getOperands());
    op->erase();
    return success();
  }
  // Upstream's canonicalisation puts these round a concatenation, and drops the
  // #tile.shape.
  if (auto cast = dyn_cast<tensor::CastOp>(op);
      cast && cast.getSource().getType().hasStaticShape() &&
      (cast.getType() == cast.getSource().getType() ||
       llvm::all_of(op->getUsers(), llvm::IsaPred<tensor::ConcatOp>))) {
    cast.replaceAllUsesWith(cast.getSource());
    op->erase();
    return success();
  }
  if (auto concat = dyn_cast<tensor::ConcatOp>(op);
      concat && !concat.getType().hasStaticShape() &&
      llvm::all_of(op->getOperandTypes(), [](Type type) {
        return mlir::cast<ShapedType>(type).hasStaticShape();
      }))
    concat.getResult().setType(tensor::ConcatOp::inferResultType(
        concat.getDimAttr().getInt(), concat.getOperandTypes()));
  if (auto function = dyn_cast<FunctionOpInterface>(op)) {
    Type type = scope.resolve(op->getLoc(), function.getFunctionType());
    if (!type)
      return failure();
    function.setFunctionTypeAttr(TypeAttr::get(type));
  }

  // The side of a branch that is not taken need not make sense.
  if (auto branch = dyn_cast<scf::IfOp>(op);
      branch && derived.contains(branch.getCondition())) {
    bool isTaken = !isZeroInteger(branch.getCondition());
    if (Block *side = isTaken ? branch.thenBlock() : branch.elseBlock()) {
      if (failed(specialize(*side, scope)))
        return failure();
      op->replaceAllUsesWith(side->getTerminator()->getOperands());
      side->getTerminator()->erase();
      op->getBlock()->getOperations().splice(op->getIterator(),
                                             side->getOperations());
    }
    op->erase();
    return success();
  }
  for (Region &region : op->getRegions()) {
    for (Block &block : region) {
      for (BlockArgument argument : block.getArguments()) {
        Type type = scope.resolve(op->getLoc(), argument.getType());
        if (!type)
          return failure();
        argument.setType(type);
      }
      if (failed(specialize(block, scope)))
        return failure();
    }
  }
  if (llvm::any_of(op->getOperands(),
                   [&](Value operand) { return derived.contains(operand); })) {
    foldLists(op);
    fold(op);
  }
  return success();
}

static bool isGeneric(Operation *root) {
  return root
      ->walk([](Operation *op) {
        auto function = dyn_cast<FunctionOpInterface>(op);
        return WalkResult(failure(
            isa<ParamOp, ConstantOp, CallOp>(op) ||
            llvm::any_of(op->getResultTypes(), getNamedExtents) ||
            (function &&
             (llvm::any_of(function.getArgumentTypes(), getNamedExtents) ||
              llvm::any_of(function.getResultTypes(), getNamedExtents)))));
      })
      .wasInterrupted();
}

LogicalResult Specializer::run() {
  DenseSet<StringAttr> named;
  module.walk([&](Operation *op) {
    if (auto call = dyn_cast<CallOp>(op)) {
      auto [entry, isNew] =
          templates.try_emplace(call.getCalleeAttr().getAttr());
      if (isNew)
        entry->second = module.lookupSymbol(entry->first)->clone();
      return;
    }
    op->getAttrDictionary().walk(
        [&](FlatSymbolRefAttr name) { named.insert(name.getAttr()); });
  });
  for (Operation &op : llvm::make_early_inc_range(module.getOps())) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    bool isOnlyTemplate =
        function && function.isPrivate() &&
        !named.contains(function.getNameAttr()) &&
        (templates.contains(function.getNameAttr()) || isGeneric(&op));
    if (isa<ParamOp>(op) || isOnlyTemplate)
      op.erase();
    else if (!isa<ModuleOp>(op) && failed(specialize(&op, parameters)))
      return failure();
  }
  module.walk([&](arith::ConstantOp constant) {
    if (constant.use_empty() && derived.contains(constant))
      constant.erase();
  });
  return success();
}

/// Puts `stages` on every pipeline, or another attribute on every launch.
static LogicalResult setSchedule(ModuleOp module, StringRef name,
                                 StringRef text) {
  MLIRContext *context = module.getContext();
  auto refuse = [&] {
    return emitError(module.getLoc())
           << "cannot set 'tile." << name << "' to '" << text << "': ";
  };
  if (name != "stages" &&
      (!llvm::is_contained(LaunchOp::getAttributeNames(), name) ||
       !llvm::is_contained(KernelOp::getAttributeNames(), name)))
    return refuse() << "it is neither 'stages' nor an attribute of a launch";
  Attribute value;
  {
    ScopedDiagnosticHandler quiet(context, [](Diagnostic &) {});
    value = parseAttribute(text, context);
  }
  if (!value)
    return refuse() << "that is no number, flag or list";
  NamedAttrList attributes;
  attributes.set(name, value);
  bool isSet = false;
  for (Operation *op : collectOps<Operation *>(module)) {
    if (name == "stages" ? !isa<PipelineOp>(op) : !isa<LaunchOp>(op))
      continue;
    if (failed(op->getName().verifyInherentAttrs(attributes, refuse)))
      return failure();
    op->setAttr(name, value);
    isSet = true;
  }
  if (!isSet)
    return refuse() << "the program has no op that takes it";
  return success();
}

static LogicalResult specialize(ModuleOp module,
                                ArrayRef<std::string> defines) {
  Parameters parameters(module);
  SmallVector<std::pair<StringRef, StringRef>> schedule;
  for (StringRef define : defines) {
    auto [name, text] = define.split('=');
    if (name.empty() || text.empty())
      return emitError(module.getLoc())
             << "cannot read '" << define << "'; write NAME=VALUE";
    if (name.consume_front(kSchedulePrefix))
      schedule.emplace_back(name, text);
    else if (failed(parameters.define(name, text)))
      return failure();
  }
  bool changes = isGeneric(module);
  if (changes && failed(Specializer(module, parameters).run()))
    return failure();
  for (auto [name, text] : schedule)
    if (failed(setSchedule(module, name, text)))
      return failure();
  return changes || !schedule.empty() ? verify(module) : success();
}

namespace {
struct SpecializePass : tiles::impl::TileSpecializeBase<SpecializePass> {
  using Base::Base;

  void runOnOperation() override {
    WalkResult result =
        getOperation()->walk([&](ModuleOp module) -> WalkResult {
          return specialize(module, module == getOperation()
                                        ? ArrayRef<std::string>(*defines)
                                        : ArrayRef<std::string>());
        });
    if (result.wasInterrupted())
      signalPassFailure();
  }
};
} // namespace
