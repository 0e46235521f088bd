//===- EmitGemm.cpp - Contractions and convolutions on tensor cores -------===//
//
// Each of M, N and K is a list of loops. A tile spans the last two loops of M
// and of N, and the last loop of K; one flat pipeline visits all of K.
//
//===----------------------------------------------------------------------===//

#include "Emit.h"

#include "TileDialect/Graph/Contraction.h"
#include "TileDialect/Graph/FlatNest.h"
#include "TileDialect/IR/Hints.h"
#include "TileDialect/IR/TileOps.h"
#include "TileDialect/Layout/Hardware.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

namespace {
/// A, with the loops of M, or B, with those of N.
struct Operand {
  Access access;
  Loops loops;
  Im2colAttr im2col = nullptr;
  /// Whether it is dense along its own loops, and not along K.
  bool isDense = false;
};

/// One operand's part of a tiling.
struct Side {
  const Operand *operand;
  int64_t size;
  /// Along all of the operand's loops, and along those that the tile spans.
  TileShape steps, shape;
};

/// A nest's loops, merged and ordered for a gemm.
class GemmLoops {
public:
  GemmLoops(ExprPool &pool, const Nest &given);
  GemmProblem describe() const;

protected:
  Side getSide(const Operand &operand, int64_t size) const;
  TileShape getDepthSteps(int64_t depth) const;

  Nest nest;
  Expr sum;
  Operand a, b;
  Loops batch, k;
  Type operandType;
  bool tf32, fastAccumulate;

private:
  void chooseDepth();
  GemmAxis getAxis(const Operand &operand) const;
  int64_t getPitch(const Operand &operand) const;
  bool readsResults() const;
};

class GemmEmitter : public GemmLoops {
public:
  GemmEmitter(Host &host, const Nest &given)
      : GemmLoops(host.pool, given), host(host), builder(host.builder),
        math(host.math) {}

  void emit(const GemmTiling &tiling);
  /// Emits them all, and host code that picks the one that `model` expects to
  /// be the fastest.
  void emitChoice(ArrayRef<GemmTiling> tilings, const GemmCostModel &model);

private:
  OpFoldResult emitCost(const GemmTiling &tiling, GemmRates rates);
  Value allocate(const Side &side, int64_t depth);
  void emitCopy(const Side &side, Value tile, int64_t depth,
                const Offsets &offsets);
  /// Creates the launch that multiplies, and then does `stores`. `split` is the
  /// loop over the parts of K, or null.
  void emitProducts(const GemmTiling &tiling, Expr split,
                    ArrayRef<Store> stores);
  void emitSplit(const GemmTiling &tiling);

  Host &host;
  ImplicitLocOpBuilder &builder;
  IndexBuilder &math;
};
} // namespace

//===----------------------------------------------------------------------===//
// Arranging the loops
//===----------------------------------------------------------------------===//

GemmLoops::GemmLoops(ExprPool &pool, const Nest &given) {
  Product product = *matchProduct(given);
  Expr left = skipWidening(product.a);
  operandType = left->type;
  // Both are permissions, which other types have no use for.
  tf32 = given.source->hasAttr(kTf32Hint) && operandType.isF32();
  fastAccumulate =
      given.source->hasAttr(kFastAccumulateHint) && operandType.isFloat(8);

  // The copy of an image takes its pixels as one loop, whatever its strides.
  Rewriter rewriter(pool);
  std::optional<Im2col> im2col = matchIm2col(left, product.m, product.k);
  if (im2col)
    rewriter.map(left, pool.getOpaque({}, operandType));
  FlatNest flat(pool, rewriter.rewrite(given));
  auto arrange = [&](Loops loops, const Access &order) {
    sortByStride(loops, order);
    return flat.mergeRuns(loops);
  };
  const Access &result = given.stores.back().access;
  batch = arrange(product.batch, result);
  b.loops = arrange(product.n, result);
  a.loops =
      im2col ? flat.mergeRuns(im2col->pixels) : arrange(product.m, result);
  assert((!im2col || a.loops.size() == 1) && "pixels must be one loop");
  k = im2col ? im2col->taps : arrange(product.k, left->access);
  for (Expr &loop : k)
    loop = loop ? loop : pool.forceLoop(1);

  nest = flat.get();
  sum = nest.getReductions().front();
  ArrayRef<Expr> factors = sum->operands[0]->operands;
  a.access = im2col ? left->access : skipWidening(factors[0])->access;
  b.access = skipWidening(factors[1])->access;
  if (im2col)
    a.im2col = im2col->geometry;
  else
    chooseDepth();
  for (Operand *operand : {&a, &b}) {
    if (operand->loops.empty())
      operand->loops = {pool.forceLoop(1)};
    operand->isDense = !operand->im2col &&
                       !isDense(operand->access, k.back()) &&
                       isDense(operand->access, operand->loops.back());
  }
}

