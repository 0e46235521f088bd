//===- EmitChain.cpp - Products that feed one another, in one launch ------===//
//
// A point owns a tile of the rows, and makes one pass over the keys that they
// can see. It carries each running reduction, and the peak. Where the peak
// rises, the sums of its weights decay to match.
//
//===----------------------------------------------------------------------===//

#include "Emit.h"

#include "KeyRanges.h"
#include "Reductions.h"
#include "TileDialect/Graph/Chain.h"
#include "TileDialect/Graph/FlatNest.h"
#include "TileDialect/IR/Hints.h"
#include "TileDialect/IR/TileOps.h"
#include "TileDialect/Layout/Hardware.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/FormatVariadic.h"

#include <cfloat>
#include <cmath>

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;
using arith::CmpFPredicate;
using arith::FastMathFlags;

/// Up to this, an exponent is off by at most 4 once it has been rounded.
constexpr double kLargestExponent = 0x1p26;
constexpr int64_t kMinPartTrips = 2;

namespace {
/// A matrix in shared memory, with the two loops in the order asked for or not.
struct Shared {
  Value tile;
  bool isTransposed;
};

/// A value for each running reduction, and then one for the peak.
using State = SmallVector<Value>;

class ChainEmitter {
public:
  ChainEmitter(Host &host, const Nest &given);
  std::string emit();

private:
  Shared copy(const Access &access, TileShape shape, const Offsets &offsets);
  Value multiply(Shared left, Shared right, Value sum);
  Value getRow(double number);
  Value getRates(Value peak);
  Value decay(Value from, Value to, Value rates);
  Value rescale(Expr reduction, Value sum, Value factors);
  Value raisePeak(Value peak, Value most);
  Value getWeights(Value scores, Value peak, Value rates);
  State emitTrip(Value start, int64_t keys, ValueRange carried);
  State getFirstState();
  State emitPipeline(OpFoldResult begin, OpFoldResult end);
  State join(ValueRange first, ValueRange second);
  State emitHiddenKeys(State state, OpFoldResult begin, OpFoldResult end);
  void copyRows();
  void emitLaunch(OpFoldResult parts);
  OpFoldResult countParts();

  Host &host;
  ImplicitLocOpBuilder &builder;
  IndexBuilder &math;
  ExprPool &pool;
  Chain chain;
  ChainTiling tiling;
  KeyRange range;
  TileShape rows, columns;
  /// The peak's operands.
  Expr score = nullptr;
  double rate = 0;
  FastMathFlags exponentFlags;

  /// Within the launch at hand.
  std::optional<TileEmitter> point;
  SmallVector<Shared, 1> lefts;
};
} // namespace

/// A whole number of a wgmma's steps along K.
static int64_t padDepth(Expr loop, const Access &operand) {
  return llvm::alignTo(*loop->getExtent().getConstant(),
                       kWgmmaDepthBytes /
                           getElementBytes(operand.buffer->element));
}

ChainEmitter::ChainEmitter(Host &host, const Nest &given)
    : host(host), builder(host.builder), math(host.math), pool(host.pool),
      chain(*matchChain(pool, given)),
      tiling(*chooseChainTiling(describeChain(host.graph, chain),
                                host.graph.options.target)),
      range(findKeyRange(pool, chain)), rows{{chain.row}, {tiling.rows}},
      columns{{chain.column}, {padDepth(chain.column, chain.values)}},
      exponentFlags(chain.weight->type.isF32() ? FastMathFlags::none
                                               : FastMathFlags::afn) {
  if (chain.peak) {
    score = chain.peak->operands[0];
    rate = *chain.peak->operands[1]->getReal();
  }
}

//===----------------------------------------------------------------------===//
// Gemms
//===----------------------------------------------------------------------===//

Shared ChainEmitter::copy(const Access &access, TileShape shape,
                          const Offsets &offsets) {
  bool isTransposed =
      isDense(access, shape.loops[0]) && !isDense(access, shape.loops[1]);
  if (isTransposed)
    shape = shape.filter(shape.loops[1]) + shape.filter(shape.loops[0]);
  Value tile = AllocOp::create(
      builder, SharedType::get(shape.sizes, access.buffer->element));
  NestWindow window = getWindow(host, access, shape.loops, offsets);
  CopyOp::create(builder, window.view, tile, window.offsets);
  return {tile, isTransposed};
}

Value ChainEmitter::multiply(Shared left, Shared right, Value sum) {
  auto gemm = GemmOp::create(builder, left.tile, right.tile, sum,
                             left.isTransposed, right.isTransposed);
  gemm.setTf32(getElementTypeOrSelf(left.tile).isF32() &&
               chain.nest.source->hasAttr(kTf32Hint));
  return gemm;
}

