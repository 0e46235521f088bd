//===- RingPlan.cpp - Which shared tiles can be rings ---------------------===//

#include "TileDialect/Planning/RingPlan.h"

#include "TileDialect/Analysis/Accesses.h"
#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Analysis/Slice.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::tiles;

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

/// The `tile.mma` that alone uses what `op` loads, or null.
static Operation *findMmaUser(Operation *op) {
  while (isa<LoadOp, TransposeOp>(op) && op->hasOneUse())
    op = *op->user_begin();
  return isa<MmaOp>(op) ? op : nullptr;
}

/// Fills in `ring`, or says why its tile cannot be one.
static StringRef analyze(AllocOp alloc, const GlobalWrites &writes,
                         RingCandidate &ring) {
  SmallVector<OpOperand *> uses = getSharedUses(alloc);
  Block *block = findCommonBlock(uses);
  auto extend = [](Operation *op, Operation *&first, Operation *&last) {
    if (!first || op->isBeforeInBlock(first))
      first = op;
    if (!last || last->isBeforeInBlock(op))
      last = op;
  };
  ring.tiles.push_back(alloc);
  for (OpOperand *use : uses) {
    Operation *user = use->getOwner(),
              *op = block->findAncestorOpInBlock(*user);
    if (isa<TmaStoreOp>(user) || (isSharedWrite(*use) && !isa<CopyOp>(user)))
      return "its tile is also used by a store";
    if (!isSharedWrite(*use)) {
      extend(op, ring.firstRead, ring.lastRead);
      ring.feedsGemm |= isa<GemmOp>(user);
      // An operand of mma.sync is loaded piece by piece, as it is multiplied.
      if (Operation *mma = findMmaUser(user); mma && mma->getBlock() == block)
        extend(mma, ring.firstRead, ring.lastRead);
      continue;
    }
    extend(op, ring.firstWrite, ring.lastWrite);
    ring.copies.push_back(cast<CopyOp>(user));
    if (writes.mayWrite(ring.copies.back().getSource()))
      return "the launch may write the memory that it reads";
  }

  Slice fill(*alloc->getParentOfType<KernelOp>().getBody(),
             llvm::to_vector_of<Operation *>(ring.copies));
  for (Operation *op : fill.getOps())
    for (const MemoryAccess &access : getAccesses(op))
      if (access.isGlobal() && writes.mayWrite(access.use->get()))
        return "the launch may write a scalar that it depends on";
  if (ring.firstRead && !ring.lastWrite->isBeforeInBlock(ring.firstRead))
    return "its tile is read before it is filled";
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
    bytes += tile.getType().getNumElements() * getElementBytes(tile.getType());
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
  if (ring.getBlock() != other.getBlock() ||
      !((areInOneBurst(ring.firstRead, other.firstRead) &&
         areInOneBurst(ring.lastRead, other.lastRead)) ||
        fitsWithin(other, ring) || fitsWithin(ring, other)))
    return false;
  auto earlier = [](Operation *a, Operation *b) {
    return a && a->isBeforeInBlock(b) ? a : b;
  };
  auto later = [](Operation *a, Operation *b) {
    return a && a->isBeforeInBlock(b) ? b : a;
  };
  Operation *lastWrite = later(ring.lastWrite, other.lastWrite);
  Operation *firstRead = earlier(ring.firstRead, other.firstRead);
  if (firstRead && !lastWrite->isBeforeInBlock(firstRead))
    return false;
  ring.firstWrite = earlier(ring.firstWrite, other.firstWrite);
  ring.lastWrite = lastWrite;
  ring.firstRead = firstRead;
  ring.lastRead = later(ring.lastRead, other.lastRead);
  ring.tiles.append(other.tiles);
  ring.copies.append(other.copies);
  ring.feedsGemm |= other.feedsGemm;
  return true;
}

SmallVector<RingCandidate>
tiles::findRings(KernelOp kernel,
                 function_ref<void(CopyOp, StringRef)> refuse) {
  GlobalWrites writes(kernel);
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
    StringRef why = analyze(alloc, writes, ring);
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
