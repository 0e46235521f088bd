//===- RingAnalysis.cpp - Which shared tiles can be rings -----------------===//

#include "RingAnalysis.h"

#include "TileDialect/Transforms/KernelPass.h"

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
  SmallVector<Value> inputs;
  for (CopyOp copy : copies)
    for (Operation *op = copy; op != pipeline; op = op->getParentOp())
      llvm::append_range(inputs, op->getOperands());
  return llvm::none_of(pipeline.getRegionIterArgs(), [&](Value carried) {
    return llvm::any_of(inputs,
                        [&](Value input) { return dependsOn(input, carried); });
  });
}

static Block *findCommonBlock(ArrayRef<OpOperand *> uses) {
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
    if (isa<StoreOp, TmaStoreOp>(user))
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

/// Tiles that are read together need only one pair of barriers.
static bool tryToMerge(RingCandidate &ring, const RingCandidate &other) {
  if (ring.getBlock() != other.getBlock() ||
      !areInOneBurst(ring.firstRead, other.firstRead) ||
      !areInOneBurst(ring.lastRead, other.lastRead))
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
  bool scalarsChange = llvm::any_of(
      collectOps<memref::LoadOp>(kernel),
      [&](memref::LoadOp load) { return writes.mayWrite(load.getMemRef()); });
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
    StringRef why = scalarsChange
                        ? "the launch may write the scalars that it loads"
                        : analyze(alloc, writes, ring);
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
