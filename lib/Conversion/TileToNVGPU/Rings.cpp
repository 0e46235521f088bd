//===- Rings.cpp - A ring as mbarriers and counters -----------------------===//

#include "Rings.h"
#include "TensorMemory.h"
#include "TileDialect/Analysis/Storage.h"

using namespace mlir;
using namespace mlir::tiles;

/// The pairs of a cluster's blocks that multicast to one another along `dims`,
/// as bit `kMaxClusterBlocks * rank + otherRank`.
static uint64_t findPeers(KernelOp kernel, ArrayRef<int64_t> dims) {
  uint64_t peers = 0;
  for (int64_t rank = 0; rank < kernel.getClusterSize(); ++rank) {
    for (int64_t other = 0; other < kernel.getClusterSize(); ++other) {
      bool shares = true;
      int64_t stride = 1;
      for (auto [dim, size] : llvm::enumerate(kernel.getClusterAttr())) {
        int64_t blocks = cast<IntegerAttr>(size).getInt();
        shares &= llvm::is_contained(dims, static_cast<int64_t>(dim)) ||
                  rank / stride % blocks == other / stride % blocks;
        stride *= blocks;
      }
      peers |= uint64_t{shares} << (kMaxClusterBlocks * rank + other);
    }
  }
  return peers;
}

/// The ranks of a pair's blocks.
constexpr int64_t kPairMask = 0b11;

static void arriveIn(Emitter &e, const ThreadBlock &cta, Value rank,
                     const Mbarrier &barrier) {
  Value remote =
      getPeerPointer(e, cta.getSharedPointer(e, barrier.offset), rank);
  NVVM::MBarrierArriveOp::create(e, Type(), remote, Value());
}

static bool isFilledOnce(RingOp ring) {
  auto commits =
      llvm::filter_to_vector(ring->getUsers(), llvm::IsaPred<CommitOp>);
  return commits.size() == 1 && !isReleased(ring) &&
         !commits[0]->getParentOfType<LoopLikeOpInterface>();
}

/// The loop within a fill whose trips each run `load`, or null.
static scf::ForOp getFillLoop(AsyncLoadOp load) {
  auto loop = load->getParentOfType<scf::ForOp>();
  return loop && llvm::none_of(collectOps<CommitOp>(loop),
                               [&](CommitOp commit) {
                                 return commit.getRing() == load.getRing();
                               })
             ? loop
             : nullptr;
}

LoweredRing::LoweredRing(const ThreadBlock &cta, RingOp op)
    : cta(cta), ring(op), depth(static_cast<int64_t>(op.getDepth())),
      writer(cta.getRole(op)), reader(writer), released(isReleased(op)),
      byStores(getRingLoads(op).empty()), byThreads(byStores),
      once(isFilledOnce(op)) {
  for (Operation *user : op->getUsers())
    (isa<WaitOp, ReleaseOp, SkipOp>(user) ? reader : writer) =
        cta.getRole(user);
  for (AsyncLoadOp load : getRingLoads(op)) {
    byThreads |= !isTma(load.getMethod());
    byCpAsync |= load.getMethod() == CopyMethod::CpAsync;
    if (std::optional<ArrayRef<int64_t>> dims = load.getMulticast())
      peers |= findPeers(cta.getKernel(), *dims);
  }
  isSpread = writer.number != reader.number && writer.getWarps() > 1 &&
             !peers && llvm::any_of(getRingLoads(op), getFillLoop);
  byThreads |= isSpread;
  isPaired =
      cta.getKernel().getPairs() && (writer.issuesGemms || reader.issuesGemms);

  Emitter e = cta.atStart();
  e.setLoc(op.getLoc());
  auto declareBarriers = [&](int64_t offset) {
    Value view = cta.getSharedView(e, e.i32(offset), {depth}, e.getI64Type());
    Type type = nvgpu::MBarrierGroupType::get(
        e.getContext(), cast<MemRefType>(view.getType()).getMemorySpace(),
        depth);
    return Barriers{
        UnrealizedConversionCastOp::create(e, type, view).getResult(0), offset};
  };
  auto offset = static_cast<int64_t>(op.getOffset().value_or(0));
  full = declareBarriers(offset);
  empty = declareBarriers(offset + depth * kMbarrierBytes);
  // On a fresh barrier, a wait for the odd phase passes: every slot starts
  // empty.
  filling = {e.declare(e.i32(0)), e.declare(e.i1(true))};
  reading = {e.declare(e.i32(0)), e.declare(e.i1(false))};
  releasing = {e.declare(e.i32(0)), nullptr};
  if (writer.issuesGemms && !released)
    committed = {e.declare(e.i32(-1)), e.declare(e.i1(false))};
}

int64_t LoweredRing::countPeers() const {
  return peers ? llvm::popcount(peers) / cta.getKernel().getClusterSize() : 1;
}

