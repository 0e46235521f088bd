//===- LowerScalars.cpp - Narrow floats and safe divisions ----------------===//
//
// CPUs differ in what they can do with f16, bf16 and fp8, and in how they
// round. So each op on them is done in a wider type, and rounded once by the
// runner's own conversion. So is an op that gets noise.
//
//===----------------------------------------------------------------------===//

#include "Freedoms.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tiles;

static bool isNarrow(Type type) {
  return isa<FloatType>(type) && type.getIntOrFloatBitWidth() < 32;
}

static Type getBitsType(Type type) {
  return IntegerType::get(type.getContext(), type.getIntOrFloatBitWidth());
}

static harness::Element getNarrowElement(Type type) {
  return getRunnerElement(type).value_or(harness::Element::F16);
}

/// The value of each `f8E8M0FNU`.
static const float *getScales() {
  static const auto scales = [] {
    std::array<float, 256> table{};
    for (int bits = 0; bits < 255; ++bits)
      table[bits] = std::ldexp(1.0F, bits - 127);
    table.back() = NAN;
    return table;
  }();
  return scales.data();
}

/// Extends a float exactly, to f32 or f64.
static Value widen(ImplicitLocOpBuilder &builder, Value value, Type wide) {
  if (Type type = value.getType(); isNarrow(type)) {
    Value bits = arith::BitcastOp::create(builder, getBitsType(type), value);
    Value index = arith::ExtUIOp::create(builder, builder.getI64Type(), bits);
    Type f32 = builder.getF32Type();
    value = LLVM::LoadOp::create(
        builder, f32,
        emitElementAddress(builder,
                           isEncodedElement(type)
                               ? getScales()
                               : getNarrowFloatValues(getNarrowElement(type)),
                           f32, index));
  }
  if (value.getType() == wide)
    return value;
  return arith::ExtFOp::create(builder, wide, value);
}

static int64_t encode(int64_t element, double value) {
  return encodeNarrowFloat(static_cast<harness::Element>(element), value);
}

static int64_t encodeKeepingInfinity(int64_t element, double value) {
  int64_t bits = 0;
  writeFloat(static_cast<harness::Element>(element), &bits, value);
  return bits;
}

static bool canOverflow(Operation *op) {
  return isa<arith::AddFOp, arith::SubFOp, arith::MulFOp, arith::DivFOp,
             arith::TruncFOp, math::FmaOp, math::ExpOp, math::Exp2Op,
             math::ExpM1Op, math::SinhOp, math::CoshOp, math::TanOp,
             math::PowFOp, math::FPowIOp>(op);
}

/// Rounds an f64 to the result of `op`.
static Value narrow(ImplicitLocOpBuilder &builder, Value value, Operation *op) {
  Type type = op->getResult(0).getType();
  if (type.isF32())
    return arith::TruncFOp::create(builder, type, value);
  if (!isNarrow(type))
    return value;
  Type word = builder.getI64Type();
  Value element = arith::ConstantIntOp::create(
      builder, word, static_cast<int64_t>(getNarrowElement(type)));
  auto *function = canOverflow(op) ? &encode : &encodeKeepingInfinity;
  Value bits = emitCall(builder, reinterpret_cast<const void *>(function), word,
                        {element, value});
  return arith::BitcastOp::create(
      builder, type, arith::TruncIOp::create(builder, getBitsType(type), bits));
}

// The next two can be inexact in f64, and must not be rounded twice.

static double convertToBf16(int64_t integer, int64_t isSigned) {
  APFloat value(APFloat::BFloat());
  value.convertFromAPInt(APInt(64, integer), isSigned,
                         APFloat::rmNearestTiesToEven);
  return value.convertToDouble();
}

static double multiplyAddBf16(double a, double b, double c) {
  auto get = [](double wide) {
    return APFloat(APFloat::BFloat(),
                   APInt(16, encodeNarrowFloat(harness::Element::BF16, wide)));
  };
  APFloat value = get(a);
  value.fusedMultiplyAdd(get(b), get(c), APFloat::rmNearestTiesToEven);
  return value.convertToDouble();
}

