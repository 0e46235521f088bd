//===- SplitPlan.cpp - A gemm that the warpgroups should not share --------===//

#include "TileDialect/Planning/SplitPlan.h"
#include "TileDialect/Analysis/Accesses.h"
#include "TileDialect/Analysis/Slice.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Planning/Timeline.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tiles;

bool tiles::isSoloBranch(Operation *op) {
  auto branch = dyn_cast<scf::IfOp>(op);
  return branch && branch.getCondition().getDefiningOp<FirstWarpgroupOp>();
}

Operation *tiles::getSoloBranch(Operation *op) {
  do
    op = op->getParentOp();
  while (op && !isSoloBranch(op));
  return op;
}

/// Whether `op` makes tiles of this shape, or their rows, and moves nothing
/// between warps.
static bool keepsRows(Operation *op, ArrayRef<int64_t> shape) {
  return !op->walk([&](Operation *nested) {
              auto reduce = dyn_cast<ReduceOp>(nested);
              auto broadcast = dyn_cast<BroadcastOp>(nested);
              bool isLocal = nested->hasTrait<OpTrait::Elementwise>() ||
                             isa<scf::IfOp, scf::YieldOp>(nested) ||
                             (reduce && reduce.getDim() == 1) ||
                             (broadcast && broadcast.getDim() == 1);
              bool fits =
                  llvm::all_of(nested->getResultTypes(), [&](Type type) {
                    auto tile = dyn_cast<RankedTensorType>(type);
                    return tile &&
                           (isStorableElement(tile.getElementType()) ||
                            isa<arith::CmpFOp>(nested)) &&
                           (tile.getShape() == shape ||
                            tile.getShape() == shape.take_front());
                  });
              bool isFree = nested != op && isFloating(nested) &&
                            !getHome(nested->getResult(0));
              return (isLocal && fits) || isFree ? WalkResult::advance()
                                                 : WalkResult::interrupt();
            }).wasInterrupted();
}

/// All that follows from the gemm without leaving its rows.
static SoloWork findWork(GemmOp gemm, LoopLikeOpInterface loop) {
  Block *block = gemm->getBlock();
  llvm::SetVector<Operation *> ops;
  llvm::SetVector<Value> values;
  SoloWork work;
  ops.insert(gemm);
  values.insert(gemm);
  for (size_t next = 0; next < values.size(); ++next) {
    for (OpOperand &use : values[next].getUses()) {
      Operation *user = block->findAncestorOpInBlock(*use.getOwner());
      if (user == block->getTerminator()) {
        work.carried.insert(loop.getRegionIterArgs()[use.getOperandNumber()]);
        values.insert(loop.getRegionIterArgs()[use.getOperandNumber()]);
      } else if (!ops.contains(user) &&
                 keepsRows(user, gemm.getType().getShape())) {
        ops.insert(user);
        values.insert_range(user->getResults());
      }
    }
  }
  work.ops = ops.takeVector();
  llvm::sort(work.ops, isBefore);
  return work;
}

/// Finds the later ops that the work needs, or fails if one cannot move up.
static LogicalResult findLaterInputs(SoloWork &work, GemmOp gemm) {
  llvm::SetVector<Operation *> needed(llvm::from_range, work.ops);
  for (size_t next = 0; next < needed.size(); ++next) {
    for (Value input : getInputs(needed[next])) {
      Operation *op = input.getDefiningOp();
      if (!op || op->getBlock() != gemm->getBlock() ||
          op->isBeforeInBlock(gemm) || !needed.insert(op))
        continue;
      if (!isFloating(op))
        return failure();
      work.laterInputs.push_back(op);
    }
  }
  llvm::sort(work.laterInputs, isBefore);
  return success();
}

/// Whether the work can run in one piece, where its gemm is, from nothing that
/// other warpgroups hold.
static bool standsApart(const SoloWork &work, GemmOp gemm,
                        LoopLikeOpInterface loop) {
  llvm::SmallPtrSet<Operation *, 16> own(llvm::from_range, work.ops);
  Block *block = gemm->getBlock();
  auto isOwn = [&](Value value) {
    auto argument = dyn_cast<BlockArgument>(value);
    return argument ? work.carried.contains(argument)
                    : own.contains(value.getDefiningOp());
  };
  for (BlockArgument carried : work.carried)
    if (getHome(loop.getTiedLoopInit(carried)->get()) ||
        !isStorableElement(getElementTypeOrSelf(carried)))
      return false;
  for (Operation &op : block->without_terminator())
    for (Value input : getInputs(&op))
      if (own.contains(&op)
              ? getHome(input) && !isOwn(input)
              : isOwn(input) &&
                    (isBefore(&op, gemm) ||
                     !isStorableElement(getElementTypeOrSelf(input)) ||
                     isa<BlockArgument>(input)))
        return false;
  return llvm::none_of(block->getTerminator()->getOperands(), [&](Value value) {
    return isa<BlockArgument>(value) && isOwn(value);
  });
}

std::optional<SoloWork> tiles::planSolo(GemmOp gemm) {
  constexpr int64_t kMaxElements = 64, kBarriersPerExchange = 4;
  auto kernel = gemm->getParentOfType<KernelOp>();
  auto loop = dyn_cast<LoopLikeOpInterface>(gemm->getParentOp());
  ArrayRef<int64_t> shape = gemm.getType().getShape();
  std::optional<WarpgroupGrid> split =
      WarpgroupGrid::get(shape, kernel.getTeamThreads());
  if (!loop || isa<scf::WhileOp>(loop) || !split || split->down > 1 ||
      split->across == 1 || kernel.getTarget().hasTensorMemory ||
      kernel.getTeamCount() > 1 || getSoloBranch(gemm) ||
      !isa<SharedType>(gemm.getA().getType()) ||
      gemm.getType().getNumElements() > kMaxElements * kWarpgroupThreads)
    return std::nullopt;
  SoloWork work = findWork(gemm, loop);
  if (!standsApart(work, gemm, loop) || failed(findLaterInputs(work, gemm)))
    return std::nullopt;

  int64_t exchanges = 0;
  for (Operation *op : work.ops) {
    exchanges += isa<ReduceOp>(op);
    for (OpOperand &use : op->getUses())
      if (auto user = dyn_cast<GemmOp>(use.getOwner()))
        exchanges += !user.sharesLayout(use);
  }
  // Its vector work has fewer warps to hide latency with, and runs beside no
  // gemm.
  SmRates rates = kernel.getTarget().rates;
  int64_t depth = gemm.getDepth() * getElementBytes(gemm.getB().getType());
  int64_t gain =
      estimateGemm(rates, *split, shape, depth, /*isAShared=*/true) -
      estimateGemm(rates, {1, 1, shape[1]}, shape, depth, /*isAShared=*/true) +
      (exchanges - 1) * kBarriersPerExchange * rates.barrierLatency -
      gemm.getType().getNumElements() / rates.specialLanes;
  return exchanges > 0 && gain > 0 ? std::optional(std::move(work))
                                   : std::nullopt;
}
