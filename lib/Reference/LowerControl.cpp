//===- LowerControl.cpp - Launches, loops and branches --------------------===//

#include "Lowering.h"
#include "mlir/Analysis/TopologicalSortUtils.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::interpreted;

static SmallVector<Type> getScalarTypes(TypeRange types) {
  return llvm::filter_to_vector(types, [](Type type) { return !isTile(type); });
}

LogicalResult Lowering::lowerRegion(Region &source, Region &target) {
  OpBuilder::InsertionGuard guard(builder);
  for (Block &block : source) {
    Block *copy = &target.emplaceBlock();
    scalars.map(&block, copy);
    for (BlockArgument argument : block.getArguments()) {
      if (isTile(argument.getType()))
        return emitError(argument.getLoc(),
                         "the reference takes a tile only "
                         "through the loops and branches of a launch");
      scalars.map(argument,
                  copy->addArgument(argument.getType(), argument.getLoc()));
    }
  }
  if (source.empty())
    return success();
  // In this order, a value is defined before it is used.
  for (Block *block : getBlocksSortedByDominance(source)) {
    builder.setInsertionPointToEnd(scalars.lookup(block));
    if (failed(lowerOps(*block)))
      return failure();
  }
  return success();
}

LogicalResult Lowering::lowerOps(iterator_range<Block::iterator> ops) {
  for (Operation &op : ops)
    if (failed(lowerOp(&op)))
      return failure();
  return success();
}

std::pair<scf::ForOp, Value>
Lowering::emitLoop(OpFoldResult lower, OpFoldResult upper, OpFoldResult step,
                   ValueRange inits, bool isUnsigned) {
  Value begin = getScalar(lower), end = getScalar(upper);
  Value stride = getScalar(step);
  Type type = stride.getType();
  Value zero = arith::ConstantOp::create(builder, builder.getZeroAttr(type));
  Value one = arith::ConstantOp::create(builder, builder.getOneAttr(type));
  auto isLess = [&](Value a, Value b) {
    return arith::CmpIOp::create(builder,
                                 isUnsigned ? arith::CmpIPredicate::ult
                                            : arith::CmpIPredicate::slt,
                                 a, b);
  };
  if (getConstantIntValue(step).value_or(0) <= 0)
    machine.emitCheck(builder, isLess(zero, stride), "a step must be positive");
  Value trips = arith::SelectOp::create(
      builder, isLess(begin, end),
      arith::CeilDivUIOp::create(
          builder, arith::SubIOp::create(builder, end, begin), stride),
      zero);
  auto loop = scf::ForOp::create(builder, zero, trips, one, inits);
  loop.setUnsignedCmp(true);
  builder.setInsertionPointToStart(loop.getBody());
  Value distance =
      arith::MulIOp::create(builder, loop.getInductionVar(), stride);
  return {loop, arith::AddIOp::create(builder, begin, distance)};
}

LogicalResult Lowering::lowerLaunch(LaunchOp op) {
  reference::Footprints *footprints = &machine.getFootprints();
  emit([=] { footprints->clear(); });
  Operation *outermost = nullptr;
  for (auto [point, bound, step] :
       llvm::zip(op.getBody()->getArguments(), op.getMixedBounds(),
                 op.getMixedSteps())) {
    auto [loop, index] = emitLoop(builder.getIndexAttr(0), bound, step);
    scalars.map(point, index);
    outermost = outermost ? outermost : loop.getOperation();
  }
  emit([=] { footprints->startPoint(); });
  if (failed(lowerOps(*op.getBody())))
    return failure();
  if (outermost)
    builder.setInsertionPointAfter(outermost);
  return success();
}

SmallVector<Value> Lowering::pass(ValueRange values, ValueRange targets) {
  SmallVector<Value> others;
  SmallVector<std::pair<Array *, Array *>> copies;
  for (auto [value, target] : llvm::zip(values, targets)) {
    if (!isTile(value.getType())) {
      others.push_back(scalars.lookup(value));
      continue;
    }
    // A loop may yield its own arguments in another order.
    Array *source = getArray(value);
    if (llvm::is_contained(targets, value)) {
      source = &machine.createArray(cast<ShapedType>(value.getType()));
      emitCopy(getArray(value), source);
    }
    copies.emplace_back(source, getArray(target));
  }
  for (auto [source, target] : copies)
    emitCopy(source, target);
  return others;
}

void Lowering::mapScalars(ValueRange from, ValueRange to) {
  scalars.map(llvm::make_filter_range(
                  from, [](Value value) { return !isTile(value.getType()); }),
              to);
}

void Lowering::leaveLoop(Operation *op, Operation *loop, ValueRange carried) {
  builder.setInsertionPointAfter(loop);
  mapScalars(op->getResults(), loop->getResults());
  for (auto [result, argument] : llvm::zip(op->getResults(), carried))
    if (isTile(result.getType()))
      arrays.try_emplace(result, getArray(argument));
}

LogicalResult Lowering::lowerLoop(LoopLikeOpInterface op) {
  // Both kinds of loop have one induction variable and its three bounds.
  // NOLINTBEGIN(bugprone-unchecked-optional-access)
  ValueRange arguments = op.getRegionIterArgs();
  ValueRange inits = op->getOperands().take_back(arguments.size());
  auto original = dyn_cast<scf::ForOp>(*op);
  auto [loop, index] = emitLoop(
      *op.getSingleLowerBound(), *op.getSingleUpperBound(), *op.getSingleStep(),
      pass(inits, arguments), original && original.getUnsignedCmp());
  scalars.map(*op.getSingleInductionVar(), index);
  // NOLINTEND(bugprone-unchecked-optional-access)
  mapScalars(arguments, loop.getRegionIterArgs());
  Block &body = op->getRegion(0).front();
  if (failed(lowerOps(body.without_terminator())))
    return failure();
  SmallVector<Value> yielded =
      pass(body.getTerminator()->getOperands(), arguments);
  if (!yielded.empty())
    scf::YieldOp::create(builder, yielded);
  leaveLoop(op, loop, arguments);
  return success();
}

