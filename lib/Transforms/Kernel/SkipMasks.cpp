//===- SkipMasks.cpp - Masking only the tiles that a mask cuts ------------===//

#include "TileDialect/Analysis/IndexFacts.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILESKIPMASKS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

using Predicate = arith::CmpIPredicate;

namespace {
/// Each element of a tile is `first` plus something from 0 to `width`, in the
/// wrapping arithmetic of its type.
struct Span {
  Value first;
  uint64_t width;
};
} // namespace

static std::optional<Span> findSpan(Emitter &e, Value tile) {
  Operation *op = tile.getDefiningOp();
  Type element = getElementTypeOrSelf(tile);
  APInt constant;
  if (matchPattern(tile, m_ConstantInt(&constant)))
    return Span{
        arith::ConstantOp::create(e, e.getIntegerAttr(element, constant)), 0};
  if (auto splat = dyn_cast<tensor::SplatOp>(op))
    return Span{splat.getInput(), 0};
  if (auto iota = dyn_cast<IotaOp>(op))
    return Span{
        e.constant(element, 0),
        static_cast<uint64_t>(iota.getType().getDimSize(iota.getDim())) - 1};
  if (auto broadcast = dyn_cast<BroadcastOp>(op))
    return findSpan(e, broadcast.getSource());
  if (!isa<arith::AddIOp, arith::SubIOp>(op))
    return std::nullopt;
  std::optional<Span> a = findSpan(e, op->getOperand(0)),
                      b = findSpan(e, op->getOperand(1));
  if (!a || !b)
    return std::nullopt;
  return Span{
      isa<arith::AddIOp>(op)
          ? e.add(a->first, b->first)
          : e.sub(a->first, e.add(b->first, static_cast<int64_t>(b->width))),
      a->width + b->width};
}

/// A scalar that is true only if `predicate` holds for every element, or null.
static Value holdsThroughout(Emitter &e, Predicate predicate, Value lhs,
                             Value rhs) {
  Type element = getElementTypeOrSelf(lhs);
  if (predicate == Predicate::eq || predicate == Predicate::ne ||
      !(element.isIndex() || element.getIntOrFloatBitWidth() >= 32))
    return nullptr;
  bool isSigned = llvm::is_contained(
      {Predicate::slt, Predicate::sle, Predicate::sgt, Predicate::sge},
      predicate);
  bool isLess = llvm::is_contained(
      {Predicate::slt, Predicate::sle, Predicate::ult, Predicate::ule},
      predicate);
  Value holds = e.i1(true);
  SmallVector<Value, 2> nearest;
  for (Value tile : {lhs, rhs}) {
    std::optional<Span> span = findSpan(e, tile);
    if (!span || span->width > INT32_MAX)
      return nullptr;
    Value last = e.add(span->first, static_cast<int64_t>(span->width));
    // A span that wraps round has its least and greatest elements inside it.
    holds = e.both(e.createOrFold<arith::CmpIOp>(isSigned ? Predicate::sle
                                                          : Predicate::ule,
                                                 span->first, last),
                   holds);
    nearest.push_back(isLess == nearest.empty() ? last : span->first);
  }
  return e.both(
      e.createOrFold<arith::CmpIOp>(predicate, nearest[0], nearest[1]), holds);
}

/// A scalar that is true only if all of `mask` is `value`, or null.
static Value isAll(Emitter &e, Value mask, bool value) {
  Operation *op = mask.getDefiningOp();
  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    return holdsThroughout(e,
                           value
                               ? compare.getPredicate()
                               : arith::invertPredicate(compare.getPredicate()),
                           compare.getLhs(), compare.getRhs());
  if (auto broadcast = dyn_cast<BroadcastOp>(op))
    return isAll(e, broadcast.getSource(), value);
  if (!isa<arith::AndIOp, arith::OrIOp>(op))
    return nullptr;
  Value a = isAll(e, op->getOperand(0), value),
        b = isAll(e, op->getOperand(1), value);
  if (!a || !b)
    return nullptr;
  return isa<arith::AndIOp>(op) == value ? e.both(a, b) : e.either(a, b);
}

static void skipMask(arith::SelectOp select) {
  Value mask = select.getCondition();
  if (!isa<LoopLikeOpInterface>(select->getParentOp()) ||
      !isa<TensorType>(mask.getType()) || !isCheap(mask))
    return;
  bool keepsTrue = isCheap(select.getFalseValue());
  Value kept = keepsTrue ? select.getTrueValue() : select.getFalseValue();
  // What is in a gemm's registers anyway takes no more for a branch on its way.
  if (!(keepsTrue || isCheap(select.getTrueValue())) ||
      !followsFrom(kept, llvm::IsaPred<GemmOp>))
    return;
  // A mask that is the same in all trips of all points is there to cut them
  // all.
  if (llvm::none_of(
          llvm::concat<BlockArgument>(
              select->getBlock()->getArguments(),
              select->getParentOfType<GridOp>().getBody()->getArguments()),
          [&](Value moving) { return dependsOn(mask, moving); }))
    return;
  Emitter e(select);
  Value isWhole = isAll(e, mask, keepsTrue);
  if (!isWhole)
    return;
  auto branch = scf::IfOp::create(e, select.getType(), isWhole,
                                  /*withElseRegion=*/true);
  select.replaceAllUsesWith(branch.getResult(0));
  select->moveBefore(branch.elseBlock(), branch.elseBlock()->end());
  e.setInsertionPointAfter(select);
  scf::YieldOp::create(e, select.getResult());
  e.setInsertionPointToEnd(branch.thenBlock());
  scf::YieldOp::create(e, kept);
  explain(select, Topic::Schedules,
          "this mask is skipped in the trips in which it hides nothing");
}

static LogicalResult skipMasks(KernelOp kernel) {
  llvm::for_each(collectOps<arith::SelectOp>(kernel), skipMask);
  eraseDeadOps(kernel);
  return success();
}

namespace {
struct SkipMasksPass : tiles::impl::TileSkipMasksBase<SkipMasksPass> {
  void runOnOperation() override {
    if (failed(transformKernels(getOperation(), Form::Sequential, skipMasks)))
      signalPassFailure();
  }
};
} // namespace
