//===- Registers.cpp - The registers that a kernel has and needs ----------===//

#include "TileDialect/Planning/Registers.h"
#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Planning/GemmPlan.h"
#include "mlir/Transforms/RegionUtils.h"

#include <numeric>

using namespace mlir;
using namespace mlir::tiles;

RegisterBudget RegisterBudget::get(const GpuTarget &target,
                                   int64_t consumerThreads,
                                   int64_t helperThreads, HelperLoad load) {
  // Each quarter of an SM has its own registers, and gets whole warps.
  int64_t threads =
      llvm::alignTo(consumerThreads + helperThreads, kWarpgroupThreads);
  int64_t entry =
      llvm::alignDown(target.blockRegisters / threads, kRegisterGranule);
  if (entry > kMaxThreadRegisters)
    return {kMaxThreadRegisters, kMaxThreadRegisters, kMaxThreadRegisters};
  // Only whole warpgroups can trade.
  if (!target.hasSetMaxNReg || !helperThreads ||
      helperThreads % kWarpgroupThreads || consumerThreads % kWarpgroupThreads)
    return {entry, entry, entry};

  // The pool is what the block was given at its start. Asking for more hangs.
  int64_t pool = entry * threads;
  int64_t consumer = llvm::alignDown(
      std::min((pool - llvm::to_underlying(load) * helperThreads) /
                   consumerThreads,
               kMaxThreadRegisters),
      kRegisterGranule);
  if (consumer <= entry)
    return {entry, entry, entry};
  int64_t helper = llvm::alignDown(
      (pool - consumer * consumerThreads) / helperThreads, kRegisterGranule);
  return {entry, helper, consumer};
}

RegisterBudget RegisterBudget::get(const GpuTarget &target,
                                   int64_t consumerThreads) {
  return get(target, consumerThreads, target.hasTma ? kWarpgroupThreads : 0,
             HelperLoad::Issuing);
}

static RegisterBudget getBudget(KernelOp kernel, HelperLoad loadOfSingles) {
  bool copies = !kernel.getHelpers().empty() && kernel.getHelpers().front() > 1;
  return RegisterBudget::get(kernel.getTarget(), kernel.getConsumerThreads(),
                             static_cast<int64_t>(kernel.getHelperThreads()),
                             copies ? HelperLoad::Copying : loadOfSingles);
}

RegisterBudget RegisterBudget::getMost(KernelOp kernel) {
  return getBudget(kernel, HelperLoad::Squeezed);
}

RegisterBudget RegisterBudget::get(KernelOp kernel) {
  // Blocks that share an SM leave their helpers what they can.
  if (RegisterBudget generous = getBudget(kernel, HelperLoad::Copying);
      kernel.getResident() && kernel.getRegisters() &&
      static_cast<int64_t>(*kernel.getRegisters()) <= generous.consumer)
    return generous;
  RegisterBudget usual = getBudget(kernel, HelperLoad::Issuing);
  return static_cast<int64_t>(kernel.getRegisters().value_or(0)) >
                 usual.consumer
             ? getMost(kernel)
             : usual;
}

int64_t tiles::countSteadyAddresses(Block &body) {
  constexpr int64_t kUniformRegisters = 16, kRegistersEach = 2;
  int64_t registers = 0;
  // Those in its branches too, but an inner loop is counted by itself.
  SmallVector<Operation *> ops;
  body.walk<WalkOrder::PreOrder>([&](Operation *op) {
    ops.push_back(op);
    return isa<LoopLikeOpInterface>(op) ? WalkResult::skip()
                                        : WalkResult::advance();
  });
  for (Operation *op : ops) {
    auto gemm = dyn_cast<AsyncGemmOp>(op);
    if (!gemm)
      continue;
    SharedType b = gemm.getB().getType();
    int64_t steps = b.getDimSize(gemm.getTransposeB()) * getElementBytes(b) /
                    kWgmmaDepthBytes;
    for (Value tile : {Value(gemm.getA()), Value(gemm.getB())}) {
      RingOp ring = getRingOf(tile);
      bool moves =
          ring && llvm::any_of(body.getOps<WaitOp>(), [&](WaitOp wait) {
            return getUsedRing(wait) == ring;
          });
      if (isa<SharedType>(tile.getType()) && !moves)
        registers += steps * kRegistersEach;
    }
  }
  registers = std::max<int64_t>(registers - kUniformRegisters, 0);
  // ldmatrix has one for each step of K within a swizzle's row.
  for (Operation *op : ops)
    if (isa<MmaOp>(op) && isLeadingGemm(op))
      registers += 2 * kMaxSwizzleBytes / kWgmmaDepthBytes;
  // A thread has an address for each row of a swizzle's pattern.
  for (Operation *op : ops)
    if (auto access = dyn_cast<WindowOpInterface>(op);
        access && access.isStore() &&
        isRegisterTile(access.getMovedTile().getType()))
      registers += kSwizzleRows;
  return registers;
}

