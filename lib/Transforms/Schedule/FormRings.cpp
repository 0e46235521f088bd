//===- FormRings.cpp - Asynchronous copies, and their slots ---------------===//

#include "ChooseProducer.h"
#include "Slots.h"
#include "TileDialect/Analysis/Slice.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Planning/CopyPlan.h"
#include "TileDialect/Planning/GemmPlan.h"
#include "TileDialect/Planning/Registers.h"
#include "TileDialect/Planning/RingPlan.h"
#include "TileDialect/Planning/SharedMemory.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEFORMRINGS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

namespace {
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
} // namespace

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

static bool hasVectorWork(PipelineOp pipeline) {
  return llvm::any_of(pipeline.getOps(), [](Operation &op) {
    return op.hasTrait<OpTrait::Elementwise>() && !isFloating(&op);
  });
}

/// The most slots that a loop could use. The trips of small gemms alone are so
/// short that it takes many to cover the latency of memory.
static int64_t getUsefulDepth(KernelOp kernel, const Ring &ring) {
  constexpr int64_t kBareGemmDepth = 16, kGemmDepth = 8, kOtherDepth = 4;
  int64_t depth = !ring.feedsGemm ? kOtherDepth
                  : hasVectorWork(ring.pipeline) ||
                          collectLeadingGemms(ring.pipeline).empty() ||
                          !*kernel.getWarpSpecialize()
                      ? kGemmDepth
                      : kBareGemmDepth;
  SmallVector<OpFoldResult> range = PipelineOp(ring.pipeline).getMixedRange();
  std::optional<APInt> trips =
      constantTripCount(range[0], range[1], range[2], /*isSigned=*/true,
                        [](Value, Value, bool) { return std::nullopt; });
  if (trips && !*kernel.getPersistent() && trips->slt(depth))
    return std::max<int64_t>(trips->getSExtValue(), 1);
  return depth;
}

static void chooseDepths(KernelOp kernel, MutableArrayRef<Ring> rings) {
  int64_t pieces = 0, sentEachTrip = 0;
  for (StoreOp store : collectOps<StoreOp>(kernel)) {
    CopyPlan plan = planStagedStore(store);
    pieces = std::max(pieces, countUsefulSlots(store, plan));
    if (!plan.choices.empty() && isTma(plan.choices.front().method) &&
        *kernel.getWarpSpecialize() && store->getParentOfType<PipelineOp>())
      sentEachTrip += getTileBytes(store.getValue().getType());
  }
  // Two staging slots for each warp are worth more than a fourth stage, and one
  // is worth more than a third. Beside a store warp's tile, both are.
  auto fits = [&](int64_t stagingSlots) {
    int64_t staging = std::min(pieces, stagingSlots) * kStagingSlotBytes *
                      kernel.getConsumerThreads() / kWarpThreads;
    staging += stagingSlots ? sentEachTrip : 0;
    return planSharedMemory(kernel).bytes + staging <=
           kernel.getTarget().maxSharedBytes;
  };
  auto setDepths = [&](int64_t depth) {
    for (Ring &ring : rings)
      if (ring.pipeline)
        ring.setDepth(ring.pipeline.getStages().value_or(
            std::min(depth, getUsefulDepth(kernel, ring))));
  };

  for (Ring &ring : rings)
    ring.setDepth(1);
  int64_t depth = kMaxStages;
  for (; depth > 1; --depth) {
    setDepths(depth);
    if (fits(depth > 2 && sentEachTrip ? 2 : std::min<int64_t>(depth - 2, 2)))
      break;
  }
  setDepths(depth);
  // What is left lets the producer start on the next point, or the next trip of
  // an outer loop.
  for (Ring &ring : rings) {
    if (ring.pipeline || !isReleased(ring.op))
      continue;
    ring.setDepth(2);
    if (!fits(2))
      ring.setDepth(1);
  }
}

