//===- Chain.cpp - A product that sums over the results of others ---------===//

#include "TileDialect/Graph/Chain.h"

#include "TileDialect/Graph/Contraction.h"
#include "TileDialect/Graph/FlatNest.h"
#include "TileDialect/IR/Hints.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

bool Chain::isWeighted(Expr reduction) const {
  return contains(reduction, [&](Expr node) { return node == peak; });
}

/// Sorts the nest's reductions into the chain's fields, and says whether each
/// has its place. It leaves the loops alone.
static bool findReductions(Chain &chain) {
  SmallVector<Expr> reductions = chain.nest.getReductions();
  Loops reduced = chain.nest.getReducedLoops();
  chain.inners.clear();
  chain.running.clear();
  chain.peak = chain.weight = nullptr;
  for (Expr node : reductions) {
    std::optional<Product> product = matchProduct(node, node->loops);
    if (node->dependsOn(reduced)) {
      if (!product)
        return false;
      Expr left = skipWidening(product->a), right = skipWidening(product->b);
      if (!isCopyable(left) || !isCopyable(right))
        return false;
      chain.inners.push_back(
          {node, node->bound.front(), left->access, right->access});
    } else if (node->kind == Kind::Peak) {
      if (std::exchange(chain.peak, node))
        return false;
    } else if (product && !product->n.empty() && !chain.weight &&
               isCopyable(skipWidening(product->b))) {
      Expr values = skipWidening(product->b);
      chain.values = values->access;
      chain.weight = product->a->type == values->type ? product->a
                                                      : product->a->operands[0];
      chain.running.insert(chain.running.begin(), node);
    } else {
      chain.running.push_back(node);
    }
  }
  return chain.weight && !chain.inners.empty();
}

/// What is loaded for each score.
static SmallVector<Expr> listScoreLoads(const Chain &chain) {
  auto isInner = [&](Expr node) {
    return node->isReduction() && node->dependsOn(chain.key);
  };
  return llvm::filter_to_vector(
      listNodes(chain.running, isInner), [&](Expr node) {
        return node->kind == Kind::Load && node->dependsOn(chain.key) &&
               node->dependsOn(chain.row);
      });
}

/// Of loops whose extents only the call knows, the first counts as longest.
static Expr getLongest(ArrayRef<Expr> loops) {
  return *llvm::max_element(loops, [](Expr a, Expr b) {
    return isSmallerStride(a->getExtent(), b->getExtent());
  });
}

std::optional<Chain> graph::matchChain(ExprPool &pool, const Nest &nest) {
  FlatNest flat(pool, nest);
  Chain chain;
  chain.nest = flat.get();
  if (!findReductions(chain))
    return std::nullopt;
  Loops kept = nest.getKeptLoops(), rows = kept;
  Loops columns = subtract(kept, chain.weight->loops);
  columns = intersect(columns, chain.values.getLoops());
  rows = subtract(rows, chain.values.getLoops());
  for (const Chain::Inner &inner : chain.inners)
    rows = subtract(intersect(rows, inner.left.getLoops()),
                    inner.right.getLoops());
  Loops batch = subtract(kept, unite(rows, columns));
  Loops keys = flat.mergeByStride(chain.running.front()->bound, chain.values);
  columns = flat.mergeByStride(columns, chain.values);
  rows = flat.mergeByStride(rows, chain.inners.front().left);
  for (const Chain::Inner &inner : chain.inners)
    if (flat.mergeByStride(inner.sum->bound, inner.left).size() != 1)
      return std::nullopt;
  chain.batch = flat.mergeByStride(batch, chain.values);
  if (keys.size() != 1 || columns.size() != 1)
    return std::nullopt;
  chain.key = keys.front();
  chain.column = columns.front();
  chain.row = rows.empty() ? pool.forceLoop(1) : getLongest(rows);
  // Points that read the same keys and values are neighbours, and share L2.
  chain.batch.append(subtract(rows, chain.row));

  chain.nest = flat.get();
  findReductions(chain);
  // A number that is loaded for each score takes more bytes still, so the
  // points that share one are the nearest neighbours.
  for (Expr load : listScoreLoads(chain)) {
    Loops sharers = subtract(chain.batch, load->loops);
    chain.batch = subtract(chain.batch, sharers);
    chain.batch.append(sharers);
  }
  Loops all = chain.nest.getKeptLoops();
  auto isTileable = [&](const Store &store) {
    Loops loops = store.access.getLoops();
    return subtract(all, unite(loops, chain.column)).empty() &&
           subtract(store.value->loops, loops).empty();
  };
  auto isRunning = [&](Expr node) {
    return node->kind == Kind::Reduce && node->bound == keys &&
           (node == chain.running.front() || !node->dependsOn(chain.column));
  };
  auto isInner = [&](const Chain::Inner &inner) {
    return !llvm::is_contained(inner.left.getLoops(), chain.key) &&
           llvm::is_contained(inner.right.getLoops(), chain.key) &&
           inner.depth->getExtent().getConstant();
  };
  if (!chain.column->getExtent().getConstant() ||
      !llvm::all_of(chain.nest.stores, isTileable) ||
      !llvm::all_of(chain.running, isRunning) ||
      !llvm::all_of(chain.inners, isInner))
    return std::nullopt;
  return chain;
}

