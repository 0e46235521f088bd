//===- Numbers.cpp - The freedom that tensor programs have ----------------===//
//
// A value that is compared, or rounded to a whole number, is left as the
// program has it, with all that it is computed from in its launch: there, the
// last bit can decide the whole result.
//
//===----------------------------------------------------------------------===//

#include "Masks.h"
#include "TileDialect/Graph/Graph.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <cmath>

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;
using arith::FastMathFlags;

constexpr StringLiteral kFlagsName = "fastmath";

static bool isNarrow(Type type) { return type.isFloat(16) || type.isFloat(8); }

static bool hasSteps(Expr op) {
  return op->is<arith::CmpFOp, arith::FPToSIOp, arith::FPToUIOp,
                arith::BitcastOp, arith::RemFOp, math::CeilOp, math::FloorOp,
                math::RoundOp, math::RoundEvenOp, math::TruncOp>();
}

/// Whether it may be a mask's fill, beside which a score is lost in 16 bits
/// but not in f32.
static bool mayBeFill(Expr value) {
  return !contains(value, std::mem_fn(&Node::isReduction)) &&
         contains(value, [&](Expr node) {
           double size = std::abs(node->getReal().value_or(0));
           return (size >= -kHidden && size < kAbsorbing) ||
                  (node->kind == Kind::Load && isa<FloatType>(node->type));
         });
}

namespace {
/// What a value's users need of it, from the least to the most.
enum class Need : uint8_t {
  /// They end in 16 bits or fewer.
  Narrow,
  Full,
  /// The very bits that the program gives.
  Exact
};

class Relaxer {
public:
  explicit Relaxer(ExprPool &pool)
      : pool(pool), single(pool.getBuilder().getF32Type()) {}

  /// Nests must come from the last to the first.
  void relax(Nest &nest, bool becomesChain = false);
  void needFully(const Buffer *buffer) { stored[buffer] = Need::Full; }

private:
  void findNeeds(const Nest &nest);
  Expr relax(Expr original, Expr node);
  Expr widen(Expr value);
  Expr computeWidely(Expr op, FastMathFlags flags);
  Expr raise(Expr power);
  Expr approximateErf(Expr x);
  Attribute addFlags(Attribute attributes, FastMathFlags flags);
  template <typename OpT>
  Expr apply(ArrayRef<Expr> operands, FastMathFlags flags) {
    return pool.apply<OpT>(operands[0]->type, operands, addFlags({}, flags));
  }

  ExprPool &pool;
  Type single;
  bool isChain = false, hasScores = false;
  DenseMap<Expr, Need> needs;
  DenseMap<Expr, int> users;
  /// What the loads of the nests so far need of each temporary.
  DenseMap<const Buffer *, Need> stored;
};
} // namespace

void Relaxer::findNeeds(const Nest &nest) {
  needs.clear();
  users.clear();
  auto demand = [&](Expr value, Need need) {
    if (need == Need::Full && isNarrow(value->type))
      need = Need::Narrow;
    needs[value] = std::max(needs[value], need);
    ++users[value];
  };
  for (const Store &store : nest.stores)
    demand(store.value, store.access.buffer->isTemporary()
                            ? stored.lookup(store.access.buffer)
                            : Need::Full);
  SmallVector<Expr> nodes = nest.getNodes();
  for (Expr node : llvm::reverse(nodes)) {
    Need need = hasSteps(node) ? Need::Exact : needs[node];
    if (node->kind == Kind::Load) {
      Need &known = stored[node->access.buffer];
      known = std::max(known, std::min(need, Need::Full));
    }
    // The order of a sum has changed its last bits anyway.
    if (node->kind == Kind::Reduce && node->hasName<arith::AddFOp>())
      need = std::min(need, Need::Full);
    // Only the condition of a select leads to a comparison.
    for (Expr child : node->children)
      demand(child, isa<FloatType>(child->type) ? need : Need::Narrow);
  }
}

Attribute Relaxer::addFlags(Attribute attributes, FastMathFlags flags) {
  NamedAttrList list(cast_if_present<DictionaryAttr>(attributes));
  if (auto old =
          cast_if_present<arith::FastMathFlagsAttr>(list.get(kFlagsName)))
    flags = flags | old.getValue();
  MLIRContext *context = single.getContext();
  list.set(kFlagsName, arith::FastMathFlagsAttr::get(context, flags));
  return list.getDictionary(context);
}

/// A 16-bit value in f32, from before it was rounded if that is at hand.
Expr Relaxer::widen(Expr value) {
  if (!value->type.isFloat(16))
    return value;
  if (value->is<arith::TruncFOp>() && value->operands[0]->type == single &&
      !cast<DictionaryAttr>(value->attribute).contains("roundingmode"))
    return value->operands[0];
  return pool.convert(value, single);
}

