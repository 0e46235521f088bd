//===- Simplify.cpp - Exact identities of elementwise ops -----------------===//
//
// Only those that tell the planner something: which values are indices, which
// conditions are known, and which sums start from nothing. LLVM does the rest.
//
//===----------------------------------------------------------------------===//

#include "TileDialect/Graph/Expr.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/OwningOpRef.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

/// Whether an index is a small multiple of loops and sizes, and so far from
/// overflowing 64 bits that arithmetic on it is that of the integers.
static bool isTame(const Index &index) {
  return llvm::all_of(index.getTerms(), [](const Index::Term &term) {
    return llvm::isInt<32>(term.factor) && term.atoms.size() <= 2 &&
           llvm::all_of(term.atoms, [](Expr atom) {
             return atom->kind == Kind::Loop || atom->isSize ||
                    (atom->kind == Kind::Quotient && isTame(atom->indices[0]));
           });
  });
}

static bool fits(const Index &index, Type type) {
  if (type.isIndex() || type.isInteger(64))
    return true;
  unsigned bits = type.getIntOrFloatBitWidth();
  return (index - llvm::minIntN(bits)).isNonNegative() &&
         (llvm::maxIntN(bits) - index).isNonNegative();
}

std::optional<Index> ExprPool::matchIndex(Expr value) {
  Type type = value->type;
  if (!type.isIntOrIndex() || type.isInteger(1))
    return std::nullopt;
  std::optional<Index> index;
  if (value->kind == Kind::Constant || type.isIndex())
    index = getIndex(value);
  else if (value->is<arith::IndexCastOp>())
    index = getIndex(value->operands[0]);
  return index && isTame(*index) && fits(*index, type) ? index : std::nullopt;
}

Expr ExprPool::simplifyIndexOp(const Node &op) {
  SmallVector<Index> inputs;
  for (Expr operand : op.operands) {
    std::optional<Index> index = matchIndex(operand);
    if (!index)
      return nullptr;
    inputs.push_back(*index);
  }
  const Index &left = inputs.front(), &right = inputs.back();
  bool areNatural = left.isNonNegative() && right.isNonNegative();
  if (op.is<arith::CmpIOp>()) {
    using Predicate = arith::CmpIPredicate;
    auto predicate = static_cast<Predicate>(cast<DictionaryAttr>(op.attribute)
                                                .getAs<IntegerAttr>("predicate")
                                                .getInt());
    auto is = [&](Predicate withSign, Predicate without) {
      return predicate == withSign || (predicate == without && areNatural);
    };
    if (is(Predicate::slt, Predicate::ult))
      return holds(right - left - 1);
    if (is(Predicate::sle, Predicate::ule))
      return holds(right - left);
    if (is(Predicate::sgt, Predicate::ugt))
      return holds(left - right - 1);
    if (is(Predicate::sge, Predicate::uge))
      return holds(left - right);
    return predicate == Predicate::eq ? holds({left - right, right - left})
                                      : nullptr;
  }

  bool divides = areNatural && right.getConstant() > 0;
  std::optional<Index> result;
  if (op.is<arith::AddIOp>())
    result = left + right;
  else if (op.is<arith::SubIOp>())
    result = left - right;
  else if (op.is<arith::MulIOp>())
    result = left * right;
  else if (op.is<arith::DivSIOp, arith::DivUIOp, arith::FloorDivSIOp>() &&
           divides)
    result = floorDiv(left, right);
  else if (op.is<arith::RemSIOp, arith::RemUIOp>() && divides)
    result = mod(left, right);
  else if (op.is<arith::ExtSIOp, arith::TruncIOp>() ||
           (op.is<arith::IndexCastOp>() &&
            (op.type.isIndex() || left.getConstant())))
    result = left;
  else if (op.is<arith::MaxSIOp, arith::MinSIOp>())
    for (const auto &[more, less] : {std::pair(left, right), {right, left}})
      if ((more - less).isNonNegative())
        result = op.is<arith::MaxSIOp>() ? more : less;
  if (!result || !isTame(*result))
    return nullptr;
  if (std::optional<int64_t> constant = result->getConstant())
    return getInteger(op.type, *constant);
  return op.type.isIndex()
             ? getValue(*result)
             : apply<arith::IndexCastOp>(op.type, getValue(*result));
}

/// Whether `value` is a load that gives zero wherever `condition` is false.
static bool isZeroUnless(Expr value, Expr condition) {
  if (condition->is<arith::AndIOp>())
    return isZeroUnless(value, condition->operands[0]) &&
           isZeroUnless(value, condition->operands[1]);
  return condition->kind == Kind::Holds && value->kind == Kind::Load &&
         llvm::is_contained(value->access.guards, condition->indices[0]);
}

/// As `0` and a loop are, if that loop's extent is 1. A front end writes a
/// broadcast of a dynamic size so.
static bool areEqualIf(const Index &first, const Index &second,
                       Expr condition) {
  SmallVector<Index> guards = getImpliedGuards(condition);
  guards.push_back(0);
  auto follows = [&](const Index &gap) {
    return llvm::any_of(guards, [&](const Index &guard) {
      return (gap - guard).isNonNegative();
    });
  };
  return follows(first - second) && follows(second - first);
}

