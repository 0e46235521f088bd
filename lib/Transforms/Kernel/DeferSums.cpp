//===- DeferSums.cpp - Crossing threads once for a running sum ------------===//

#include "TileDialect/Planning/Layouts.h"
#include "TileDialect/Planning/SplitPlan.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "mlir/IR/Matchers.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEDEFERSUMS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

namespace {
/// One link from a carried value to its yield.
struct Link {
  Operation *op;
  /// The operand that is not the running sum: a scale or a reduction.
  OpOperand *other;
};
} // namespace

static std::optional<SmallVector<Link>> matchChain(Value sum,
                                                   OpOperand &yielded) {
  SmallVector<Link> steps;
  while (sum.hasOneUse() && &*sum.use_begin() != &yielded) {
    OpOperand &use = *sum.use_begin();
    Operation *op = use.getOwner();
    if (!isa<arith::AddFOp, arith::MulFOp>(op) ||
        op->getBlock() != yielded.getOwner()->getBlock() ||
        !bitEnumContainsAll(cast<arith::ArithFastMathInterface>(op)
                                .getFastMathFlagsAttr()
                                .getValue(),
                            arith::FastMathFlags::reassoc))
      return std::nullopt;
    steps.push_back({op, &op->getOpOperand(1 - use.getOperandNumber())});
    sum = op->getResult(0);
  }
  return sum.hasOneUse() ? std::optional(steps) : std::nullopt;
}

/// The type of what each thread can reduce by itself.
static RankedTensorType getPartialType(ReduceOp reduce) {
  RankedTensorType type = reduce.getSource().getType();
  SmallVector<int64_t> shape(type.getShape());
  ThreadLayout layout = getThreadLayout(type);
  SmallVector<ThreadDigit> digits(layout.getDigits());
  int64_t &lanes = shape[reduce.getDim()] = 1;
  for (ThreadDigit &digit : digits) {
    if (digit.dim == static_cast<int64_t>(reduce.getDim())) {
      digit.stride = lanes;
      lanes *= digit.size;
    }
  }
  return withLayout(type.clone(shape), ThreadLayout(digits));
}

static void deferSum(LoopLikeOpInterface loop, unsigned index) {
  OpOperand &init = loop.getInitsMutable()[index];
  BlockArgument carried = loop.getRegionIterArgs()[index];
  OpOperand *yielded = loop.getTiedLoopYieldedValue(carried), *idle = nullptr;
  // A sum that one warpgroup keeps comes out of its branch.
  Value next = yielded->get();
  if (Operation *op = next.getDefiningOp();
      op && isSoloBranch(op) && next.hasOneUse()) {
    unsigned number = cast<OpResult>(next).getResultNumber();
    yielded = &cast<scf::IfOp>(op).thenYield()->getOpOperand(number);
    idle = &cast<scf::IfOp>(op).elseYield()->getOpOperand(number);
  }
  std::optional<SmallVector<Link>> steps = matchChain(carried, *yielded);
  if (!steps || !matchPattern(init.get(), m_AnyZeroFloat()))
    return;
  ReduceOp first;
  for (auto [op, other] : *steps) {
    if (isa<arith::MulFOp>(op))
      continue;
    auto reduce = other->get().getDefiningOp<ReduceOp>();
    if (!reduce || reduce.getKind() != ReduceKind::Add ||
        !reduce->hasOneUse() || reduce->getBlock() != op->getBlock() ||
        (first && (first.getDim() != reduce.getDim() ||
                   getPartialType(first) != getPartialType(reduce))))
      return;
    first = reduce;
  }
  if (!first)
    return;

  RankedTensorType type = getPartialType(first);
  Emitter e(loop);
  init.set(arith::ConstantOp::create(
      e, DenseElementsAttr::get(
             type, cast<SplatElementsAttr>(
                       init.get().getDefiningOp<arith::ConstantOp>().getValue())
                       .getSplatValue<Attribute>())));
  carried.setType(type);
  if (idle) {
    idle->set(init.get());
    next.setType(type);
  }
  for (auto [op, other] : *steps) {
    e.setInsertionPoint(op);
    if (isa<arith::MulFOp>(op))
      other->set(BroadcastOp::create(e, type, other->get(), first.getDim()));
    else
      other->set(PartialReduceOp::create(
          e, type, ReduceKind::Add,
          other->get().getDefiningOp<ReduceOp>().getSource(), first.getDim()));
    op->getResult(0).setType(type);
  }
  Value result = loop->getResult(index);
  e.setInsertionPointAfter(loop);
  auto total = ReduceOp::create(e, result.getType(), ReduceKind::Add, result,
                                first.getDim());
  result.replaceAllUsesExcept(total, total);
  result.setType(type);
  explain(first, Topic::Schedules,
          "this sum crosses threads once, after its loop");
}

static LogicalResult deferSums(KernelOp kernel) {
  if (hasThreadLayouts(kernel) == false)
    return reportMissingPass(kernel, "tile-assign-layouts");
  for (LoopLikeOpInterface loop : collectOps<LoopLikeOpInterface>(kernel))
    for (unsigned index = 0; index < loop->getNumResults(); ++index)
      if (!isa<scf::WhileOp>(loop) &&
          loop.getInits()[index].getDefiningOp<arith::ConstantOp>())
        deferSum(loop, index);
  eraseDeadOps(kernel);
  return success();
}

namespace {
struct DeferSumsPass : tiles::impl::TileDeferSumsBase<DeferSumsPass> {
  void runOnOperation() override {
    if (failed(transformKernels(getOperation(), Form::Sequential, deferSums)))
      signalPassFailure();
  }
};
} // namespace
