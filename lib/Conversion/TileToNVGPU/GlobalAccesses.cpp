//===- GlobalAccesses.cpp - Between registers and global memory -----------===//

#include "Distribute.h"
#include "GlobalTile.h"

using namespace mlir;
using namespace mlir::tiles;

namespace {
/// A thread's view of a window.
class GlobalAccess {
public:
  GlobalAccess(const Site &site, WindowOpInterface op, Value rows)
      : site(site), e(site.e), window(op), global(e, window),
        share(op.getMovedTile().getType()), rows(rows),
        minor(window.getTileMinor().value_or(0)) {}

  struct Run {
    ArrayRef<size_t> registers;
    Value address;
    Value inside;
  };

  /// The elements in one access, and what the code must check to use so many.
  std::pair<int64_t, Conditions> chooseRun() const {
    if (!window.getTileMinor())
      return {1, {}};
    int64_t run = std::gcd(share.layout.getRun(minor, share.shape[minor]),
                           kVectorBytes / window.elementBytes);
    for (; run > 1; run /= 2) {
      Conditions guard = window.getVectorConditions(run * window.elementBytes);
      guard.push_back(
          {Condition::WholeTail, *window.minor, run * window.elementBytes});
      if (!window.simplify(guard) && (guard.empty() || mayBranch()))
        return {run, guard};
    }
    return {1, {}};
  }

  Value test(const Conditions &guard) { return global.getValues().test(guard); }
  const Share &getShare() const { return share; }

  void forEachRun(int64_t length, function_ref<void(const Run &)> visit) {
    Values bases;
    for (int64_t dim = 0; dim < share.getRank(); ++dim)
      bases.push_back(share.getBase(e, site.role.thread, dim));
    // Else LLVM hoists each run's address and mask out of the loops around, and
    // they fill the registers.
    bases = pin(e, bases);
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
      GlobalTile::Step at = global.getStart();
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
  /// ptxas cannot interleave accesses with their uses across a branch, so the
  /// whole tile is live there. Beside an accumulator, a large one would spill.
  bool mayBranch() const {
    constexpr size_t kFewElements = 32;
    return share.elements.size() <= kFewElements || !site.cta.hasGemms();
  }
  GlobalTile::Step getStep(int64_t dim, Value base, int64_t offset) {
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
};
} // namespace

Values tiles::lowerGlobalLoad(const Site &site, LoadOp op, bool readOnly) {
  Emitter &e = site.e;
  GlobalAccess access(site, op, op.getRows());
  Type element = op.getType().getElementType();
  Value policy = getCachePolicy(e, op.getEvictAttr());
  auto load = [&](int64_t length) {
    Values padding = op.getPad()
                         ? packWords(e, Values(length, op.getPad()))
                         : getZeroWords(e, length * getElementBytes(element));
    Values results(access.getShare().elements.size());
    access.forEachRun(length, [&](const GlobalAccess::Run &run) {
      Values words =
          loadGlobal(e, run.address, run.inside, padding, readOnly, policy);
      for (auto [index, value] :
           llvm::zip(run.registers, unpackWords(e, words, element)))
        results[index] = value;
    });
    return results;
  };

  auto [length, guard] = access.chooseRun();
  explain(op, Topic::Copies,
          llvm::formatv("loaded {0} bytes at a time{1}",
                        length * getElementBytes(element),
                        guard.empty() ? "" : " where they are aligned"));
  if (guard.empty())
    return load(length);
  SmallVector<Type> types(access.getShare().elements.size(), element);
  auto branch =
      scf::IfOp::create(e, types, access.test(guard), /*withElseRegion=*/true);
  OpBuilder::InsertionGuard restore(e);
  e.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(e, load(length));
  e.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(e, load(1));
  return branch.getResults();
}

/// Before Hopper no instruction adds a bf16, so this loops on a
/// compare-and-swap. It starts from a guess, since a plain load would race with
/// other blocks.
static void addByExchange(Emitter &e, Value address, Value predicate,
                          Value element) {
  e.when(predicate, [&] {
    Value guess = getZeroWords(e, getElementBytes(element.getType()))[0];
    Type bits = guess.getType();
    auto loop = scf::WhileOp::create(e, bits, guess);
    OpBuilder::InsertionGuard guard(e);
    Value old =
        e.createBlock(&loop.getBefore(), {}, bits, e.getLoc())->getArgument(0);
    Value sum = arith::AddFOp::create(
        e, unpackWords(e, old, element.getType())[0], element);
    Value found =
        emitInlinePtx(e, "atom.global.cas.b16 $0, [$1], $2, $3;", bits,
                      {e.toI64(address), old, packWords(e, sum)[0]})[0];
    scf::ConditionOp::create(e, e.flip(e.eq(found, old), e.i1(true)), found);
    Block *again = e.createBlock(&loop.getAfter(), {}, bits, e.getLoc());
    scf::YieldOp::create(e, again->getArguments());
  });
}

void tiles::lowerGlobalStore(const Site &site, StoreOp op) {
  Emitter &e = site.e;
  GlobalAccess access(site, op, op.getRows());
  ArrayRef<Value> values = site[op.getValue()];
  Value owner = access.getShare().isOwner(e, site.role.thread);
  Value policy = getCachePolicy(e, op.getEvictAttr());
  auto store = [&](int64_t length) {
    access.forEachRun(length, [&](const GlobalAccess::Run &run) {
      Value predicate = e.both(run.inside, owner);
      Values elements = llvm::map_to_vector(
          run.registers, [&](size_t index) { return values[index]; });
      if (!op.getAdd())
        storeGlobal(e, run.address, predicate, packWords(e, elements), policy);
      else if (site.cta.getTarget().hasFullBf16 ||
               !elements[0].getType().isBF16())
        addGlobal(e, run.address, predicate, elements[0], policy);
      else
        addByExchange(e, run.address, predicate, elements[0]);
    });
  };
  if (op.getAdd())
    return store(1);
  auto [length, guard] = access.chooseRun();
  explain(op, Topic::Copies,
          llvm::formatv("stored {0} bytes at a time{1}",
                        length * getElementBytes(op.getValue().getType()),
                        guard.empty() ? "" : " where they are aligned"));
  e.when(
      access.test(guard), [&, length = length] { store(length); },
      [&] { store(1); });
}

Value tiles::lowerScalarLoad(Emitter &e, memref::LoadOp op, bool readOnly) {
  Window window(op.getMemRef());
  window.offsets = getAsOpFoldResult(op.getIndices());
  Values words = loadGlobal(e, WindowEmitter(e, window).getStart(), e.i1(true),
                            getZeroWords(e, window.elementBytes), readOnly,
                            /*policy=*/nullptr);
  if (isStorableElement(op.getType()))
    return unpackWords(e, words, op.getType())[0];
  return e.convert(
      unpackWords(e, words,
                  e.getIntegerType(window.elementBytes * CHAR_BIT))[0],
      op.getType());
}
