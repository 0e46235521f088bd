//===- EmitGemm.cpp - Contractions and convolutions on tensor cores -------===//
//
// Each of M, N and K is a list of loops. A tile spans the last two loops of M
// and of N, and the last loop of K; one flat pipeline visits all of K.
//
//===----------------------------------------------------------------------===//

#include "Emit.h"

#include "TileDialect/IR/TileOps.h"
#include "TileDialect/Layout/Hardware.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tiles;

namespace {
/// A, with the loops of M, or B, with those of N.
struct Operand {
  Access access;
  Loops loops;
  const Im2col *im2col = nullptr;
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

class GemmEmitter {
public:
  GemmEmitter(ImplicitLocOpBuilder &builder, const Group &group,
              const Contraction &contraction, const GemmOptions &options);

  GemmProblem describe() const;
  void emit(const GemmTiling &tiling);
  /// Emits them all, and host code that picks the one that `model` expects to
  /// be the fastest.
  void emitChoice(ArrayRef<GemmTiling> tilings, const GemmCostModel &model);

private:
  void arrangeDepth(ArrayRef<Access> accesses);
  int64_t getProduct(ArrayRef<unsigned> loops) const;
  GemmAxis getAxis(const Operand &operand) const;
  int64_t getPitch(const Operand &operand) const;
  bool readsResults() const;
  Side getSide(const Operand &operand, int64_t size) const;
  TileShape getDepthSteps(int64_t depth) const;
  OpFoldResult emitCost(const GemmTiling &tiling, GemmRates rates);

  Value allocate(const Side &side, int64_t depth);
  void emitCopy(const Side &side, Value tile, int64_t depth,
                const Offsets &offsets);
  /// Creates the launch that multiplies. `emitEnd` gets each tile's sum.
  void emitProducts(const GemmTiling &tiling, std::optional<unsigned> split,
                    function_ref<void(TileEmitter &, Value)> emitEnd);
  void emitEpilogue(TileEmitter &emitter, Value sum);
  void emitSplit(const GemmTiling &tiling);
  Value add(Value left, Value right);

