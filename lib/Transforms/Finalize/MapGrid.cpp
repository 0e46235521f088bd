//===- MapGrid.cpp - From points of a grid to blocks ----------------------===//

#include "GridOrder.h"
#include "TileDialect/Analysis/Slice.h"
#include "TileDialect/Analysis/Walks.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEMAPGRID
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// Lets the next team start on its tiles as soon as this one has all of its
/// own.
static void passTurnAfterLastWait(Emitter &e, Block &block) {
  auto ops = llvm::reverse(block);
  auto last =
      llvm::find_if(ops, [](Operation &op) { return containsOp<WaitOp>(&op); });
  auto branch = last == ops.end() ? nullptr : dyn_cast<scf::IfOp>(*last);
  if (branch && branch.elseBlock()) {
    passTurnAfterLastWait(e, *branch.thenBlock());
    passTurnAfterLastWait(e, *branch.elseBlock());
    return;
  }
  e.setInsertionPoint(&block, last == ops.end()
                                  ? block.begin()
                                  : std::next(last->getIterator()));
  PassTurnOp::create(e);
}

/// Puts `store` under a condition, together with the work just before it that
/// serves only it.
static void guardStore(Operation *store, Value condition) {
  Emitter e(store);
  Block *block =
      scf::IfOp::create(e, condition, /*withElseRegion=*/false).thenBlock();
  Operation *guard = block->getParentOp();
  store->moveBefore(block->getTerminator());
  while (Operation *op = guard->getPrevNode()) {
    bool onlyComputes =
        isa<LoadOp>(op) || (isMemoryEffectFree(op) && !op->getNumRegions());
    if (!onlyComputes || llvm::any_of(op->getUsers(), [&](Operation *user) {
          return !guard->isProperAncestor(user);
        }))
      break;
    op->moveBefore(&block->front());
  }
}

namespace {
/// Rewrites one role's grid.
class GridMapper {
public:
  GridMapper(KernelOp kernel, GridOp grid, const GridOrder &order)
      : kernel(kernel), grid(grid), order(order), e(grid) {}

  void run() {
    int64_t clusterSize = kernel.getClusterSize();
    Value block = e.toI32(gpu::BlockIdOp::create(e, gpu::Dimension::x));
    rankInCluster = e.rem(block, clusterSize);
    for (BlockRankOp rank : collectOps<BlockRankOp>(grid))
      rank.replaceAllUsesWith(e.toIndex(rankInCluster));
    Value first = e.div(block, clusterSize);
    if (kernel.getPersistent() != true) {
      runUnit(first, nullptr);
    } else {
      Value stride = e.div(
          e.toI32(gpu::GridDimOp::create(e, gpu::Dimension::x)), clusterSize);
      bool hasTeams = kernel.getTeamCount() > 1 &&
                      grid->getBlock() == &getConsumerBlock(kernel);
      if (hasTeams)
        runTeams(first, stride);
      else
        e.loop(first, order.total, stride,
               [&](Value unit) { runUnit(unit, nullptr); });
    }
    grid.erase();
  }

private:
  /// The teams take the block's units in rotation.
  void runTeams(Value first, Value stride) {
    Value team = TeamOp::create(e);
    auto isMine = [&](Value turn) {
      return e.eq(e.rem(turn, kernel.getTeamCount()), team);
    };
    Value turns = e.ceilDiv(e.sub(order.total, first), stride);
    e.loop(e.i32(0), turns, 1, [&](Value turn) {
      runUnit(e.add(first, e.mul(turn, stride)), isMine(turn));
    });
    e.when(isMine(turns), [&] { TakeTurnOp::create(e); });
  }

  void runUnit(Value unit, Value mine) {
    if (!order.folded)
      return runShare(order.locate(e, unit), mine);
    e.loop(e.i32(0), order.countSides(e, unit), 1,
           [&](Value side) { runShare(order.locate(e, unit, side), mine); });
  }

