//===- Buffers.cpp - What memory an op touches ----------------------------===//

#include "TileDialect/Analysis/Buffers.h"

#include "TileDialect/Analysis/Accesses.h"
#include "TileDialect/IR/HostOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace mlir::tiles;

static Value getViewSource(Value memref) {
  if (auto view = memref.getDefiningOp<ViewLikeOpInterface>())
    return view.getViewSource();
  // This is how bytes of `i1` are seen as `i8`.
  if (auto cast = memref.getDefiningOp<UnrealizedConversionCastOp>();
      cast && cast.getInputs().size() == 1 &&
      isa<MemRefType>(cast.getInputs()[0].getType()))
    return cast.getInputs()[0];
  auto transpose = memref.getDefiningOp<memref::TransposeOp>();
  return transpose ? transpose.getIn() : Value();
}

bool tiles::isConstantGlobal(Value memref) {
  auto get = memref.getDefiningOp<memref::GetGlobalOp>();
  return get && SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
                    get, get.getNameAttr())
                    .getConstantInitValue();
}

static bool isAllocation(Value memref) {
  Operation *op = memref.getDefiningOp();
  return op && hasEffect<MemoryEffects::Allocate>(op, memref);
}

/// Whether a memref that is no view is an argument, an allocation or a global.
static bool isOwnMemory(Value memref) {
  if (memref.getDefiningOp())
    return isAllocation(memref) || isConstantGlobal(memref);
  // A private function's callers may pass it two views of one buffer.
  Block *block = memref.getParentBlock();
  auto function = dyn_cast<FunctionOpInterface>(block->getParentOp());
  return function && block->isEntryBlock() && function.isPublic();
}

/// Whether `fresh` is allocated when `other` is there already, as is a buffer
/// that a loop carries.
static bool isAllocatedAfter(Value fresh, Value other) {
  Operation *later = isAllocation(fresh)
                         ? other.getParentBlock()->findAncestorOpInBlock(
                               *fresh.getDefiningOp())
                         : nullptr;
  Operation *earlier = other.getDefiningOp();
  return later && (!earlier || earlier->isBeforeInBlock(later));
}

/// All that a memref may be a view of.
static SmallVector<Value, 2> getOrigins(Value memref) {
  SmallVector<Value, 2> origins;
  llvm::SmallSetVector<Value, 8> reached;
  reached.insert(memref);
  for (size_t next = 0; next < reached.size(); ++next) {
    if (Value source = getViewSource(reached[next]))
      reached.insert(source);
    else if (auto choice = reached[next].getDefiningOp<arith::SelectOp>())
      reached.insert_range(choice.getOperands().drop_front());
    else
      origins.push_back(reached[next]);
  }
  return origins;
}

bool tiles::isTemporary(Value memref) {
  return llvm::all_of(getOrigins(memref), [](Value origin) {
    return origin.getDefiningOp<DeviceAllocOp>();
  });
}

bool tiles::mayAlias(Value first, Value second) {
  SmallVector<Value, 2> others = getOrigins(second);
  for (Value a : getOrigins(first))
    for (Value b : others)
      if (a == b || !((isOwnMemory(a) && isOwnMemory(b)) ||
                      isAllocatedAfter(a, b) || isAllocatedAfter(b, a)))
        return true;
  return false;
}

/// Whether each stride is known to step over all that the smaller ones reach.
static bool hasNestedStrides(MemRefType type) {
  SmallVector<std::pair<int64_t, int64_t>> dims;
  for (auto [stride, size] :
       llvm::zip(type.getStridesAndOffset().first, type.getShape())) {
    if (size == 1)
      continue;
    if (ShapedType::isDynamic(stride))
      return false;
    dims.emplace_back(std::abs(stride), size);
  }
  llvm::sort(dims);
  uint64_t reach = 0;
  return llvm::all_of(dims, [&](std::pair<uint64_t, uint64_t> dim) {
    auto [stride, size] = dim;
    return stride > std::exchange(reach, llvm::SaturatingMultiplyAdd(
                                             stride, size - 1, reach));
  });
}

bool tiles::hasDistinctElements(Value memref) {
  auto type = dyn_cast<MemRefType>(memref.getType());
  if (!type || !type.isStrided())
    return false;
  if (type.getLayout().isIdentity() || hasNestedStrides(type))
    return true;
  Operation *op = memref.getDefiningOp();
  if (auto subview = dyn_cast_if_present<memref::SubViewOp>(op))
    return llvm::all_of(subview.getMixedStrides(),
                        [](OpFoldResult step) {
                          return getConstantIntValue(step).value_or(0) != 0;
                        }) &&
           hasDistinctElements(subview.getSource());
  return isa_and_present<AlignedOp, memref::AssumeAlignmentOp, memref::CastOp,
                         memref::CollapseShapeOp, memref::ExpandShapeOp,
                         memref::TransposeOp>(op) &&
         hasDistinctElements(op->getOperand(0));
}

GlobalWrites::GlobalWrites(Operation *kernel) {
  kernel->walk([&](Operation *op) {
    for (const MemoryAccess &access : getAccesses(op))
      if (access.writes && access.isGlobal())
        written.insert(access.use->get());
  });
}

