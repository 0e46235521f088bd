//===- Unordered.cpp - Accesses that nothing has ordered yet --------------===//

#include "Unordered.h"
#include "TileDialect/Analysis/Buffers.h"
#include <map>

using namespace mlir;
using namespace mlir::tiles;

Unordered::Unordered(const MemoryAccess &access, unsigned lacks)
    : access(access), footprint(access), lacks(lacks) {
  for (scope = access.getOp();
       !isa<LoopLikeOpInterface, GridOp, KernelOp>(scope);)
    scope = scope->getParentOp();
  // Only rings, and staging, have their buffers outside the grid.
  Operation *root = access.isGlobal()
                        ? nullptr
                        : getSharedRoot(access.use->get()).getDefiningOp();
  if (root && isa<KernelOp>(root->getParentOp()))
    buffer = root;
}

bool Unordered::isManual() const {
  auto store = dyn_cast<AsyncStoreOp>(access.getOp());
  return store && store.getManual() && !access.isGlobal() &&
         !isa_and_nonnull<GridOp>(loop);
}

/// Whether each element is loaded by one thread alone, which then overwrites
/// it.
static bool isInPlace(Operation *earlier, Operation *later) {
  auto load = dyn_cast<LoadOp>(earlier);
  auto store = dyn_cast<StoreOp>(later);
  if (!load || !store || load.getRows() || store.getRows())
    return false;
  RankedTensorType type = store.getValue().getType();
  ThreadLayout layout = getThreadLayout(type);
  return load.getMemory() == store.getMemory() &&
         hasDistinctElements(load.getMemory()) &&
         isEqualConstantIntOrValueArray(
             cast<WindowOpInterface>(earlier).getMixedOffsets(),
             cast<WindowOpInterface>(later).getMixedOffsets()) &&
         load.getType() == type &&
         llvm::none_of(layout.getDigits(), std::mem_fn(&ThreadDigit::isSame));
}

bool Unordered::conflictsWith(const MemoryAccess &later,
                              const Footprint &reach) const {
  if (!(access.writes || later.writes) || access.isGlobal() != later.isGlobal())
    return false;
  bool isOtherPoint = isa_and_nonnull<GridOp>(loop);
  // Points of the grid never conflict in global memory, by the language's rule.
  if (access.isGlobal())
    return !isOtherPoint && !(access.isAtomic && later.isAtomic) &&
           (loop || isSeveral || !isInPlace(access.getOp(), later.getOp())) &&
           footprint.meets(reach, loop);
  // A load that runs again reuses its barrier, wherever it puts its data.
  bool reloads =
      isa<AsyncLoadOp>(access.getOp()) && isa<AsyncLoadOp>(later.getOp());
  return footprint.meets(
      reloads || isOtherPoint ? reach.getWholeBuffer() : reach, loop);
}

/// Returns whether `into` had to grow.
static bool merge(Unordered &into, const Unordered &entry) {
  bool grows = (entry.lacks & ~into.lacks) != 0 || entry.younger < into.younger;
  into.lacks |= entry.lacks;
  into.younger = std::min(into.younger, entry.younger);
  into.isSeveral |= entry.isSeveral;
  return (into.isSeveral && into.footprint.widen(entry.footprint)) || grows;
}

static bool covers(const Unordered &known, const Unordered &entry) {
  Unordered merged = known;
  return !merge(merged, entry);
}

bool UnorderedSet::add(const Unordered &entry) {
  for (Unordered &known : entries) {
    if ((known.access.use != entry.access.use && !known.isSeveral) ||
        known.getKind() != entry.getKind())
      continue;
    if (known.access.use == entry.access.use &&
        known.isSeveral == entry.isSeveral)
      return merge(known, entry);
    if (known.isSeveral && covers(known, entry))
      return false;
  }
  constexpr size_t kMostExact = 32;
  if (entries.size() >= compacted + kMostExact)
    compact();
  entries.push_back(entry);
  return true;
}

bool UnorderedSet::add(const UnorderedSet &other) {
  bool grew = false;
  for (const Unordered &entry : other.entries)
    grew |= add(entry);
  return grew;
}

void UnorderedSet::compact() {
  SmallVector<Unordered, 0> all = std::exchange(entries, {});
  std::map<std::pair<decltype(all[0].getKind()), unsigned>, size_t> groups;
  for (const Unordered &entry : all) {
    auto [group, isNew] =
        groups.try_emplace({entry.getKind(), entry.lacks}, entries.size());
    if (isNew) {
      entries.push_back(entry);
      continue;
    }
    entries[group->second].isSeveral = true;
    merge(entries[group->second], entry);
  }
  compacted = entries.size();
}
