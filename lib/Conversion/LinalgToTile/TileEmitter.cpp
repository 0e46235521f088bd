//===- TileEmitter.cpp - Computing expressions on a tile ------------------===//

#include "TileEmitter.h"

#include "TileDialect/IR/TileOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;
using Tile = TileEmitter::Tile;

TileEmitter TileEmitter::enter(const TileShape &inner,
                               const Offsets &more) const {
  TileEmitter result = *this;
  result.shape = shape + inner;
  result.offsets.insert_range(more);
  return result;
}

TileEmitter TileEmitter::moveTo(Expr loop, OpFoldResult offset) const {
  TileEmitter result = *this;
  result.offsets[loop] = offset;
  return result;
}

//===----------------------------------------------------------------------===//
// Shapes
//===----------------------------------------------------------------------===//

Loops TileEmitter::getTiledLoops(ArrayRef<Expr> loops) const {
  return intersect(shape.loops, loops);
}

Type TileEmitter::getType(Type element, ArrayRef<Expr> loops) const {
  if (loops.empty())
    return element;
  return RankedTensorType::get(shape.filter(loops).sizes, element);
}

Value TileEmitter::splat(TypedAttr constant, ArrayRef<Expr> loops) {
  if (!loops.empty())
    constant = DenseElementsAttr::get(
        cast<ShapedType>(getType(constant.getType(), loops)),
        ArrayRef<Attribute>(constant));
  return arith::ConstantOp::create(builder, constant);
}

Value TileEmitter::expand(const Tile &tile, ArrayRef<Expr> loops) {
  Value value = tile.value;
  Type element = getElementTypeOrSelf(value);
  if (tile.loops.empty() && !loops.empty()) {
    TypedAttr constant;
    if (matchPattern(value, m_Constant(&constant)))
      return splat(constant, loops);
    return tensor::SplatOp::create(builder, value, getType(element, loops));
  }
  Loops present = tile.loops;
  for (auto [dim, loop] : llvm::enumerate(loops)) {
    if (llvm::is_contained(present, loop))
      continue;
    present.push_back(loop);
    value = BroadcastOp::create(builder, getType(element, present), value, dim);
  }
  return value;
}

Value TileEmitter::get(Expr node, ArrayRef<Expr> loops) {
  return expand(evaluate(node), loops);
}

Expr TileEmitter::isInside(ArrayRef<Expr> loops) {
  ExprPool &pool = host.pool;
  Expr all = pool.holds({});
  for (auto [loop, size] : llvm::zip_equal(shape.loops, shape.sizes)) {
    if (!llvm::is_contained(loops, loop) ||
        loop->getExtent().divideExactly(size))
      continue;
    // The pool would take the loop's own word that this holds.
    Expr inside = pool.getOpaque(loop, all->type);
    if (!known.contains(inside))
      bind(inside, computeHolds(loop->getExtent() - 1 - Index::of(loop)));
    all = pool.apply<arith::AndIOp>(all->type, {all, inside});
  }
  return all;
}

//===----------------------------------------------------------------------===//
// Indices
//===----------------------------------------------------------------------===//

Tile TileEmitter::computeIndex(const Index &index) {
  Tile sum = {host.math.materialize(host.get(index.getBase())), {}};
  auto combine = [&](auto op, const Tile &left, const Tile &right) -> Tile {
    Loops loops = getTiledLoops(unite(left.loops, right.loops));
    Value first = expand(left, loops), second = expand(right, loops);
    return {builder.createOrFold<decltype(op)>(first, second), loops};
  };
  Index moving = index - index.getBase();
  for (const Index::Term &term : moving.getTerms()) {
    Tile product = {host.math.materialize(host.math.get(term.factor)), {}};
    for (Expr atom : term.atoms)
      product = combine(arith::MulIOp(), evaluate(atom), product);
    sum = combine(arith::AddIOp(), product, sum);
  }
  return sum;
}

