//===- Graph.cpp - A run of linalg ops, and its temporaries ---------------===//

#include "TileDialect/Graph/Graph.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

/// Each piece costs every element a guarded load.
constexpr int kMaxPieces = 8;

Buffer *Graph::addTemporary(Type element, ArrayRef<Index> sizes) {
  Buffer &buffer = buffers.emplace_back();
  buffer.element = element;
  buffer.sizes.assign(sizes);
  buffer.strides.resize(sizes.size(), 1);
  for (size_t dim = sizes.size(); dim-- > 1;)
    buffer.strides[dim - 1] = buffer.strides[dim] * sizes[dim];
  buffer.aliasClass = &buffer;
  return &buffer;
}

Access Graph::addTemporaryOver(Type element, ArrayRef<Expr> loops) {
  return {addTemporary(element, llvm::map_to_vector(
                                    loops, std::mem_fn(&Node::getExtent))),
          llvm::map_to_vector<0>(loops, Index::of)};
}

SizeBounds Graph::getBounds(const Index &size) const {
  SizeBounds result;
  if (size.getTerms().size() != 1 || size.getTerms()[0].factor < 1)
    return result;
  const Index::Term &term = size.getTerms()[0];
  result.min = result.max = result.divisor = term.factor;
  for (Expr atom : term.atoms) {
    SizeBounds own = bounds.lookup(atom);
    if (llvm::MulOverflow(result.min, own.min, result.min) ||
        llvm::MulOverflow(result.divisor, own.divisor, result.divisor))
      return {};
    if (llvm::MulOverflow(result.max, own.max, result.max))
      result.max = INT64_MAX;
  }
  return result;
}

static bool isWhole(ExprPool &pool, const Access &access) {
  return covers(pool, access, getWhole(pool, access.buffer));
}

/// Rewrites a nest that writes part of a buffer into one that writes all of it.
/// The rest of it is `old`, or undefined if that is null.
static std::optional<Nest> widenPiece(ExprPool &pool, const Nest &nest,
                                      const Buffer *old) {
  const Store &store = nest.stores.front();
  Access whole = getWhole(pool, store.access.buffer);
  std::optional<Preimage> preimage = invert(pool, store.access, whole.indices);
  if (!preimage || nest.stores.size() > 1 || !nest.getReductions().empty())
    return std::nullopt;
  Rewriter rewriter(pool);
  rewriter.map(*preimage);
  Expr piece =
      guardLoads(pool, rewriter.rewrite(store.value), preimage->guards);
  Expr rest = old ? pool.load({old, whole.indices}) : pool.getZero(piece->type);
  Nest result = nest;
  result.stores = {
      {whole, pool.select(pool.holds(preimage->guards), piece, rest)}};
  result = splitLoops(pool, result);
  if (result.countGathers() > nest.countGathers())
    return std::nullopt;
  return result;
}

void graph::renameTemporaries(Graph &graph) {
  ExprPool &pool = graph.pool;
  DenseMap<const Buffer *, int> pieces;
  for (const Nest &nest : graph.nests)
    for (const Store &store : nest.stores)
      if (store.access.buffer->isTemporary() && !isWhole(pool, store.access))
        ++pieces[store.access.buffer];

  DenseMap<const Buffer *, const Buffer *> versions;
  for (Nest &nest : graph.nests) {
    nest =
        Rewriter(pool, [&](Expr, Expr node) {
          if (node->kind != Kind::Load || !node->access.buffer->isTemporary())
            return node;
          Access access = node->access;
          access.buffer = versions.lookup(access.buffer);
          // What was never written may hold anything.
          return access.buffer ? pool.load(access) : pool.getZero(node->type);
        }).rewrite(nest);
    Access first = nest.stores.front().access;
    if (int count = pieces.lookup(first.buffer);
        count > 0 && count <= kMaxPieces && !isWhole(pool, first))
      nest =
          widenPiece(pool, nest, versions.lookup(first.buffer)).value_or(nest);
    for (Store &store : nest.stores) {
      const Buffer *buffer = store.access.buffer;
      if (!buffer->isTemporary())
        continue;
      const Buffer *&version = versions[buffer];
      if (!version || isWhole(pool, store.access))
        version = graph.addTemporary(buffer->element, buffer->sizes);
      store.access.buffer = version;
    }
  }
}

void graph::plan(Graph &graph) {
  renameTemporaries(graph);
  inlineProducers(graph);
  if (graph.options.numbers == Numbers::Relaxed)
    fuseChains(graph);
  prepareProducts(graph);
  groupNests(graph);
  arrangeResults(graph);
  if (graph.options.numbers == Numbers::Relaxed)
    relaxNumbers(graph);
}
