//===- Arithmetic.cpp - Elementwise ops, constants and shapes -------------===//

#include "Distribute.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

#include <map>

using namespace mlir;
using namespace mlir::tiles;

/// One instruction converts two values, and leaves them packed.
static Values truncateInPairs(const Site &site, arith::TruncFOp op) {
  Emitter &e = site.e;
  ArrayRef<Value> inputs = site[op.getIn()];
  Type element = getElementTypeOrSelf(op.getType());
  // LLVM splits a pair whose halves are used apart, and ptxas serialises the
  // gemms whose accumulators it then finds converted one by one.
  bool isAccumulator = site.chainLengths.contains(inputs.front());
  bool keepsPairs =
      site.cta.hasGemms() && element.isFloat(16) &&
      llvm::any_of(op->getUsers(), [&](Operation *user) {
        return user->hasTrait<OpTrait::Elementwise>() ||
               (isAccumulator && !isa<AsyncGemmOp, WindowOpInterface>(user));
      });
  Values results;
  for (; !inputs.empty(); inputs = inputs.drop_front(2)) {
    Value pair = vector::FromElementsOp::create(
        e, VectorType::get(2, inputs[0].getType()), inputs.take_front(2));
    pair =
        arith::TruncFOp::create(e, VectorType::get(2, element), pair,
                                op.getRoundingmodeAttr(), op.getFastmathAttr());
    Values halves;
    for (int64_t half : {0, 1})
      halves.push_back(vector::ExtractOp::create(e, pair, half));
    results.append(keepsPairs
                       ? unpackWords(e, pin(e, packWords(e, halves)), element)
                       : halves);
  }
  return results;
}

/// Two integers of four bits, at the low end of each half of a word. Other bits
/// are junk.
static Value spreadNibbles(Emitter &e, Value low, Value high) {
  auto widen = [&](Value value) -> Value {
    return arith::ExtUIOp::create(e, e.getI32Type(), value);
  };
  Value byte, shifted;
  APInt distance;
  // Most often they are the halves of one byte, which one product spreads.
  if (matchPattern(low, m_Op<arith::TruncIOp>(matchers::m_Any(&byte))) &&
      byte.getType().isInteger(CHAR_BIT) &&
      matchPattern(high,
                   m_Op<arith::TruncIOp>(m_Op<arith::ShRUIOp>(
                       matchers::m_Any(&shifted), m_ConstantInt(&distance)))) &&
      shifted == byte && distance == 4)
    return e.mul(widen(byte), 0x1001);
  Value second = e.shiftLeft(widen(high), 16);
  return e.either(widen(low), second);
}

