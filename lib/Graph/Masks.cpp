//===- Masks.cpp - Scores that indices hide -------------------------------===//
//
// A program may write a mask as a select, a sum or a product, of flags or of
// numbers. So no form is matched. Each comparison of indices is taken to fail,
// and what is left of the score shows whether that hides it.
//
//===----------------------------------------------------------------------===//

#include "Masks.h"

#include "TileDialect/Graph/Chain.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

#include <cmath>

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

/// The magnitude that a modest score is taken not to reach.
constexpr double kModest = 0x1p27;
/// Half of this is still far below every modest score.
constexpr double kDecisive = -4 * kModest;
/// 2 to the minus this is zero in f32.
constexpr double kVanishingExponent = 150;

/// Whether a score is what products make, with no large constant or loaded
/// number in it.
static bool isModest(Expr score) {
  auto isOwn = [](Expr node) {
    return !isa<FloatType>(node->type) || node->isReduction();
  };
  return llvm::all_of(listNodes(score, isOwn), [](Expr node) {
    if (std::optional<double> number = node->getReal())
      return std::abs(*number) <= kModest;
    return node->kind == Kind::Apply && !node->is<arith::BitcastOp>();
  });
}

static Expr simplifyNode(ExprPool &pool, Expr node) {
  if (node->is<arith::AddFOp, arith::SubFOp>() &&
      node->operands[1]->getReal() == 0.0)
    return node->operands[0];
  if (node->is<arith::AddFOp>() && node->operands[0]->getReal() == 0.0)
    return node->operands[1];
  return pool.foldConstants(node);
}

Expr graph::simplifyRelaxed(ExprPool &pool, Expr value) {
  return Rewriter(pool,
                  [&](Expr, Expr node) { return simplifyNode(pool, node); })
      .rewrite(value);
}

/// What is left of `value` where no guard is negative.
static Expr assume(ExprPool &pool, Expr value, ArrayRef<Index> guards) {
  return Rewriter(pool,
                  [&](Expr, Expr node) {
                    if (node->kind != Kind::Holds)
                      return simplifyNode(pool, node);
                    for (const Index &guard : guards) {
                      if ((node->indices[0] - guard).isNonNegative())
                        return pool.getInteger(node->type, 1);
                      if ((-1 - node->indices[0] - guard).isNonNegative())
                        return pool.getZero(node->type);
                    }
                    return node;
                  })
      .rewrite(value);
}

/// Whether a single thread can work it out, with no gather.
static bool takesScalarLoads(Expr value) {
  return !contains(value, [](Expr node) {
    return node->isReduction() ||
           (node->kind == Kind::Load &&
            !(node->access.isWindow() && node->access.guards.empty()));
  });
}

static Expr exposeGuard(ExprPool &pool, Expr compare, Expr key,
                        ArrayRef<Expr> rows) {
  // Clamped to this, a number compares as before, and cannot overflow a sum.
  constexpr int64_t kFar = int64_t{1} << 40;
  using arith::CmpIPredicate;
  auto predicate =
      static_cast<CmpIPredicate>(cast<DictionaryAttr>(compare->attribute)
                                     .getAs<IntegerAttr>("predicate")
                                     .getInt());
  bool isLess =
      llvm::is_contained({CmpIPredicate::slt, CmpIPredicate::sle}, predicate);
  if (!isLess &&
      !llvm::is_contained({CmpIPredicate::sgt, CmpIPredicate::sge}, predicate))
    return compare;
  SmallVector<Index, 2> sides;
  Type type = pool.getBuilder().getIndexType();
  for (Expr operand : compare->operands) {
    std::optional<Index> index = pool.matchIndex(operand);
    if (index && index->isLinear() && index->getCoefficient(key) == 1) {
      sides.push_back(*index);
      continue;
    }
    if (operand->dependsOn(unite(rows, key)) || !takesScalarLoads(operand))
      return compare;
    Expr number = operand->type == type
                      ? operand
                      : pool.apply<arith::IndexCastOp>(type, operand);
    number = pool.apply<arith::MinSIOp>(type, {number, pool.getValue(kFar)});
    number = pool.apply<arith::MaxSIOp>(type, {number, pool.getValue(-kFar)});
    sides.push_back(pool.getIndex(number));
  }
  return pool.holds(
      (sides[0] - sides[1]) * (isLess ? -1 : 1) -
      llvm::is_contained({CmpIPredicate::slt, CmpIPredicate::sgt}, predicate));
}

