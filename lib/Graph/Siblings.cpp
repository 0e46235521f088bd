//===- Siblings.cpp - Products that share an operand ----------------------===//

#include "Siblings.h"

#include "TileDialect/Graph/Contraction.h"
#include "TileDialect/Graph/FlatNest.h"

#include <numeric>

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

/// A shorter run of a result would be stored in less than a sector.
constexpr int64_t kMinChunk = 16;

bool graph::canShareTiles(const Nest &gemm) {
  SmallVector<std::pair<Type, bool>> forms;
  for (const Nest &part : getParts(gemm)) {
    SmallVector<Product, 2> products = matchSiblings(part);
    if (products.empty() || products.size() > kMaxSiblings)
      return false;
    for (const Product &product : products) {
      Expr a = skipWidening(product.a), b = skipWidening(product.b);
      auto isDenseAlong = [&](ArrayRef<Expr> loops) {
        return llvm::any_of(
            loops, [&](Expr loop) { return isDense(b->access, loop); });
      };
      if (!isCopyable(a) || !isCopyable(b) || !b->type.isFloat(16) ||
          isImage(a, product.m, product.k) ||
          isDenseAlong(product.k) == isDenseAlong(product.n) ||
          !countPoints(product.n).getConstant() || product.n.empty())
        return false;
      forms.emplace_back(b->type, isDenseAlong(product.n));
    }
  }
  return llvm::all_equal(forms);
}

/// Writes out the pieces of a loop that comparisons cut into a few equal ones.
static Nest unrollPieces(ExprPool &pool, const Nest &nest) {
  llvm::MapVector<Expr, int64_t> lengths;
  for (Expr node : nest.getNodes()) {
    Expr loop =
        node->kind == Kind::Holds ? getBoundedLoop(node->indices[0]) : nullptr;
    if (!loop)
      continue;
    const Index &guard = node->indices[0];
    std::optional<int64_t> extent = loop->getExtent().getConstant();
    std::optional<int64_t> base = guard.getBase().getConstant();
    if (!extent || !base)
      continue;
    int64_t &length = lengths.try_emplace(loop, *extent).first->second;
    length =
        std::gcd(length, guard.getCoefficient(loop) == 1 ? *base : *base + 1);
  }
  for (auto [loop, length] : lengths) {
    int64_t count = *loop->getExtent().getConstant() / length;
    if (length < kMinChunk || count * nest.stores.size() > kMaxSiblings)
      continue;
    Nest result = nest;
    result.stores.clear();
    Index within = pool.createLoop(length);
    for (int64_t piece = 0; piece < count; ++piece) {
      Rewriter rewriter(pool);
      rewriter.map(loop, within + piece * length);
      result.stores.append(rewriter.rewrite(nest).stores);
    }
    return result;
  }
  return nest;
}

std::optional<Nest> graph::mergeChunks(ExprPool &pool, const Nest &gemm,
                                       const Nest &reader) {
  const Store &result = gemm.stores.front();
  if (gemm.stores.size() != 1 || !result.access.buffer->isTemporary() ||
      !reader.getReductions().empty())
    return std::nullopt;
  bool isPossible = true;
  Nest merged = gemm;
  merged.stores = Rewriter(pool,
                           [&](Expr, Expr node) {
                             if (node->access.buffer != result.access.buffer)
                               return node;
                             Expr value =
                                 getStoredValue(pool, result, node->access);
                             isPossible &= value && node->access.guards.empty();
                             return value ? value : node;
                           })
                      .rewrite(unrollPieces(pool, reader))
                      .stores;
  merged = splitLoops(pool, merged);
  merged.addOps(reader);
  if (!isPossible || getParts(merged).size() != 1 || !canShareTiles(merged) ||
      merged.readsResults())
    return std::nullopt;
  SmallVector<Product, 2> products = matchSiblings(merged);
  // Every other element of a result would be stored by itself.
  auto isStoredDensely = [&](const Store &store) {
    return llvm::any_of(store.access.getLoops(), [&](Expr loop) {
      return isDense(store.access, loop) &&
             loop->getExtent().getConstant().value_or(kMinChunk) >= kMinChunk;
    });
  };
  if (products.size() < 2 || !llvm::all_of(merged.stores, isStoredDensely) ||
      countPoints(merged.getKeptLoops()) *
              static_cast<int64_t>(products.size()) !=
          countPoints(gemm.getKeptLoops()))
    return std::nullopt;
  return merged;
}

/// `gemm`, with the loops of M and of K that `other` has.
static std::optional<Nest> adoptLoops(ExprPool &pool, const Nest &gemm,
                                      const Nest &other) {
  Product ours = matchSiblings(getParts(gemm).front()).front();
  Product theirs = matchSiblings(getParts(other).front()).front();
  Expr a = skipWidening(ours.a), wanted = skipWidening(theirs.a);
  if (a->access.buffer != wanted->access.buffer ||
      countPoints(a->loops) != countPoints(wanted->loops))
    return std::nullopt;
  std::optional<Preimage> point =
      invert(pool, a->access, wanted->access.indices);
  if (!point || !point->guards.empty())
    return std::nullopt;
  Rewriter rewriter(pool);
  for (auto &[loop, index] : point->loops) {
    if (!index.isLinear())
      return std::nullopt;
    rewriter.map(loop, index);
  }
  Nest moved = rewriter.rewrite(gemm);
  SmallVector<Product, 2> now = matchSiblings(getParts(moved).front());
  if (now.empty() || now[0].a != theirs.a || now[0].k != theirs.k ||
      now[0].m != theirs.m || now[0].batch != theirs.batch)
    return std::nullopt;
  return moved;
}

std::optional<Nest> graph::mergeParts(ExprPool &pool, const Nest &first,
                                      const Nest &second) {
  if (!canShareTiles(first) || !canShareTiles(second) ||
      getParts(first).size() + getParts(second).size() > kMaxSiblings)
    return std::nullopt;
  // The one with the finer loops keeps them.
  std::optional<Nest> merged = first, added = adoptLoops(pool, second, first);
  if (!added)
    std::tie(merged, added) =
        std::pair(adoptLoops(pool, first, second), second);
  if (!merged)
    return std::nullopt;
  merged->stores.append(added->stores);
  merged->addOps(*added);
  if (!canShareTiles(*merged) || merged->readsResults())
    return std::nullopt;
  return merged;
}
