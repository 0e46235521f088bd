//===- LowerRings.cpp - Rings, copies and barriers ------------------------===//

#include "Rings.h"
#include "TileDialect/Conversion/TileToNVGPU/Passes.h"
#include "TileDialect/IR/ReadOnly.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILELOWERRINGS
#include "TileDialect/Conversion/TileToNVGPU/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

// Named barriers. Number 0 is for the whole block.
static constexpr int64_t kFirstTeamBarrier = 1;
static constexpr int64_t kFirstTurnBarrier = 8;

static bool hasDependentLaunch(Operation *function) {
  return function
      ->walk<WalkOrder::PreOrder>([](KernelOp kernel) {
        return kernel.getDependentLaunch() == true ? WalkResult::interrupt()
                                                   : WalkResult::skip();
      })
      .wasInterrupted();
}

namespace {
class RingLowering {
public:
  explicit RingLowering(KernelOp kernel)
      : kernel(kernel), device(kernel), tma(device) {}

  void run() {
    SmallVector<Operation *> ops = collectOps<Operation *>(kernel);
    for (RingOp ring : collectOps<RingOp>(kernel))
      rings.try_emplace(ring, device, ring);
    startAndFinishTurns();
    // Ops are erased last, since a fill is lowered by looking at all of it.
    llvm::erase_if(ops, [&](Operation *op) { return !lower(op); });
    initializeBarriers();
    orderWithOtherKernels();
    for (RolesOp roles : kernel.getOps<RolesOp>()) {
      Emitter e(roles);
      e.setInsertionPointToEnd(&roles.getProducer().front());
      for (const auto &ring : rings)
        ring.second.finish(e);
    }
    for (Operation *op : llvm::reverse(ops))
      op->erase();
    eraseDeadOps(kernel);
  }

private:
  void initializeBarriers() {
    if (rings.empty())
      return;
    Emitter e = device.atStart();
    e.when(e.eq(device.getThread(), 0), [&] {
      for (const auto &ring : rings)
        ring.second.initialize(e);
      if (device.isHopper())
        NVVM::FenceMbarrierInitOp::create(e);
    });
    if (kernel.getClusterSize() == 1) {
      NVVM::Barrier0Op::create(e);
      return;
    }
    NVVM::ClusterArriveOp::create(e, e.getUnitAttr());
    NVVM::ClusterWaitOp::create(e, e.getUnitAttr());
  }

  /// A dependent kernel gets this far while the one before it runs. It waits
  /// before it lets the next one start, so that no more than two overlap.
  void orderWithOtherKernels() {
    Emitter e = device.atStart();
    if (kernel.getDependentLaunch() == true)
      NVVM::GriddepcontrolOp::create(e, NVVM::GridDepActionKind::wait);
    if (hasDependentLaunch(
            kernel->getParentWithTrait<OpTrait::IsIsolatedFromAbove>()))
      NVVM::GriddepcontrolOp::create(
          e, NVVM::GridDepActionKind::launch_dependents);
  }

  int64_t getPartyThreads() {
    return kernel.getTeamCount() > 1 ? kernel.getTeamThreads()
                                     : kWarpgroupThreads;
  }
  int64_t getPartyCount() {
    return kernel.getConsumerThreads() / getPartyThreads();
  }
  Value getParty(Emitter &e) {
    return e.div(device.getWarp(), getPartyThreads() / kWarpThreads);
  }

  /// A party waits at its own barrier, where the one before it arrives.
  void takeTurn(Emitter &e) {
    Value id = e.add(getParty(e), kFirstTurnBarrier);
    NVVM::BarrierOp::create(e, Type(), id, e.i32(2 * getPartyThreads()),
                            nullptr, Value());
  }
  void passTurn(Emitter &e) {
    Value id =
        e.add(e.rem(e.add(getParty(e), 1), getPartyCount()), kFirstTurnBarrier);
    NVVM::BarrierArriveOp::create(e, id, e.i32(2 * getPartyThreads()));
  }

  void startAndFinishTurns() {
    if (!containsOp<TakeTurnOp>(kernel))
      return;
    Block &block = getConsumerBlock(kernel);
    Emitter e =
        &block == kernel.getBody() ? device.atStart() : Emitter(&block.front());
    e.when(e.eq(getParty(e), getPartyCount() - 1), [&] { passTurn(e); });
    // Warpgroups all take as many turns, so the last one passed is the first's.
    e.setInsertionPointToEnd(&block);
    if (kernel.getTeamCount() == 1)
      e.when(e.eq(getParty(e), 0), [&] { takeTurn(e); });
  }