Expr graph::exposeGuards(ExprPool &pool, Expr value, Expr key,
                         ArrayRef<Expr> rows) {
  return Rewriter(pool,
                  [&](Expr, Expr node) {
                    return node->is<arith::CmpIOp>() && node->dependsOn(key)
                               ? exposeGuard(pool, node, key, rows)
                               : node;
                  })
      .rewrite(value);
}

/// Each comparison in `roots` that bounds the key on one side, and its
/// opposite.
static SmallVector<Index> listCandidates(ArrayRef<Expr> roots, Expr key) {
  SmallVector<Index> guards;
  for (Expr node : listNodes(roots)) {
    if (node->kind != Kind::Holds)
      continue;
    const Index &guard = node->indices[0];
    Index step = guard.getCoefficient(key);
    if ((step == 1 || step == -1) &&
        !llvm::is_contained((guard - step * Index::of(key)).getLoops(), key))
      for (const Index &side : {guard, -1 - guard})
        if (!llvm::is_contained(guards, side))
          guards.push_back(side);
  }
  return guards;
}

/// The most that a score can be.
static double getCeiling(Expr score) {
  if (std::optional<double> number = score->getReal())
    return std::isnan(*number) ? HUGE_VAL : *number;
  ArrayRef<Expr> operands = score->operands;
  if (score->is<arith::ExtFOp>())
    return getCeiling(operands[0]);
  if (score->is<arith::SelectOp>())
    return std::max(getCeiling(operands[1]), getCeiling(operands[2]));
  if (score->is<arith::AddFOp>()) {
    double first = getCeiling(operands[0]), second = getCeiling(operands[1]);
    // A bias is taken to be no more than a modest score is.
    return std::min(first, second) < -kModest
               ? std::min(first, second) +
                     std::min(std::max(first, second), kModest)
               : HUGE_VAL;
  }
  if (score->is<arith::MulFOp>() && operands[1]->getReal() > 0.0)
    return getCeiling(operands[0]) * *operands[1]->getReal();
  return HUGE_VAL;
}

/// The constant that a hidden score is, or null.
static Expr getFill(Expr score) {
  if (score->getReal())
    return score;
  ArrayRef<Expr> operands = score->operands;
  if (score->is<arith::SelectOp>())
    return getFill(operands[1]) == getFill(operands[2]) ? getFill(operands[1])
                                                        : nullptr;
  if (score->is<arith::AddFOp>())
    for (auto [fill, rest] :
         {std::pair(operands[0], operands[1]), {operands[1], operands[0]}})
      if (getCeiling(fill) <= -kAbsorbing && isModest(rest))
        return getFill(fill);
  return nullptr;
}

/// Whether some key passes all the guards, whatever the other loops are.
static bool leavesSomeKey(ArrayRef<Index> given, Expr key) {
  SmallVector<Index> guards(given);
  guards.append({Index::of(key), key->getExtent() - 1 - Index::of(key)});
  for (auto [first, lower] : llvm::enumerate(guards))
    for (auto [second, upper] : llvm::enumerate(guards))
      if (lower.getCoefficient(key) == 1 && upper.getCoefficient(key) == -1 &&
          std::min(first, second) < given.size() &&
          !(lower + upper).isNonNegative())
        return false;
  return true;
}

