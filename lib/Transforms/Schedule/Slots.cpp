//===- Slots.cpp - From a tile to the slots of a ring ---------------------===//

#include "Slots.h"
#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Transforms/Emitter.h"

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
