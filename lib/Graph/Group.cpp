//===- Group.cpp - Merging nests into launches ----------------------------===//
//
// Two nests merge if the later one's loops can be run with the earlier one's so
// that whatever one writes, the other touches only at the same point. The later
// one's loads then become the earlier one's expressions. A merged nest is a
// nest like any other, so a softmax grows by one reduction at a time.
//
//===----------------------------------------------------------------------===//

#include "Siblings.h"
#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Graph/Chain.h"
#include "TileDialect/Graph/Contraction.h"
#include "TileDialect/Graph/FlatNest.h"
#include "TileDialect/Graph/Graph.h"
#include "TileDialect/IR/Hints.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

// What a launch may hold, within its registers and its parameters.

constexpr size_t kMaxNodes = 1024;
constexpr size_t kMaxAccesses = 48;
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

static Loops getAllLoops(const Nest &nest) {
  return unite(nest.getKeptLoops(), nest.getReducedLoops());
}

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
  Loops spare = subtract(getAllLoops(earlier), ours.getLoops());
  Loops others = subtract(getAllLoops(later), theirs.getLoops());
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

static bool mayAlias(const Access &first, const Access &second) {
  return first.buffer->aliasClass == second.buffer->aliasClass;
}

static std::optional<Nest> merge(ExprPool &pool, Nest earlier,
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
        staysInPoint &= !mayAlias(store.access, node->access);
    }
    return value;
  });
  for (auto &[loop, image] : map->loops)
    rewriter.map(loop, image);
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
      staysInPoint &=
          access.isSameElement(store.access) || !mayAlias(access, store.access);
    llvm::erase_if(result.stores, [&](const Store &old) {
      return old.access.isSameElement(store.access);
    });
    result.stores.push_back(store);
  }
  // Only loops that were reduced may be new to either nest.
  Loops both = intersect(getAllLoops(earlier), getAllLoops(moved));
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

/// Whether blocks could each take a part of the reduced loops.
static bool canSpanBlocks(const Nest &nest) {
  Loops kept = nest.getKeptLoops();
  return llvm::all_of(nest.stores,
                      [&](const Store &store) {
                        return store.access.getLoops() == kept;
                      }) &&
         llvm::all_of(nest.getReductions(), [](Expr reduction) {
           return reduction->kind == Kind::Reduce &&
                  llvm::none_of(listNodes(reduction->operands),
                                std::mem_fn(&Node::isReduction));
         });
}

static bool hasFold(const Nest &nest) {
  return llvm::any_of(nest.getReductions(),
                      [](Expr node) { return node->kind == Kind::Fold; });
}

/// A tiling that the user gave is for one product.
static bool mayHaveSiblings(const Graph &graph, const Nest &nest) {
  return nest.isGemm && !graph.options.isTilingGiven &&
         !hasTilingHints(nest.source);
}

/// Why a merged nest would be slower than the two, or nothing.
static StringRef findDrawback(Graph &graph, const Nest &earlier,
                              const Nest &later, const Nest &merged) {
  if (merged.getNodes().size() > kMaxNodes ||
      merged.getLoads().size() + merged.stores.size() > kMaxAccesses)
    return "one launch would have too many values or accesses";
  if (merged.countGathers() > earlier.countGathers() + later.countGathers())
    return "one launch would have to gather what two read in rows";
  constexpr StringRef kNoEpilogue =
      "as its epilogue, that would slow a gemm down";
  if (merged.isChain)
    return merged.stores.size() <= kMaxEpilogueStores &&
                   merged.countGathers() <= earlier.countGathers() &&
                   matchChain(graph.pool, merged)
               ? StringRef()
               : kNoEpilogue;
  Loops reduced = merged.getReducedLoops();
  bool hasWideStore = llvm::any_of(merged.stores, [&](const Store &store) {
    return !intersect(store.access.getLoops(), reduced).empty();
  });
  if (earlier.isGemm || later.isGemm) {
    const Nest &gemm = earlier.isGemm ? earlier : later;
    const Nest &other = earlier.isGemm ? later : earlier;
    std::optional<GemmForm> before = getGemmForm(graph.pool, gemm);
    std::optional<GemmForm> after = getGemmForm(graph.pool, merged);
    return (other.isGemm
                ? mayHaveSiblings(graph, gemm) && mayHaveSiblings(graph, other)
                : other.getReductions().empty()) &&
                   after && !hasWideStore && after->left == before->left &&
                   llvm::is_contained(after->rights, before->rights.front()) &&
                   after->usesIm2col == before->usesIm2col &&
                   after->shortest >= std::min(before->shortest, kMinGemmExtent)
               ? StringRef()
               : kNoEpilogue;
  }
  if (hasFold(merged))
    return !hasWideStore && (earlier.getReductions().empty() ||
                             later.getReductions().empty())
               ? ""
               : "a serial reduction would leave the rest one thread a row";
  return reduced.empty() || canSpanBlocks(merged) ||
                 !needsManyBlocks(graph.pool, merged, graph.options.target.sms)
             ? ""
             : "one launch would leave most of the GPU idle";
}

