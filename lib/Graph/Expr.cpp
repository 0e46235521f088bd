//===- Expr.cpp - The value of one element --------------------------------===//

#include "TileDialect/Graph/Expr.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

Index Access::getOffset() const {
  if (isFlat)
    return indices[0];
  Index offset;
  for (auto [index, stride] : llvm::zip_equal(indices, buffer->strides))
    offset = offset + index * stride;
  return offset;
}

Loops Access::getLoops() const {
  Loops loops;
  for (const Index &index : llvm::concat<const Index>(indices, guards))
    loops = unite(loops, index.getLoops());
  return loops;
}

Expr graph::getBoundedLoop(const Index &guard) {
  Index moving = guard - guard.getBase();
  Expr atom = moving.getAtom() ? moving.getAtom() : (moving * -1).getAtom();
  return atom && atom->kind == Kind::Loop ? atom : nullptr;
}

bool Access::isWindow() const {
  Index offset = getOffset();
  return offset.isLinear() && llvm::all_of(guards, [&](const Index &guard) {
           Expr loop = getBoundedLoop(guard);
           return loop && offset.getCoefficient(loop) != 0;
         });
}

//===----------------------------------------------------------------------===//
// Nodes
//===----------------------------------------------------------------------===//

bool Node::isZero() const {
  return kind == Kind::Constant && (matchPattern(attribute, m_Zero()) ||
                                    matchPattern(attribute, m_PosZeroFloat()));
}

std::optional<double> Node::getReal() const {
  if (kind != Kind::Constant || !isa<FloatType>(type))
    return std::nullopt;
  return cast<FloatAttr>(attribute).getValueAsDouble();
}

void Node::Profile(llvm::FoldingSetNodeID &key) const {
  auto addNodes = [&](ArrayRef<Expr> list) {
    key.AddInteger(list.size());
    for (Expr node : list)
      key.AddPointer(node);
  };
  key.AddInteger(static_cast<unsigned>(kind));
  key.AddInteger(number);
  key.AddBoolean(access.isFlat);
  for (const void *pointer : std::initializer_list<const void *>{
           type.getAsOpaquePointer(), attribute.getAsOpaquePointer(),
           value.getAsOpaquePointer(), access.buffer,
           name ? name->getAsOpaquePointer() : nullptr})
    key.AddPointer(pointer);
  addNodes(operands);
  addNodes(bound);
  for (const Index &index :
       llvm::concat<const Index>(indices, access.indices, access.guards)) {
    key.AddInteger(index.getTerms().size());
    for (const Index::Term &term : index.getTerms()) {
      key.AddInteger(term.factor);
      addNodes(term.atoms);
    }
  }
}

SmallVector<Expr> graph::listNodes(ArrayRef<Expr> roots,
                                   function_ref<bool(Expr)> isDone) {
  SmallVector<Expr> list;
  llvm::SmallPtrSet<Expr, 32> seen;
  SmallVector<std::pair<Expr, ArrayRef<Expr>>> stack = {{nullptr, roots}};
  while (!stack.empty()) {
    auto &[node, pending] = stack.back();
    if (pending.empty()) {
      if (node)
        list.push_back(node);
      stack.pop_back();
      continue;
    }
    Expr next = pending.consume_front();
    if (seen.insert(next).second && !(isDone && isDone(next)))
      stack.emplace_back(next, next->children);
  }
  return list;
}

bool graph::contains(Expr root, function_ref<bool(Expr)> test) {
  return llvm::any_of(listNodes(root), test);
}

