//===- ScheduleLoops.cpp - Running a gemm one trip behind -----------------===//

#include "DeferSums.h"
#include "LoopUtils.h"
#include "TileDialect/Analysis/Budget.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILESCHEDULELOOPS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

namespace {
/// A gemm that can move into the next trip.
struct LateGemm {
  GemmOp gemm;
  /// The gemm whose result feeds it, and which it will follow.
  GemmOp leader;
  /// The loop-carried value that it yields.
  unsigned index;
  /// The gemm, with the waits, views and releases that are its alone.
  SmallVector<Operation *> ops;
};
} // namespace

static bool isWrittenIn(Value tile, Operation *loop) {
  return llvm::any_of(getSharedUses(getSharedRoot(tile)), [&](OpOperand *use) {
    return isSharedWrite(*use) && loop->isAncestor(use->getOwner());
  });
}

/// Adds the ops that must move for a gemm to read `tile` a trip later.
static bool collectOperandOps(Value tile, scf::ForOp loop,
                              llvm::SetVector<Operation *> &ops) {
  for (; !isDefinedOutside(tile, loop);
       tile = tile.getDefiningOp()->getOperand(0)) {
    Operation *view = tile.getDefiningOp();
    if (!isSharedView(view) || !view->hasOneUse())
      return false;
    ops.insert(view);
    for (Value index : view->getOperands().drop_front()) {
      if (isDefinedOutside(index, loop))
        continue;
      auto wait = index.getDefiningOp<WaitOp>();
      if (!wait || !mayHoldTwoSlots(wait.getRing().getDefiningOp<RingOp>()))
        return false;
      ops.insert(wait);
      for (ReleaseOp release : loop.getOps<ReleaseOp>())
        if (release.getRing() == wait.getRing())
          ops.insert(release);
    }
  }
  return true;
}

/// Whether a gemm's shared operand holds still while the loop runs, or is kept
/// so by a ring.
static bool isSteady(Value tile, scf::ForOp loop) {
  return !isa<SharedType>(tile.getType()) || getRingOf(tile) ||
         !isWrittenIn(tile, loop);
}

