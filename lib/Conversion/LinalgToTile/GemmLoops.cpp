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
  SmallVector<Nest, 1> givenParts = getParts(given);
  Product product = matchSiblings(givenParts.front()).front();
  sumType = product.sum->type;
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
  const Access &result = givenParts.front().stores.back().access;
  batch = flat.mergeByStride(product.batch, result);
  auto columns = llvm::map_to_vector(givenParts, [&](const Nest &part) {
    Loops loops = flat.mergeByStride(matchSiblings(part).front().n,
                                     part.stores.back().access);
    return loops.empty() ? Loops{pool.forceLoop(1)} : loops;
  });
  a.loops = im2col ? flat.mergeRuns(im2col->pixels)
                   : flat.mergeByStride(product.m, result);
  k = im2col ? im2col->taps : flat.mergeByStride(product.k, left->access);
  for (Expr &loop : k)
    loop = loop ? loop : pool.forceLoop(1);

  nest = flat.get();
  for (auto [own, loops] : llvm::zip_equal(getParts(nest), columns)) {
    GemmPart &part = parts.emplace_back(GemmPart{own, {}, {}});
    for (Expr sum : own.getReductions()) {
      part.sums.push_back(sum);
      part.operands.push_back(
          {skipWidening(sum->operands[0]->operands[1])->access, loops});
    }
  }
  if (im2col) {
    a.access = left->access;
    a.im2col = im2col->geometry;
  } else {
    a.access =
        skipWidening(getLead().sums.front()->operands[0]->operands[0])->access;
    chooseDepth();
  }
  if (a.loops.empty())
    a.loops = {pool.forceLoop(1)};
  auto isAcross = [&](const GemmOperand &operand) {
    return !operand.im2col && !isDense(operand.access, k.back()) &&
           isDense(operand.access, operand.loops.back());
  };
  a.isDense = isAcross(a);
  // All of them fill the same tile.
  bool isDenseAlongN = isAcross(getB());
  for (auto [part, source] : llvm::zip_equal(parts, givenParts)) {
    for (auto [b, own] : llvm::zip(part.operands, matchSiblings(source))) {
      b.isDense = isDenseAlongN;
      // A copy of windows that overlap would be many times their size.
      if (isInjective(pool, skipWidening(own.b)->access))
        b.repack = chooseRepack(b, a);
    }
  }
  if (!im2col && isInjective(pool, left->access))
    a.repack = chooseRepack(a, getB());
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
        isDense(a.access, loop) + isDense(getB().access, loop));
  };
  Expr best = k.back();
  for (Expr loop : k)
    if (getMerit(loop) > getMerit(best))
      best = loop;
  llvm::erase(k, best);
  k.push_back(best);
}

static GemmExtents::Axis split(ArrayRef<Expr> loops) {
  return {countPoints(loops.back()), countPoints(loops.drop_back())};
}

static GemmExtents::Axis getAxis(const GemmPart &part) {
  GemmExtents::Axis axis = split(part.operands.front().getTiledLoops());
  return {axis.inner * static_cast<int64_t>(part.sums.size()), axis.outer};
}

GemmExtents GemmLoops::getExtents() const {
  const GemmOperand &b = getB();
  Loops others = batch;
  for (const GemmOperand *operand : {&a, &b})
    others.append(subtract(operand->loops, operand->getTiledLoops()));
  GemmExtents::Axis n = getAxis(parts.front());
  if (parts.size() > 1) {
    n = {1, 0};
    for (const GemmPart &part : parts)
      n.outer = n.outer + getAxis(part).inner * getAxis(part).outer;
  }
  const Store &result = getLead().nest.stores.back();
  Expr across = (isResultMMajor() ? b : a).loops.back();
  return {split(a.getTiledLoops()),
          n,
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
  for (const GemmPart &part : parts) {
    auto siblings = static_cast<int64_t>(part.sums.size());
    problem.n.siblings = std::lcm(problem.n.siblings, siblings);
    if (parts.size() > 1)
      problem.parts.emplace_back(describe(getAxis(part))).siblings = siblings;
  }
  problem.k = describe(extents.k);
  problem.batches = getCount(extents.batches);

  problem.operandBytes = getElementBytes(operandType);
  problem.resultBytes = getElementBytes(nest.stores.back().value->type);
  problem.usesWgmma = problem.operandBytes <= 2 || tf32;
  problem.isInteger = operandType.isInteger();
  problem.needsPartialSums =
      problem.operandBytes == 1 && !problem.isInteger && !fastAccumulate;
  problem.isMMajor = a.isDense;
  problem.isNMajor = getB().isDense;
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
  problem.mayCluster = parts.size() == 1 && suitsTma(problem.pitchOfA) &&
                       suitsTma(problem.pitchOfB) && !nest.readsResults();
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
  return isDense(getLead().nest.stores.back().access, a.loops.back());
}

GemmSide GemmLoops::getSide(const GemmOperand &operand, int64_t size) const {
  GemmSide side = {size, getUnitShape(operand.loops), {}};
  int64_t innerSize =
      describe(split(operand.getTiledLoops())).getInnerSize(size);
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
