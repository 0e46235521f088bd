//===- PlaceWaits.cpp - Asynchronous gemms --------------------------------===//

#include "DeferStores.h"
#include "LoopUtils.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "mlir/IR/Matchers.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEPLACEWAITS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// Starts `gemm` on top of `acc`, which is a tile or a future.
static AsyncGemmOp start(GemmOp gemm, Value acc) {
  Emitter e(gemm);
  if (matchPattern(acc, m_AnyZeroFloat()) || matchPattern(acc, m_Zero()))
    acc = nullptr;
  return AsyncGemmOp::create(e, FutureType::get(e.getContext(), gemm.getType()),
                             gemm.getA(), gemm.getB(), acc,
                             gemm.getTransposeA(), gemm.getTransposeB());
}

static bool reads(Operation *gemm, Value ring) {
  return llvm::any_of(gemm->getOperands(), [&](Value operand) {
    RingOp source = getRingOf(operand);
    return source && source.getResult() == ring;
  });
}

/// Whether `op` writes a shared tile that no ring protects.
static bool writesUnprotected(Operation *op) {
  auto load = dyn_cast<AsyncLoadOp>(op);
  return !(load && isReleased(load.getRing())) && !isa<StagedStoreOp>(op) &&
         llvm::any_of(op->getOpOperands(), isSharedWrite);
}

//===----------------------------------------------------------------------===//
// Gemms that stay in flight from trip to trip
//===----------------------------------------------------------------------===//

/// Whether each of the loop's gemms only adds to a carried value that nothing
/// else looks at, from tiles that outlast the trip.
static bool onlyAccumulates(scf::ForOp loop) {
  SmallVector<GemmOp> gemms = collectOps<GemmOp>(loop);
  if (gemms.empty() || loop.getUnsignedCmp() || containsOp<AsyncGemmOp>(loop) ||
      llvm::any_of(collectOps<Operation *>(loop), writesUnprotected))
    return false;
  size_t chained = 0;
  for (BlockArgument carried : loop.getRegionIterArgs()) {
    Value sum = carried;
    size_t length = 0;
    for (; sum.hasOneUse(); ++length) {
      auto gemm = dyn_cast<GemmOp>(*sum.user_begin());
      if (!gemm || gemm->getParentOp() != loop ||
          !isa<SharedType>(gemm.getA().getType()))
        break;
      sum = gemm;
    }
    if (sum.hasOneUse() &&
        &*sum.use_begin() == loop.getTiedLoopYieldedValue(carried))
      chained += length;
  }
  return chained == gemms.size() &&
         llvm::all_of(loop.getOps<ReleaseOp>(), [&](ReleaseOp release) {
           return mayHoldTwoSlots(release.getRing().getDefiningOp<RingOp>()) ||
                  llvm::none_of(gemms, [&](GemmOp gemm) {
                    return reads(gemm, release.getRing());
                  });
         });
}

static void keepInFlight(scf::ForOp loop) {
  SmallVector<GemmOp> gemms = collectOps<GemmOp>(loop);
  explain(gemms.back(), Topic::Schedules, "stays in flight into the next trip");
  auto lagging =
      llvm::filter_to_vector(loop.getOps<ReleaseOp>(), [&](ReleaseOp release) {
        return llvm::any_of(
            gemms, [&](GemmOp gemm) { return reads(gemm, release.getRing()); });
      });
  IRMapping first = peelFirstTrip(loop);

  // Once this trip's gemms are all that is pending, the previous trip's slots
  // are free.
  Emitter e(gemms.back());
  e.setInsertionPointAfter(gemms.back());
  Operation *await = AwaitOp::create(e, gemms.size(), ValueRange());
  for (ReleaseOp release : lagging) {
    first.lookup(release.getOperation())->erase();
    if (release->isBeforeInBlock(await))
      release->moveAfter(await);
  }

  SmallVector<Value> futures;
  for (auto [carried, result] :
       llvm::zip(loop.getRegionIterArgs(), loop.getResults())) {
    if (!llvm::any_of(carried.getUsers(), llvm::IsaPred<GemmOp>))
      continue;
    Type type = FutureType::get(e.getContext(),
                                cast<RankedTensorType>(carried.getType()));
    carried.setType(type);
    result.setType(type);
    futures.push_back(result);
  }
  e.setInsertionPointAfter(loop);
  auto last = AwaitOp::create(e, 0, futures);
  for (auto [future, tile] : llvm::zip(futures, last.getResults()))
    future.replaceAllUsesExcept(tile, last);
  for (ReleaseOp release : lagging)
    e.clone(*release);

  for (GemmOp gemm : gemms) {
    for (GemmOp each :
         {cast<GemmOp>(first.lookup(gemm.getOperation())), gemm}) {
      each->replaceAllUsesWith(start(each, each.getAccMutable().get()));
      each.erase();
    }
  }
}

