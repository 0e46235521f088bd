//===- IndexFacts.cpp - What is known about a scalar ----------------------===//

#include "TileDialect/Analysis/IndexFacts.h"

#include "TileDialect/IR/ScheduledOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"

#include <numeric>

using namespace mlir;
using namespace mlir::tiles;

/// How far the questions below follow operands. Each step can branch, so this
/// bounds their cost.
static constexpr int kMaxDepth = 8;

std::optional<Induction> tiles::getInduction(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument)
    return std::nullopt;
  Operation *owner = argument.getOwner()->getParentOp();
  unsigned index = argument.getArgNumber();
  if (auto grid = dyn_cast<GridOp>(owner))
    return Induction{Builder(owner).getIndexAttr(0),
                     grid.getMixedBounds()[index], grid.getMixedSteps()[index]};
  if (auto launch = dyn_cast<LaunchOp>(owner))
    return Induction{Builder(owner).getIndexAttr(0),
                     launch.getMixedBounds()[index],
                     launch.getMixedSteps()[index]};
  auto loop = dyn_cast<LoopLikeOpInterface>(owner);
  if (!loop || loop.getSingleInductionVar() != value ||
      !loop.getSingleLowerBound() || !loop.getSingleUpperBound() ||
      !loop.getSingleStep())
    return std::nullopt;
  return Induction{*loop.getSingleLowerBound(), *loop.getSingleUpperBound(),
                   *loop.getSingleStep()};
}

/// The split of whose part `value` is a bound, or null.
static SplitOp getSplit(Value value) {
  auto split = dyn_cast<SplitOp>(value.getParentBlock()->getParentOp());
  return split && isa<BlockArgument>(value) &&
                 value.getParentBlock() == split.getBody()
             ? split
             : nullptr;
}

static int64_t findDivisor(OpFoldResult mixed, int depth) {
  if (std::optional<int64_t> constant = getConstantIntValue(mixed))
    return std::gcd(*constant % kMaxKnownDivisor, kMaxKnownDivisor);
  auto value = cast<Value>(mixed);
  if (depth == kMaxDepth)
    return 1;
  auto of = [&](OpFoldResult operand) {
    return findDivisor(operand, depth + 1);
  };
  if (std::optional<Induction> induction = getInduction(value))
    return std::min(of(induction->lower), of(induction->step));
  Operation *op = value.getDefiningOp();
  if (!op) {
    SplitOp split = getSplit(value);
    if (!split)
      return 1;
    SmallVector<OpFoldResult> range = split.getMixedRange();
    bool isEnd = value == split.getBody()->getArgument(1);
    return std::min({of(range[0]), of(range[isEnd]), of(range[2])});
  }
  if (isa<arith::MulIOp>(op))
    return std::min(kMaxKnownDivisor,
                    of(op->getOperand(0)) * of(op->getOperand(1)));
  if (isa<arith::ShLIOp>(op)) {
    int64_t shift = getConstantIntValue(op->getOperand(1)).value_or(0);
    return std::min(kMaxKnownDivisor, of(op->getOperand(0))
                                          << std::clamp<int64_t>(shift, 0, 16));
  }
  if (isa<arith::ShRSIOp>(op))
    if (std::optional<int64_t> shift = getConstantIntValue(op->getOperand(1)))
      return std::max<int64_t>(
          of(op->getOperand(0)) >> std::clamp<int64_t>(*shift, 0, 16), 1);
  if (isa<arith::AndIOp>(op))
    return std::max(of(op->getOperand(0)), of(op->getOperand(1)));
  if (isa<arith::AddIOp, arith::SubIOp, arith::MinSIOp, arith::MaxSIOp,
          arith::MinUIOp, arith::MaxUIOp, arith::RemSIOp, arith::RemUIOp,
          arith::SelectOp>(op)) {
    OperandRange pair = op->getOperands().take_back(2);
    return std::min(of(pair[0]), of(pair[1]));
  }
  if (isa<arith::IndexCastOp, arith::IndexCastUIOp, arith::ExtSIOp,
          arith::ExtUIOp, arith::TruncIOp>(op))
    return of(op->getOperand(0));
  return 1;
}

