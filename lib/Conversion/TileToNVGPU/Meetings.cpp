//===- Meetings.cpp - A barrier among the blocks of a point ---------------===//

#include "Meetings.h"

#include "TileDialect/Planning/SharedMemory.h"

using namespace mlir;
using namespace mlir::tiles;

constexpr int64_t kBarriers = kMeetingBytes / kMbarrierBytes;

Meetings::Meetings(const ThreadBlock &cta) : cta(cta) {
  Emitter e = cta.atStart();
  count = e.declare(e.i32(0));
}

Value Meetings::getBarrier(Emitter &e, Value number) const {
  int64_t first =
      static_cast<int64_t>(cta.getKernel().getSharedBytes()) - kMeetingBytes;
  return cta.getSharedPointer(e, e.add(e.mul(number, kMbarrierBytes), first));
}

void Meetings::initialize(Emitter &e) const {
  for (int64_t number = 0; number < kBarriers; ++number) {
    Value barrier = getBarrier(e, e.i32(number));
    NVVM::MBarrierInitOp::create(
        e, barrier, e.i32(cta.getKernel().getClusterSize()), Value());
  }
}

void Meetings::meet(Emitter &e) const {
  // A block's scope would let a load from a peer be still in flight.
  auto scope = NVVM::MemScopeKind::CLUSTER;
  Value before = e.read(count);
  e.write(count, e.add(before, 1));
  Value barrier = getBarrier(e, e.rem(before, kBarriers));
  e.when(e.lt(cta.getThread(), cta.getKernel().getClusterSize()), [&] {
    NVVM::MBarrierArriveOp::create(
        e, Type(), getPeerPointer(e, barrier, cta.getThread()), Value(), scope);
  });
  Value parity = e.rem(e.div(before, kBarriers), 2);
  ThreadBlock::spin(e, [&] {
    return NVVM::MBarrierTryWaitOp::create(e, e.getI1Type(), barrier, parity,
                                           Value(), scope);
  });
}