TypedAttr graph::getNeutral(OperationName combiner, Type type) {
  auto is = [&](auto op) {
    return combiner.getTypeID() == TypeID::get<decltype(op)>();
  };
  if (auto floating = dyn_cast<FloatType>(type)) {
    const llvm::fltSemantics &format = floating.getFloatSemantics();
    if (is(arith::AddFOp()))
      return FloatAttr::get(type, APFloat::getZero(format));
    if (is(arith::MaxNumFOp()) || is(arith::MinNumFOp()))
      return FloatAttr::get(type, APFloat::getQNaN(format));
    return FloatAttr::get(type,
                          APFloat::getInf(format, is(arith::MaximumFOp())));
  }
  unsigned bits = type.getIntOrFloatBitWidth();
  if (is(arith::AddIOp()))
    return IntegerAttr::get(type, 0);
  return IntegerAttr::get(type, is(arith::MaxSIOp())
                                    ? APInt::getSignedMinValue(bits)
                                    : APInt::getSignedMaxValue(bits));
}

SmallVector<Index> graph::getImpliedGuards(Expr condition) {
  SmallVector<Index> guards;
  for (Expr node : listNodes(condition, [](Expr node) {
         return node->kind != Kind::Holds && !node->is<arith::AndIOp>();
       }))
    if (node->kind == Kind::Holds)
      guards.push_back(node->indices[0]);
  return guards;
}

//===----------------------------------------------------------------------===//
// Making nodes
//===----------------------------------------------------------------------===//

Expr ExprPool::intern(Node node) {
  llvm::FoldingSetNodeID key;
  node.Profile(key);
  void *place = nullptr;
  if (Node *found = known.FindNodeOrInsertPos(key, place))
    return found;

  Node &added = nodes.emplace_back(std::move(node));
  known.InsertNode(&added, place);
  added.id = nodes.size();
  added.loc = loc;
  added.children = added.operands;
  added.children.append(added.bound);
  for (const Index &index : llvm::concat<const Index>(
           added.indices, added.access.indices, added.access.guards))
    for (const Index::Term &term : index.getTerms())
      added.children.append(term.atoms);
  for (Expr child : added.children)
    added.loops = unite(added.loops, child->loops);
  if (added.kind == Kind::Loop)
    added.loops = {&added};
  if (added.isReduction())
    added.loops = subtract(added.loops, added.bound);
  added.isOnHost = llvm::is_contained({Kind::Constant, Kind::Scalar, Kind::Size,
                                       Kind::Stride, Kind::Quotient, Kind::Sum},
                                      added.kind) &&
                   llvm::all_of(added.children, std::mem_fn(&Node::isOnHost));
  added.isSize = added.kind == Kind::Size ||
                 (added.kind == Kind::Quotient && added.isOnHost &&
                  added.indices[0].isNonNegative());
  return &added;
}

Expr ExprPool::getConstant(TypedAttr value) {
  Node node(Kind::Constant, value.getType());
  node.attribute = value;
  return intern(node);
}

Expr ExprPool::getInteger(Type type, int64_t value) {
  APInt bits(64, value);
  return getConstant(IntegerAttr::get(
      type, type.isIndex() ? bits : bits.trunc(type.getIntOrFloatBitWidth())));
}

Expr ExprPool::getFloat(Type type, double value) {
  return getConstant(builder.getFloatAttr(type, value));
}

Expr ExprPool::getScalar(Value value) {
  Attribute constant;
  if (matchPattern(value, m_Constant(&constant)) &&
      isa<IntegerAttr, FloatAttr>(constant))
    return getConstant(cast<TypedAttr>(constant));
  Node node(Kind::Scalar, value.getType());
  node.value = value;
  return intern(node);
}

Index ExprPool::getMetadata(Kind kind, Value memref, unsigned dim) {
  Node node(kind, builder.getIndexType());
  node.value = memref;
  node.number = dim;
  return Index::of(intern(node));
}

Expr ExprPool::forceLoop(const Index &extent) {
  Node node(Kind::Loop, builder.getIndexType());
  node.number = loopCount++;
  node.indices = {extent};
  return intern(node);
}

Index ExprPool::createLoop(const Index &extent) {
  return extent == 1 ? 0 : Index::of(forceLoop(extent));
}