int64_t tiles::getKnownDivisor(OpFoldResult value) {
  return findDivisor(value, 0);
}

static ConstantIntRanges findRange(OpFoldResult mixed, int depth) {
  auto value = dyn_cast<Value>(mixed);
  if (!value)
    return ConstantIntRanges::constant(
        cast<IntegerAttr>(cast<Attribute>(mixed)).getValue());
  unsigned width = ConstantIntRanges::getStorageBitwidth(value.getType());
  ConstantIntRanges range = ConstantIntRanges::maxRange(width);
  if (depth == kMaxDepth)
    return range;

  std::optional<Induction> induction = getInduction(value);
  if (induction &&
      !value.getParentBlock()->getParentOp()->hasAttr("unsignedCmp")) {
    ConstantIntRanges lower = findRange(induction->lower, depth + 1);
    const APInt &first = lower.smin();
    APInt end = findRange(induction->upper, depth + 1).smax();
    if (end.sle(first))
      return ConstantIntRanges::constant(first);
    APInt last = end - 1;
    std::optional<int64_t> step = getConstantIntValue(induction->step);
    if (step && *step > 0 && lower.getConstantValue())
      last -= (last - first).urem(*step);
    if (step && *step > 0 && *step <= INT32_MAX &&
        isa<GridOp, LaunchOp>(value.getParentBlock()->getParentOp()))
      last = llvm::APIntOps::smin(last, APInt(width, kMaxPoints * *step));
    return ConstantIntRanges::fromSigned(first, last);
  }
  if (value.getDefiningOp<BlockRankOp>())
    return ConstantIntRanges::fromSigned(APInt::getZero(width),
                                         APInt(width, kMaxClusterBlocks - 1));
  if (value.getDefiningOp<memref::DimOp>())
    return ConstantIntRanges::fromSigned(APInt::getZero(width), range.smax());

  auto op = value.getDefiningOp<InferIntRangeInterface>();
  if (!op || !isa<arith::ArithDialect>(op->getDialect()) ||
      !llvm::all_of(op->getOperandTypes(),
                    [](Type type) { return type.isIntOrIndex(); }))
    return range;
  SmallVector<IntegerValueRange> operands;
  for (Value operand : op->getOperands())
    operands.emplace_back(findRange(operand, depth + 1));
  op.inferResultRangesFromOptional(
      operands, [&](Value result, const IntegerValueRange &found) {
        if (result == value && !found.isUninitialized())
          range = found.getValue();
      });
  return range;
}

KnownRange tiles::getKnownRange(OpFoldResult value) {
  ConstantIntRanges range = findRange(value, 0);
  return {range.smin().getSExtValue(), range.smax().getSExtValue()};
}

bool tiles::mayBeHuge(OpFoldResult mixed) {
  constexpr unsigned kModestBits = 48;
  SmallVector<OpFoldResult> pending = {mixed};
  DenseSet<Value> seen;
  while (!pending.empty()) {
    OpFoldResult next = pending.pop_back_val();
    auto value = dyn_cast<Value>(next);
    if (value && !seen.insert(value).second)
      continue;
    if (value && !value.getType().isIntOrIndex())
      return true;
    KnownRange range = getKnownRange(next);
    if (llvm::isInt<kModestBits>(range.min) &&
        llvm::isInt<kModestBits>(range.max))
      continue;
    if (!value)
      return true;
    Operation *op = value.getDefiningOp();
    if (std::optional<Induction> induction = getInduction(value))
      pending.append({induction->lower, induction->upper});
    else if (SplitOp split = getSplit(value))
      pending.append(split.getMixedRange());
    else if (op && op->getNumOperands() && !isa<arith::ShLIOp>(op) &&
             isa<arith::ArithDialect>(op->getDialect()))
      llvm::append_range(pending, op->getOperands());
    else if (!isa_and_nonnull<memref::DimOp>(op))
      return true;
  }
  return false;
}

