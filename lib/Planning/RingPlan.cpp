//===- RingPlan.cpp - Which shared tiles can be rings ---------------------===//

#include "TileDialect/Planning/RingPlan.h"

#include "TileDialect/Analysis/Accesses.h"
#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Analysis/Slice.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Analysis/Window.h"
#include "TileDialect/Planning/GemmPlan.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::tiles;

void AccessSpan::add(Operation *op, bool writes) {
  Operation *&first = writes ? firstWrite : firstRead;
  Operation *&last = writes ? lastWrite : lastRead;
  if (!first || op->isBeforeInBlock(first))
    first = op;
  if (!last || last->isBeforeInBlock(op))
    last = op;
}

PipelineOp RingCandidate::getPipeline() const {
  return dyn_cast_or_null<PipelineOp>(
      firstWrite->getParentOfType<LoopLikeOpInterface>().getOperation());
}

bool RingCandidate::followsFromIndex() const {
  PipelineOp pipeline = getPipeline();
  if (!pipeline || pipeline.getBody() != getBlock())
    return false;
  Slice fill(*getBlock(), llvm::to_vector_of<Operation *>(copies));
  return llvm::none_of(pipeline.getRegionIterArgs(),
                       [&](Value carried) { return fill.contains(carried); });
}

RelayOp RingCandidate::getRelay() const {
  return firstRead == lastRead ? dyn_cast_if_present<RelayOp>(firstRead)
                               : nullptr;
}

Block *tiles::findCommonBlock(ArrayRef<OpOperand *> uses) {
  Block *block = uses.front()->getOwner()->getBlock();
  for (OpOperand *use : uses)
    while (!block->findAncestorOpInBlock(*use->getOwner()))
      block = block->getParentOp()->getBlock();
  return block;
}

/// The copies of one fill land in any order, so they must not overlap.
static bool overlap(ArrayRef<CopyOp> copies, Block *block) {
  for (CopyOp first : copies) {
    for (CopyOp second : copies) {
      if (first != second && !insideMutuallyExclusiveRegions(first, second) &&
          !areDisjointViews(first.getTarget(), second.getTarget()))
        return true;
      for (Operation *loop = first->getParentOp(); loop != block->getParentOp();
           loop = loop->getParentOp())
        if (isa<LoopLikeOpInterface>(loop) && loop->isAncestor(second) &&
            !areDisjointViews(first.getTarget(), second.getTarget(), loop))
          return true;
    }
  }
  return false;
}

/// Whether each run of `block` writes the same elements, so that none survives
/// from an earlier one.
static bool rewritesTheSame(CopyOp copy, Block *block) {
  for (Operation *view = copy.getTarget().getDefiningOp(); isSharedView(view);
       view = view->getOperand(0).getDefiningOp())
    for (Value offset : view->getOperands().drop_front())
      if (!getConstantIntValue(offset))
        return false;
  return copy->getBlock() == block;
}

/// Whether `write` may touch what `copy` reads, and come before the wait for
/// it. Other points need no thought, since they may not conflict with this one.
static bool mayClobber(WindowOpInterface write, CopyOp copy,
                       const RingCandidate &ring) {
  if (!mayAlias(write.getMemory(), copy.getSource()))
    return false;
  Box written = Window(write).getBox(), read = Window(copy).getBox();
  bool isComparable = write.getMemory() == copy.getSource() &&
                      hasDistinctElements(copy.getSource());
  // One block's boxes say nothing about those of the blocks that it meets.
  bool isOwn = !copy->getParentOfType<KernelOp>().getParts();
  for (Operation *loop = copy;
       (loop = loop->getParentOfType<LoopLikeOpInterface>());) {
    if (!loop->isAncestor(write))
      continue;
    if (!isComparable || containsOp<MeetOp>(loop) ||
        !areDisjoint(written, read, loop))
      return true;
    isOwn = true;
  }
  Operation *wait = ring.firstRead ? ring.firstRead : ring.lastWrite;
  bool isAwaited = ring.firstRead && wait->isAncestor(write);
  return !isAwaited && !isBefore(wait, write) &&
         !(isComparable && isOwn && areDisjoint(written, read));
}

static std::string describe(StringRef what, Operation *op) {
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  return place ? (what + " at line " + Twine(place.getLine())).str()
               : what.str();
}

/// Why a producer could not work out by itself what `ring` is filled from.
static std::string whyNotKnown(KernelOp kernel, const RingCandidate &ring,
                               ArrayRef<WindowOpInterface> writes) {
  constexpr int64_t kProducerRegisters = 16;
  Slice fill(*kernel.getBody(), llvm::to_vector_of<Operation *>(ring.copies));
  for (Operation *op : fill.getOps()) {
    if (isa<CopyOp>(op))
      continue;
    for (Type type :
         llvm::make_filter_range(op->getResultTypes(), isRegisterTile)) {
      if (isa<RegionBranchOpInterface>(op))
        break;
      if (!staysInThread(op))
        return describe("it depends on a tile that threads make together", op);
      if (cast<RankedTensorType>(type).getEncoding() &&
          getRegisterCount(type) > kProducerRegisters)
        return describe("it depends on a tile that is too large for a producer",
                        op);
    }
    for (const MemoryAccess &access : getAccesses(op))
      for (WindowOpInterface write : writes)
        if (access.isGlobal() && mayAlias(access.use->get(), write.getMemory()))
          return describe("it depends on the load", op) + ", whose memory " +
                 describe("the store", write) + " may write";
  }
  return {};
}

