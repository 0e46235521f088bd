//===- ExpandSplits.cpp - The parts of a split, on the blocks of a cluster ===//

#include "../Splits.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "TileDialect/Transforms/Tiles.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEEXPANDSPLITS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

static bool isWrite(const MemoryAccess &access) { return access.writes; }

/// The op of the grid's body after which only the first block has work.
static Operation *getLastShared(GridOp grid, ArrayRef<SplitOp> splits) {
  return grid.getBody()->findAncestorOpInBlock(*SplitOp(splits.back()));
}

/// The accesses that lie before the end of the last split, and in none.
static SmallVector<MemoryAccess> getCommonAccesses(GridOp grid,
                                                   Operation *last) {
  SmallVector<MemoryAccess> accesses = getGlobalAccesses(grid);
  llvm::erase_if(accesses, [&](const MemoryAccess &access) {
    return access.getOp()->getParentOfType<SplitOp>() ||
           last->isBeforeInBlock(
               grid.getBody()->findAncestorOpInBlock(*access.getOp()));
  });
  return accesses;
}

/// Why a cluster cannot run these outermost splits, or nothing.
static std::string whyNotCluster(KernelOp kernel, ArrayRef<SplitOp> splits) {
  GpuTarget target = kernel.getTarget();
  if (!target.hasClusters)
    return (target.name + " has no clusters").str();
  std::optional<int64_t> parts =
      getConstantIntValue(SplitOp(splits[0]).getMixedRange().back());
  for (SplitOp split : splits) {
    if (!parts || *parts > kMaxClusterBlocks ||
        getConstantIntValue(split.getMixedRange().back()) != parts)
      return llvm::formatv("a cluster needs one constant number of parts for "
                           "all of a launch's splits, up to {0}",
                           kMaxClusterBlocks);
    if (writesOuterTile(split))
      return "a split writes a shared tile from outside it; allocate the tile "
             "in the split";
  }
  if (kernel.getTeamCount() > 1 || containsOp<TmaStoreOp>(kernel))
    return "the launch uses 'teams' or 'tile.tma_store'";
  GridOp grid = getGrid(kernel);
  SmallVector<MemoryAccess> reads, writes;
  for (const MemoryAccess &access :
       getCommonAccesses(grid, getLastShared(grid, splits))) {
    if (access.writes && !access.getOp()->use_empty())
      return "outside the splits, every block would need an atomic's old "
             "values";
    (access.writes ? writes : reads).push_back(access);
  }
  if (conflict(reads, writes))
    return "before the last split and outside them all, the launch may read "
           "what it writes";
  return {};
}

static void runInTurn(SplitOp split) {
  Emitter e(split);
  split.replaceAllUsesWith(combineInLoop(
      e, split, [&](Value number) { return emitPart(e, split, number); }));
  split.erase();
}

namespace {
class ClusterBuilder {
public:
  ClusterBuilder(KernelOp kernel, ArrayRef<SplitOp> splits)
      : kernel(kernel), grid(getGrid(kernel)), splits(splits),
        last(getLastShared(grid, splits)),
        parts(*getConstantIntValue(SplitOp(splits[0]).getMixedRange().back())) {
  }

  void run() {
    kernel.setParts(parts);
    Emitter e(&grid.getBody()->front());
    rank = BlockRankOp::create(e, e.getIndexType());
    isFirst = e.eq(rank, 0);
    SmallVector<Meetings> meetings = llvm::map_to_vector(
        splits, [&](SplitOp split) { return planMeetings(split); });
    SmallVector<MemoryAccess> reads;
    for (const MemoryAccess &access : getCommonAccesses(grid, last)) {
      if (access.writes)
        leaveToFirst(access.getOp()->getIterator(),
                     std::next(access.getOp()->getIterator()));
      else
        reads.push_back(access);
    }
    leaveToFirst(std::next(last->getIterator()), grid.getBody()->end());
    // The first block ends alone, and may write what the others have still to
    // read.
    bool mustMeet = last->getNextNode() &&
                    conflict(reads, getGlobalAccesses(last->getNextNode()));
    Block::iterator tail = std::next(last->getIterator());
    for (auto [split, needed] : llvm::zip(splits, meetings))
      expand(split, needed);
    e.setInsertionPoint(grid.getBody(), tail);
    if (mustMeet || !inUse.empty())
      MeetOp::create(e, inUse);
  }

private:
  /// Whether the blocks must meet at one end of a split to order their accesses
  /// to global memory, and whether the earlier of those are writes.
  struct Meeting {
    bool isNeeded = false, publishes = false;

    void order(ArrayRef<MemoryAccess> earlier, ArrayRef<MemoryAccess> later) {
      isNeeded |= conflict(earlier, later);
      publishes |= conflict(llvm::filter_to_vector<4>(earlier, isWrite), later);
    }
  };
  struct Meetings {
    Meeting before, after;
  };