/// The op with f64 in place of each float.
static Value computeInF64(ImplicitLocOpBuilder &builder, Operation *op,
                          ValueRange operands) {
  Type type = op->getResult(0).getType(), f64 = builder.getF64Type();
  if (isa<arith::ExtFOp, arith::TruncFOp>(op))
    return operands[0];
  if (type.isBF16() && isa<math::FmaOp>(op))
    return emitCall(builder, reinterpret_cast<const void *>(&multiplyAddBf16),
                    f64, operands);
  if (type.isBF16() && isa<arith::SIToFPOp, arith::UIToFPOp>(op) &&
      operands[0].getType().isInteger(64))
    return emitCall(
        builder, reinterpret_cast<const void *>(&convertToBf16), f64,
        {operands[0],
         arith::ConstantIntOp::create(builder, isa<arith::SIToFPOp>(op), 64)});
  OperationState state(op->getLoc(), op->getName(), operands,
                       isa<FloatType>(type) ? f64 : type, op->getAttrs());
  return builder.create(state)->getResult(0);
}

static double shake(reference::Noise *noise,
                    const reference::OpFreedom *freedom, double value,
                    double first, double second) {
  return noise->shake(*freedom, value, std::fabs(first) + std::fabs(second));
}

static Value computeWidely(ImplicitLocOpBuilder &builder, Operation *op,
                           std::optional<reference::OpFreedom> freedom,
                           Machine &machine) {
  Type type = op->getResult(0).getType(), f64 = builder.getF64Type();
  if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
    APInt bits =
        cast<FloatAttr>(constant.getValue()).getValue().bitcastToAPInt();
    return arith::BitcastOp::create(
        builder, type,
        arith::ConstantIntOp::create(builder, getBitsType(type), bits));
  }
  if (isa<arith::ExtFOp>(op) && !isNarrow(type))
    return widen(builder, op->getOperand(0), type);
  auto operands = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
    return isa<FloatType>(operand.getType()) ? widen(builder, operand, f64)
                                             : operand;
  });
  Value result = computeInF64(builder, op, operands);
  if (freedom) {
    Value second =
        isa<arith::AddFOp, arith::SubFOp>(op)
            ? operands[1]
            : arith::ConstantOp::create(builder, builder.getZeroAttr(f64));
    result = emitCall(builder, reinterpret_cast<const void *>(&shake), f64,
                      {emitAddress(builder, &machine.getNoise()),
                       emitAddress(builder, &machine.addSite(*freedom)), result,
                       operands[0], second});
  }
  return narrow(builder, result, op);
}

/// A division by zero, or one that overflows, would end the process. On a GPU
/// it gives some value, which is harmless in a tile's padding.
static void guardDivision(ImplicitLocOpBuilder &builder, Operation *op,
                          Machine &machine) {
  Type type = op->getResult(0).getType();
  unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  auto constant = [&](const APInt &value) -> Value {
    return arith::ConstantOp::create(builder,
                                     builder.getIntegerAttr(type, value));
  };
  auto equals = [&](unsigned operand, const APInt &value) -> Value {
    return arith::CmpIOp::create(builder, arith::CmpIPredicate::eq,
                                 op->getOperand(operand), constant(value));
  };
  Value isUndefined = equals(1, APInt::getZero(width));
  if (!isa<arith::DivUIOp, arith::RemUIOp, arith::CeilDivUIOp>(op)) {
    Value isLeast = equals(0, APInt::getSignedMinValue(width));
    Value overflows = arith::AndIOp::create(
        builder, isLeast, equals(1, APInt::getAllOnes(width)));
    isUndefined = arith::OrIOp::create(builder, isUndefined, overflows);
  }
  Value byte =
      LLVM::LoadOp::create(builder, builder.getI8Type(),
                           emitAddress(builder, &machine.getUndefined()));
  Value undefined =
      arith::IndexCastOp::create(builder, builder.getIndexType(), byte);
  if (!type.isIndex())
    undefined = arith::IndexCastOp::create(builder, type, undefined);
  op->setOperand(0, arith::SelectOp::create(builder, isUndefined, undefined,
                                            op->getOperand(0)));
  op->setOperand(1, arith::SelectOp::create(builder, isUndefined,
                                            constant(APInt(width, 1)),
                                            op->getOperand(1)));
}

