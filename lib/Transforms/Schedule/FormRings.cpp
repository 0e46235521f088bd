//===- FormRings.cpp - Asynchronous copies, and their slots ---------------===//

#include "ChooseProducer.h"
#include "RingDepths.h"
#include "Slots.h"
#include "TileDialect/Analysis/Slice.h"
#include "TileDialect/Planning/RingPlan.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEFORMRINGS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

static void makeAsync(CopyOp copy, Value ring) {
  Emitter e(copy);
  AsyncLoadOp::create(e, copy.getSource(), copy.getTarget(), ring,
                      copy.getOffsets(), copy.getStaticOffsets(),
                      copy.getEdges(), copy.getStaticEdges(),
                      copy.getEvictAttr(), CopyMethod::Unplanned, nullptr,
                      nullptr, copy.getIm2colAttr(), nullptr);
}

template <typename OpT>
static void makeAsyncStore(OpT op) {
  Emitter e(op);
  AsyncStoreOp::create(e, op.getSource(), op.getMemory(), op.getOffsets(),
                       op.getStaticOffsets(), op.getEdges(),
                       op.getStaticEdges(), op.getEvictAttr(),
                       CopyMethod::Unplanned, nullptr,
                       std::is_same_v<OpT, TmaStoreOp>, /*add=*/false, nullptr);
  op.erase();
}

static Ring buildRing(KernelOp kernel, const RingCandidate &candidate) {
  Emitter e(getGrid(kernel));
  e.setLoc(candidate.firstWrite->getLoc());
  Ring ring{RingOp::create(e, 1, /*early=*/true),
            {},
            candidate.getPipeline(),
            candidate.feedsGemm};
  for (AllocOp alloc : candidate.tiles)
    ring.buffers.push_back(
        BufferOp::create(e, alloc.getLoc(), alloc.getType()));

  e.setInsertionPoint(candidate.firstWrite);
  Value filled = AcquireOp::create(e, ring.op);
  e.setInsertionPointAfter(candidate.lastWrite);
  CommitOp::create(e, ring.op);
  if (candidate.firstRead) {
    e.setInsertionPoint(candidate.firstRead);
    e.setLoc(candidate.firstRead->getLoc());
  }
  Value read = WaitOp::create(e, ring.op);
  // A ring that is filled only once has nobody to hand its slot back to.
  if (*kernel.getPersistent() ||
      candidate.firstWrite->getParentOfType<LoopLikeOpInterface>()) {
    if (candidate.lastRead)
      e.setInsertionPointAfter(candidate.lastRead);
    ReleaseOp::create(e, ring.op);
  }

  for (auto [alloc, buffer] : llvm::zip(candidate.tiles, ring.buffers))
    moveToSlots(AllocOp(alloc), buffer, filled, read);
  for (CopyOp copy : candidate.copies)
    makeAsync(copy, ring.op);
  return ring;
}

/// Whether `op` must come after `copy` has landed.
static bool needsCopy(Operation *op, CopyOp copy) {
  Value root = getSharedRoot(copy.getTarget());
  return op
      ->walk([&](Operation *nested) {
        auto access = dyn_cast<WindowOpInterface>(nested);
        bool overwrites = access && access.isStore() &&
                          isa<MemRefType>(access.getMemory().getType()) &&
                          mayAlias(access.getMemory(), copy.getSource());
        bool touches = !isSharedView(nested) &&
                       llvm::any_of(nested->getOperands(), [&](Value operand) {
                         return getSharedRoot(operand) == root;
                       });
        return overwrites || touches ? WalkResult::interrupt()
                                     : WalkResult::advance();
      })
      .wasInterrupted();
}

/// A copy that stays where it is gets a barrier of its own.
static void loadInPlace(KernelOp kernel, CopyOp copy) {
  Emitter e(getGrid(kernel));
  e.setLoc(copy.getLoc());
  Value ring = RingOp::create(e, 1, /*early=*/false);
  e.setInsertionPoint(copy);
  AcquireOp::create(e, ring);
  makeAsync(copy, ring);
  CommitOp::create(e, ring);
  Block::iterator next = std::next(copy->getIterator()),
                  end = copy->getBlock()->end();
  while (next != end && !next->hasTrait<OpTrait::IsTerminator>() &&
         !needsCopy(&*next, copy))
    ++next;
  e.setInsertionPoint(copy->getBlock(), next);
  WaitOp::create(e, ring);
  copy.erase();
}

