//===- GemmPlan.cpp - How wgmma covers a gemm -----------------------------===//

#include "TileDialect/Planning/GemmPlan.h"

#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Layout/Hardware.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tiles;

std::optional<std::string> tiles::whyNotWgmma(GemmOp gemm, int64_t threads) {
  Type element = gemm.getB().getType().getElementType();
  ArrayRef<int64_t> shape = gemm.getType().getShape();
  int64_t depthStep = kWgmmaDepthBytes / getElementBytes(element);
  if (element.isF64())
    return "it has no f64";
  if (element.isF32() && !gemm.getTf32())
    return "it takes f32 only as tf32; allow that with {tf32} on a "
           "'tile.gemm', "
           "{tile.tf32} on a linalg op, or --tf32 for the whole module";
  if (shape[0] % kWgmmaRows || shape[1] % kWgmmaColumnStep ||
      gemm.getDepth() % depthStep)
    return llvm::formatv(
               "it needs M, N and K to be multiples of {0}, {1} and {2}",
               kWgmmaRows, kWgmmaColumnStep, depthStep)
        .str();
  if (!WarpgroupGrid::get(shape, threads))
    return llvm::formatv(
               "{0}x{1} does not divide among {2} threads in warpgroups of {3}",
               shape[0], shape[1], threads, kWarpgroupThreads)
        .str();
  return std::nullopt;
}

bool tiles::needsRepair(GemmOp gemm) {
  return (isRegisterTile(gemm.getA().getType()) && gemm.getTransposeA()) ||
         (gemm.getB().getType().getElementType().isFloat(8) &&
          !gemm.getFastAccumulate() &&
          !matchPattern(gemm.getAcc(), m_AnyZeroFloat()));
}

bool tiles::fitsMma(GemmOp gemm) {
  Type element = gemm.getB().getType().getElementType();
  ArrayRef<int64_t> shape = gemm.getType().getShape();
  return !element.isF64() && (!element.isF32() || gemm.getTf32()) &&
         shape[0] % kWgmmaWarpRows == 0 && shape[1] % kWgmmaColumnStep == 0 &&
         gemm.getDepth() * getElementBytes(element) % kWgmmaDepthBytes == 0;
}

SharedOperand SharedOperand::getA(Value tile, bool transposed) {
  return {tile, transposed ? 0 : 1, kWgmmaRows};
}

SharedOperand SharedOperand::getB(Value tile, bool transposed,
                                  const WarpgroupGrid &grid) {
  return {tile, transposed ? 1 : 0, grid.columns};
}

SharedOperand SharedOperand::get(OpOperand &use, int64_t threads) {
  auto gemm = cast<GemmOp>(use.getOwner());
  if (&use == &gemm.getAMutable())
    return getA(use.get(), gemm.getTransposeA());
  return getB(use.get(), gemm.getTransposeB(),
              *WarpgroupGrid::get(gemm.getType().getShape(), threads));
}

bool SharedOperand::isDescribable() const {
  SharedLayout layout = getSharedLayout(tile.getType());
  int64_t rowBytes = std::max(layout.swizzle, kVectorBytes);
  if (layout.getWidthBytes() != rowBytes ||
      layout.strides[1 - layout.minor] != rowBytes ||
      getSharedAlignment(tile) % layout.getAlignment())
    return false;
  return layout.minor == depthDim ||
         (!needsDenseDepth() && grain % layout.width == 0);
}

uint64_t SharedOperand::getDescriptorBits() const {
  constexpr unsigned kLeadingShift = 16, kStrideShift = 32, kSwizzleShift = 62;
  SharedLayout layout = getSharedLayout(tile.getType());
  // A descriptor has two steps: from one group of eight rows to the next, and
  // from one panel to the next. Which field holds which depends on the layout.
  uint64_t stride = kSwizzleRows * layout.getWidthBytes();
  uint64_t leading = layout.panelStride;
  if (layout.minor != depthDim && !layout.swizzle)
    std::swap(stride, leading);
  else if (layout.minor == depthDim && layout.swizzle)
    leading = kVectorBytes;
  uint64_t mode =
      layout.swizzle ? 1 + llvm::Log2_64(kMaxSwizzleBytes / layout.swizzle) : 0;
  return leading / kVectorBytes << kLeadingShift |
         stride / kVectorBytes << kStrideShift | mode << kSwizzleShift;
}