/// Converts integers of four bits with no instruction that converts, as those
/// are slow. Put into the mantissa of a float whose last bit is worth 1, an
/// integer is added to it.
static Values convertNibbles(Emitter &e, ArrayRef<Value> inputs,
                             FloatType element, bool isSigned) {
  constexpr int64_t kBothHalves = 0x10001, kNibble = 0xF, kSign = 8;
  int64_t offset = (int64_t{1} << (element.getFPMantissaWidth() - 1)) +
                   (isSigned ? kSign : 0);
  FloatAttr bias = e.getFloatAttr(element, static_cast<double>(offset));
  auto pair = VectorType::get(2, element);
  Value biases = arith::ConstantOp::create(
      e, DenseElementsAttr::get(pair, Attribute(bias)));
  Value mask = e.i32(kNibble * kBothHalves);
  Value bits =
      e.i32(bias.getValue().bitcastToAPInt().getSExtValue() * kBothHalves);
  Values results;
  for (; !inputs.empty(); inputs = inputs.drop_front(2)) {
    // (a & b) ^ c, which ptxas makes two instructions where both are constants.
    Value word =
        emitInlinePtx(e, "lop3.b32 $0, $1, $2, $3, 0x6A;", e.getI32Type(),
                      {spreadNibbles(e, inputs[0], inputs[1]), mask, bits})[0];
    Value values = arith::SubFOp::create(
        e, LLVM::BitcastOp::create(e, pair, word), biases);
    for (int64_t half : {0, 1})
      results.push_back(vector::ExtractOp::create(e, values, half));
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
    return {truncateInPairs(site, truncate)};
  if (Type element = getElementTypeOrSelf(op->getResult(0));
      isa<arith::SIToFPOp, arith::UIToFPOp>(op) && count % 2 == 0 &&
      element.isFloat(16) &&
      getElementTypeOrSelf(op->getOperand(0)).isInteger(4))
    return {convertNibbles(site.e, site[op->getOperand(0)],
                           cast<FloatType>(element), isa<arith::SIToFPOp>(op))};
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

Values tiles::lowerScale(const Site &site, ScaleOp op) {
  Emitter &e = site.e;
  ArrayRef<Value> tile = site[op.getTile()], factors = site[op.getFactors()];
  Value one = arith::ConstantOp::create(e, e.getF32FloatAttr(1)),
        differs = e.i1(false);
  for (Value factor : llvm::SetVector<Value>(llvm::from_range, factors))
    differs = e.either(
        arith::CmpFOp::create(e, arith::CmpFPredicate::UNE, factor, one),
        differs);
  differs = NVVM::VoteSyncOp::create(e, e.getI1Type(), e.i32(kAllLanes),
                                     differs, NVVM::VoteSyncKind::any);
  auto branch = scf::IfOp::create(e, ValueRange(tile).getTypes(), differs,
                                  /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(e);
  e.setInsertionPointToStart(branch.thenBlock());
  Values products;
  for (auto [element, factor] : llvm::zip(tile, factors))
    products.push_back(arith::MulFOp::create(e, element, factor));
  // Unpinned, LLVM would compute them all and then select.
  scf::YieldOp::create(e, pin(e, products));
  e.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(e, tile);
  return branch.getResults();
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

Values tiles::lowerElements(const Site &site, ElementOpInterface op) {
  Share share(op->getResultTypes()[0]);
  SmallVector<std::optional<Share>, 2> sources;
  for (Type type : op->getOperandTypes())
    sources.push_back(isa<TensorType>(type) ? std::optional(Share(type))
                                            : std::nullopt);
  // The thread's start along each dimension that the op asks about.
  llvm::MapVector<int64_t, Value> bases;
  std::map<SmallVector<uintptr_t, 3>, Value> done;
  return llvm::map_to_vector(share.elements, [&](const Coordinates &element) {
    Values operands;
    for (auto [use, source] : llvm::zip(op->getOpOperands(), sources)) {
      Coordinates index = element;
      op.mapToOperand(use, index);
      operands.push_back(source ? site[use.get()][source->find(index)]
                                : use.get());
    }
    auto getKey = [&] {
      SmallVector<uintptr_t, 3> key;
      for (Value operand : operands)
        key.push_back(
            reinterpret_cast<uintptr_t>(operand.getAsOpaquePointer()));
      for (auto [dim, base] : bases)
        key.push_back(element[dim]);
      return key;
    };
    if (auto known = done.find(getKey()); known != done.end())
      return known->second;
    Value result = op.buildElement(site.e, operands, [&](int64_t dim) {
      Value &base = bases[dim];
      if (!base) {
        base = share.getBase(site.e, site.role.thread, dim);
        // Else LLVM hoists every index out of the loops around, into a
        // register.
        if (!getConstantIntValue(base))
          base = pin(site.e, base)[0];
      }
      return site.e.add(base, element[dim]);
    });
    return done[getKey()] = result;
  });
}

Values tiles::lowerPart(const Site &site, PartOp op) {
  Share from(op.getSource().getType()), to(op.getType());
  return llvm::map_to_vector(to.elements, [&](Coordinates element) -> Value {
    if ((element[op.getDim()] += op.getOffsetAttr().getInt()) <
        from.shape[op.getDim()])
      return site[op.getSource()][from.find(element)];
    return arith::ConstantOp::create(
        site.e, site.e.getZeroAttr(op.getType().getElementType()));
  });
}

Values tiles::lowerJoin(const Site &site, JoinOp op) {
  Share to(op.getType());
  Values results(to.elements.size());
  int64_t offset = 0;
  for (Value source : op.getSources()) {
    Share from(source.getType());
    for (auto [place, value] : llvm::zip(from.elements, site[source])) {
      place[op.getDim()] += offset;
      results[to.find(place)] = value;
    }
    offset += from.shape[op.getDim()];
  }
  return results;
}
