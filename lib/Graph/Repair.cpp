//===- Repair.cpp - Reductions that need the results of others ------------===//
//
// A sum whose terms need another reduction along the same keys cannot start
// until that one is done. It can if each term is a product of what moves with
// the key and what needs that result, since the latter then leaves the sum.
//
// An exponential of a sum is such a product. But its moving part alone could
// overflow, so with p the peak of x:
//
//     Σ u · exp(x + r)  =  exp(p + r) · Σ u · exp(x - p)
//
// That holds for any p. So a pass over the keys may raise p as it goes, if it
// scales its sums down to match.
//
//===----------------------------------------------------------------------===//

#include "Repair.h"

#include "Masks.h"
#include "TileDialect/Graph/Chain.h"
#include "TileDialect/Graph/Contraction.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <cmath>

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;
using arith::CmpFPredicate;

namespace {
/// The factors of a product. Null stands for one that is left out.
struct Parts {
  /// It needs no result of a reduction along the keys, but for the peak.
  Expr moving = nullptr;
  /// It is the same for all keys.
  Expr still = nullptr;
  /// Likewise, and the product is zero wherever this is true.
  Expr isZero = nullptr;
  /// It moves, and the product is zero wherever it is false, even if `still` is
  /// no number.
  Expr isKept = nullptr;
};

class Repairer {
public:
  Repairer(ExprPool &pool, Expr key, Expr values, bool isRounded)
      : pool(pool), key(key), values(values), isRounded(isRounded),
        single(pool.getBuilder().getF32Type()) {}

  std::string run(Nest &nest);

private:
  bool runsAlongKeys(Expr node) const {
    return node->isReduction() && llvm::is_contained(node->bound, key);
  }
  bool waits(Expr value) const {
    return contains(value, [&](Expr node) { return runsAlongKeys(node); });
  }
  template <typename OpT>
  Expr join(Expr first, Expr second) {
    return first && second ? pool.apply<OpT>(first->type, {first, second})
           : first         ? first
                           : second;
  }
  Expr compare(CmpFPredicate predicate, Expr left, Expr right) {
    return pool.compare(
        pool.getBuilder().getAttr<arith::CmpFPredicateAttr>(predicate), left,
        right);
  }
  Expr scale(Expr value, double factor);
  std::optional<Parts> takeWhole(Expr value);
  bool findMovingTerms(Expr sum, double factor, SmallVectorImpl<Scaled> &terms);
  std::optional<Parts> splitExponential(Expr power);
  std::optional<Parts> splitProduct(Expr term);
  double getMagnitude(Expr value);
  bool fitsHalf(Expr term, Expr still);
  Expr repairSum(Expr sum);
  Expr repairMaximum(Expr maximum);
  Expr repairTest(Expr reduction);
  Expr repair(Expr reduction);
  Expr keepNaNs(Expr maximum);

  ExprPool &pool;
  Expr key, values;
  bool isRounded;
  Type single;
  Expr peak = nullptr;
  StringRef obstacle =
      "a reduction between the products cannot be taken a part at a time";
};
} // namespace

Expr Repairer::scale(Expr value, double factor) {
  if (factor == 1)
    return value;
  return join<arith::MulFOp>(value, pool.getFloat(single, factor));
}

/// Succeeds if `value` is all of one part.
std::optional<Parts> Repairer::takeWhole(Expr value) {
  if (value->type.getIntOrFloatBitWidth() > single.getIntOrFloatBitWidth())
    return std::nullopt;
  if (!waits(value))
    return Parts{pool.convert(value, single)};
  if (!value->dependsOn(key))
    return Parts{nullptr, pool.convert(value, single)};
  return std::nullopt;
}

/// Whether a conversion only rounds as a wider value need not.
static bool isTransparent(Expr node) {
  return node->is<arith::ExtFOp, arith::TruncFOp>() && !node->type.isFloat(8);
}

