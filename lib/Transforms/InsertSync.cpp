//===- InsertSync.cpp - Barriers, fences and store waits ------------------===//
//
// The analysis walks the computing threads' code with the set of earlier
// accesses that are not yet ordered before what follows, and what each still
// lacks. When an access conflicts with one of them, it inserts what is lacking.
// Loops run until that set settles.
//
//===----------------------------------------------------------------------===//

#include "Accesses.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEINSERTSYNC
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

namespace {
/// What an access still lacks.
enum Lacks : unsigned {
  /// It may still be running.
  Completion = 1,
  /// Only the thread that made it, or waited for it, knows that it is over.
  Barrier = 2,
  /// The async proxy may not have seen it.
  Fence = 4,
};

struct Unordered {
  MemoryAccess access;
  /// The outermost loop that has started a new trip since.
  Operation *loop;
  unsigned lacks;
  /// For a fill: its ring has told every thread, so a fence needs no barrier.
  bool published = false;

  bool isSameAs(const Unordered &other) const {
    return access.use == other.access.use && loop == other.loop &&
           published == other.published;
  }
  /// Whether the program's own `tile.tma_store_wait` guards the tile.
  bool isManual() const {
    auto store = dyn_cast<AsyncStoreOp>(access.getOp());
    return store && store.getManual() && !access.isGlobal() &&
           !isa_and_nonnull<GridOp>(loop);
  }
};

struct State {
  SmallVector<Unordered> entries;

  /// Returns whether that added anything.
  bool add(const Unordered &entry) {
    for (Unordered &known : entries) {
      if (!known.isSameAs(entry))
        continue;
      bool grows = (entry.lacks & ~known.lacks) != 0;
      known.lacks |= entry.lacks;
      return grows;
    }
    entries.push_back(entry);
    return true;
  }
};

/// The ops that must precede an access.
struct Repair {
  /// Set to `read` if a wait is needed.
  std::optional<bool> storeWait, stagedWait;
  bool await = false, fence = false, globalFence = false, barrier = false;

  void addWait(const MemoryAccess &access) {
    std::optional<bool> &read =
        access.agent == MemoryAccess::TmaStore ? storeWait : stagedWait;
    if (access.agent == MemoryAccess::Wgmma)
      await = true;
    else
      read = read.value_or(true) && !access.isGlobal();
  }
};

class SyncInserter {
public:
  explicit SyncInserter(KernelOp kernel) : kernel(kernel), writes(kernel) {}

  void run() {
    State state;
    Block &block = getConsumerBlock(kernel);
    visit(block, state);
    // A block's shared memory must outlive the stores that read it.
    Repair repair;
    for (const Unordered &entry : state.entries)
      if (entry.lacks & Completion &&
          entry.access.agent == MemoryAccess::TmaStore &&
          !entry.access.isGlobal())
        repair.storeWait = true;
    if (stagesForTma(kernel))
      repair.stagedWait = true;
    Emitter e(kernel);
    e.setInsertionPointToEnd(&block);
    apply(repair, e, state);
  }

private:
  void visit(Block &block, State &state) {
    for (Operation &op : block) {
      if (isa<scf::ForOp>(op) ||
          (isa<GridOp>(op) && kernel.getPersistent() == true)) {
        visitLoop(&op, state);
      } else if (isa<scf::IfOp>(op)) {
        State other = state;
        visit(op.getRegion(0).front(), state);
        if (!op.getRegion(1).empty())
          visit(op.getRegion(1).front(), other);
        for (const Unordered &entry : other.entries)
          state.add(entry);
      } else if (isa<GridOp>(op)) {
        visit(op.getRegion(0).front(), state);
      } else {
        order(&op, state);
        record(&op, state);
      }
    }
  }

  void visitLoop(Operation *loop, State &state) {
    // What came before the loop is settled once, not in each trip.
    order(loop, state);
    State head = heads.lookup(loop);
    for (const Unordered &entry : state.entries)
      head.add(entry);
    for (bool changed = true; std::exchange(changed, false);) {
      State end = head;
      visit(loop->getRegion(0).front(), end);
      for (Unordered entry : end.entries) {
        state.add(entry);
        if (loop->isAncestor(entry.access.getOp()) &&
            (!entry.loop || loop->isAncestor(entry.loop)))
          entry.loop = loop;
        changed |= head.add(entry);
      }
    }
    heads[loop] = head;
  }

  /// Inserts before `op` what the accesses in it need.
  void order(Operation *op, State &state) {
    Repair repair;
    op->walk([&](Operation *nested) {
      auto load = dyn_cast<AsyncLoadOp>(nested);
      if (load && isReleased(load.getRing()))
        return;
      for (const MemoryAccess &access : getAccesses(nested, writes))
        for (const Unordered &entry : state.entries)
          if (!(op != nested && op->isAncestor(entry.access.getOp())) &&
              conflict(entry.access, access, entry.loop))
            addRepair(entry, access, repair);
    });
    if (auto release = dyn_cast<ReleaseOp>(op))
      orderRelease(release, state, repair);
    Emitter e(op);
    apply(repair, e, state);
  }

