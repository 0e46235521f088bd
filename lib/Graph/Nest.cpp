//===- Nest.cpp - Loops around some stores --------------------------------===//

#include "TileDialect/Graph/Nest.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

void Nest::addOps(const Nest &other) {
  ops.append(other.ops);
  llvm::sort(ops);
  ops.erase(llvm::unique(ops), ops.end());
}

SmallVector<Expr> Nest::getNodes() const {
  SmallVector<Expr> roots;
  for (const Store &store : stores) {
    roots.push_back(store.value);
    for (const Index &index : store.access.indices)
      for (const Index::Term &term : index.getTerms())
        roots.append(term.atoms);
  }
  return listNodes(roots);
}

SmallVector<Expr> Nest::getLoads() const {
  return llvm::filter_to_vector(
      getNodes(), [](Expr node) { return node->kind == Kind::Load; });
}

SmallVector<Expr> Nest::getReductions() const {
  return llvm::filter_to_vector(getNodes(), std::mem_fn(&Node::isReduction));
}

Loops Nest::getReducedLoops() const {
  Loops loops;
  for (Expr reduction : getReductions())
    loops = unite(loops, reduction->bound);
  return loops;
}

Loops Nest::getKeptLoops() const {
  Loops loops;
  for (const Store &store : stores)
    loops = unite(loops, store.access.getLoops());
  return subtract(loops, getReducedLoops());
}

Loops Nest::getAllLoops() const {
  return unite(getKeptLoops(), getReducedLoops());
}

int64_t Nest::countGathers() const {
  return llvm::count_if(getLoads(),
                        [](Expr load) { return !load->access.isWindow(); });
}

bool Nest::hasFold() const {
  return llvm::any_of(getReductions(),
                      [](Expr node) { return node->kind == Kind::Fold; });
}

bool Nest::hasPlainReductions() const {
  Loops kept = getKeptLoops();
  auto isNarrow = [&](const Store &store) {
    return store.access.getLoops() == kept;
  };
  auto isPlain = [](Expr reduction) {
    return reduction->kind == Kind::Reduce &&
           llvm::none_of(listNodes(reduction->operands),
                         std::mem_fn(&Node::isReduction));
  };
  return llvm::all_of(stores, isNarrow) &&
         llvm::all_of(getReductions(), isPlain);
}

bool Nest::readsResults() const {
  return llvm::any_of(getLoads(), [&](Expr load) {
    return llvm::any_of(stores, [&](const Store &store) {
      return store.access.buffer->aliasClass == load->access.buffer->aliasClass;
    });
  });
}

bool Nest::fitsLaunch() const {
  // Each access is a view, whose sizes and strides may be parameters.
  constexpr size_t kMaxAccesses = 48;
  return getLoads().size() + stores.size() <= kMaxAccesses &&
         getNodes().size() <= kMaxLaunchNodes;
}

//===----------------------------------------------------------------------===//
// Rewriting
//===----------------------------------------------------------------------===//

Expr Rewriter::rewrite(Expr value) {
  if (Expr known = results.lookup(value))
    return known;
  for (Expr node :
       listNodes(value, [&](Expr node) { return results.contains(node); })) {
    pool.setLoc(node->loc);
    bool isChanged = llvm::any_of(node->children, [&](Expr child) {
      return results.lookup(child) != child;
    });
    Expr rebuilt = isChanged ? rebuild(node) : node;
    rebuilt = hook ? hook(node, rebuilt) : rebuilt;
    results[node] = rebuilt;
  }
  return results.lookup(value);
}

Index Rewriter::rewrite(const Index &index) {
  Index sum;
  for (const Index::Term &term : index.getTerms()) {
    Index product = term.factor;
    for (Expr atom : term.atoms)
      product = product * pool.getIndex(rewrite(atom));
    sum = sum + product;
  }
  return sum;
}

Access Rewriter::rewrite(Access access) {
  for (Index &index : llvm::concat<Index>(access.indices, access.guards))
    index = rewrite(index);
  return access;
}

