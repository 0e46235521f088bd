//===- Fragments.cpp - The tensor cores' layouts --------------------------===//

#include "TileDialect/Layout/Fragments.h"
#include "TileDialect/Layout/Hardware.h"
#include <numeric>

using namespace mlir;
using namespace mlir::tiles;

std::optional<WarpgroupGrid> WarpgroupGrid::get(ArrayRef<int64_t> shape,
                                                int64_t threads,
                                                bool hasTensorMemory) {
  if (threads % kWarpgroupThreads || shape[0] % kWgmmaRows)
    return std::nullopt;
  int64_t warpgroups = threads / kWarpgroupThreads;
  int64_t down = std::gcd(warpgroups, shape[0] / kWgmmaRows);
  int64_t across = warpgroups / down;
  if (shape[1] % (across * kWgmmaColumnStep))
    return std::nullopt;
  return WarpgroupGrid{down, across, shape[1] / across, 1,
                       hasTensorMemory && shape[0] % kTensorLanes == 0};
}

WarpgroupGrid WarpgroupGrid::get(ArrayRef<int64_t> shape,
                                 const ThreadLayout &accumulator) {
  WarpgroupGrid grid = *get(shape, accumulator.getThreadCount());
  return accumulator.getDigits().back().isSame() ? grid.replicate() : grid;
}

WarpgroupGrid WarpgroupGrid::replicate() const {
  return {down, 1, columns * across, copies * across, isTall};
}

ThreadLayout WarpgroupGrid::getAccumulatorLayout() const {
  if (!isTall)
    return ThreadLayout::getFragments(kAccumulatorRun, down, across * copies,
                                      copies > 1 ? 0 : columns);
  int64_t halves = down % 2 ? 1 : 2;
  return ThreadLayout(
      {{kQuadLanes, 1, kAccumulatorRun},
       {kWarpQuads, 0, 1},
       {kWarpgroupWarps, 0, kTensorLanes / kWarpgroupWarps},
       {halves, 0, kWgmmaWarpRows},
       {down / halves, 0, kTensorLanes},
       copies > 1 ? ThreadDigit{copies} : ThreadDigit{across, 1, columns}});
}

ThreadLayout tiles::getMmaLayout(ArrayRef<int64_t> shape, int64_t threads,
                                 bool wholeRows) {
  // As many warps as possible, on parts as square as possible: each warp loads
  // a row of A for each of its rows, and a column of B for each of its columns.
  int64_t warps = threads / kWarpThreads, down = 1, across = 1;
  auto score = [&](int64_t d, int64_t a) {
    return std::pair(d * a, wholeRows ? d : -(shape[0] / d + shape[1] / a));
  };
  for (int64_t d = 1; d <= warps; ++d) {
    if (warps % d || shape[0] % (d * kWgmmaWarpRows))
      continue;
    int64_t a = std::gcd(warps / d, shape[1] / kWgmmaColumnStep);
    if (score(d, a) > score(down, across))
      std::tie(down, across) = std::pair(d, a);
  }
  return ThreadLayout({{kQuadLanes, 1, kAccumulatorRun},
                       {kWarpQuads, 0, 1},
                       {down, 0, kWgmmaWarpRows},
                       {across, 1, shape[1] / across},
                       {warps / down / across}});
}

ThreadLayout tiles::getFragmentOperandLayout(const ThreadLayout &accumulator,
                                             int64_t elementBytes, bool isB) {
  int64_t depthDim = isB ? 0 : 1;
  SmallVector<ThreadDigit> digits = accumulator.getSplitDigits();
  for (ThreadDigit &digit : digits)
    if (digit.dim == depthDim)
      digit.dim = ThreadDigit::kSame;
  digits[0] = {kQuadLanes, depthDim, kRegisterBytes / elementBytes};
  digits[1] = {kWarpQuads, 1 - depthDim, 1};
  return ThreadLayout(digits);
}
