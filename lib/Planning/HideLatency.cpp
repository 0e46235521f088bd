//===- HideLatency.cpp - Moving single steps of a schedule up -------------===//

#include "TileDialect/Planning/HideLatency.h"

using namespace mlir;
using namespace mlir::tiles;

/// The first place to which the step at `index` could move.
static size_t findEarliest(ArrayRef<Step> steps, size_t index,
                           const DependenceGraph &graph) {
  ArrayRef<unsigned> edges = graph.incoming[graph.getNode(steps[index].op)];
  auto precedes = [&](Operation *op) {
    return llvm::any_of(edges, [&](unsigned edge) {
      return graph.ops[graph.edges[edge].from] == op;
    });
  };
  while (index > 0 && !precedes(steps[index - 1].op))
    --index;
  return index;
}

static void moveUp(MutableArrayRef<Step> steps, size_t from, size_t to) {
  std::rotate(steps.begin() + to, steps.begin() + from,
              steps.begin() + from + 1);
}

void tiles::hoistVectorLoads(Schedule &schedule, const DependenceGraph &graph,
                             RegisterModel &model, int64_t most) {
  for (size_t index = 0; index < schedule.steps.size(); ++index) {
    auto load = dyn_cast<LoadOp>(schedule.steps[index].op);
    if (!load || load.getType().getRank() != 1 ||
        !isa<SharedType>(load.getMemory().getType()))
      continue;
    for (size_t to = findEarliest(schedule.steps, index, graph); to < index;
         ++to) {
      auto gemm = dyn_cast<AsyncGemmOp>(schedule.steps[to].op);
      if (!gemm || !isa<SharedType>(gemm.getA().getType()))
        continue;
      Schedule moved = schedule;
      moveUp(moved.steps, index, to);
      if (model.getPeak(moved) + kScalarRegisters <= most) {
        schedule = std::move(moved);
        break;
      }
    }
  }
}

/// Whether each trip does arithmetic on all of the sum that the last one left.
static bool isReworked(unsigned await, const DependenceGraph &graph) {
  return llvm::any_of(graph.outgoing[await], [&](unsigned index) {
    const Dependence &edge = graph.edges[index];
    Operation *user = graph.ops[edge.to];
    return edge.cause == Dependence::Value && edge.distance &&
           !isa<ScaleOp>(user) && user->hasTrait<OpTrait::Elementwise>() &&
           makesLargeTile(user);
  });
}

void tiles::advanceAwaits(Schedule &schedule, const DependenceGraph &graph,
                          const Timeline &timeline) {
  MutableArrayRef<Step> steps = schedule.steps;
  for (size_t index = 0; index < steps.size(); ++index) {
    auto await = dyn_cast<AwaitOp>(steps[index].op);
    if (!await)
      continue;
    size_t start = index;
    int64_t beside = 0;
    for (; start > 0 && !isa<AwaitOp, AsyncGemmOp>(steps[start - 1].op);
         --start)
      beside += timeline.getClocks(graph.getNode(steps[start - 1].op));
    // Any other place could part a product from the sum that it is fused with.
    while (start < index && !isa<ReduceOp>(steps[start].op))
      ++start;
    while (start < index && !makesLargeTile(steps[start].op))
      ++start;
    unsigned gemm = graph.getNode(await.getFutures()[0].getDefiningOp());
    if (start == index || (2 * beside < 3 * timeline.getClocks(gemm) &&
                           !isReworked(graph.getNode(await), graph)))
      continue;
    moveUp(steps, index, start++);
    for (; index + 1 < steps.size() &&
           isa<ReleaseOp, ScaleOp>(steps[index + 1].op) &&
           findEarliest(steps, index + 1, graph) <= start;
         ++index)
      moveUp(steps, index + 1, start++);
  }
}