Value TileEmitter::makeSafeDivisor(Value divisor, ArrayRef<Expr> loops) {
  if (matchPattern(divisor, m_NonZero()))
    return divisor;
  // Elements past an edge, or in a branch not taken, hold made-up values.
  Type element = getElementTypeOrSelf(divisor);
  Value isZero =
      arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, divisor,
                            splat(builder.getZeroAttr(element), loops));
  return arith::SelectOp::create(
      builder, isZero, splat(builder.getOneAttr(element), loops), divisor);
}

Tile TileEmitter::computeQuotient(Expr node) {
  Tile dividend = computeIndex(node->indices[0]);
  Tile divisor = computeIndex(node->indices[1]);
  Loops loops = getTiledLoops(unite(dividend.loops, divisor.loops));
  Value left = expand(dividend, loops);
  Value right = expand(
      {makeSafeDivisor(divisor.value, divisor.loops), divisor.loops}, loops);
  if (node->indices[0].isNonNegative())
    return {arith::DivUIOp::create(builder, left, right), loops};
  return {arith::FloorDivSIOp::create(builder, left, right), loops};
}

Tile TileEmitter::computeHolds(const Index &index) {
  using arith::CmpIPredicate;
  // What moves within a tile is small, so it is compared in 32 bits.
  constexpr int64_t kMaxStep = 1 << 12, kFar = 1 << 30;
  Loops loops = getTiledLoops(index.getLoops());
  Index still = index;
  for (Expr loop : loops)
    still = still - index.getCoefficient(loop) * Index::of(loop);
  if (loops.empty() || !getTiledLoops(still.getLoops()).empty() ||
      !computeIndex(still).loops.empty() || llvm::any_of(loops, [&](Expr loop) {
        std::optional<int64_t> step = index.getCoefficient(loop).getConstant();
        return !step || *step > kMaxStep || *step < -kMaxStep;
      })) {
    Tile tile = computeIndex(index);
    return {arith::CmpIOp::create(builder, CmpIPredicate::sge, tile.value,
                                  splat(builder.getIndexAttr(0), tile.loops)),
            tile.loops};
  }
  IndexBuilder &math = host.math;
  OpFoldResult least = computeIndex(0 - still).value;
  for (Expr loop : loops)
    least = math.add(least,
                     math.multiply(offsets.at(loop),
                                   host.get(0 - index.getCoefficient(loop))));
  least = math.create<arith::MinSIOp>(
      math.create<arith::MaxSIOp>(least, math.get(-kFar)), math.get(kFar));
  Type word = builder.getI32Type();
  // Each side of the comparison only grows along the tile.
  bool rises = llvm::any_of(loops, [&](Expr loop) {
    return index.getCoefficient(loop).getConstant() > 0;
  });
  Value more, less;
  if (!rises)
    least = math.multiply(least, math.get(-1));
  (rises ? less : more) = expand(
      {builder.createOrFold<arith::IndexCastOp>(word, math.materialize(least)),
       {}},
      loops);
  for (auto [dim, loop] : llvm::enumerate(loops)) {
    int64_t step = *index.getCoefficient(loop).getConstant();
    Value iota = IotaOp::create(builder, getType(word, loops), dim);
    Value moved = builder.createOrFold<arith::MulIOp>(
        iota, splat(builder.getI32IntegerAttr(std::abs(step)), loops));
    Value &side = step > 0 ? more : less;
    side = side ? arith::AddIOp::create(builder, side, moved) : moved;
  }
  return {arith::CmpIOp::create(builder, CmpIPredicate::sge, more, less),
          loops};
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

/// The loops that a subscript or a guard is no window along give the rows of a
/// gather. Each row is a window along the others.
Tile TileEmitter::gather(const Access &access) {
  ExprPool &pool = host.pool;
  Index offset = access.getOffset();
  Index scattered = offset - offset.filter(std::mem_fn(&Index::Term::isLinear));
  Loops rowLoops;
  auto addRows = [&](const Index &index) {
    // A value may span more loops than it depends on.
    for (const Index::Term &term : index.getTerms())
      for (Expr atom : term.atoms)
        rowLoops = unite(unite(rowLoops, atom->loops), evaluate(atom).loops);
  };
  addRows(scattered);
  for (const Index &guard : access.guards)
    if (!Access{access.buffer, {offset - scattered}, {guard}, true}.isWindow())
      addRows(guard);
  // The rows are the tile's first dimensions.
  Loops tiled = getTiledLoops(unite(access.getLoops(), rowLoops)), rows = tiled;
  while (!rows.empty() && !llvm::is_contained(rowLoops, rows.back()))
    rows.pop_back();
  if (tiled.empty())
    rows = tiled = {shape.loops.front()};
  rowLoops = unite(rowLoops, rows);
  for (Expr loop : rowLoops)
    scattered = scattered + offset.getCoefficient(loop) * Index::of(loop);

  Access rest = {access.buffer, {offset - scattered}, {}, /*isFlat=*/true};
  SmallVector<Index> guards;
  for (const Index &guard : access.guards) {
    Expr loop = getBoundedLoop(guard);
    (loop && !llvm::is_contained(rowLoops, loop)
         ? static_cast<SmallVectorImpl<Index> &>(rest.guards)
         : guards)
        .push_back(guard);
  }
  // The guards keep each row inside its buffer, and so the view need not. It
  // reaches both ways, since a stride may be negative, and -1 is outside it.
  constexpr int64_t kReachElements = int64_t{1} << 40;
  Index::Term unit = getCommonFactor(scattered, 0).getTerms().front();
  llvm::erase_if(unit.atoms, [](Expr atom) { return !atom->isOnHost; });
  int64_t reach = std::max<int64_t>(kReachElements / unit.factor, 1);
  rest.indices[0] = rest.indices[0] - Index(unit) * reach;
  Expr isValid = pool.apply<arith::AndIOp>(
      builder.getI1Type(), {pool.holds(guards), isInside(rowLoops)});
  Value row = get(
      pool.select(isValid,
                  pool.getValue(*scattered.divideExactly(Index(unit)) + reach),
                  pool.getValue(-1)),
      rows);

  Loops columns = subtract(tiled, rows);
  ExtraDim extra = {{host.math.get(2 * reach), Index(unit)},
                    rows.empty() ? row : host.math.get(0)};
  NestWindow window = getWindow(host, rest, columns, offsets, extra);
  auto type = cast<RankedTensorType>(
      getType(getStoredType(access.buffer->element), tiled));
  if (rows.empty())
    return {LoadOp::create(builder, type, window.view, window.offsets), tiled};
  SmallVector<int64_t> sizes = shape.filter(columns).sizes;
  sizes.insert(sizes.begin(), shape.filter(rows).countElements());
  if (rows.size() > 1)
    row = ReshapeOp::create(
        builder, RankedTensorType::get(sizes[0], builder.getIndexType()), row);
  auto gathered =
      LoadOp::create(builder, type.clone(sizes), window.view, window.offsets);
  gathered.getRowsMutable().assign(row);
  if (rows.size() > 1)
    return {ReshapeOp::create(builder, type, gathered), tiled};
  return {gathered, tiled};
}

Tile TileEmitter::load(const Access &access) {
  Type element = access.buffer->element, stored = getStoredType(element);
  Tile tile = {nullptr, getTiledLoops(access.getLoops())};
  if (!access.isWindow() || (tile.loops.empty() && !access.guards.empty())) {
    tile = gather(access);
  } else if (NestWindow window = getWindow(host, access, tile.loops, offsets);
             tile.loops.empty()) {
    tile.value = memref::LoadOp::create(
        builder, window.view,
        llvm::map_to_vector(window.offsets, [&](OpFoldResult offset) {
          return host.math.materialize(offset);
        }));
  } else {
    tile.value = LoadOp::create(builder, getType(stored, tile.loops),
                                window.view, window.offsets);
  }
  Type type = getType(element, tile.loops);
  if (element.isIndex())
    tile.value = arith::IndexCastOp::create(builder, type, tile.value);
  else if (element != stored)
    tile.value = arith::TruncIOp::create(builder, type, tile.value);
  return tile;
}

void TileEmitter::store(ArrayRef<Store> stores) {
  SmallVector<Tile> tiles;
  for (auto &[access, value] : stores) {
    Loops own = access.getLoops();
    Loops loops = llvm::filter_to_vector<4>(shape.loops, [&](Expr loop) {
      return llvm::is_contained(own, loop) || loop->getExtent() == 1;
    });
    Type stored = getStoredType(value->type);
    Expr converted = value;
    if (value->type.isIndex())
      converted = host.pool.apply<arith::IndexCastOp>(stored, value);
    else if (value->type != stored)
      converted = host.pool.apply<arith::ExtUIOp>(stored, value);
    tiles.push_back({get(converted, loops), loops});
  }
  for (auto [store, tile] : llvm::zip_equal(stores, tiles)) {
    NestWindow window = getWindow(host, store.access, tile.loops, offsets);
    StoreOp::create(builder, tile.value, window.view, window.offsets);
  }
}

//===----------------------------------------------------------------------===//
// Nodes
//===----------------------------------------------------------------------===//

Tile TileEmitter::computeOp(Expr node) {
  Loops loops;
  for (Expr operand : node->operands)
    loops = unite(loops, known.at(operand).loops);
  loops = getTiledLoops(loops);
  OperationState state(builder.getLoc(), *node->name);
  for (Expr operand : node->operands)
    state.addOperands(expand(known.at(operand), loops));
  if (node->is<arith::DivSIOp, arith::DivUIOp, arith::CeilDivSIOp,
               arith::CeilDivUIOp, arith::FloorDivSIOp, arith::RemSIOp,
               arith::RemUIOp>())
    state.operands[1] = makeSafeDivisor(state.operands[1], loops);
  for (Type type :
       node->resultTypes ? node->resultTypes.getTypes() : ArrayRef(node->type))
    state.addTypes(getType(type, loops));
  state.addAttributes(cast<DictionaryAttr>(node->attribute).getValue());
  return {builder.create(state)->getResult(node->number), loops};
}

Tile TileEmitter::compute(Expr node) {
  switch (node->kind) {
  case Kind::Constant:
    return {splat(cast<TypedAttr>(node->attribute), {}), {}};
  case Kind::Scalar:
    return {node->value, {}};
  case Kind::Size:
  case Kind::Stride:
    return computeIndex(Index::of(node));
  case Kind::Loop: {
    Tile start = {host.math.materialize(offsets.at(node)), {}};
    if (!llvm::is_contained(shape.loops, node))
      return start;
    Value iota = IotaOp::create(builder, getType(node->type, node), 0);
    return {builder.createOrFold<arith::AddIOp>(iota, expand(start, node)),
            {node}};
  }
  case Kind::Quotient:
    return computeQuotient(node);
  case Kind::Sum:
    return computeIndex(node->indices[0]);
  case Kind::Holds:
    return computeHolds(node->indices[0]);
  case Kind::Apply:
    return computeOp(node);
  case Kind::Load:
    return load(node->access);
  default:
    llvm_unreachable("the other kinds are bound beforehand");
  }
}

Tile TileEmitter::evaluate(Expr root) {
  Location outer = builder.getLoc();
  for (Expr node :
       listNodes(root, [&](Expr node) { return known.contains(node); })) {
    builder.setLoc(node->loc);
    Tile tile = compute(node);
    bind(node, tile);
  }
  builder.setLoc(outer);
  return known.at(root);
}