static bool hasLoadedRange(PipelineOp pipeline) {
  Slice range(*pipeline->getParentOfType<GridOp>().getBody(),
              pipeline.getOperation());
  return llvm::any_of(range.getOps(), llvm::IsaPred<memref::LoadOp, LoadOp>);
}

static void convertPipeline(PipelineOp pipeline) {
  Emitter e(pipeline);
  SmallVector<Value> range =
      llvm::map_to_vector(pipeline.getMixedRange(), [&](OpFoldResult value) {
        return e.materialize(value);
      });
  auto loop =
      scf::ForOp::create(e, range[0], range[1], range[2], pipeline.getInits());
  loop.getRegion().takeBody(pipeline.getRegion());
  Operation *yield = loop.getBody()->getTerminator();
  e.setInsertionPoint(yield);
  scf::YieldOp::create(e, yield->getOperands());
  yield->erase();
  pipeline->replaceAllUsesWith(loop);
  pipeline.erase();
}

static LogicalResult formRings(KernelOp kernel) {
  SmallVector<RingCandidate> candidates =
      findRings(kernel, [](CopyOp copy, StringRef why) {
        auto pipeline = copy->getParentOfType<PipelineOp>();
        if (pipeline && pipeline.getStages() != 1)
          alwaysExplain(copy, Topic::Schedules,
                        "this copy does not run ahead: " + why);
      });
  bool isPersistenceGiven = kernel.getPersistent().has_value();
  if (failed(chooseProducer(kernel, candidates)))
    return failure();

  SmallVector<Ring> rings;
  SmallVector<RelayOp> relays;
  for (const RingCandidate &candidate : candidates) {
    rings.push_back(buildRing(kernel, candidate));
    if (RelayOp relay = candidate.getRelay())
      relays.push_back(relay);
  }
  for (const RingCandidate &candidate : candidates)
    for (CopyOp copy : candidate.copies)
      copy.erase();
  for (CopyOp copy : collectOps<CopyOp>(kernel)) {
    if (copy.isStore())
      makeAsyncStore(copy);
    else
      loadInPlace(kernel, copy);
  }
  for (TmaStoreOp store : collectOps<TmaStoreOp>(kernel))
    makeAsyncStore(store);
  eraseDeadOps(kernel);
  for (AllocOp alloc : collectOps<AllocOp>(kernel)) {
    if (kernel.getTeamCount() > 1)
      return emitError(alloc.getLoc(),
                       "with 'teams', every shared tile must be one that "
                       "the producer fills; this op needs another");
    Emitter e(alloc);
    alloc.replaceAllUsesWith(BufferOp::create(e, alloc.getType()).getResult());
    alloc.erase();
  }

  for (RelayOp relay : relays)
    runRelayAhead(kernel, relay, rings);
  shareSm(kernel, rings);
  // The GPU's own scheduler then balances the blocks, whose starts the others
  // hide.
  if (!isPersistenceGiven && *kernel.getPersistent() && kernel.getResident() &&
      kernel.getTeamCount() == 1 &&
      llvm::any_of(collectOps<PipelineOp>(kernel), hasLoadedRange)) {
    kernel.setPersistent(false);
    explain(kernel, Topic::Schedules,
            "not persistent: its points have lengths that only the GPU knows");
  }
  chooseDepths(kernel, rings);
  // A pair of blocks would need less for each slot.
  for (Ring &ring : rings)
    if (kernel.getTarget().hasTensorMemory && ring.pipeline &&
        !ring.pipeline.getStages())
      ring.op.setSpareDepth(getUsefulDepth(kernel, ring));
  for (PipelineOp pipeline : collectOps<PipelineOp>(kernel)) {
    const Ring *ring = llvm::find_if(
        rings, [&](const Ring &r) { return r.pipeline == pipeline; });
    if (ring != rings.end())
      explain(pipeline, Topic::Schedules,
              llvm::formatv("pipelined over {0} stages",
                            RingOp(ring->op).getDepth()));
    else if (pipeline.getStages() > 1)
      alwaysExplain(pipeline, Topic::Schedules,
                    "'stages' went unused: no copy in this loop can run ahead");
    convertPipeline(pipeline);
  }
  return success();
}

namespace {
struct FormRingsPass : tiles::impl::TileFormRingsBase<FormRingsPass> {
  void runOnOperation() override {
    if (failed(transformKernels(getOperation(), Form::LaidOut,
                                Form::Asynchronous, formRings)))
      signalPassFailure();
  }
};
} // namespace
