//===- GlobalAccesses.cpp - Between registers and global memory -----------===//

#include "Atomics.h"
#include "Distribute.h"
#include "GlobalTile.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::tiles;

namespace {
/// A thread's view of a window.
class GlobalAccess {
public:
  GlobalAccess(const Site &site, WindowOpInterface op)
      : site(site), e(site.e), window(op), global(e, site.cta, window),
        share(op.getMovedTile().getType()), rows(op.getRowIndices()),
        minor(window.getTileMinor().value_or(0)) {}

  struct Run {
    ArrayRef<size_t> registers;
    Value address;
    Value inside;
  };

  /// The elements in one access, and what the code must check to use so many.
  std::pair<int64_t, Conditions> chooseRun(int64_t most = kVectorBytes) const {
    if (!window.getTileMinor())
      return {1, {}};
    int64_t run = std::gcd(share.layout.getRun(minor, share.shape[minor]),
                           std::min(most, kVectorBytes / window.elementBytes));
    for (; run > 1; run /= 2) {
      Conditions guard = window.getVectorConditions(run * window.elementBytes);
      guard.push_back(
          {Condition::WholeTail, *window.minor, run * window.elementBytes});
      if (!window.simplify(guard) && (guard.empty() || mayBranch()))
        return {run, guard};
    }
    return {1, {}};
  }

  /// Emits `access` with runs of `length` and, for where `guard` does not hold,
  /// with single elements. Many single elements get a version without masks
  /// too.
  Values emitVersions(int64_t length, const Conditions &guard,
                      function_ref<Values(int64_t)> access) {
    constexpr size_t kManyAccesses = 16;
    if (length > 1 || site.cta.hasGemms() || rows ||
        share.elements.size() < kManyAccesses)
      return choose(
          global.getValues().test(guard), [&] { return access(length); },
          [&] { return access(1); });
    return choose(
        global.isWhole(),
        [&] {
          llvm::SaveAndRestore known(isWhole, true);
          return access(1);
        },
        [&] { return access(1); });
  }

  const Share &getShare() const { return share; }

  /// How many runs in a row a thread has a whole warp's width apart, if enough
  /// for `forEachShiftedRun`.
  std::optional<int64_t> countChainedRuns(int64_t length) const {
    constexpr int64_t kLeastRuns = 8;
    SmallVector<ThreadDigit> digits = share.layout.getSplitDigits();
    if (!window.fillsDenseRows() || site.cta.hasGemms() ||
        minor != share.getRank() - 1 ||
        length * window.elementBytes >= kVectorBytes ||
        !(digits[0] == ThreadDigit{kWarpThreads, minor, length}) ||
        share.shape[minor] % share.layout.getPeriod(minor))
      return std::nullopt;
    int64_t span = ThreadLayout(ArrayRef(digits).drop_front())
                       .getRun(minor, share.shape[minor]);
    int64_t width = kWarpThreads * length;
    if (span % width || span / width < kLeastRuns)
      return std::nullopt;
    return span / width;
  }

  /// In a row that starts anywhere, a warp's runs would cover two sectors in
  /// part. So the lanes that lie past a multiple of its width go one step late,
  /// beside the others' next run, and a chain takes one more step. Where
  /// `isLate`, an access is to the registers `earlier`.
  void forEachShiftedRun(
      int64_t length, int64_t chained,
      function_ref<void(const Run &, Value isLate, ArrayRef<size_t> earlier)>
          visit) {
    Values bases = getBases();
    int64_t width = kWarpThreads * length, bytes = window.elementBytes;
    auto runs = share.getRuns(minor, length);
    for (ArrayRef rest(runs); !rest.empty(); rest = rest.drop_front(chained)) {
      const Coordinates &first = share.elements[rest[0][0]];
      GlobalTile::Step row = getStart();
      for (int64_t dim = 0; dim < minor; ++dim)
        row = row.then(e, getStep(dim, bases[dim], first[dim]));
      Value address =
          row.then(e, getStep(minor, bases[minor], first[minor])).bytes;
      Value within = e.both(e.toI32(address), width * bytes - 1);
      Value isLate = e.lt(within, e.mul(site.cta.getLane(), length * bytes));
      Value base =
          pin(e, e.sub(bases[minor], e.select(isLate, e.i32(width), 0)))[0];
      for (int64_t step = 0; step <= chained; ++step) {
        GlobalTile::Step along =
            global.getStep(minor, base, share.layout.getReach(minor),
                           first[minor] + step * width);
        if (isWhole)
          along.inside = e.i1(true);
        if (step == 0 || step == chained)
          along.inside = e.both(along.inside, e.flip(isLate, e.i1(step == 0)));
        along = row.then(e, along);
        visit({rest[std::min(step, chained - 1)], along.bytes, along.inside},
              isLate, rest[std::max<int64_t>(step - 1, 0)]);
      }
    }
  }

