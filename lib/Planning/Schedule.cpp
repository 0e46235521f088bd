//===- Schedule.cpp - A block's schedule, as data -------------------------===//

#include "TileDialect/Planning/Schedule.h"
#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Analysis/Storage.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tiles;

static StepAttr getStep(Operation *op) {
  return op->getAttrOfType<StepAttr>(TileDialect::kStepAttr);
}

Schedule Schedule::read(Block &block) {
  Schedule schedule{&block, {}};
  for (Operation &op : block)
    if (StepAttr step = getStep(&op); step && step.getRole() == kConsumerRole)
      schedule.steps.push_back(
          {&op, step.getStage(), step.getTurn(), step.getFlush()});
  sortByLargest(schedule.steps,
                [](const Step &step) { return -getStep(step.op).getOrder(); });
  return schedule;
}

void Schedule::write() const {
  for (auto [order, step] : llvm::enumerate(steps))
    step.op->setDiscardableAttr(
        TileDialect::kStepAttr,
        StepAttr::get(step.op->getContext(), kConsumerRole, step.stage,
                      static_cast<int64_t>(order), step.turn, step.flush));
}

bool Schedule::hasLateSteps() const {
  return llvm::any_of(steps, [](const Step &step) { return step.stage > 0; });
}

int64_t tiles::getRole(Operation *op) {
  StepAttr step = getStep(op);
  return step ? step.getRole() : kConsumerRole;
}

void tiles::setRole(Operation *op, int64_t role) {
  op->setDiscardableAttr(
      TileDialect::kStepAttr,
      StepAttr::get(op->getContext(), role, 0, 0, false, false));
}

bool tiles::isEarlyFill(Operation *op) {
  return isa<AcquireOp, AsyncLoadOp, CommitOp>(op) &&
         getUsedRing(op).getEarly();
}

bool tiles::isOwnRing(RingOp ring) {
  constexpr unsigned kOps = 4;
  return !ring.getEarly() && ring.getResult().hasNUses(kOps) &&
         isReleased(ring) && getRingLoads(ring).empty() &&
         llvm::all_of(ring->getUsers(), [&](Operation *op) {
           return getRole(op) == kConsumerRole &&
                  op->getBlock() == ring->user_begin()->getBlock();
         });
}

bool tiles::needsStep(Operation *op) {
  return getRole(op) == kConsumerRole &&
         !op->hasTrait<OpTrait::IsTerminator>() && !isa<BufferOp, RingOp>(op) &&
         !isFloating(op) && (isa<AcquireOp>(op) || !isEarlyFill(op));
}

bool tiles::needsSchedule(Block &block) {
  return llvm::any_of(block, [](Operation &op) {
    return isa<AsyncGemmOp>(op) ||
           (isa<AcquireOp>(op) && isEarlyFill(&op) && needsStep(&op));
  });
}

AwaitOp tiles::getAwait(AsyncGemmOp gemm) {
  return cast<AwaitOp>(*gemm->user_begin());
}

/// The gemm of `block` whose result is `value`, if that has only one use.
static AsyncGemmOp getOnlySource(Value value, Block *block) {
  auto await = value.getDefiningOp<AwaitOp>();
  if (!await || !value.hasOneUse() || await->getBlock() != block)
    return nullptr;
  return await.getFutures()[0].getDefiningOp<AsyncGemmOp>();
}

std::optional<Chain> Chain::into(AsyncGemmOp gemm) {
  Value acc = gemm.getAcc();
  if (!acc || !acc.hasOneUse())
    return std::nullopt;
  Block *block = gemm->getBlock();
  auto loop = dyn_cast<scf::ForOp>(block->getParentOp());
  bool isCarried =
      loop && isa<BlockArgument>(acc) && acc.getParentBlock() == block;
  if (isCarried)
    acc = loop.getTiedLoopYieldedValue(cast<BlockArgument>(acc))->get();
  if (AsyncGemmOp source = getOnlySource(acc, block))
    return Chain{source, isCarried ? 1 : 0};
  return std::nullopt;
}

bool tiles::mayStayInFlight(AsyncGemmOp gemm) {
  // The sum must go round the loop through gemms alone, and so keep its
  // registers. ptxas may overwrite an A in registers at the loop's back edge.
  AsyncGemmOp link = gemm;
  int64_t trips = 0;
  do {
    std::optional<Chain> chain = Chain::into(link);
    if (!chain || !isa<SharedType>(link.getA().getType()))
      return false;
    link = chain->source;
    trips += chain->distance;
  } while (link != gemm && trips <= 1);
  return trips == 1;
}