/// Whether a load's vectors are used up by multiply-adds as they arrive.
static bool feedsScalars(Value home) {
  auto load = home.getDefiningOp<LoadOp>();
  MmaOp mma = load ? findMmaUser(load) : nullptr;
  return mma && mma.getScalar() && getHome(mma.getAcc()) != home;
}

int64_t RegisterModel::count(Value home) {
  constexpr int64_t kStreamedRegisters = 24;
  if (feedsScalars(home))
    return std::min(getRegisterCount(home.getType()), kStreamedRegisters);
  auto [known, isNew] = counts.try_emplace(home.getType());
  if (isNew)
    known->second = getRegisterCount(home.getType());
  return known->second;
}

namespace {
/// When the values of a block are made and last used. Time counts the ops of a
/// schedule, and runs on through a loop's later trips.
class Lifetimes {
public:
  explicit Lifetimes(const Schedule &schedule)
      : block(*schedule.block),
        loop(dyn_cast<LoopLikeOpInterface>(block.getParentOp())),
        period(static_cast<int64_t>(schedule.steps.size()) + 1) {
    for (auto [position, step] : llvm::enumerate(schedule.steps))
      if (step.stage >= 0)
        times[step.op] = step.stage * period + static_cast<int64_t>(position);
    for (const Step &step : schedule.steps)
      if (step.stage >= 0 && !isFloating(step.op))
        addUses(step.op);
    // What a late stage yields is used in the same pass through the body.
    if (block.mightHaveTerminator())
      for (Value value : block.getTerminator()->getOperands())
        if (Value home = getHome(value); home && getBirth(home) < period)
          addUse(home, period - 1);
  }

  int64_t getBirth(Value home) const {
    return times.lookup(home.getDefiningOp());
  }

  Block &block;
  LoopLikeOpInterface loop;
  /// The terminator has a time too.
  int64_t period;
  llvm::MapVector<Value, int64_t> deaths;
  /// Carried values that no op of the block makes, and so are always live.
  llvm::SetVector<Value> constant;

private:
  void addUses(Operation *op) {
    int64_t time = times.lookup(op);
    if (auto await = dyn_cast<AwaitOp>(op)) {
      // Its result is the future's own registers. What it ends is the use of A.
      for (Value future : await.getFutures())
        if (auto gemm = future.getDefiningOp<AsyncGemmOp>())
          addUse(gemm.getA(), time);
      return;
    }
    for (Value operand : op->getOperands())
      addUse(operand, time);
    visitUsedValuesDefinedAbove(op->getRegions(), [&](OpOperand *use) {
      addUse(use->get(), time + (isa<LoopLikeOpInterface>(op) ? 1 : 0));
    });
  }

  void addUse(Value value, int64_t time) {
    Value home = getHome(value);
    if (!home || home.getParentBlock() != &block)
      return;
    if (auto carried = dyn_cast<BlockArgument>(home)) {
      OpOperand *yielded =
          loop ? loop.getTiedLoopYieldedValue(carried) : nullptr;
      home = yielded ? getHome(yielded->get()) : Value();
      time += period;
      if (!home || isa<BlockArgument>(home) ||
          home.getParentBlock() != &block) {
        constant.insert(carried);
        return;
      }
    }
    int64_t &death = deaths[home];
    death = std::max(death, time);
  }

  DenseMap<Operation *, int64_t> times;
};
} // namespace

/// Whether each element of `tile` can be used up as soon as it is made.
static bool streams(Value tile) {
  Operation *op = tile.getDefiningOp();
  return op && op->hasTrait<OpTrait::Elementwise>() && tile.hasOneUse() &&
         op->getBlock() == tile.user_begin()->getBlock() && getHome(tile);
}