static std::optional<LateGemm> findLateGemm(scf::ForOp loop,
                                            int64_t registers) {
  auto gemms = llvm::to_vector(loop.getOps<GemmOp>());
  if (gemms.size() < 2 || loop.getUnsignedCmp())
    return std::nullopt;
  LateGemm late{gemms.back(), gemms.end()[-2], 0, {}};
  GemmOp gemm = late.gemm;
  if (!gemm->hasOneUse() ||
      *gemm->user_begin() != loop.getBody()->getTerminator() ||
      !dependsOn(gemm.getA(), late.leader))
    return std::nullopt;
  late.index = gemm->use_begin()->getOperandNumber();
  for (Operation *user : loop.getRegionIterArg(late.index).getUsers())
    if (!late.leader->isBeforeInBlock(
            loop.getBody()->findAncestorOpInBlock(*user)))
      return std::nullopt;

  // Both accumulators, and the operand between them, are live at once.
  int64_t needed = kScalarRegisters + getRegisterCount(late.leader.getType());
  llvm::SetVector<Operation *> ops;
  ops.insert(gemm);
  for (Value operand : gemm->getOperands()) {
    if (!isa<SharedType>(operand.getType()))
      needed += getRegisterCount(operand.getType());
    else if (!isSteady(operand, loop) || !collectOperandOps(operand, loop, ops))
      return std::nullopt;
  }
  for (Operation *op : ops)
    if (isa<WaitOp>(op) && !llvm::all_of(op->getUsers(), [&](Operation *user) {
          return ops.contains(user);
        }))
      return std::nullopt;
  if (needed > registers) {
    explain(
        gemm, Topic::Schedules,
        llvm::formatv("not run a trip behind: that takes {0} registers, of {1}",
                      needed, registers),
        Verdict::Missed);
    return std::nullopt;
  }
  late.ops = ops.takeVector();
  llvm::sort(late.ops,
             [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
  return late;
}

/// Moves pure ops that depend on `value` to the end of its block, so that all
/// other work comes before the wait for it.
static void sinkUsers(Value value, Operation *extra) {
  Block *block = value.getParentBlock();
  llvm::SetVector<Operation *> sunk;
  for (Operation &op : block->without_terminator())
    if (llvm::any_of(op.getOperands(), [&](Value operand) {
          return operand == value || sunk.contains(operand.getDefiningOp());
        }))
      sunk.insert(&op);
  if (extra && extra->getBlock() == block)
    sunk.insert(extra);
  for (Operation *op : sunk)
    if (!isMemoryEffectFree(op) ||
        llvm::any_of(op->getUsers(), [&](Operation *user) {
          return !sunk.contains(user) && user != block->getTerminator();
        }))
      return;
  for (Operation *op : sunk)
    op->moveBefore(block->getTerminator());
}

/// Returns the loop that replaces `loop`.
static scf::ForOp rotate(scf::ForOp loop, LateGemm &late) {
  GemmOp gemm = late.gemm;
  IRMapping first = peelFirstTrip(loop);
  auto firstGemm = cast<GemmOp>(first.lookup(gemm.getOperation()));
  loop.getInitArgsMutable()[late.index].set(firstGemm.getAcc());
  loop.getBody()->getTerminator()->setOperand(late.index, gemm.getAcc());
  Operation *operand = nullptr;
  if (!isa<SharedType>(gemm.getA().getType())) {
    IRRewriter rewriter(loop);
    Value a = gemm.getA();
    operand = a.getDefiningOp();
    loop = cast<scf::ForOp>(*loop.replaceWithAdditionalYields(
        rewriter, firstGemm.getA(), /*replaceInitOperandUsesInLoop=*/false,
        [&](OpBuilder &, Location, ArrayRef<BlockArgument>) {
          return SmallVector<Value>{a};
        }));
    gemm.getAMutable().set(loop.getRegionIterArgs().back());
  }
  for (Operation *op : llvm::reverse(late.ops))
    first.lookup(op)->erase();

  for (Operation *op : llvm::reverse(late.ops))
    op->moveAfter(late.leader);
  Value carried = loop.getRegionIterArg(late.index);
  carried.replaceAllUsesWith(gemm);
  gemm.getAccMutable().set(carried);
  // The next operand can take the registers of this one only after the wait.
  sinkUsers(gemm, operand);

  Emitter e(loop);
  e.setInsertionPointAfter(loop);
  IRMapping last;
  last.map(loop.getRegionIterArgs(), loop.getResults());
  for (Operation *op : late.ops)
    e.clone(*op, last);
  Value result = last.lookup(gemm.getResult());
  loop.getResult(late.index)
      .replaceAllUsesExcept(result, result.getDefiningOp());
  return loop;
}

/// A loop's only gemm, if vector work waits for it in each trip.
static GemmOp findLoneGemm(scf::ForOp loop) {
  SmallVector<GemmOp> gemms = collectOps<GemmOp>(loop);
  if (gemms.size() != 1 || gemms[0]->getParentOp() != loop ||
      llvm::all_of(gemms[0]->getUsers(), llvm::IsaPred<scf::YieldOp>))
    return nullptr;
  return gemms[0];
}

static LogicalResult scheduleLoops(KernelOp kernel) {
  for (scf::ForOp loop : collectOps<scf::ForOp>(kernel))
    deferSums(loop);
  eraseDeadOps(kernel);

  bool rotated = false, tookTurns = false;
  int64_t registers = RegisterBudget::get(kernel).consumer;
  bool mayTakeTurns = kernel.getTakeTurns().value_or(true) &&
                      kernel.getTeamCount() == 1 &&
                      kernel.getTeamThreads() > kWarpgroupThreads &&
                      *kernel.getWarpSpecialize();
  // Inner loops come first, since peeling an outer one copies them.
  for (scf::ForOp loop : collectOpsBackwards<scf::ForOp>(kernel)) {
    std::optional<LateGemm> late;
    if (kernel.getOverlap().value_or(true))
      late = findLateGemm(loop, registers);
    GemmOp first, last;
    if (late) {
      loop = rotate(loop, *late);
      rotated = true;
      explain(late->gemm, Topic::Schedules,
              "runs one trip behind, beside the vector work that feeds it");
      first = late->leader;
      last = late->gemm;
    } else if (kernel.getTakeTurns() == true ||
               kernel.getTeamThreads() > 2 * kWarpgroupThreads) {
      // Two warpgroups fall into step with one another unaided.
      first = last = findLoneGemm(loop);
    }
    // A tile that threads write needs a barrier, which must not fall in a turn.
    if (!first || !mayTakeTurns || !isSteady(first.getA(), loop) ||
        !isSteady(first.getB(), loop))
      continue;
    Emitter e(first);
    TakeTurnOp::create(e);
    e.setInsertionPointAfter(last);
    PassTurnOp::create(e);
    tookTurns = true;
    explain(loop, Topic::Schedules,
            "warpgroups take turns on the tensor cores");
  }
  // The default permits as much, and `deferStores` owes it no remark.
  if (rotated)
    kernel.removeOverlapAttr();
  if (kernel.getTakeTurns() == true && !tookTurns)
    alwaysExplain(kernel, Topic::Schedules,
                  "'take_turns' went unused: it needs a producer, several "
                  "warpgroups and a loop of gemms and vector work");
  return success();
}

namespace {
struct ScheduleLoopsPass
    : tiles::impl::TileScheduleLoopsBase<ScheduleLoopsPass> {
  void runOnOperation() override {
    if (failed(advanceKernels(getOperation(), Stage::ScheduleLoops,
                              scheduleLoops)))
      signalPassFailure();
  }
};
} // namespace