static TileShape getDepth(const Chain::Inner &inner) {
  return {{inner.depth}, {padDepth(inner.depth, inner.left)}};
}

void ChainEmitter::copyRows() {
  lefts.clear();
  for (const Chain::Inner &inner : chain.inners)
    lefts.push_back(
        copy(inner.left, rows + getDepth(inner), point->getOffsets()));
}

//===----------------------------------------------------------------------===//
// The peak
//===----------------------------------------------------------------------===//

Value ChainEmitter::getRow(double number) {
  return point->splat(builder.getF32FloatAttr(static_cast<float>(number)),
                      chain.row);
}

/// A weight's exponent takes one multiply-add, in which the scaled peak has
/// been rounded and the scaled score has not. Beside a peak like -3e38, that
/// would overflow. But there each weight is all but 0 or 1, whatever the rate.
/// So such a row takes a power of two, whose products are exact.
Value ChainEmitter::getRates(Value peak) {
  Value isLarge = arith::CmpFOp::create(builder, CmpFPredicate::OGT,
                                        math::AbsFOp::create(builder, peak),
                                        getRow(kLargestExponent / rate));
  Value exact = getRow(std::ldexp(1, std::min(std::ilogb(rate), 0)));
  return arith::SelectOp::create(builder, isLarge, exact, getRow(rate));
}

/// What a weight becomes when the peak rises.
Value ChainEmitter::decay(Value from, Value to, Value rates) {
  Value lower = arith::MulFOp::create(builder, from, rates);
  Value higher = arith::MulFOp::create(builder, to, rates);
  return math::Exp2Op::create(
      builder, arith::SubFOp::create(builder, lower, higher), exponentFlags);
}

Value ChainEmitter::rescale(Expr reduction, Value sum, Value factors) {
  if (!chain.isWeighted(reduction))
    return sum;
  if (sum.getType() == factors.getType())
    return arith::MulFOp::create(builder, sum, factors,
                                 FastMathFlags::contract |
                                     FastMathFlags::reassoc);
  return arith::MulFOp::create(
      builder, sum, BroadcastOp::create(builder, sum.getType(), factors, 1),
      FastMathFlags::contract);
}

Value ChainEmitter::raisePeak(Value peak, Value most) {
  Value excess = arith::SubFOp::create(builder, most, peak);
  Value isOver = arith::CmpFOp::create(builder, CmpFPredicate::OGT, excess,
                                       getRow(kPeakSlack / rate));
  return arith::SelectOp::create(builder, isOver, most, peak);
}

Value ChainEmitter::getWeights(Value scores, Value peak, Value rates) {
  Value shift = arith::NegFOp::create(
      builder, arith::MulFOp::create(builder, peak, rates));
  shift = BroadcastOp::create(builder, scores.getType(), shift, 1);
  rates = BroadcastOp::create(builder, scores.getType(), rates, 1);
  return math::Exp2Op::create(
      builder, math::FmaOp::create(builder, scores, rates, shift),
      exponentFlags);
}

//===----------------------------------------------------------------------===//
// The pass over the keys
//===----------------------------------------------------------------------===//

State ChainEmitter::getFirstState() {
  State state;
  for (Expr node : chain.running) {
    // Keys that are skipped have scores of -inf, which is no NaN.
    TypedAttr first =
        node->hasName<arith::MaxNumFOp>() && node->operands[0] == score
            ? builder.getF32FloatAttr(-HUGE_VALF)
            : getNeutral(*node->name, node->type);
    TileShape shape = node == chain.running.front() ? rows + columns : rows;
    state.push_back(
        TileEmitter(host, shape, Offsets()).splat(first, shape.loops));
  }
  if (score)
    state.push_back(getRow(-FLT_MAX));
  return state;
}

/// As a causal mask does, in each row that is stored.
static bool hidesKeysPastEnd(Expr score, Expr key) {
  Index edge = key->getExtent() - 1 - Index::of(key);
  return score->is<arith::SelectOp>() &&
         score->operands[2]->getReal() == -HUGE_VAL &&
         llvm::any_of(
             getImpliedGuards(score->operands[0]), [&](const Index &guard) {
               // A proof would take the key's word that it is within its range.
               return !llvm::is_contained((edge - guard).getLoops(), key) &&
                      (edge - guard).isNonNegative();
             });
}

