//===- Views.cpp - Memrefs as buffers and subscripts ----------------------===//

#include "Views.h"

#include "TileDialect/Analysis/Buffers.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

static bool isView(Operation *op) {
  return isa_and_present<memref::AssumeAlignmentOp, memref::CastOp,
                         memref::CollapseShapeOp, memref::ExpandShapeOp,
                         memref::SubViewOp, memref::TransposeOp>(op) &&
         isGlobalMemRef(op->getOperand(0).getType()) &&
         isGlobalMemRef(op->getResult(0).getType());
}

Value graph::getRoot(Value memref) {
  while (isView(memref.getDefiningOp()))
    memref = memref.getDefiningOp()->getOperand(0);
  return memref;
}

SmallVector<Operation *> graph::getUsersThroughViews(Value memref) {
  SmallVector<Operation *> users, pending(memref.getUsers());
  while (!pending.empty()) {
    Operation *user = pending.pop_back_val();
    if (isView(user))
      llvm::append_range(pending, user->getUsers());
    else
      users.push_back(user);
  }
  return users;
}

std::optional<unsigned> graph::matchDim(Operation *op) {
  auto dim = dyn_cast<memref::DimOp>(op);
  if (!dim || !isGlobalMemRef(dim.getSource().getType()))
    return std::nullopt;
  int64_t index = dim.getConstantIndex().value_or(-1);
  if (index < 0 ||
      index >= cast<MemRefType>(dim.getSource().getType()).getRank())
    return std::nullopt;
  return index;
}

Index graph::convertAffine(ExprPool &pool, AffineExpr expr,
                           ArrayRef<Index> dims, ArrayRef<Index> symbols) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return dims[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return symbols[symbol.getPosition()];
  auto binary = cast<AffineBinaryOpExpr>(expr);
  Index left = convertAffine(pool, binary.getLHS(), dims, symbols);
  Index right = convertAffine(pool, binary.getRHS(), dims, symbols);
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return left + right;
  case AffineExprKind::Mul:
    return left * right;
  case AffineExprKind::Mod:
    return pool.mod(left, right);
  case AffineExprKind::FloorDiv:
    return pool.floorDiv(left, right);
  default:
    return pool.floorDiv(left + right - 1, right);
  }
}

Views::Views(const Segment &segment, Graph &graph)
    : segment(segment), members(llvm::from_range, segment.ops), graph(graph),
      pool(graph.pool) {}

//===----------------------------------------------------------------------===//
// Sizes
//===----------------------------------------------------------------------===//

std::optional<Index> Views::matchProduct(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op || !(value.getType().isIndex() || value.getType().isInteger(64)))
    return std::nullopt;
  if (std::optional<int64_t> constant = getConstantIntValue(value))
    return *constant;
  if (std::optional<unsigned> dim = matchDim(op))
    return getSizes(op->getOperand(0))[*dim];
  if (auto select = dyn_cast<arith::SelectOp>(op))
    return matchChoice(select);
  if (auto quotient = dyn_cast<arith::DivSIOp>(op)) {
    std::optional<Index> dividend = matchProduct(quotient.getLhs());
    std::optional<Index> divisor = matchProduct(quotient.getRhs());
    return dividend && divisor ? dividend->divideExactly(*divisor)
                               : std::nullopt;
  }
  if (!isa<arith::IndexCastOp, arith::MulIOp, affine::AffineApplyOp>(op))
    return std::nullopt;
  SmallVector<Index> operands;
  for (Value operand : op->getOperands()) {
    std::optional<Index> index =
        operand.getType().isIndex() ? getIndex(operand) : matchProduct(operand);
    if (!index)
      return std::nullopt;
    operands.push_back(*index);
  }
  auto apply = dyn_cast<affine::AffineApplyOp>(op);
  if (!apply)
    return operands.size() == 1 ? operands[0] : operands[0] * operands[1];
  AffineMap map = apply.getAffineMap();
  Index result =
      convertAffine(pool, map.getResult(0), operands,
                    ArrayRef(operands).take_back(map.getNumSymbols()));
  if (result.getTerms().size() > 1)
    return std::nullopt;
  return result;
}

/// Front ends test sizes for being negative, which none is.
std::optional<Index> Views::matchChoice(arith::SelectOp select) {
  auto compare = select.getCondition().getDefiningOp<arith::CmpIOp>();
  if (!compare)
    return std::nullopt;
  std::optional<Index> left = matchProduct(compare.getLhs());
  std::optional<Index> right = matchProduct(compare.getRhs());
  if (!left || !right)
    return std::nullopt;
  Expr holds = pool.compare(compare.getPredicateAttr(), pool.getValue(*left),
                            pool.getValue(*right));
  if (holds->kind != Kind::Constant)
    return std::nullopt;
  return matchProduct(holds->isZero() ? select.getFalseValue()
                                      : select.getTrueValue());
}

Index Views::getIndex(OpFoldResult mixed) {
  if (std::optional<int64_t> constant = getConstantIntValue(mixed))
    return *constant;
  auto value = cast<Value>(mixed);
  std::optional<Index> product = matchProduct(value);
  return product ? *product : Index::of(pool.getScalar(value));
}

