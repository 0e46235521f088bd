//===- Trace.cpp - What each role and unit does, and when -----------------===//

#include "TileDialect/Planning/Trace.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Planning/Timeline.h"

using namespace mlir;
using namespace mlir::tiles;

/// The trace starts when even the deepest ring has gone round, and its period
/// is the mean of a number of trips that most depths divide.
constexpr int64_t kFirstTrip = 24, kMeasuredTrips = 24, kShownTrips = 2;

static Block *findMainBlock(GridOp grid, const KernelFacts &facts) {
  auto hasGemm = containsOp<AsyncGemmOp, IssueGemmOp, MmaOp>;
  Block *main = grid.getBody();
  std::tuple<bool, int64_t, int64_t> most = {false, 0, 0};
  grid.walk([&](Block *block) {
    Operation *loop = block->getParentOp();
    // An outer loop's trip is mostly its inner one's.
    if (!isa<scf::ForOp, scf::WhileOp>(loop) ||
        llvm::any_of(collectOps<LoopLikeOpInterface>(loop), [&](auto inner) {
          return inner != loop && hasGemm(inner);
        }))
      return;
    DependenceGraph graph(*block, facts);
    Timeline timeline(graph, facts);
    if (std::tuple work(hasGemm(loop), timeline.getTensorClocks(),
                        timeline.getVectorClocks());
        work > most && hasGemm(loop) == hasGemm(grid)) {
      most = work;
      main = block;
    }
  });
  return main;
}

/// While a warpgroup that takes turns waits for its gemm, another works. With
/// all in step, the nearest to that is to wait only where the result is needed.
static void postponeAwaits(Schedule &schedule, const DependenceGraph &graph) {
  SmallVector<Step> steps, postponed;
  for (const Step &step : schedule.steps) {
    bool follows = llvm::any_of(
        graph.incoming[graph.getNode(step.op)], [&](unsigned edge) {
          return llvm::any_of(postponed, [&](const Step &earlier) {
            return earlier.op == graph.ops[graph.edges[edge].from];
          });
        });
    bool goesAlong = follows && isa<ReleaseOp, ScaleOp>(step.op);
    if (!goesAlong && (follows || isa<AsyncGemmOp, AwaitOp>(step.op)))
      steps.append(std::exchange(postponed, {}));
    (goesAlong || isa<AwaitOp>(step.op) ? postponed : steps).push_back(step);
  }
  steps.append(postponed);
  schedule.steps = std::move(steps);
}

namespace {
class Tracer {
public:
  Tracer(Block &block, const KernelFacts &facts)
      : trace{&block}, graph(block, facts), facts(facts),
        iterations(graph.loop ? kFirstTrip + kMeasuredTrips : 1) {}

  Trace run() {
    SmallVector<int64_t, 16> ends = playConsumers();
    bool isLeftToHelpers = ends.back() == 0;
    for (int64_t trip = 0; trip < iterations; ++trip) {
      trace.block->walk([&](Operation *op) {
        if (getRole(op) != kConsumerRole || isEarlyFill(op))
          playHelper(op, trip);
      });
      if (isLeftToHelpers)
        ends[trip] = tensorFree;
    }
    if (!graph.loop) {
      for (const Trace::Span &span : trace.spans)
        trace.period = trace.clocks = std::max(trace.clocks, span.end);
      return trace;
    }
    int64_t start = ends[kFirstTrip - 1];
    trace.period = (ends.back() - start) / kMeasuredTrips;
    trace.clocks = kShownTrips * trace.period;
    for (Trace::Span &span : trace.spans) {
      span.trip -= kFirstTrip;
      span.begin -= start;
      span.end -= start;
    }
    llvm::erase_if(trace.spans, [&](const Trace::Span &span) {
      return span.end <= 0 || span.begin >= trace.clocks;
    });
    return trace;
  }

private:
  using Unit = Trace::Unit;

  void add(const Trace::Span &span) {
    if (span.begin < span.end)
      trace.spans.push_back(span);
  }

