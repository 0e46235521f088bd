//===- ChooseThreads.cpp - The threads that compute a point ---------------===//

#include "KernelSteps.h"
#include "TileDialect/Planning/GemmPlan.h"
#include "TileDialect/Planning/Layouts.h"
#include "TileDialect/Planning/Registers.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILECHOOSETHREADS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

namespace {
/// What a number of threads costs the whole kernel, the worst first.
struct Faults {
  int64_t spilledRegisters = 0;
  /// Those that wgmma could do with other threads.
  int64_t lostGemms = 0;
  /// Whether a loop moves tiles between warps.
  bool exchanges = false;

  auto tie() const { return std::tie(spilledRegisters, lostGemms, exchanges); }
};
} // namespace

/// The most usual first.
static SmallVector<int64_t> listThreads(KernelOp kernel) {
  int64_t largestBytes = 0, mostElements = 0;
  GemmOp largest;
  kernel.walk([&](Operation *op) {
    for (Type type :
         llvm::make_filter_range(op->getResultTypes(), isRegisterTile)) {
      largestBytes = std::max(largestBytes, getTileBytes(type));
      mostElements =
          std::max(mostElements, cast<ShapedType>(type).getNumElements());
    }
    auto gemm = dyn_cast<GemmOp>(op);
    if (gemm && !whyNotWgmma(gemm, kWarpgroupThreads) &&
        (!largest ||
         gemm.getType().getNumElements() > largest.getType().getNumElements()))
      largest = gemm;
  });

  SmallVector<int64_t> warpgroups;
  if (largest) {
    int64_t bands = kernel.getTeamCount() > 1
                        ? 1
                        : largest.getType().getDimSize(0) / kWgmmaRows;
    warpgroups = {bands < 4 ? bands : 2, 2, 3, 4, 1};
  } else {
    // A few dozen registers keep many loads in flight and many blocks resident.
    constexpr int64_t kComfortableBytes = 32 * kRegisterBytes;
    int64_t count = 1;
    while (count < 4 &&
           largestBytes > count * kWarpgroupThreads * kComfortableBytes)
      count *= 2;
    // Whole vectors of 16-bit elements are worth up to twice as many.
    int64_t vectors = count * kWarpgroupThreads * kVectorBytes / 2;
    int64_t first =
        count > 1 && mostElements % vectors == vectors / 2 &&
                largestBytes <= count * kWarpgroupThreads * kComfortableBytes
            ? count / 2
            : count;
    // Two can have all of an SM's registers.
    warpgroups = {first, std::max<int64_t>(count, 2), 1};
  }
  // Teams cannot do without a producer.
  int64_t room =
      kMaxBlockThreads - (kernel.getTeamCount() > 1 ? kWarpgroupThreads : 0);
  llvm::SmallSetVector<int64_t, 4> choices;
  for (int64_t count : warpgroups)
    if (int64_t threads = count * kWarpgroupThreads;
        threads * kernel.getTeamCount() <= room &&
        !(largest && whyNotWgmma(largest, threads)))
      choices.insert(threads);
  return llvm::to_vector(choices);
}

static FailureOr<Faults> tryThreads(KernelOp original, int64_t threads) {
  OwningOpRef<KernelOp> copy = original.clone();
  KernelOp kernel = *copy;
  kernel.setThreads(threads);
  // A fallback makes no remarks.
  kernel.setFallback(true);
  Faults faults;
  for (GemmOp gemm : collectOps<GemmOp>(kernel))
    faults.lostGemms +=
        whyNotWgmma(gemm, threads) && !whyNotWgmma(gemm, kWarpgroupThreads);
  expandGemms(kernel);
  if (failed(layOutRegisters(kernel)))
    return failure();

  faults.spilledRegisters = std::max<int64_t>(
      0,
      RegisterModel().getPeak(*kernel.getBody()) + kScalarRegisters -
          RegisterBudget::get(kernel.getTarget(), kernel.getConsumerThreads())
              .consumer -
          kRegisterGranule);
  if (!containsOp<GemmOp>(kernel))
    return faults;
  kernel.walk([&](Operation *op) {
    for (OpOperand &use : op->getOpOperands())
      if (std::optional<ThreadLayout> needed = getNeededLayout(use);
          needed && op->getParentOfType<LoopLikeOpInterface>())
        faults.exchanges |= planConversion(use.get().getType(), *needed) ==
                            Conversion::ThroughShared;
  });
  return faults;
}

static LogicalResult chooseThreads(KernelOp kernel) {
  if (failed(checkGemmsAreRepaired(kernel)))
    return failure();
  if (kernel.getThreads())
    return success();
  SmallVector<int64_t> choices = listThreads(kernel);
  std::optional<Faults> usual, best;
  for (int64_t threads : choices) {
    FailureOr<Faults> faults = tryThreads(kernel, threads);
    if (failed(faults))
      return failure();
    if (!usual)
      usual = *faults;
    if (!best || faults->tie() < best->tie()) {
      best = *faults;
      kernel.setThreads(threads);
    }
    if (best->tie() == Faults().tie())
      break;
  }
  if (kernel.getTeamThreads() != choices.front())
    explain(kernel, Topic::Schedules,
            llvm::formatv("{0} threads compute a point, since with {1} {2}",
                          kernel.getTeamThreads(), choices.front(),
                          usual->spilledRegisters > best->spilledRegisters
                              ? "its tiles would not fit in their registers"
                          : usual->lostGemms > best->lostGemms
                              ? "a gemm would not divide among its warpgroups"
                              : "a loop would move tiles between warps"));
  return success();
}

namespace {
struct ChooseThreadsPass
    : tiles::impl::TileChooseThreadsBase<ChooseThreadsPass> {
  void runOnOperation() override {
    if (failed(
            transformKernels(getOperation(), Form::Sequential, chooseThreads)))
      signalPassFailure();
  }
};
} // namespace