Nest Rewriter::rewrite(Nest nest) {
  for (Store &store : nest.stores)
    store = {rewrite(store.access), rewrite(store.value)};
  return nest;
}

Expr Rewriter::rebuild(Expr node) {
  auto operands = llvm::map_to_vector(
      node->operands, [&](Expr operand) { return rewrite(operand); });
  auto indices = llvm::map_to_vector(
      node->indices, [&](const Index &index) { return rewrite(index); });
  Loops bound;
  for (Expr loop : node->bound)
    bound.append(subtract(rewrite(loop)->loops, bound));
  switch (node->kind) {
  case Kind::Loop:
    return pool.getValue(pool.resize(node, indices[0]));
  case Kind::Quotient:
    return pool.getValue(pool.floorDiv(indices[0], indices[1]));
  case Kind::Sum:
    return pool.getValue(indices[0]);
  case Kind::Holds:
    return pool.holds(indices);
  case Kind::Apply:
    return pool.reapply(node, operands);
  case Kind::Load:
    return pool.load(rewrite(node->access));
  case Kind::Reduce:
    return pool.reduce(*node->name, bound, operands[0]);
  case Kind::Peak:
    return pool.getPeak(bound, operands[0], operands[1]);
  case Kind::Carried:
    return pool.getCarried(bound, node->type, node->number);
  case Kind::Opaque:
    return pool.getOpaque(bound, node->type);
  case Kind::Fold:
    break;
  default:
    return node;
  }
  if (!bound.empty())
    return pool.fold(bound, operands, node->number);
  // One trip is left.
  Rewriter first(pool, [&](Expr, Expr part) {
    return part->kind == Kind::Carried ? operands[part->number] : part;
  });
  return first.rewrite(operands[operands.size() / 2 + node->number]);
}

Nest graph::withNewLoops(ExprPool &pool, const Nest &nest) {
  Rewriter rewriter(pool);
  for (Expr loop : nest.getAllLoops())
    rewriter.map(loop, pool.createLoop(loop->getExtent()));
  return rewriter.rewrite(nest);
}

Expr graph::guardLoads(ExprPool &pool, Expr value, ArrayRef<Index> guards) {
  if (guards.empty())
    return value;
  // What the guards themselves are computed from stays as it is.
  Rewriter rewriter(pool, [&](Expr, Expr node) {
    if (node->kind != Kind::Load)
      return node;
    Access access = node->access;
    for (const Index &guard : guards)
      if (Loops loops = guard.getLoops();
          loops.empty() ? !access.indices.empty() : node->dependsOn(loops))
        access.guards.push_back(guard);
    return pool.load(access);
  });
  for (const Index &guard : guards)
    for (const Index::Term &term : guard.getTerms())
      for (Expr atom : term.atoms)
        rewriter.map(atom, atom);
  return rewriter.rewrite(value);
}

//===----------------------------------------------------------------------===//
// Inverting accesses
//===----------------------------------------------------------------------===//

/// Adds what follows from one dimension of an access being at `position`.
static bool invertDim(ExprPool &pool, const Index &index, const Index &size,
                      const Index &position, Preimage &result) {
  struct Digit {
    Expr loop;
    Index stride;
    bool isReversed;
  };
  SmallVector<Digit> digits;
  Index first = index.getBase();
  for (Expr loop : index.getLoops()) {
    Index stride = index.getCoefficient(loop);
    bool isReversed = !stride.isNonNegative();
    if (isReversed) {
      first = first + stride * (loop->getExtent() - 1);
      stride = stride * -1;
    }
    if (result.loops.contains(loop) || stride.getTerms().size() != 1 ||
        !stride.isNonNegative())
      return false;
    digits.push_back({loop, stride, isReversed});
  }
  llvm::sort(digits, [](const Digit &a, const Digit &b) {
    return isSmallerStride(b.stride, a.stride);
  });

  Index step = digits.empty() ? 1 : digits.back().stride, span = step;
  SmallVector<Index> extents;
  for (const Digit &digit : llvm::reverse(digits)) {
    if (digit.stride != span)
      return false;
    span = span * digit.loop->getExtent();
    extents.insert(extents.begin(), digit.loop->getExtent());
  }
  Index distance = position - first;
  if (first != 0 || span != size)
    result.guards.append({distance, span - 1 - distance});
  result.guards.push_back(0 - pool.mod(distance, step));
  for (auto [digit, value] : llvm::zip_equal(
           digits, pool.delinearize(pool.floorDiv(distance, step), extents)))
    result.loops[digit.loop] =
        digit.isReversed ? digit.loop->getExtent() - 1 - value : value;
  return true;
}

