//===- EmitLoops.cpp - Elementwise ops and reductions ---------------------===//
//
// A block owns a tile of the kept loops. It makes one pass over the reduced
// loops for each level of reductions, and one more for the stores that cover
// them. If a tile holds those loops whole, a pass is no loop, and values stay
// in registers. Otherwise each pass loads and computes what it needs again.
//
// Where that would leave SMs idle, each of several blocks reduces its own part,
// and a second launch combines the parts. No atomic is involved, so the result
// is the same on every run.
//
//===----------------------------------------------------------------------===//

#include "Emit.h"

#include "Reductions.h"
#include "TileDialect/Graph/Stencils.h"
#include "TileDialect/IR/TileOps.h"
#include "TileShapes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

/// Blocks of a reduction that an SM runs at once.
constexpr int64_t kBlocksPerSm = 8;
/// Fewer trips than this do not pay for a second launch, and a part has at
/// least two.
constexpr int64_t kMinSplitTrips = 8;
constexpr int64_t kMinPartTrips = 2;
/// From this many parts on, the second launch reads them as rows.
constexpr int64_t kMinRowParts = 64;

namespace {
class LoopEmitter {
public:
  LoopEmitter(Host &host, const Nest &given, bool maySplit);
  void emit();

private:
  using Body = function_ref<SmallVector<Value>(TileEmitter &, ValueRange)>;

  void emitTilings(ArrayRef<LoopTiling> tilings);
  void emitTiling();
  TileEmitter enterLaunch(ArrayRef<Expr> outer);
  void emitWhole();
  void emitSplit(const Index &count);
  SmallVector<Value> emitPass(TileEmitter &outer, ValueRange firsts, Body body);
  void emitReductions(TileEmitter &emitter, ArrayRef<Expr> reductions);
  void emitFold(TileEmitter &emitter, Expr fold);

  Host &host;
  ImplicitLocOpBuilder &builder;
  IndexBuilder &math;
  ExprPool &pool;
  FlatNest nest;
  Loops kept, reduced;
  /// The reductions whose terms need none, those that need these, and so on.
  SmallVector<SmallVector<Expr>> levels;
  SmallVector<Store> wideStores, narrowStores;
  bool maySplit;
  /// A kept loop of which the nest has several points written out.
  TileShape strip;

  LoopTiling tiling;
  /// The loop over the parts of the reduced loops, if blocks share those.
  Expr part = nullptr;
};
} // namespace

LoopEmitter::LoopEmitter(Host &host, const Nest &given, bool maySplit)
    : host(host), builder(host.builder), math(host.math), pool(host.pool),
      nest(pool, unrollTaps(pool, given)), kept(nest->getKeptLoops()),
      reduced(nest->getReducedLoops()), maySplit(maySplit) {
  Access largest = nest.getLargestAccess();
  sortByStride(kept, nest->stores.back().access);
  if (!reduced.empty())
    sortByStride(kept, largest);
  // A window is read many times for each element that is stored.
  for (Expr load : given.getLoads())
    if (reduced.empty() && slides(load, kept, given.getReducedLoops()) &&
        load->access.getOffset().isLinear())
      sortByStride(kept, load->access);
  kept = nest.mergeRuns(kept);
  if (kept.empty())
    kept.push_back(pool.forceLoop(1));
  // A fold keeps the order of its loops.
  SmallVector<Expr> reductions = nest->getReductions();
  const Expr *fold = llvm::find_if(
      reductions, [](Expr node) { return node->kind == Kind::Fold; });
  if (fold != reductions.end())
    reduced = (*fold)->bound;
  else
    sortByStride(reduced, largest);
  reduced = nest.mergeRuns(reduced);
  if (std::optional<Strip> found = unrollStrip(pool, nest.get(), kept)) {
    strip = TileShape{{found->start}, {found->length}};
    *llvm::find(kept, found->whole) = found->start;
    nest.set(found->nest);
  }

  DenseMap<Expr, size_t> depths;
  for (Expr node : nest->getNodes()) {
    size_t depth = 0;
    for (Expr child : node->children)
      depth = std::max(depth, depths.lookup(child));
    if (node->isReduction()) {
      levels.resize(std::max(levels.size(), ++depth));
      levels[depth - 1].push_back(node);
    }
    depths[node] = depth;
  }
  for (const Store &store : nest->stores)
    (intersect(store.access.getLoops(), reduced).empty() ? narrowStores
                                                         : wideStores)
        .push_back(store);
  this->maySplit &= levels.size() == 1 && wideStores.empty();
}