  void forEachRun(int64_t length, function_ref<void(const Run &)> visit) {
    Values bases = getBases();
    // The dense dimension comes last, so that runs of one row share the rest.
    SmallVector<int64_t> order = llvm::to_vector(llvm::seq(share.getRank()));
    std::rotate(order.begin() + minor, order.begin() + minor + 1, order.end());
    DenseMap<std::pair<int64_t, int64_t>, GlobalTile::Step> steps;
    auto runs = share.getRuns(minor, length);
    // An accumulator has few rows and many columns. Going column by column,
    // what belongs to one of them, such as its mask or its bias, is soon dead.
    if (site.cta.hasGemms())
      llvm::sort(runs, [&](const auto &a, const auto &b) {
        return std::pair(share.elements[a[0]][minor], a[0]) <
               std::pair(share.elements[b[0]][minor], b[0]);
      });
    for (const auto &run : runs) {
      GlobalTile::Step at = getStart();
      for (int64_t dim : order) {
        int64_t offset = share.elements[run[0]][dim];
        GlobalTile::Step &step = steps[{dim, offset}];
        if (!step.bytes)
          step = getStep(dim, bases[dim], offset);
        at = at.then(e, step);
      }
      visit({run, at.bytes, at.inside});
    }
  }

private:
  Values getBases() {
    Values bases;
    for (int64_t dim = 0; dim < share.getRank(); ++dim)
      bases.push_back(share.getBase(e, site.role.thread, dim));
    // Else LLVM hoists each run's address and mask out of the loops around, and
    // they fill the registers.
    return pin(e, bases);
  }
  GlobalTile::Step getStart() {
    return {global.getStart().bytes,
            isWhole ? e.i1(true) : global.getStart().inside};
  }

  /// ptxas cannot interleave accesses with their uses across a branch, so the
  /// whole tile is live there. Beside an accumulator, a large one would spill.
  bool mayBranch() const {
    constexpr size_t kFewElements = 32;
    return share.elements.size() <= kFewElements || !site.cta.hasGemms();
  }
  Values choose(Value condition, function_ref<Values()> then,
                function_ref<Values()> otherwise) {
    if (getConstantIntValue(condition))
      return isZeroInteger(condition) ? otherwise() : then();
    OpBuilder::InsertionGuard restore(e);
    auto emitSide = [&](function_ref<Values()> body) {
      return [&, body](OpBuilder &side, Location) {
        e.setInsertionPointToEnd(side.getInsertionBlock());
        scf::YieldOp::create(e, body());
      };
    };
    OpBuilder outside(e.getInsertionBlock(), e.getInsertionPoint());
    return scf::IfOp::create(outside, e.getLoc(), condition, emitSide(then),
                             emitSide(otherwise))
        .getResults();
  }

  GlobalTile::Step getStep(int64_t dim, Value base, int64_t offset) {
    if (isWhole)
      return {
          global.getStep(dim, base, share.layout.getReach(dim), offset).bytes,
          share.isInside(e, site.role.thread, dim, offset)};
    if (!rows || dim > 0)
      return global.getStep(dim, base, share.layout.getReach(dim), offset);
    GlobalTile::Step step =
        global.getRowStep(site[rows][Share(rows.getType()).find(offset)]);
    step.inside =
        e.both(share.isInside(e, site.role.thread, 0, offset), step.inside);
    return step;
  }

  const Site &site;
  Emitter &e;
  Window window;
  GlobalTile global;
  Share share;
  Value rows;
  int64_t minor;
  /// Whether the code being emitted runs only for windows that no edge cuts.
  bool isWhole = false;
};
} // namespace