/// Whether one warpgroup leaves units idle in the ring's loop: the tensor cores
/// during its vector work, or without gemms, memory while it waits for its own
/// results.
static bool leavesGaps(KernelOp kernel, const Ring &ring) {
  return ring.pipeline &&
         (ring.feedsGemm || collectLeadingGemms(kernel).empty()) &&
         kernel.getConsumerThreads() == kWarpgroupThreads &&
         hasVectorWork(ring.pipeline);
}

static bool loadsOnlyByTma(KernelOp kernel) {
  return llvm::all_of(collectOps<AsyncLoadOp>(kernel), [](AsyncLoadOp load) {
    return alwaysLoadsByTma(Window(load), load.getTile());
  });
}

/// Lets a relay out of a ring run ahead too, if a producer will have warps to
/// spare for it.
static void runAhead(KernelOp kernel, RelayOp relay,
                     MutableArrayRef<Ring> rings) {
  constexpr int64_t kDepth = 2;
  auto buffer = relay.getTarget().getDefiningOp<BufferOp>();
  SmallVector<OpOperand *> uses = getSharedUses(buffer);
  auto *gemm = llvm::find_if(
      uses, [](OpOperand *use) { return isa<GemmOp>(use->getOwner()); });
  if (!*kernel.getWarpSpecialize() || !loadsOnlyByTma(kernel) ||
      uses.size() != 2 || gemm == uses.end() ||
      (*gemm)->getOwner()->getBlock() != relay->getBlock())
    return;
  // The copies' own slots come first.
  for (Ring &ring : rings)
    if (ring.pipeline)
      ring.setDepth(ring.pipeline.getStages().value_or(kDepth));
  if (RingOp ring = makeRing(kernel, buffer, kDepth)) {
    ring.setEarly(true);
    passThroughRing(ring, buffer,
                    {relay, relay, (*gemm)->getOwner(), (*gemm)->getOwner()});
  }
}

/// Other blocks on the SM fill those gaps better than more stages would.
static void shareSm(KernelOp kernel, MutableArrayRef<Ring> rings) {
  if (!*kernel.getWarpSpecialize() || kernel.getFallback() ||
      !kernel.getTarget().hasSetMaxNReg ||
      llvm::none_of(
          rings, [&](const Ring &ring) { return leavesGaps(kernel, ring); }) ||
      !mayFillGpu(kernel))
    return;
  struct Choice {
    int64_t blocks, leastDepth, spareRegisters;
  };
  int64_t peak = RegisterModel().getPeak(*kernel.getBody()) + kScalarRegisters;
  // Blocks that need so few registers share an SM as they are.
  if (peak <=
          kRegistersPerSm / (4 * 2 * kWarpgroupThreads) + kTemporaryRegisters &&
      llvm::none_of(rings, [](const Ring &ring) { return ring.feedsGemm; }))
    return;
  bool onlyIssues = loadsOnlyByTma(kernel);
  for (Choice choice :
       {Choice{4, 4, 0}, {3, 3, kTemporaryRegisters}, {2, 2, 0}}) {
    kernel.setResident(choice.blocks);
    chooseDepths(kernel, rings);
    RegisterBudget budget = RegisterBudget::get(
        kernel.getTarget(), kWarpgroupThreads, kWarpgroupThreads,
        onlyIssues ? HelperLoad::Issuing : HelperLoad::Copying);
    if (peak + choice.spareRegisters <= budget.consumer &&
        !planSharedMemory(kernel).isCrowded &&
        llvm::all_of(rings, [&](Ring &ring) {
          return !ring.pipeline || ring.pipeline.getStages() ||
                 static_cast<int64_t>(ring.op.getDepth()) >= choice.leastDepth;
        }))
      return explain(
          kernel, Topic::Schedules,
          llvm::formatv(
              "{0} blocks share an SM, so that one works while another waits",
              choice.blocks));
  }
  kernel.removeResidentAttr();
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
    runAhead(kernel, relay, rings);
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
