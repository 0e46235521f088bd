//===- RingDepths.h - Dividing shared memory among rings ------------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_SCHEDULE_RINGDEPTHS_H
#define TILEDIALECT_LIB_TRANSFORMS_SCHEDULE_RINGDEPTHS_H

#include "TileDialect/IR/ScheduledOps.h"

namespace mlir::tiles {

/// A ring that has been built, and whose depth may still change.
struct Ring {
  RingOp op;
  SmallVector<BufferOp, 2> buffers;
  PipelineOp pipeline;
  bool feedsGemm;

  void setDepth(int64_t depth) {
    op.setDepth(depth);
    for (BufferOp buffer : buffers)
      buffer.setSlots(depth);
  }
};

/// The most slots that the ring's loop could use.
int64_t getUsefulDepth(KernelOp kernel, const Ring &ring);

/// Gives each ring the `stages` of its pipeline, or else what fits.
void chooseDepths(KernelOp kernel, MutableArrayRef<Ring> rings);

/// Lets a relay out of a ring run ahead too, if a producer will have warps to
/// spare for it.
void runRelayAhead(KernelOp kernel, RelayOp relay, MutableArrayRef<Ring> rings);

/// Sets `resident`, if one block would leave units of its SM idle and several
/// fit. The depths must then be chosen again.
void shareSm(KernelOp kernel, MutableArrayRef<Ring> rings);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_SCHEDULE_RINGDEPTHS_H