Index ExprPool::resize(Expr loop, const Index &extent) {
  if (extent == loop->getExtent())
    return Index::of(loop);
  Node node(Kind::Loop, loop->type);
  node.number = loop->number;
  node.indices = {extent};
  return extent == 1 ? 0 : Index::of(intern(node));
}

Expr ExprPool::getValue(const Index &index) {
  if (std::optional<int64_t> constant = index.getConstant())
    return getConstant(builder.getIndexAttr(*constant));
  if (Expr atom = index.getAtom())
    return atom;
  Node node(Kind::Sum, builder.getIndexType());
  node.indices = {index};
  return intern(node);
}

Index ExprPool::getIndex(Expr value) {
  if (value->kind == Kind::Constant)
    return cast<IntegerAttr>(value->attribute).getInt();
  return value->kind == Kind::Sum ? value->indices[0] : Index::of(value);
}

Index ExprPool::floorDiv(const Index &dividend, const Index &divisor) {
  auto [whole, rest] = dividend.divide(divisor);
  auto isRemainder = [](const Index &part, const Index &unit) {
    return part.isNonNegative() && (unit - 1 - part).isNonNegative();
  };
  // Make the rest start within the first unit.
  if (std::optional<int64_t> unit = divisor.getConstant(); unit > 0) {
    std::optional<Index> least = rest.getLeast();
    if (least && least->getConstant()) {
      int64_t units = llvm::divideFloorSigned(*least->getConstant(), *unit);
      whole = whole + units;
      rest = rest - divisor * units;
    }
  }
  if (rest == 0 || isRemainder(rest, divisor))
    return whole;
  if (Expr atom = rest.getAtom(); atom && atom->kind == Kind::Quotient)
    return whole + floorDiv(atom->indices[0], atom->indices[1] * divisor);
  // The digits below a factor of the divisor make no difference.
  for (const Index::Term &term : rest.getTerms()) {
    Index factor = getCommonFactor(Index(term), divisor);
    auto [high, low] = rest.divide(factor);
    if (std::optional<Index> left = divisor.divideExactly(factor);
        left && factor != 1 && isRemainder(low, factor))
      return whole + floorDiv(high, *left);
  }
  Node node(Kind::Quotient, builder.getIndexType());
  node.indices = {rest, divisor};
  return whole + Index::of(intern(node));
}

Index ExprPool::mod(const Index &dividend, const Index &divisor) {
  return dividend - floorDiv(dividend, divisor) * divisor;
}

SmallVector<Index> ExprPool::delinearize(const Index &flat,
                                         ArrayRef<Index> sizes) {
  SmallVector<Index> digits(sizes.size());
  Index stride = 1, rest = flat;
  for (size_t dim = sizes.size(); dim-- > 0;) {
    // The first digit that can move takes all that is left.
    bool isFirst = llvm::all_of(sizes.take_front(dim),
                                [](const Index &size) { return size == 1; });
    stride = stride * sizes[dim];
    Index higher = isFirst || stride == 0 ? 0 : floorDiv(flat, stride);
    digits[dim] = sizes[dim] == 1 ? 0 : rest - higher * sizes[dim];
    rest = higher;
  }
  return digits;
}

Expr ExprPool::holds(ArrayRef<Index> guards) {
  Type flag = builder.getI1Type();
  Expr all = getInteger(flag, 1);
  for (const Index &guard : guards) {
    if ((-1 - guard).isNonNegative())
      return getZero(flag);
    if (guard.isNonNegative())
      continue;
    Node node(Kind::Holds, flag);
    node.indices = {guard};
    all = apply<arith::AndIOp>(flag, {all, intern(node)});
  }
  return all;
}

