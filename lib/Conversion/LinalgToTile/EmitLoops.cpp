//===- EmitLoops.cpp - Elementwise ops and reductions ---------------------===//
//
// A reduction with a known combiner keeps partial results across a tile of its
// innermost loop, and ends in a `tile.reduce`. Any other body runs in the order
// of its loops, one element of the output to a thread, and so needs no algebra.
//
//===----------------------------------------------------------------------===//

#include "Emit.h"

#include "TileDialect/IR/TileOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tiles;

/// Elements of a tile: enough that each thread moves whole vectors, and few
/// enough that several tiles fit in its registers.
constexpr int64_t kTileElements = 2048;
/// A serial reduction needs many blocks more than it needs large ones.
constexpr int64_t kSerialTileElements = 256;
/// The extent along a dense loop when another loop must be dense too, or when
/// the loop's own extent is unknown.
constexpr int64_t kTransposingExtent = 64;
constexpr int64_t kUnknownExtent = 256;
/// A reduction that is shorter than this is not worth spreading over threads.
constexpr int64_t kMinSpreadExtent = 16;

static int64_t fitExtent(const LoopNest &nest, unsigned loop, int64_t limit) {
  int64_t extent = nest.getStaticExtent(loop).value_or(kUnknownExtent);
  return llvm::PowerOf2Ceil(std::clamp<int64_t>(extent, 1, limit));
}

/// Tiles the last of `parallel`, and one more loop: one along which some access
/// is dense if there is one.
static TileShape chooseShape(const LoopNest &nest, ArrayRef<unsigned> parallel,
                             ArrayRef<Access> accesses, int64_t elements) {
  unsigned inner = parallel.back();
  if (parallel.size() == 1)
    return {{inner},
            {nest.getStaticExtent(inner) ? fitExtent(nest, inner, elements)
                                         : elements}};
  unsigned outer = parallel.end()[-2];
  int64_t innerLimit = elements;
  for (const Access &access : accesses) {
    for (unsigned loop : parallel.drop_back()) {
      if (access.dependsOn(inner) && getStaticStride(access, inner) != 1 &&
          getStaticStride(access, loop) == 1) {
        outer = loop;
        innerLimit = kTransposingExtent;
      }
    }
  }
  int64_t innerSize = fitExtent(nest, inner, innerLimit);
  return {{outer, inner},
          {fitExtent(nest, outer, elements / innerSize), innerSize}};
}

static Offsets enterLaunchOver(ImplicitLocOpBuilder &builder,
                               const LoopNest &nest, const Loops &parallel,
                               const TileShape &shape) {
  SmallVector<TileShape> grid = {getUnitShape(parallel).filter(
      [&](unsigned loop) { return !llvm::is_contained(shape.loops, loop); })};
  for (auto [loop, size] : llvm::zip_equal(shape.loops, shape.sizes))
    grid.push_back({{loop}, {size}});
  return enterLaunch(builder, nest, grid);
}

void tiles::emitElementwise(ImplicitLocOpBuilder &builder, const LoopNest &nest,
                            const Loops &parallel, ArrayRef<Access> accesses,
                            function_ref<void(TileEmitter &)> emitTile) {
  OpBuilder::InsertionGuard guard(builder);
  TileShape shape = chooseShape(nest, parallel, accesses, kTileElements);
  TileEmitter emitter(builder, nest, shape,
                      enterLaunchOver(builder, nest, parallel, shape));
  emitTile(emitter);
}

namespace {
/// The op that folds each new value into a reduction's output.
struct Combiner {
  Operation *op;
  ReduceKind kind;
};

class ReductionEmitter {
public:
  ReductionEmitter(ImplicitLocOpBuilder &builder, const Group &group,
                   const LoopNest &nest, const Loops &parallel)
      : builder(builder), group(group), nest(nest), parallel(parallel) {}

  void emitSerial(const Loops &reduced);
  void emitSpread(const Loops &reduced, Combiner combiner);

private:
  /// Runs the root once for each tile of `steps`. `shape` is that of `values`.
  ValueRange emitLoop(const TileShape &steps, const TileShape &shape,
                      const Offsets &offsets, ValueRange values, bool masked);
  Value reduce(Value parts, Combiner combiner);