  ImplicitLocOpBuilder &builder;
  const Group &group;
  const GemmOptions &options;
  IndexBuilder math;
  LoopNest nest;
  Operand a, b;
  Loops batch, k;
  Type operandType, sumType;
  /// The output that decides the order of the loops.
  Access result;
};
} // namespace

//===----------------------------------------------------------------------===//
// Arranging the loops
//===----------------------------------------------------------------------===//

GemmEmitter::GemmEmitter(ImplicitLocOpBuilder &builder, const Group &group,
                         const Contraction &contraction,
                         const GemmOptions &options)
    : builder(builder), group(group), options(options), math(builder),
      nest(builder, group.root), a{contraction.a, contraction.m},
      b{contraction.b, contraction.n}, batch(contraction.batch),
      k(contraction.k), operandType(a.access.getType().getElementType()),
      sumType(contraction.sumType),
      result(group.results.empty() ? group.root.getOutput()
                                   : group.results.back()) {
  SmallVector<Access> accesses = group.getAccesses();
  auto arrange = [&](Loops &loops) {
    sortByStride(loops, result);
    if (!group.usesLoopIndices())
      loops = nest.mergeRuns(loops, accesses);
  };
  arrange(batch);
  arrange(b.loops);
  if (contraction.im2col) {
    a.im2col = &*contraction.im2col;
    a.loops = {nest.merge(a.im2col->pixels)};
    k = a.im2col->taps;
  } else {
    arrange(a.loops);
    arrangeDepth(accesses);
  }
  for (Operand *operand : {&a, &b})
    operand->isDense =
        !operand->im2col && getStaticStride(operand->access, k.back()) != 1 &&
        getStaticStride(operand->access, operand->loops.back()) == 1;
}

void GemmEmitter::arrangeDepth(ArrayRef<Access> accesses) {
  sortByStride(k, a.access);
  k = nest.mergeRuns(k, accesses);
  // Trips go along the loop that fills the most of a wgmma, and among those
  // that fill it, along the one that is dense in the most operands.
  int64_t enough = kWgmmaDepthBytes / getElementBytes(operandType);
  auto getMerit = [&](unsigned loop) {
    return std::pair(
        std::min(nest.getStaticExtent(loop).value_or(enough), enough),
        (getStaticStride(a.access, loop) == 1) +
            (getStaticStride(b.access, loop) == 1));
  };
  unsigned best = k.back();
  for (unsigned loop : k)
    if (getMerit(loop) > getMerit(best))
      best = loop;
  llvm::erase(k, best);
  k.push_back(best);
}

int64_t GemmEmitter::getProduct(ArrayRef<unsigned> loops) const {
  int64_t product = 1;
  for (unsigned loop : loops) {
    std::optional<int64_t> extent = nest.getStaticExtent(loop);
    if (!extent)
      return GemmAxis::kUnknown;
    product = llvm::SaturatingMultiply<uint32_t>(
        product, std::clamp<int64_t>(*extent, 1, UINT32_MAX));
  }
  return product;
}

GemmAxis GemmEmitter::getAxis(const Operand &operand) const {
  ArrayRef<unsigned> loops = operand.loops;
  return {getProduct(loops.back()), getProduct(loops.drop_back().take_back())};
}

GemmProblem GemmEmitter::describe() const {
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
  problem.resultBytes = getElementBytes(result.getType());
  problem.usesWgmma = problem.operandBytes <= 2 || options.tf32;
  problem.isInteger = operandType.isInteger();
  problem.needsPartialSums = problem.operandBytes == 1 && !problem.isInteger &&
                             !options.fastAccumulate;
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

int64_t GemmEmitter::getPitch(const Operand &operand) const {
  std::optional<int64_t> stride = getStaticStride(
      operand.access, operand.isDense ? k.back() : operand.loops.back());
  return stride ? std::abs(*stride) * getElementBytes(operandType)
                : GemmAxis::kUnknown;
}

bool GemmEmitter::readsResults() const {
  SmallVector<Access> written;
  for (const Member &member : group.getMembers()) {
    for (const Access &read : member.getReads())
      if (llvm::is_contained(group.results, read) &&
          !llvm::is_contained(written, read))
        return true;
    written.append(member.getOutputs());
  }
  return false;
}

Side GemmEmitter::getSide(const Operand &operand, int64_t size) const {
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

TileShape GemmEmitter::getDepthSteps(int64_t depth) const {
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
      builder,
      SharedType::get(shape, side.operand->access.getType().getElementType()));
}

void GemmEmitter::emitCopy(const Side &side, Value tile, int64_t depth,
                           const Offsets &offsets) {
  const Operand &operand = *side.operand;
  if (const Im2col *im2col = operand.im2col) {
    SmallVector<OpFoldResult> starts = {offsets.at(operand.loops[0])};
    for (unsigned loop : k)
      starts.push_back(offsets.at(loop));
    CopyOp::create(builder, im2col->image, tile, starts)
        .setIm2colAttr(im2col->geometry);
    return;
  }
  TileShape along = {{k.back()}, {depth}};
  TileShape shape = operand.isDense ? along + side.shape : side.shape + along;
  if (side.shape.loops.size() > 1)
    tile = ReshapeOp::create(
        builder, cast<ShapedType>(tile.getType()).clone(shape.sizes), tile);
  NestWindow window = nest.getWindow(operand.access, shape.loops, offsets);
  CopyOp::create(builder, window.view, tile, window.offsets);
}

void GemmEmitter::emitProducts(
    const GemmTiling &tiling, std::optional<unsigned> split,
    function_ref<void(TileEmitter &, Value)> emitEnd) {
  OpBuilder::InsertionGuard guard(builder);
  Side rows = getSide(a, tiling.m), columns = getSide(b, tiling.n);
  if (tiling.isSwapped())
    std::swap(rows, columns);
  Sweep depth(builder, nest, getDepthSteps(tiling.k));
  OpFoldResult step = math.get(depth.getStep());
  OpFoldResult share =
      math.multiply(math.divideUp(depth.getTileCount(), tiling.splits), step);
  Loops outer = batch;
  if (split)
    outer.push_back(*split);
  Offsets offsets = enterLaunch(
      builder, nest, {getUnitShape(outer), rows.steps, columns.steps});

  auto launch = cast<LaunchOp>(builder.getInsertionBlock()->getParentOp());
  SmallVector<int64_t> cluster(launch.getRank() - 2, 1);
  cluster.append({tiling.cluster.m, tiling.cluster.n});
  if (tiling.isSwapped())
    std::swap(cluster.back(), cluster.end()[-2]);
  launch.setClusterAttr(builder.getI64ArrayAttr(cluster));

  OpFoldResult start = math.get(0), end = depth.getBound();
  if (split) {
    start = math.multiply(offsets.at(*split), share);
    end = math.create<arith::MinSIOp>(math.add(start, share), end);
  }
  Value left = allocate(rows, tiling.k), right = allocate(columns, tiling.k);
  auto type = RankedTensorType::get({rows.size, columns.size}, sumType);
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
  gemm.setTf32(options.tf32);
  gemm.setFastAccumulate(options.fastAccumulate);
  YieldOp::create(builder, gemm.getResult());

  builder.setInsertionPointAfter(pipeline);
  TileShape shape = rows.shape + columns.shape;
  TileEmitter emitter(builder, nest, shape, offsets);
  Value sum = pipeline.getResult(0);
  if (shape.loops.size() > 2)
    sum = ReshapeOp::create(builder, emitter.getType(sumType), sum);
  emitEnd(emitter, sum);
}

Value GemmEmitter::add(Value left, Value right) {
  if (sumType.isInteger())
    return arith::AddIOp::create(builder, left, right);
  return arith::AddFOp::create(builder, left, right);
}

void GemmEmitter::emitEpilogue(TileEmitter &emitter, Value sum) {
  Access output = group.root.getOutput();
  Type outputType = emitter.getType(output.getType().getElementType());
  bool isNarrow = outputType != sum.getType();
  if (!group.initializer || !group.initializer->writesZero()) {
    if (group.initializer)
      emitter.run(*group.initializer);
    Value first = emitter.read(output);
    if (isNarrow)
      first = arith::ExtFOp::create(builder, sum.getType(), first);
    sum = add(first, sum);
  }
  if (isNarrow)
    sum = arith::TruncFOp::create(builder, outputType, sum);
  emitter.write(output, sum);
  emitter.finish(group);
}

/// Each block stores its part of the sum. Adding the parts in a second launch,
/// and not atomically, gives the same bits on every run.
void GemmEmitter::emitSplit(const GemmTiling &tiling) {
  unsigned split = nest.addLoop(tiling.splits);
  Loops parallel =
      llvm::to_vector(llvm::concat<unsigned>(batch, a.loops, b.loops));
  sortByStride(parallel, result);
  Access parts;
  SmallVector<OpFoldResult> sizes;
  for (unsigned loop :
       llvm::concat<const unsigned>(ArrayRef(split), parallel)) {
    sizes.push_back(nest.getExtent(loop));
    parts.indices.push_back(builder.getAffineDimExpr(loop));
  }
  parts.memory = memref::AllocOp::create(builder, sizes, sumType);
  emitProducts(tiling, split, [&](TileEmitter &emitter, Value sum) {
    emitter.store(parts, sum);
  });
  emitElementwise(builder, nest, parallel, group.getAccesses(),
                  [&](TileEmitter &emitter) {
                    Value sum;
                    for (int64_t index = 0; index < tiling.splits; ++index) {
                      emitter.moveTo(split, index);
                      Value part = emitter.load(parts);
                      sum = sum ? add(sum, part) : part;
                    }
                    emitEpilogue(emitter, sum);
                  });
  memref::DeallocOp::create(builder, parts.memory);
}

void GemmEmitter::emit(const GemmTiling &tiling) {
  if (tiling.splits > 1)
    return emitSplit(tiling);
  emitProducts(tiling, std::nullopt, [&](TileEmitter &emitter, Value sum) {
    emitEpilogue(emitter, sum);
  });
}

//===----------------------------------------------------------------------===//
// Choosing at the call
//===----------------------------------------------------------------------===//

OpFoldResult GemmEmitter::emitCost(const GemmTiling &tiling, GemmRates rates) {
  auto count = [&](const TileShape &steps) {
    return Sweep(builder, nest, steps).getTileCount();
  };
  auto round = [&](double time) { return math.get(std::llround(time)); };
  OpFoldResult tiles = count(getUnitShape(batch) + getSide(a, tiling.m).steps +
                             getSide(b, tiling.n).steps);
  OpFoldResult waves =
      math.divideUp(math.multiply(tiles, math.get(tiling.splits)), options.sms);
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

GemmProblem tiles::describeGemm(ImplicitLocOpBuilder &builder,
                                const Group &group,
                                const Contraction &contraction,
                                const GemmOptions &options) {
  return GemmEmitter(builder, group, contraction, options).describe();
}

std::vector<GemmTiling> tiles::emitGemm(ImplicitLocOpBuilder &builder,
                                        const Group &group,
                                        const Contraction &contraction,
                                        const GemmOptions &options) {
  GemmEmitter emitter(builder, group, contraction, options);
  GemmProblem problem = emitter.describe();
  std::vector<GemmTiling> tilings =
      chooseTilings(problem, options.sms, options.demands);
  emitter.emitChoice(tilings, GemmCostModel(problem, options.sms));
  return tilings;
}
