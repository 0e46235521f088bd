//===- Freedoms.cpp - What the manual allows each op ----------------------===//
//
// Each error here is about twice the worst that NVIDIA documents.
//
//===----------------------------------------------------------------------===//

#include "Freedoms.h"

#include "TileDialect/IR/Hints.h"
#include "mlir/Analysis/SliceAnalysis.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::tiles;
using arith::FastMathFlags;
using harness::Element;
using reference::getRoundingUnit;

/// In rounding units: of a function from a library, or an approximate one.
constexpr double kFunctionError = 8;
/// Of `tanh.approx`, and of `sin.approx` and `cos.approx` up to pi.
constexpr double kTanhError = 0x1p-10;
constexpr double kSineError = 0x1p-20;
/// What tf32 cuts from the two factors of a product.
constexpr double kTf32Unit = 0x1p-10;
/// What three products of tf32 leave out: that of the factors' low parts.
constexpr double kTf32x3Unit = 0x1p-20;
/// Tensor cores keep about 14 bits of a sum of fp8 products.
constexpr double kFp8CoreUnit = 0x1p-14;
/// The deepest tile that the compiler chooses for a linalg product.
constexpr double kMaxTileDepth = 256;

/// The widest product whose factor may stay in registers.
constexpr double kMaxRescaledColumns = 256;

/// On a linalg product: the type that a rescaled factor is rounded to.
constexpr StringLiteral kRoundedAttr = "reference.rounded";
/// On an op of a combiner.
constexpr StringLiteral kInTreeAttr = "reference.in_tree";

static FastMathFlags getFlags(Operation *op) {
  auto fast = dyn_cast<arith::ArithFastMathInterface>(op);
  arith::FastMathFlagsAttr flags = fast ? fast.getFastMathFlagsAttr() : nullptr;
  return flags ? flags.getValue() : FastMathFlags::none;
}

static Element getElement(Type type) {
  return getRunnerElement(getElementTypeOrSelf(type)).value_or(Element::I1);
}

/// Narrow floats are computed in f32.
static double getWorkingUnit(Type type) {
  return getRoundingUnit(std::max(getElement(type), Element::F32));
}

/// Whether the op's last bit can decide the result of another in its body. Such
/// ops stay as they are.
static bool feedsStep(Operation *op) {
  SetVector<Operation *> users;
  getForwardSlice(op, &users, {[](Operation *user) {
                    return isa<arith::ArithDialect, math::MathDialect>(
                        user->getDialect());
                  }});
  return llvm::any_of(
      users, llvm::IsaPred<arith::CmpFOp, arith::FPToSIOp, arith::FPToUIOp,
                           arith::BitcastOp, arith::RemFOp, math::CeilOp,
                           math::FloorOp, math::RoundOp, math::RoundEvenOp,
                           math::TruncOp>);
}

static Value skipViews(Value memref) {
  while (auto view = memref.getDefiningOp<ViewLikeOpInterface>())
    memref = view.getViewSource();
  return memref;
}

/// The points of the loops that, of the two inputs, only `input` moves along.
static double countOwnPoints(linalg::LinalgOp op, int input) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  double points = 1;
  for (auto [loop, extent] : llvm::enumerate(op.getStaticLoopRanges()))
    if (maps[input].isFunctionOfDim(loop) &&
        !maps[1 - input].isFunctionOfDim(loop))
      points *=
          ShapedType::isStatic(extent) ? static_cast<double>(extent) : HUGE_VAL;
  return points;
}

