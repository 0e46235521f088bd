//===- Timeline.cpp - How long a trip takes under a schedule --------------===//

#include "TileDialect/Planning/Timeline.h"
#include "TileDialect/Analysis/Accesses.h"
#include "TileDialect/Analysis/Storage.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::tiles;

int64_t tiles::estimateGemm(const SmRates &rates, const WarpgroupGrid &grid,
                            ArrayRef<int64_t> shape, int64_t depthBytes,
                            bool isAShared) {
  // Each instruction reads its own 64 rows of A, and all of its columns of B.
  int64_t parts = shape[0] / kWgmmaRows * grid.across * grid.copies;
  int64_t read = (grid.columns + (isAShared ? kWgmmaRows : 0)) * depthBytes;
  return parts *
         std::max(kWgmmaRows * grid.columns * depthBytes / rates.tensorBytes,
                  read / rates.sharedBytes);
}

bool tiles::isSpecialFunction(Operation *op) {
  return isa<arith::DivFOp>(op) ||
         (isa<math::MathDialect>(op->getDialect()) &&
          !isa<math::FmaOp, math::AbsFOp, math::AbsIOp, math::CopySignOp>(op));
}

int64_t tiles::estimateCopy(const SmRates &rates, ValueRange tiles) {
  int64_t clocks = rates.copyLatency;
  for (Value tile : tiles)
    clocks += getTileBytes(tile.getType()) / rates.globalBytes;
  return clocks;
}

int64_t tiles::estimateRelay(const SmRates &rates, RelayOp relay) {
  return 2 * getTileBytes(relay.getSource().getType()) / rates.sharedBytes;
}

/// The elements of the largest tile that `op` works on, with every copy that
/// threads hold.
static int64_t countElements(Operation *op) {
  int64_t most = 0;
  for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults())) {
    if (auto type = dyn_cast<RankedTensorType>(value.getType())) {
      ThreadLayout layout = getThreadLayout(type);
      most = std::max(most, layout.getElementCount(type.getShape()) *
                                layout.getThreadCount());
    }
  }
  return most;
}

Timeline::Cost Timeline::estimate(Operation *op) const {
  const SmRates &rates = facts.target.rates;
  Cost cost;
  if (getRole(op) != kConsumerRole || isEarlyFill(op) || isFloating(op) ||
      isa<AwaitOp>(op) || op->hasTrait<OpTrait::IsTerminator>())
    return cost;
  if (auto gemm = dyn_cast<AsyncGemmOp>(op)) {
    RankedTensorType sum = gemm.getType().getTile();
    SharedType b = gemm.getB().getType();
    cost.tensor = estimateGemm(
        rates, WarpgroupGrid::get(sum.getShape(), getThreadLayout(sum)),
        sum.getShape(), b.getDimSize(gemm.getTransposeB()) * getElementBytes(b),
        isa<SharedType>(gemm.getA().getType()));
    cost.latency = rates.gemmLatency;
  } else if (auto mma = dyn_cast<MmaOp>(op)) {
    RankedTensorType a = mma.getA().getType();
    int64_t products = mma.getType().getNumElements() * a.getShape().back();
    if (!mma.getScalar())
      cost.nested = products * getElementBytes(a) / rates.tensorBytes;
    cost.busy = mma.getScalar() ? products / rates.vectorLanes : cost.nested;
  } else if (auto wait = dyn_cast<WaitOp>(op)) {
    cost.refill = estimateCopy(rates, getRingBuffers(wait.getRing()));
  } else if (isa<CommitOp>(op) && isOwnRing(getUsedRing(op))) {
    // Warpgroups that share the tensor cores run about a gemm apart.
    constexpr int64_t kBarriersOfSkew = 12;
    cost.latency = kBarriersOfSkew * rates.barrierLatency;
  } else if (auto relay = dyn_cast<RelayOp>(op)) {
    cost.busy = estimateRelay(rates, relay);
  } else if (isa<ScaleOp>(op)) {
    cost.busy = rates.shuffleLatency;
  } else if (isa<WarpFoldOp, WarpScanOp>(op)) {
    auto steps =
        static_cast<int64_t>(op->getRegion(0).front().getOperations().size());
    cost.busy = countElements(op) * steps / rates.vectorLanes +
                2 * rates.shuffleLatency;
  } else if (op->getNumRegions()) {
    // A branch takes each side equally often, and an inner loop a few trips.
    constexpr int64_t kTrips = 4;
    for (Region &region : op->getRegions())
      for (Operation &nested : region.getOps()) {
        Cost part = estimate(&nested);
        cost.busy += part.busy + part.tensor;
        cost.nested += part.nested + part.tensor;
      }
    for (int64_t *clocks : {&cost.busy, &cost.nested})
      *clocks = isa<LoopLikeOpInterface>(op) ? *clocks * kTrips
                                             : *clocks / op->getNumRegions();
  } else if (SmallVector<MemoryAccess, 2> accesses = getAccesses(op);
             !accesses.empty()) {
    auto window = dyn_cast<WindowOpInterface>(op);
    if (window && isa<TensorType>(window.getMovedTile().getType()))
      cost.busy =
          getTileBytes(window.getMovedTile().getType()) / rates.sharedBytes;
    if (accesses[0].isGlobal() && !accesses[0].writes)
      cost.latency = rates.copyLatency;
  } else {
    bool isSpecial = isSpecialFunction(op);
    cost.busy = countElements(op) /
                (isSpecial ? rates.specialLanes : rates.vectorLanes);
    if (isa<ReduceOp, ShuffleOp>(op))
      cost.busy += 2 * rates.shuffleLatency;
  }
  return cost;
}