/// Trips go along the loop that fills the most of a wgmma, and among those that
/// fill it, along the one that is dense in the most operands.
void GemmLoops::chooseDepth() {
  int64_t enough = kWgmmaDepthBytes / getElementBytes(operandType);
  auto getMerit = [&](Expr loop) {
    return std::pair(
        std::min(loop->getExtent().getConstant().value_or(enough), enough),
        isDense(a.access, loop) + isDense(b.access, loop));
  };
  Expr best = k.back();
  for (Expr loop : k)
    if (getMerit(loop) > getMerit(best))
      best = loop;
  llvm::erase(k, best);
  k.push_back(best);
}

static int64_t getProduct(ArrayRef<Expr> loops) {
  int64_t product = 1;
  for (Expr loop : loops) {
    std::optional<int64_t> extent = loop->getExtent().getConstant();
    if (!extent)
      return GemmAxis::kUnknown;
    product = llvm::SaturatingMultiply<uint32_t>(
        product, std::clamp<int64_t>(*extent, 1, UINT32_MAX));
  }
  return product;
}

GemmAxis GemmLoops::getAxis(const Operand &operand) const {
  ArrayRef<Expr> loops = operand.loops;
  return {getProduct(loops.back()), getProduct(loops.drop_back().take_back())};
}

GemmProblem GemmLoops::describe() const {
  GemmProblem problem;
  problem.m = getAxis(a);
  problem.n = getAxis(b);
  problem.k = {getProduct(k.back()), getProduct(ArrayRef(k).drop_back())};
  Loops others = batch;
  for (const Operand *operand : {&a, &b})
    if (operand->loops.size() > 2)
      llvm::append_range(others, ArrayRef(operand->loops).drop_back(2));
  problem.batches = getProduct(others);

  problem.operandBytes = getElementBytes(operandType);
  problem.resultBytes = getElementBytes(nest.stores.back().value->type);
  problem.usesWgmma = problem.operandBytes <= 2 || tf32;
  problem.isInteger = operandType.isInteger();
  problem.needsPartialSums =
      problem.operandBytes == 1 && !problem.isInteger && !fastAccumulate;
  problem.isMMajor = a.isDense;
  problem.isNMajor = b.isDense;
  if (a.im2col)
    problem.overlap = problem.k.outer;
  problem.pitchOfA = getPitch(a);
  problem.pitchOfB = getPitch(b);
  // Multicast needs TMA, and a spare block would read what its neighbour
  // writes.
  auto suitsTma = [](int64_t pitch) {
    return pitch == GemmAxis::kUnknown || pitch % kVectorBytes == 0;
  };
  problem.mayCluster = suitsTma(problem.pitchOfA) &&
                       suitsTma(problem.pitchOfB) && !readsResults();
  return problem;
}

int64_t GemmLoops::getPitch(const Operand &operand) const {
  Expr loop = operand.isDense ? k.back() : operand.loops.back();
  std::optional<int64_t> stride =
      (operand.im2col ? operand.access.buffer->strides.end()[-2] *
                            operand.im2col.getStrides().back()
                      : operand.access.getOffset().getCoefficient(loop))
          .getConstant();
  return stride ? std::abs(*stride) * getElementBytes(operandType)
                : GemmAxis::kUnknown;
}

bool GemmLoops::readsResults() const {
  return llvm::any_of(nest.getLoads(), [&](Expr load) {
    return llvm::any_of(nest.stores, [&](const Store &store) {
      return store.access.buffer->aliasClass == load->access.buffer->aliasClass;
    });
  });
}