  static void addRepair(const Unordered &entry, const MemoryAccess &later,
                        Repair &repair) {
    bool fence = later.isAsync() && entry.lacks & Fence;
    repair.fence |= fence;
    repair.globalFence |= fence && entry.access.isGlobal();
    if (entry.published) {
      repair.barrier |=
          entry.lacks & Barrier && isa<AsyncLoadOp>(later.getOp());
      return;
    }
    bool wait = entry.lacks & Completion && !entry.isManual();
    if (wait)
      repair.addWait(entry.access);
    repair.barrier |= wait || fence || entry.lacks & Barrier;
  }

  /// The ring's barrier orders a warp's reads before the refill, once they are
  /// over and fenced.
  static void orderRelease(ReleaseOp release, State &state, Repair &repair) {
    SmallVector<AsyncLoadOp> loads = getRingLoads(release.getRing());
    bool byTma = llvm::any_of(
        loads, [](AsyncLoadOp load) { return isTma(load.getMethod()); });
    llvm::erase_if(state.entries, [&](const Unordered &entry) {
      Value root = getSharedRoot(entry.access.use->get());
      if (llvm::none_of(loads, [&](AsyncLoadOp load) {
            return getSharedRoot(load.getTile()) == root;
          }))
        return false;
      repair.fence |= byTma && entry.lacks & Fence;
      if (entry.lacks & Completion &&
          entry.access.agent == MemoryAccess::TmaStore)
        repair.addWait(entry.access);
      return true;
    });
  }

  void apply(const Repair &repair, Emitter &e, State &state) {
    if (repair.await)
      record(AwaitOp::create(e, 0, ValueRange()), state);
    if (repair.storeWait)
      record(TmaStoreWaitOp::create(e, 0, *repair.storeWait), state);
    if (repair.stagedWait && containsOp<StagedFlushOp>(kernel))
      StagedFlushOp::create(e, /*all=*/true);
    if (repair.stagedWait)
      record(StagedWaitOp::create(e, *repair.stagedWait), state);
    if (repair.fence)
      record(ProxyFenceOp::create(e, repair.globalFence), state);
    if (repair.barrier)
      record(SyncOp::create(e), state);
  }

  /// Updates the state for having run `op`.
  void record(Operation *op, State &state) {
    for (Unordered &entry : state.entries)
      entry.lacks = getLacksAfter(op, entry);
    llvm::erase_if(state.entries,
                   [](const Unordered &entry) { return entry.lacks == 0; });

    if (auto wait = dyn_cast<WaitOp>(op)) {
      // A fill is over, for every thread, at the wait. But a thread may not
      // have seen the barrier yet, so the next fill needs one of its own.
      for (AsyncLoadOp load : getRingLoads(wait.getRing()))
        for (const MemoryAccess &access : getAccesses(load, writes))
          state.add({access, nullptr,
                     (access.isAsync() ? 0U : Fence) |
                         (access.isGlobal() ? 0U : Barrier),
                     /*published=*/true});
    } else if (!isa<AsyncLoadOp>(op)) {
      for (const MemoryAccess &access : getAccesses(op, writes))
        state.add({access, nullptr,
                   Barrier | (access.isAsync() ? Completion : Fence)});
    }
  }

  static unsigned getLacksAfter(Operation *op, const Unordered &entry) {
    unsigned lacks = entry.lacks;
    const MemoryAccess &access = entry.access;
    auto finishes = [&](MemoryAccess::Agent agent, bool read) {
      return access.agent == agent && !(read && access.isGlobal());
    };
    if (isa<SyncOp>(op))
      return lacks & Completion && !entry.isManual() ? lacks : lacks & ~Barrier;
    if (auto fence = dyn_cast<ProxyFenceOp>(op))
      if (lacks & Fence && (fence.getGlobal() || !access.isGlobal()))
        return (lacks & ~Fence) | (entry.published ? 0U : Barrier);
    if (auto await = dyn_cast<AwaitOp>(op))
      if (await.getPending() == 0 && access.agent == MemoryAccess::Wgmma)
        return lacks & ~Completion;
    if (auto wait = dyn_cast<StagedWaitOp>(op))
      if (finishes(MemoryAccess::StagedStore, wait.getRead()))
        return lacks & ~Completion;
    if (auto wait = dyn_cast<TmaStoreWaitOp>(op))
      if (lacks & Completion &&
          finishes(MemoryAccess::TmaStore, wait.getRead()))
        return (wait.getPending() == 0 ? lacks & ~Completion : lacks) | Barrier;
    return lacks;
  }

  KernelOp kernel;
  GlobalWrites writes;
  /// What has reached the start of each loop so far. It keeps nested loops from
  /// being solved again from nothing.
  DenseMap<Operation *, State> heads;
};
} // namespace

static LogicalResult insertSync(KernelOp kernel) {
  SyncInserter(kernel).run();
  return success();
}

namespace {
struct InsertSyncPass : tiles::impl::TileInsertSyncBase<InsertSyncPass> {
  void runOnOperation() override {
    if (failed(advanceKernels(getOperation(), Stage::InsertSync, insertSync)))
      signalPassFailure();
  }
};
} // namespace
