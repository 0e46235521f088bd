//===- CacheLoads.cpp - Loads that a loop finds in L2, or on chip ---------===//

#include "TileDialect/Analysis/Accesses.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Planning/Layouts.h"
#include "TileDialect/Planning/SharedMemory.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "TileDialect/Transforms/WindowEmitter.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILECACHELOADS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

/// A loop of no more trips is unrolled, and then has all its loads in flight. A
/// prefetch would only prevent that.
constexpr int64_t kUnrolledTrips = 4;

namespace {
/// A load that moves along a row of global memory from trip to trip.
struct Stream {
  LoadOp load;
  Operation *loop;
  Value index;
  Induction range;
  int64_t step;
  /// The earlier stream that loads the same windows, if any.
  const Stream *first = nullptr;

  int64_t countMostTrips() const {
    int64_t length = 0;
    if (llvm::SubOverflow(getKnownRange(range.upper).max,
                          getKnownRange(range.lower).min, length))
      return INT64_MAX;
    return llvm::divideCeilSigned(std::max<int64_t>(length, 0), step);
  }
  Value getTrip(Emitter &e) const {
    return e.div(e.sub(index, e.materialize(range.lower)), step);
  }
};

/// Tells whether scalars of two loops are equal in trips of the same index.
class Twins {
public:
  Twins(Value earlier, Value later) { known.insert({earlier, later}); }

  bool areEqual(OpFoldResult first, OpFoldResult second) {
    auto a = dyn_cast_if_present<Value>(first),
         b = dyn_cast_if_present<Value>(second);
    if (!a || !b)
      return first && second ? isEqualConstantIntOrValue(first, second)
                             : first == second;
    if (a == b || known.contains({a, b}))
      return true;
    Operation *op = a.getDefiningOp(), *other = b.getDefiningOp();
    return op && other && isPure(op) && op->getNumResults() == 1 &&
           !op->getNumRegions() &&
           OperationEquivalence::isEquivalentTo(
               op, other,
               [&](Value x, Value y) { return success(areEqual(x, y)); },
               nullptr, OperationEquivalence::IgnoreLocations) &&
           known.insert({a, b}).second;
  }
  bool areAllEqual(ArrayRef<OpFoldResult> first,
                   ArrayRef<OpFoldResult> second) {
    return llvm::equal(first, second, [&](OpFoldResult a, OpFoldResult b) {
      return areEqual(a, b);
    });
  }

private:
  DenseSet<std::pair<Value, Value>> known;
};
} // namespace

static Window getWindow(LoadOp load) {
  return Window(cast<WindowOpInterface>(*load));
}

static std::optional<Stream> getStream(LoadOp load, GridOp grid) {
  // Less than this is not worth an instruction.
  constexpr int64_t kLeastBytes = 1024;
  Operation *loop = load->getParentOp();
  auto plain = dyn_cast<scf::ForOp>(loop);
  if ((plain ? plain.getUnsignedCmp() : !isa<PipelineOp>(loop)) ||
      load.getRows() || !isa<MemRefType>(load.getMemory().getType()))
    return std::nullopt;
  Value index = load->getBlock()->getArgument(0);
  Induction range = *getInduction(index);
  int64_t step = getConstantIntValue(range.step).value_or(0);
  Window window = getWindow(load);
  if (!window.getTileMinor() || !index.getType().isIndex() ||
      window.evaluate({Condition::UnitStride, *window.minor}) !=
          Truth::Always ||
      window.extents[*window.minor] != step ||
      load.getType().getNumElements() != step ||
      step * window.elementBytes < kLeastBytes)
    return std::nullopt;
  // What all points read stays in the caches by itself.
  bool differs = false;
  for (auto [dim, offset] : llvm::enumerate(window.offsets)) {
    LinearForm form = LinearForm::get(offset);
    if (form.terms.lookup(index) != (static_cast<int64_t>(dim) == window.minor))
      return std::nullopt;
    for (Value term : form.terms.keys()) {
      if (term != index && !isDefinedOutside(term, loop))
        return std::nullopt;
      for (Value point : grid.getBody()->getArguments())
        differs |= dependsOn(term, point);
    }
  }
  return differs ? std::optional<Stream>({load, loop, index, range, step})
                 : std::nullopt;
}

