//===- GuardOperands.cpp - Registers that a gemm must copy ----------------===//

#include "GuardOperands.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Transforms/KernelPass.h"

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

/// Whether A is a carried tile whose successor is made while `gemm` runs. LLVM
/// would give those the same registers too.
static bool isOverwritten(AsyncGemmOp gemm) {
  auto a = dyn_cast_if_present<BlockArgument>(getHome(gemm.getA()));
  auto loop = a ? dyn_cast<scf::ForOp>(a.getOwner()->getParentOp()) : nullptr;
  if (!loop || gemm->getParentOp() != loop)
    return false;
  Value next = getHome(loop.getTiedLoopYieldedValue(a)->get());
  uint64_t later = 0;
  for (Operation *op = gemm->getNextNode(); op; op = op->getNextNode()) {
    if (next && op == next.getDefiningOp())
      break;
    later += isa<AsyncGemmOp>(op);
    if (auto await = dyn_cast<AwaitOp>(op);
        await && await.getPending() <= later)
      return false;
  }
  return true;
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

void tiles::guardOperands(KernelOp kernel) {
  DenseSet<Value> foldable = findFoldable(kernel);
  DenseMap<Operation *, DenseSet<Value>> fresh;
  for (AsyncGemmOp gemm : collectOps<AsyncGemmOp>(kernel)) {
    gemm.setCopyAcc(isDisplaced(gemm.getAcc(), gemm));
    Operation *loop = getLoop(gemm, kernel);
    if (!loop || isa<SharedType>(gemm.getA().getType()))
      continue;
    // ptxas 13.0 takes A to be dead once its gemm is done, even if the next
    // trip needs it again, and may give its registers to a later gemm.
    auto [tiles, isNew] = fresh.try_emplace(loop);
    if (isNew)
      tiles->second = findFreshTiles(loop, foldable);
    gemm.setCopyA(!tiles->second.contains(gemm.getA()) || isOverwritten(gemm));
  }
}
