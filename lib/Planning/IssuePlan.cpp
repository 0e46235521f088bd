//===- IssuePlan.cpp - The gemms that a warp of their own issues ----------===//

#include "TileDialect/Planning/IssuePlan.h"

#include "TileDialect/Analysis/Accesses.h"
#include "TileDialect/Analysis/Slice.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Planning/Registers.h"
#include "TileDialect/Planning/RolePlan.h"
#include "TileDialect/Planning/TensorMemory.h"

using namespace mlir;
using namespace mlir::tiles;

using GemmSet = llvm::SetVector<Operation *>;

static std::array<RingOp, 2> getOperandRings(GemmOp gemm) {
  return {getRingOf(gemm.getA()), getRingOf(gemm.getB())};
}

/// Whether a helper that holds no tile could work out when to issue `gemm`.
static bool standsAlone(GemmOp gemm, const KernelFacts &facts) {
  if (!llvm::all_of(getOperandRings(gemm),
                    [](RingOp ring) { return ring && ring.getEarly(); }))
    return false;
  Slice slice(*KernelOp(facts.kernel).getBody(), gemm.getOperation(),
              /*followsTiles=*/false);
  return llvm::all_of(slice.getOps(), [&](Operation *op) {
    return op == gemm || op->getNumRegions() ||
           (llvm::none_of(op->getOperandTypes(), isRegisterTile) &&
            llvm::none_of(getAccesses(op), [&](const MemoryAccess &access) {
              return !access.isGlobal() ||
                     facts.writes.mayWrite(access.use->get());
            }));
  });
}

/// The one use of a value, if that runs once each time that the value is made.
static OpOperand *getOnlyUse(Value value) {
  return value && value.hasOneUse() &&
                 value.user_begin()->getBlock() == value.getParentBlock()
             ? &*value.use_begin()
             : nullptr;
}

/// Adds to `chain` the gemm or the loop of gemms that takes a sum as `use`.
/// Returns what that makes of it, or null.
static Value extend(SumChain &chain, OpOperand &use, const GemmSet &gemms) {
  if (auto gemm = dyn_cast<GemmOp>(use.getOwner())) {
    if (!gemms.contains(gemm) || &use != &gemm.getAccMutable())
      return nullptr;
    return chain.gemms.emplace_back(gemm);
  }
  auto loop = dyn_cast<scf::ForOp>(use.getOwner());
  BlockArgument carried = loop ? loop.getTiedLoopRegionIterArg(&use) : nullptr;
  if (!carried)
    return nullptr;
  SumChain longer = chain;
  OpOperand *next = getOnlyUse(carried);
  while (next && next != loop.getTiedLoopYieldedValue(carried))
    next = getOnlyUse(extend(longer, *next, gemms));
  if (!next || longer.gemms.size() == chain.gemms.size())
    return nullptr;
  chain = longer;
  chain.carriers.append({carried, loop.getTiedLoopResult(&use)});
  return chain.carriers.back();
}

static SmallVector<SumChain, 1> findChains(KernelOp kernel, GemmSet gemms) {
  int64_t room =
      RegisterBudget::get(kernel.getTarget(), kernel.getConsumerThreads())
          .consumer -
      kScalarRegisters - 2 * kTemporaryRegisters;
  SmallVector<SumChain, 1> chains;
  for (Operation *op : collectOps<Operation *>(kernel)) {
    for (OpOperand &use : op->getOpOperands()) {
      if (!isRegisterTile(use.get().getType()))
        continue;
      SumChain chain{&use, nullptr, {}, {}};
      for (OpOperand *next = &use; next;) {
        Value sum = extend(chain, *next, gemms);
        chain.end = sum ? sum : chain.end;
        next = getOnlyUse(sum);
      }
      if (!chain.end)
        continue;
      for (GemmOp gemm : chain.gemms)
        gemms.remove(gemm);
      // What the sum starts from is added at its end, and so stays in
      // registers.
      Value start = getHome(use.get());
      if (start && getRegisterCount(start.getType()) +
                           getRegisterCount(chain.end.getType()) >
                       room)
        continue;
      chain.isRefilled = kernel.getPersistent() == true ||
                         op->getParentOfType<LoopLikeOpInterface>();
      chains.push_back(chain);
    }
  }
  return chains;
}

static bool feedsOnly(RingOp ring, const GemmSet &gemms) {
  return llvm::all_of(getRingBuffers(ring), [&](Value buffer) {
    return llvm::all_of(getSharedUses(buffer), [&](OpOperand *use) {
      return isSharedWrite(*use) || gemms.contains(use->getOwner());
    });
  });
}

/// The columns that the other gemms need: one at a time, and all at once.
static std::pair<int64_t, int64_t> countOtherColumns(KernelOp kernel,
                                                     const GemmSet &gemms) {
  int64_t least = 0, most = 0;
  for (GemmOp gemm : collectOps<GemmOp>(kernel)) {
    int64_t columns = gemms.contains(gemm)
                          ? 0
                          : countGemmColumns(gemm, kernel.getTeamThreads());
    least = std::max(least, columns);
    most += columns;
  }
  return {least, most};
}

IssuePlan tiles::planIssuer(const KernelFacts &facts) {
  KernelOp kernel = facts.kernel;
  IssuePlan plan;
  if (!facts.target.hasTensorMemory || kernel.getWarpSpecialize() != true ||
      kernel.getTeamCount() > 1 || !producerOnlyIssues(kernel))
    return plan;
  GemmSet gemms;
  for (GemmOp gemm : collectOps<GemmOp>(kernel))
    if (standsAlone(gemm, facts))
      gemms.insert(gemm);

  auto countColumns = [&](const SumChain &chain) {
    return countGemmColumns(chain.gemms.front(), kernel.getTeamThreads());
  };
  // A gemm that is left out may leave another reader on a ring, and so on.
  int64_t spare = 0;
  for (size_t before = 0;
       std::exchange(before, gemms.size()) != gemms.size();) {
    plan.chains = findChains(kernel, gemms);
    gemms.clear();
    spare = kTensorColumns;
    for (const SumChain &chain : plan.chains) {
      gemms.insert_range(chain.gemms);
      spare -= countColumns(chain);
    }
    GemmSet chained = gemms;
    gemms.remove_if([&](Operation *gemm) {
      return !llvm::all_of(
          getOperandRings(cast<GemmOp>(gemm)),
          [&](RingOp ring) { return feedsOnly(ring, chained); });
    });
    if (gemms.size() == before &&
        (static_cast<int64_t>(plan.chains.size()) > kMaxSumRings ||
         spare < countOtherColumns(kernel, gemms).first))
      for (GemmOp gemm : plan.chains.back().gemms)
        gemms.remove(gemm);
  }

  // With a second slot, gemms go on while the computing threads take the first.
  spare -= countOtherColumns(kernel, gemms).second;
  int64_t column = 0;
  for (SumChain &chain : plan.chains) {
    if (chain.isRefilled && kernel.getOverlap() != false &&
        countColumns(chain) <= spare) {
      chain.depth = 2;
      spare -= countColumns(chain);
    }
    chain.column = column;
    column += chain.depth * countColumns(chain);
    for (GemmOp gemm : chain.gemms)
      plan.operandRings.insert_range(getOperandRings(gemm));
  }
  return plan;
}