//===----------------------------------------------------------------------===//
// Gemms that are awaited within their block
//===----------------------------------------------------------------------===//

namespace {
class WaitPlacer {
public:
  void run(Block &block) {
    for (Operation &op : llvm::make_early_inc_range(block)) {
      if (auto release = dyn_cast<ReleaseOp>(op)) {
        if (isBusy(release.getRing()))
          deferred.push_back(release);
        continue;
      }
      auto gemm = dyn_cast<GemmOp>(op);
      // wgmma can add to a result that is still pending.
      auto *chained = llvm::find_if(pending, [&](Pending &entry) {
        return gemm && entry.old == gemm.getAcc().getDefiningOp() &&
               entry.old->hasOneUse();
      });
      Value acc =
          chained == pending.end() ? Value() : chained->started.getResult();
      awaitFirst(countNeeded(&op, acc ? gemm.getAcc() : Value()), &block,
                 op.getIterator());
      if (gemm)
        pending.push_back({gemm, start(gemm, continueFrom(gemm))});
    }
    awaitFirst(pending.size(), &block, block.end());
    for (GemmOp gemm : llvm::reverse(finished))
      gemm.erase();
  }

private:
  struct Pending {
    /// The synchronous op, which stands for the result until it is awaited.
    GemmOp old;
    AsyncGemmOp started;
  };

  Value continueFrom(GemmOp gemm) {
    for (Pending &entry : pending)
      if (entry.old == gemm.getAcc().getDefiningOp())
        return entry.started;
    return gemm.getAcc();
  }

  bool isBusy(Value ring) const {
    return llvm::any_of(pending, [&](const Pending &entry) {
      return reads(entry.started, ring);
    });
  }

  /// How many of the oldest gemms must finish before `op`.
  size_t countNeeded(Operation *op, Value chained) {
    size_t needed = 0;
    op->walk([&](Operation *nested) {
      bool reusesRing = isa<AcquireOp, WaitOp>(nested) &&
                        llvm::any_of(deferred, [&](ReleaseOp release) {
                          return release.getRing() == nested->getOperand(0);
                        });
      bool nestsWork =
          nested != op &&
          isa<scf::ForOp, GemmOp, AsyncGemmOp, WaitOp, ReleaseOp>(nested);
      if (reusesRing || nestsWork || writesUnprotected(nested) ||
          isa<scf::ForOp>(nested) ||
          (nested == op && op->hasTrait<OpTrait::IsTerminator>()))
        needed = pending.size();
      for (auto [position, entry] : llvm::enumerate(pending))
        if (entry.old.getResult() != chained &&
            llvm::is_contained(nested->getOperands(), entry.old.getResult()))
          needed = std::max(needed, position + 1);
    });
    return needed;
  }

  void awaitFirst(size_t count, Block *block, Block::iterator before) {
    if (count == 0)
      return;
    SmallVector<Value> futures;
    SmallVector<GemmOp> opened;
    for (auto [old, started] : ArrayRef(pending).take_front(count)) {
      finished.push_back(old);
      if (!started->use_empty())
        continue;
      futures.push_back(started);
      opened.push_back(old);
    }
    OpBuilder builder(block, before);
    auto await =
        AwaitOp::create(builder, pending[count - 1].old.getLoc(),
                        static_cast<int64_t>(pending.size() - count), futures);
    for (auto [old, tile] : llvm::zip(opened, await.getResults()))
      old.replaceAllUsesWith(tile);
    pending.erase(pending.begin(), pending.begin() + count);
    llvm::erase_if(deferred, [&](ReleaseOp release) {
      if (isBusy(release.getRing()))
        return false;
      release->moveBefore(block, before);
      return true;
    });
  }

  SmallVector<Pending> pending;
  SmallVector<ReleaseOp> deferred;
  SmallVector<GemmOp> finished;
};
} // namespace

static LogicalResult placeWaits(KernelOp kernel) {
  for (scf::ForOp loop : collectOpsBackwards<scf::ForOp>(kernel))
    if (onlyAccumulates(loop))
      keepInFlight(loop);
  llvm::SetVector<Block *> blocks;
  for (GemmOp gemm : collectOps<GemmOp>(kernel))
    blocks.insert(gemm->getBlock());
  for (Block *block : blocks)
    WaitPlacer().run(*block);
  eraseDeadOps(kernel);
  deferStores(kernel);
  return success();
}

namespace {
struct PlaceWaitsPass : tiles::impl::TilePlaceWaitsBase<PlaceWaitsPass> {
  void runOnOperation() override {
    if (failed(advanceKernels(getOperation(), Stage::PlaceWaits, placeWaits)))
      signalPassFailure();
  }
};
} // namespace
