//===- ListSchedule.cpp - From a few choices to a whole schedule ----------===//

#include "TileDialect/Planning/ListSchedule.h"
#include "TileDialect/Analysis/Accesses.h"
#include "TileDialect/Analysis/Storage.h"
#include <deque>
#include <set>

using namespace mlir;
using namespace mlir::tiles;

llvm::BitVector tiles::getLateClosure(const DependenceGraph &graph,
                                      ArrayRef<unsigned> late) {
  llvm::BitVector closure(graph.size());
  for (unsigned node : late)
    closure.set(node);
  // Within a trip, dependences only point forwards.
  for (unsigned node = 0; node < graph.size(); ++node) {
    for (unsigned index : graph.incoming[node]) {
      const Dependence &edge = graph.edges[index];
      if (edge.distance == 0 && closure[edge.from])
        closure.set(node);
    }
  }
  return closure;
}

static bool readsGlobal(Operation *op) {
  return llvm::any_of(getAccesses(op), [](const MemoryAccess &access) {
    return access.isGlobal() && !access.writes;
  });
}

/// Whether an op is best done just before its first user: a wait or an acquire
/// holds a slot, and a load from shared memory is quick and holds registers.
static bool isLazy(Operation *op) {
  if (RingOp ring = isa<WaitOp, AcquireOp>(op) ? getUsedRing(op) : nullptr)
    return isOwnRing(ring) || isa<WaitOp>(op) == ring.getEarly();
  return isa<LoadOp>(op) && !readsGlobal(op);
}

static bool isAccumulator(Value value) {
  return getHome(value) && llvm::any_of(value.getUsers(), [&](Operation *user) {
           auto gemm = dyn_cast<AsyncGemmOp>(user);
           return gemm && gemm.getAcc() == value;
         });
}

/// ptxas waits for every gemm before a read of what another will yet add to.
static bool readsAccumulator(Operation *op) {
  return !isa<AsyncGemmOp>(op) &&
         op->walk([](Operation *nested) {
             return llvm::any_of(nested->getOperands(), isAccumulator)
                        ? WalkResult::interrupt()
                        : WalkResult::advance();
           }).wasInterrupted();
}

/// It also serialises gemms that run on into a loop, or into a branch with
/// others.
static bool needsIdleTensorCores(Operation *op) {
  if (readsAccumulator(op))
    return true;
  return op->getNumRegions() &&
         op->walk([&](Operation *nested) {
             if (isa<AsyncGemmOp>(nested))
               return WalkResult::interrupt();
             auto loop = nested->getParentOfType<LoopLikeOpInterface>();
             // Scalars that only a helper needs leave the loop with it.
             if (isa<memref::LoadOp>(nested) && op->getNumResults() == 0)
               return WalkResult::advance();
             bool isLooped = loop && op->isAncestor(loop) &&
                             !nested->getNumRegions() && needsStep(nested) &&
                             !isEarlyFill(nested);
             return isLooped ? WalkResult::interrupt() : WalkResult::advance();
           }).wasInterrupted();
}

namespace {
class ListScheduler {
public:
  ListScheduler(const DependenceGraph &graph, const ScheduleChoices &choices)
      : graph(graph), choices(choices), nodes(graph.size()),
        schedule{graph.block, {}} {}

  std::optional<Schedule> run(const Dependence *&obstacle) {
    if ((obstacle = assignStages()))
      return std::nullopt;
    addDependences();
    chooseGoals();
    if (!issueAll()) {
      obstacle = findObstacle();
      return std::nullopt;
    }
    // A fill holds up the thread that issues it until all have released its
    // slot.
    for (auto [op, node] : llvm::zip(graph.ops, nodes))
      if (node.stage < 0)
        schedule.steps.push_back({op, node.stage});
    return std::move(schedule);
  }

private:
  struct Node {
    int64_t stage = 0;
    /// What must come before it, and after it, in one pass through the body.
    SmallVector<unsigned, 4> before, after;
    unsigned missing = 0;
    /// The position of the first goal that needs it.
    unsigned due = ~0U;
    bool isGoal = false, isIssued = false;
    /// It counts as issued, but waits for a user to place it.
    bool isHeld = false;
  };