std::optional<Preimage> graph::invert(ExprPool &pool, const Access &access,
                                      ArrayRef<Index> element) {
  Preimage result;
  for (auto [index, size, position] :
       llvm::zip_equal(access.indices, access.buffer->sizes, element))
    if (!index.isLinear() || !invertDim(pool, index, size, position, result))
      return std::nullopt;
  llvm::erase_if(result.guards, std::mem_fn(&Index::isNonNegative));
  return result;
}

bool graph::isInjective(ExprPool &pool, const Access &access) {
  return invert(pool, access, access.indices).has_value();
}

bool graph::covers(ExprPool &pool, const Access &first, const Access &second) {
  if (first.buffer != second.buffer)
    return false;
  std::optional<Preimage> preimage = invert(pool, first, second.indices);
  return preimage && preimage->guards.empty();
}

Expr graph::getStoredValue(ExprPool &pool, const Store &store,
                           const Access &load) {
  std::optional<Preimage> preimage = invert(pool, store.access, load.indices);
  if (!preimage || !preimage->guards.empty())
    return nullptr;
  Rewriter moved(pool);
  moved.map(*preimage);
  Expr value = guardLoads(pool, moved.rewrite(store.value), load.guards);
  return pool.select(pool.holds(load.guards), value, pool.getZero(value->type));
}

Access graph::getWhole(ExprPool &pool, const Buffer *buffer) {
  Access access = {buffer};
  for (const Index &size : buffer->sizes)
    access.indices.push_back(pool.createLoop(size));
  return access;
}

//===----------------------------------------------------------------------===//
// Splitting and ordering loops
//===----------------------------------------------------------------------===//

std::optional<std::pair<Expr, Index>> graph::findSplit(ExprPool &pool,
                                                       ArrayRef<Expr> nodes) {
  for (Expr quotient : nodes) {
    if (quotient->kind != Kind::Quotient)
      continue;
    for (Expr loop : quotient->loops) {
      Index step = quotient->indices[0].getCoefficient(loop);
      std::optional<Index> inner = quotient->indices[1].divideExactly(
          step.isNonNegative() ? step : step * -1);
      std::optional<Index> outer =
          inner ? loop->getExtent().divideExactly(*inner) : std::nullopt;
      if (!outer || *outer == 1 || *inner == 1)
        continue;
      Index both = pool.createLoop(*outer) * *inner;
      both = both + pool.createLoop(*inner);
      Rewriter rewriter(pool);
      rewriter.map(loop, both);
      if (rewriter.rewrite(Index::of(quotient)).isLinear())
        return std::pair(loop, both);
    }
  }
  return std::nullopt;
}

Nest graph::splitLoops(ExprPool &pool, Nest nest) {
  while (auto split = findSplit(pool, nest.getNodes())) {
    Rewriter rewriter(pool);
    rewriter.map(split->first, split->second);
    nest = rewriter.rewrite(nest);
  }
  return nest;
}

void graph::sortByStride(Loops &loops, const Access &access) {
  Index offset = access.getOffset();
  // Loops that do not move the access are outermost.
  Loops given = loops;
  auto isOutside = [&](Expr first, Expr second) {
    Index outer = offset.getCoefficient(first);
    Index inner = offset.getCoefficient(second);
    return inner != 0 && (outer == 0 || isSmallerStride(inner, outer));
  };
  llvm::sort(loops, [&](Expr first, Expr second) {
    return isOutside(first, second) ||
           (!isOutside(second, first) &&
            llvm::find(given, first) < llvm::find(given, second));
  });
}
