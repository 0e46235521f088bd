//===- Merge.cpp - Merging two nests, and whether that pays ---------------===//
//
// Two nests merge if the later one's loops can be run with the earlier one's so
// that whatever one writes, the other touches only at the same point. The later
// one's loads then become the earlier one's expressions. A merged nest is a
// nest like any other, so a softmax grows by one reduction at a time.
//
//===----------------------------------------------------------------------===//

#include "Merge.h"

#include "Siblings.h"
#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Graph/Chain.h"
#include "TileDialect/Graph/Contraction.h"
#include "TileDialect/Graph/FlatNest.h"
#include "TileDialect/IR/Hints.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

/// Beside an accumulator: tiles of its size that are loaded, and stored.
constexpr int64_t kMaxEpilogueLoads = 3;
constexpr size_t kMaxEpilogueStores = 3;
/// A tile of a gemm wastes much of itself along a shorter loop than this.
constexpr int64_t kMinGemmExtent = 16;
constexpr int64_t kMinPixelRun = 128;

/// The work for one block above which, if SMs are idle, more launches pay. A
/// dense row is read at the most that an SM can draw.
constexpr int64_t kMaxRowElements = 1 << 20;
constexpr int64_t kMaxScatteredElements = 1 << 15;

//===----------------------------------------------------------------------===//
// Merging two nests
//===----------------------------------------------------------------------===//

/// Maps the loops of `later` to those of `earlier`, so that the two accesses
/// meet. It splits the loops of `earlier` as that needs.
static std::optional<Preimage> align(ExprPool &pool, Nest &earlier,
                                     const Access &ours, const Nest &later,
                                     const Access &theirs) {
  std::optional<Preimage> map = invert(pool, theirs, ours.indices);
  if (!map || !map->guards.empty() || !ours.guards.empty() ||
      !theirs.guards.empty() || !isInjective(pool, ours) ||
      countPoints(ours.getLoops()) != countPoints(theirs.getLoops()))
    return std::nullopt;

  // Loops that neither access moves along pair up in any order.
  Loops spare = subtract(earlier.getAllLoops(), ours.getLoops());
  Loops others = subtract(later.getAllLoops(), theirs.getLoops());
  if (!spare.empty() && !others.empty()) {
    if (countPoints(spare) != countPoints(others))
      return std::nullopt;
    Index flat;
    for (Expr loop : spare)
      flat = flat * loop->getExtent() + Index::of(loop);
    auto extents = llvm::map_to_vector(others, std::mem_fn(&Node::getExtent));
    for (auto [loop, digit] :
         llvm::zip_equal(others, pool.delinearize(flat, extents)))
      map->loops[loop] = digit;
  }

  auto getImages = [&] {
    return llvm::map_to_vector(
        map->loops, [&](auto &entry) { return pool.getValue(entry.second); });
  };
  while (auto split = findSplit(pool, listNodes(getImages()))) {
    Rewriter rewriter(pool);
    rewriter.map(split->first, split->second);
    earlier = rewriter.rewrite(earlier);
    for (auto &[loop, image] : map->loops)
      image = rewriter.rewrite(image);
  }
  if (!llvm::all_of(llvm::make_second_range(map->loops),
                    std::mem_fn(&Index::isLinear)))
    return std::nullopt;
  // A fold must go on running forwards.
  for (Expr reduction : later.getReductions())
    for (Expr loop : reduction->bound)
      if (reduction->kind == Kind::Fold && map->loops.contains(loop) &&
          !map->loops[loop].getAtom())
        return std::nullopt;
  return map;
}

static bool isWellFormed(const Nest &nest) {
  Loops kept = nest.getKeptLoops(), reduced = nest.getReducedLoops();
  Loops all = unite(kept, reduced);
  return llvm::all_of(nest.getReductions(),
                      [&](Expr reduction) {
                        return unite(reduction->bound, {}) == reduced;
                      }) &&
         llvm::all_of(nest.stores, [&](const Store &store) {
           Loops loops = store.access.getLoops();
           return (loops == kept || loops == all) &&
                  subtract(store.value->loops, loops).empty();
         });
}

static bool mayShareMemory(const Access &first, const Access &second) {
  return first.buffer->aliasClass == second.buffer->aliasClass;
}

SmallVector<std::pair<Access, Access>> graph::listLinks(const Nest &earlier,
                                                        const Nest &later) {
  SmallVector<std::pair<Access, Access>> links;
  Loops all = later.getAllLoops();
  SmallVector<Expr> earlierLoads = earlier.getLoads();
  for (Expr load : later.getLoads()) {
    for (const Store &store : earlier.stores)
      if (store.access.buffer == load->access.buffer)
        links.emplace_back(store.access, load->access);
    for (Expr other : earlierLoads)
      if (other->access.buffer == load->access.buffer && load->loops == all)
        links.emplace_back(other->access, load->access);
  }
  sortByLargest(links, [](const std::pair<Access, Access> &pair) {
    return pair.second.getLoops().size();
  });
  constexpr size_t kMaxLinks = 4;
  links.truncate(std::min(links.size(), kMaxLinks));
  return links;
}