/// Lists the parts of a sum that move with the key, each with its factor. Fails
/// if one of them waits.
bool Repairer::findMovingTerms(Expr sum, double factor,
                               SmallVectorImpl<Scaled> &terms) {
  if (!sum->dependsOn(key))
    return true;
  if (!waits(sum)) {
    terms.push_back({sum, factor});
    return !sum->type.isF64();
  }
  ArrayRef<Expr> operands = sum->operands;
  if (isTransparent(sum) || sum->is<arith::NegFOp>())
    return findMovingTerms(operands[0], isTransparent(sum) ? factor : -factor,
                           terms);
  if (sum->is<arith::MulFOp, arith::DivFOp>())
    if (std::optional<double> by = operands[1]->getReal())
      return findMovingTerms(
          operands[0], sum->is<arith::MulFOp>() ? factor * *by : factor / *by,
          terms);
  if (sum->is<arith::MulFOp>() && operands[0]->getReal())
    return findMovingTerms(operands[1], factor * *operands[0]->getReal(),
                           terms);
  return sum->is<arith::AddFOp, arith::SubFOp>() &&
         findMovingTerms(operands[0], factor, terms) &&
         findMovingTerms(operands[1],
                         sum->is<arith::AddFOp>() ? factor : -factor, terms);
}

/// What stays is the program's own exponential, taken at the peak. So where a
/// score like -3e38 cancels there, it cancels here.
std::optional<Parts> Repairer::splitExponential(Expr power) {
  SmallVector<Scaled, 2> terms;
  if (!findMovingTerms(power->operands[0], 1, terms))
    return std::nullopt;
  auto [first, slope] = terms.front();
  Rewriter atPeak(pool);
  Expr moving = pool.convert(first, single);
  for (auto [term, factor] : llvm::drop_begin(terms)) {
    moving = join<arith::AddFOp>(
        moving, scale(pool.convert(term, single), factor / slope));
    atPeak.map(term, pool.getZero(term->type));
  }
  auto [score, factor] = normalizeScore(pool, moving, key);
  double rate =
      factor * slope * (power->is<math::ExpOp>() ? llvm::numbers::log2e : 1);
  Expr own = pool.getPeak(key, score, pool.getFloat(single, rate));
  auto isFirst = [&, first = first](const Scaled &term) {
    return contains(first, [&](Expr node) { return node == term.core; });
  };
  if (!(slope >= kLeastScale && slope <= kMostScale) || (peak && peak != own) ||
      llvm::any_of(llvm::drop_begin(terms), isFirst))
    return std::nullopt;
  peak = own;
  // The reductions in it still run over all the keys.
  for (Expr node : listNodes(power))
    if (runsAlongKeys(node))
      atPeak.map(node, node);
  atPeak.map(first, pool.convert(scale(peak, factor), first->type));
  return Parts{pool.getWeight(peak),
               pool.convert(atPeak.rewrite(power), single)};
}

std::optional<Parts> Repairer::splitProduct(Expr term) {
  if (std::optional<Parts> whole = takeWhole(term))
    return whole;
  if (term->is<math::ExpOp, math::Exp2Op>())
    return splitExponential(term);
  ArrayRef<Expr> operands = term->operands;
  if (term->is<arith::SelectOp>()) {
    Expr condition = operands[0];
    bool keepsTrue = operands[2]->getReal() == 0.0;
    std::optional<Parts> parts = splitProduct(operands[keepsTrue ? 1 : 2]);
    if (!parts || operands[keepsTrue ? 2 : 1]->getReal() != 0.0 ||
        (waits(condition) && condition->dependsOn(key)))
      return std::nullopt;
    Expr opposite = join<arith::XOrIOp>(condition, pool.holds({}));
    if (condition->dependsOn(key))
      parts->isKept =
          join<arith::AndIOp>(parts->isKept, keepsTrue ? condition : opposite);
    else
      parts->isZero =
          join<arith::OrIOp>(parts->isZero, keepsTrue ? opposite : condition);
    return parts;
  }
  if (!isTransparent(term) &&
      !term->is<arith::NegFOp, arith::MulFOp, arith::DivFOp>())
    return std::nullopt;
  std::optional<Parts> first = splitProduct(operands[0]);
  if (!first || isTransparent(term))
    return first;
  std::optional<Parts> second;
  if (term->is<arith::NegFOp>())
    second = Parts{nullptr, pool.getFloat(single, -1)};
  else if (term->is<arith::MulFOp>())
    second = splitProduct(operands[1]);
  else if ((second = takeWhole(operands[1])))
    for (Expr *part : {&second->moving, &second->still})
      if (*part)
        *part = pool.apply<arith::DivFOp>(single,
                                          {pool.getFloat(single, 1), *part});
  // With the weight twice in it, a sum would have to be scaled twice.
  if (!second || (first->moving && second->moving && waits(first->moving) &&
                  waits(second->moving)))
    return std::nullopt;
  return Parts{join<arith::MulFOp>(first->moving, second->moving),
               join<arith::MulFOp>(first->still, second->still),
               join<arith::OrIOp>(first->isZero, second->isZero),
               join<arith::AndIOp>(first->isKept, second->isKept)};
}