static Scaled peelScale(ExprPool &pool, Expr score) {
  ArrayRef<Expr> operands = score->operands;
  auto scale = [&](Expr core, double factor) -> Scaled {
    Scaled result = peelScale(pool, core);
    result.scale *= factor;
    return result.scale >= kLeastScale && result.scale <= kMostScale
               ? result
               : Scaled{score};
  };
  if (score->is<arith::MulFOp, arith::DivFOp>())
    if (std::optional<double> factor = operands[1]->getReal(); factor > 0.0)
      return scale(operands[0],
                   score->is<arith::MulFOp>() ? *factor : 1 / *factor);
  if (score->is<arith::MulFOp>() && operands[0]->getReal() > 0.0)
    return scale(operands[1], *operands[0]->getReal());
  if (score->is<arith::SelectOp>()) {
    for (size_t open : {1, 2}) {
      if (operands[3 - open]->getReal() != -HUGE_VAL)
        continue;
      SmallVector<Expr> changed(operands);
      Scaled inner = peelScale(pool, operands[open]);
      changed[open] = inner.core;
      return {pool.reapply(score, changed), inner.scale};
    }
  }
  return {score};
}

Scaled graph::normalizeScore(ExprPool &pool, Expr score, Expr key) {
  Scaled outer = peelScale(pool, score);
  SmallVector<Index> guards;
  SmallVector<Expr> fills;
  double ceiling = -HUGE_VAL;
  for (const Index &guard : listCandidates(outer.core, key)) {
    Expr hidden = assume(pool, outer.core, -1 - guard);
    if (getCeiling(hidden) * outer.scale > kHidden)
      continue;
    guards.push_back(guard);
    fills.push_back(getFill(hidden));
    ceiling = std::max(ceiling, getCeiling(hidden));
  }
  if (guards.empty())
    return outer;
  Expr open = assume(pool, outer.core, guards), seen = pool.holds(guards);
  if (ceiling == -HUGE_VAL ||
      (ceiling < kDecisive && leavesSomeKey(guards, key) && isModest(open))) {
    Scaled inner = peelScale(pool, open);
    return {pool.select(seen, inner.core, pool.getFloat(open->type, -HUGE_VAL)),
            inner.scale * outer.scale};
  }
  if (fills.front() && llvm::all_equal(fills))
    outer.core = pool.select(seen, open, fills.front());
  return outer;
}

/// Whether a term adds nothing to a sum, if its other factors are finite.
static bool vanishes(Expr term) {
  if (term->is<arith::MulFOp>())
    return llvm::any_of(term->operands, vanishes);
  if (term->is<arith::ExtFOp, arith::TruncFOp, arith::NegFOp, arith::DivFOp>())
    return vanishes(term->operands[0]);
  return term->getReal() == 0.0;
}

KeyRange graph::findKeyRange(ExprPool &pool, const Chain &chain) {
  KeyRange range;
  Expr score = chain.peak ? chain.peak->operands[0] : nullptr;
  double rate = score ? *chain.peak->operands[1]->getReal() : 0;
  for (const Index &guard : listCandidates(chain.running, chain.key)) {
    Index step = guard.getCoefficient(chain.row);
    if (!step.getConstant() ||
        llvm::is_contained((guard - step * Index::of(chain.row)).getLoops(),
                           chain.row))
      continue;
    auto hide = [&](Expr value) { return assume(pool, value, -1 - guard); };
    double ceiling = score ? getCeiling(hide(score)) : HUGE_VAL;
    if (score && ceiling * rate > kHidden)
      continue;
    auto isUntouched = [&](Expr reduction) {
      Expr term = reduction->operands[0];
      if (reduction->hasName<arith::AddFOp>())
        return chain.isWeighted(reduction) || vanishes(hide(term));
      return term == score &&
             reduction->hasName<arith::MaximumFOp, arith::MaxNumFOp>();
    };
    if (!llvm::all_of(chain.running, isUntouched))
      continue;
    range.guards.push_back(guard);
    if (score)
      range.ceiling = std::max(range.ceiling, ceiling);
  }
  if (range.ceiling == -HUGE_VAL)
    return range;
  Rewriter withoutProducts(pool);
  for (const Chain::Inner &inner : chain.inners)
    withoutProducts.map(inner.sum, pool.getZero(inner.sum->type));
  Expr probe = assume(pool, withoutProducts.rewrite(score), range.guards);
  if (takesScalarLoads(probe) && !probe->dependsOn(chain.row))
    range.probe = probe;
  if (!range.probe || range.ceiling >= kDecisive)
    range.leastPeak = range.ceiling + kVanishingExponent / rate;
  return range;
}
