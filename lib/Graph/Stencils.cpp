//===- Stencils.cpp - Writing out reductions over sliding windows ---------===//

#include "TileDialect/Graph/Stencils.h"

#include "TileDialect/IR/TileDialect.h"
#include "TileDialect/Layout/Hardware.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

constexpr int64_t kMaxTaps = 36;
/// The points of a strip. A window that also slides along the threads' loop
/// makes loads of single elements, which leave registers for fewer.
constexpr int64_t kMaxStrip = 7, kMaxScalarStrip = 4;

bool graph::slides(Expr load, ArrayRef<Expr> kept, ArrayRef<Expr> reduced) {
  return llvm::any_of(load->access.indices, [&](const Index &index) {
    Loops loops = index.getLoops();
    return !intersect(loops, kept).empty() &&
           !intersect(loops, reduced).empty() && index.isLinear();
  });
}

/// `2 * i - 1` is not negative just where `i - 1` is not.
static Index reduceGuard(const Index &guard) {
  Index moving =
      guard.filter([](const Index::Term &term) { return !term.atoms.empty(); });
  int64_t factor = getCommonFactor(moving, 0).getTerms().front().factor;
  return *moving.divideExactly(factor) +
         llvm::divideFloorSigned(*(guard - moving).getConstant(), factor);
}

/// With the taps of a strided window gone, its guards are then plain edges.
static Expr reduceGuards(ExprPool &pool, Expr node) {
  if (node->kind == Kind::Holds)
    return pool.holds(reduceGuard(node->indices[0]));
  if (node->kind != Kind::Load)
    return node;
  Access access = node->access;
  llvm::transform(access.guards, access.guards.begin(), reduceGuard);
  return pool.load(access);
}

/// The same reduction, with `taps` written out.
static Expr unroll(ExprPool &pool, Expr reduction, ArrayRef<Expr> taps) {
  Builder &builder = pool.getBuilder();
  // Whether a multiplication joins in is up to its own flag.
  NamedAttrList flags;
  if (reduction->hasName<arith::AddFOp>())
    flags.set(arith::AddFOp::getFastMathAttrName(),
              builder.getAttr<arith::FastMathFlagsAttr>(
                  arith::FastMathFlags::contract));
  Loops rest = subtract(reduction->bound, taps);
  // A sum starts from +0, which shows if every term is -0.
  Expr total = flags.empty() ? nullptr : pool.getZero(reduction->type);
  auto extents = llvm::map_to_vector(taps, std::mem_fn(&Node::getExtent));
  for (int64_t point : llvm::seq(*countPoints(taps).getConstant())) {
    Rewriter rewriter(
        pool, [&](Expr, Expr node) { return reduceGuards(pool, node); });
    for (auto [tap, digit] : llvm::zip(taps, pool.delinearize(point, extents)))
      rewriter.map(tap, digit);
    Expr term = rewriter.rewrite(reduction->operands[0]);
    total = total ? pool.apply(*reduction->name, term->type, 0, {total, term},
                               flags.getDictionary(builder.getContext()))
                  : term;
  }
  return pool.reduce(*reduction->name, rest, total);
}

Nest graph::unrollTaps(ExprPool &pool, const Nest &nest) {
  Loops kept = nest.getKeptLoops(), reduced = nest.getReducedLoops();
  SmallVector<Expr> loads = nest.getLoads();
  const Expr *window = llvm::find_if(
      loads, [&](Expr load) { return slides(load, kept, reduced); });
  if (window == loads.end() || !nest.hasPlainReductions())
    return nest;

  sortByStride(reduced, (*window)->access);
  Nest result = nest;
  Loops taps;
  for (Expr loop : llvm::reverse(reduced)) {
    if (!slides(*window, kept, loop))
      continue;
    taps.insert(taps.begin(), loop);
    if (countPoints(taps).getConstant().value_or(INT64_MAX) > kMaxTaps)
      break;
    Nest longer =
        Rewriter(pool, [&](Expr, Expr node) {
          return node->kind == Kind::Reduce ? unroll(pool, node, taps) : node;
        }).rewrite(nest);
    if (!longer.fitsLaunch())
      break;
    result = longer;
  }
  return result;
}

std::optional<Strip> graph::unrollStrip(ExprPool &pool, const Nest &nest,
                                        ArrayRef<Expr> kept) {
  if (!nest.getReductions().empty())
    return std::nullopt;
  // Only the loads of a sliding window are worth sharing in this way.
  auto countMoving = [](const Nest &each, Expr loop) {
    return llvm::count_if(each.getLoads(),
                          [&](Expr load) { return load->dependsOn(loop); });
  };
  bool slidesAlongThreads = llvm::any_of(nest.getLoads(), [&](Expr load) {
    Index start = load->access.getOffset().getBase();
    return load->dependsOn(kept.back()) && start.getConstant().value_or(0) *
                                               getElementBytes(load->type) %
                                               kVectorBytes;
  });
  int64_t longest = slidesAlongThreads ? kMaxScalarStrip : kMaxStrip;
  std::optional<Strip> best;
  double least = 1;
  for (Expr loop : kept.drop_back()) {
    int64_t extent = loop->getExtent().getConstant().value_or(1);
    if (countMoving(nest, loop) < 2)
      continue;
    for (int64_t length = 2; length <= std::min(longest, extent / 2);
         ++length) {
      if (extent % length)
        continue;
      // Its true range drops the guards that would tell equal loads apart.
      Expr start = pool.forceLoop(extent - length + 1);
      Nest longer = {{}, nest.source};
      for (int64_t step = 0; step < length; ++step) {
        Rewriter rewriter(pool);
        rewriter.map(loop, Index::of(start) + step);
        longer.stores.append(rewriter.rewrite(nest).stores);
      }
      double share = static_cast<double>(countMoving(longer, start)) /
                     static_cast<double>(length * countMoving(nest, loop));
      if (longer.fitsLaunch() && share < least) {
        least = share;
        best = {longer, loop, start, length};
      }
    }
  }
  return best;
}
