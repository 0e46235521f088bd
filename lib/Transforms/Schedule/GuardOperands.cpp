//===- GuardOperands.cpp - Registers that a gemm must copy ----------------===//

#include "GuardOperands.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "llvm/ADT/EquivalenceClasses.h"

using namespace mlir;
using namespace mlir::tiles;

/// Whether `sum` is made of `start`, a carried tile whose successor does not
/// come from it. LLVM would give both the same registers, and move the sum
/// while it runs.
static bool isDisplaced(Value start, Value sum) {
  auto acc =
      dyn_cast_if_present<BlockArgument>(start ? getHome(start) : Value());
  if (!acc || isa<FutureType>(acc.getType()))
    return false;
  Block *body = acc.getOwner();
  auto loop = dyn_cast<scf::ForOp>(body->getParentOp());
  if (!loop)
    return true;
  Value next = loop.getTiedLoopYieldedValue(acc)->get();
  llvm::SetVector<Value> followers;
  if (sum.getParentBlock() == body)
    followers.insert(sum);
  else
    followers.insert_range(
        body->findAncestorOpInBlock(*sum.getDefiningOp())->getResults());
  for (size_t index = 0; index < followers.size(); ++index) {
    for (OpOperand &use : followers[index].getUses()) {
      Operation *user = body->findAncestorOpInBlock(*use.getOwner());
      // One await may open the futures of unrelated gemms.
      if (isa<AwaitOp>(user))
        followers.insert(user->getResult(use.getOperandNumber()));
      else
        followers.insert_range(user->getResults());
    }
  }
  if (next == acc)
    return false;
  // A loop around this one shares those registers too.
  return !followers.contains(next) ||
         isDisplaced(loop.getTiedLoopInit(acc)->get(),
                     loop.getTiedLoopResult(acc));
}

static Operation *getLoop(Operation *op, KernelOp kernel) {
  if (auto loop = op->getParentOfType<LoopLikeOpInterface>())
    return loop;
  return kernel.getPersistent() == true ? getGrid(kernel) : nullptr;
}

static bool isFoldable(Value value, const DenseSet<Value> &foldable) {
  return foldable.contains(value) || matchPattern(value, m_Constant());
}

/// The values that follow from constants and from elements' own indices.
static DenseSet<Value> findFoldable(KernelOp kernel) {
  DenseSet<Value> foldable;
  kernel.walk([&](Operation *op) {
    if (!op->getNumRegions() && isMemoryEffectFree(op) &&
        llvm::all_of(op->getOperands(), [&](Value operand) {
          return isFoldable(operand, foldable);
        }))
      foldable.insert_range(op->getResults());
  });
  return foldable;
}

/// The tiles that each trip computes anew, whatever LLVM folds or hoists.
static DenseSet<Value> findFreshTiles(Operation *loop,
                                      const DenseSet<Value> &foldable) {
  DenseSet<Value> fresh;
  auto isFresh = [&](Value value) { return fresh.contains(value); };
  auto isMade = [&](OpResult result) {
    Operation *op = result.getOwner();
    if (auto load = dyn_cast<LoadOp>(op))
      return isa<SharedType>(load.getMemory().getType());
    if (isa<arith::SelectOp, scf::IfOp>(op)) {
      SmallVector<Value, 2> sides(op->getOperands().drop_front());
      for (Region &side : op->getRegions())
        sides.push_back(
            side.front().getTerminator()->getOperand(result.getResultNumber()));
      return isFoldable(op->getOperand(0), foldable)
                 ? llvm::all_of(sides, isFresh)
                 : llvm::any_of(sides, isFresh);
    }
    // An inner loop's result is its first value, or its last trip's.
    if (auto inner = dyn_cast<scf::ForOp>(op))
      return isFresh(inner.getInitArgs()[result.getResultNumber()]) &&
             isFresh(inner.getYieldedValues()[result.getResultNumber()]);
    return isa<AwaitOp>(op) ||
           (!op->getNumRegions() && llvm::any_of(op->getOperands(), isFresh));
  };
  auto visit = [&](Operation *op) {
    if (op != loop)
      fresh.insert_range(llvm::make_filter_range(op->getResults(), isMade));
  };
  loop->walk(visit);
  if (auto carrier = dyn_cast<scf::ForOp>(loop)) {
    for (auto [carried, next] :
         llvm::zip(carrier.getRegionIterArgs(), carrier.getYieldedValues()))
      if (isFresh(next))
        fresh.insert(carried);
    loop->walk(visit);
  }
  return fresh;
}

