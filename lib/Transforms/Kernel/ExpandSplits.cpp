//===- ExpandSplits.cpp - The parts of a split, on the blocks of a cluster ===//

#include "../Splits.h"
#include "Cluster.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEEXPANDSPLITS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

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
    SmallVector<SplitMeetings> meetings = planMeetings(grid, splits);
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
    bool mustMeet = last->getNextNode() && !ordersAll(last, grid) &&
                    conflict(reads, getGlobalAccesses(last->getNextNode()));
    Block::iterator tail = std::next(last->getIterator());
    for (auto [split, needed] : llvm::zip(splits, meetings))
      expand(split, needed);
    e.setInsertionPoint(grid.getBody(), tail);
    if (mustMeet)
      MeetOp::create(e, /*global=*/true);
  }

private:
  void leaveToFirst(Block::iterator begin, Block::iterator end) {
    if (begin == end)
      return;
    Emitter e(&*begin);
    auto branch = scf::IfOp::create(e, isFirst, /*withElseRegion=*/false);
    branch.thenBlock()->getOperations().splice(
        branch.thenBlock()->begin(), branch->getBlock()->getOperations(), begin,
        end);
  }

  void expand(SplitOp split, SplitMeetings needed) {
    explain(split, Topic::Schedules,
            llvm::formatv("its parts run on a cluster of {0} blocks", parts));
    Emitter e(split);
    if (needed.before.isNeeded)
      needed.before.emit(e);
    Values own = emitPart(e, split, rank);
    if (!own.empty())
      split.replaceAllUsesWith(exchangeResults(
          e, split, own, rank, /*toAll=*/split != last, needed.after));
    else if (needed.after.isNeeded)
      needed.after.emit(e);
    split.erase();
  }

  KernelOp kernel;
  GridOp grid;
  ArrayRef<SplitOp> splits;
  Operation *last;
  int64_t parts;
  Value rank, isFirst;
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