void LoweredRing::initialize(Emitter &e) const {
  // A multicast overwrites a slot in every peer, so all must have released it.
  int64_t readers =
      reader.getWarps() * (isPaired && writer.issuesGemms ? 2 : countPeers());
  Value writers = e.index(byStores    ? writer.getWarps()
                          : byThreads ? writer.threads
                                      : 1);
  for (int64_t slot = 0; slot < depth; ++slot) {
    Value id = e.index(slot);
    nvgpu::MBarrierInitOp::create(e, full.group, writers, id, Value());
    if (released)
      nvgpu::MBarrierInitOp::create(e, empty.group, e.index(readers), id,
                                    Value());
  }
}

Mbarrier LoweredRing::get(Emitter &e, const Barriers &barriers,
                          const Counter &counter) const {
  Value slot = e.read(counter.slot);
  return {barriers.group, e.toIndex(slot),
          e.add(e.mul(slot, kMbarrierBytes), barriers.offset)};
}

/// Without `try_wait`, a thread can only test a barrier, and not sleep on it.
static void spin(Emitter &e, Value barrier, Value phase) {
  Value parity = arith::ExtUIOp::create(e, e.getI32Type(), phase);
  ThreadBlock::spin(e, [&] {
    return NVVM::MBarrierTestWaitOp::create(e, e.getI1Type(), barrier, parity);
  });
}

void LoweredRing::waitFor(Emitter &e, const Barriers &barriers,
                          const Counter &counter) const {
  // How long one try may sleep, in nanoseconds. A completed phase wakes it.
  constexpr int64_t kPatience = 10'000'000;
  // But after such a wait ptxas may take a warp for divergent, and keep the
  // descriptors of gemms out of its uniform registers.
  const Role &role = &barriers == &full ? reader : writer;
  int64_t patience = cta.hasGemms() && !role.isSingleThread() ? 0 : kPatience;
  Mbarrier barrier = get(e, barriers, counter);
  Value phase = e.read(counter.phase);
  if (cta.getTarget().hasTryWait)
    nvgpu::MBarrierTryWaitParityOp::create(e, barriers.group, phase,
                                           e.index(patience), barrier.id);
  else
    spin(e, cta.getSharedPointer(e, barrier.offset), phase);
}

void LoweredRing::advance(Emitter &e, const Counter &counter) const {
  // For each variable that is written twice, LLVM goes through the whole
  // kernel.
  if (once)
    return;
  Value wraps = e.i1(true);
  if (depth > 1) {
    Value next = e.add(e.read(counter.slot), 1);
    wraps = e.eq(next, depth);
    e.write(counter.slot, e.select(wraps, e.i32(0), next));
  }
  if (counter.phase)
    e.write(counter.phase, e.flip(e.read(counter.phase), wraps));
}

/// If a fill is always the same TMA copies, their bytes. Its one arrival can
/// then announce them all at the acquire.
std::optional<int64_t> LoweredRing::getFixedBytes(Operation *partOfFill) const {
  Operation *op = partOfFill;
  while (op && !(isa<AcquireOp>(op) && op->getOperand(0) == ring))
    op = op->getPrevNode();
  if (!op || byThreads)
    return std::nullopt;
  int64_t bytes = 0;
  for (; op && !(isa<CommitOp>(op) && op->getOperand(0) == ring);
       op = op->getNextNode()) {
    for (AsyncLoadOp load : collectOps<AsyncLoadOp>(op)) {
      if (load.getRing() != ring)
        continue;
      if (load != op)
        return std::nullopt;
      bytes += getTileBytes(load.getTile().getType());
    }
  }
  return bytes;
}

Value LoweredRing::acquire(Emitter &e, AcquireOp op) const {
  if (released && byThreads)
    waitFor(e, empty, filling);
  std::optional<int64_t> bytes = getFixedBytes(op);
  if ((released && !byThreads) || bytes) {
    cta.asLeader(e, writer, [&] {
      if (released)
        waitFor(e, empty, filling);
      if (!bytes)
        return;
      e.when(isPaired ? e.eq(cta.getRank(e), 0) : e.i1(true), [&] {
        Value id = get(e, full, filling).id;
        nvgpu::MBarrierArriveExpectTxOp::create(
            e, full.group, e.index(*bytes * (isPaired ? 2 : 1)), id, Value());
      });
    });
  }
  if (writer.issuesGemms && released)
    TensorMemory::fenceAfterWait(e);
  return e.read(filling.slot);
}