  /// Runs this block's point, of those that its cluster takes.
  void runShare(SmallVector<Value> point, Value mine) {
    Value inGrid = e.i1(true), rank = rankInCluster;
    for (auto [coordinate, blocks, count] :
         llvm::zip(point, order.cluster, order.points)) {
      if (blocks == 1)
        continue;
      coordinate = e.add(e.mul(coordinate, blocks), e.rem(rank, blocks));
      rank = e.div(rank, blocks);
      if (getConstantIntValue(count).value_or(1) % blocks == 0)
        continue;
      inGrid = e.both(e.lt(coordinate, count), inGrid);
      coordinate = e.min(coordinate, e.sub(count, 1));
    }
    if (order.reversed)
      point.back() = e.sub(e.sub(order.points.back(), 1), point.back());
    runPoint(point, inGrid, mine);
  }

  void runPoint(ArrayRef<Value> point, Value inGrid, Value mine) {
    IRMapping indices;
    for (auto [argument, coordinate, points, step] :
         llvm::zip(grid.getBody()->getArguments(), point, order.points,
                   grid.getMixedSteps())) {
      // The minimum changes no value. It keeps the index's range known, so that
      // a window which stays inside needs no masks. An epilogue keeps them:
      // without any, ptxas may serialise the wgmmas before it.
      Value count = coordinate;
      if (getConstantIntValue(points) && !containsOp<AsyncGemmOp>(kernel))
        count = e.createOrFold<arith::MinUIOp>(count, e.sub(points, 1));
      count = e.createOrFold<arith::ExtUIOp>(e.getI64Type(), count);
      indices.map(argument, e.mul(e.toIndex(count), e.materialize(step)));
    }
    if (!mine)
      return cloneBody(indices, inGrid);
    e.when(
        mine,
        [&] {
          Block *block = TakeTurnOp::create(e)->getBlock();
          cloneBody(indices, inGrid);
          OpBuilder::InsertionGuard guard(e);
          passTurnAfterLastWait(e, *block);
          // With no wait at all, the turn must still be taken before it is
          // passed.
          if (isa<PassTurnOp>(block->front()))
            block->front().moveAfter(block->front().getNextNode());
        },
        [&] { skipBody(indices); });
  }

  /// A block outside the grid repeats its neighbour's point, but stores
  /// nothing.
  void cloneBody(IRMapping mapping, Value inGrid) {
    SmallVector<WindowOpInterface> accesses;
    for (Operation &op : *grid.getBody())
      accesses.append(collectOps<WindowOpInterface>(e.clone(op, mapping)));
    for (WindowOpInterface access : accesses)
      if (!getConstantIntValue(inGrid) && access.isStore() &&
          isa<MemRefType>(access.getMemory().getType()))
        guardStore(access, inGrid);
  }

  /// Steps over the slots that another team's point uses.
  void skipBody(IRMapping mapping) {
    Block *block = e.getInsertionBlock();
    Slice(*grid.getBody(), llvm::IsaPred<WaitOp>).clone(e, mapping);
    block->walk([](WaitOp wait) {
      Emitter skip(wait);
      SkipOp::create(skip, wait.getRing());
      wait.erase();
    });
  }

  KernelOp kernel;
  GridOp grid;
  const GridOrder &order;
  Emitter e;
  Value rankInCluster;
};
} // namespace

static LogicalResult mapGrid(KernelOp kernel) {
  if (!getGrid(kernel))
    return success();
  GridOrder order(kernel);
  for (GridOp grid : collectOps<GridOp>(kernel))
    GridMapper(kernel, grid, order).run();
  eraseDeadOps(kernel);
  return success();
}

namespace {
struct MapGridPass : tiles::impl::TileMapGridBase<MapGridPass> {
  void runOnOperation() override {
    if (failed(transformKernels(getOperation(), Form::Synchronized, mapGrid)))
      signalPassFailure();
  }
};
} // namespace
