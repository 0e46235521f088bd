//===- Slots.cpp - From a tile to the slots of a ring ---------------------===//

#include "Slots.h"
#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Planning/SharedMemory.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"

using namespace mlir;
using namespace mlir::tiles;

/// Rebuilds the chain of views that leads to `tile` on top of `root`.
static Value rebaseView(Emitter &e, Value tile, Value root) {
  Operation *view = tile.getDefiningOp();
  if (!isSharedView(view))
    return root;
  Value source = rebaseView(e, view->getOperand(0), root);
  Operation *copy = e.clone(*view);
  copy->setOperand(0, source);
  return copy->getResult(0);
}

void tiles::moveToSlots(Value tile, BufferOp buffer, Value filled, Value read) {
  for (OpOperand *use : getSharedUses(tile)) {
    Emitter e(use->getOwner());
    use->set(rebaseView(
        e, use->get(),
        SlotOp::create(e, buffer, isSharedWrite(*use) ? filled : read)));
  }
}

RingOp tiles::makeRing(KernelOp kernel, BufferOp buffer, int64_t most) {
  Emitter e(getGrid(kernel));
  e.setLoc(buffer.getLoc());
  auto ring = RingOp::create(e, 1, /*early=*/false);
  Operation *home = buffer->getNextNode();
  buffer->moveAfter(ring);
  for (int64_t depth = most; depth > 0; --depth) {
    ring.setDepth(depth);
    buffer.setSlots(depth);
    if (!planSharedMemory(kernel).isCrowded)
      return ring;
  }
  buffer->moveBefore(home);
  ring.erase();
  return nullptr;
}

std::pair<WaitOp, ReleaseOp>
tiles::passThroughRing(RingOp ring, BufferOp buffer, const AccessSpan &span) {
  Emitter e(span.firstWrite);
  e.setLoc(ring.getLoc());
  Value filled = AcquireOp::create(e, ring);
  e.setInsertionPointAfter(span.lastWrite);
  CommitOp::create(e, ring);
  e.setInsertionPoint(span.firstRead);
  auto wait = WaitOp::create(e, ring);
  e.setInsertionPointAfter(span.lastRead);
  auto release = ReleaseOp::create(e, ring);
  moveToSlots(buffer, buffer, filled, wait);
  return {wait, release};
}
