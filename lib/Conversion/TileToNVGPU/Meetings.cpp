//===- Meetings.cpp - A barrier among the blocks of a point ---------------===//

#include "Meetings.h"

#include "TileDialect/Planning/SharedMemory.h"

using namespace mlir;
using namespace mlir::tiles;

/// Those for meetings. The inbox's follows them.
constexpr int64_t kBarriers = kMeetingBytes / kMbarrierBytes - 1;

static Value getBarrier(Emitter &e, const ThreadBlock &cta, Value number) {
  int64_t first =
      static_cast<int64_t>(cta.getKernel().getSharedBytes()) - kMeetingBytes;
  return cta.getSharedPointer(e, e.add(e.mul(number, kMbarrierBytes), first));
}

Value tiles::getInboxBarrier(Emitter &e, const ThreadBlock &cta) {
  return getBarrier(e, cta, e.i32(kBarriers));
}

Meetings::Meetings(const ThreadBlock &cta) : cta(cta) {
  Emitter e = cta.atStart();
  count = e.declare(e.i32(0));
  hasBegun = e.declare(e.i1(false));
  inboxPhase = e.declare(e.i32(0));
}

void Meetings::initialize(Emitter &e) const {
  for (int64_t number = 0; number <= kBarriers; ++number) {
    Value barrier = getBarrier(e, cta, e.i32(number));
    int64_t arrivals =
        number < kBarriers ? cta.getKernel().getClusterSize() : 1;
    NVVM::MBarrierInitOp::create(e, barrier, e.i32(arrivals), Value());
  }
}

void Meetings::arriveAndWait(Emitter &e, NVVM::MemScopeKind scope) const {
  Value before = e.read(count);
  e.write(count, e.add(before, 1));
  Value barrier = getBarrier(e, cta, e.rem(before, kBarriers));
  e.when(e.lt(cta.getThread(), cta.getKernel().getClusterSize()), [&] {
    NVVM::MBarrierArriveOp::create(
        e, Type(), getPeerPointer(e, barrier, cta.getThread()), Value(), scope);
  });
  ThreadBlock::waitForPhase(e, barrier, e.rem(e.div(before, kBarriers), 2),
                            scope);
}

void Meetings::meet(Emitter &e, MeetOp op) const {
  // A cluster's scope costs a fence that waits for L2. A block's reads of its
  // own shared memory need none, and before the first send there are none.
  if (op.getGlobal())
    arriveAndWait(e, NVVM::MemScopeKind::CLUSTER);
  else
    e.when(e.read(hasBegun),
           [&] { arriveAndWait(e, NVVM::MemScopeKind::CTA); });
  e.write(hasBegun, e.i1(true));
}

void Meetings::receive(Emitter &e, ReceiveOp op) const {
  Value barrier = getInboxBarrier(e, cta), phase = e.read(inboxPhase);
  e.write(inboxPhase, e.flip(phase, 1));
  e.when(e.eq(cta.getThread(), 0), [&] {
    NVVM::MBarrierArriveExpectTxOp::create(
        e, Type(), barrier, e.i32(op.getBytesAttr().getInt()),
        NVVM::MemScopeKind::CTA, false, Value());
  });
  ThreadBlock::waitForPhase(e, barrier, phase, NVVM::MemScopeKind::CLUSTER);
}
