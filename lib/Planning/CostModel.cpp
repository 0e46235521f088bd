//===- CostModel.cpp - The time that a tiling takes -----------------------===//

#include "TileDialect/Planning/GemmTime.h"

#include "TileDialect/Layout/Hardware.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cmath>

#include <numeric>

using namespace mlir::tiles;

static double countAlong(GemmAxis axis, int64_t size, int64_t innerSize) {
  int64_t outerSize = size / innerSize;
  return divideUp(axis.inner, innerSize) * divideUp(axis.outer, outerSize);
}

int64_t GemmAxis::getInnerSize(int64_t size) const {
  if (inner == kUnknown || outer == 1)
    return size;
  if (siblings > 1)
    return GemmAxis{inner / siblings, outer}.getInnerSize(size / siblings) *
           siblings;
  constexpr int64_t kTypicalExtent = 4096;
  GemmAxis axis = {inner, outer == kUnknown ? kTypicalExtent : outer};
  // A tile that spans two loops takes more copies, and its store is not staged.
  constexpr double kLeastSaving = 0.15;
  int64_t best = size;
  double least = (1 - kLeastSaving) * countAlong(axis, size, size);
  for (int64_t part = llvm::alignDown(size, kSwizzleRows); part > 0;
       part -= kSwizzleRows)
    if (size % part == 0 && countAlong(axis, size, part) < least)
      least = countAlong(axis, size, best = part);
  return best;
}

static double countAlong(GemmAxis axis, int64_t size) {
  return countAlong(axis, size, axis.getInnerSize(size));
}

static double countAlongN(const GemmProblem &problem, int64_t size) {
  double count = problem.parts.empty() ? countAlong(problem.n, size) : 0;
  for (const GemmAxis &part : problem.parts)
    count += countAlong(part, size);
  return count;
}

bool GemmProblem::isKnown() const {
  return m.isKnown() && n.isKnown() && k.isKnown() &&
         batches != GemmAxis::kUnknown;
}

bool GemmTiling::isSwapped() const {
  return m % kWgmmaRows != 0 && n % kWgmmaRows == 0;
}

int64_t GemmTiling::getWarpgroups() const {
  int64_t bands = llvm::divideCeilSigned(getRows(), kWgmmaRows);
  return bands == 3 ? 3 : std::min<int64_t>(bands, 2);
}

int64_t GemmTiling::getRegisters() const {
  return m * n / (getWarpgroups() * kWarpgroupThreads);
}

bool GemmTiling::isSplitInCluster() const {
  // The first block takes in all the sums by itself, so they must be few.
  constexpr int64_t kMostSums = 48 * 128;
  return splits == 2 && m * n <= kMostSums;
}

bool GemmTiling::hasSameKernel(const GemmTiling &other) const {
  auto identify = [](const GemmTiling &each) {
    return std::tuple(each.m, each.n, each.k, each.cluster.m, each.cluster.n,
                      each.needsSecondLaunch() ? 0 : each.splits);
  };
  return identify(*this) == identify(other);
}

/// The share of rows that do not start at a multiple of `unit`.
static double getMisalignedShare(int64_t pitch, int64_t unit) {
  return straddlesLines(pitch)
             ? 1 - static_cast<double>(std::gcd(pitch, unit)) / unit
             : 0;
}

GemmCall<double> mlir::tiles::describeCall(const GemmProblem &problem,
                                           const GpuTarget &target) {
  auto getAxis = [](GemmAxis axis) -> GemmCall<double>::Axis {
    return {static_cast<double>(axis.inner), static_cast<double>(axis.outer)};
  };
  auto getRows = [](int64_t pitch) -> GemmCall<double>::Rows {
    return {getMisalignedShare(pitch, kL2LineBytes),
            getMisalignedShare(pitch, kSectorBytes)};
  };
  return {getAxis(problem.m),
          getAxis(problem.n),
          getAxis(problem.k),
          static_cast<double>(problem.batches),
          getRows(problem.pitchOfA),
          getRows(problem.pitchOfB),
          getRows(problem.pitchOfResult),
          static_cast<double>(target.sms),
          static_cast<double>(target.memoryRate)};
}

/// TMA moves a tile in panels as wide as its swizzle, and narrow ones cost more
/// for each byte.
static double getPanelSlowdown(int64_t rowBytes) {
  int64_t panel = std::gcd(rowBytes, kMaxSwizzleBytes);
  return std::sqrt(static_cast<double>(kMaxSwizzleBytes) / panel);
}