/// Whether something may write a window between its loads by two streams.
static bool mayChange(const Stream &earlier, const Stream &later) {
  LoadOp load = later.load;
  Value memref = load.getMemory();
  auto clobbers = [&](const MemoryAccess &access) {
    if (!access.writes || !access.isGlobal() ||
        !mayAlias(access.use->get(), memref))
      return false;
    // A trip may rewrite what it has just read.
    auto write = dyn_cast<WindowOpInterface>(access.getOp());
    return !write || !later.loop->isAncestor(write) || isBefore(write, load) ||
           write.getMemory() != memref || !hasDistinctElements(memref) ||
           !areDisjoint(Window(write).getBox(), getWindow(load).getBox(),
                        later.loop);
  };
  for (Operation &op : llvm::make_range(earlier.loop->getIterator(),
                                        std::next(later.loop->getIterator())))
    for (Operation *nested : collectOps<Operation *>(&op))
      if (llvm::any_of(getAccesses(nested), clobbers))
        return true;
  return false;
}

static bool loadsAgain(const Stream &earlier, const Stream &later) {
  LoadOp first = earlier.load, second = later.load;
  Twins twins(earlier.index, later.index);
  return earlier.loop->getBlock() == later.loop->getBlock() &&
         earlier.loop != later.loop &&
         first.getMemory() == second.getMemory() &&
         first.getType() == second.getType() &&
         twins.areEqual(earlier.range.lower, later.range.lower) &&
         twins.areEqual(earlier.range.upper, later.range.upper) &&
         twins.areAllEqual(getWindow(first).offsets,
                           getWindow(second).offsets) &&
         twins.areAllEqual(getWindow(first).edges, getWindow(second).edges) &&
         !mayChange(earlier, later);
}

/// Asks for the next trip's window, unless it is among the first `kept`.
static void prefetch(const Stream &stream, int64_t kept) {
  LoadOp load = stream.load;
  Emitter e(load);
  Window window = getWindow(load);
  int64_t minor = *window.minor;
  Value offset = e.add(e.materialize(window.offsets[minor]), stream.step);
  window.offsets[minor] = offset;
  WindowEmitter values(e, window);
  Value wanted =
      e.lt(e.add(stream.index, stream.step), e.materialize(stream.range.upper));
  // The row may end within the window.
  Conditions inside = window.getInsideConditions();
  llvm::erase_if(inside, [&](Condition condition) {
    return condition.kind == Condition::EndsInside && condition.dim == minor;
  });
  wanted = e.both(wanted, values.test(inside));
  if (kept > 0)
    wanted = e.both(wanted, e.ge(stream.getTrip(e), kept - 1));
  e.when(wanted, [&] {
    Value count =
        e.clamp(e.sub(values.getLimit(minor), offset), 0, stream.step);
    Value start = values.getStart();
    PrefetchOp::create(e, start, e.mul(count, window.elementBytes),
                       stream.step * window.elementBytes);
  });
  explain(load, Topic::Copies, "prefetched into L2, a trip ahead");
}

static int64_t getSlotBytes(const Stream &stream, KernelOp kernel) {
  return llvm::alignTo(getRegisterCount(LoadOp(stream.load).getType()) *
                           kRegisterBytes,
                       kVectorBytes) *
         kernel.getTeamThreads();
}

/// The blocks that an SM must still hold, to hide the latency of their loads.
static int64_t countResident(KernelOp kernel) {
  constexpr int64_t kLeastSmThreads = 1024;
  return std::max<int64_t>(kLeastSmThreads / kernel.getTeamThreads(), 1);
}

/// Left to guess, ptxas saves registers for blocks that no longer fit, by
/// loading a tile's vectors one after another. So it is told how many do, if
/// what each loop carries and loads takes at most half of their registers.
static void stateResident(KernelOp kernel) {
  // Budgets of registers count whole warpgroups.
  if (kernel.getTeamThreads() % kWarpgroupThreads)
    return;
  int64_t blocks = countResident(kernel);
  int64_t budget = kRegistersPerSm / (blocks * kernel.getTeamThreads());
  for (LoopLikeOpInterface loop : collectOps<LoopLikeOpInterface>(kernel)) {
    SmallVector<Type> tiles(loop->getResultTypes());
    for (LoadOp load : collectOps<LoadOp>(loop))
      tiles.push_back(load.getType());
    int64_t registers = 0;
    for (Type type : llvm::make_filter_range(tiles, isRegisterTile))
      registers += getRegisterCount(type);
    if (2 * registers > budget)
      return;
  }
  kernel.setResident(blocks);
}