/// Fills in `ring`, or says why its tile cannot be one.
static std::string analyze(AllocOp alloc, RingCandidate &ring) {
  SmallVector<OpOperand *> uses = getSharedUses(alloc);
  Block *block = findCommonBlock(uses);
  ring.tiles.push_back(alloc);
  for (OpOperand *use : uses) {
    Operation *user = use->getOwner(),
              *op = block->findAncestorOpInBlock(*user);
    if (isa<TmaStoreOp>(user) || (isSharedWrite(*use) && !isa<CopyOp>(user)))
      return "its tile is also used by a store";
    if (!isSharedWrite(*use)) {
      ring.add(op, /*writes=*/false);
      ring.feedsGemm |= isa<GemmOp, RelayOp>(user);
      // An operand of mma.sync is loaded piece by piece, as it is multiplied.
      Operation *mma = findMmaUser(user);
      ring.feedsGemm |= mma && isLeadingGemm(mma);
      if (mma && mma->getBlock() == block)
        ring.add(mma, /*writes=*/false);
      continue;
    }
    ring.add(op, /*writes=*/true);
    ring.copies.push_back(cast<CopyOp>(user));
  }

  if (ring.firstRead && !ring.lastWrite->isBeforeInBlock(ring.firstRead))
    return "its tile is read before it is filled";
  auto kernel = alloc->getParentOfType<KernelOp>();
  auto writes = llvm::filter_to_vector(
      collectOps<WindowOpInterface>(kernel), [](WindowOpInterface op) {
        return op.isStore() && isa<MemRefType>(op.getMemory().getType());
      });
  for (CopyOp copy : ring.copies)
    for (WindowOpInterface write : writes)
      if (mayClobber(write, copy, ring))
        return describe("the store", write) + " may write what " +
               describe("the read", copy) + " needs";
  if (std::string why = whyNotKnown(kernel, ring, writes); !why.empty())
    return why;
  if (overlap(ring.copies, block))
    return "it may overlap another copy into its tile";
  auto loop = ring.firstWrite->getParentOfType<LoopLikeOpInterface>();
  if (loop && !loop->isAncestor(alloc) &&
      !llvm::all_of(ring.copies,
                    [&](CopyOp copy) { return rewritesTheSame(copy, block); }))
    return "part of its tile may survive from an earlier trip; allocate the "
           "tile in the loop";
  return {};
}

/// Whether nothing but gemms, and ops that do no work on tiles, lie between.
static bool areInOneBurst(Operation *a, Operation *b) {
  if (!a || !b)
    return a == b;
  if (b->isBeforeInBlock(a))
    std::swap(a, b);
  return a == b ||
         std::all_of(a->getIterator(), std::next(b->getIterator()),
                     [](Operation &op) {
                       return isa<GemmOp, MmaOp, LoadOp, TransposeOp,
                                  arith::ConstantOp>(op) ||
                              (op.getNumRegions() == 0 &&
                               llvm::none_of(op.getResultTypes(),
                                             llvm::IsaPred<TensorType>));
                     });
}

static int64_t countBytes(const RingCandidate &ring) {
  int64_t bytes = 0;
  for (AllocOp tile : ring.tiles)
    bytes += getTileBytes(tile.getType());
  return bytes;
}

/// Whether `small` adds little to a slot of `large`, and nothing to the time
/// for which it is held.
static bool fitsWithin(const RingCandidate &small, const RingCandidate &large) {
  constexpr int64_t kSmallShare = 8;
  return small.firstRead && large.firstRead &&
         countBytes(small) * kSmallShare <= countBytes(large) &&
         !small.firstRead->isBeforeInBlock(large.firstRead) &&
         !large.lastRead->isBeforeInBlock(small.lastRead);
}

/// Tiles that are read together need only one pair of barriers, and one set of
/// counters.
static bool tryToMerge(RingCandidate &ring, const RingCandidate &other) {
  if (ring.getBlock() != other.getBlock() || ring.getRelay() ||
      other.getRelay() ||
      !((areInOneBurst(ring.firstRead, other.firstRead) &&
         areInOneBurst(ring.lastRead, other.lastRead)) ||
        fitsWithin(other, ring) || fitsWithin(ring, other)))
    return false;
  AccessSpan both = ring;
  for (Operation *write : {other.firstWrite, other.lastWrite})
    both.add(write, /*writes=*/true);
  if (other.firstRead)
    for (Operation *read : {other.firstRead, other.lastRead})
      both.add(read, /*writes=*/false);
  if (both.firstRead && !both.lastWrite->isBeforeInBlock(both.firstRead))
    return false;
  static_cast<AccessSpan &>(ring) = both;
  ring.tiles.append(other.tiles);
  ring.copies.append(other.copies);
  ring.feedsGemm |= other.feedsGemm;
  return true;
}

std::string tiles::whyNotRing(AllocOp alloc) {
  RingCandidate ring;
  return analyze(alloc, ring);
}

SmallVector<RingCandidate>
tiles::findRings(KernelOp kernel,
                 function_ref<void(CopyOp, StringRef)> refuse) {
  SmallVector<RingCandidate> rings;
  for (AllocOp alloc : collectOps<AllocOp>(kernel)) {
    SmallVector<CopyOp> copies;
    for (OpOperand *use : getSharedUses(alloc))
      if (auto copy = dyn_cast<CopyOp>(use->getOwner());
          copy && !copy.isStore())
        copies.push_back(copy);
    if (copies.empty())
      continue;
    RingCandidate ring;
    std::string why = analyze(alloc, ring);
    if (!why.empty()) {
      for (CopyOp copy : copies)
        refuse(copy, why);
    } else if (llvm::none_of(rings, [&](RingCandidate &other) {
                 return tryToMerge(other, ring);
               })) {
      rings.push_back(std::move(ring));
    }
  }
  return rings;
}