  ImplicitLocOpBuilder &builder;
  const Group &group;
  const LoopNest &nest;
  const Loops &parallel;
};
} // namespace

static std::optional<Combiner> matchCombiner(linalg::LinalgOp op) {
  if (op.getNumDpsInits() != 1)
    return std::nullopt;
  Value old = op.getRegionOutputArgs()[0];
  Operation *last =
      op.getBlock()->getTerminator()->getOperand(0).getDefiningOp();
  Type type = old.getType();
  if (!last || !old.hasOneUse() || *old.user_begin() != last ||
      (isa<FloatType>(type) && getElementBytes(type) == 1))
    return std::nullopt;
  if (isa<arith::AddFOp, arith::AddIOp>(last))
    return Combiner{last, ReduceKind::Add};
  if (isa<arith::MaxNumFOp, arith::MaximumFOp, arith::MaxSIOp>(last))
    return Combiner{last, ReduceKind::Max};
  if (isa<arith::MinNumFOp, arith::MinimumFOp, arith::MinSIOp>(last))
    return Combiner{last, ReduceKind::Min};
  return std::nullopt;
}

/// The value that a combiner ignores.
static TypedAttr getNeutral(Builder &builder, Combiner combiner) {
  Type type = combiner.op->getResult(0).getType();
  bool isMax = combiner.kind == ReduceKind::Max;
  if (combiner.kind == ReduceKind::Add)
    return builder.getZeroAttr(type);
  if (auto floating = dyn_cast<FloatType>(type)) {
    const llvm::fltSemantics &format = floating.getFloatSemantics();
    bool ignoresNaN =
        isa<arith::MaxNumFOp, arith::MinNumFOp>(combiner.op) &&
        !bitEnumContainsAny(cast<arith::ArithFastMathInterface>(combiner.op)
                                .getFastMathFlagsAttr()
                                .getValue(),
                            arith::FastMathFlags::nnan);
    return builder.getFloatAttr(type, ignoresNaN
                                          ? APFloat::getQNaN(format)
                                          : APFloat::getInf(format, isMax));
  }
  unsigned bits = type.getIntOrFloatBitWidth();
  return builder.getIntegerAttr(type, isMax ? APInt::getSignedMinValue(bits)
                                            : APInt::getSignedMaxValue(bits));
}

ValueRange ReductionEmitter::emitLoop(const TileShape &steps,
                                      const TileShape &shape,
                                      const Offsets &offsets, ValueRange values,
                                      bool masked) {
  IndexBuilder math(builder);
  Sweep sweep(builder, nest, steps);
  Value start = math.materialize(math.get(0));
  Value bound = math.materialize(sweep.getBound());
  Value step = math.materialize(math.get(sweep.getStep()));
  auto loop = scf::ForOp::create(builder, start, bound, step, values);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(loop.getBody());
  Offsets inner = offsets;
  sweep.locate(loop.getInductionVar(), inner);

  TileEmitter emitter(builder, nest, shape, inner);
  SmallVector<Access> outputs = group.root.getOutputs();
  for (auto [output, old] : llvm::zip_equal(outputs, loop.getRegionIterArgs()))
    emitter.write(output, old);
  emitter.run(group.root);
  Value mask = masked ? emitter.getMask() : Value();
  SmallVector<Value> next;
  for (auto [output, old] :
       llvm::zip_equal(outputs, loop.getRegionIterArgs())) {
    Value value = emitter.read(output);
    next.push_back(mask ? arith::SelectOp::create(builder, mask, value, old)
                        : value);
  }
  scf::YieldOp::create(builder, next);
  return loop.getResults();
}

void ReductionEmitter::emitSerial(const Loops &reduced) {
  OpBuilder::InsertionGuard guard(builder);
  TileShape shape =
      chooseShape(nest, parallel, group.getAccesses(), kSerialTileElements);
  Offsets offsets = enterLaunchOver(builder, nest, parallel, shape);
  TileEmitter emitter(builder, nest, shape, offsets);
  if (group.initializer)
    emitter.run(*group.initializer);
  SmallVector<Access> outputs = group.root.getOutputs();
  SmallVector<Value> first = llvm::map_to_vector(
      outputs, [&](const Access &output) { return emitter.read(output); });
  ValueRange last =
      emitLoop(getUnitShape(reduced), shape, offsets, first, /*masked=*/false);
  for (auto [output, value] : llvm::zip_equal(outputs, last))
    emitter.write(output, value);
  emitter.finish(group);
}

