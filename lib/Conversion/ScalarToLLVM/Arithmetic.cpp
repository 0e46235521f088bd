//===- Arithmetic.cpp - The scalar ops that LLVM lacks --------------------===//
//
// Each rule rewrites an op into simpler ones, which are then looked at in turn:
// a vector op into scalar ones, a narrow float op into one on f32, and that
// into an instruction or a library call. Host and device share all but the last
// step, so that a value is the same on whichever side of a launch it is
// computed.
//
//===----------------------------------------------------------------------===//

#include "TileDialect/Conversion/ScalarToLLVM.h"

#include "TileDialect/Conversion/RuntimeABI.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tiles;

/// Of an f32's significand.
constexpr unsigned kSingleBits = 24;

static bool isFloat8(Type type) {
  return isa<Float8E4M3FNType, Float8E5M2Type>(getElementTypeOrSelf(type));
}

static bool isNarrowFloat(Type type) {
  Type element = getElementTypeOrSelf(type);
  return isFloat8(element) || element.isF16() || element.isBF16();
}

static bool anyType(Operation *op, function_ref<bool(Type)> predicate) {
  return llvm::any_of(op->getOperandTypes(), predicate) ||
         llvm::any_of(op->getResultTypes(), predicate);
}

static Type withElement(Type type, Type element) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(element) : element;
}

static arith::FastMathFlags getFastMath(Operation *op) {
  auto withFlags = dyn_cast<arith::ArithFastMathInterface>(op);
  arith::FastMathFlagsAttr flags =
      withFlags ? withFlags.getFastMathFlagsAttr() : nullptr;
  return flags ? flags.getValue() : arith::FastMathFlags::none;
}

/// The name that libm and libdevice share for the op's function on f64.
static StringRef getLibraryName(Operation *op) {
  if (isa<arith::RemFOp>(op))
    return "fmod";
  if (isa<math::PowFOp>(op))
    return "pow";
  if (isa<math::AcosOp, math::AcoshOp, math::AsinOp, math::AsinhOp,
          math::AtanOp, math::Atan2Op, math::AtanhOp, math::CbrtOp, math::CosOp,
          math::CoshOp, math::ErfOp, math::ErfcOp, math::ExpOp, math::Exp2Op,
          math::ExpM1Op, math::LogOp, math::Log10Op, math::Log1pOp,
          math::Log2Op, math::SinOp, math::SinhOp, math::TanOp, math::TanhOp>(
          op))
    return op->getName().stripDialect();
  return {};
}

namespace {
class Expander : public OpBuilder::Listener {
public:
  Expander(Operation *root, Processor processor, SymbolTable &symbols)
      : builder(root->getLoc(), root->getContext(), this), symbols(symbols),
        onDevice(processor == Processor::Device) {
    root->walk([&](Operation *op) { notifyOperationInserted(op, {}); });
  }

  LogicalResult run();

private:
  using Values = SmallVector<Value, 2>;

  void notifyOperationInserted(Operation *op, OpBuilder::InsertPoint) override {
    if (isa_and_present<arith::ArithDialect, math::MathDialect>(
            op->getDialect()) &&
        !isa<arith::ConstantOp, arith::SelectOp, arith::BitcastOp>(op))
      pending.push_back(op);
  }

  // Each of these gives the op's new results, or none if it is left as it is.
  Values expand(Operation *op);
  Values unroll(Operation *op);
  Values promote(Operation *op);
  Values classify(Operation *op);
  Values approximate(Operation *op);
  Values convertOnHost(Operation *op);
  Values extendFloat8(arith::ExtFOp op);
  Values truncateToFloat8(arith::TruncFOp op);
  Values truncateDirected(arith::TruncFOp op);
  Values raiseInteger(math::IPowIOp op);

  /// Whether the processor has no arithmetic on the type.
  bool isEmulated(Type type) const {
    return onDevice ? isFloat8(type) : isNarrowFloat(type);
  }
  Value constant(Type type, double value) {
    return arith::ConstantOp::create(builder,
                                     builder.getFloatAttr(type, value));
  }
  Value integer(Type type, int64_t value) {
    return arith::ConstantOp::create(
        builder,
        builder.getIntegerAttr(
            type, APInt(64, value).trunc(type.getIntOrFloatBitWidth())));
  }
  Value intrinsic(Type result, const Twine &name, ValueRange arguments) {
    return LLVM::CallIntrinsicOp::create(
               builder, result, builder.getStringAttr("llvm.nvvm." + name),
               arguments)
        .getResult(0);
  }
  Value resize(Value value, Type element);
  Value roundToOdd(Value wide);
  Value roundIntegerToOdd(Value whole, bool isSigned);
  Value limitAddend(Value product, Value addend);
  Value restoreInfinity(Value narrow, Value wide);
  Value call(const Twine &name, Type result, ValueRange arguments);
  Values refuse(Operation *op, const Twine &message);