Index Views::getSize(OpFoldResult mixed) {
  Index size = getIndex(mixed);
  if (size.getConstant() || size.isNonNegative())
    return size;
  Expr atom =
      size.getAtom() ? size.getAtom() : pool.getScalar(cast<Value>(mixed));
  atom->isSize = true;
  return Index::of(atom);
}

static Index multiplyAll(ArrayRef<Index> sizes, ArrayRef<int64_t> dims) {
  Index product = 1;
  for (int64_t dim : dims)
    product = product * sizes[dim];
  return product;
}

SmallVector<Index> Views::findSizes(Value memref) {
  auto convert = [&](ArrayRef<OpFoldResult> values) {
    return llvm::to_vector_of<Index>(llvm::map_range(
        values, [&](OpFoldResult value) { return getSize(value); }));
  };
  Operation *op = memref.getDefiningOp();
  SmallVector<Index> result;
  if (auto alloc = dyn_cast_if_present<memref::AllocOp>(op))
    return convert(alloc.getMixedSizes());
  if (!isView(op)) {
    for (auto [dim, size] :
         llvm::enumerate(cast<MemRefType>(memref.getType()).getShape()))
      result.push_back(ShapedType::isStatic(size)
                           ? size
                           : pool.getMetadata(Kind::Size, memref, dim));
    return result;
  }

  SmallVector<Index> source = getSizes(op->getOperand(0));
  if (auto subview = dyn_cast<memref::SubViewOp>(op)) {
    SmallVector<Index> all = convert(subview.getMixedSizes());
    for (auto [dim, size, offset, stride] : llvm::enumerate(
             all, subview.getMixedOffsets(), subview.getMixedStrides())) {
      Index first = getIndex(offset);
      for (const Index &end : {first, first + getIndex(stride) * (size - 1)})
        requireInside(op, end, source[dim], size);
      if (!subview.getDroppedDims().test(dim))
        result.push_back(size);
    }
  } else if (auto expand = dyn_cast<memref::ExpandShapeOp>(op)) {
    result = convert(expand.getMixedOutputShape());
    for (auto [size, dims] :
         llvm::zip(source, expand.getReassociationIndices()))
      equate(op, size, multiplyAll(result, dims));
  } else if (auto collapse = dyn_cast<memref::CollapseShapeOp>(op)) {
    for (const ReassociationIndices &dims : collapse.getReassociationIndices())
      result.push_back(multiplyAll(source, dims));
  } else if (auto transpose = dyn_cast<memref::TransposeOp>(op)) {
    for (unsigned dim : llvm::seq<unsigned>(source.size()))
      result.push_back(source[transpose.getPermutation().getDimPosition(dim)]);
  } else {
    result = source;
  }
  for (auto [size, declared] :
       llvm::zip_equal(result, cast<MemRefType>(memref.getType()).getShape()))
    if (ShapedType::isStatic(declared))
      equate(op, std::exchange(size, declared), declared);
  return result;
}

SmallVector<Index> Views::getSizes(Value memref) {
  if (!sizes.contains(memref)) {
    SmallVector<Index> found = findSizes(memref);
    sizes[memref] = found;
  }
  return sizes.lookup(memref);
}

Rewriter Views::getUnifier() {
  Rewriter unifier(pool);
  for (auto &[atom, value] : equals)
    unifier.map(atom, value);
  return unifier;
}

void Views::equate(Operation *source, const Index &first, const Index &second) {
  if (first == second)
    return;
  Rewriter unifier = getUnifier();
  Index left = unifier.rewrite(first), right = unifier.rewrite(second);
  if (left == right)
    return;
  graph.requirements.push_back({source, left - right, /*isEquality=*/true});
  if (!left.getAtom() ||
      (right.getAtom() && right.getAtom()->id > left.getAtom()->id))
    std::swap(left, right);
  Expr atom = left.getAtom();
  if (!atom || llvm::is_contained(listNodes(pool.getValue(right)), atom))
    return;
  Rewriter step(pool);
  step.map(atom, right);
  for (auto &[other, value] : equals)
    value = step.rewrite(value);
  equals[atom] = right;
}

void Views::requireInside(Operation *source, const Index &index,
                          const Index &size, const Index &points) {
  for (const Index &margin : {index, size - 1 - index}) {
    Index least = *margin.getLeast();
    // Where there are points at all, there is at least one.
    if (!least.isNonNegative() && !(least - points + 1).isNonNegative())
      graph.requirements.push_back(
          {source, least, /*isEquality=*/false, points});
  }
}

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

