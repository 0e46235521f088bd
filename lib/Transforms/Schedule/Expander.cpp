//===- Expander.cpp - Carrying out a block's schedule ---------------------===//
//
// Upstream's `scf::pipelineForLoop` guards each op of a short loop by itself,
// and ptxas serialises a wgmma that is under a condition of its own. So one
// branch guards the whole of the first trip, the loop and the last trip.
//
//===----------------------------------------------------------------------===//

#include "Expander.h"
#include "TileDialect/Analysis/Slice.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Analysis/Walks.h"
#include "TileDialect/Transforms/Emitter.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::tiles;

namespace {
/// A value of the block, in the trip that a stage works on.
struct Staged {
  Value value;
  int64_t stage;
};

class Expander {
public:
  explicit Expander(const Schedule &schedule)
      : block(*schedule.block), steps(schedule.steps),
        loop(dyn_cast<scf::ForOp>(block.getParentOp())),
        e(block.getParentOp()) {
    for (const Step &step : steps)
      stages[step.op] = step.stage;
    for (const Step &step : steps)
      if (auto gemm = dyn_cast<AsyncGemmOp>(step.op))
        findChain(gemm);
  }

  void reorder() {
    auto old = llvm::filter_to_vector(
        llvm::make_pointer_range(block), [](Operation *op) {
          return !isa<BufferOp>(op) && !op->hasTrait<OpTrait::IsTerminator>();
        });
    trips[0].map(block.getArguments(), block.getArguments());
    for (BufferOp buffer : block.getOps<BufferOp>())
      trips[0].map(buffer.getResult(), buffer.getResult());
    Operation *terminator =
        block.mightHaveTerminator() ? block.getTerminator() : nullptr;
    e.setInsertionPoint(&block,
                        terminator ? terminator->getIterator() : block.end());
    emitStages(0, 0);
    if (terminator)
      terminator->setOperands(resolveAll(terminator->getOperands(), 0));
    for (Operation *op : llvm::reverse(old))
      op->erase();
  }

  Operation *pipeline() {
    // Each copy of an allocation would take memory of its own.
    for (BufferOp buffer : collectOps<BufferOp>(loop))
      buffer->moveBefore(loop);
    findCarried();
    Value lower = loop.getLowerBound();
    auto guard = scf::IfOp::create(
        e, loop.getResultTypes(), e.lt(lower, loop.getUpperBound()),
        /*addThenBlock=*/true, /*addElseBlock=*/true);
    e.setInsertionPointToStart(guard.elseBlock());
    scf::YieldOp::create(e, loop.getInitArgs());

    e.setInsertionPointToStart(guard.thenBlock());
    trips[0].map(loop.getInductionVar(), lower);
    trips[0].map(loop.getRegionIterArgs(), loop.getInitArgs());
    emitStages(0, 0);
    SmallVector<Value> inits = resolveAll(carried.getArrayRef(), 0);
    Value second = e.add(lower, loop.getStep());
    auto steady = scf::ForOp::create(
        e, second, loop.getUpperBound(), loop.getStep(), inits,
        [](OpBuilder &, Location, Value, ValueRange) {});

    e.setInsertionPointToStart(steady.getBody());
    startTrip(steady.getRegionIterArgs());
    trips[0].map(loop.getInductionVar(), steady.getInductionVar());
    // Analyses can tell how this moves from trip to trip, unlike a carried
    // value.
    trips[kLastStage].map(loop.getInductionVar(),
                          e.sub(steady.getInductionVar(), loop.getStep()));
    emitStages(0, kLastStage);
    scf::YieldOp::create(e, resolveAll(carried.getArrayRef(), 0));

    e.setInsertionPointAfter(steady);
    startTrip(steady.getResults());
    emitStages(kLastStage, kLastStage);
    scf::YieldOp::create(e, resolveAll(loop.getYieldedValues(), kLastStage));
    loop->replaceAllUsesWith(guard);
    loop.erase();
    return guard;
  }

private:
  /// A gemm adds to the future of the one before it, where that may still run.
  void findChain(AsyncGemmOp gemm) {
    std::optional<Chain> chain = Chain::into(gemm);
    if (!chain)
      return;
    AwaitOp await = getAwait(chain->source);
    if (chain->distance && stages[await] - stages[gemm] != chain->distance)
      return;
    // A finished sum goes to a later stage as a tile, which can be copied.
    if (stages[await] < stages[gemm])
      return;
    sums[gemm] = {chain->source, stages[gemm] + chain->distance};
    passedOn[await] = chain->distance;
  }