std::optional<Nest> graph::merge(ExprPool &pool, Nest earlier,
                                 const Access &ours, const Nest &later,
                                 const Access &theirs) {
  std::optional<Preimage> map = align(pool, earlier, ours, later, theirs);
  if (!map)
    return std::nullopt;
  bool staysInPoint = true;
  Rewriter rewriter(pool, [&](Expr, Expr node) {
    if (node->kind != Kind::Load)
      return node;
    Expr value = node;
    for (const Store &store : earlier.stores) {
      if (store.access.isSameElement(node->access))
        value = pool.select(pool.holds(node->access.guards), store.value,
                            pool.getZero(node->type));
      else
        staysInPoint &= !mayShareMemory(store.access, node->access);
    }
    return value;
  });
  rewriter.map(*map);
  Nest moved = rewriter.rewrite(later);

  SmallVector<Access> touched = llvm::map_to_vector(
      earlier.getLoads(), [](Expr load) { return load->access; });
  for (const Store &store : earlier.stores)
    touched.push_back(store.access);
  // The nest with the reductions gives the hints.
  Nest result = earlier.getReductions().empty() ? moved : earlier;
  result.origin = Nest::Origin::Other;
  result.stores = earlier.stores;
  result.addOps(earlier);
  result.addOps(later);
  for (const Store &store : moved.stores) {
    for (const Access &access : touched)
      staysInPoint &= access.isSameElement(store.access) ||
                      !mayShareMemory(access, store.access);
    llvm::erase_if(result.stores, [&](const Store &old) {
      return old.access.isSameElement(store.access);
    });
    result.stores.push_back(store);
  }
  // Only loops that were reduced may be new to either nest.
  Loops both = intersect(earlier.getAllLoops(), moved.getAllLoops());
  if (!staysInPoint ||
      !(result.isChain ? matchChain(pool, result).has_value()
                       : isWellFormed(result)) ||
      !subtract(result.getKeptLoops(), both).empty())
    return std::nullopt;
  return result;
}

//===----------------------------------------------------------------------===//
// What is worth merging
//===----------------------------------------------------------------------===//

namespace {
/// What a gemm's speed depends on, of that which its epilogue can change.
struct GemmForm {
  const Buffer *left;
  SmallVector<const Buffer *, 2> rights;
  bool usesIm2col;
  /// The shortest of the innermost loops of M and N, if that is known.
  int64_t shortest = INT64_MAX;
};
} // namespace

static std::optional<GemmForm> getGemmForm(ExprPool &pool, const Nest &nest) {
  SmallVector<Product, 2> products = matchSiblings(nest);
  if (products.empty() || (products.size() > 1 && !canShareTiles(nest)) ||
      nest.stores.size() > std::max(kMaxEpilogueStores, products.size()))
    return std::nullopt;
  const Product *product = &products.front();
  Expr a = skipWidening(product->a), b = skipWidening(product->b);
  std::optional<Im2col> im2col = matchIm2col(a, product->m, product->k);
  if ((!im2col && !isCopyable(a)) || !isCopyable(b))
    return std::nullopt;
  Rewriter rewriter(pool);
  for (const Product &each : products)
    rewriter.map(each.sum, pool.getOpaque({}, each.sum->type));
  Nest epilogue = rewriter.rewrite(nest);
  Loops kept = nest.getKeptLoops();
  auto isLarge = [&](Expr load) { return load->loops == kept; };
  if (epilogue.countGathers() || epilogue.getKeptLoops() != kept ||
      llvm::count_if(epilogue.getLoads(), isLarge) > kMaxEpilogueLoads)
    return std::nullopt;

  // A row of an im2col tile is a pixel, whatever its row and its column.
  // Where the result's pixels are several runs, a tile keeps to one.
  if (im2col) {
    Loops runs = FlatNest(pool, epilogue).mergeRuns(im2col->pixels);
    if (runs.size() > 1 &&
        runs.back()->getExtent().getConstant() < kMinPixelRun)
      return std::nullopt;
  }
  GemmForm form = {a->access.buffer, {}, im2col.has_value()};
  for (const Product &each : products)
    form.rights.push_back(skipWidening(each.b)->access.buffer);
  FlatNest flat(pool, im2col ? epilogue : nest);
  for (Loops side : {product->m, product->n}) {
    sortByStride(side, nest.stores.back().access);
    if (side = flat.mergeRuns(side); !side.empty())
      form.shortest =
          std::min(form.shortest,
                   side.back()->getExtent().getConstant().value_or(INT64_MAX));
  }
  return form;
}