//===----------------------------------------------------------------------===//
// Within a launch
//===----------------------------------------------------------------------===//

/// Runs `body` on each tile of the reduced loops that is this block's.
SmallVector<Value> LoopEmitter::emitPass(TileEmitter &outer, ValueRange firsts,
                                         Body body) {
  if (tiling.isResident && tiling.reloads) {
    TileEmitter forgetful = outer;
    return body(forgetful, firsts);
  }
  if (tiling.isResident)
    return body(outer, firsts);
  Sweep sweep(host, tiling.spread.extend(reduced));
  OpFoldResult start = math.get(0), step = math.get(sweep.getStep());
  if (part) {
    start = math.multiply(outer.getOffsets().at(part), step);
    step = math.multiply(host.getExtent(part), step);
  }
  SmallVector<Value> range = llvm::map_to_vector(
      ArrayRef{start, sweep.getBound(), step},
      [&](OpFoldResult bound) { return math.materialize(bound); });
  auto loop =
      scf::ForOp::create(builder, range[0], range[1], range[2], firsts,
                         [](OpBuilder &, Location, Value, ValueRange) {});
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(loop.getBody());
  Offsets offsets;
  sweep.locate(loop.getInductionVar(), offsets);
  TileEmitter inner = outer.enter(tiling.spread, offsets);
  scf::YieldOp::create(builder, body(inner, loop.getRegionIterArgs()));
  return loop.getResults();
}

void LoopEmitter::emitReductions(TileEmitter &emitter,
                                 ArrayRef<Expr> reductions) {
  TileEmitter wide =
      tiling.isResident ? emitter : emitter.enter(tiling.spread, Offsets());
  Loops all = wide.getShape().loops;
  auto getIdentity = [](Expr node) {
    return getNeutral(*node->name, node->type);
  };
  SmallVector<Value> firsts;
  if (!tiling.isResident)
    for (Expr node : reductions)
      firsts.push_back(wide.splat(getIdentity(node), all));
  SmallVector<Value> tiles =
      emitPass(emitter, firsts, [&](TileEmitter &inner, ValueRange carried) {
        SmallVector<Value> nexts;
        for (auto [index, node] : llvm::enumerate(reductions)) {
          Value term =
              inner.get(pool.select(inner.isInside(reduced), node->operands[0],
                                    pool.getConstant(getIdentity(node))),
                        all);
          nexts.push_back(carried.empty()
                              ? term
                              : combine(builder, node, carried[index], term));
        }
        return nexts;
      });
  for (auto [node, tile] : llvm::zip_equal(reductions, tiles)) {
    Value total = reduceTile(builder, node, tile, tiling.spread.loops.size());
    // A sum starts from +0, which shows if every term is -0.
    if (tiling.isResident && node->hasName<arith::AddFOp>())
      total = combine(builder, node, total,
                      emitter.splat(getIdentity(node), tiling.kept.loops));
    emitter.bind(node, {total, tiling.kept.loops});
  }
}

void LoopEmitter::emitFold(TileEmitter &emitter, Expr fold) {
  Loops loops = tiling.kept.loops;
  size_t count = fold->operands.size() / 2;
  auto getAll = [&](TileEmitter &from, ArrayRef<Expr> nodes) {
    return llvm::to_vector_of<Value>(llvm::map_range(
        nodes, [&](Expr node) { return from.get(node, loops); }));
  };
  ArrayRef<Expr> operands = fold->operands;
  SmallVector<Value> results =
      emitPass(emitter, getAll(emitter, operands.take_front(count)),
               [&](TileEmitter &inner, ValueRange carried) {
                 for (auto [number, value] : llvm::enumerate(carried))
                   inner.bind(pool.getCarried(fold->bound,
                                              operands[number]->type, number),
                              {value, loops});
                 return getAll(inner, operands.take_back(count));
               });
  for (auto [number, value] : llvm::enumerate(results))
    emitter.bind(pool.fold(fold->bound, operands, number), {value, loops});
}

//===----------------------------------------------------------------------===//
// Launches
//===----------------------------------------------------------------------===//