RegisterModel::Profile RegisterModel::measure(const Schedule &schedule) {
  Lifetimes lives(schedule);
  int64_t period = lives.period;
  // The changes from one op to the next, of what is live as an op starts.
  SmallVector<int64_t> live(period + 1), born(period);
  for (Value carried : lives.constant)
    live[0] += count(carried);
  for (auto [home, death] : lives.deaths) {
    int64_t birth = lives.getBirth(home), registers = count(home);
    if (death <= birth)
      continue;
    born[birth % period] += registers;
    int64_t begin = (birth + 1) % period, end = (death + 1) % period;
    live[0] += registers * ((death + 1) / period - (birth + 1) / period);
    live[begin] += registers;
    live[end] -= registers;
  }
  std::partial_sum(live.begin(), live.end(), live.begin());

  Profile profile;
  profile.peak = live[period - 1];
  int64_t peak = 0;
  for (auto [position, step] : llvm::enumerate(schedule.steps)) {
    Operation *op = step.op;
    int64_t before = live[position], after = live[position + 1];
    int64_t across = profile.across[op] = after - born[position];
    if (isa<GemmOp, AsyncGemmOp, MmaOp>(op)) {
      auto gemm = dyn_cast<GemmOp>(op);
      Value a = gemm ? getHome(gemm.getA()) : Value();
      peak =
          std::max(peak, across + count(op->getResult(0)) + (a ? count(a) : 0));
    } else if (!isa<LoadOp>(op) && !op->hasTrait<OpTrait::Elementwise>() &&
               !isFloating(op)) {
      // Threads that store to global memory work out addresses and masks.
      auto store = dyn_cast<StoreOp>(op);
      bool needsAddresses =
          store && isa<MemRefType>(store.getMemory().getType());
      if (isa<ReduceOp, PartialReduceOp>(op) && streams(op->getOperand(0)))
        before -= count(op->getOperand(0));
      peak = std::max(
          {peak, before + (needsAddresses ? kAddressRegisters : 0), after});
    }
    for (Region &region : op->getRegions())
      for (Block &inner : region)
        peak = std::max(peak, across + getProfile(inner).peak);
    profile.peakUpTo[op] = peak;
  }
  profile.peak = std::max(profile.peak, peak);
  return profile;
}

const RegisterModel::Profile &RegisterModel::getProfile(Block &block) {
  auto known = profiles.find(&block);
  if (known != profiles.end())
    return known->second;
  Schedule asWritten{&block, {}};
  for (Operation &op : block)
    if (!op.hasTrait<OpTrait::IsTerminator>())
      asWritten.steps.push_back({&op});
  Profile profile = measure(asWritten);
  return profiles[&block] = std::move(profile);
}

void RegisterModel::adopt(const Schedule &schedule) {
  Profile profile = measure(schedule);
  profiles[schedule.block] = std::move(profile);
  // What the blocks around it hold has not changed, and stays known, but their
  // peaks may have risen.
  for (Block *inner = schedule.block; !isa<KernelOp>(inner->getParentOp());) {
    Operation *parent = inner->getParentOp();
    auto outer = profiles.find(parent->getBlock());
    if (outer == profiles.end())
      break;
    int64_t peak = outer->second.across.lookup(parent) + profiles[inner].peak;
    outer->second.peak = std::max(outer->second.peak, peak);
    inner = parent->getBlock();
  }
}

int64_t RegisterModel::getOuterRegisters(Block &block) {
  int64_t registers = 0;
  for (Operation *op = block.getParentOp(); !isa<KernelOp>(op);
       op = op->getParentOp())
    registers += getProfile(*op->getBlock()).across.lookup(op);
  return registers;
}

int64_t RegisterModel::getPeak(Block &block) {
  return getProfile(block).peak + getOuterRegisters(block);
}

int64_t RegisterModel::getPeak(const Schedule &schedule) {
  return measure(schedule).peak + getOuterRegisters(*schedule.block);
}

int64_t RegisterModel::getPeakUpTo(Operation *op) {
  return getProfile(*op->getBlock()).peakUpTo.lookup(op) +
         getOuterRegisters(*op->getBlock());
}
