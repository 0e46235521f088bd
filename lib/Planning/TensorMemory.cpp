//===- TensorMemory.cpp - Placing sums in tensor memory -------------------===//

#include "TileDialect/Planning/TensorMemory.h"

#include "FirstFit.h"
#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Analysis/Slice.h"
#include "TileDialect/Layout/Hardware.h"

using namespace mlir;
using namespace mlir::tiles;

/// Every tile starts at a multiple of this.
constexpr int64_t kColumnStep = 16;

TensorShape TensorShape::ofSum(ArrayRef<int64_t> shape, int64_t threads) {
  // No warpgroup's columns may straddle the fold.
  bool folds = shape[0] == kWgmmaRows && shape[1] > kWgmmaFastColumns &&
               threads % (2 * kWarpgroupThreads) == 0;
  int64_t fold = folds ? shape[1] / 2 : 0;
  return {shape[0],
          static_cast<int64_t>(llvm::alignTo(shape[1] - fold, kColumnStep)),
          fold};
}

TensorShape TensorShape::ofOperand(int64_t depthBytes) const {
  return {rows,
          static_cast<int64_t>(
              llvm::alignTo(depthBytes / kRegisterBytes, kColumnStep)),
          fold};
}

int64_t TensorShape::countColumns() const {
  return llvm::divideCeilSigned(rows, kTensorLanes) * pitch;
}

int64_t tiles::countGemmColumns(GemmOp gemm, int64_t threads) {
  TensorShape sum = TensorShape::ofSum(gemm.getType().getShape(), threads);
  Type a = gemm.getA().getType();
  return sum.countColumns() +
         (isRegisterTile(a)
              ? sum.ofOperand(gemm.getDepth() * getElementBytes(a))
                    .countColumns()
              : 0);
}

int64_t tiles::getTeamColumns(KernelOp kernel) {
  return llvm::alignDown(kTensorColumns / kernel.getTeamCount(), kColumnStep);
}

int64_t tiles::getTeamPitch(KernelOp kernel) {
  return llvm::alignDown(kernel.getTensorColumns().value_or(0) /
                             kernel.getTeamCount(),
                         kColumnStep);
}

int64_t tiles::countTensorBarrierBytes(KernelOp kernel) {
  if (!kernel.getTarget().hasTensorMemory ||
      !containsOp<GemmOp, AsyncGemmOp, IssueGemmOp>(kernel))
    return 0;
  constexpr int64_t kRingBarriers = 4;
  int64_t rings =
      kernel.getHelpers().empty()
          ? std::min<int64_t>(collectOps<GemmOp>(kernel).size(), kMaxSumRings)
          : 0;
  return (1 + kRunningGemms * kernel.getTeamCount() + kRingBarriers * rings) *
         kMbarrierBytes;
}

namespace {
class Lifetimes {
public:
  explicit Lifetimes(KernelOp kernel) {
    kernel.walk<WalkOrder::PreOrder>([&](Operation *op) {
      positions[op] = static_cast<int64_t>(order.size());
      order.push_back(op);
      forEachForwarding(op, [&](OpOperand &use, Value next) {
        if (isa<FutureType>(next.getType()))
          successors[&use].push_back(next);
      });
    });
  }

  /// From the gemm's start to where it is sure to have ended.
  Lifetime getRun(AsyncGemmOp gemm) const {
    uint64_t younger = 0;
    size_t end = positions.lookup(gemm) + 1;
    for (; end < order.size(); ++end) {
      Operation *op = order[end];
      // What is in a branch or a loop further on may not run.
      if (!op->getBlock()->findAncestorOpInBlock(*gemm))
        continue;
      if (auto await = dyn_cast<AwaitOp>(op);
          await && await.getPending() <= younger)
        break;
      younger += isa<AsyncGemmOp>(op);
    }
    return {positions.lookup(gemm), static_cast<int64_t>(end)};
  }