Timeline::Timeline(const DependenceGraph &graph, const KernelFacts &facts)
    : graph(graph), facts(facts) {
  for (Operation *op : graph.ops)
    costs.push_back(estimate(op));
}

int64_t Timeline::getTensorClocks() const {
  return llvm::sum_of(llvm::map_range(
      costs, [](const Cost &cost) { return cost.tensor + cost.nested; }));
}

int64_t Timeline::getVectorClocks() const {
  return llvm::sum_of(llvm::map_range(
      costs, [](const Cost &cost) { return cost.busy - cost.nested; }));
}

SmallVector<int64_t, 16>
Timeline::play(const Schedule &schedule, int64_t iterations,
               function_ref<void(const Moment &)> watch) const {
  struct Event {
    int64_t done = 0;
    /// How many barriers came before it.
    int64_t barriers = -1;
  };
  SmallVector<Event, 0> events(graph.size() * iterations);
  SmallVector<int64_t, 16> ends;
  int64_t now = 0, tensorFree = 0, barriers = 0;
  for (int64_t iteration = 0; iteration < iterations; ++iteration) {
    int64_t start = now;
    for (const Step &step : schedule.steps) {
      int64_t trip = iteration - step.stage;
      if (trip < 0 || step.stage < 0)
        continue;
      unsigned node = graph.getNode(step.op);
      const Cost &cost = costs[node];
      int64_t reached = now;
      if (!graph.loop)
        now = std::max(now, start + cost.refill);
      for (unsigned index : graph.incoming[node]) {
        const Dependence &edge = graph.edges[index];
        if (edge.distance > trip || edge.cause == Dependence::Sum)
          continue;
        const Event &earlier =
            events[edge.from * iterations + trip - edge.distance];
        if (edge.cause == Dependence::Value ||
            edge.cause == Dependence::Refill ||
            (isa<CommitOp>(graph.ops[edge.from]) && isa<WaitOp>(step.op)))
          now = std::max(now, earlier.done + (edge.cause == Dependence::Refill
                                                  ? cost.refill
                                                  : 0));
        if (edge.cause == Dependence::Memory && earlier.barriers == barriers &&
            !isa<StagedStoreOp>(step.op)) {
          now += facts.target.rates.barrierLatency;
          ++barriers;
        }
      }
      now += cost.busy;
      if (cost.tensor)
        tensorFree = std::max(tensorFree, now) + cost.tensor;
      int64_t end = cost.tensor ? tensorFree : now;
      events[node * iterations + trip] = {end + cost.latency, barriers};
      if (watch)
        watch({step.op, trip, reached, now - cost.busy, now,
               end - cost.tensor - cost.nested, end, end + cost.latency});
    }
    ends.push_back(now);
  }
  return ends;
}

int64_t Timeline::getPeriod(const Schedule &schedule) const {
  // The first trips fill the rings.
  constexpr int64_t kWarmUp = 6, kMeasured = 6;
  SmallVector<int64_t, 16> ends = play(schedule, kWarmUp + kMeasured);
  return (ends.back() - ends[kWarmUp - 1]) / kMeasured;
}