Expr ExprPool::apply(OperationName name, TypeRange types, unsigned number,
                     ArrayRef<Expr> operands, Attribute attributes) {
  Node node(Kind::Apply, types[number]);
  node.name = name;
  node.number = number;
  node.operands.assign(operands);
  node.attribute = attributes ? attributes : builder.getDictionaryAttr({});
  if (types.size() > 1)
    node.resultTypes = builder.getTupleType(types);
  Expr simpler = simplify(node);
  return simpler ? simpler : intern(node);
}

Expr ExprPool::reapply(Expr op, ArrayRef<Expr> operands) {
  return apply(*op->name,
               op->resultTypes ? op->resultTypes.getTypes()
                               : ArrayRef(op->type),
               op->number, operands, op->attribute);
}

Expr ExprPool::select(Expr condition, Expr chosen, Expr otherwise) {
  return apply<arith::SelectOp>(chosen->type, {condition, chosen, otherwise});
}

Expr ExprPool::compare(Attribute predicate, Expr left, Expr right) {
  return apply(
      isa<FloatType>(left->type) ? getName<arith::CmpFOp>()
                                 : getName<arith::CmpIOp>(),
      builder.getI1Type(), 0, {left, right},
      builder.getDictionaryAttr(builder.getNamedAttr("predicate", predicate)));
}

Expr ExprPool::convert(Expr value, Type type) {
  if (value->type == type)
    return value;
  bool widens =
      value->type.getIntOrFloatBitWidth() < type.getIntOrFloatBitWidth();
  if (type.isInteger())
    return widens ? apply<arith::ExtSIOp>(type, value)
                  : apply<arith::TruncIOp>(type, value);
  return widens ? apply<arith::ExtFOp>(type, value)
                : apply<arith::TruncFOp>(type, value);
}

Expr ExprPool::load(Access access) {
  Node node(Kind::Load, access.buffer->element);
  SmallVector<Index, 0> guards = std::exchange(access.guards, {});
  for (const Index &guard : guards) {
    if ((-1 - guard).isNonNegative())
      return getZero(node.type);
    auto implies = [&](const Index &other) {
      return (guard - other).getConstant() >= 0;
    };
    if (!guard.isNonNegative() && llvm::none_of(access.guards, implies))
      access.guards.push_back(guard);
  }
  node.access = std::move(access);
  return intern(node);
}

Expr ExprPool::reduce(OperationName combiner, ArrayRef<Expr> bound, Expr term) {
  if (bound.empty())
    return term;
  if (countPoints(bound) == 0)
    return getConstant(getNeutral(combiner, term->type));
  Node node(Kind::Reduce, term->type);
  node.name = combiner;
  node.bound = unite(bound, {});
  node.operands = {term};
  return intern(node);
}

Expr ExprPool::getPeak(ArrayRef<Expr> bound, Expr score, Expr rate) {
  Node node(Kind::Peak, score->type);
  node.bound = unite(bound, {});
  node.operands = {score, rate};
  return intern(node);
}

Expr ExprPool::getWeight(Expr peak) {
  Expr drop = apply<arith::SubFOp>(peak->type, {peak->operands[0], peak});
  return apply<math::Exp2Op>(
      peak->type, apply<arith::MulFOp>(peak->type, {drop, peak->operands[1]}));
}

Expr ExprPool::fold(ArrayRef<Expr> bound, ArrayRef<Expr> operands,
                    unsigned number) {
  if (countPoints(bound) == 0)
    return operands[number];
  Node node(Kind::Fold, operands[number]->type);
  node.number = number;
  node.bound.assign(bound);
  node.operands.assign(operands);
  return intern(node);
}

Expr ExprPool::getCarried(ArrayRef<Expr> bound, Type type, unsigned number) {
  Node node(Kind::Carried, type);
  node.number = number;
  node.bound.assign(bound);
  return intern(node);
}

Expr ExprPool::getOpaque(ArrayRef<Expr> loops, Type type) {
  Node node(Kind::Opaque, type);
  node.bound.assign(loops);
  return intern(node);
}