/// Why `later` cannot read what `earlier` writes in the same launch, as far as
/// their kinds tell.
static StringRef describeKinds(const Nest &earlier, const Nest &later) {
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

//===----------------------------------------------------------------------===//
// The order of the groups
//===----------------------------------------------------------------------===//

namespace {
struct Group {
  Nest nest;
  /// That of its last nest in the program.
  size_t position;
  /// The groups that it must follow, and those that must follow it.
  llvm::SetVector<Group *> before = {}, after = {};
  /// Why it did not merge with some of the latter.
  DenseMap<const Group *, StringRef> boundaries;
};

class Grouper {
public:
  explicit Grouper(Graph &graph);

  void joinProducers();
  void joinSiblings();
  void joinGemms();
  void finish();

private:
  void countLoads(const Nest &nest, int change);
  Nest prune(Nest merged, const Group &earlier, const Group &later);
  std::optional<Nest> findMerge(Group &earlier, const Group &later);
  void replace(Group &earlier, Group &later, const Nest &merged);
  bool tryMerge(Group &earlier, Group &later);

  Graph &graph;
  std::deque<Group> groups;
  /// How many loads each buffer has, in all the groups.
  DenseMap<const Buffer *, int> loads;
};
} // namespace

static void link(Group *earlier, Group *later) {
  if (!earlier || earlier == later)
    return;
  earlier->after.insert(later);
  later->before.insert(earlier);
}

/// Whether some third group must run between the two.
static bool hasDetour(Group &from, Group &to) {
  llvm::SetVector<Group *> reached = from.after;
  reached.remove(&to);
  for (size_t next = 0; next < reached.size(); ++next) {
    if (reached[next]->after.contains(&to))
      return true;
    reached.insert_range(reached[next]->after);
  }
  return false;
}

Grouper::Grouper(Graph &graph) : graph(graph) {
  struct History {
    Group *writer = nullptr;
    SmallVector<Group *> readers;
  };
  DenseMap<const Buffer *, History> histories;
  for (auto [position, nest] : llvm::enumerate(graph.nests)) {
    Group *group = &groups.emplace_back(
        Group{nest, position, {}, {}, DenseMap<const Group *, StringRef>()});
    countLoads(nest, 1);
    for (Expr load : nest.getLoads()) {
      History &history = histories[load->access.buffer->aliasClass];
      link(history.writer, group);
      history.readers.push_back(group);
    }
    for (const Store &store : nest.stores) {
      History &history = histories[store.access.buffer->aliasClass];
      link(std::exchange(history.writer, group), group);
      for (Group *reader : std::exchange(history.readers, {}))
        link(reader, group);
    }
  }
}

void Grouper::countLoads(const Nest &nest, int change) {
  for (Expr load : nest.getLoads())
    loads[load->access.buffer] += change;
}

/// Pairs of accesses that might be made to meet, the most telling first.
static SmallVector<std::pair<Access, Access>> listLinks(const Nest &earlier,
                                                        const Nest &later) {
  SmallVector<std::pair<Access, Access>> links;
  Loops all = getAllLoops(later);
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

/// Without the stores of temporaries that only the two groups read.
Nest Grouper::prune(Nest merged, const Group &earlier, const Group &later) {
  DenseMap<const Buffer *, int> change;
  for (auto [nest, sign] : {std::pair(&std::as_const(merged), 1),
                            {&earlier.nest, -1},
                            {&later.nest, -1}})
    for (Expr load : nest->getLoads())
      change[load->access.buffer] += sign;
  llvm::erase_if(merged.stores, [&](const Store &store) {
    const Buffer *buffer = store.access.buffer;
    return buffer->isTemporary() &&
           loads.lookup(buffer) + change.lookup(buffer) == 0;
  });
  return splitLoops(graph.pool, merged);
}

void Grouper::replace(Group &earlier, Group &later, const Nest &merged) {
  countLoads(merged, 1);
  countLoads(earlier.nest, -1);
  countLoads(later.nest, -1);
  later.nest = merged;
  later.boundaries.insert_range(earlier.boundaries);
  later.position = std::max(later.position, earlier.position);
  earlier.nest.stores.clear();
  for (Group *other : earlier.before.takeVector()) {
    other->after.remove(&earlier);
    if (StringRef reason = other->boundaries.lookup(&earlier); !reason.empty())
      other->boundaries.try_emplace(&later, reason);
    link(other, &later);
  }
  for (Group *other : earlier.after.takeVector()) {
    other->before.remove(&earlier);
    link(&later, other);
  }
}

/// It notes the reason if there is none.
std::optional<Nest> Grouper::findMerge(Group &earlier, const Group &later) {
  StringRef kinds = describeKinds(earlier.nest, later.nest);
  StringRef &boundary = earlier.boundaries[&later];
  boundary =
      kinds.empty() ? "its points need other elements than their own" : kinds;
  if (later.nest.isChain ||
      (earlier.nest.isChain && !later.nest.getReductions().empty()))
    return std::nullopt;
  auto isWanted = [&](const Nest &merged) {
    if (merged.stores.empty())
      return false;
    StringRef drawback = findDrawback(graph, earlier.nest, later.nest, merged);
    if (kinds.empty())
      boundary = drawback;
    return drawback.empty();
  };
  for (auto &[ours, theirs] : listLinks(earlier.nest, later.nest))
    if (std::optional<Nest> merged =
            merge(graph.pool, earlier.nest, ours, later.nest, theirs))
      if (Nest pruned = prune(*merged, earlier, later); isWanted(pruned))
        return pruned;

  // The gemm's own result is then stored nowhere.
  const Buffer *result = earlier.nest.stores.front().access.buffer;
  if (!mayHaveSiblings(graph, earlier.nest) ||
      loads.lookup(result) !=
          llvm::count_if(later.nest.getLoads(), [&](Expr load) {
            return load->access.buffer == result;
          }))
    return std::nullopt;
  std::optional<Nest> merged =
      mergeChunks(graph.pool, earlier.nest, later.nest);
  return merged && isWanted(*merged) ? merged : std::nullopt;
}

bool Grouper::tryMerge(Group &earlier, Group &later) {
  std::optional<Nest> merged = findMerge(earlier, later);
  if (!merged)
    return false;
  if (hasDetour(earlier, later)) {
    earlier.boundaries[&later] = "a third launch must run between them";
    return false;
  }
  replace(earlier, later, *merged);
  return true;
}

static SmallVector<Group *> sortByPosition(ArrayRef<Group *> groups) {
  SmallVector<Group *> sorted(groups);
  llvm::sort(sorted,
             [](Group *a, Group *b) { return a->position < b->position; });
  return sorted;
}

void Grouper::joinProducers() {
  for (Group &group : groups) {
    auto join = [&](Group *producer) { return tryMerge(*producer, group); };
    while (llvm::any_of(
        llvm::reverse(sortByPosition(group.before.getArrayRef())), join)) {
    }
  }
}

/// Groups that only share an input save reading it twice.
void Grouper::joinSiblings() {
  DenseMap<const Buffer *, Group *> lastReaders;
  for (Group &group : groups) {
    if (group.nest.isGemm || group.nest.isChain)
      continue;
    for (Expr load : group.nest.getLoads()) {
      Group *other = std::exchange(lastReaders[load->access.buffer], &group);
      if (other && other != &group && !group.after.contains(other) &&
          !other->nest.stores.empty() && !hasDetour(group, *other))
        tryMerge(*other, group);
    }
  }
}

/// Gemms that multiply the same A fill the GPU's waves together.
void Grouper::joinGemms() {
  DenseMap<const Buffer *, Group *> lastReaders;
  for (Group &group : groups) {
    if (!mayHaveSiblings(graph, group.nest) || group.nest.stores.empty())
      continue;
    Expr a = skipWidening(matchSiblings(group.nest).front().a);
    Group *other = std::exchange(lastReaders[a->access.buffer], &group);
    if (!other || other->after.contains(&group) ||
        group.after.contains(other) || hasDetour(*other, group) ||
        hasDetour(group, *other))
      continue;
    if (std::optional<Nest> merged =
            mergeParts(graph.pool, other->nest, group.nest))
      replace(*other, group, *merged);
  }
}

void Grouper::finish() {
  graph.nests.clear();
  DenseMap<Group *, size_t> waiting;
  std::map<size_t, Group *> ready;
  for (Group &group : groups)
    if (!group.nest.stores.empty() && !(waiting[&group] = group.before.size()))
      ready[group.position] = &group;
  while (!ready.empty()) {
    Group *group = ready.extract(ready.begin()).mapped();
    graph.nests.push_back(group->nest);
    if (!group->after.empty()) {
      Group *next = sortByPosition(group->after.getArrayRef()).front();
      StringRef reason = describeKinds(group->nest, next->nest);
      graph.nests.back().boundary = {
          next->nest.source,
          reason.empty() ? group->boundaries.lookup(next) : reason};
    }
    for (Group *next : group->after)
      if (--waiting[next] == 0)
        ready[next->position] = next;
  }
}

void graph::groupNests(Graph &graph) {
  Grouper grouper(graph);
  grouper.joinProducers();
  grouper.joinSiblings();
  grouper.joinGemms();
  grouper.finish();
}