LogicalResult Lowering::lowerIf(scf::IfOp op) {
  auto branch =
      scf::IfOp::create(builder, getScalarTypes(op.getResultTypes()),
                        scalars.lookup(op.getCondition()),
                        /*addThenBlock=*/false, /*addElseBlock=*/false);
  for (auto [source, target] :
       llvm::zip(op->getRegions(), branch->getRegions())) {
    if (source.empty())
      continue;
    builder.createBlock(&target);
    if (failed(lowerOps(source.front().without_terminator())))
      return failure();
    scf::YieldOp::create(
        builder,
        pass(source.front().getTerminator()->getOperands(), op.getResults()));
  }
  builder.setInsertionPointAfter(branch);
  mapScalars(op.getResults(), branch.getResults());
  return success();
}

FailureOr<SmallVector<Value>> Lowering::lowerBlock(Region &region,
                                                   ValueRange targets) {
  if (failed(lowerOps(region.front().without_terminator())))
    return failure();
  return pass(
      region.front().getTerminator()->getOperands().take_back(targets.size()),
      targets);
}

LogicalResult Lowering::lowerWhile(scf::WhileOp op) {
  auto loop = scf::WhileOp::create(builder, getScalarTypes(op.getResultTypes()),
                                   pass(op.getInits(), op.getBeforeArguments()),
                                   nullptr, nullptr);
  builder.setInsertionPointToStart(loop.getBeforeBody());
  mapScalars(op.getBeforeArguments(), loop.getBeforeArguments());
  std::optional<SmallVector<Value>> passed =
      lowerBlock(op.getBefore(), op.getAfterArguments());
  if (!passed)
    return failure();
  scf::ConditionOp::create(
      builder, scalars.lookup(op.getConditionOp().getCondition()), *passed);
  builder.setInsertionPointToStart(loop.getAfterBody());
  mapScalars(op.getAfterArguments(), loop.getAfterArguments());
  passed = lowerBlock(op.getAfter(), op.getBeforeArguments());
  if (!passed)
    return failure();
  scf::YieldOp::create(builder, *passed);
  leaveLoop(op, loop, op.getAfterArguments());
  return success();
}

LogicalResult Lowering::lowerSplit(SplitOp op) {
  auto range = llvm::map_to_vector(
      op.getMixedRange(), [&](OpFoldResult value) { return getScalar(value); });
  // A step works out each part's bounds, and leaves them here.
  const Array *bounds =
      &machine.createArray(RankedTensorType::get({2}, builder.getI64Type()));
  reference::Footprints *footprints = &machine.getPartFootprints();
  bool isOutermost = !op->getParentOfType<SplitOp>();
  machine.emitStep(builder, range, [=](ArrayRef<int64_t> words) {
    if (isOutermost)
      footprints->clear();
    return words[2] > 0 && words[3] > 0
               ? Error()
               : Error("a split's step and parts must be positive");
  });
  SmallVector<Type> types = getScalarTypes(op.getResultTypes());
  auto zeros = llvm::map_to_vector(types, [&](Type type) -> Value {
    return arith::ConstantOp::create(builder, builder.getZeroAttr(type));
  });
  auto [loop, part] =
      emitLoop(builder.getIndexAttr(0), op.getMixedRange().back(),
               builder.getIndexAttr(1), zeros);
  range.push_back(part);
  machine.emitStep(builder, range, [=](ArrayRef<int64_t> words) {
    if (isOutermost)
      footprints->startPoint();
    reference::findPart({words[0], words[1], words[2], words[3]}, words[4],
                        *bounds);
    return Error();
  });
  for (BlockArgument bound : op.getRegion().getArguments())
    scalars.map(bound, loadElement(*bounds, bound.getType(),
                                   arith::ConstantIntOp::create(
                                       builder, bound.getArgNumber(), 64)));
  ValueRange all = op.getNumResults()
                       ? ValueRange(op.getCombiner().getArguments())
                       : ValueRange();
  ValueRange earlier = all.take_front(op.getNumResults()),
             later = all.drop_front(op.getNumResults());
  std::optional<SmallVector<Value>> own = lowerBlock(op.getRegion(), later);
  if (!own)
    return failure();
  if (op.getNumResults()) {
    mapScalars(later, *own);
    mapScalars(earlier, loop.getRegionIterArgs());
    Value isFirst =
        arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, part,
                              getScalar(builder.getIndexAttr(0)));
    auto branch = scf::IfOp::create(
        builder, types, isFirst, /*addThenBlock=*/true, /*addElseBlock=*/true);
    if (!types.empty())
      scf::YieldOp::create(builder, branch.getResults());
    builder.setInsertionPointToStart(branch.thenBlock());
    scf::YieldOp::create(builder, pass(later, earlier));
    builder.setInsertionPointToStart(branch.elseBlock());
    std::optional<SmallVector<Value>> both =
        lowerBlock(op.getCombiner(), earlier);
    if (!both)
      return failure();
    scf::YieldOp::create(builder, *both);
  }
  leaveLoop(op, loop, earlier);
  return success();
}
