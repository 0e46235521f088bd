//===- LowerRings.cpp - Rings, copies and barriers ------------------------===//

#include "Meetings.h"
#include "Rings.h"
#include "TensorMemory.h"
#include "TileDialect/Conversion/TileToNVGPU/Passes.h"
#include "TileDialect/IR/ReadOnly.h"
#include "Words.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILELOWERRINGS
#include "TileDialect/Conversion/TileToNVGPU/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

namespace {
class RingLowering {
public:
  explicit RingLowering(KernelOp kernel)
      : kernel(kernel), cta(kernel), tma(cta) {}

  void run() {
    SmallVector<Operation *> ops = collectOps<Operation *>(kernel);
    for (RingOp ring : collectOps<RingOp>(kernel))
      rings.try_emplace(ring, cta, ring);
    if (containsOp<MeetOp>(kernel))
      meetings.emplace(cta);
    Operation *headStart = emitHeadStart(cta, tma);
    startAndFinishTurns();
    // Ops are erased last, since a fill is lowered by looking at all of it.
    llvm::erase_if(ops, [&](Operation *op) { return !lower(op); });
    initializeBarriers();
    awaitEarlierKernel(headStart);
    for (RolesOp roles : kernel.getOps<RolesOp>()) {
      for (auto [region, helper] :
           llvm::zip(roles.getHelpers(), cta.getHelpers())) {
        Emitter e(roles);
        e.setInsertionPointToEnd(&region.front());
        bool hasWaited = false;
        for (const auto &ring : rings)
          ring.second.finish(e, helper, hasWaited);
        if (helper.issuesGemms && kernel.getPairs())
          keepForFirstBlock(region.front());
      }
    }
    for (Operation *op : llvm::reverse(ops))
      op->erase();
    eraseDeadOps(kernel);
  }

private:
  /// The first block of a pair issues the gemms of both.
  void keepForFirstBlock(Block &block) {
    Emitter e(&block.front());
    Block::iterator first = block.begin();
    e.when(e.eq(cta.getRank(e), 0), [&] {
      e.getInsertionBlock()->getOperations().splice(
          e.getInsertionPoint(), block.getOperations(), first, block.end());
    });
  }

  void initializeBarriers() {
    bool hasTensorMemory = kernel.getTensorColumns().has_value();
    if (rings.empty() && !meetings && !hasTensorMemory)
      return;
    Emitter e = cta.atStart();
    if (hasTensorMemory)
      TensorMemory::allocate(e, cta);
    e.when(e.eq(cta.getThread(), 0), [&] {
      for (const auto &ring : rings)
        ring.second.initialize(e);
      if (meetings)
        meetings->initialize(e);
      if (hasTensorMemory)
        TensorMemory::initialize(e, cta);
      if (cta.getTarget().hasClusters)
        NVVM::FenceMbarrierInitOp::create(e);
    });
    // The cluster's barrier would not publish the address of tensor memory.
    if (kernel.getClusterSize() == 1 || hasTensorMemory)
      NVVM::Barrier0Op::create(e);
    if (kernel.getClusterSize() == 1)
      return;
    // The fence above is all the release that is needed, and far cheaper.
    ThreadBlock::syncCluster(e);
  }

  /// A dependent kernel gets this far while the one before it runs or ends. It
  /// cannot itself end sooner, so the next one waits for both.
  void awaitEarlierKernel(Operation *headStart) {
    if (kernel.getDependentLaunch() != true)
      return;
    Emitter e = cta.atStart();
    auto startNext = [&] {
      if (IntegerAttr most = kernel.getStartsNextAttr())
        e.when(e.le(kernel.getClusters(), most.getInt()), [&] {
          NVVM::GriddepcontrolOp::create(
              e, NVVM::GridDepActionKind::launch_dependents);
        });
    };
    // Kernels that fill shared memory would only queue up for it.
    if (rings.empty())
      startNext();
    if (headStart)
      headStart->moveBefore(&*e.getInsertionPoint());
    NVVM::GriddepcontrolOp::create(e, NVVM::GridDepActionKind::wait);
    if (!rings.empty())
      startNext();
  }

