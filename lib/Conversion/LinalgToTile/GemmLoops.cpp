//===- GemmLoops.cpp - A nest's loops, merged and ordered for a gemm ------===//

#include "GemmLoops.h"

#include "TileDialect/Graph/Contraction.h"
#include "TileDialect/Graph/FlatNest.h"
#include "TileDialect/IR/Hints.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Transforms/Alignment.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

GemmLoops::GemmLoops(Graph &graph, const Nest &given) : graph(graph) {
  ExprPool &pool = graph.pool;
  Product product = *matchProduct(given);
  Expr left = skipWidening(product.a);
  operandType = left->type;
  // Both are permissions, which other types have no use for.
  tf32 = operandType.isF32() && (given.source->hasAttr(kTf32Hint) ||
                                 given.source->hasAttr(kTf32x3Hint));
  fastAccumulate =
      given.source->hasAttr(kFastAccumulateHint) && operandType.isFloat(8);

  // The copy of an image counts its pixels in order, whatever its strides.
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
  for (GemmOperand *operand : {&a, &b}) {
    if (operand->loops.empty())
      operand->loops = {pool.forceLoop(1)};
    operand->isDense = !operand->im2col &&
                       !isDense(operand->access, k.back()) &&
                       isDense(operand->access, operand->loops.back());
  }
  // A copy of windows that overlap would be many times their size.
  if (!im2col && isInjective(pool, left->access))
    a.repack = chooseRepack(a, b);
  if (isInjective(pool, skipWidening(product.b)->access))
    b.repack = chooseRepack(b, a);
}

Repack GemmLoops::chooseRepack(const GemmOperand &operand,
                               const GemmOperand &other) const {
  // A launch of its own takes as long as threads do to copy for this much work.
  constexpr int64_t kLeastWork = 1 << 24;
  // cp.async keeps up with memory, but not with tiles that are read many times.
  constexpr int64_t kLeastReuse = 256, kLeastAsyncBytes = 4;
  Expr row = getRowLoop(operand);
  Loops loops = operand.access.getLoops();
  Value memory = operand.access.buffer->memory;
  if (!llvm::is_contained(loops, row) ||
      (memory && cast<MemRefType>(memory.getType()).getMemorySpace()))
    return Repack::Never;

  Index offset = operand.access.getOffset();
  int64_t bytes = getElementBytes(operandType), known = kVectorBytes;
  bool isSure = true;
  auto divide = [&](const Index &elements) {
    int64_t divisor =
        std::gcd(graph.getBounds(elements * bytes).divisor, kVectorBytes);
    if (std::optional<int64_t> constant = (elements * bytes).getConstant())
      known = std::gcd(known, *constant);
    else
      isSure &= divisor == kVectorBytes;
  };
  divide(offset.getBase());
  for (Expr loop : subtract(loops, row))
    divide(offset.getCoefficient(loop));
  if (!row->getExtent().getConstant())
    divide(row->getExtent());
  if (Index step = offset.getCoefficient(row); step.getConstant())
    known = step == 1 ? known : 1;
  else
    isSure = false;

  if (known == kVectorBytes)
    return isSure || getPromisedAlignment(nest.source) == true
               ? Repack::Never
               : Repack::IfMisaligned;
  int64_t reuse = graph.getBounds(countPoints(other.loops)).max;
  int64_t work = graph.getBounds(countPoints(unite(loops, other.loops))).max;
  return work >= kLeastWork &&
                 (known < kLeastAsyncBytes || reuse >= kLeastReuse)
             ? Repack::Always
             : Repack::Never;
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

GemmExtents GemmLoops::getExtents() const {
  auto split = [](ArrayRef<Expr> loops) -> GemmExtents::Axis {
    return {countPoints(loops.back()), countPoints(loops.drop_back())};
  };
  Loops others = batch;
  for (const GemmOperand *operand : {&a, &b})
    others.append(subtract(operand->loops, operand->getTiledLoops()));
  const Store &result = nest.stores.back();
  Expr across = (isResultMMajor() ? b : a).loops.back();
  return {split(a.getTiledLoops()),
          split(b.getTiledLoops()),
          split(k),
          countPoints(others),
          getPitch(a),
          getPitch(b),
          result.access.getOffset().getCoefficient(across) *
              getElementBytes(result.value->type)};
}

static int64_t getCount(const Index &count) {
  std::optional<int64_t> known = count.getConstant();
  return known ? std::clamp<int64_t>(*known, 1, UINT32_MAX)
               : GemmAxis::kUnknown;
}

GemmAxis GemmLoops::describe(const GemmExtents::Axis &axis) const {
  SizeBounds bounds = graph.getBounds(axis.inner);
  return {getCount(axis.inner), getCount(axis.outer), bounds.min, bounds.max,
          bounds.divisor};
}

GemmProblem GemmLoops::describe() const {
  GemmExtents extents = getExtents();
  GemmProblem problem;
  problem.m = describe(extents.m);
  problem.n = describe(extents.n);
  problem.k = describe(extents.k);
  problem.batches = getCount(extents.batches);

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
  auto getBytes = [](const Index &pitch) {
    std::optional<int64_t> known = pitch.getConstant();
    return known ? std::abs(*known) : GemmAxis::kUnknown;
  };
  problem.pitchOfA = getBytes(extents.pitchOfA);
  problem.pitchOfB = getBytes(extents.pitchOfB);
  problem.isResultMMajor = isResultMMajor();
  problem.pitchOfResult = getBytes(extents.pitchOfResult);
  // Multicast needs TMA, and a spare block would read what its neighbour
  // writes.
  auto suitsTma = [](int64_t pitch) {
    return pitch == GemmAxis::kUnknown || pitch % kVectorBytes == 0;
  };
  problem.mayCluster = suitsTma(problem.pitchOfA) &&
                       suitsTma(problem.pitchOfB) && !readsResults();
  return problem;
}

Index GemmLoops::getPitch(const GemmOperand &operand) const {
  if (operand.repack == Repack::Always)
    return kL2LineBytes;
  Expr loop = operand.isDense ? k.back() : operand.loops.back();
  return (operand.im2col ? operand.access.buffer->strides.end()[-2] *
                               operand.im2col.getStrides().back()
                         : operand.access.getOffset().getCoefficient(loop)) *
         getElementBytes(operandType);
}

bool GemmLoops::isResultMMajor() const {
  return isDense(nest.stores.back().access, a.loops.back());
}

bool GemmLoops::readsResults() const {
  return llvm::any_of(nest.getLoads(), [&](Expr load) {
    return llvm::any_of(nest.stores, [&](const Store &store) {
      return store.access.buffer->aliasClass == load->access.buffer->aliasClass;
    });
  });
}

GemmSide GemmLoops::getSide(const GemmOperand &operand, int64_t size) const {
  GemmSide side = {&operand, size, getUnitShape(operand.loops), {}};
  GemmExtents extents = getExtents();
  int64_t innerSize =
      describe(&operand == &a ? extents.m : extents.n).getInnerSize(size);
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