  ImplicitLocOpBuilder builder;
  SymbolTable &symbols;
  bool onDevice;
  bool hasFailed = false;
  std::vector<Operation *> pending;
};
} // namespace

Expander::Values Expander::refuse(Operation *op, const Twine &message) {
  emitError(op->getLoc()) << "this '" << op->getName() << "' " << message;
  hasFailed = true;
  return {};
}

Value Expander::call(const Twine &name, Type result, ValueRange arguments) {
  FailureOr<Value> value =
      callExternal(builder, symbols, name.str(), result, arguments);
  hasFailed |= failed(value);
  // The size of a workspace is found by running a function up to its first
  // effect, and this is none.
  if (succeeded(value) && !onDevice) {
    auto never = LLVM::ModRefInfo::NoModRef;
    value->getDefiningOp<LLVM::CallOp>().setMemoryEffectsAttr(
        builder.getAttr<LLVM::MemoryEffectsAttr>(never, never, never, never,
                                                 never, never));
  }
  return succeeded(value) ? *value
                          : ub::PoisonOp::create(builder, result).getResult();
}

/// Converts floats to a type that is wider, narrower or the same.
Value Expander::resize(Value value, Type element) {
  Type from = getElementTypeOrSelf(value);
  Type type = withElement(value.getType(), element);
  if (from == element)
    return value;
  if (from.getIntOrFloatBitWidth() < element.getIntOrFloatBitWidth())
    return arith::ExtFOp::create(builder, type, value);
  return arith::TruncFOp::create(builder, type, value);
}

Expander::Values Expander::unroll(Operation *op) {
  auto shape = cast<VectorType>(op->getResult(0).getType());
  SmallVector<Values> elements(op->getNumResults());
  for (int64_t lane = 0; lane < shape.getNumElements(); ++lane) {
    OperationState state(op->getLoc(), op->getName());
    for (Value operand : op->getOperands())
      state.addOperands({vector::ExtractOp::create(builder, operand, lane)});
    for (Type type : op->getResultTypes())
      state.addTypes(getElementTypeOrSelf(type));
    state.addAttributes(op->getAttrDictionary().getValue());
    for (OpResult result : builder.create(state)->getResults())
      elements[result.getResultNumber()].push_back(result);
  }
  Values results;
  for (auto [type, lanes] : llvm::zip(op->getResultTypes(), elements))
    results.push_back(vector::FromElementsOp::create(builder, type, lanes));
  return results;
}

/// Leaves an integer few enough bits for f32, so that rounding that to bf16
/// gives what rounding once would.
Value Expander::roundIntegerToOdd(Value whole, bool isSigned) {
  Type type = whole.getType();
  Value size = isSigned ? math::AbsIOp::create(builder, whole) : whole;
  Value spare = integer(type, type.getIntOrFloatBitWidth() - kSingleBits + 1);
  Value shift = arith::SubIOp::create(
      builder, spare,
      arith::MinUIOp::create(builder, spare,
                             math::CountLeadingZerosOp::create(builder, size)));
  Value last = arith::ShLIOp::create(builder, integer(type, 1), shift);
  Value lost = arith::AndIOp::create(
      builder, whole, arith::SubIOp::create(builder, last, integer(type, 1)));
  Value isExact = arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, lost,
                                        integer(type, 0));
  return arith::SelectOp::create(
      builder, isExact, whole,
      arith::OrIOp::create(builder, arith::XOrIOp::create(builder, whole, lost),
                           last));
}