  Value getTeam(Emitter &e) {
    return kernel.getTeamCount() > 1 ? getParty(e) : e.i32(0);
  }

  void sync(Emitter &e) {
    if (kernel.getTeamThreads() == kWarpThreads)
      return Device::syncWarp(e);
    Value id = e.add(getTeam(e), kFirstTeamBarrier);
    NVVM::BarrierOp::create(e, Type(), id, e.i32(kernel.getTeamThreads()),
                            nullptr, Value());
  }

  void store(Emitter &e, AsyncStoreOp op) {
    if (isTma(op.getMethod()))
      device.asLeader(e, device.getRole(op), [&] { tma.store(e, op); });
    else
      emitThreadCopy(e, device, op, op.getMethod(),
                     static_cast<int64_t>(*op.getBytes()));
  }

  /// Returns whether `op` has been replaced.
  bool lower(Operation *op) {
    Emitter e(op);
    auto ringOf = [&](auto user) -> const LoweredRing & {
      return rings.find(user.getRing())->second;
    };
    // A thread that has issued no store has nothing to wait for, so all may
    // wait.
    auto waitForStores = [&](uint64_t pending, bool read) {
      NVVM::CpAsyncBulkWaitGroupOp::create(e, pending,
                                           read ? e.getUnitAttr() : nullptr);
    };
    bool replaced = true;
    TypeSwitch<Operation *>(op)
        .Case([&](AcquireOp user) {
          user.replaceAllUsesWith(ringOf(user).acquire(e, user));
        })
        .Case([&](AsyncLoadOp user) { ringOf(user).load(e, user, tma); })
        .Case([&](CommitOp user) { ringOf(user).commit(e, user); })
        .Case(
            [&](WaitOp user) { user.replaceAllUsesWith(ringOf(user).wait(e)); })
        .Case([&](ReleaseOp user) { ringOf(user).release(e); })
        .Case([&](SkipOp user) { ringOf(user).skip(e); })
        .Case([&](AsyncStoreOp copy) { store(e, copy); })
        .Case([&](TmaStoreWaitOp wait) {
          waitForStores(wait.getPending(), wait.getRead());
        })
        .Case([&](StagedWaitOp wait) { waitForStores(0, wait.getRead()); })
        .Case([&](SyncOp) { sync(e); })
        .Case([&](ProxyFenceOp fence) {
          Device::fenceProxy(e, fence.getGlobal());
        })
        .Case([&](TeamOp team) { team.replaceAllUsesWith(getTeam(e)); })
        .Case([&](TakeTurnOp) { takeTurn(e); })
        .Case([&](PassTurnOp) { passTurn(e); })
        .Default([&](Operation *) { replaced = isa<RingOp>(op); });
    return replaced;
  }

  KernelOp kernel;
  Device device;
  TmaEmitter tma;
  llvm::MapVector<Value, LoweredRing> rings;
};
} // namespace

/// Once the copies are instructions, nothing shows what they write.
static void markReadOnlyLoads(KernelOp kernel) {
  GlobalWrites writes(kernel);
  kernel.walk([&](Operation *op) {
    if (!isa<LoadOp, memref::LoadOp>(op))
      return;
    Value memory = op->getOperand(0);
    // While a dependent kernel runs, so may one that writes what it reads.
    if (isa<MemRefType>(memory.getType()) && !writes.mayWrite(memory) &&
        kernel.getDependentLaunch() != true)
      op->setDiscardableAttr(kReadOnlyAttr, UnitAttr::get(op->getContext()));
    else
      op->removeDiscardableAttr(kReadOnlyAttr);
  });
}

static LogicalResult lowerRings(KernelOp kernel) {
  markReadOnlyLoads(kernel);
  RingLowering(kernel).run();
  return success();
}

namespace {
struct LowerRingsPass : tiles::impl::TileLowerRingsBase<LowerRingsPass> {
  void runOnOperation() override {
    if (failed(advanceKernels(getOperation(), Stage::LowerRings, lowerRings)))
      signalPassFailure();
  }
};
} // namespace
