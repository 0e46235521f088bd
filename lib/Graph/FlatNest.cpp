//===- FlatNest.cpp - A nest as memory sees it ----------------------------===//

#include "TileDialect/Graph/FlatNest.h"

#include "TileDialect/IR/TileDialect.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

static Access flatten(const Access &access) {
  return {access.buffer, {access.getOffset()}, access.guards, /*isFlat=*/true};
}

FlatNest::FlatNest(ExprPool &pool, const Nest &given) : pool(pool) {
  nest = Rewriter(pool, [&](Expr, Expr node) {
           return node->kind == Kind::Load ? pool.load(flatten(node->access))
                                           : node;
         }).rewrite(given);
  for (Store &store : nest.stores)
    store.access = flatten(store.access);
}

Access FlatNest::getLargestAccess() const {
  SmallVector<Access> accesses;
  for (const Store &store : llvm::reverse(nest.stores))
    accesses.push_back(store.access);
  for (Expr load : nest.getLoads())
    accesses.push_back(load->access);
  auto measure = [](const Access &access) {
    Index linear =
        access.getOffset().filter(std::mem_fn(&Index::Term::isLinear));
    return countPoints(linear.getLoops()) *
           getElementBytes(access.buffer->element);
  };
  return *llvm::max_element(accesses, [&](const Access &a, const Access &b) {
    return isSmallerStride(measure(a), measure(b));
  });
}

bool FlatNest::canMerge(Expr outer, Expr inner) const {
  // Each other atom is a node, whose own indices are looked at in turn.
  auto agrees = [&](const Index &index) {
    return index.divide(Index::of(outer)).first ==
               index.divide(Index::of(inner)).first * inner->getExtent() &&
           llvm::all_of(index.getTerms(), [&](const Index::Term &term) {
             return term.isLinear() ||
                    intersect(term.atoms, {outer, inner}).empty();
           });
  };
  auto isMergeable = [&](Expr node) {
    return intersect(node->operands, {outer, inner}).empty() &&
           llvm::all_of(llvm::concat<const Index>(node->indices,
                                                  node->access.indices,
                                                  node->access.guards),
                        agrees);
  };
  return llvm::all_of(nest.getNodes(), isMergeable) &&
         llvm::all_of(nest.stores, [&](const Store &store) {
           return agrees(store.access.getOffset()) && store.value != outer &&
                  store.value != inner;
         });
}

Loops FlatNest::mergeRuns(ArrayRef<Expr> loops) {
  Loops merged;
  for (Expr loop : loops) {
    if (merged.empty() || !canMerge(merged.back(), loop)) {
      merged.push_back(loop);
      continue;
    }
    Expr both = pool.forceLoop(countPoints({merged.back(), loop}));
    Rewriter rewriter(pool);
    rewriter.map(merged.back(), Index(0));
    rewriter.map(loop, both);
    nest = rewriter.rewrite(nest);
    merged.back() = both;
  }
  return merged;
}

bool graph::isDense(const Access &access, Expr loop) {
  return access.getOffset().getCoefficient(loop) == 1;
}
