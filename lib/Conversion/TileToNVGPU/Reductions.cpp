//===- Reductions.cpp - Sums, maxima and minima within a warp -------------===//

#include "Distribute.h"

using namespace mlir;
using namespace mlir::tiles;

arith::AtomicRMWKind tiles::getArithKind(ReduceKind kind, Type type) {
  using Kind = arith::AtomicRMWKind;
  if (kind == ReduceKind::Add)
    return type.isInteger() ? Kind::addi : Kind::addf;
  if (kind == ReduceKind::Max)
    return type.isInteger() ? Kind::maxs : Kind::maxnumf;
  return type.isInteger() ? Kind::mins : Kind::minnumf;
}

static Value exchangeWithLane(Emitter &e, Value value, int64_t laneMask) {
  return unpackWords(e,
                     shuffleWords(e, packWords(e, value), NVVM::ShflKind::bfly,
                                  e.i32(laneMask)),
                     value.getType())[0];
}

/// The lane bits that lie along `dim` in `from`, and are gone from there in
/// `to`.
static SmallVector<int64_t>
getReducedLanes(const ThreadLayout &from, const ThreadLayout &to, int64_t dim) {
  auto getDim = [](const ThreadLayout &layout, int64_t bit) {
    int64_t below = 1;
    return llvm::find_if(
               layout.getDigits(),
               [&](ThreadDigit digit) { return (below *= digit.size) > bit; })
        ->dim;
  };
  SmallVector<int64_t> masks;
  for (int64_t bit = 1; bit < kWarpThreads; bit *= 2)
    if (getDim(from, bit) == dim && getDim(to, bit) == ThreadDigit::kSame)
      masks.push_back(bit);
  return masks;
}

Values tiles::lowerReduce(const Site &site, ReduceKind kind, Value source,
                          int64_t dim, RankedTensorType result) {
  Emitter &e = site.e;
  Share from(source.getType()), to(result);
  Type element = result.getElementType();
  bool widen = kind == ReduceKind::Add && element.isFloat(16);
  Type type = widen ? e.getF32Type() : element;
  arith::AtomicRMWKind arithKind = getArithKind(kind, type);
  auto combine = [&](Value a, Value b) {
    return arith::getReductionOp(arithKind, e, e.getLoc(), a, b);
  };
  Value identity = arith::getIdentityValue(arithKind, type, e, e.getLoc());

  // A few chains for each result hide the latency of one op behind the others.
  constexpr size_t kChains = 2;
  struct Sum {
    std::array<Value, kChains> chains;
    size_t terms = 0;
  };
  SmallVector<Sum> sums(to.elements.size());
  for (auto [offsets, input] : llvm::zip(from.elements, site[source])) {
    Value term = widen ? arith::ExtFOp::create(e, type, input) : input;
    term = e.select(from.isInside(e, site.role.thread, dim, offsets[dim]), term,
                    identity);
    Coordinates target = offsets;
    target[dim] = 0;
    if (to.getRank() < from.getRank())
      target.erase(target.begin() + dim);
    Sum &sum = sums[to.find(target)];
    Value &chain = sum.chains[sum.terms++ % kChains];
    chain = chain ? combine(chain, term) : term;
  }

  Values results = llvm::map_to_vector(sums, [&](const Sum &sum) {
    return sum.chains[1] ? combine(sum.chains[0], sum.chains[1])
                         : sum.chains[0];
  });
  for (int64_t mask : getReducedLanes(from.layout, to.layout, dim))
    for (Value &value : results)
      value = combine(value, exchangeWithLane(e, value, mask));
  if (widen)
    for (Value &value : results)
      value = arith::TruncFOp::create(e, element, value);
  return results;
}