/// Marks the products that may rescale a factor and then round it to 16 bits:
/// one that follows from another product, beside few columns of such numbers.
static void markRescaledFactors(func::FuncOp function) {
  struct Origin {
    bool followsProduct = false;
    /// The type of 16 bits that it has, or that it is a scaled copy of.
    Type narrow;
  };
  DenseMap<Value, Origin> origins;
  auto getOrigin = [&](Value memref) {
    Origin origin = origins.lookup(skipViews(memref));
    if (Type own = getElementTypeOrSelf(memref); own.isFloat(16))
      origin.narrow = own;
    return origin;
  };
  function.walk([&](DestinationStyleOpInterface op) {
    auto inputs = llvm::map_to_vector(op.getDpsInputs(), getOrigin);
    Origin result = {llvm::any_of(inputs, std::mem_fn(&Origin::followsProduct)),
                     inputs.empty() ? nullptr : inputs.front().narrow};
    auto structured = dyn_cast<linalg::LinalgOp>(op.getOperation());
    if (structured && structured.getNumReductionLoops() && inputs.size() == 2) {
      for (auto [weights, values] : {std::pair(0, 1), {1, 0}})
        if (inputs[weights].followsProduct && inputs[values].narrow &&
            countOwnPoints(structured, values) <= kMaxRescaledColumns)
          op->setDiscardableAttr(kRoundedAttr,
                                 TypeAttr::get(inputs[values].narrow));
      result = {true, nullptr};
    }
    for (Value output : op.getDpsInits())
      origins[skipViews(output)] = result;
  });
}

void tiles::relax(func::FuncOp function) {
  markRescaledFactors(function);
  function.walk([](arith::ArithFastMathInterface op) {
    if (op->getParentOfType<LaunchOp>() || feedsStep(op))
      return;
    FastMathFlags flags = getFlags(op) | FastMathFlags::contract;
    if (isa<arith::DivFOp, math::ExpOp, math::Exp2Op, math::LogOp, math::Log2Op,
            math::Log10Op, math::RsqrtOp, math::SqrtOp>(op) ||
        (isa<math::TanhOp, math::ErfOp>(op) &&
         op->getResult(0).getType().isFloat(16)))
      flags = flags | FastMathFlags::afn;
    op->setAttr(op.getFastMathAttrName(),
                arith::FastMathFlagsAttr::get(op->getContext(), flags));
  });
}

void tiles::allowAnyOrder(Region &combiner) {
  for (Operation &op : combiner.getOps())
    if (isa<arith::AddFOp, arith::SubFOp, arith::MulFOp, arith::DivFOp,
            math::FmaOp>(op))
      op.setDiscardableAttr(kInTreeAttr, UnitAttr::get(op.getContext()));
}

static void addApproximation(Operation *op, reference::OpFreedom &freedom) {
  freedom.mayFlush = true;
  if (isa<math::ExpOp>(op))
    freedom.relativeGrowth = freedom.relative / 2;
  else if (isa<math::LogOp, math::Log2Op, math::Log10Op>(op))
    freedom.absolute = freedom.relative;
  else if (isa<math::SinOp, math::CosOp>(op))
    freedom.absolute = freedom.absoluteGrowth = kSineError;
  else if (isa<math::TanhOp, math::ErfOp>(op))
    freedom.relative = kTanhError;
}