/// Compares each of the two indices that a choice or a magnitude can be. So a
/// bound on a distance becomes two plain ones.
static Expr compareEach(ExprPool &pool, const Node &compare) {
  Expr choice = compare.operands[0], bound = compare.operands[1];
  SmallVector<Expr, 2> parts = choice->operands;
  if (choice->is<math::AbsIOp>()) {
    std::optional<Index> gap = pool.matchIndex(parts[0]);
    if (!gap)
      return nullptr;
    parts = {pool.holds(*gap), parts[0],
             pool.apply<arith::SubIOp>(choice->type,
                                       {pool.getZero(choice->type), parts[0]})};
  } else if (!choice->is<arith::SelectOp>() || parts[0]->kind != Kind::Holds) {
    return nullptr;
  }
  if (!pool.matchIndex(bound) || !pool.matchIndex(parts[1]) ||
      !pool.matchIndex(parts[2]))
    return nullptr;
  auto test = [&](Expr index) {
    return pool.apply(*compare.name, compare.type, 0, {index, bound},
                      compare.attribute);
  };
  return pool.select(parts[0], test(parts[1]), test(parts[2]));
}

static bool isTwo(Expr value) {
  if (auto number = dyn_cast_if_present<FloatAttr>(value->attribute))
    return number.getValueAsDouble() == 2;
  auto number = dyn_cast_if_present<IntegerAttr>(value->attribute);
  return number && number.getValue() == 2;
}

Expr ExprPool::simplify(const Node &op) {
  Expr first = op.operands.front(), last = op.operands.back();
  if (op.is<arith::SelectOp>()) {
    Expr chosen = op.operands[1];
    if (first->kind == Kind::Constant)
      return first->isZero() ? last : chosen;
    if (chosen == last || (last->isZero() && isZeroUnless(chosen, first)))
      return chosen;
    if (op.type.isIndex() &&
        areEqualIf(getIndex(chosen), getIndex(last), first))
      return last;
    if (op.type.isInteger(1) && last->isZero())
      return apply<arith::AndIOp>(op.type, {first, chosen});
    return nullptr;
  }
  if (op.is<arith::CmpIOp>())
    if (Expr each = compareEach(*this, op))
      return each;
  if (op.is<math::FPowIOp, math::PowFOp>() && isTwo(last))
    return apply<arith::MulFOp>(op.type, {first, first});
  if (op.is<arith::ExtFOp>() && first->is<arith::ExtFOp>())
    return convert(first->operands[0], op.type);
  // Conversion to fp8 saturates, unlike APFloat's.
  if (op.is<arith::ExtFOp, arith::TruncFOp>() &&
      first->kind == Kind::Constant && !op.type.isFloat(8) &&
      !cast<DictionaryAttr>(op.attribute).contains("roundingmode")) {
    APFloat value = cast<FloatAttr>(first->attribute).getValue();
    bool isInexact = false;
    value.convert(cast<FloatType>(op.type).getFloatSemantics(),
                  APFloat::rmNearestTiesToEven, &isInexact);
    return getConstant(FloatAttr::get(op.type, value));
  }
  for (auto [one, other] : {std::pair(first, last), {last, first}}) {
    if (one->kind != Kind::Constant)
      continue;
    if (op.is<arith::AndIOp, arith::OrIOp>() && op.type.isInteger(1))
      return one->isZero() == op.is<arith::AndIOp>() ? one : other;
    if (other->kind == Kind::Reduce && other->name == op.name &&
        one->attribute == getNeutral(*op.name, op.type))
      return other;
  }
  return simplifyIndexOp(op);
}

Expr ExprPool::foldConstants(Expr op) {
  // Conversion to fp8 saturates, unlike upstream's folder.
  if (op->kind != Kind::Apply || op->resultTypes || op->type.isFloat(8) ||
      !llvm::all_of(op->operands,
                    [](Expr node) { return node->kind == Kind::Constant; }))
    return op;
  Block arguments;
  OperationState state(loc, *op->name);
  SmallVector<Attribute> constants;
  for (Expr operand : op->operands) {
    state.addOperands(arguments.addArgument(operand->type, loc));
    constants.push_back(operand->attribute);
  }
  state.addTypes(op->type);
  state.addAttributes(cast<DictionaryAttr>(op->attribute).getValue());
  OwningOpRef<Operation *> detached = Operation::create(state);
  SmallVector<OpFoldResult> results;
  if (failed(detached.get()->fold(constants, results)) || results.empty())
    return op;
  if (auto operand = dyn_cast<Value>(results[0]))
    return op->operands[cast<BlockArgument>(operand).getArgNumber()];
  Attribute result = cast<Attribute>(results[0]);
  return isa<IntegerAttr, FloatAttr>(result)
             ? getConstant(cast<TypedAttr>(result))
             : op;
}