namespace {
/// LLVM gives the values that meet in a loop or a branch the same registers
/// where it can, and takes a wgmma to be over once it is issued. So it may put
/// one of them in registers that a running gemm still uses.
class SharedRegisters {
public:
  explicit SharedRegisters(KernelOp kernel)
      : kernel(kernel), foldable(findFoldable(kernel)) {
    SmallVector<Value> meetings;
    kernel.walk([&](Operation *op) {
      if (auto gemm = dyn_cast<AsyncGemmOp>(op); gemm && gemm.getAcc()) {
        join(gemm.getAcc(), gemm);
      } else if (auto branch = dyn_cast<RegionBranchOpInterface>(op)) {
        RegionBranchSuccessorMapping flows;
        branch.getSuccessorOperandInputMapping(flows);
        for (auto &[operand, inputs] : flows)
          for (Value input : inputs)
            if (join(operand->get(), input))
              meetings.push_back(input);
      } else if (op->hasTrait<OpTrait::Elementwise>()) {
        for (OpOperand &operand : op->getOpOperands())
          if (mayBeResult(operand))
            join(operand.get(), op->getResult(0));
      }
    });
    for (Value input : meetings)
      merged.insert(sharers.getLeaderValue(input));
  }

  bool isFresh(Value tile, Operation *loop) {
    auto [tiles, isNew] = fresh.try_emplace(loop);
    if (isNew)
      tiles->second = findFreshTiles(loop, foldable);
    return tiles->second.contains(tile);
  }

  /// Stands for all the gemms that add to one running sum.
  Value getSum(AsyncGemmOp gemm) { return sums.getOrInsertLeaderValue(gemm); }

  /// Whether anything but its sum may get `tile`'s registers while `gemm` runs.
  bool isOverwritten(Value tile, AsyncGemmOp gemm) {
    Value home = getHome(tile);
    if (!home || !merged.contains(sharers.getOrInsertLeaderValue(home)))
      return false;
    auto intrudes = [&](Value other) {
      return other && sharers.isEquivalent(home, other) &&
             !sums.isEquivalent(gemm, other);
    };
    auto writes = [&](Operation *op) {
      bool does = llvm::any_of(op->getResults(), [&](Value result) {
        return intrudes(result) && getHome(result) == result;
      });
      if (op->hasTrait<OpTrait::IsTerminator>())
        for (Value passed : op->getOperands())
          does |= intrudes(getHome(passed));
      return does ? WalkResult::interrupt() : WalkResult::advance();
    };
    Operation *end = findEnd(gemm);
    for (Operation *op = gemm->getNextNode(); op != end; op = op->getNextNode())
      if (op->walk(writes).wasInterrupted())
        return true;
    return false;
  }

private:
  /// False if one of them takes no registers.
  bool join(Value from, Value to) {
    if (isa<FutureType>(from.getType()))
      sums.unionSets(from, to);
    from = getHome(from);
    to = getHome(to);
    if (from && to)
      sharers.unionSets(from, to);
    return from && to;
  }

  /// Whether LLVM might find the op to change nothing, as a product with one.
  bool mayBeResult(OpOperand &operand) {
    Operation *op = operand.getOwner();
    Value home = getHome(operand.get());
    Type type = op->getResult(0).getType();
    if (!home || operand.get().getType() != type ||
        getRegisterCount(home.getType()) != getRegisterCount(type))
      return false;
    Operation *loop = getLoop(op, kernel);
    auto isUnknown = [&](Value tile) {
      return isFresh(tile, loop ? loop : kernel);
    };
    if (auto select = dyn_cast<arith::SelectOp>(op))
      return !isUnknown(select.getCondition());
    return llvm::none_of(op->getOperands(), [&](Value other) {
      return other != operand.get() && isUnknown(other);
    });
  }

  KernelOp kernel;
  DenseSet<Value> foldable;
  DenseMap<Operation *, DenseSet<Value>> fresh;
  llvm::EquivalenceClasses<Value> sharers, sums;
  /// The leaders of the sharers that meet in a loop or a branch.
  DenseSet<Value> merged;
};
} // namespace

void tiles::guardOperands(KernelOp kernel) {
  SmallVector<AsyncGemmOp> gemms = collectOps<AsyncGemmOp>(kernel);
  if (gemms.empty())
    return;
  SharedRegisters registers(kernel);
  DenseSet<Value> endangered;
  for (AsyncGemmOp gemm : gemms)
    if (registers.isOverwritten(gemm, gemm))
      endangered.insert(registers.getSum(gemm));
  for (AsyncGemmOp gemm : gemms) {
    Value acc = gemm.getAcc(), a = gemm.getA();
    bool startsSum = acc && isRegisterTile(acc.getType()) && getHome(acc);
    gemm.setCopyAcc(isDisplaced(acc, gemm) ||
                    (startsSum && endangered.contains(registers.getSum(gemm))));
    Operation *loop = getLoop(gemm, kernel);
    // ptxas 13.0 takes A to be dead once its gemm is done, even if the next
    // trip needs it again, and may give its registers to a later gemm.
    if (loop && isRegisterTile(a.getType()))
      gemm.setCopyA(!registers.isFresh(a, loop) ||
                    registers.isOverwritten(a, gemm));
  }
}