/// The most that `value` can be in magnitude, with a weight counted as 1.
double Repairer::getMagnitude(Expr value) {
  ArrayRef<Expr> operands = value->operands;
  if (std::optional<double> number = value->getReal())
    return std::abs(*number);
  if ((peak && value == pool.getWeight(peak)) ||
      (value->is<arith::UIToFPOp>() && operands[0]->type.isInteger(1)))
    return 1;
  if (isTransparent(value))
    return getMagnitude(operands[0]);
  if (value->is<arith::SelectOp>())
    return std::max(getMagnitude(operands[1]), getMagnitude(operands[2]));
  if (value->is<arith::MulFOp>())
    return getMagnitude(operands[0]) * getMagnitude(operands[1]);
  return HUGE_VAL;
}

/// Whether f16 has the range for `term`, which `still` is to scale. If a mask
/// may take the largest weight out of a divisor too, all that count may be
/// tiny.
bool Repairer::fitsHalf(Expr term, Expr still) {
  Expr weight = peak ? pool.getWeight(peak) : nullptr;
  auto sumsOthers = [&](Expr node) {
    return runsAlongKeys(node) && node->hasName<arith::AddFOp>() &&
           node->operands[0] != weight;
  };
  constexpr double kLargestHalf = 65504;
  return term == weight ||
         (getMagnitude(term) * std::exp2(kPeakSlack) <= kLargestHalf &&
          !(still && contains(still, sumsOthers)));
}

Expr Repairer::repairSum(Expr sum) {
  Expr term = sum->operands[0];
  bool isOuter =
      term->is<arith::MulFOp>() && skipWidening(term->operands[1]) == values;
  std::optional<Parts> parts = splitProduct(isOuter ? term->operands[0] : term);
  if (!parts || !parts->moving || sum->type != single)
    return nullptr;
  Expr zero = pool.getZero(single), isZero = parts->isZero;
  term = parts->moving;
  if (parts->isKept) {
    term = pool.select(parts->isKept, term, zero);
    Expr count =
        pool.reduce(*sum->name, key,
                    pool.select(parts->isKept, pool.getFloat(single, 1), zero));
    isZero =
        join<arith::OrIOp>(isZero, compare(CmpFPredicate::OEQ, count, zero));
  }
  if (isOuter) {
    if (values->type.isF16() && (parts->still || !isRounded) &&
        !fitsHalf(term, parts->still)) {
      obstacle = "f16 may lack the range for the weights before they are "
                 "normalised";
      return nullptr;
    }
    term = join<arith::MulFOp>(
        pool.convert(pool.convert(term, values->type), single),
        pool.convert(values, single));
  }
  Expr total =
      join<arith::MulFOp>(pool.reduce(*sum->name, key, term), parts->still);
  // A sum of no terms is zero too.
  if (parts->still)
    total = pool.select(pool.holds(key->getExtent() - 1), total, zero);
  return isZero ? pool.select(isZero, zero, total) : total;
}