bool LinearForm::add(const LinearForm &other, int64_t scale) {
  auto accumulate = [&](int64_t &sum, int64_t term) {
    constexpr unsigned kSafeBits = 48;
    int64_t product = 0;
    return !llvm::MulOverflow(term, scale, product) &&
           !llvm::AddOverflow(sum, product, sum) && llvm::isInt<kSafeBits>(sum);
  };
  for (auto [value, coefficient] : other.terms)
    if (!accumulate(terms[value], coefficient))
      return false;
  terms.remove_if([](auto term) { return term.second == 0; });
  return accumulate(constant, other.constant);
}

static LinearForm findForm(OpFoldResult mixed, int depth) {
  LinearForm form;
  if (std::optional<int64_t> constant = getConstantIntValue(mixed)) {
    form.constant = *constant;
    return form;
  }
  auto value = cast<Value>(mixed);
  Operation *op = value.getDefiningOp();
  if (depth < kMaxDepth &&
      isa_and_nonnull<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op)) {
    LinearForm lhs = findForm(op->getOperand(0), depth + 1);
    LinearForm rhs = findForm(op->getOperand(1), depth + 1);
    if (isa<arith::MulIOp>(op)) {
      if (lhs.terms.empty())
        std::swap(lhs, rhs);
      if (rhs.terms.empty() && form.add(lhs, rhs.constant))
        return form;
    } else if (lhs.add(rhs, isa<arith::AddIOp>(op) ? 1 : -1)) {
      return lhs;
    }
  }
  form = LinearForm();
  form.terms[value] = 1;
  return form;
}

LinearForm LinearForm::get(OpFoldResult value) { return findForm(value, 0); }

bool tiles::isDefinedOutside(Value value, Operation *op) {
  return !op->isAncestor(value.getParentRegion()->getParentOp());
}

/// How far `form` moves in each trip of `loop`, if that is a constant.
static std::optional<int64_t> getDrift(const LinearForm &form,
                                       Operation *loop) {
  int64_t drift = 0;
  for (auto [value, coefficient] : form.terms) {
    if (isDefinedOutside(value, loop))
      continue;
    std::optional<Induction> induction = getInduction(value);
    if (!induction || value.getParentBlock()->getParentOp() != loop)
      return std::nullopt;
    std::optional<int64_t> step = getConstantIntValue(induction->step);
    if (!step || !llvm::isInt<32>(*step) || !llvm::isInt<24>(coefficient))
      return std::nullopt;
    drift += coefficient * *step;
  }
  return drift;
}

bool tiles::areDisjoint(const Box &earlier, const Box &later, Operation *loop) {
  for (auto [first, firstExtent, second, secondExtent] : llvm::zip_equal(
           earlier.offsets, earlier.extents, later.offsets, later.extents)) {
    if (!first || !second)
      continue;
    LinearForm form = LinearForm::get(second), gap = form;
    if (!gap.add(LinearForm::get(first), -1) || !gap.terms.empty())
      continue;
    std::optional<int64_t> drift = loop ? getDrift(form, loop) : 0;
    if (!drift)
      continue;
    // Trips further apart only move the boxes further in the same direction.
    int64_t nearest = gap.constant + *drift;
    if ((*drift >= 0 && nearest >= firstExtent) ||
        (*drift <= 0 && nearest <= -secondExtent))
      return true;
  }
  return false;
}

bool tiles::dependsOn(Value value, Value source) {
  llvm::SetVector<Value> seen;
  seen.insert(value);
  for (size_t next = 0; next < seen.size(); ++next) {
    Value current = seen[next];
    // A shared tile may hold anything.
    if (current == source || isa<SharedType>(current.getType()))
      return true;
    if (std::optional<Induction> induction = getInduction(current)) {
      for (OpFoldResult part : {induction->lower, induction->step})
        if (auto operand = dyn_cast<Value>(part))
          seen.insert(operand);
      continue;
    }
    // A region's results and arguments may follow anything inside it.
    Operation *owner = current.getDefiningOp();
    if (!owner)
      owner = current.getParentBlock()->getParentOp();
    if (isDefinedOutside(current, source.getParentBlock()->getParentOp()))
      continue;
    owner->walk([&](Operation *op) { seen.insert_range(op->getOperands()); });
  }
  return false;
}
