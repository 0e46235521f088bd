//===- PairPlan.cpp - Two blocks that do their gemms together -------------===//

#include "TileDialect/Planning/PairPlan.h"

#include "TileDialect/Layout/Hardware.h"

using namespace mlir;
using namespace mlir::tiles;

/// Both blocks' copies complete on one barrier, which expects them all at once.
static bool isFilledAlike(RingOp ring) {
  SmallVector<AsyncLoadOp> loads = getRingLoads(ring);
  return !loads.empty() && llvm::all_of(loads, [&](AsyncLoadOp load) {
    return load.getMethod() == CopyMethod::TensorMap &&
           llvm::any_of(load->getBlock()->getOps<AcquireOp>(),
                        [&](AcquireOp op) { return getUsedRing(op) == ring; });
  });
}

static std::optional<HalvedOperand> halve(GemmOp gemm, Value index) {
  HalvedOperand operand{getSharedRoot(gemm.getB()).getDefiningOp<BufferOp>(),
                        nullptr,
                        !gemm.getTransposeB(),
                        nullptr,
                        {}};
  for (OpOperand *use : getSharedUses(operand.buffer)) {
    auto reader = dyn_cast<GemmOp>(use->getOwner());
    if (!use->get().getDefiningOp<SlotOp>() ||
        (reader ? use->get() == reader.getA() ||
                      reader.getTransposeB() != gemm.getTransposeB()
                : static_cast<bool>(std::exchange(
                      operand.load, cast<AsyncLoadOp>(use->getOwner())))))
      return std::nullopt;
  }
  if (llvm::any_of(operand.load.getOffsets(),
                   [&](Value offset) { return dependsOn(offset, index); }))
    return std::nullopt;

  SharedLayout whole = getSharedLayout(operand.buffer.getType());
  SmallVector<int64_t> shape(operand.buffer.getType().getShape());
  int64_t half = shape[operand.dim] /= 2;
  Window window(operand.load);
  int64_t dim = window.getMemRefDim(operand.dim);
  if (window.im2col || window.hasRows || window.edges[dim] ||
      (whole.minor == operand.dim && half % whole.width))
    return std::nullopt;
  SharedLayout layout = SharedLayout::get(
      shape, whole.getElementBytes(), whole.minor, whole.width, whole.swizzle);
  operand.half = withLayout(
      SharedType::get(shape, operand.buffer.getType().getElementType()),
      layout);
  window.extents[dim] = half;
  if (!isa<Value>(window.offsets[dim]))
    window.offsets[dim] = Builder(gemm).getIndexAttr(half);
  std::optional<TensorMapPlan> map =
      planTensorMap(window, layout, layout.getAlignment(), /*shares=*/1);
  if (!map)
    return std::nullopt;
  operand.map = *map;
  return operand;
}

SmallVector<HalvedOperand, 1>
tiles::planPairs(GridOp grid, const IssuePlan &plan, unsigned dim) {
  // An instruction of a pair has 256 rows, and each half of B whole groups of
  // them.
  constexpr int64_t kColumnStep = 32;
  SmallVector<HalvedOperand, 1> operands;
  SmallVector<GemmOp> gemms;
  for (const SumChain &chain : plan.chains)
    gemms.append(chain.gemms);
  if (gemms.size() != collectOps<GemmOp>(grid).size() ||
      !llvm::all_of(plan.operandRings, [](Operation *ring) {
        return isFilledAlike(cast<RingOp>(ring));
      }))
    return {};
  for (GemmOp gemm : gemms) {
    ArrayRef<int64_t> shape = gemm.getType().getShape();
    if (shape[0] % kTensorLanes || shape[1] % kColumnStep ||
        shape[1] < kWgmmaFastColumns || shape[1] > kWgmmaMaxColumns)
      return {};
    std::optional<HalvedOperand> operand =
        halve(gemm, grid.getBody()->getArgument(dim));
    if (!operand)
      return {};
    if (llvm::none_of(operands, [&](const HalvedOperand &known) {
          return known.buffer == operand->buffer;
        }))
      operands.push_back(*operand);
  }
  return operands;
}