/// An addend far below a product of bf16 can still break a tie. This raises it
/// to where f64 holds their sum.
Value Expander::limitAddend(Value product, Value addend) {
  using arith::CmpFPredicate;
  Type type = addend.getType();
  auto compare = [&](CmpFPredicate predicate, Value a, Value b) -> Value {
    return arith::CmpFOp::create(builder, predicate, a, b);
  };
  Value least = arith::MulFOp::create(
      builder, math::AbsFOp::create(builder, product), constant(type, 0x1p-30));
  Value isTiny = arith::AndIOp::create(
      builder, compare(CmpFPredicate::ONE, addend, constant(type, 0)),
      compare(CmpFPredicate::OLT, math::AbsFOp::create(builder, addend),
              least));
  isTiny = arith::AndIOp::create(
      builder, isTiny,
      compare(CmpFPredicate::OLT, least, constant(type, HUGE_VAL)));
  return arith::SelectOp::create(
      builder, isTiny, math::CopySignOp::create(builder, least, addend),
      addend);
}

/// The bits of an infinity follow those of the value that it saturated to.
Value Expander::restoreInfinity(Value narrow, Value wide) {
  Type byte = builder.getI8Type();
  Value bits = arith::AddIOp::create(
      builder, arith::BitcastOp::create(builder, byte, narrow),
      arith::ExtUIOp::create(builder, byte,
                             math::IsInfOp::create(builder, wide)));
  return arith::BitcastOp::create(builder, narrow.getType(), bits);
}

static bool canOverflow(Operation *op) {
  return isa<arith::AddFOp, arith::SubFOp, arith::MulFOp, arith::DivFOp,
             arith::SIToFPOp, arith::UIToFPOp, math::FmaOp, math::ExpOp,
             math::Exp2Op, math::ExpM1Op, math::SinhOp, math::CoshOp,
             math::TanOp, math::PowFOp, math::FPowIOp>(op);
}

/// Whether `op` converts to bf16 an integer that f32 may not hold.
static bool convertsWideInteger(Operation *op) {
  return isa<arith::SIToFPOp, arith::UIToFPOp>(op) &&
         getElementTypeOrSelf(op->getResult(0)).isBF16() &&
         getElementTypeOrSelf(op->getOperand(0)).getIntOrFloatBitWidth() >
             kSingleBits;
}

Expander::Values Expander::promote(Operation *op) {
  // Nothing may be rounded twice.
  bool isFused = isa<math::FmaOp>(op);
  Type wide = isFused ? builder.getF64Type() : builder.getF32Type();
  OperationState state(op->getLoc(), op->getName());
  for (Value operand : op->getOperands())
    state.addOperands(isNarrowFloat(operand.getType()) ? resize(operand, wide)
                                                       : operand);
  MutableArrayRef<Value> operands = state.operands;
  if (convertsWideInteger(op))
    operands[0] = roundIntegerToOdd(operands[0], isa<arith::SIToFPOp>(op));
  if (isFused && op->getResult(0).getType().isBF16())
    operands[2] = limitAddend(
        arith::MulFOp::create(builder, operands[0], operands[1]), operands[2]);
  for (Type type : op->getResultTypes())
    state.addTypes(isNarrowFloat(type) ? withElement(type, wide) : type);
  state.addAttributes(op->getAttrDictionary().getValue());
  Values results = builder.create(state)->getResults();
  for (auto [result, type] : llvm::zip(results, op->getResultTypes())) {
    Value narrow = resize(result, getElementTypeOrSelf(type));
    result = isa<Float8E5M2Type>(type) && !canOverflow(op)
                 ? restoreInfinity(narrow, result)
                 : narrow;
  }
  return results;
}

Expander::Values Expander::classify(Operation *op) {
  using arith::CmpFPredicate;
  auto type = cast<FloatType>(op->getOperand(0).getType());
  Type wide = type.isF64() ? type : builder.getF32Type();
  Value value = resize(op->getOperand(0), wide);
  if (isa<math::IsNaNOp>(op))
    return {arith::CmpFOp::create(builder, CmpFPredicate::UNO, value, value)};
  Value magnitude = math::AbsFOp::create(builder, value);
  auto compare = [&](CmpFPredicate predicate, double bound) -> Value {
    return arith::CmpFOp::create(builder, predicate, magnitude,
                                 constant(wide, bound));
  };
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (isa<math::IsInfOp>(op))
    return {compare(CmpFPredicate::OEQ, kInfinity)};
  Value finite = compare(CmpFPredicate::OLT, kInfinity);
  if (isa<math::IsFiniteOp>(op))
    return {finite};
  double smallest = APFloat::getSmallestNormalized(type.getFloatSemantics())
                        .convertToDouble();
  return {arith::AndIOp::create(builder, finite,
                                compare(CmpFPredicate::OGE, smallest))};
}