bool Views::isTemporary(Value root) const {
  auto alloc = root.getDefiningOp<memref::AllocOp>();
  if (!alloc || !alloc.getType().getLayout().isIdentity())
    return false;
  Block *block = segment.ops.front()->getBlock();
  Operation *first = nullptr;
  for (Operation *user : getUsersThroughViews(root)) {
    Operation *member = block->findAncestorOpInBlock(*user);
    if (members.contains(member))
      first = first && first->isBeforeInBlock(member) ? first : member;
    else if (!isa<memref::DeallocOp>(user) && !matchDim(user))
      return false;
  }
  if (alloc->getBlock() == block)
    return true;
  // In a loop, it must not carry anything from one trip to the next.
  auto writer = dyn_cast_if_present<linalg::LinalgOp>(first);
  return writer &&
         llvm::all_of(writer->getOpOperands(), [&](OpOperand &operand) {
           return getRoot(operand.get()) != root ||
                  (operand.get() == root && writer.isDpsInit(&operand) &&
                   !writer.payloadUsesValueFromOperand(&operand) &&
                   writer.getMatchingIndexingMap(&operand).isPermutation());
         });
}

Buffer *Views::getBuffer(Value root) {
  if (Buffer *known = buffers.lookup(root))
    return known;
  auto type = cast<MemRefType>(root.getType());
  Buffer *buffer = graph.addTemporary(type.getElementType(), getSizes(root));
  if (!isTemporary(root))
    buffer->memory = root;
  if (!type.getLayout().isIdentity())
    for (auto [dim, stride] : llvm::enumerate(type.getStridesAndOffset().first))
      buffer->strides[dim] = ShapedType::isStatic(stride)
                                 ? stride
                                 : pool.getMetadata(Kind::Stride, root, dim);
  return buffers[root] = buffer;
}

Access Views::resolve(Value memref, SmallVector<Index> indices) {
  for (Operation *op; isView(op = memref.getDefiningOp());
       memref = op->getOperand(0)) {
    SmallVector<Index> own = getSizes(memref);
    SmallVector<Index> source = getSizes(op->getOperand(0));
    SmallVector<Index> outer(source.size());
    if (auto subview = dyn_cast<memref::SubViewOp>(op)) {
      const Index *next = indices.begin();
      for (auto [dim, offset, stride] : llvm::enumerate(
               subview.getMixedOffsets(), subview.getMixedStrides()))
        outer[dim] = getIndex(offset) + (subview.getDroppedDims().test(dim)
                                             ? 0
                                             : *next++ * getIndex(stride));
    } else if (auto expand = dyn_cast<memref::ExpandShapeOp>(op)) {
      for (auto [flat, dims] :
           llvm::zip(outer, expand.getReassociationIndices()))
        for (int64_t dim : dims)
          flat = flat * own[dim] + indices[dim];
    } else if (auto collapse = dyn_cast<memref::CollapseShapeOp>(op)) {
      for (auto [flat, dims] :
           llvm::zip(indices, collapse.getReassociationIndices()))
        llvm::copy(pool.delinearize(
                       flat, ArrayRef(source).slice(dims[0], dims.size())),
                   &outer[dims[0]]);
    } else if (auto transpose = dyn_cast<memref::TransposeOp>(op)) {
      for (auto [dim, index] : llvm::enumerate(indices))
        outer[transpose.getPermutation().getDimPosition(dim)] = index;
    } else {
      outer = indices;
    }
    indices = outer;
  }
  return {getBuffer(memref), llvm::to_vector<0>(indices)};
}

static void narrow(SizeBounds &known, const SizeBounds &more) {
  known.min = std::max(known.min, more.min);
  known.max = std::min(known.max, more.max);
  known.divisor = std::max(known.divisor, more.divisor);
}

Surroundings Views::finish() {
  Surroundings surroundings;
  SmallVector<Buffer *> given;
  // Finding a size may find more buffers.
  for (size_t next = 0; next < buffers.size(); ++next) {
    auto [root, buffer] = buffers.begin()[next];
    if (!buffer->isTemporary()) {
      given.push_back(buffer);
      continue;
    }
    surroundings.allocations.push_back(root.getDefiningOp());
    for (Operation *user : getUsersThroughViews(root))
      if (isa<memref::DimOp>(user) &&
          !members.contains(user->getParentOfType<linalg::LinalgOp>()))
        surroundings.sizes.emplace_back(user, getIndex(user->getResult(0)));
  }
  for (auto [position, buffer] : llvm::enumerate(given)) {
    for (Buffer *other : ArrayRef(given).take_front(position)) {
      const Buffer *old = buffer->aliasClass;
      if (old == other->aliasClass || !mayAlias(buffer->memory, other->memory))
        continue;
      for (Buffer *member : given)
        if (member->aliasClass == old)
          member->aliasClass = other->aliasClass;
    }
  }

  Rewriter unifier = getUnifier();
  for (auto &[memref, own] : sizes)
    for (const SizeBounds &bounds : getBounds(memref))
      if (Expr atom = unifier.rewrite(own[bounds.dim]).getAtom())
        narrow(graph.bounds[atom], bounds);
  for (Buffer &buffer : graph.buffers)
    for (Index &index : llvm::concat<Index>(buffer.sizes, buffer.strides))
      index = unifier.rewrite(index);
  for (Nest &nest : graph.nests)
    nest = splitLoops(pool, unifier.rewrite(nest));
  for (Requirement &requirement : graph.requirements)
    if (!requirement.isEquality &&
        unifier.rewrite(requirement.value).isNonNegative())
      requirement.points = 0;
  return surroundings;
}