  Meetings planMeetings(SplitOp split) const {
    // A split with results ends in a meeting that orders everything.
    Operation *fence = nullptr;
    for (SplitOp other : splits)
      if (other.getNumResults() && other->getBlock() == last->getBlock() &&
          isBefore(other, split))
        fence = other;
    SmallVector<MemoryAccess> all = getGlobalAccesses(grid), own, earlier,
                              later;
    for (const MemoryAccess &access : all) {
      Operation *op = access.getOp();
      if (split->isAncestor(op))
        own.push_back(access);
      else if (!isBefore(op, split))
        later.push_back(access);
      else if (!fence || isBefore(fence, op))
        earlier.push_back(access);
    }
    Meetings meetings;
    // In a loop, everything is both earlier and later.
    if (split->getParentOfType<LoopLikeOpInterface>()) {
      meetings.before.order(all, own);
      meetings.after.order(own, all);
    }
    meetings.before.order(earlier, own);
    meetings.after.order(own, later);
    return meetings;
  }

  void leaveToFirst(Block::iterator begin, Block::iterator end) {
    if (begin == end)
      return;
    Emitter e(&*begin);
    auto branch = scf::IfOp::create(e, isFirst, /*withElseRegion=*/false);
    branch.thenBlock()->getOperations().splice(
        branch.thenBlock()->begin(), branch->getBlock()->getOperations(), begin,
        end);
  }

  Values gather(Emitter &e, SplitOp split, ValueRange tiles) const {
    int64_t bytes = 0;
    for (Type type : tiles.getTypes())
      bytes += cast<ShapedType>(type).getNumElements() * getElementBytes(type);
    auto load = [&](Value peer) {
      Values values;
      for (auto [tile, type] : llvm::zip(tiles, split.getResultTypes()))
        values.push_back(fromTile(
            e, PeerLoadOp::create(e, inRegisters(tile.getType()), tile, peer),
            type));
      return values;
    };
    // Unrolled, all the loads are in flight at once, which takes registers.
    constexpr int64_t kMostInFlight = 32 << 10;
    if (bytes * parts > kMostInFlight)
      return combineInLoop(e, split, load);
    Values total = load(e.index(0));
    for (int64_t peer = 1; peer < parts; ++peer)
      total = combineParts(e, split, total, load(e.index(peer)));
    return total;
  }

  void expand(SplitOp split, Meetings needed) {
    explain(split, Topic::Schedules,
            llvm::formatv("its parts run on a cluster of {0} blocks", parts));
    Emitter e(split);
    if (needed.before.isNeeded)
      MeetOp::create(e, ValueRange(), needed.before.publishes);
    Values own = emitPart(e, split, rank), tiles;
    for (Value result : own)
      tiles.push_back(storeInShared(e, toTile(e, result)));
    if (!tiles.empty()) {
      MeetOp::create(e, tiles, /*publishes=*/true);
      auto branch = scf::IfOp::create(e, split.getResultTypes(),
                                      split == last ? isFirst : e.i1(true),
                                      /*withElseRegion=*/true);
      split.replaceAllUsesWith(branch);
      OpBuilder::InsertionGuard guard(e);
      e.setInsertionPointToStart(branch.thenBlock());
      scf::YieldOp::create(e, gather(e, split, tiles));
      e.setInsertionPointToStart(branch.elseBlock());
      scf::YieldOp::create(
          e,
          llvm::map_to_vector(split.getResultTypes(), [&](Type type) -> Value {
            return arith::ConstantOp::create(e, e.getZeroAttr(type));
          }));
    }
    if (tiles.empty() && needed.after.isNeeded)
      MeetOp::create(e, tiles, needed.after.publishes);
    // No block may reuse its tiles, or exit, while another reads them.
    if (split->getParentOp() == grid)
      inUse.append(tiles);
    else if (!tiles.empty())
      MeetOp::create(e, tiles);
    split.erase();
  }

  KernelOp kernel;
  GridOp grid;
  ArrayRef<SplitOp> splits;
  Operation *last;
  int64_t parts;
  Value rank, isFirst;
  /// The tiles of the splits that run once.
  Values inUse;
};
} // namespace

static LogicalResult expandSplits(KernelOp kernel) {
  SmallVector<SplitOp> splits;
  for (SplitOp split : collectOpsBackwards<SplitOp>(kernel)) {
    bool isWhole = isOneInteger(split.getMixedRange().back());
    if (!isWhole && !split->getParentOfType<SplitOp>()) {
      splits.insert(splits.begin(), split);
      continue;
    }
    if (isWhole) {
      Emitter e(split);
      split.replaceAllUsesWith(emitPart(e, split, e.index(0)));
      split.erase();
      continue;
    }
    alwaysExplain(split, Topic::Schedules,
                  "one block runs all its parts: it is within another split");
    runInTurn(split);
  }
  if (splits.empty())
    return success();
  std::string why = whyNotCluster(kernel, splits);
  if (why.empty()) {
    if (kernel.removeClusterAttr())
      alwaysExplain(
          kernel, Topic::Schedules,
          "'cluster' went unused: the cluster runs the parts of a split");
    ClusterBuilder(kernel, splits).run();
    return success();
  }
  for (SplitOp split : splits) {
    alwaysExplain(split, Topic::Schedules,
                  "one block runs all its parts: " + why);
    runInTurn(split);
  }
  return success();
}

namespace {
struct ExpandSplitsPass : tiles::impl::TileExpandSplitsBase<ExpandSplitsPass> {
  void runOnOperation() override {
    if (failed(
            transformKernels(getOperation(), Form::Sequential, expandSplits)))
      signalPassFailure();
  }
};
} // namespace
