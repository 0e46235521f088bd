//===- LowerWindows.cpp - Accesses to memory, and views -------------------===//

#include "Lowering.h"
#include "TileDialect/Analysis/Buffers.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::interpreted;

/// Whether a launch can write to the buffer that `memref` views.
static bool mayWrite(LaunchOp launch, Value memref) {
  return launch
      .walk([&](Operation *op) {
        for (Value operand : op->getOperands())
          if (isa<MemRefType>(operand.getType()) &&
              hasEffect<MemoryEffects::Write>(op, operand) &&
              mayAlias(operand, memref))
            return WalkResult::interrupt();
        return WalkResult::advance();
      })
      .wasInterrupted();
}

void Lowering::emitWindowStep(Operation *op, Value memref,
                              ArrayRef<OpFoldResult> offsets,
                              ArrayRef<OpFoldResult> edges, Value pad,
                              Window window, WindowAction action) {
  auto launch = op->getParentOfType<LaunchOp>();
  bool isWritten = launch && mayWrite(launch, memref);
  if (isWritten && launch.getRank())
    window.footprints = &machine.getFootprints();
  if (isWritten && op->getParentOfType<SplitOp>())
    window.partFootprints = &machine.getPartFootprints();
  window.isPacked = getElementTypeOrSelf(memref).isInteger(4);
  window.memory.type = getRunnerElement(getElementTypeOrSelf(memref))
                           .value_or(harness::Element::I8);
  memref = scalars.lookup(memref);
  auto metadata = memref::ExtractStridedMetadataOp::create(builder, memref);
  SmallVector<Value> operands = {
      memref::ExtractAlignedPointerAsIndexOp::create(builder, memref),
      metadata.getOffset(),
      getScalar(pad ? OpFoldResult(pad) : builder.getIndexAttr(0))};
  llvm::append_range(operands, metadata.getSizes());
  llvm::append_range(operands, metadata.getStrides());
  for (OpFoldResult value : llvm::concat<const OpFoldResult>(offsets, edges))
    operands.push_back(getScalar(value));
  machine.emitStep(builder, operands,
                   [window = std::move(window), action = std::move(action),
                    rank = offsets.size()](ArrayRef<int64_t> words) mutable {
                     int64_t address = words.consume_front();
                     address += words.consume_front() *
                                getBytes(window.memory.type) /
                                (window.isPacked ? 2 : 1);
                     // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a
                     // pointer.
                     window.memory.data = reinterpret_cast<char *>(address);
                     window.pad = words.consume_front();
                     window.memory.sizes = words.take_front(rank);
                     window.memory.strides = words.slice(rank, rank);
                     window.offsets = words.slice(2 * rank, rank);
                     window.edges = words.drop_front(3 * rank);
                     return action(window);
                   });
}

static Access getAccess(WindowOpInterface op) {
  if (auto atomic = dyn_cast<AtomicOp>(*op))
    return atomic.getKind() == ReduceKind::Add   ? Access::Add
           : atomic.getKind() == ReduceKind::Max ? Access::Max
                                                 : Access::Min;
  if (auto store = dyn_cast<StoreOp>(*op); store && store.getAdd())
    return Access::Add;
  return op.isStore() ? Access::Write : Access::Read;
}

void Lowering::lowerWindow(WindowOpInterface op) {
  const Array *tile = getArray(op.getMovedTile());
  Access access = getAccess(op);
  Window window;
  window.rows = op.getRowIndices() ? getArray(op.getRowIndices()) : nullptr;
  if (isa<AtomicOp>(op) && op->getNumResults())
    window.old = getArray(op->getResult(0));
  if (access == Access::Add && isFloat(tile->type)) {
    window.noise = &machine.getNoise();
    window.site = window.noise->addSite();
  }
  if (isTile(op.getMemory().getType())) {
    const Array *shared = getArray(op.getMemory());
    if (!isa<AtomicOp>(op))
      return op.isStore() ? emitCopy(tile, shared) : emitCopy(shared, tile);
    window.isShared = true;
    window.offsets = harness::Shape(tile->getRank());
    return machine.emitStep(builder, {}, [=](ArrayRef<int64_t>) mutable {
      window.memory = *shared;
      return reference::move(window, *tile, access);
    });
  }
  auto load = dyn_cast<LoadOp>(*op);
  Value pad = load ? load.getPad() : Value();
  WindowAction action = [=](const Window &placed) {
    return reference::move(placed, *tile, access);
  };
  if (auto copy = dyn_cast<CopyOp>(*op); copy && copy.getIm2colAttr()) {
    Im2colAttr attr = copy.getIm2colAttr();
    reference::Im2col im2col{attr.getFilter(), attr.getStrides(),
                             attr.getDilations(), attr.getLow(),
                             attr.getHigh()};
    action = [=](const Window &window) {
      return reference::gather(window, im2col, *tile);
    };
  }
  emitWindowStep(op, op.getMemory(), op.getMixedOffsets(), op.getMixedEdges(),
                 pad, window, action);
}

LogicalResult Lowering::lowerReshape(ReshapeOp op) {
  const Array *source = getArray(op.getSource());
  for (auto [size, stride, dense] :
       llvm::zip(source->sizes, source->strides, computeStrides(source->sizes)))
    if (size > 1 && stride != dense)
      return op.emitOpError(
          "needs a source that is contiguous in its allocation");
  Array *view = &machine.createView(cast<ShapedType>(op.getType()));
  arrays[op] = view;
  // The elements of a register tile never move, but a slice's may.
  view->data = source->data;
  emit([=] { view->data = source->data; });
  return success();
}
