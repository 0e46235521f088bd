//===- Meetings.h - A barrier among the blocks of a point -----------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_TILETONVGPU_MEETINGS_H
#define TILEDIALECT_LIB_CONVERSION_TILETONVGPU_MEETINGS_H

#include "ThreadBlock.h"

namespace mlir::tiles {

/// The hardware's cluster barrier would wait for the helpers too. So each block
/// has mbarriers, at which one thread of every block arrives.
class Meetings {
public:
  explicit Meetings(const ThreadBlock &cta);

  /// For one thread to run, before any block arrives.
  void initialize(Emitter &e) const;
  /// For all computing threads to run, just after a barrier among them.
  void meet(Emitter &e, MeetOp op) const;
  /// For all computing threads to run.
  void receive(Emitter &e, ReceiveOp op) const;

private:
  void arriveAndWait(Emitter &e, NVVM::MemScopeKind scope) const;

  const ThreadBlock &cta;
  /// Variables: the meetings so far, whether the program has come to one, and
  /// the phase of the inbox's barrier.
  Value count, hasBegun, inboxPhase;
};

/// The barrier that counts the bytes that other blocks send.
Value getInboxBarrier(Emitter &e, const ThreadBlock &cta);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_TILETONVGPU_MEETINGS_H