// The forms that keep subnormal numbers take several instructions each.
Expander::Values Expander::approximate(Operation *op) {
  namespace numbers = llvm::numbers;
  Value x = op->getOperand(0);
  Type type = x.getType();
  auto apply = [&](StringRef name, ValueRange arguments) {
    return intrinsic(type, name + ".approx.ftz.f", arguments);
  };
  auto scale = [&](Value value, double factor) -> Value {
    return arith::MulFOp::create(builder, value, constant(type, factor),
                                 getFastMath(op));
  };
  if (isa<math::ExpOp, math::Exp2Op>(op))
    return {intrinsic(type, "ex2.approx.ftz",
                      isa<math::ExpOp>(op) ? scale(x, numbers::log2e) : x)};
  if (isa<math::Log2Op>(op))
    return {apply("lg2", x)};
  if (isa<math::LogOp>(op))
    return {scale(apply("lg2", x), numbers::ln2)};
  if (isa<math::Log10Op>(op))
    return {scale(apply("lg2", x), numbers::ln2 / numbers::ln10)};
  if (isa<math::SinOp, math::CosOp, math::SqrtOp, math::RsqrtOp>(op))
    return {apply(op->getName().stripDialect(), x)};
  if (isa<math::TanhOp>(op))
    return {LLVM::TanhOp::create(builder, x, LLVM::FastmathFlags::afn)};
  if (isa<arith::DivFOp>(op))
    return {matchPattern(x, m_OneFloat()) ? apply("rcp", op->getOperand(1))
                                          : apply("div", op->getOperands())};
  return {};
}

// LLVM would call functions for these that not every system's libgcc has.
Expander::Values Expander::convertOnHost(Operation *op) {
  Value value = op->getOperand(0);
  Type from = value.getType(), to = op->getResult(0).getType();
  Type word = builder.getI64Type(), wide = builder.getF64Type();
  auto getBitsType = [&](Type type) {
    return builder.getIntegerType(type.getIntOrFloatBitWidth());
  };
  if (isNarrowFloat(from)) {
    Value bits = arith::BitcastOp::create(builder, getBitsType(from), value);
    value = call("tileWidenFloat", wide,
                 {integer(word, *getRuntimeElement(from)),
                  arith::ExtUIOp::create(builder, word, bits)});
  }
  if (!isNarrowFloat(to))
    return {resize(value, to)};
  Value bits =
      call("tileNarrowFloat", word,
           {integer(word, *getRuntimeElement(to)), resize(value, wide)});
  return {arith::BitcastOp::create(
      builder, to, arith::TruncIOp::create(builder, getBitsType(to), bits))};
}

static StringRef getFloat8PairName(Type type) {
  return isa<Float8E5M2Type>(getElementTypeOrSelf(type)) ? "e5m2x2" : "e4m3x2";
}

// The instructions convert pairs, and this takes a pair or a scalar.
Expander::Values Expander::extendFloat8(arith::ExtFOp op) {
  Type from = op.getIn().getType(), i16 = builder.getI16Type();
  Value bits = arith::BitcastOp::create(
      builder, withElement(from, builder.getI8Type()), op.getIn());
  bool isPair = isa<VectorType>(from);
  bits = isPair ? LLVM::BitcastOp::create(builder, i16, bits).getResult()
                : arith::ExtUIOp::create(builder, i16, bits).getResult();
  Value halves = intrinsic(VectorType::get(2, builder.getF16Type()),
                           getFloat8PairName(from) + ".to.f16x2.rn", bits);
  if (!isPair)
    halves = vector::ExtractOp::create(builder, halves, 0);
  Type to = getElementTypeOrSelf(op.getType());
  return {
      resize(to.isBF16() ? resize(halves, builder.getF32Type()) : halves, to)};
}

/// Narrows an f64 to f32, so that rounding that again gives what rounding once
/// would.
Value Expander::roundToOdd(Value wide) {
  Type f32 = builder.getF32Type(), i32 = builder.getI32Type();
  Value narrow = intrinsic(f32, "d2f.rz", wide);
  Value inexact = arith::CmpFOp::create(builder, arith::CmpFPredicate::ONE,
                                        resize(narrow, wide.getType()), wide);
  Value bits = arith::OrIOp::create(
      builder, arith::BitcastOp::create(builder, i32, narrow),
      arith::ExtUIOp::create(builder, i32, inexact));
  return arith::BitcastOp::create(builder, f32, bits);
}