Value ReductionEmitter::reduce(Value parts, Combiner combiner) {
  auto wide = cast<RankedTensorType>(parts.getType());
  RankedTensorType narrow = RankedTensorType::Builder(wide).dropDim(1);
  Value total = ReduceOp::create(builder, narrow, combiner.kind, parts, 1);
  if (!isa<arith::MaximumFOp, arith::MinimumFOp>(combiner.op))
    return total;
  // `tile.reduce` drops the NaNs that these keep, so sum those apart.
  Value zero = arith::ConstantOp::create(builder, builder.getZeroAttr(wide));
  auto keepNaNs = [&](Value values, Value otherwise) -> Value {
    Value isNaN = arith::CmpFOp::create(builder, arith::CmpFPredicate::UNO,
                                        values, values);
    return arith::SelectOp::create(builder, isNaN, values, otherwise);
  };
  return keepNaNs(ReduceOp::create(builder, narrow, ReduceKind::Add,
                                   keepNaNs(parts, zero), 1),
                  total);
}

void ReductionEmitter::emitSpread(const Loops &reduced, Combiner combiner) {
  OpBuilder::InsertionGuard guard(builder);
  // The loop along which the input is dense gets its extent first.
  unsigned kept = parallel.back(), spread = reduced.back();
  bool isKeptDense = llvm::any_of(group.root.getReads(), [&](const Access &in) {
    return in.dependsOn(spread) && getStaticStride(in, kept) == 1;
  });
  int64_t keptSize = fitExtent(nest, kept, kTransposingExtent);
  int64_t spreadSize =
      fitExtent(nest, spread, kTileElements / (isKeptDense ? keptSize : 1));
  keptSize = fitExtent(nest, kept, kTileElements / spreadSize);
  TileShape shape = {{kept}, {keptSize}};
  TileShape steps = getUnitShape(reduced);
  steps.sizes.back() = spreadSize;
  TileShape wide = shape + TileShape{{spread}, {spreadSize}};

  Offsets offsets = enterLaunchOver(builder, nest, parallel, shape);
  Value neutral = TileEmitter(builder, nest, wide, offsets)
                      .splat(getNeutral(builder, combiner));
  Value total = reduce(
      emitLoop(steps, wide, offsets, neutral, /*masked=*/true)[0], combiner);

  TileEmitter emitter(builder, nest, shape, offsets);
  if (group.initializer)
    emitter.run(*group.initializer);
  Access output = group.root.getOutput();
  Value first = emitter.read(output);
  Operation *combined = builder.clone(*combiner.op);
  combined->setOperands({first, total});
  combined->getResult(0).setType(total.getType());
  emitter.write(output, combined->getResult(0));
  emitter.finish(group);
}

void tiles::emitLoops(ImplicitLocOpBuilder &builder, const Group &group) {
  linalg::LinalgOp root = group.root.op;
  LoopNest nest(builder, group.root);
  SmallVector<Access> accesses = group.getAccesses();
  auto arrange = [&](Loops &loops, const Access &order) {
    sortByStride(loops, order);
    if (!group.usesLoopIndices())
      loops = nest.mergeRuns(loops, accesses);
  };
  Loops parallel, reduced;
  root.getParallelDims(parallel);
  root.getReductionDims(reduced);
  arrange(parallel, group.root.getOutput());
  if (parallel.empty())
    parallel.push_back(nest.addLoop(1));

  if (reduced.empty())
    return emitElementwise(builder, nest, parallel, accesses,
                           [&](TileEmitter &emitter) {
                             emitter.run(group.root);
                             emitter.finish(group);
                           });

  ReductionEmitter emitter(builder, group, nest, parallel);
  std::optional<Combiner> combiner = matchCombiner(root);
  if (!combiner)
    return emitter.emitSerial(reduced);
  arrange(reduced, group.root.getReads().front());
  if (nest.getStaticExtent(reduced.back()).value_or(kUnknownExtent) <
      kMinSpreadExtent)
    return emitter.emitSerial(reduced);
  emitter.emitSpread(reduced, *combiner);
}