Expr Repairer::repairMaximum(Expr maximum) {
  auto [score, factor] = normalizeScore(pool, maximum->operands[0], key);
  return scale(pool.reduce(*maximum->name, key, score), factor);
}

/// Whether all scores are -inf, or any is not, follows from their maximum.
Expr Repairer::repairTest(Expr reduction) {
  Expr term = reduction->operands[0], test = term;
  while (test->kind == Kind::Apply && !test->is<arith::CmpFOp>())
    test = *llvm::find_if(test->operands,
                          [&](Expr part) { return part->dependsOn(key); });
  if (!test->is<arith::CmpFOp>() || test->operands[1]->getReal() != -HUGE_VAL)
    return reduction;
  Expr score = skipWidening(test->operands[0]);
  auto getTerm = [&](double number) {
    Rewriter rewriter(pool);
    rewriter.map(score, pool.getFloat(score->type, number));
    return simplifyRelaxed(pool, rewriter.rewrite(term));
  };
  Expr least = getTerm(-HUGE_VAL), other = getTerm(0);
  Expr both = pool.foldConstants(
      pool.apply(*reduction->name, term->type, 0, {least, other}, {}));
  Rewriter untested(pool);
  untested.map(test, pool.holds({}));
  if (both != other || getTerm(NAN) != other ||
      untested.rewrite(term)->dependsOn(key) || score->type.isF64() ||
      reduction->hasName<arith::AddIOp, arith::AddFOp>())
    return reduction;
  Expr most = repairMaximum(pool.reduce(pool.getName<arith::MaximumFOp>(), key,
                                        pool.convert(score, single)));
  return pool.select(
      compare(CmpFPredicate::OEQ, most, pool.getFloat(single, -HUGE_VAL)),
      least, other);
}

/// A tile's maximum skips NaNs, which would cost as much again to find. The sum
/// of the weights has them anyway.
Expr Repairer::keepNaNs(Expr maximum) {
  Expr most =
      pool.reduce(pool.getName<arith::MaxNumFOp>(), key, maximum->operands[0]);
  Expr sum =
      pool.reduce(pool.getName<arith::AddFOp>(), key, pool.getWeight(peak));
  Expr isNaN = join<arith::AndIOp>(
      compare(CmpFPredicate::UNO, sum, sum),
      compare(CmpFPredicate::UNE, most, pool.getFloat(single, HUGE_VAL)));
  return pool.select(isNaN, sum, most);
}

Expr Repairer::repair(Expr reduction) {
  if (reduction->kind != Kind::Reduce || reduction->bound.size() != 1)
    return nullptr;
  Expr term = reduction->operands[0];
  if (reduction->hasName<arith::AddFOp>())
    return repairSum(reduction);
  if (waits(term))
    return nullptr;
  if (reduction->hasName<arith::MaximumFOp, arith::MaxNumFOp>() &&
      reduction->type == single)
    return repairMaximum(reduction);
  return reduction->type.isInteger() && term->dependsOn(key)
             ? repairTest(reduction)
             : reduction;
}

std::string Repairer::run(Nest &nest) {
  bool isPossible = true;
  Nest result = Rewriter(pool, [&](Expr, Expr node) {
                  if (!runsAlongKeys(node) || !isPossible)
                    return node;
                  Expr repaired = repair(node);
                  isPossible = repaired;
                  return repaired ? repaired : node;
                }).rewrite(nest);
  if (!isPossible)
    return obstacle.str();
  nest = Rewriter(pool, [&](Expr, Expr node) {
           return peak && runsAlongKeys(node) &&
                          node->hasName<arith::MaximumFOp>() &&
                          node->operands[0] == peak->operands[0]
                      ? keepNaNs(node)
                      : node;
         }).rewrite(result);
  return "";
}

std::string graph::repairReductions(ExprPool &pool, Nest &nest, Expr key,
                                    Expr values, bool isRounded) {
  return Repairer(pool, key, values, isRounded).run(nest);
}