/// Whether one block for each tile of the kept loops would leave most of the
/// GPU idle for long.
static bool needsManyBlocks(ExprPool &pool, const Nest &nest, int64_t sms) {
  FlatNest flat(pool, nest);
  Access largest = flat.getLargestAccess();
  Loops kept = nest.getKeptLoops(), reduced = nest.getReducedLoops();
  std::optional<int64_t> blocks = countPoints(kept).getConstant();
  std::optional<int64_t> work = countPoints(reduced).getConstant();
  sortByStride(reduced, largest);
  bool isRow =
      isDense(largest, reduced.back()) && flat.mergeRuns(reduced).size() == 1;
  if (!blocks)
    return false;
  if (isRow)
    return *blocks < sms / 2 && work > kMaxRowElements;
  // A block takes at least a sector of a dense loop.
  constexpr int64_t kColumns = 16;
  int64_t columns =
      llvm::any_of(kept, [&](Expr loop) { return isDense(largest, loop); })
          ? kColumns
          : 1;
  return *blocks / columns < sms &&
         work.value_or(INT64_MAX) > kMaxScatteredElements / columns;
}

bool graph::mayHaveSiblings(const Graph &graph, const Nest &nest) {
  return nest.isGemm && !graph.options.isTilingGiven &&
         !hasTilingHints(nest.source);
}

constexpr StringRef kNoEpilogue =
    "as its epilogue, that would slow a gemm down";

static bool hasWideStore(const Nest &nest) {
  Loops reduced = nest.getReducedLoops();
  return llvm::any_of(nest.stores, [&](const Store &store) {
    return !intersect(store.access.getLoops(), reduced).empty();
  });
}

static StringRef findDrawbackForGemm(Graph &graph, const Nest &gemm,
                                     const Nest &other, const Nest &merged) {
  if (other.isGemm &&
      !(mayHaveSiblings(graph, gemm) && mayHaveSiblings(graph, other)))
    return "a given tiling is for one product";
  std::optional<GemmForm> before = getGemmForm(graph.pool, gemm);
  std::optional<GemmForm> after = getGemmForm(graph.pool, merged);
  bool isAsFast = after && after->left == before->left &&
                  llvm::is_contained(after->rights, before->rights.front()) &&
                  after->usesIm2col == before->usesIm2col &&
                  after->shortest >= std::min(before->shortest, kMinGemmExtent);
  if (!isAsFast || hasWideStore(merged) ||
      (!other.isGemm && !other.getReductions().empty()))
    return kNoEpilogue;
  return {};
}

StringRef graph::findDrawback(Graph &graph, const Nest &earlier,
                              const Nest &later, const Nest &merged) {
  if (!merged.fitsLaunch())
    return "one launch would have too many values or accesses";
  if (merged.countGathers() > earlier.countGathers() + later.countGathers())
    return "one launch would have to gather what two read in rows";
  if (merged.isChain) {
    bool isLight = merged.stores.size() <= kMaxEpilogueStores &&
                   merged.countGathers() <= earlier.countGathers();
    return isLight && matchChain(graph.pool, merged) ? "" : kNoEpilogue;
  }
  if (earlier.isGemm)
    return findDrawbackForGemm(graph, earlier, later, merged);
  if (later.isGemm)
    return findDrawbackForGemm(graph, later, earlier, merged);
  if (merged.hasFold()) {
    bool isAlone =
        earlier.getReductions().empty() || later.getReductions().empty();
    return isAlone && !hasWideStore(merged)
               ? ""
               : "a serial reduction would leave the rest one thread a row";
  }
  // Blocks can each take a part of plain reductions.
  return merged.getReducedLoops().empty() || merged.hasPlainReductions() ||
                 !needsManyBlocks(graph.pool, merged, graph.options.target.sms)
             ? ""
             : "one launch would leave most of the GPU idle";
}

StringRef graph::describeKinds(const Nest &earlier, const Nest &later) {
  Loops reduced = later.getReducedLoops();
  bool isSummed = llvm::any_of(later.getLoads(), [&](Expr load) {
    return load->dependsOn(reduced) &&
           llvm::any_of(earlier.stores, [&](const Store &store) {
             return store.access.buffer == load->access.buffer;
           });
  });
  if (isSummed && (later.isGemm || later.isChain))
    return "its products take that from memory, in tiles of their own";
  if (!reduced.empty() && !later.isGemm && (earlier.isGemm || earlier.isChain))
    return "that is a reduction, which a gemm's epilogue cannot hold";
  return later.isChain ? "its products have no prologue" : "";
}