bool GlobalWrites::mayWrite(Value memref) const {
  return llvm::any_of(written,
                      [&](Value other) { return mayAlias(memref, other); });
}

bool tiles::isSharedView(Operation *op) {
  return isa_and_nonnull<SliceOp, ReshapeOp, SlotOp>(op) &&
         isa<SharedType>(op->getResult(0).getType());
}

Value tiles::getSharedRoot(Value tile) {
  while (isSharedView(tile.getDefiningOp()))
    tile = tile.getDefiningOp()->getOperand(0);
  return tile;
}

SmallVector<OpOperand *> tiles::getSharedUses(Value tile) {
  SmallVector<OpOperand *> uses;
  for (OpOperand &use : tile.getUses()) {
    if (isSharedView(use.getOwner()))
      uses.append(getSharedUses(use.getOwner()->getResult(0)));
    else
      uses.push_back(&use);
  }
  return uses;
}

bool tiles::isSharedWrite(OpOperand &use) {
  return llvm::any_of(
      getAccesses(use.getOwner()), [&](const MemoryAccess &access) {
        return access.use == &use && access.writes && !access.isGlobal();
      });
}

int64_t tiles::getSharedAlignment(Value tile) {
  Operation *op = tile.getDefiningOp();
  SharedLayout layout = getSharedLayout(getSharedRoot(tile).getType());
  if (!isSharedView(op))
    return layout.getAlignment();
  int64_t alignment = getSharedAlignment(op->getOperand(0));
  auto slice = dyn_cast<SliceOp>(op);
  if (!slice)
    return alignment;
  layout = getSharedLayout(slice.getSource().getType());
  for (auto [dim, offset] : llvm::enumerate(slice.getMixedOffsets())) {
    int64_t step =
        getConstantIntValue(offset).value_or(getKnownDivisor(offset));
    alignment = std::gcd(alignment, layout.getOffset(dim, step));
  }
  return alignment;
}

/// The slices that `view` lies within, itself included.
static SmallVector<SliceOp> getEnclosingSlices(Value view) {
  SmallVector<SliceOp> slices;
  for (Operation *op; isSharedView(op = view.getDefiningOp());
       view = op->getOperand(0))
    if (auto slice = dyn_cast<SliceOp>(op))
      slices.push_back(slice);
  return slices;
}

bool tiles::areDisjointViews(Value earlier, Value later, Operation *loop) {
  auto getBox = [](SliceOp slice) {
    Box box{slice.getMixedOffsets(), {}};
    box.extents.assign(box.offsets.size() - slice.getType().getRank(), 1);
    llvm::append_range(box.extents, slice.getType().getShape());
    return box;
  };
  for (SliceOp first : getEnclosingSlices(earlier))
    for (SliceOp second : getEnclosingSlices(later))
      if (first.getSource() == second.getSource() &&
          (!loop || isDefinedOutside(first.getSource(), loop)) &&
          areDisjoint(getBox(first), getBox(second), loop))
        return true;
  return false;
}

SmallVector<AsyncLoadOp> tiles::getRingLoads(Value ring) {
  SmallVector<AsyncLoadOp> loads;
  for (Operation *user : ring.getUsers())
    if (auto load = dyn_cast<AsyncLoadOp>(user))
      loads.push_back(load);
  return loads;
}

bool tiles::isReleased(Value ring) {
  return llvm::any_of(ring.getUsers(), llvm::IsaPred<ReleaseOp>);
}

RingOp tiles::getRingOf(Value tile) {
  for (Operation *op = tile.getDefiningOp(); isSharedView(op);
       op = op->getOperand(0).getDefiningOp())
    if (auto slot = dyn_cast<SlotOp>(op))
      if (Operation *holder = slot.getIndex().getDefiningOp();
          isa_and_nonnull<AcquireOp, WaitOp>(holder))
        return holder->getOperand(0).getDefiningOp<RingOp>();
  return nullptr;
}

RingOp tiles::getUsedRing(Operation *op) {
  for (Value operand : op->getOperands())
    if (auto ring = operand.getDefiningOp<RingOp>())
      return ring;
  return nullptr;
}

SmallVector<Value> tiles::getRingBuffers(Value ring) {
  llvm::SetVector<Value> buffers;
  for (Operation *user : ring.getUsers()) {
    if (auto load = dyn_cast<AsyncLoadOp>(user))
      buffers.insert(getSharedRoot(load.getTile()));
    for (Operation *view : user->getUsers())
      if (auto slot = dyn_cast<SlotOp>(view))
        buffers.insert(slot.getBuffer());
  }
  return buffers.takeVector();
}

int64_t tiles::getBufferBytes(BufferOp buffer) {
  SharedType type = buffer.getType();
  return static_cast<int64_t>(buffer.getSlots()) *
         getSharedLayout(type).getSlotBytes(type.getShape());
}

bool tiles::stagesForTma(KernelOp kernel) {
  return llvm::any_of(collectOps<StagedStoreOp>(kernel),
                      [](StagedStoreOp store) { return !store.getBytes(); });
}
