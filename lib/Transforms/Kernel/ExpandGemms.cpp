//===- ExpandGemms.cpp - Gemms that wgmma cannot do as they stand ---------===//

#include "KernelSteps.h"
#include "TileDialect/Layout/Fragments.h"
#include "TileDialect/Planning/GemmPlan.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Passes.h"
#include "TileDialect/Transforms/Tiles.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILEEXPANDGEMMS
#include "TileDialect/Transforms/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

static Value convertTo(Emitter &e, Value tile, Type element) {
  RankedTensorType type = getTileType(tile);
  if (type.getElementType() == element)
    return tile;
  if (element.isInteger())
    return arith::ExtSIOp::create(e, type.clone(element), tile);
  if (getElementBytes(element) < getElementBytes(type))
    return arith::TruncFOp::create(e, type.clone(element), tile);
  return arith::ExtFOp::create(e, type.clone(element), tile);
}

/// Row or column `k` of an operand, repeated over the shape of `sum`.
static Value spread(Emitter &e, Value operand, int64_t depthDim, Value k,
                    RankedTensorType sum, int64_t newDim) {
  auto type = cast<SharedType>(operand.getType());
  SmallVector<int64_t> shape(type.getShape());
  SmallVector<OpFoldResult> offsets(2, e.getIndexAttr(0));
  shape[depthDim] = 1;
  offsets[depthDim] = k;
  auto line = RankedTensorType::get(shape, type.getElementType());
  Value value =
      LoadOp::create(e, line, SliceOp::create(e, shape, operand, offsets));
  value = ReshapeOp::create(e, line.clone({line.getNumElements()}), value);
  return BroadcastOp::create(e, sum, convertTo(e, value, sum.getElementType()),
                             newDim);
}

/// A's tile in shared memory, where a loop can take it apart.
static Value getSharedA(Emitter &e, GemmOp gemm) {
  Value a = gemm.getA();
  return isa<SharedType>(a.getType()) ? a : storeInShared(e, a);
}

/// Writes a gemm as a sum of outer products.
static Value expandToLoop(GemmOp gemm) {
  Emitter e(gemm);
  Value a = getSharedA(e, gemm);
  Type element = gemm.getType().getElementType();
  Value init =
      convertTo(e, gemm.getAcc(), element.isF16() ? e.getF32Type() : element);
  RankedTensorType type = getTileType(init);
  Value zero = e.index(0), depth = e.index(gemm.getDepth());
  auto loop = scf::ForOp::create(e, zero, depth, e.index(1), init);

  e.setInsertionPointToStart(loop.getBody());
  Value k = loop.getInductionVar(), sum = loop.getRegionIterArg(0);
  Value lhs = spread(e, a, gemm.getTransposeA() ? 0 : 1, k, type, 1);
  Value rhs = spread(e, gemm.getB(), gemm.getTransposeB() ? 1 : 0, k, type, 0);
  if (element.isInteger()) {
    sum = e.add(sum, e.mul(lhs, rhs));
  } else {
    constexpr auto kContract = arith::FastMathFlags::contract;
    sum = arith::AddFOp::create(
        e, sum, arith::MulFOp::create(e, lhs, rhs, kContract), kContract);
  }
  scf::YieldOp::create(e, sum);
  e.setInsertionPointAfter(loop);
  return convertTo(e, loop.getResult(0), element);
}

/// An operand in registers, the way round that the product takes it.
static Value loadOperand(Emitter &e, Value operand, bool transposed) {
  operand = loadIfShared(e, operand);
  return transposed ? transposeMatrix(e, operand) : operand;
}

static Value expandToMma(GemmOp gemm) {
  Emitter e(gemm);
  Value a = loadOperand(e, gemm.getA(), gemm.getTransposeA());
  Value b = loadOperand(e, gemm.getB(), gemm.getTransposeB());
  // f16 holds every fp8 value, and Hopper's mma.sync converts to it anyway.
  if (getElementTypeOrSelf(a).isFloat(8) &&
      !gemm->getParentOfType<KernelOp>().getTarget().hasFp8Mma) {
    a = convertTo(e, a, e.getF16Type());
    b = convertTo(e, b, e.getF16Type());
  }
  return MmaOp::create(e, a, b, gemm.getAcc());
}

/// Whether each thread can take a block of the sums, for which it loads few
/// elements of the operands.
static bool fitsBlocks(GemmOp gemm) {
  ArrayRef<int64_t> shape = gemm.getType().getShape();
  Type element = gemm.getFactorType();
  return (element.isF32() || element.isF64()) &&
         shape[0] % kWgmmaWarpRows == 0 && shape[1] % kWgmmaColumnStep == 0 &&
         gemm.getDepth() * getElementBytes(element) % kVectorBytes == 0;
}

