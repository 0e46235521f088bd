//===- Arithmetic.cpp - Elementwise ops, shapes and reductions ------------===//

#include "Distribute.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <map>

using namespace mlir;
using namespace mlir::tiles;

/// One instruction converts two values, and leaves them packed.
static Values truncateInPairs(Emitter &e, arith::TruncFOp op,
                              ArrayRef<Value> inputs) {
  Values results;
  for (; !inputs.empty(); inputs = inputs.drop_front(2)) {
    Value pair = vector::FromElementsOp::create(
        e, VectorType::get(2, inputs[0].getType()), inputs.take_front(2));
    pair = arith::TruncFOp::create(
        e, VectorType::get(2, getElementTypeOrSelf(op.getType())), pair,
        op.getRoundingmodeAttr(), op.getFastmathAttr());
    for (int64_t half : {0, 1})
      results.push_back(vector::ExtractOp::create(e, pair, half));
  }
  return results;
}

/// A divisor that many elements share is inverted once.
static Values divideByReciprocal(Emitter &e, arith::DivFOp op,
                                 ArrayRef<Value> dividends,
                                 ArrayRef<Value> divisors) {
  DenseMap<Value, Value> reciprocals;
  Value one =
      arith::ConstantOp::create(e, e.getFloatAttr(divisors[0].getType(), 1));
  Values results;
  for (auto [dividend, divisor] : llvm::zip(dividends, divisors)) {
    Value &reciprocal = reciprocals[divisor];
    if (!reciprocal)
      reciprocal = arith::DivFOp::create(e, one, divisor, op.getFastmath());
    results.push_back(
        arith::MulFOp::create(e, dividend, reciprocal, op.getFastmath()));
  }
  return results;
}

SmallVector<Values> tiles::lowerElementwise(const Site &site, Operation *op) {
  size_t count = Share(op->getResultTypes()[0]).elements.size();
  if (auto truncate = dyn_cast<arith::TruncFOp>(op);
      truncate && count % 2 == 0 &&
      getElementTypeOrSelf(truncate.getIn()).isF32())
    return {truncateInPairs(site.e, truncate, site[truncate.getIn()])};
  if (auto divide = dyn_cast<arith::DivFOp>(op);
      divide &&
      bitEnumContainsAll(divide.getFastmath(), arith::FastMathFlags::arcp) &&
      llvm::count(site[divide.getRhs()], site[divide.getRhs()].front()) > 1)
    return {divideByReciprocal(site.e, divide, site[divide.getLhs()],
                               site[divide.getRhs()])};

  // Broadcasts and splats make many elements the same computation.
  std::map<SmallVector<const void *, 3>, Operation *> done;
  SmallVector<Values> results(op->getNumResults());
  for (size_t i = 0; i < count; ++i) {
    Values operands;
    SmallVector<const void *, 3> key;
    for (Value operand : op->getOperands()) {
      operands.push_back(isa<TensorType>(operand.getType()) ? site[operand][i]
                                                            : operand);
      key.push_back(operands.back().getAsOpaquePointer());
    }
    Operation *&scalar = done[key];
    if (!scalar) {
      scalar = site.e.clone(*op);
      scalar->setOperands(operands);
      for (Value result : scalar->getResults())
        result.setType(getElementTypeOrSelf(result));
    }
    for (auto [list, result] : llvm::zip(results, scalar->getResults()))
      list.push_back(result);
  }
  return results;
}

Values tiles::lowerConstant(const Site &site, arith::ConstantOp op) {
  Emitter &e = site.e;
  Share share(op.getType());
  auto table = cast<DenseElementsAttr>(op.getValue());
  auto get = [&](int64_t index) -> Value {
    return arith::ConstantOp::create(
        e, cast<TypedAttr>(table.getValues<Attribute>()[index]));
  };
  if (table.isSplat())
    return Values(share.elements.size(), get(0));

  // Each entry goes to one register, of the threads whose digits reach it.
  SmallVector<int64_t> strides = computeStrides(share.shape);
  Values results(share.elements.size(), get(0));
  Values bases;
  for (int64_t dim = 0; dim < share.getRank(); ++dim)
    bases.push_back(share.getBase(e, site.role.thread, dim));
  for (int64_t index = 0; index < table.size(); ++index) {
    SmallVector<int64_t> position = delinearize(index, strides),
                         offsets = position;
    for (ThreadDigit digit : share.layout.getDigits())
      if (!digit.isSame())
        offsets[digit.dim] -=
            position[digit.dim] / digit.stride % digit.size * digit.stride;
    Value mine = e.i1(true);
    for (auto [base, at, offset] : llvm::zip(bases, position, offsets))
      mine = e.both(e.eq(base, at - offset), mine);
    Value &result = results[share.find(offsets)];
    result = e.select(mine, get(index), result);
  }
  return results;
}

Values tiles::lowerIota(const Site &site, IotaOp op) {
  Share share(op.getType());
  auto dim = static_cast<int64_t>(op.getDim());
  // Else LLVM hoists every index out of the loops around, into a register.
  Value base = share.getBase(site.e, site.role.thread, dim);
  if (!getConstantIntValue(base))
    base = pin(site.e, base)[0];
  DenseMap<int64_t, Value> indices;
  return llvm::map_to_vector(share.elements, [&](const Coordinates &element) {
    Value &index = indices[element[dim]];
    if (!index)
      index = site.e.convert(site.e.add(base, element[dim]),
                             op.getType().getElementType());
    return index;
  });
}

Values tiles::lowerRenaming(const Site &site, Operation *op) {
  ArrayRef<Value> inputs = site[op->getOperand(0)];
  if (isa<ReshapeOp>(op))
    return Values(inputs);
  Share source(op->getOperand(0).getType());
  Values results;
  for (Coordinates element : Share(op->getResultTypes()[0]).elements) {
    if (auto broadcast = dyn_cast<BroadcastOp>(op))
      element.erase(element.begin() + broadcast.getDim());
    else
      element = applyPermutation(
          element,
          invertPermutationVector(cast<TransposeOp>(op).getPermutation()));
    results.push_back(inputs[source.find(element)]);
  }
  return results;
}

//===----------------------------------------------------------------------===//
// Reductions
//===----------------------------------------------------------------------===//

static arith::AtomicRMWKind getArithKind(ReduceKind kind, Type type) {
  using Kind = arith::AtomicRMWKind;
  if (kind == ReduceKind::Add)
    return type.isInteger() ? Kind::addi : Kind::addf;
  if (kind == ReduceKind::Max)
    return type.isInteger() ? Kind::maxs : Kind::maxnumf;
  return type.isInteger() ? Kind::mins : Kind::minnumf;
}

static Value exchangeWithLane(Emitter &e, Value value, int64_t laneMask) {
  Values words = packWords(e, value);
  Value everyLane = e.i32(-1), partner = e.i32(laneMask),
        last = e.i32(kWarpThreads - 1);
  for (Value &word : words)
    word = e.convert(NVVM::ShflOp::create(e, e.getI32Type(), everyLane,
                                          e.toI32(word), partner, last,
                                          NVVM::ShflKind::bfly, nullptr),
                     word.getType());
  return unpackWords(e, words, value.getType())[0];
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