std::optional<reference::OpFreedom> tiles::getFreedom(Operation *op) {
  if (op->getNumResults() != 1)
    return std::nullopt;
  Type type = op->getResult(0).getType();
  reference::OpFreedom freedom{getElement(type)};
  if (!isa<FloatType>(type) || !isFloat(freedom.type) ||
      (!isa<math::MathDialect>(op->getDialect()) &&
       !isa<arith::AddFOp, arith::SubFOp, arith::MulFOp, arith::DivFOp,
            arith::TruncFOp>(op)) ||
      isa<math::AbsFOp, math::CopySignOp, math::CeilOp, math::FloorOp,
          math::RoundOp, math::RoundEvenOp, math::TruncOp>(op))
    return std::nullopt;
  auto has = [flags = getFlags(op)](FastMathFlags any) {
    return bitEnumContainsAny(flags, any);
  };
  double unit = getWorkingUnit(type);
  if (has(FastMathFlags::contract | FastMathFlags::reassoc) &&
      (type.isFloat(16) || isa<arith::MulFOp>(op))) {
    freedom.mayStayWide = true;
    // Nothing here is wider than f64, to tell whether it was rounded.
    if (type.isF64())
      freedom.relative = 2 * unit;
  }
  if (has(FastMathFlags::reassoc) && isa<arith::AddFOp, arith::SubFOp>(op))
    freedom.absoluteGrowth = 2 * getRoundingUnit(freedom.type);
  if (op->hasAttr(kInTreeAttr))
    (isa<arith::AddFOp, arith::SubFOp>(op) ? freedom.absoluteGrowth
                                           : freedom.relative) =
        getRoundingUnit(freedom.type);
  if (isa<arith::DivFOp, math::SqrtOp>(op)
          ? has(FastMathFlags::afn | FastMathFlags::arcp)
          : isa<math::MathDialect>(op->getDialect()) && !isa<math::FmaOp>(op)) {
    freedom.relative = kFunctionError * unit;
    if (has(FastMathFlags::afn) && !type.isF64())
      addApproximation(op, freedom);
    // The reciprocal is rounded to the op's own type.
    if (isa<arith::DivFOp>(op) && has(FastMathFlags::arcp))
      freedom.relative += 2 * getRoundingUnit(freedom.type);
  }
  if (!freedom.mayStayWide && freedom.relative + freedom.absoluteGrowth == 0)
    return std::nullopt;
  return freedom;
}

reference::SumFreedom tiles::getFreedom(GemmOp op) {
  Type factor = op.getFactorType();
  reference::SumFreedom freedom{getRoundingUnit(getElement(op.getType()))};
  if (factor.getIntOrFloatBitWidth() > 16 && !op.getTf32())
    return freedom;
  freedom.coreUnit = getWorkingUnit(factor);
  freedom.coreTerms = HUGE_VAL;
  if (factor.isFloat(8)) {
    freedom.coreUnit = kFp8CoreUnit;
    if (!op.getFastAccumulate())
      freedom.coreTerms = static_cast<double>(op.getDepth());
  }
  return freedom;
}

reference::SumFreedom tiles::getFreedom(ReduceOp op) {
  reference::SumFreedom freedom{getWorkingUnit(op.getType())};
  // Each warp's share is rounded to the tile's type.
  if (Element type = getElement(op.getType()); isNarrowFloat(type))
    freedom.termUnit = getRoundingUnit(type);
  return freedom;
}

/// Whether a product in `function` may get factors of fp8, which an op before
/// it may have widened.
static bool widensFp8(func::FuncOp function) {
  return function
      .walk([](arith::ExtFOp op) {
        return op.getIn().getType().isFloat(8) ? WalkResult::interrupt()
                                               : WalkResult::advance();
      })
      .wasInterrupted();
}

reference::SumFreedom tiles::getFreedom(linalg::LinalgOp op, Value term) {
  Type type = term.getType();
  reference::SumFreedom freedom{getWorkingUnit(type)};
  auto product = term.getDefiningOp<arith::MulFOp>();
  if (!product)
    return freedom;
  freedom.termUnit = getRoundingUnit(getElement(type));
  if (type.isF64() || product.getLhs() == product.getRhs())
    return freedom;
  if (type.isF32() && op->hasAttr(kTf32x3Hint))
    freedom.termUnit = kTf32x3Unit;
  if (type.isF32() && op->hasAttr(kTf32Hint))
    freedom.termUnit = kTf32Unit;
  if (auto rounded = op->getAttrOfType<TypeAttr>(kRoundedAttr))
    freedom.termUnit = getRoundingUnit(getElement(rounded.getValue()));
  freedom.coreUnit = freedom.unit;
  freedom.coreTerms = HUGE_VAL;
  if (widensFp8(op->getParentOfType<func::FuncOp>())) {
    freedom.coreUnit = kFp8CoreUnit;
    if (!op->hasAttr(kFastAccumulateHint))
      freedom.coreTerms = kMaxTileDepth;
  }
  return freedom;
}