/// The tanh of an odd polynomial, whose relative error is 6e-5 beside that of
/// the approximate tanh.
Expr Relaxer::approximateErf(Expr x) {
  constexpr double kCoefficients[] = {-0.0016151, 0.1036408, 1.1283139};
  // Here erf rounds to 1 in f32, and the polynomial has not yet turned.
  constexpr double kLargestSquare = 25;
  constexpr auto kContract = FastMathFlags::contract;
  Expr square = apply<arith::MinNumFOp>(
      {apply<arith::MulFOp>({x, x}, {}), pool.getFloat(single, kLargestSquare)},
      {});
  Expr sum = nullptr;
  for (double coefficient : kCoefficients) {
    Expr term = pool.getFloat(single, coefficient);
    sum = sum ? apply<arith::AddFOp>(
                    {apply<arith::MulFOp>({sum, square}, kContract), term},
                    kContract)
              : term;
  }
  return apply<math::TanhOp>(apply<arith::MulFOp>({sum, x}, {}),
                             FastMathFlags::afn);
}

/// A small whole power, by multiplying.
Expr Relaxer::raise(Expr power) {
  constexpr int kMaxExponent = 4;
  Expr base = power->operands[0], exponent = power->operands[1];
  for (int count = 1; count <= kMaxExponent; ++count) {
    if (exponent != (power->is<math::PowFOp>()
                         ? pool.getFloat(exponent->type, count)
                         : pool.getInteger(exponent->type, count)))
      continue;
    Expr product = base;
    while (--count > 0)
      product = apply<arith::MulFOp>({product, base}, {});
    return product;
  }
  return power;
}

Expr Relaxer::computeWidely(Expr op, FastMathFlags flags) {
  bool isHalf = op->type.isFloat(16);
  auto operands = llvm::map_to_vector(
      op->operands, [&](Expr operand) { return widen(operand); });
  // The approximate tanh has 11 bits, so it serves only ops that have no more.
  if (isHalf && op->is<math::ErfOp>())
    return approximateErf(operands[0]);
  if (isHalf && op->is<math::TanhOp>())
    flags = FastMathFlags::afn;
  Expr wide =
      pool.apply(*op->name, isHalf ? single : op->type, 0, operands,
                 flags == FastMathFlags::none ? op->attribute
                                              : addFlags(op->attribute, flags));
  return wide->is<math::PowFOp, math::FPowIOp>() ? raise(wide) : wide;
}

Expr Relaxer::relax(Expr original, Expr node) {
  Need need = needs.lookup(original);
  if (node->kind != Kind::Apply || !isa<FloatType>(node->type) ||
      node->type.isFloat(8) || node->resultTypes || need == Need::Exact ||
      hasSteps(node) || node->name != original->name)
    return node;
  auto isExact = [&](Expr operand) {
    return needs.lookup(operand) == Need::Exact;
  };
  // Both sides of a comparison see the same number.
  if (llvm::any_of(original->operands, isExact))
    return node;
  // This rounding decides the weights of a row that is wholly masked.
  if (hasScores && node->type.isFloat(16) &&
      node->is<arith::AddFOp, arith::SubFOp>() &&
      llvm::any_of(original->operands, mayBeFill))
    return node;
  if (node->is<arith::ExtFOp>())
    return pool.convert(widen(node->operands[0]), node->type);

  FastMathFlags flags = FastMathFlags::none;
  // With a second user, `a * b - max(a * b)` could come out above zero. So
  // could a chain's scaled peak, less its scaled maximum.
  if (node->is<arith::AddFOp, arith::SubFOp>() ||
      (node->is<arith::MulFOp>() && users.lookup(original) == 1 && !isChain))
    flags = FastMathFlags::contract;
  else if (need == Need::Narrow && node->is<arith::DivFOp>())
    flags = FastMathFlags::afn | FastMathFlags::arcp;
  else if (need == Need::Narrow &&
           node->is<math::ExpOp, math::Exp2Op, math::LogOp, math::Log2Op,
                    math::Log10Op, math::RsqrtOp, math::SqrtOp>())
    flags = FastMathFlags::afn;
  else if (!isa<math::MathDialect>(node->name->getDialect()) &&
           !node->is<arith::MulFOp, arith::DivFOp>() &&
           !(node->is<arith::NegFOp, arith::MaximumFOp, arith::MinimumFOp,
                      arith::SelectOp>() &&
             llvm::any_of(node->operands,
                          std::mem_fn(&Node::is<arith::TruncFOp>))))
    return node;
  return pool.convert(computeWidely(node, flags), node->type);
}

void Relaxer::relax(Nest &nest, bool becomesChain) {
  findNeeds(nest);
  isChain = nest.isChain;
  hasScores = isChain || becomesChain;
  Rewriter rewriter(
      pool, [&](Expr original, Expr node) { return relax(original, node); });
  if (nest.isGemm || nest.isChain)
    for (Expr sum : nest.getReductions())
      rewriter.map(sum, sum);
  nest = rewriter.rewrite(nest);
}

void graph::relaxNumbers(Graph &graph) {
  Relaxer relaxer(graph.pool);
  for (Nest &nest : llvm::reverse(graph.nests))
    relaxer.relax(nest);
}

void graph::relaxNumbers(ExprPool &pool, Nest &nest) {
  Relaxer relaxer(pool);
  for (const Store &store : nest.stores)
    relaxer.needFully(store.access.buffer);
  relaxer.relax(nest, /*becomesChain=*/true);
}