ChainProblem graph::describeChain(const Graph &graph, const Chain &chain) {
  auto getMost = [&](ArrayRef<Expr> loops) {
    return graph.getBounds(countPoints(loops)).max;
  };
  ChainProblem problem;
  problem.batches = getMost(chain.batch);
  problem.rows = getMost(chain.row);
  problem.keys = getMost(chain.key);
  problem.columns = getMost(chain.column);
  problem.operandBytes = getElementBytes(chain.weight->type);
  for (const Chain::Inner &inner : chain.inners) {
    problem.depth += getMost(inner.depth);
    problem.operandBytes = std::max(
        problem.operandBytes, getElementBytes(inner.left.buffer->element));
  }
  problem.products = static_cast<int64_t>(chain.inners.size());
  problem.usesWgmma =
      problem.operandBytes <= 2 || chain.nest.source->hasAttr(kTf32Hint);
  for (Expr load : listScoreLoads(chain))
    problem.scoreBytes += getElementBytes(load->type);
  return problem;
}

/// Makes `store` write a new temporary, whose rows are those of the one gemm
/// that reads it.
static void arrange(Graph &graph, Nest &chain, size_t number, Nest &gemm,
                    Expr load) {
  ExprPool &pool = graph.pool;
  std::optional<Product> product = matchProduct(gemm);
  if (!product)
    return;
  Expr other = skipWidening(product->a) == load ? skipWidening(product->b)
                                                : skipWidening(product->a);
  Loops order = subtract(load->loops, product->k), inner = product->k;
  if (!subtract(inner, load->loops).empty() || !load->access.isWindow() ||
      !load->access.guards.empty())
    return;
  sortByStride(order, gemm.stores.back().access);
  sortByStride(inner, other->access);
  order.append(inner);
  std::optional<Preimage> point =
      invert(pool, load->access, chain.stores[number].access.indices);
  if (!point || !point->guards.empty())
    return;

  Access read = graph.addTemporaryOver(load->type, order);
  Rewriter toStore(pool);
  toStore.map(*point);
  Nest changed = chain;
  changed.stores[number].access = toStore.rewrite(read);
  changed = splitLoops(pool, changed);
  std::optional<Chain> form = matchChain(pool, changed);
  if (!form || !changed.stores[number].access.isWindow() ||
      !isDense(form->nest.stores[number].access, form->column))
    return;
  chain = changed;
  Rewriter toLoad(pool);
  toLoad.map(load, pool.load(read));
  gemm = toLoad.rewrite(gemm);
}

void graph::arrangeResults(Graph &graph) {
  DenseMap<const Buffer *, SmallVector<std::pair<Nest *, Expr>, 1>> readers;
  DenseMap<const Buffer *, int> writers;
  for (Nest &nest : graph.nests) {
    for (Expr load : nest.getLoads())
      readers[load->access.buffer].emplace_back(&nest, load);
    for (const Store &store : nest.stores)
      ++writers[store.access.buffer];
  }
  for (Nest &nest : graph.nests) {
    for (size_t number = 0; nest.isChain && number < nest.stores.size();
         ++number) {
      const Buffer *buffer = nest.stores[number].access.buffer;
      if (!buffer->isTemporary() || writers[buffer] != 1 ||
          readers[buffer].size() != 1)
        continue;
      if (auto [reader, load] = readers[buffer].front();
          reader->isGemm && load->dependsOn(reader->getReducedLoops()))
        arrange(graph, nest, number, *reader, load);
    }
  }
}