  int64_t getPartyThreads() {
    return kernel.getTeamCount() > 1 ? kernel.getTeamThreads()
                                     : kWarpgroupThreads;
  }
  int64_t getPartyCount() {
    return kernel.getConsumerThreads() / getPartyThreads();
  }
  Value getParty(Emitter &e) {
    return e.div(cta.getWarp(), getPartyThreads() / kWarpThreads);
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
        &block == kernel.getBody() ? cta.atStart() : Emitter(&block.front());
    e.when(e.eq(getParty(e), getPartyCount() - 1), [&] { passTurn(e); });
    // Warpgroups all take as many turns, so the last one passed is the first's.
    e.setInsertionPointToEnd(&block);
    if (kernel.getTeamCount() == 1)
      e.when(e.eq(getParty(e), 0), [&] { takeTurn(e); });
  }

  void store(Emitter &e, AsyncStoreOp op) {
    if (isTma(op.getMethod()))
      cta.asLeader(e, cta.getRole(op), [&] { tma.store(e, op); });
    else
      emitThreadCopy(e, cta, op, op.getMethod(),
                     static_cast<int64_t>(*op.getBytes()));
  }

  /// Each thread asks for lines of its own.
  void prefetch(Emitter &e, PrefetchOp op) {
    const Role &role = cta.getRole(op);
    for (int64_t first = 0; first < op.getMostAttr().getInt();
         first += role.threads * kL2LineBytes) {
      Value offset = e.add(e.mul(role.thread, kL2LineBytes), first);
      Value address = e.add(op.getAddress(), e.toIndex(offset));
      // LLVM has this instruction only from sm_90 on, and with no predicate.
      emitInlinePtx(e, "@$1 prefetch.global.L2 [$0];", {},
                    {e.toI64(address), e.lt(offset, e.toI32(op.getBytes()))});
    }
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
        .Case([&](RelayOp relay) { emitRelay(e, cta, relay); })
        .Case([&](TmaStoreWaitOp wait) {
          waitForStores(wait.getPending(), wait.getRead());
        })
        .Case([&](StagedWaitOp wait) { waitForStores(0, wait.getRead()); })
        .Case([&](SyncOp) { cta.sync(e, cta.getRole(op)); })
        .Case([&](MeetOp meet) {
          cta.sync(e, cta.getRole(op));
          meetings->meet(e, meet);
        })
        .Case([&](ReceiveOp receive) { meetings->receive(e, receive); })
        .Case([&](PrefetchOp lines) { prefetch(e, lines); })
        .Case([&](ProxyFenceOp fence) {
          ThreadBlock::fenceProxy(e, fence.getGlobal());
        })
        .Case([&](TeamOp team) { team.replaceAllUsesWith(cta.getTeam(e)); })
        .Case([&](FirstWarpgroupOp first) {
          // LLVM can then drop the tests for which warpgroup stores a tile.
          for (Operation *user : first->getUsers())
            if (auto branch = dyn_cast<scf::IfOp>(user)) {
              Emitter inside(&branch.thenBlock()->front());
              LLVM::AssumeOp::create(
                  inside,
                  inside.below(cta.getRole(op).thread, kWarpgroupThreads));
            }
          first.replaceAllUsesWith(e.lt(cta.getRole(op).warp, kWarpgroupWarps));
        })
        .Case([&](TakeTurnOp) { takeTurn(e); })
        .Case([&](PassTurnOp) { passTurn(e); })
        .Default([&](Operation *) { replaced = isa<RingOp>(op); });
    return replaced;
  }

  KernelOp kernel;
  ThreadBlock cta;
  TmaEmitter tma;
  llvm::MapVector<Value, LoweredRing> rings;
  std::optional<Meetings> meetings;
};
} // namespace

/// Once the copies are instructions, nothing shows what they write.
static void markReadOnlyLoads(KernelOp kernel) {
  GlobalWrites writes(kernel);
  kernel.walk([&](Operation *op) {
    if (!isa<LoadOp, memref::LoadOp>(op))
      return;
    Value memory = op->getOperand(0);
    if (isa<MemRefType>(memory.getType()) && !writes.mayWrite(memory))
      op->setDiscardableAttr(kReadOnlyAttr, UnitAttr::get(op->getContext()));
    else
      op->removeDiscardableAttr(kReadOnlyAttr);
  });
}

static LogicalResult lowerRings(KernelOp kernel) {
  if (getGrid(kernel))
    return reportMissingPass(kernel, "tile-map-grid");
  markReadOnlyLoads(kernel);
  RingLowering(kernel).run();
  return success();
}

namespace {
struct LowerRingsPass : tiles::impl::TileLowerRingsBase<LowerRingsPass> {
  void runOnOperation() override {
    if (failed(transformKernels(getOperation(), Form::Synchronized,
                                Form::Lowered, lowerRings)))
      signalPassFailure();
  }
};
} // namespace
