//===- LoopSteps.cpp - Loops that always end ------------------------------===//

#include "LoopSteps.h"

#include "TileDialect/IR/HostOps.h"
#include "TileDialect/Transforms/FirstTrip.h"
#include "TileDialect/Transforms/KernelPass.h"

using namespace mlir;
using namespace mlir::tiles;

constexpr StringLiteral kBadStep =
    "the step of a grid or a loop is not positive";

static bool isUnsigned(Operation *loop) {
  auto plain = dyn_cast<scf::ForOp>(loop);
  return plain && plain.getUnsignedCmp();
}

static Value isPositive(Emitter &e, Value step, Operation *loop) {
  return isUnsigned(loop) ? e.below(e.constant(step.getType(), 0), step)
                          : e.ge(step, 1);
}

static void requirePositiveStep(LaunchOp launch, Operation *loop, Value step) {
  if (launch->isProperAncestor(loop)) {
    Emitter host(launch);
    FirstTrip trip(host, launch, loop);
    if (Value first = trip.get(step))
      trip.require(isPositive(host, first, loop), kBadStep);
    if (trip.standsForAll())
      return;
  }
  Emitter e(loop);
  RequireOp::create(e, isPositive(e, step, loop), kBadStep);
}

static bool mayWrap(Operation *loop, Type type, const Induction &range) {
  KnownRange step = getKnownRange(range.step);
  if (step.min < 1)
    return true;
  if (step.max == 1 && isa<scf::ForOp>(loop))
    return false;
  // A loop ends only if both of its bounds are huge, or neither is.
  if (type.isIndex() || type.isInteger(64))
    return mayBeHuge(range.step) ||
           (mayBeHuge(range.lower) && mayBeHuge(range.upper));
  KnownRange upper = getKnownRange(range.upper);
  return (isUnsigned(loop) && upper.min < 0) ||
         upper.max - 1 + step.max > llvm::maxIntN(type.getIntOrFloatBitWidth());
}

static void setTrips(Emitter &e, Operation *loop, Value trips) {
  if (auto pipeline = dyn_cast<PipelineOp>(loop)) {
    pipeline.getRangeMutable().assign(trips);
    pipeline.setStaticRange({0, ShapedType::kDynamic, 1});
    return;
  }
  auto plain = cast<scf::ForOp>(loop);
  plain.setLowerBound(e.index(0));
  plain.setUpperBound(trips);
  plain.setStep(e.index(1));
  plain.setUnsignedCmp(false);
}

static void countTrips(Operation *loop, Value index, const Induction &range) {
  // No loop lives to see so many.
  constexpr int64_t kMaxTrips = int64_t{1} << 47;
  Emitter e(loop);
  Type type = index.getType();
  auto widen = [&](OpFoldResult bound) {
    Value value = e.materialize(bound);
    if (isUnsigned(loop) && !type.isIndex() && !type.isInteger(64))
      value = e.createOrFold<arith::ExtUIOp>(e.getI64Type(), value);
    return e.toIndex(value);
  };
  Value lower = widen(range.lower), upper = widen(range.upper);
  Value step = widen(range.step);
  Value runs =
      e.both(isUnsigned(loop) ? e.below(lower, upper) : e.lt(lower, upper),
             isPositive(e, step, loop));
  Value divisor = e.createOrFold<arith::MaxUIOp>(step, e.index(1));
  Value trips = e.createOrFold<arith::MinUIOp>(
      e.ceilDiv(e.sub(upper, lower), divisor), e.index(kMaxTrips));
  // The flags keep it known that an index is not negative.
  auto flags = getKnownRange(lower).min >= 0 && !isUnsigned(loop)
                   ? arith::IntegerOverflowFlags::nsw
                   : arith::IntegerOverflowFlags::none;
  setTrips(e, loop, e.select(runs, trips, 0));

  auto uses = llvm::to_vector(llvm::make_pointer_range(index.getUses()));
  index.setType(e.getIndexType());
  e.setInsertionPointToStart(index.getParentBlock());
  Value distance = e.createOrFold<arith::MulIOp>(index, step, flags);
  Value position =
      e.convert(e.createOrFold<arith::AddIOp>(distance, lower, flags), type);
  for (OpOperand *use : uses)
    use->set(position);
}

void tiles::guardSteps(LaunchOp launch) {
  for (Value step : launch.getSteps())
    if (getKnownRange(step).min < 1)
      requirePositiveStep(launch, launch, step);
  for (SplitOp split : collectOps<SplitOp>(launch)) {
    SmallVector<OpFoldResult> range = split.getMixedRange();
    for (OpFoldResult count : llvm::drop_begin(range, 2))
      if (getKnownRange(count).min < 1)
        requirePositiveStep(launch, split, Emitter(split).materialize(count));
  }
  SmallVector<Value> indices;
  launch.walk([&](Operation *op) {
    if (isa<scf::ForOp, PipelineOp>(op))
      indices.push_back(op->getRegion(0).getArgument(0));
  });
  for (Operation *op = launch; (op = op->getParentOfType<scf::ForOp>());)
    indices.push_back(cast<scf::ForOp>(op).getInductionVar());
  // Inner loops come first, so each sees those around it as they were written.
  for (Value index : indices) {
    Operation *loop = index.getParentBlock()->getParentOp();
    std::optional<Induction> range = getInduction(index);
    if (!range || !mayWrap(loop, index.getType(), *range))
      continue;
    if (getKnownRange(range->step).min < 1)
      requirePositiveStep(launch, loop, Emitter(loop).materialize(range->step));
    countTrips(loop, index, *range);
  }
}