Expander::Values Expander::truncateToFloat8(arith::TruncFOp op) {
  Type f32 = builder.getF32Type();
  auto getSingle = [&](Value value) {
    return value.getType().isF64() ? roundToOdd(value) : resize(value, f32);
  };
  bool isPair = isa<VectorType>(op.getType());
  Value low = getSingle(
      isPair ? vector::ExtractOp::create(builder, op.getIn(), 0) : op.getIn());
  Value high =
      isPair ? getSingle(vector::ExtractOp::create(builder, op.getIn(), 1))
             : constant(f32, 0);
  Value bits = intrinsic(builder.getI16Type(),
                         "ff.to." + getFloat8PairName(op.getType()) + ".rn",
                         {high, low});
  Type bytes = withElement(op.getType(), builder.getI8Type());
  bits = isPair ? LLVM::BitcastOp::create(builder, bytes, bits).getResult()
                : arith::TruncIOp::create(builder, bytes, bits).getResult();
  return {arith::BitcastOp::create(builder, op.getType(), bits)};
}

Expander::Values Expander::truncateDirected(arith::TruncFOp op) {
  using arith::RoundingMode;
  RoundingMode mode = *op.getRoundingmode();
  Type from = op.getIn().getType(), to = op.getType();
  if (mode == RoundingMode::to_nearest_even)
    return {resize(op.getIn(), to)};
  if (!onDevice || isFloat8(to) || mode == RoundingMode::to_nearest_away)
    return refuse(op, "has a rounding mode that is not supported here; use "
                      "'to_nearest_even'");
  StringRef suffix = mode == RoundingMode::upward     ? "rp"
                     : mode == RoundingMode::downward ? "rm"
                                                      : "rz";
  std::string instruction =
      llvm::formatv("cvt.{0}.{1}.{2} $0, $1;", suffix, to, from);
  std::string constraints = llvm::formatv("={0},{1}", to.isF32() ? 'f' : 'h',
                                          from.isF32() ? 'f' : 'd');
  return {LLVM::InlineAsmOp::create(
              builder, to, op.getIn(), instruction, constraints,
              /*has_side_effects=*/false, /*is_align_stack=*/false,
              LLVM::TailCallKind::None, nullptr, nullptr)
              .getRes()};
}

Expander::Values Expander::raiseInteger(math::IPowIOp op) {
  using arith::CmpIPredicate;
  Type type = op.getType();
  if (type.isIndex()) {
    auto cast = [&](Value value, Type to) -> Value {
      return arith::IndexCastOp::create(builder, to, value);
    };
    Type word = builder.getI64Type();
    return {cast(math::IPowIOp::create(builder, cast(op.getLhs(), word),
                                       cast(op.getRhs(), word)),
                 type)};
  }
  if (type.isInteger(1))
    return {arith::SelectOp::create(builder, op.getRhs(), op.getLhs(),
                                    integer(type, 1))};
  Value zero = integer(type, 0), one = integer(type, 1);
  // Square and multiply, over the exponent's bits from the lowest.
  auto loop = scf::ForOp::create(
      builder, zero, integer(type, type.getIntOrFloatBitWidth()), one,
      ValueRange{one, op.getLhs()},
      [&](OpBuilder &body, Location loc, Value bit, ValueRange carried) {
        Value product = carried[0], square = carried[1];
        Value isSet = arith::TruncIOp::create(
            body, loc, body.getI1Type(),
            arith::ShRUIOp::create(body, loc, op.getRhs(), bit));
        Value factor = arith::SelectOp::create(body, loc, isSet, square, one);
        scf::YieldOp::create(
            body, loc,
            ValueRange{arith::MulIOp::create(body, loc, product, factor),
                       arith::MulIOp::create(body, loc, square, square)});
      });
  // A negative power rounds to zero, unless the base is 1 or -1.
  Value isFraction = arith::AndIOp::create(
      builder,
      arith::CmpIOp::create(builder, CmpIPredicate::slt, op.getRhs(), zero),
      arith::CmpIOp::create(builder, CmpIPredicate::ne,
                            math::AbsIOp::create(builder, op.getLhs()), one));
  return {
      arith::SelectOp::create(builder, isFraction, zero, loop.getResult(0))};
}

static bool isUnsupported(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getRank() != 1 || vector.isScalable() ||
           isUnsupported(vector.getElementType());
  constexpr unsigned kMaxIntegerBits = 64;
  if (auto integer = dyn_cast<IntegerType>(type))
    return integer.getWidth() == 0 || integer.getWidth() > kMaxIntegerBits;
  return !getRuntimeElement(type);
}

