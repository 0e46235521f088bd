//===- GemmChoice.cpp - The cost model, as host code ----------------------===//

#include "GemmChoice.h"

#include "TileDialect/IR/TileOps.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Planning/GemmTime.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::tiles;

namespace {
/// Emits arithmetic on `f64`, each op only once.
class Calculator {
public:
  explicit Calculator(ImplicitLocOpBuilder &builder) : builder(builder) {}

  Value get(double number) {
    Attribute key = builder.getF64FloatAttr(number);
    Value &known = constants[key];
    return known =
               known ? known
                     : arith::ConstantOp::create(builder, cast<TypedAttr>(key));
  }
  template <typename OpT, typename... Arguments>
  Value create(Value first, Value second, Arguments... arguments) {
    Value &known = results[{TypeID::get<OpT>(), first, second}];
    return known = known ? known : OpT::create(builder, arguments...);
  }

  /// Gives what `emit` does if `condition` holds, and else `otherwise`.
  Value createIf(Value condition, function_ref<Value()> emit, Value otherwise) {
    auto branch = scf::IfOp::create(builder, otherwise.getType(), condition,
                                    /*withElseRegion=*/true);
    OpBuilder::InsertionGuard guard(builder);
    llvm::SaveAndRestore outerConstants(constants);
    llvm::SaveAndRestore outerResults(results);
    builder.setInsertionPointToStart(branch.thenBlock());
    scf::YieldOp::create(builder, emit());
    builder.setInsertionPointToStart(branch.elseBlock());
    scf::YieldOp::create(builder, otherwise);
    return branch.getResult(0);
  }

  ImplicitLocOpBuilder &builder;

private:
  DenseMap<Attribute, Value> constants;
  DenseMap<std::tuple<TypeID, Value, Value>, Value> results;
};

/// A number that is known now, or that the host will know.
class Real {
public:
  Real(double number = 0) : number(number) {}
  Real(Calculator &calculator, Value value)
      : calculator(&calculator), value(value) {}

  Value get(Calculator &from) const { return value ? value : from.get(number); }

  friend Real operator+(Real a, Real b) {
    if (a.is(0) || b.is(0))
      return a.is(0) ? b : a;
    return apply<arith::AddFOp>(a, b, a.number + b.number);
  }
  friend Real operator-(Real a, Real b) {
    return b.value ? apply<arith::SubFOp>(a, b, 0) : a + -b.number;
  }
  friend Real operator*(Real a, Real b) {
    if (a.is(0) || b.is(1))
      return a;
    if (b.is(0) || a.is(1))
      return b;
    return apply<arith::MulFOp>(a, b, a.number * b.number);
  }
  friend Real operator/(Real a, Real b) {
    return a * apply<arith::DivFOp>(1, b, 1 / b.number);
  }
  friend Real min(Real a, Real b) {
    return choose(a, b, arith::CmpFPredicate::OLT,
                  std::min(a.number, b.number));
  }
  friend Real max(Real a, Real b) {
    return choose(a, b, arith::CmpFPredicate::OGT,
                  std::max(a.number, b.number));
  }
  friend Real sqrt(Real a) {
    if (!a.value)
      return std::sqrt(a.number);
    return {*a.calculator,
            a.calculator->create<math::SqrtOp>(a.value, nullptr, a.value)};
  }
  /// Of whole numbers. The half keeps a reciprocal's error from counting.
  friend Real divideUp(Real count, Real size) {
    if (size.is(1))
      return count;
    Real quotient = (count + (size - 0.5)) / size;
    if (!quotient.value)
      return std::floor(quotient.number);
    Calculator &calculator = *quotient.calculator;
    Value whole = calculator.create<arith::FPToSIOp>(
        quotient.value, nullptr, calculator.builder.getI64Type(),
        quotient.value);
    return {calculator, calculator.create<arith::SIToFPOp>(
                            whole, nullptr, quotient.value.getType(), whole)};
  }

private:
  bool is(double other) const { return !value && number == other; }

  template <typename OpT>
  static Real apply(Real a, Real b, double folded) {
    Calculator *calculator = a.value ? a.calculator : b.calculator;
    if (!calculator)
      return folded;
    Value left = a.get(*calculator), right = b.get(*calculator);
    return {*calculator, calculator->create<OpT>(left, right, left, right)};
  }
  /// A comparison and a select are one instruction, unlike `minnumf`.
  static Real choose(Real a, Real b, arith::CmpFPredicate predicate,
                     double folded) {
    Calculator *calculator = a.value ? a.calculator : b.calculator;
    if (!calculator)
      return folded;
    Value left = a.get(*calculator), right = b.get(*calculator);
    Value isFirst =
        arith::CmpFOp::create(calculator->builder, predicate, left, right);
    return {*calculator,
            arith::SelectOp::create(calculator->builder, isFirst, left, right)};
  }