void LoweredRing::load(Emitter &e, AsyncLoadOp op, TmaEmitter &tma) const {
  if (!isTma(op.getMethod()))
    return emitThreadCopy(e, cta, op, op.getMethod(),
                          static_cast<int64_t>(*op.getBytes()));
  Role issuer = writer;
  if (scf::ForOp loop = getFillLoop(op); loop && isSpread) {
    Value trip = e.div(e.sub(loop.getInductionVar(), loop.getLowerBound()),
                       loop.getStep());
    issuer.warp = e.sub(writer.warp, e.rem(e.toI32(trip), writer.getWarps()));
  }
  cta.asLeader(e, issuer, [&] {
    Mbarrier barrier = get(e, full, filling);
    barrier.isOfPair = isPaired;
    if (!getFixedBytes(op)) {
      Value pointer = cta.getSharedPointer(e, barrier.offset);
      NVVM::MBarrierExpectTxOp::create(
          e, pointer, e.i32(getTileBytes(op.getTile().getType())));
    }
    tma.load(e, op, barrier);
  });
}

void LoweredRing::commit(Emitter &e, CommitOp op) const {
  auto arrive = [&] {
    nvgpu::MBarrierArriveOp::create(e, full.group, get(e, full, filling).id);
  };
  // This holds the phase open until the thread's cp.asyncs have landed.
  if (byCpAsync)
    NVVM::CpAsyncMBarrierArriveOp::create(
        e, cta.getSharedPointer(e, get(e, full, filling).offset));
  if (writer.issuesGemms)
    TensorMemory::commit(e, cta, get(e, full, filling).offset,
                         isPaired ? e.i32(kPairMask) : Value());
  else if (byStores)
    cta.forEachWarp(e, writer, arrive);
  else if (byThreads)
    arrive();
  else if (!getFixedBytes(op))
    cta.asLeader(e, writer, arrive);
  if (committed.slot)
    e.write(committed.slot, e.read(filling.slot));
  advance(e, filling);
}

Value LoweredRing::wait(Emitter &e) const {
  Value slot = e.read(reading.slot);
  waitFor(e, full, reading);
  if (writer.issuesGemms)
    TensorMemory::fenceAfterWait(e);
  advance(e, reading);
  return slot;
}

void LoweredRing::releaseToPeers(Emitter &e, const Mbarrier &barrier) const {
  // This block's row of `peers`, from a bit on.
  auto getPeers = [&](Value first) {
    Value bit = e.add(e.mul(cta.getRank(e), kMaxClusterBlocks), first);
    return e.shiftRight(e.i64(static_cast<int64_t>(peers)), e.toI64(bit));
  };
  if (reader.issuesGemms)
    return TensorMemory::commit(
        e, cta, barrier.offset,
        e.both(getPeers(e.i32(0)), (1 << kMaxClusterBlocks) - 1));
  ThreadBlock::syncWarp(e);
  // Lane i tells block i, if that sends it data. Nothing would keep it from
  // running a whole phase ahead of any other block.
  int64_t blocks = cta.getKernel().getClusterSize();
  Value tells = e.lt(cta.getLane(), blocks);
  if (countPeers() < blocks) {
    Value rest = getPeers(e.rem(cta.getLane(), kMaxClusterBlocks));
    tells = e.both(e.eq(e.both(rest, 1), 1), tells);
  }
  e.when(tells, [&] { arriveIn(e, cta, cta.getLane(), barrier); });
}

void LoweredRing::release(Emitter &e) const {
  Mbarrier barrier = get(e, empty, releasing);
  if (writer.issuesGemms)
    TensorMemory::fenceBeforeSignal(e);
  if (peers) {
    releaseToPeers(e, barrier);
  } else if (reader.issuesGemms) {
    TensorMemory::commit(e, cta, barrier.offset,
                         isPaired ? e.i32(kPairMask) : Value());
  } else if (isPaired) {
    cta.forEachWarp(e, reader, [&] { arriveIn(e, cta, e.i32(0), barrier); });
  } else {
    cta.forEachWarp(e, reader, [&] {
      nvgpu::MBarrierArriveOp::create(e, empty.group, barrier.id);
    });
  }
  advance(e, releasing);
}

void LoweredRing::skip(Emitter &e) const {
  advance(e, reading);
  advance(e, releasing);
}

void LoweredRing::finish(Emitter &e, const Role &helper,
                         bool &hasWaited) const {
  if (writer.number != helper.number)
    return;
  if (byCpAsync && !std::exchange(hasWaited, true)) {
    NVVM::CpAsyncCommitGroupOp::create(e);
    NVVM::CpAsyncWaitGroupOp::create(e, 0);
  }
  // The ISA does not say that gemms outlive the thread that issued them.
  if (committed.slot)
    e.when(e.lt(e.i32(-1), e.read(committed.slot)),
           [&] { waitFor(e, full, committed); });
  // A block must outlive the releases that its peers or its gemms send it. Only
  // the leader has waited for every phase so far, and so can tell the last from
  // the others.
  if (peers || (released && (reader.issuesGemms || writer.issuesGemms))) {
    cta.asLeader(e, writer, [&] {
      e.loop(e.i32(0), depth, 1, [&](Value) {
        waitFor(e, empty, filling);
        advance(e, filling);
      });
    });
  }
}