  bool isAwait(unsigned node) const { return isa<AwaitOp>(graph.ops[node]); }
  bool isRelease(unsigned node) const {
    return isa<ReleaseOp>(graph.ops[node]);
  }
  bool isTight(const Dependence &edge) const {
    return nodes[edge.from].stage >= 0 && nodes[edge.to].stage >= 0 &&
           nodes[edge.from].stage == edge.distance + nodes[edge.to].stage;
  }

  const Dependence *assignStages() {
    llvm::BitVector late = getLateClosure(graph, choices.late);
    for (unsigned node : llvm::reverse(llvm::seq(graph.size()))) {
      auto users =
          llvm::filter_to_vector(graph.outgoing[node], [&](unsigned edge) {
            return graph.edges[edge].distance == 0;
          });
      if (isLazy(graph.ops[node]) && !users.empty() &&
          llvm::all_of(
              users, [&](unsigned edge) { return late[graph.edges[edge].to]; }))
        late.set(node);
      nodes[node].stage = late[node] ? kLastStage : 0;
    }
    // A fill runs as far ahead as it can, which is to the slot just released.
    for (const Dependence &edge : graph.edges) {
      if (!isRelease(edge.from) || !isEarlyFill(graph.ops[edge.to]))
        continue;
      nodes[edge.to].stage = nodes[edge.from].stage - edge.distance;
      if (nodes[edge.to].stage >= 0)
        return &edge;
    }
    return nullptr;
  }

  void order(unsigned first, unsigned second) {
    nodes[first].after.push_back(second);
    nodes[second].before.push_back(first);
    ++nodes[second].missing;
  }

  void addDependences() {
    for (const Dependence &edge : graph.edges) {
      if (isTight(edge))
        order(edge.from, edge.to);
      // A tile that crosses into a later stage takes the registers of the one
      // before it, and so is made only after that one's last use.
      if (edge.cause != Dependence::Value || edge.distance ||
          nodes[edge.from].stage != 0 || nodes[edge.to].stage <= 0 ||
          isAwait(edge.to) || !makesLargeTile(graph.ops[edge.from]))
        continue;
      Operation *maker = graph.ops[edge.from];
      if (isAwait(edge.from))
        maker = maker->getOperand(0).getDefiningOp();
      order(graph.getEnd(edge.to), graph.getNode(maker));
    }
  }

  void hastenStores() {
    // How many goals must have been issued before each node.
    SmallVector<size_t> needs(graph.size());
    for (unsigned node = 0; node < graph.size(); ++node) {
      if (const auto *goal = llvm::find(goals, node); goal != goals.end())
        needs[node] = goal - goals.begin() + 1;
      for (unsigned earlier : nodes[node].before)
        needs[node] = std::max(needs[node], needs[earlier]);
      Operation *op = graph.ops[node];
      if (isa<StoreOp, StagedStoreOp>(op) && op->getOperand(0).hasOneUse() &&
          needs[node] && needs[node] + 1 < goals.size())
        order(node, goals[needs[node] + 1]);
    }
  }

  void chooseGoals() {
    goals = choices.order;
    if (goals.empty()) {
      for (unsigned node = 0; node < graph.size(); ++node) {
        if (isRelease(node) && !goals.empty() && nodes[node].stage == 0)
          order(goals.back(), node);
        else if (!isAwait(node) && !isRelease(node) && nodes[node].stage >= 0)
          goals.push_back(node);
      }
    }
    for (auto [first, second] :
         llvm::zip(goals, llvm::drop_begin(goals, goals.empty() ? 0 : 1)))
      order(first, second);
    if (choices.storesEarly)
      hastenStores();
    for (auto [position, goal] : llvm::enumerate(goals)) {
      nodes[goal].isGoal = true;
      SmallVector<unsigned> needed = {goal};
      // A load from global memory takes long, and so starts no later than it
      // would as written.
      for (unsigned node = goal; !choices.order.empty() && node-- > 0 &&
                                 !isa<AsyncGemmOp>(graph.ops[node]);)
        if (nodes[node].before.empty() && nodes[node].stage == 0 &&
            readsGlobal(graph.ops[node]))
          needed.push_back(node);
      // This finds the tensor cores idle only before the first gemm.
      for (unsigned node = 0;
           position == 0 && !choices.order.empty() && node < graph.size();
           ++node)
        if (nodes[node].before.empty() && nodes[node].stage == 0 &&
            readsAccumulator(graph.ops[node]))
          needed.push_back(node);
      while (!needed.empty()) {
        Node &node = nodes[needed.pop_back_val()];
        if (node.due <= position)
          continue;
        node.due = position;
        needed.append(node.before);
      }
    }
  }

