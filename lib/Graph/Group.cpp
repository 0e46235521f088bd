//===- Group.cpp - Merging nests into launches ----------------------------===//
//
// A group is a nest and those that have merged with it. Groups merge with their
// producers first, and then with those that only read the same input, as long
// as an order remains in which they can all run.
//
//===----------------------------------------------------------------------===//

#include "Merge.h"
#include "Siblings.h"
#include "TileDialect/Graph/Contraction.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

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
