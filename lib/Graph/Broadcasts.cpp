//===- Broadcasts.cpp - Dimensions that only a call may broadcast ---------===//

#include "Broadcasts.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

/// The loop `i`, if `index` is `size == 1 ? 0 : i`.
static Expr matchBroadcast(ExprPool &pool, const Index &index,
                           const Index &size) {
  Expr choice = index.getAtom();
  if (!choice || !choice->is<arith::SelectOp>() ||
      choice->operands[0] != pool.holds({size - 1, 1 - size}) ||
      !choice->operands[1]->isZero())
    return nullptr;
  Expr loop = pool.getIndex(choice->operands[2]).getAtom();
  return loop && loop->kind == Kind::Loop ? loop : nullptr;
}

/// 1 for a size above 1, and else 0.
static Index isAboveOne(ExprPool &pool, const Index &size) {
  constexpr int64_t kBeyondSizes = int64_t{1} << 48;
  return pool.floorDiv(size + kBeyondSizes - 2, kBeyondSizes);
}

void graph::checkBroadcasts(Graph &graph) {
  ExprPool &pool = graph.pool;
  for (Nest &nest : graph.nests) {
    Expr &value = nest.stores.front().value;
    if (value->kind != Kind::Load)
      continue;
    Access access = value->access;
    SmallVector<Requirement, 1> requirements;
    for (auto [index, size] :
         llvm::zip_equal(access.indices, access.buffer->sizes)) {
      Expr loop = matchBroadcast(pool, index, size);
      if (!loop)
        continue;
      llvm::erase(access.guards, index);
      llvm::erase(access.guards, size - 1 - index);
      Index last = isAboveOne(pool, size) * (loop->getExtent() - 1);
      requirements.push_back({nest.source, size - 1 - last,
                              /*isEquality=*/false,
                              countPoints(nest.getKeptLoops())});
    }
    if (!access.guards.empty())
      continue;
    value = pool.load(access);
    llvm::append_range(graph.requirements, requirements);
  }
}

/// A subscript's factors are taken to be positive, but a stride need not be.
static Expr strideBroadcast(Graph &graph, Expr load) {
  Access access = load->access;
  Buffer view = *access.buffer;
  for (auto [index, size, stride] :
       llvm::zip_equal(access.indices, view.sizes, view.strides)) {
    Expr loop = matchBroadcast(graph.pool, index, size);
    // Tiles need to know which dimension is dense.
    if (!loop || stride == 1)
      continue;
    index = Index::of(loop);
    stride = stride * isAboveOne(graph.pool, size);
    size = loop->getExtent();
  }
  if (access.isSameElement(load->access))
    return load;
  view.isRestrided = true;
  access.buffer = &graph.buffers.emplace_back(view);
  return graph.pool.load(access);
}

bool graph::strideBroadcasts(Graph &graph) {
  DenseSet<const Buffer *> written;
  for (const Nest &nest : graph.nests)
    for (const Store &store : nest.stores)
      written.insert(store.access.buffer->aliasClass);
  bool isChanged = false;
  for (Nest &nest : graph.nests)
    nest = Rewriter(graph.pool, [&](Expr, Expr node) {
             if (node->kind != Kind::Load || !node->access.guards.empty() ||
                 written.contains(node->access.buffer->aliasClass))
               return node;
             Expr window = strideBroadcast(graph, node);
             isChanged |= window != node;
             return window;
           }).rewrite(nest);
  return isChanged;
}
