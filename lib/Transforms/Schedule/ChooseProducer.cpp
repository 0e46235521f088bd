//===- ChooseProducer.cpp - A producer, and persistence -------------------===//

#include "ChooseProducer.h"
#include "TileDialect/Analysis/Slice.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Planning/CopyPlan.h"
#include "TileDialect/Planning/GemmPlan.h"
#include "TileDialect/Planning/Registers.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tiles;

/// Whether a producer that copies with its threads would take registers that
/// the tiles need.
static bool crowdsTiles(KernelOp kernel, ArrayRef<RingCandidate> candidates) {
  bool copies = llvm::any_of(candidates, [](const RingCandidate &ring) {
    return llvm::any_of(ring.copies, [](CopyOp copy) {
      return !alwaysLoadsByTma(Window(copy), copy.getTarget());
    });
  });
  auto getBudget = [&](int64_t helperThreads) {
    return RegisterBudget::get(kernel.getTarget(), kernel.getConsumerThreads(),
                               helperThreads, HelperLoad::Copying)
        .consumer;
  };
  return copies && getBudget(kWarpgroupThreads) < getBudget(0) &&
         RegisterModel().getPeak(*kernel.getBody()) + kScalarRegisters +
                 kTemporaryRegisters >
             getBudget(kWarpgroupThreads);
}

/// The block in its own order, but for loads from shared memory. Any schedule
/// puts those just before their first user.
static Schedule withLateLoads(Block &block) {
  Schedule schedule{&block, {}};
  llvm::SmallPtrSet<Operation *, 4> held;
  for (Operation &op : block) {
    if (auto load = dyn_cast<LoadOp>(op);
        load && isa<SharedType>(load.getMemory().getType()))
      held.insert(load);
    if (held.contains(&op) || isFloating(&op))
      continue;
    for (Value input : getInputs(&op))
      if (Value home = getHome(input); home && held.erase(home.getDefiningOp()))
        schedule.steps.push_back({home.getDefiningOp()});
    if (!op.hasTrait<OpTrait::IsTerminator>())
      schedule.steps.push_back({&op});
  }
  return schedule;
}

/// A producer fetches the next point's tiles while this one's are finished. But
/// the loop over points takes registers too.
static bool shouldPersist(KernelOp kernel) {
  if (!*kernel.getWarpSpecialize() || getGrid(kernel).getRank() == 0)
    return false;
  if (kernel.getTeamCount() > 1)
    return true;
  SmallVector<Operation *> gemms = collectLeadingGemms(kernel);
  if (gemms.empty())
    return false;
  // A spill outside the loops of gemms costs less than a wait for the next
  // point.
  RegisterModel model;
  int64_t needed = 0;
  for (Operation *gemm : gemms)
    if (gemm->getParentOfType<LoopLikeOpInterface>())
      needed =
          std::max(needed, model.getPeak(withLateLoads(*gemm->getBlock())) +
                               kScalarRegisters);
  int64_t budget =
      RegisterBudget::get(kernel.getTarget(), kernel.getConsumerThreads(),
                          kWarpgroupThreads, HelperLoad::Squeezed)
          .consumer;
  if (needed <= budget + kSlackRegisters)
    return true;
  explain(
      kernel, Topic::Schedules,
      llvm::formatv(
          "not persistent: a loop should already take {0} registers, of {1}",
          needed, budget),
      Verdict::Missed);
  return false;
}

LogicalResult tiles::chooseProducer(KernelOp kernel,
                                    SmallVector<RingCandidate> &candidates) {
  bool inPipeline =
      llvm::any_of(candidates, [](auto &ring) { return ring.getPipeline(); });
  bool hasRoom =
      kernel.getConsumerThreads() + kWarpgroupThreads <= kMaxBlockThreads;
  // Without TMA, a producer would spend as many threads on the copies.
  bool isUsual = inPipeline && kernel.getTarget().hasTma;
  if (isUsual && !kernel.getWarpSpecialize() && kernel.getTeamCount() == 1 &&
      crowdsTiles(kernel, candidates)) {
    explain(kernel, Topic::Schedules,
            "no producer: one that copies with its threads would take "
            "registers that the tiles need",
            Verdict::Missed);
    isUsual = false;
  }
  bool specialized = kernel.getWarpSpecialize().value_or(
                         isUsual || kernel.getTeamCount() > 1) &&
                     hasRoom && !candidates.empty();
  if (kernel.getWarpSpecialize() == true && !specialized)
    alwaysExplain(kernel, Topic::Schedules,
                  Twine("'warp_specialize' went unused: ") +
                      (hasRoom ? "no copy can run ahead"
                               : "the block has no room for a producer"));
  kernel.setWarpSpecialize(specialized);
  if (!kernel.getPersistent())
    kernel.setPersistent(shouldPersist(kernel));
  if (kernel.getTeamCount() > 1 && !(specialized && *kernel.getPersistent()))
    return emitError(kernel.getLoc(),
                     "'teams' needs a persistent launch with a producer; "
                     "allow both, and copy from memory that is only read");
  if (!specialized) {
    llvm::erase_if(candidates, [](const RingCandidate &ring) {
      return !ring.followsFromIndex() || ring.getPipeline().getStages() == 1;
    });
  }
  return success();
}