Side GemmLoops::getSide(const Operand &operand, int64_t size) const {
  Side side = {&operand, size, getUnitShape(operand.loops), {}};
  int64_t innerSize = getAxis(operand).getInnerSize(size);
  side.steps.sizes.back() = innerSize;
  side.shape = {{operand.loops.back()}, {innerSize}};
  if (innerSize < size) {
    side.steps.sizes.end()[-2] = size / innerSize;
    side.shape =
        TileShape{{operand.loops.end()[-2]}, {size / innerSize}} + side.shape;
  }
  return side;
}

TileShape GemmLoops::getDepthSteps(int64_t depth) const {
  TileShape steps = getUnitShape(k);
  steps.sizes.back() = depth;
  return steps;
}

//===----------------------------------------------------------------------===//
// One tiling
//===----------------------------------------------------------------------===//

Value GemmEmitter::allocate(const Side &side, int64_t depth) {
  SmallVector<int64_t> shape = {side.size, depth};
  if (side.operand->isDense)
    std::swap(shape[0], shape[1]);
  return AllocOp::create(
      builder, SharedType::get(shape, side.operand->access.buffer->element));
}

void GemmEmitter::emitCopy(const Side &side, Value tile, int64_t depth,
                           const Offsets &offsets) {
  const Operand &operand = *side.operand;
  if (operand.im2col) {
    SmallVector<OpFoldResult> starts = {offsets.at(operand.loops[0])};
    for (Expr loop : k)
      starts.push_back(offsets.at(loop));
    CopyOp::create(builder, host.getMemory(operand.access.buffer), tile, starts)
        .setIm2colAttr(operand.im2col);
    return;
  }
  TileShape along = {{k.back()}, {depth}};
  TileShape shape = operand.isDense ? along + side.shape : side.shape + along;
  if (side.shape.loops.size() > 1)
    tile = ReshapeOp::create(
        builder, cast<ShapedType>(tile.getType()).clone(shape.sizes), tile);
  NestWindow window = getWindow(host, operand.access, shape.loops, offsets);
  CopyOp::create(builder, window.view, tile, window.offsets);
}

void GemmEmitter::emitProducts(const GemmTiling &tiling, Expr split,
                               ArrayRef<Store> stores) {
  OpBuilder::InsertionGuard guard(builder);
  Side rows = getSide(a, tiling.m), columns = getSide(b, tiling.n);
  if (tiling.isSwapped())
    std::swap(rows, columns);
  Sweep depth(host, getDepthSteps(tiling.k));
  OpFoldResult step = math.get(depth.getStep());
  OpFoldResult share =
      math.multiply(math.divideUp(depth.getTileCount(), tiling.splits), step);
  Loops outer = batch;
  if (split)
    outer.push_back(split);
  Offsets offsets =
      enterLaunch(host, {getUnitShape(outer), rows.steps, columns.steps});

  auto launch = cast<LaunchOp>(host.getLaunch());
  SmallVector<int64_t> cluster(launch.getRank() - 2, 1);
  cluster.append({tiling.cluster.m, tiling.cluster.n});
  if (tiling.isSwapped())
    std::swap(cluster.back(), cluster.end()[-2]);
  launch.setClusterAttr(builder.getI64ArrayAttr(cluster));

  OpFoldResult start = math.get(0), end = depth.getBound();
  if (split) {
    start = math.multiply(offsets.at(split), share);
    end = math.create<arith::MinSIOp>(math.add(start, share), end);
  }
  Value left = allocate(rows, tiling.k), right = allocate(columns, tiling.k);
  auto type = RankedTensorType::get({rows.size, columns.size}, sum->type);
  Value zero = arith::ConstantOp::create(builder, builder.getZeroAttr(type));
  auto pipeline = PipelineOp::create(builder, start, end, step, zero);
  builder.setInsertionPointToStart(pipeline.getBody());
  Offsets inner = offsets;
  depth.locate(pipeline.getInductionVar(), inner);
  emitCopy(rows, left, tiling.k, inner);
  emitCopy(columns, right, tiling.k, inner);
  auto gemm =
      GemmOp::create(builder, left, right, pipeline.getRegionIterArgs()[0],
                     rows.operand->isDense, !columns.operand->isDense);
  gemm.setTf32(tf32);
  gemm.setFastAccumulate(fastAccumulate);
  YieldOp::create(builder, gemm.getResult());

  builder.setInsertionPointAfter(pipeline);
  TileShape shape = rows.shape + columns.shape;
  TileEmitter emitter(host, shape, offsets);
  Value total = pipeline.getResult(0);
  if (shape.loops.size() > 2)
    total = ReshapeOp::create(builder, emitter.getType(sum->type, shape.loops),
                              total);
  emitter.bind(sum, {total, shape.loops});
  emitter.store(stores);
}