/// Multiplies in steps along K whose code still fits the instruction cache.
static Value expandToBlocks(GemmOp gemm, int64_t threads) {
  constexpr int64_t kMaxInstructions = 2048;
  constexpr int64_t kMaxStep = 32;
  Emitter e(gemm);
  ArrayRef<int64_t> shape = gemm.getType().getShape();
  int64_t each = getMmaLayout(shape, threads).getElementCount(shape);
  int64_t depth = gemm.getDepth(),
          vector = kVectorBytes / getElementBytes(gemm.getFactorType());
  int64_t step = std::min(depth, kMaxStep);
  while (step > vector && (depth % step || step * each > kMaxInstructions))
    step -= vector;
  auto multiply = [&](Value a, Value b, Value sum) -> Value {
    a = loadOperand(e, a, gemm.getTransposeA());
    b = loadOperand(e, b, gemm.getTransposeB());
    return MmaOp::create(e, a, b, sum, /*scalar=*/true);
  };
  Value a = getSharedA(e, gemm);
  if (step == depth)
    return multiply(a, gemm.getB(), gemm.getAcc());

  Value zero = e.index(0), end = e.index(depth);
  auto loop = scf::ForOp::create(e, zero, end, e.index(step), gemm.getAcc());
  e.setInsertionPointToStart(loop.getBody());
  auto slice = [&](Value operand, int64_t depthDim) -> Value {
    SmallVector<int64_t> part(cast<SharedType>(operand.getType()).getShape());
    SmallVector<OpFoldResult> offsets(2, e.getIndexAttr(0));
    part[depthDim] = step;
    offsets[depthDim] = loop.getInductionVar();
    return SliceOp::create(e, part, operand, offsets);
  };
  a = slice(a, gemm.getTransposeA() ? 0 : 1);
  Value b = slice(gemm.getB(), gemm.getTransposeB() ? 1 : 0);
  scf::YieldOp::create(e, multiply(a, b, loop.getRegionIterArg(0)));
  return loop.getResult(0);
}

static void expand(GemmOp gemm, int64_t threads) {
  if (fitsMma(gemm))
    gemm.replaceAllUsesWith(expandToMma(gemm));
  else if (fitsBlocks(gemm))
    gemm.replaceAllUsesWith(expandToBlocks(gemm, threads));
  else
    gemm.replaceAllUsesWith(expandToLoop(gemm));
  gemm.erase();
}

static void accumulateOutside(GemmOp gemm) {
  if (!losesBitsInSums(gemm))
    return;
  Emitter e(gemm);
  Value acc = gemm.getAcc();
  gemm.getAccMutable().set(
      arith::ConstantOp::create(e, e.getZeroAttr(gemm.getType())));
  e.setInsertionPointAfter(gemm);
  // As two ops, a schedule could put the halves of this in different trips.
  auto scaled = acc.getDefiningOp<arith::MulFOp>();
  bool fuses =
      scaled && acc.use_empty() &&
      bitEnumContainsAll(scaled.getFastmath(), arith::FastMathFlags::contract);
  Value sum = fuses ? Value(math::FmaOp::create(e, scaled.getLhs(),
                                                scaled.getRhs(), gemm))
                    : arith::AddFOp::create(e, acc, gemm);
  gemm.getResult().replaceAllUsesExcept(sum, sum.getDefiningOp());
  if (fuses)
    scaled.erase();
}

void tiles::expandGemms(KernelOp kernel) {
  for (GemmOp gemm : collectOps<GemmOp>(kernel)) {
    if (!kernel.getTarget().hasAsyncGemms()) {
      if (fitsMma(gemm))
        explain(gemm, Topic::Gemms, "multiplied with mma.sync");
      else
        alwaysExplain(gemm, Topic::Gemms,
                      "multiplied without tensor cores: mma.sync has no "
                      "such types or shape");
      if (fitsMma(gemm) && kernel.getTarget().hasFp8Mma)
        accumulateOutside(gemm);
      expand(gemm, kernel.getTeamThreads());
      continue;
    }
    if (std::optional<std::string> why =
            whyNotWgmma(gemm, kernel.getTeamThreads())) {
      alwaysExplain(
          gemm, Topic::Gemms,
          Twine("multiplied ") +
              (fitsMma(gemm) ? "with mma.sync" : "without tensor cores") +
              ", not by " +
              (kernel.getTarget().hasWgmma ? "wgmma: " : "tcgen05: ") + *why);
      expand(gemm, kernel.getTeamThreads());
      continue;
    }
    if (isa<RankedTensorType>(gemm.getA().getType()) && gemm.getTransposeA()) {
      Emitter e(gemm);
      gemm.getAMutable().set(loadOperand(e, gemm.getA(), /*transposed=*/true));
      gemm.setTransposeA(false);
    }
    accumulateOutside(gemm);
  }
}

static LogicalResult expandAll(KernelOp kernel) {
  if (failed(checkGemmsAreRepaired(kernel)))
    return failure();
  if (!kernel.getThreads())
    return reportMissingPass(kernel, "tile-choose-threads");
  expandGemms(kernel);
  return success();
}

namespace {
struct ExpandGemmsPass : tiles::impl::TileExpandGemmsBase<ExpandGemmsPass> {
  void runOnOperation() override {
    if (failed(transformKernels(getOperation(), Form::Sequential, expandAll)))
      signalPassFailure();
  }
};
} // namespace