  /// That of the sum which `first` starts, through all gemms that add to it.
  /// Nothing if a loop would start it again meanwhile.
  std::optional<Lifetime> getSum(AsyncGemmOp first) const {
    Lifetime span = getRun(first);
    llvm::SetVector<Value> futures;
    futures.insert(first);
    for (size_t next = 0; next < futures.size(); ++next) {
      Value future = futures[next];
      if (isa<BlockArgument>(future) &&
          future.getParentBlock()->findAncestorOpInBlock(*first))
        return std::nullopt;
      for (OpOperand &use : future.getUses()) {
        span.end = std::max(span.end, positions.lookup(use.getOwner()));
        futures.insert_range(successors.lookup(&use));
        if (auto gemm = dyn_cast<AsyncGemmOp>(use.getOwner())) {
          futures.insert(gemm);
          span.end = std::max(span.end, getRun(gemm).end);
        }
      }
    }
    return span;
  }

private:
  SmallVector<Operation *> order;
  DenseMap<Operation *, int64_t> positions;
  DenseMap<OpOperand *, SmallVector<Value, 2>> successors;
};
} // namespace

static int64_t countRingColumns(KernelOp kernel) {
  int64_t end = 0;
  for (FetchSumOp fetch : collectOps<FetchSumOp>(kernel))
    if (Operation *wait = fetch.getSlot().getDefiningOp<WaitOp>())
      end = std::max<int64_t>(
          end,
          fetch.getColumn() + getUsedRing(wait).getDepth() *
                                  TensorShape::ofSum(fetch.getType().getShape(),
                                                     kernel.getTeamThreads())
                                      .countColumns());
  return end;
}

static SmallVector<TensorMemoryPlan::Place> listPlaces(KernelOp kernel,
                                                       bool isSerial) {
  SmallVector<TensorMemoryPlan::Place> places;
  for (AsyncGemmOp gemm : collectOps<AsyncGemmOp>(kernel)) {
    TensorShape sum = TensorShape::ofSum(gemm.getType().getTile().getShape(),
                                         kernel.getTeamThreads());
    if (isSerial || !gemm.getAcc() || !isa<FutureType>(gemm.getAcc().getType()))
      places.push_back({gemm, false, sum.countColumns()});
    if (auto a = dyn_cast<RankedTensorType>(gemm.getA().getType()))
      places.push_back(
          {gemm, true,
           sum.ofOperand(a.getDimSize(1) * getElementBytes(a)).countColumns()});
  }
  return places;
}

/// Returns the end of the last place, or nothing if lifetimes are unknown.
static std::optional<int64_t> place(KernelOp kernel, TensorMemoryPlan &plan) {
  plan.places = listPlaces(kernel, plan.isSerial);
  sortByLargest(plan.places, [](const auto &place) { return place.columns; });
  Lifetimes lifetimes(kernel);
  FirstFit memory;
  int64_t start = countRingColumns(kernel), end = start;
  for (TensorMemoryPlan::Place &place : plan.places) {
    std::optional<Lifetime> span = lifetimes.getRun(place.gemm);
    if (plan.isSerial)
      span->end = span->begin;
    else if (!place.isOperand && !(span = lifetimes.getSum(place.gemm)))
      return std::nullopt;
    place.first = memory.place(place.columns, *span, start);
    end = std::max(end, place.first + place.columns);
  }
  return end;
}

TensorMemoryPlan tiles::planTensorMemory(KernelOp kernel) {
  TensorMemoryPlan plan;
  if (!countTensorBarrierBytes(kernel))
    return plan;
  std::optional<int64_t> end = place(kernel, plan);
  if (!end || *end > getTeamColumns(kernel)) {
    plan.isSerial = true;
    end = place(kernel, plan);
  }
  plan.columns = llvm::PowerOf2Ceil(
      std::max(*end * kernel.getTeamCount(), kMinTensorColumns));
  plan.leastSharedBytes =
      llvm::alignTo((kMaxSharedBytes + kReservedSharedBytes) /
                        (kTensorColumns / plan.columns + 1),
                    kVectorBytes);
  return plan;
}