  /// Whether `value` comes from a late op, directly or through floating ones.
  bool isLate(Value value) const {
    llvm::SetVector<Value> sources;
    sources.insert(value);
    for (size_t next = 0; next < sources.size(); ++next) {
      Operation *op = sources[next].getDefiningOp();
      if (stages.lookup(op) > 0)
        return true;
      if (op && op->getBlock() == &block && !stages.contains(op))
        sources.insert_range(op->getOperands());
    }
    return false;
  }

  /// Finds what the first stage leaves for the next pass through the body.
  void findCarried() {
    llvm::SetVector<Value> needed;
    for (Value value : loop.getYieldedValues()) {
      if (value.getParentBlock() == &block && !isLate(value))
        carried.insert(value);
      needed.insert(value);
    }
    for (const Step &step : steps) {
      llvm::SetVector<Value> inputs;
      if (step.stage > 0 && !isa<AwaitOp>(step.op))
        inputs = getInputs(step.op);
      if (Staged sum = sums.lookup(step.op); sum.value) {
        inputs.remove(cast<AsyncGemmOp>(step.op).getAcc());
        if (sum.stage > 0)
          inputs.insert(sum.value);
      }
      needed.insert_range(inputs);
      if (auto await = dyn_cast<AwaitOp>(step.op);
          await && step.stage > 0 && opens(await, /*isLast=*/true))
        needed.insert(await.getFutures()[0]);
    }
    for (size_t next = 0; next < needed.size(); ++next) {
      Value value = needed[next];
      Operation *op = value.getDefiningOp();
      if (value.getParentBlock() != &block || stages.lookup(op) > 0 ||
          carried.contains(value))
        continue;
      if (op && !stages.contains(op))
        needed.insert_range(op->getOperands());
      else
        carried.insert(value);
    }
  }

  void startTrip(ValueRange fromBefore) {
    for (IRMapping &trip : trips)
      trip.clear();
    trips[kLastStage].map(carried, fromBefore);
  }

  Value resolve(Value value, int64_t stage) {
    if (value.getParentBlock() != &block)
      return value;
    if (Value known = trips[stage].lookupOrNull(value))
      return known;
    Operation *op = value.getDefiningOp();
    if (!op) {
      assert(stage < kLastStage && "the last stage's arguments are carried");
      return resolve(
          loop.getTiedLoopYieldedValue(cast<BlockArgument>(value))->get(),
          stage + 1);
    }
    assert(isFloating(op) && "the schedule puts each op before its users");
    clone(op, stage);
    return trips[stage].lookup(value);
  }

  SmallVector<Value> resolveAll(ValueRange values, int64_t stage) {
    return llvm::map_to_vector(
        values, [&](Value value) { return resolve(value, stage); });
  }

  void clone(Operation *op, int64_t stage) {
    for (Value input : getInputs(op))
      trips[stage].map(input, resolve(input, stage));
    e.clone(*op, trips[stage])->removeDiscardableAttr(TileDialect::kStepAttr);
  }

  void emitGemm(AsyncGemmOp gemm, int64_t stage) {
    Value a = resolve(gemm.getA(), stage), b = resolve(gemm.getB(), stage),
          acc = gemm.getAcc();
    Staged sum = sums.lookup(gemm);
    // In the first trip, no gemm has gone before.
    if (sum.value && trips[sum.stage].contains(sum.value))
      acc = trips[sum.stage].lookup(sum.value);
    else if (acc)
      acc = resolve(acc, stage);
    if (acc && isAllZeros(acc))
      acc = nullptr;
    trips[stage].map(gemm.getResult(),
                     AsyncGemmOp::create(e, gemm.getLoc(), gemm.getType(), a, b,
                                         acc, gemm.getTransposeA(),
                                         gemm.getTransposeB(),
                                         gemm.getStaggered())
                         .getResult());
    issued.push_back(gemm);
  }