TileEmitter LoopEmitter::enterLaunch(ArrayRef<Expr> outer) {
  TileShape steps = (tiling.kept + strip).extend(kept);
  // Neighbouring blocks touch neighbouring memory.
  TileShape inner = steps.filter(kept.back());
  Offsets offsets = tiles::enterLaunch(
      host,
      {getUnitShape(outer), steps.filter(ArrayRef(kept).drop_back()), inner});
  if (tiling.threads)
    cast<LaunchOp>(host.getLaunch()).setThreads(tiling.threads);
  if (!tiling.isResident)
    return {host, tiling.kept, offsets};
  for (Expr loop : reduced)
    offsets[loop] = math.get(0);
  return {host, tiling.kept + tiling.spread, offsets};
}

void LoopEmitter::emitWhole() {
  OpBuilder::InsertionGuard guard(builder);
  TileEmitter emitter = enterLaunch({});
  for (ArrayRef<Expr> level : levels) {
    SmallVector<Expr> reductions, folds;
    for (Expr node : level) {
      if (node->kind == Kind::Reduce)
        reductions.push_back(node);
      else if (llvm::none_of(folds, [&](Expr done) {
                 return done->operands == node->operands;
               }))
        folds.push_back(node);
    }
    if (!reductions.empty())
      emitReductions(emitter, reductions);
    for (Expr fold : folds)
      emitFold(emitter, fold);
  }
  if (!wideStores.empty())
    emitPass(emitter, {}, [&](TileEmitter &inner, ValueRange) {
      inner.store(wideStores);
      return SmallVector<Value>();
    });
  emitter.store(narrowStores);
}

void LoopEmitter::emitSplit(const Index &count) {
  part = pool.forceLoop(count);
  Loops loops = intersect(kept, nest->getKeptLoops());
  loops.insert(count.getConstant().value_or(0) < kMinRowParts ? loops.begin()
                                                              : loops.end(),
               part);
  SmallVector<Store> parts;
  Rewriter rewriter(pool);
  for (Expr node : levels.front()) {
    Access access = host.graph.addTemporaryOver(node->type, loops);
    host.allocate(access.buffer);
    parts.push_back({access, node});
    rewriter.map(node, pool.reduce(*node->name, part, pool.load(access)));
  }
  {
    OpBuilder::InsertionGuard guard(builder);
    TileEmitter emitter = enterLaunch(part);
    emitReductions(emitter, levels.front());
    emitter.store(parts);
  }
  part = nullptr;
  LoopEmitter(host, rewriter.rewrite(nest.get()), /*maySplit=*/false).emit();
  for (const Store &store : parts)
    host.release(store.access.buffer);
}

void LoopEmitter::emitTiling() {
  if (!maySplit || tiling.isResident || tiling.maxPoints ||
      tiling.spread.loops.empty())
    return emitWhole();
  OpFoldResult blocks = math.create<arith::MaxSIOp>(
      Sweep(host, tiling.kept.extend(kept)).getTileCount(), math.get(1));
  OpFoldResult trips =
      Sweep(host, tiling.spread.extend(reduced)).getTileCount();
  OpFoldResult count = math.create<arith::MinUIOp>(
      math.create<arith::DivUIOp>(
          math.get(kBlocksPerSm * host.graph.options.target.sms), blocks),
      math.create<arith::DivUIOp>(trips, math.get(kMinPartTrips)));
  Value isLong =
      math.compare(arith::CmpIPredicate::uge, trips, math.get(kMinSplitTrips));
  Value hasParts = math.compare(arith::CmpIPredicate::ugt, count, math.get(1));
  host.builder.when(
      builder.createOrFold<arith::AndIOp>(isLong, hasParts),
      [&] { emitSplit(host.getSize(count)); }, [&] { emitWhole(); });
}

void LoopEmitter::emitTilings(ArrayRef<LoopTiling> tilings) {
  auto emitFirst = [&] {
    tiling = tilings.front();
    emitTiling();
  };
  if (tilings.size() == 1)
    return emitFirst();
  host.builder.when(math.compare(arith::CmpIPredicate::ule,
                                 host.get(countPoints(reduced)),
                                 math.get(tilings.front().maxPoints)),
                    emitFirst, [&] { emitTilings(tilings.drop_front()); });
}

void LoopEmitter::emit() {
  emitTilings(chooseLoopTilings(nest, subtract(kept, strip.loops), reduced,
                                host.graph.options.target.sms));
}

void tiles::emitLoops(Host &host, const Nest &nest) {
  LoopEmitter(host, nest, /*maySplit=*/true).emit();
}
