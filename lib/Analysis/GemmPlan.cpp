//===- GemmPlan.cpp - How wgmma covers a gemm -----------------------------===//

#include "TileDialect/Analysis/GemmPlan.h"

#include "TileDialect/Analysis/Budget.h"
#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Layout/Hardware.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tiles;

std::optional<WarpgroupGrid> WarpgroupGrid::get(ArrayRef<int64_t> shape,
                                                int64_t threads) {
  if (threads % kWarpgroupThreads || shape[0] % kWgmmaRows)
    return std::nullopt;
  int64_t warpgroups = threads / kWarpgroupThreads;
  int64_t down = std::gcd(warpgroups, shape[0] / kWgmmaRows);
  int64_t across = warpgroups / down;
  if (shape[1] % (across * kWgmmaColumnStep))
    return std::nullopt;
  return WarpgroupGrid{down, across, shape[1] / across};
}

ThreadLayout WarpgroupGrid::getAccumulatorLayout() const {
  return ThreadLayout::getFragments(2, down, across, columns);
}

ThreadLayout WarpgroupGrid::getOperandLayout(Type element) const {
  return ThreadLayout::getFragments(kRegisterBytes / getElementBytes(element),
                                    down, across, 0);
}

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

bool tiles::fitsMma(GemmOp gemm) {
  Type element = gemm.getB().getType().getElementType();
  ArrayRef<int64_t> shape = gemm.getType().getShape();
  return !element.isF64() && (!element.isF32() || gemm.getTf32()) &&
         shape[0] % kWgmmaWarpRows == 0 && shape[1] % kWgmmaColumnStep == 0 &&
         gemm.getDepth() * getElementBytes(element) % kWgmmaDepthBytes == 0;
}

ThreadLayout tiles::getMmaLayout(ArrayRef<int64_t> shape, int64_t threads) {
  // As many warps as possible, on parts as square as possible: each warp loads
  // a row of A for each of its rows, and a column of B for each of its columns.
  int64_t warps = threads / kWarpThreads, down = 1, across = 1;
  auto score = [&](int64_t d, int64_t a) {
    return std::pair(d * a, -(shape[0] / d + shape[1] / a));
  };
  for (int64_t d = 1; d <= warps; ++d) {
    if (warps % d || shape[0] % (d * kWgmmaWarpRows))
      continue;
    int64_t a = std::gcd(warps / d, shape[1] / kWgmmaColumnStep);
    if (score(d, a) > score(down, across))
      std::tie(down, across) = std::pair(d, a);
  }
  return ThreadLayout({{4, 1, 2},
                       {8, 0, 1},
                       {down, 0, kWgmmaWarpRows},
                       {across, 1, shape[1] / across},
                       {warps / down / across}});
}

ThreadLayout tiles::getMmaOperandLayout(const ThreadLayout &accumulator,
                                        Type element, bool isB) {
  int64_t depthDim = isB ? 0 : 1;
  SmallVector<ThreadDigit> digits = accumulator.getSplitDigits();
  for (ThreadDigit &digit : digits)
    if (digit.dim == depthDim)
      digit.dim = ThreadDigit::kSame;
  digits[0] = {4, depthDim, kRegisterBytes / getElementBytes(element)};
  digits[1] = {8, 1 - depthDim, 1};
  return ThreadLayout(digits);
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

int64_t tiles::chooseThreads(LaunchOp launch) {
  int64_t largestBytes = 0;
  GemmOp largest;
  launch.walk([&](Operation *op) {
    for (Type type : op->getResultTypes())
      if (isRegisterTile(type))
        largestBytes =
            std::max(largestBytes, cast<ShapedType>(type).getNumElements() *
                                       getElementBytes(type));
    auto gemm = dyn_cast<GemmOp>(op);
    if (gemm && !whyNotWgmma(gemm, kWarpgroupThreads) &&
        (!largest ||
         gemm.getType().getNumElements() > largest.getType().getNumElements()))
      largest = gemm;
  });

  if (!largest) {
    // A few dozen registers keep many loads in flight and many blocks resident.
    constexpr int64_t kComfortableBytes = 32 * kRegisterBytes;
    int64_t threads = kWarpgroupThreads;
    while (threads < kMaxBlockThreads / 2 &&
           largestBytes > threads * kComfortableBytes)
      threads *= 2;
    return threads;
  }
  // One warpgroup for each 64 rows, else the fewest that can hold the tile.
  int64_t bands = largest.getType().getDimSize(0) / kWgmmaRows;
  if (launch.getTeams() > 1)
    bands = 1;
  // Other tiles may spill, but the accumulator must fit.
  int64_t sumBytes =
      largest.getType().getNumElements() * getElementBytes(largest.getType());
  for (int64_t bytes : {largestBytes, sumBytes})
    for (int64_t warpgroups :
         {bands < 4 ? bands : 2, int64_t{2}, int64_t{3}, int64_t{4}}) {
      int64_t threads = warpgroups * kWarpgroupThreads;
      if (!whyNotWgmma(largest, threads) &&
          bytes / kRegisterBytes / threads + kScalarRegisters <=
              RegisterBudget::get(threads, kWarpgroupThreads, false).consumer)
        return threads;
    }
  return kWarpgroupThreads;
}