  /// Whether anything but a gemm needs the await's result.
  bool opens(AwaitOp await, bool isLast) const {
    auto found = passedOn.find(await);
    return found == passedOn.end() || (isLast && found->second > 0);
  }

  /// The gemms that have been issued since this one, at the least.
  int64_t countYounger(AsyncGemmOp gemm, int64_t stage) const {
    if (stages.lookup(gemm) == stage)
      return llvm::find(llvm::reverse(issued), gemm) - issued.rbegin();
    const Step *own =
        llvm::find_if(steps, [&](const Step &step) { return step.op == gemm; });
    return static_cast<int64_t>(issued.size()) +
           std::count_if(own + 1, steps.end(), [](const Step &step) {
             return isa<AsyncGemmOp>(step.op) && step.stage == 0;
           });
  }

  /// One instruction serves awaits that follow one another.
  void emitAwaits(ArrayRef<Step> awaits, bool isLast) {
    int64_t pending = INT64_MAX;
    SmallVector<Value> futures;
    SmallVector<Staged> results;
    for (const Step &step : awaits) {
      auto await = cast<AwaitOp>(step.op);
      Value future = await.getFutures()[0];
      pending =
          std::min(pending, countYounger(future.getDefiningOp<AsyncGemmOp>(),
                                         step.stage));
      if (!opens(await, isLast))
        continue;
      futures.push_back(resolve(future, step.stage));
      results.push_back({await.getResult(0), step.stage});
    }
    auto merged =
        AwaitOp::create(e, awaits.back().op->getLoc(), pending, futures);
    for (auto [result, tile] : llvm::zip(results, merged.getResults()))
      trips[result.stage].map(result.value, tile);
  }

  void emitStages(int64_t first, int64_t last) {
    auto active = llvm::filter_to_vector(steps, [&](const Step &step) {
      return first <= step.stage && step.stage <= last;
    });
    // Turns and flushes belong to the steady state, in which every stage runs.
    bool isSteady = active.size() == steps.size(), hasTurn = false;
    issued.clear();
    for (ArrayRef<Step> rest = active; !rest.empty();) {
      const Step &step = rest.front();
      size_t count = 1;
      if (isSteady && step.turn && !std::exchange(hasTurn, true))
        TakeTurnOp::create(e, step.op->getLoc());
      if (isa<AwaitOp>(step.op)) {
        while (count < rest.size() && isa<AwaitOp>(rest[count].op) &&
               !rest[count - 1].flush)
          ++count;
        emitAwaits(rest.take_front(count), /*isLast=*/first == kLastStage);
      } else if (auto gemm = dyn_cast<AsyncGemmOp>(step.op)) {
        emitGemm(gemm, step.stage);
      } else {
        clone(step.op, step.stage);
      }
      bool flushes = isSteady && rest[count - 1].flush;
      rest = rest.drop_front(count);
      if (hasTurn && (rest.empty() || !rest.front().turn)) {
        PassTurnOp::create(e, step.op->getLoc());
        hasTurn = false;
      }
      if (flushes)
        StagedFlushOp::create(e, /*all=*/!loop);
    }
  }

  Block &block;
  ArrayRef<Step> steps;
  scf::ForOp loop;
  Emitter e;
  DenseMap<Operation *, int64_t> stages;
  /// The future that a gemm adds to, and the distance in trips from an await
  /// whose future is passed on in that way.
  DenseMap<Operation *, Staged> sums;
  DenseMap<Operation *, int64_t> passedOn;
  llvm::SetVector<Value> carried;

  /// In the code that is being emitted: the values of each stage's trip, and
  /// the gemms so far.
  std::array<IRMapping, kLastStage + 1> trips;
  SmallVector<AsyncGemmOp> issued;
};
} // namespace

Operation *tiles::expand(const Schedule &schedule) {
  Expander expander(schedule);
  if (schedule.hasLateSteps())
    return expander.pipeline();
  expander.reorder();
  return schedule.block->getParentOp();
}