/// Each block stores its part of the sum. Adding the parts in a second launch,
/// and not atomically, gives the same bits on every run.
void GemmEmitter::emitSplit(const GemmTiling &tiling) {
  ExprPool &pool = host.pool;
  Loops loops = nest.getKeptLoops();
  sortByStride(loops, nest.stores.back().access);
  Expr split = pool.forceLoop(tiling.splits);
  loops.insert(loops.begin(), split);
  Access parts = host.graph.addTemporaryOver(sum->type, loops);
  host.allocate(parts.buffer);
  emitProducts(tiling, split, Store{parts, sum});

  Expr total = nullptr;
  for (int64_t index = 0; index < tiling.splits; ++index) {
    parts.indices.front() = index;
    Expr part = pool.load(parts);
    total =
        total ? pool.apply(*sum->name, sum->type, 0, {total, part}, {}) : part;
  }
  Rewriter rewriter(pool);
  rewriter.map(sum, total);
  emitLoops(host, rewriter.rewrite(nest));
  host.release(parts.buffer);
}

void GemmEmitter::emit(const GemmTiling &tiling) {
  if (tiling.splits > 1)
    return emitSplit(tiling);
  emitProducts(tiling, nullptr, nest.stores);
}

//===----------------------------------------------------------------------===//
// Choosing at the call
//===----------------------------------------------------------------------===//

OpFoldResult GemmEmitter::emitCost(const GemmTiling &tiling, GemmRates rates) {
  auto count = [&](const TileShape &steps) {
    return Sweep(host, steps).getTileCount();
  };
  auto round = [&](double time) { return math.get(std::llround(time)); };
  OpFoldResult tiles = count(getUnitShape(batch) + getSide(a, tiling.m).steps +
                             getSide(b, tiling.n).steps);
  OpFoldResult waves =
      math.divideUp(math.multiply(tiles, math.get(tiling.splits)),
                    host.graph.options.target.sms);
  OpFoldResult trips =
      math.divideUp(count(getDepthSteps(tiling.k)), tiling.splits);
  OpFoldResult loop = math.multiply(trips, round(rates.trip));
  OpFoldResult tile = math.add(loop, round(rates.tile));
  return math.add(math.multiply(waves, tile), round(rates.launch));
}

void GemmEmitter::emitChoice(ArrayRef<GemmTiling> tilings,
                             const GemmCostModel &model) {
  OpBuilder::InsertionGuard guard(builder);
  SmallVector<OpFoldResult> costs;
  for (const GemmTiling &tiling : tilings)
    costs.push_back(emitCost(tiling, model.getRates(tiling)));
  OpFoldResult least = costs.front();
  for (OpFoldResult cost : llvm::drop_begin(costs))
    least = math.create<arith::MinUIOp>(least, cost);
  for (auto [tiling, cost] : llvm::zip(tilings.drop_back(), costs)) {
    Value own = math.materialize(cost);
    Value isBest = arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, own,
                                         math.materialize(least));
    auto branch = scf::IfOp::create(builder, isBest, /*withElseRegion=*/true);
    builder.setInsertionPointToStart(branch.thenBlock());
    emit(tiling);
    builder.setInsertionPointToStart(branch.elseBlock());
  }
  emit(tilings.back());
}

GemmProblem tiles::describeGemm(Graph &graph, const Nest &nest) {
  return GemmLoops(graph.pool, nest).describe();
}

std::vector<GemmTiling> tiles::emitGemm(Host &host, const Nest &nest,
                                        const GemmDemands &demands) {
  const GpuTarget &target = host.graph.options.target;
  GemmEmitter emitter(host, nest);
  GemmProblem problem = emitter.describe();
  std::vector<GemmTiling> tilings = chooseTilings(problem, target, demands);
  emitter.emitChoice(tilings, GemmCostModel(problem, target));
  return tilings;
}