TilingCosts::TilingCosts(const GemmProblem &problem, const GemmTiling &tiling,
                         const GemmRates &rates) {
  // These are judged, not fitted: waiting for a trip's product and adding it to
  // the sum, and storing a tile that spans two loops.
  constexpr double kPartialSumTime = 100, kUnstagedStoreSlowdown = 4;
  constexpr int64_t kRoomyArea = 192 * 192, kMostStages = 16;
  int64_t depthBytes = tiling.k * problem.operandBytes;
  auto describe = [&](GemmAxis axis, int64_t size, bool isDense, int64_t along,
                      int64_t sharers, double fillRate) {
    int64_t inner = axis.getInnerSize(size);
    double bytes =
        size * depthBytes *
        getPanelSlowdown(isDense ? inner / axis.siblings * problem.operandBytes
                                 : depthBytes);
    Side side{};
    side.inner = inner;
    side.outer = static_cast<double>(size) / inner;
    side.blocks = along;
    side.fetch = bytes / sharers / rates.tma;
    side.receive = sharers > 1 ? bytes * rates.multicastCost / rates.tma : 0;
    side.l2 = bytes / sharers / rates.l2;
    side.fill = depthBytes / fillRate;
    side.rows = static_cast<double>(size) / sharers;
    return side;
  };
  GemmCluster cluster = tiling.cluster;
  m = describe(problem.m, tiling.m, problem.isMMajor, cluster.m, cluster.n,
               rates.fillOfA);
  n = describe(problem.parts.empty() ? problem.n : problem.parts.front(),
               tiling.n, problem.isNMajor, cluster.n, cluster.m, rates.fillOfB);
  bool isUnstaged = m.outer > 1 || (n.outer > 1 && problem.n.siblings == 1);
  if (!problem.parts.empty()) {
    n.inner = 1;
    n.outer = divideUp(problem.n.outer, countAlongN(problem, tiling.n));
  }

  bool isSwapped = problem.usesWgmma && tiling.isSwapped();
  int64_t area = tiling.m * tiling.n, rows = tiling.getRows(),
          columns = tiling.getColumns();
  int64_t stageBytes = (tiling.m + tiling.n) * depthBytes;
  if (problem.usesWgmma) {
    multiply = area * depthBytes / rates.tensor *
                   (rows > 2 * kWgmmaRows ? 1 + rates.tallCost : 1) *
                   (area > kRoomyArea ? 1 + rates.crowdedCost : 1) +
               (problem.needsPartialSums ? kPartialSumTime : 0);
    // Each wgmma reads its own rows of A, and all of B.
    floor = std::max(divideUp(rows, kWgmmaRows) * (kWgmmaRows + columns) *
                         depthBytes / rates.shared,
                     rates.leastTripTime);
  } else {
    multiply = 0;
    floor = area * depthBytes / rates.scalar + stageBytes / rates.scalarLoad +
            rates.scalarTripTime;
  }
  bool isShared = cluster.getSize() > 1;
  int64_t stages = std::clamp<int64_t>(
      (kMaxSharedBytes - kEpilogueBytes) / stageBytes, 2, kMostStages);
  refill =
      (isShared ? rates.clusterRefillTime : rates.refillTime) / (stages - 1);
  tripScale = (isShared ? 1 + rates.clusterCost : 1) *
              (depthBytes > kMaxSwizzleBytes ? 1 + rates.deepTripCost : 1);

  bool hasParts = tiling.needsSecondLaunch();
  int64_t storedBytes = hasParts ? kRegisterBytes : problem.resultBytes;
  store = area * storedBytes / rates.store *
          std::sqrt(getPanelSlowdown((isSwapped ? tiling.m : tiling.n) *
                                     storedBytes)) *
          (isSwapped != problem.isResultMMajor ? 1 + rates.transposedStoreCost
                                               : 1) *
          (isUnstaged ? kUnstagedStoreSlowdown : 1);
  exchange =
      tiling.isSplitInCluster() ? area * kRegisterBytes / rates.exchange : 0;
  blocks = tiling.isSplitInCluster() ? tiling.splits : cluster.getSize();
  launch =
      rates.launchTime + (blocks > 1 ? rates.clusterLaunchTime : 0) +
      (hasParts ? rates.sumLaunchTime + tiling.splits * rates.partTime : 0);
}

double mlir::tiles::countTiles(const GemmProblem &problem,
                               const GemmTiling &tiling) {
  return countAlong(problem.m, tiling.m) * countAlongN(problem, tiling.n) *
         problem.batches * tiling.splits;
}

double mlir::tiles::estimateGemm(const GemmProblem &problem,
                                 const GemmTiling &tiling,
                                 const GpuTarget &target,
                                 const GemmRates &rates) {
  TilingCosts costs(problem, tiling, rates);
  GemmCall<double> call = describeCall(problem, target);
  return estimateGemm(problem, tiling, costs, call,
                      GemmWork(tiling, costs, call), rates);
}
