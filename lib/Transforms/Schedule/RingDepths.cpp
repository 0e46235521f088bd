//===- RingDepths.cpp - Dividing shared memory among rings ----------------===//

#include "RingDepths.h"

#include "Slots.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Planning/CopyPlan.h"
#include "TileDialect/Planning/GemmPlan.h"
#include "TileDialect/Planning/Registers.h"
#include "TileDialect/Planning/SharedMemory.h"
#include "TileDialect/Transforms/KernelPass.h"

using namespace mlir;
using namespace mlir::tiles;

static bool hasVectorWork(PipelineOp pipeline) {
  return llvm::any_of(pipeline.getOps(), [](Operation &op) {
    return op.hasTrait<OpTrait::Elementwise>() && !isFloating(&op);
  });
}

// The trips of small gemms alone are so short that it takes many to cover the
// latency of memory.
int64_t tiles::getUsefulDepth(KernelOp kernel, const Ring &ring) {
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

void tiles::chooseDepths(KernelOp kernel, MutableArrayRef<Ring> rings) {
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

void tiles::runRelayAhead(KernelOp kernel, RelayOp relay,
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

// Other blocks on the SM fill those gaps better than more stages would.
void tiles::shareSm(KernelOp kernel, MutableArrayRef<Ring> rings) {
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
  constexpr int64_t kMostBlocks = 4, kBlockThreads = 2 * kWarpgroupThreads;
  if (peak <= kRegistersPerSm / (kMostBlocks * kBlockThreads) +
                  kTemporaryRegisters &&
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