/// Upstream lowers neither `math.isinf` nor `math.isnormal`.
static Value classify(ImplicitLocOpBuilder &builder, Operation *op) {
  Value value = op->getOperand(0);
  Value magnitude = math::AbsFOp::create(
      builder, widen(builder, value, builder.getF64Type()));
  auto compare = [&](arith::CmpFPredicate predicate, double bound) -> Value {
    return arith::CmpFOp::create(
        builder, predicate, magnitude,
        arith::ConstantOp::create(builder, builder.getF64FloatAttr(bound)));
  };
  if (isa<math::IsInfOp>(op))
    return compare(arith::CmpFPredicate::OEQ, HUGE_VAL);
  APFloat least = APFloat::getSmallestNormalized(
      cast<FloatType>(value.getType()).getFloatSemantics());
  return arith::AndIOp::create(
      builder, compare(arith::CmpFPredicate::OLT, HUGE_VAL),
      compare(arith::CmpFPredicate::OGE, least.convertToDouble()));
}

static LogicalResult lowerScalar(Operation *op, Machine &machine) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  if (auto assertion = dyn_cast<cf::AssertOp>(op)) {
    machine.emitCheck(builder, assertion.getArg(),
                      "assertion failed: " + assertion.getMsg().str());
    op->erase();
    return success();
  }
  if (!isa_and_nonnull<arith::ArithDialect, math::MathDialect>(
          op->getDialect()))
    return success();
  if (auto both = dyn_cast<math::SincosOp>(op)) {
    Value angle = both.getOperand();
    auto sine = math::SinOp::create(builder, angle, both.getFastmath());
    auto cosine = math::CosOp::create(builder, angle, both.getFastmath());
    op->replaceAllUsesWith(ValueRange{sine, cosine});
    op->erase();
    return failure(failed(lowerScalar(sine, machine)) ||
                   failed(lowerScalar(cosine, machine)));
  }
  // Upstream's expansion has the bounds the wrong way round.
  if (auto clamp = dyn_cast<math::ClampFOp>(op)) {
    auto capped =
        arith::MinimumFOp::create(builder, clamp.getValue(), clamp.getMax());
    auto clamped = arith::MaximumFOp::create(builder, capped, clamp.getMin());
    op->replaceAllUsesWith(clamped);
    op->erase();
    return failure(failed(lowerScalar(capped, machine)) ||
                   failed(lowerScalar(clamped, machine)));
  }
  if (isa<math::IsInfOp, math::IsNormalOp>(op) &&
      getRunnerElement(op->getOperand(0).getType())) {
    op->getResult(0).replaceAllUsesWith(classify(builder, op));
    op->erase();
    return success();
  }
  std::optional<reference::OpFreedom> freedom = getFreedom(op);
  // The reference is the strict meaning, which every licence allows.
  if (auto fast = dyn_cast<arith::ArithFastMathInterface>(op))
    op->setAttr(fast.getFastMathAttrName(),
                arith::FastMathFlagsAttr::get(op->getContext(),
                                              arith::FastMathFlags::none));
  if (isa<arith::DivSIOp, arith::DivUIOp, arith::RemSIOp, arith::RemUIOp,
          arith::CeilDivSIOp, arith::CeilDivUIOp, arith::FloorDivSIOp>(op) &&
      op->getResult(0).getType().isIntOrIndex())
    guardDivision(builder, op, machine);
  if (auto truncation = dyn_cast<arith::TruncFOp>(op);
      truncation && truncation.getRoundingmodeAttr()) {
    if (truncation.getRoundingmodeAttr().getValue() !=
        arith::RoundingMode::to_nearest_even)
      return op->emitOpError("must round to nearest even, for the reference");
    truncation.removeRoundingmodeAttr();
  }

  SmallVector<Type> types(op->getOperandTypes());
  llvm::append_range(types, op->getResultTypes());
  if (isa<arith::SelectOp, arith::BitcastOp>(op) ||
      (llvm::none_of(types, isNarrow) && !freedom))
    return success();
  for (Type type : types)
    if (op->getNumResults() != 1 || !getRunnerElement(type) ||
        (isa<Float8E8M0FNUType>(type) &&
         !isa<arith::ExtFOp, arith::ConstantOp>(op)))
      return op->emitOpError()
             << "on " << type << " is unknown to the reference";
  op->getResult(0).replaceAllUsesWith(
      computeWidely(builder, op, freedom, machine));
  op->erase();
  return success();
}

LogicalResult mlir::tiles::lowerScalars(ModuleOp module, Machine &machine) {
  return failure(module
                     .walk([&](Operation *op) {
                       return WalkResult(lowerScalar(op, machine));
                     })
                     .wasInterrupted());
}