State ChainEmitter::emitTrip(Value start, int64_t count, ValueRange carried) {
  TileShape keys = {{chain.key}, {count}};
  TileEmitter trip = point->enter(keys, {{chain.key, start}});
  Loops loops = trip.getShape().loops;
  SmallVector<Shared, 1> rights;
  for (const Chain::Inner &inner : chain.inners)
    rights.push_back(
        copy(inner.right, getDepth(inner) + keys, trip.getOffsets()));
  Shared values = copy(chain.values, keys + columns, trip.getOffsets());
  for (auto [inner, left, right] : llvm::zip(chain.inners, lefts, rights))
    trip.bind(
        inner.sum,
        {multiply(left, right, trip.get(pool.getZero(inner.sum->type), loops)),
         loops});

  bool isHidden = score && hidesKeysPastEnd(score, chain.key);
  auto cutOff = [&](Expr term, TypedAttr neutral) {
    return pool.select(trip.isInside(chain.key), term,
                       pool.getConstant(neutral));
  };
  State state = carried;
  Value most, factors;
  Expr weight = score ? pool.getWeight(chain.peak) : nullptr;
  if (score) {
    Value scores = trip.get(
        isHidden ? score : cutOff(score, builder.getF32FloatAttr(-HUGE_VALF)),
        loops);
    trip.bind(score, {scores, loops});
    most = ReduceOp::create(builder, state.back().getType(), ReduceKind::Max,
                            scores, 1);
    Value peak = raisePeak(state.back(), most);
    Value rates = getRates(peak);
    factors = decay(std::exchange(state.back(), peak), peak, rates);
    trip.bind(weight, {getWeights(scores, peak, rates), loops});
  }
  auto getTerms = [&](Expr term, TypedAttr neutral) {
    return trip.get(term == weight ? term : cutOff(term, neutral), loops);
  };
  for (auto [node, sofar] : llvm::drop_begin(llvm::zip(chain.running, state))) {
    Expr term = node->operands[0];
    Value part =
        term == score && node->hasName<arith::MaxNumFOp>()
            ? most
            : reduceTile(builder, node,
                         getTerms(term, getNeutral(*node->name, node->type)),
                         1);
    sofar = combine(builder, node, rescale(node, sofar, factors), part);
    if (auto add = sofar.getDefiningOp<arith::AddFOp>())
      add.setFastmath(FastMathFlags::contract | FastMathFlags::reassoc);
  }
  Value sum = rescale(chain.running.front(), state.front(), factors);
  Expr wide = chain.weight->is<arith::TruncFOp>() ? chain.weight->operands[0]
                                                  : chain.weight;
  Value weights = getTerms(wide, builder.getZeroAttr(wide->type));
  if (wide != chain.weight)
    weights = arith::TruncFOp::create(
        builder, trip.getType(chain.weight->type, loops), weights);
  state.front() = multiply({weights, false}, values, sum);
  return state;
}

State ChainEmitter::emitPipeline(OpFoldResult begin, OpFoldResult end) {
  auto pipeline = PipelineOp::create(builder, begin, end, math.get(tiling.keys),
                                     getFirstState());
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(pipeline.getBody());
  YieldOp::create(builder, emitTrip(pipeline.getInductionVar(), tiling.keys,
                                    pipeline.getRegionIterArgs()));
  return pipeline.getResults();
}

State ChainEmitter::join(ValueRange first, ValueRange second) {
  Value peak, early, late;
  if (score) {
    peak = arith::MaxNumFOp::create(builder, first.back(), second.back());
    Value rates = getRates(peak);
    early = decay(first.back(), peak, rates);
    late = decay(second.back(), peak, rates);
  }
  State state;
  for (auto [node, one, other] : llvm::zip(chain.running, first, second)) {
    Value left = rescale(node, one, early);
    state.push_back(combine(builder, node, left, rescale(node, other, late)));
  }
  if (score)
    state.push_back(peak);
  return state;
}

/// A row that saw nothing better than a finite fill weighs the keys that were
/// skipped too.
State ChainEmitter::emitHiddenKeys(State state, OpFoldResult begin,
                                   OpFoldResult end) {
  Value peaks = arith::SelectOp::create(
      builder, point->get(point->isInside(chain.row), chain.row), state.back(),
      getRow(HUGE_VAL));
  Type single = builder.getF32Type();
  peaks = ReshapeOp::create(
      builder, RankedTensorType::get({1, tiling.rows}, single), peaks);
  peaks = ReduceOp::create(builder, RankedTensorType::get(1, single),
                           ReduceKind::Min, peaks, 1);
  Value least =
      tensor::ExtractOp::create(builder, peaks, math.materialize(math.get(0)));
  Value isLow = arith::CmpFOp::create(
      builder, CmpFPredicate::OLE, least,
      point->splat(builder.getF32FloatAttr(static_cast<float>(
                       std::max<double>(*range.leastPeak, -FLT_MAX))),
                   {}));

  OpFoldResult seen =
      math.roundUp(math.create<arith::MaxSIOp>(
                       math.create<arith::SubIOp>(end, begin), math.get(0)),
                   tiling.keys);
  // The last tile that was seen may reach past the keys.
  OpFoldResult unseen = math.create<arith::MaxSIOp>(
      math.create<arith::SubIOp>(host.getExtent(chain.key), seen), begin);
  OpFoldResult count = math.select(isLow, unseen, math.get(0));
  Value zero = math.materialize(math.get(0)), bound = math.materialize(count);
  auto loop = scf::ForOp::create(
      builder, zero, bound, math.materialize(math.get(kHiddenKeys)), state);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(loop.getBody());
  Value place = loop.getInductionVar();
  Value isBefore = math.compare(arith::CmpIPredicate::slt, place, begin);
  Value start =
      math.materialize(math.select(isBefore, place, math.add(place, seen)));
  scf::YieldOp::create(builder,
                       emitTrip(start, kHiddenKeys, loop.getRegionIterArgs()));
  return loop.getResults();
}