Expander::Values Expander::expand(Operation *op) {
  if (isa<arith::ScalingExtFOp, arith::ScalingTruncFOp>(op))
    return refuse(op, "is not supported; convert and multiply instead");
  if (anyType(op, isUnsupported))
    return refuse(op, "works on an unsupported type; use integers of up to 64 "
                      "bits, f16, bf16, f32, f64, f8E4M3FN or f8E5M2");

  auto truncate = dyn_cast<arith::TruncFOp>(op);
  bool isDirected = truncate && truncate.getRoundingmode();
  bool converts = truncate || isa<arith::ExtFOp>(op);
  // Before Hopper, LLVM would round such an integer twice.
  bool emulated = anyType(op, [&](Type type) { return isEmulated(type); }) ||
                  convertsWideInteger(op);
  bool mayApproximate =
      onDevice &&
      arith::bitEnumContainsAll(getFastMath(op), arith::FastMathFlags::afn);
  bool isNative =
      isa<math::AbsFOp, math::CopySignOp, math::FmaOp>(op) ||
      (isa<arith::ArithDialect>(op->getDialect()) && !isa<arith::RemFOp>(op) &&
       !(isa<arith::DivFOp>(op) && mayApproximate));
  if (isNative && !emulated && !isDirected)
    return {};

  Type type = op->getResult(0).getType();
  if (auto vector = dyn_cast<VectorType>(type))
    if (!(onDevice && converts && !isDirected && vector.getNumElements() == 2))
      return unroll(op);
  if (isDirected)
    return truncateDirected(truncate);
  if (converts && !onDevice)
    return convertOnHost(op);
  if (converts)
    return truncate ? truncateToFloat8(truncate)
                    : extendFloat8(cast<arith::ExtFOp>(op));
  if (isa<math::IsFiniteOp, math::IsInfOp, math::IsNaNOp, math::IsNormalOp>(op))
    return classify(op);
  if (anyType(op, isNarrowFloat))
    return promote(op);
  if (mayApproximate && type.isF32())
    if (Values results = approximate(op); !results.empty())
      return results;

  Value x = op->getOperand(0);
  if (StringRef name = getLibraryName(op); !name.empty())
    return {call((onDevice ? "__nv_" : "") + name + (type.isF32() ? "f" : ""),
                 type, op->getOperands())};
  arith::FastMathFlags flags = getFastMath(op);
  return llvm::TypeSwitch<Operation *, Values>(op)
      .Case([&](math::IPowIOp power) { return raiseInteger(power); })
      .Case([&](math::FPowIOp power) -> Values {
        // An f32 could not tell a large odd exponent from an even one.
        Type wide = builder.getF64Type();
        Value exponent = power.getRhs();
        if (exponent.getType().isIndex())
          exponent = arith::IndexCastOp::create(builder, builder.getI64Type(),
                                                exponent);
        exponent = arith::SIToFPOp::create(builder, wide, exponent);
        return {resize(math::PowFOp::create(builder, resize(x, wide), exponent),
                       type)};
      })
      .Case([&](math::RsqrtOp) -> Values {
        Value root = math::SqrtOp::create(builder, x, flags);
        return {arith::DivFOp::create(builder, constant(type, 1), root, flags)};
      })
      .Case([&](math::SincosOp) -> Values {
        return {math::SinOp::create(builder, x, flags),
                math::CosOp::create(builder, x, flags)};
      })
      .Case([&](math::ClampFOp clamp) -> Values {
        Value capped =
            arith::MinimumFOp::create(builder, x, clamp.getMax(), flags);
        return {
            arith::MaximumFOp::create(builder, capped, clamp.getMin(), flags)};
      })
      .Default(Values());
}

LogicalResult Expander::run() {
  // Expanding an op adds to the list.
  for (size_t next = 0; next < pending.size() && !hasFailed; ++next) {
    Operation *op = pending[next];
    builder.setLoc(op->getLoc());
    builder.setInsertionPoint(op);
    Values results = expand(op);
    if (results.empty())
      continue;
    op->replaceAllUsesWith(results);
    op->erase();
  }
  return failure(hasFailed);
}

LogicalResult tiles::expandArithmetic(Operation *root, Processor processor,
                                      SymbolTable &symbols) {
  return Expander(root, processor, symbols).run();
}