/// The trips whose windows can wait on chip, for streams that are all loaded
/// again.
static int64_t countKeptTrips(ArrayRef<const Stream *> streams,
                              KernelOp kernel) {
  int64_t room =
      kernel.getTarget().share(countResident(kernel)).maxSharedBytes -
      kMeetingBytes;
  for (AllocOp alloc : collectOps<AllocOp>(kernel))
    room -= getSharedLayout(alloc.getType())
                .getSlotBytes(alloc.getType().getShape());
  int64_t bytes = 0, most = 0;
  for (const Stream *stream : streams) {
    bytes += getSlotBytes(*stream, kernel);
    most = std::max(most, stream->countMostTrips());
  }
  return bytes ? std::clamp<int64_t>(room / bytes, 0, most) : 0;
}

static Value stash(const Stream &stream, int64_t trips, KernelOp kernel) {
  LoadOp load = stream.load;
  Emitter e(stream.loop);
  e.setLoc(load.getLoc());
  auto slots = AllocOp::create(
      e,
      SharedType::get({trips * getSlotBytes(stream, kernel) / kRegisterBytes},
                      e.getI32Type()));
  // Nothing constrains it.
  (void)assignSharedLayout(slots, kernel.getTeamThreads());
  e.setInsertionPointAfter(load);
  Value trip = stream.getTrip(e);
  e.when(e.lt(trip, trips), [&] { StashOp::create(e, load, slots, trip); });
  return slots;
}

static void unstash(const Stream &stream, int64_t trips, Value slots) {
  LoadOp load = stream.load;
  explain(load, Topic::Copies,
          llvm::formatv("in its first {0} trips, it takes what an earlier loop "
                        "has loaded, from shared memory",
                        trips));
  Emitter e(load);
  Value trip = stream.getTrip(e), isKept = e.lt(trip, trips);
  // Past an edge, the other load may have given another value.
  if (!Twins(stream.first->index, stream.index)
           .areEqual(LoadOp(stream.first->load).getPad(), load.getPad())) {
    Window window = getWindow(load);
    WindowEmitter values(e, window);
    isKept = e.both(isKept, values.test(window.getInsideConditions()));
  }
  auto branch =
      scf::IfOp::create(e, load.getType(), isKept, /*withElseRegion=*/true);
  load.replaceAllUsesWith(branch.getResult(0));
  e.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(
      e, UnstashOp::create(e, load.getType(), slots, trip).getResult());
  e.setInsertionPointToStart(branch.elseBlock());
  load->moveBefore(scf::YieldOp::create(e, load.getResult()));
}

static LogicalResult cacheLoads(KernelOp kernel) {
  // Gemms and copies have better uses for shared memory. A grid that leaves SMs
  // idle reads too little to lose it from L2.
  if (kernel.getTeamCount() > 1 || !mayFillGpu(kernel) ||
      llvm::any_of(collectOps<Operation *>(kernel),
                   llvm::IsaPred<GemmOp, MmaOp, CopyOp, PrefetchOp, StashOp>))
    return success();
  SmallVector<Stream> streams;
  for (LoadOp load : collectOps<LoadOp>(kernel))
    if (std::optional<Stream> stream = getStream(load, getGrid(kernel)))
      streams.push_back(*stream);
  llvm::SetVector<const Stream *> kept;
  for (Stream &later : streams)
    for (const Stream *earlier = streams.begin();
         earlier != &later && !later.first; ++earlier)
      if (!earlier->first && loadsAgain(*earlier, later))
        kept.insert(later.first = earlier);

  int64_t trips = countKeptTrips(kept.getArrayRef(), kernel);
  if (trips > 0)
    stateResident(kernel);
  DenseMap<const Stream *, Value> slots;
  for (const Stream &stream : streams) {
    if (stream.countMostTrips() > kUnrolledTrips)
      prefetch(stream, stream.first ? trips : 0);
    if (trips > 0 && kept.contains(&stream))
      slots[&stream] = stash(stream, trips, kernel);
    if (trips > 0 && stream.first)
      unstash(stream, trips, slots[stream.first]);
  }
  eraseDeadOps(kernel);
  return success();
}

namespace {
struct CacheLoadsPass : tiles::impl::TileCacheLoadsBase<CacheLoadsPass> {
  void runOnOperation() override {
    if (failed(transformKernels(getOperation(), Form::LaidOut, cacheLoads)))
      signalPassFailure();
  }
};
} // namespace