  SmallVector<int64_t, 16> playConsumers() {
    Schedule schedule = Schedule::read(*trace.block);
    if (schedule.steps.empty())
      for (Operation *op : graph.ops)
        schedule.steps.push_back({op});
    if (llvm::any_of(schedule.steps, std::mem_fn(&Step::turn)))
      postponeAwaits(schedule, graph);
    auto watch = [&](const Timeline::Moment &at) {
      add({at.op, Unit::Warps, at.trip, at.reached, at.begin, true});
      add({at.op, Unit::Warps, at.trip, at.begin, at.end});
      add({at.op, Unit::TensorCores, at.trip, at.tensorBegin, at.tensorEnd});
      if (isa<WindowOpInterface>(at.op))
        add({at.op, Unit::Memory, at.trip, at.end, at.done});
      at.op->walk([&](Operation *op) {
        if (getRole(op) == kConsumerRole && !isEarlyFill(op))
          signal(op, at.trip, at.end);
      });
    };
    return Timeline(graph, facts).play(schedule, iterations, watch);
  }

  void signal(Operation *op, int64_t trip, int64_t clock) {
    if (isa<ReleaseOp>(op))
      emptied[{getUsedRing(op), trip}] = clock;
    else if (isa<CommitOp, AsyncLoadOp>(op))
      filled[{getUsedRing(op), trip}] =
          std::max(filled.lookup({getUsedRing(op), trip}), clock);
  }

  /// Only rings hold a helper back.
  void playHelper(Operation *op, int64_t trip) {
    const SmRates &rates = facts.target.rates;
    int64_t &now = clocks[getRole(op)];
    auto stay = [&](int64_t until, bool waits) {
      // The computing threads' own fills take none of their time.
      if (getRole(op) != kConsumerRole)
        add({op, Unit::Warps, trip, now, until, waits});
      now = std::max(now, until);
    };
    RingOp ring = getUsedRing(op);
    if (isa<AcquireOp>(op)) {
      stay(emptied.lookup({ring, trip - ring.getDepth()}), true);
    } else if (isa<WaitOp>(op)) {
      stay(filled.lookup({ring, trip}), true);
    } else if (isa<AsyncLoadOp, AsyncStoreOp>(op)) {
      // The first copy into a slot stands for all.
      if (ring && filled.contains({ring, trip}))
        return;
      SmallVector<Value> tiles = {cast<WindowOpInterface>(op).getMovedTile()};
      int64_t end =
          now + estimateCopy(rates, ring ? getRingBuffers(ring) : tiles);
      add({op, Unit::Memory, trip, now, end});
      signal(op, trip, end);
      // Issuing has no estimate, but shows who does it.
      stay(now + 1, false);
    } else if (auto relay = dyn_cast<RelayOp>(op)) {
      stay(now + estimateRelay(rates, relay), false);
    } else if (auto gemm = dyn_cast<IssueGemmOp>(op)) {
      issuer = getRole(op);
      int64_t begin = std::max(now, tensorFree);
      tensorFree = begin + estimateIssued(gemm);
      add({op, Unit::TensorCores, trip, begin, tensorFree});
      stay(now + 1, false);
    } else {
      signal(op, trip, getRole(op) == issuer ? std::max(now, tensorFree) : now);
    }
  }

  int64_t estimateIssued(IssueGemmOp gemm) const {
    // Each block of a pair has half of B, and multiplies by all of it.
    int64_t columns = gemm.getB().getType().getDimSize(!gemm.getTransposeB()) *
                      (KernelOp(facts.kernel).getPairs() ? 2 : 1);
    return getTileBytes(gemm.getA().getType()) * columns /
           facts.target.rates.tensorBytes;
  }

  Trace trace;
  DependenceGraph graph;
  const KernelFacts &facts;
  int64_t iterations;
  /// When a ring's slot of a trip was handed over, and handed back.
  DenseMap<std::pair<Operation *, int64_t>, int64_t> filled, emptied;
  /// For each role.
  std::map<int64_t, int64_t> clocks;
  std::optional<int64_t> issuer;
  int64_t tensorFree = 0;
};
} // namespace

Trace tiles::traceMainLoop(KernelOp kernel, GridOp grid) {
  KernelFacts facts(kernel);
  return Tracer(*findMainBlock(grid, facts), facts).run();
}