//===----------------------------------------------------------------------===//
// Launches
//===----------------------------------------------------------------------===//

void ChainEmitter::emitLaunch(OpFoldResult parts) {
  OpBuilder::InsertionGuard guard(builder);
  Offsets offsets = enterLaunch(host, {getUnitShape(chain.batch), rows});
  if (tiling.threads)
    cast<LaunchOp>(host.getLaunch()).setThreads(tiling.threads);
  offsets[chain.column] = math.get(0);
  for (const Chain::Inner &inner : chain.inners)
    offsets[inner.depth] = math.get(0);
  point.emplace(host, rows, offsets);

  auto [begin, end] = emitKeyRange(host, chain, range, tiling, offsets);
  auto emitPart = [&](OpFoldResult from, OpFoldResult to) {
    copyRows();
    return emitPipeline(from, to);
  };
  State state;
  if (isOneInteger(parts)) {
    state = emitPart(begin, end);
  } else {
    state = createSplit(builder, {begin, end, math.get(tiling.keys), parts},
                        emitPart, [&](ValueRange first, ValueRange second) {
                          return join(first, second);
                        });
    if (range.leastPeak)
      copyRows();
  }
  if (range.leastPeak)
    state = emitHiddenKeys(state, begin, end);

  TileEmitter epilogue = point->enter(columns, Offsets());
  for (auto [node, value] : llvm::zip(chain.running, state))
    epilogue.bind(node, {value, node == chain.running.front()
                                    ? epilogue.getShape().loops
                                    : rows.loops});
  if (score)
    epilogue.bind(chain.peak, {state.back(), rows.loops});
  epilogue.store(chain.nest.stores);
}

/// Blocks share a point's keys if the points would leave SMs idle. A cluster
/// combines up to eight parts, and more than that take a second launch.
OpFoldResult ChainEmitter::countParts() {
  // A product that is as tall as it is wide has few points only if it is small.
  if (chain.row->getExtent() == chain.key->getExtent() &&
      !chain.key->getExtent().getConstant())
    return math.get(1);
  OpFoldResult points = math.create<arith::MaxSIOp>(
      Sweep(host, getUnitShape(chain.batch) + rows).getTileCount(),
      math.get(1));
  OpFoldResult wanted = math.create<arith::MinUIOp>(
      math.create<arith::DivUIOp>(math.get(host.graph.options.target.sms),
                                  points),
      math.create<arith::DivUIOp>(host.getExtent(chain.key),
                                  math.get(kMinPartTrips * tiling.keys)));
  auto isAtLeast = [&](int64_t count) {
    return math.compare(arith::CmpIPredicate::uge, wanted, math.get(count));
  };
  OpFoldResult parts = math.get(1);
  for (int64_t count = 2; count <= kMaxClusterBlocks; count *= 2)
    parts = math.select(isAtLeast(count), math.get(count), parts);
  return math.select(isAtLeast(2 * kMaxClusterBlocks), wanted, parts);
}

std::string ChainEmitter::emit() {
  OpFoldResult parts = countParts();
  emitLaunch(parts);
  std::string text = llvm::formatv("the results of an earlier product stay in "
                                   "registers, in tiles of {0}x{1}",
                                   tiling.rows, tiling.keys);
  if (std::optional<int64_t> known = getConstantIntValue(parts); known != 1)
    text += known ? llvm::formatv("; the sum is split {0} ways", *known).str()
                  : "; the sum is split as the sizes of each call suit";
  if (!range.guards.empty())
    text += "; tiles that a mask hides are skipped";
  else if (score && contains(score, [&](Expr node) {
             return node->kind == Kind::Holds && node->dependsOn(chain.key);
           }))
    text += "; no tile is skipped, since no comparison of indices is known to "
            "take all weight from a key";
  if (range.ceiling > -HUGE_VAL)
    text += ", unless it may hide all of a row";
  return text;
}

std::string tiles::emitChain(Host &host, const Nest &nest) {
  return ChainEmitter(host, nest).emit();
}