  void makeReady(unsigned node) {
    // Others wait for these, so they go as soon as they can.
    if (isRelease(node) ||
        (!choices.order.empty() && isa<CommitOp>(graph.ops[node])))
      releases.push_back(node);
    else if (!isAwait(node))
      ready.emplace(nodes[node].due, nodes[node].isGoal, node);
  }

  void place(unsigned node) {
    for (unsigned earlier : nodes[node].before)
      if (std::exchange(nodes[earlier].isHeld, false))
        place(earlier);
    schedule.steps.push_back({graph.ops[node], nodes[node].stage});
  }

  void issue(unsigned node) {
    Operation *op = graph.ops[node];
    nodes[node].isIssued = true;
    nodes[node].isHeld = !nodes[node].isGoal && isLazy(op);
    if (!nodes[node].isHeld)
      place(node);
    if (unsigned end = graph.getEnd(node);
        end != node && nodes[end].stage == nodes[node].stage)
      running.push_back(end);
    reached += nodes[node].isGoal;
    for (unsigned later : nodes[node].after)
      if (--nodes[later].missing == 0)
        makeReady(later);
  }

  /// Issues one op, if any can be.
  bool issueNext() {
    auto *release = llvm::find_if(releases, [&](unsigned node) {
      return llvm::none_of(nodes[node].before, [&](unsigned earlier) {
        return nodes[earlier].isHeld;
      });
    });
    if (release == releases.end()) {
      auto [due, isGoal, next] = ready.empty() ? Priority() : *ready.begin();
      bool isWanted =
          !ready.empty() && (due <= reached || reached == goals.size());
      if (isWanted &&
          (running.empty() ||
           !(choices.isSerial || needsIdleTensorCores(graph.ops[next])))) {
        ready.erase(ready.begin());
        issue(next);
        return true;
      }
      // Gemms finish in the order of their issue.
      if (!running.empty()) {
        unsigned oldest = running.front();
        running.pop_front();
        issue(oldest);
        return true;
      }
      if (releases.empty())
        return false;
      release = releases.begin();
    }
    unsigned node = *release;
    releases.erase(release);
    issue(node);
    return true;
  }

  bool issueAll() {
    for (unsigned node = 0; node < graph.size(); ++node)
      if (nodes[node].stage >= 0 && !nodes[node].missing)
        makeReady(node);
    for (unsigned goal : goals)
      if (unsigned end = graph.getEnd(goal);
          nodes[end].stage != nodes[goal].stage)
        running.push_back(end);
    while (issueNext())
      continue;
    for (unsigned node : llvm::reverse(llvm::seq(graph.size())))
      if (std::exchange(nodes[node].isHeld, false))
        place(node);
    return llvm::all_of(nodes, [](const Node &node) {
      return node.isIssued || node.stage < 0;
    });
  }

  /// Some dependence between trips has closed a cycle, or none has.
  const Dependence *findObstacle() const {
    const Dependence *found = nullptr;
    for (const Dependence &edge : graph.edges)
      if (edge.distance && isTight(edge) && !nodes[edge.from].isIssued &&
          nodes[edge.to].due <= reached &&
          (!found || edge.cause == Dependence::Refill))
        found = &edge;
    return found;
  }

  /// What is due first, then what it needs before a goal itself, then the
  /// program's order.
  using Priority = std::tuple<unsigned, bool, unsigned>;

  const DependenceGraph &graph;
  const ScheduleChoices &choices;
  SmallVector<Node, 0> nodes;
  SmallVector<unsigned> goals;
  /// The goals that have been issued.
  unsigned reached = 0;
  std::set<Priority> ready;
  SmallVector<unsigned> releases;
  /// The awaits of the gemms that have been issued.
  std::deque<unsigned> running;
  Schedule schedule;
};
} // namespace

std::optional<Schedule> tiles::listSchedule(const DependenceGraph &graph,
                                            const ScheduleChoices &choices,
                                            const Dependence **obstacle) {
  const Dependence *found = nullptr;
  std::optional<Schedule> schedule = ListScheduler(graph, choices).run(found);
  if (obstacle)
    *obstacle = found;
  return schedule;
}