  double number = 0;
  Calculator *calculator = nullptr;
  Value value;
};
} // namespace

static GemmCall<Real> emitCall(Host &host, Calculator &calculator,
                               const GemmExtents &extents) {
  IndexBuilder &math = host.math;
  ImplicitLocOpBuilder &builder = host.builder;
  auto convert = [&](OpFoldResult index) -> Real {
    if (std::optional<int64_t> known = getConstantIntValue(index))
      return static_cast<double>(*known);
    Value word = arith::IndexCastOp::create(builder, builder.getI64Type(),
                                            cast<Value>(index));
    return {calculator,
            arith::SIToFPOp::create(builder, builder.getF64Type(), word)};
  };
  // The estimates of an empty problem must still be numbers.
  auto count = [&](const Index &extent) {
    return convert(math.create<arith::MaxSIOp>(host.get(extent), math.get(1)));
  };
  auto getAxis = [&](const GemmExtents::Axis &axis) -> GemmCall<Real>::Axis {
    return {count(axis.inner), count(axis.outer)};
  };
  auto getRows = [&](const Index &bytes) -> GemmCall<Real>::Rows {
    OpFoldResult pitch = host.get(bytes);
    pitch = math.select(
        math.compare(arith::CmpIPredicate::sgt, pitch, math.get(kL2LineBytes)),
        pitch, math.get(0));
    auto getShare = [&](int64_t unit) {
      OpFoldResult bits = math.create<arith::OrIOp>(pitch, math.get(unit));
      OpFoldResult lowest = math.create<arith::AndIOp>(
          bits, math.create<arith::SubIOp>(math.get(0), bits));
      return 1 - convert(lowest) / static_cast<double>(unit);
    };
    return {getShare(kL2LineBytes), getShare(kSectorBytes)};
  };
  auto device = DescribeDeviceOp::create(builder, builder.getIndexType(),
                                         builder.getIndexType());
  return {getAxis(extents.m),
          getAxis(extents.n),
          getAxis(extents.k),
          count(extents.batches),
          getRows(extents.pitchOfA),
          getRows(extents.pitchOfB),
          getRows(extents.pitchOfResult),
          convert(device.getSms()),
          convert(device.getMemoryRate())};
}

GemmChoice tiles::emitChoice(Host &host, const GemmLoops &loops,
                             const GemmProblem &problem,
                             ArrayRef<GemmTiling> menu, bool isSplitGiven) {
  IndexBuilder &math = host.math;
  ImplicitLocOpBuilder &builder = host.builder;
  Calculator calculator(builder);
  GemmCall<Real> call = emitCall(host, calculator, loops.getExtents());
  auto isLess = [&](Value a, Value b) -> Value {
    return arith::CmpFOp::create(builder, arith::CmpFPredicate::OLT, a, b);
  };
  GemmRates rates;
  Value least;
  OpFoldResult kernel, parts, mostParts = math.get(0);
  for (const GemmTiling &tiling : menu) {
    TilingCosts costs(problem, tiling, rates);
    GemmWork work(tiling, costs, call);
    auto estimate = [&] {
      return estimateGemm(problem, tiling, costs, call, work, rates)
          .get(calculator);
    };
    Value mayWin = least
                       ? isLess(work.getLeastTime(costs).get(calculator), least)
                       : nullptr;
    OpFoldResult ownKernel =
        math.get(llvm::find_if(menu,
                               [&](const GemmTiling &other) {
                                 return other.hasSameKernel(tiling);
                               }) -
                 menu.begin());
    OpFoldResult ownParts =
        math.get(tiling.needsSecondLaunch() ? tiling.splits : 1);
    if (tiling.needsSecondLaunch()) {
      // This bounds the workspace, so it does not ask the device.
      OpFoldResult allowed = ownParts;
      if (least && !isSplitGiven) {
        Value fits = isLess(
            work.blocks.get(calculator),
            calculator.get(kMaxSplitWaves * host.graph.options.target.sms + 1));
        allowed = math.select(fits, ownParts, math.get(0));
        mayWin = arith::AndIOp::create(builder, mayWin, fits);
      }
      mostParts = math.create<arith::MaxSIOp>(mostParts, allowed);
    }
    if (!least) {
      std::tie(least, kernel, parts) =
          std::tuple(estimate(), ownKernel, ownParts);
      continue;
    }
    Value time = calculator.createIf(mayWin, estimate, least);
    Value isBetter = isLess(time, least);
    least = arith::SelectOp::create(builder, isBetter, time, least);
    kernel = math.select(isBetter, ownKernel, kernel);
    parts = math.select(isBetter, ownParts, parts);
  }
  return {math.materialize(kernel), parts, mostParts};
}