static void explainRun(WindowOpInterface op, StringRef verb, int64_t length,
                       const Conditions &guard) {
  explain(op, Topic::Copies,
          llvm::formatv("{0} {1} bytes at a time{2}", verb,
                        length * getElementBytes(op.getMovedTile().getType()),
                        guard.empty() ? "" : " where they are aligned"));
}

Values tiles::lowerGlobalLoad(const Site &site, LoadOp op, Writers writers) {
  Emitter &e = site.e;
  GlobalAccess access(site, op);
  Type element = op.getType().getElementType();
  Value policy = getCachePolicy(e, op.getEvictAttr());
  auto [widest, guard] = access.chooseRun();
  explainRun(op, "loaded", widest, guard);
  return access.emitVersions(widest, guard, [&](int64_t length) {
    Values padding = op.getPad()
                         ? packWords(e, Values(length, op.getPad()))
                         : getZeroWords(e, length * getElementBytes(element));
    Values results(access.getShare().elements.size());
    access.forEachRun(length, [&](const GlobalAccess::Run &run) {
      Values words =
          loadGlobal(e, run.address, run.inside, padding, writers, policy);
      for (auto [index, value] :
           llvm::zip(run.registers, unpackWords(e, words, element)))
        results[index] = value;
    });
    return results;
  });
}

/// Stores the op's tile or, with a `kind`, updates memory with it.
static Values write(const Site &site, WindowOpInterface op,
                    std::optional<ReduceKind> kind) {
  Emitter &e = site.e;
  GlobalAccess access(site, op);
  ArrayRef<Value> values = site[op.getMovedTile()];
  Value owner = access.getShare().isOwner(e, site.role.thread);
  AtomicUpdate update{kind.value_or(ReduceKind::Add), /*isShared=*/false,
                      op->getNumResults() > 0,
                      getCachePolicy(e, op.getEvictAttr())};
  const GpuTarget &target = site.cta.getTarget();
  auto [widest, guard] = access.chooseRun(
      kind ? update.getMostElements(target, values[0].getType())
           : kVectorBytes);
  auto getElements = [&](ArrayRef<size_t> registers) -> Values {
    return llvm::map_to_vector(registers,
                               [&](size_t index) { return values[index]; });
  };
  explainRun(op, kind ? "updated atomically," : "stored", widest, guard);
  return access.emitVersions(widest, guard, [&](int64_t length) {
    Values results(update.wantsOld ? values.size() : 0);
    if (std::optional<int64_t> chained = access.countChainedRuns(length);
        chained && !kind) {
      access.forEachShiftedRun(
          length, *chained,
          [&](const GlobalAccess::Run &run, Value isLate,
              ArrayRef<size_t> earlier) {
            Values words = packWords(e, getElements(run.registers));
            for (auto [word, late] :
                 llvm::zip(words, packWords(e, getElements(earlier))))
              word = e.select(isLate, late, word);
            storeGlobal(e, run.address, e.both(run.inside, owner), words,
                        update.policy);
          });
      return results;
    }
    access.forEachRun(length, [&](const GlobalAccess::Run &run) {
      Value predicate = e.both(run.inside, owner);
      Values elements = getElements(run.registers);
      if (!kind)
        return storeGlobal(e, run.address, predicate, packWords(e, elements),
                           update.policy);
      for (auto [index, old] :
           llvm::zip(run.registers,
                     update.emit(e, target, run.address, predicate, elements)))
        if (update.wantsOld)
          results[index] = old;
    });
    return results;
  });
}

void tiles::lowerGlobalStore(const Site &site, StoreOp op) {
  write(site, op, op.getAdd() ? std::optional(ReduceKind::Add) : std::nullopt);
}

Values tiles::lowerGlobalAtomic(const Site &site, AtomicOp op) {
  return write(site, op, op.getKind());
}

Value tiles::lowerScalarLoad(Emitter &e, memref::LoadOp op, Writers writers) {
  Window window(op.getMemRef());
  window.offsets = getAsOpFoldResult(op.getIndices());
  Values words = loadGlobal(e, WindowEmitter(e, window).getStart(), e.i1(true),
                            getZeroWords(e, window.elementBytes), writers,
                            /*policy=*/nullptr);
  if (isStorableElement(op.getType()))
    return unpackWords(e, words, op.getType())[0];
  return e.convert(
      unpackWords(e, words,
                  e.getIntegerType(window.elementBytes * CHAR_BIT))[0],
      op.getType());
}
