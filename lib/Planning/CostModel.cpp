//===- CostModel.cpp - The time that a tiling takes -----------------------===//

#include "TileDialect/Planning/CostModel.h"

#include "TileDialect/Layout/Hardware.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cmath>

#include <numeric>

using namespace mlir::tiles;

// The rates are a least-squares fit to timings of persistent kernels on an
// H200, over many shapes and tilings, so each stands for more than its name
// says. Times are in nanoseconds.

/// An SM's tensor cores, in elements of a tile times bytes of K, and how much
/// slower they are when all SMs draw power.
constexpr double kTensorRate = 9950;
constexpr double kThrottling = 0.386;
/// Waiting for a trip's product, and adding it to the sum.
constexpr double kPartialSumTime = 100;
/// What wgmma reads from one SM's shared memory.
constexpr double kSharedByteRate = 213;
constexpr double kMinTripTime = 84;
/// What an SM's TMA unit fetches, and what it fills in past an edge.
constexpr double kTmaByteRate = 208;
constexpr double kTmaFillRate = 106;
constexpr double kTmaStraddleCost = 0.256;
/// What L2 gives each SM when all ask, and the extra cost of a row that
/// straddles two of its lines, or two of a line's sectors too.
constexpr double kL2ByteRate = 133;
constexpr double kL2StraddleCost = 0.533;
constexpr double kL2SectorCost = 1.62;
constexpr int64_t kSectorBytes = 32;
/// The first read of the operands, and the part of it that one SM can draw.
constexpr double kReadByteRate = 4750;
constexpr double kReadByteRatePerSm = 66;
/// Reading and multiplying never overlap perfectly.
constexpr double kExposedShare = 0.159;

constexpr double kTallTileSlowdown = 1.025;
/// Few of the timings had widths that are odd multiples of eight.
constexpr double kOddWidthMargin = 1.02;
constexpr double kClusterSlowdown = 1.05;
/// A cluster cannot span two groups of SMs, so larger ones than pairs leave
/// some unused.
constexpr double kLargeClusterShare = 120.0 / 132;

constexpr double kTileTime = 20;
constexpr double kStoreByteRate = 124;
/// Storing a tile across its memory's rows, and one that leaves no registers to
/// defer it in.
constexpr double kTransposedStoreSlowdown = 2.16;
constexpr double kCrowdedStoreSlowdown = 1.64;
constexpr int64_t kRoomyRegisters = 128;
constexpr double kLaunchTime = 1830;
constexpr double kClusterLaunchTime = 824;
/// The second launch of a split, which reads the parts back.
constexpr double kSumLaunchTime = 1310;
constexpr double kSumByteRate = 31.9;

static double divideUp(double count, double size) {
  return std::ceil(count / size);
}

static double countAlong(GemmAxis axis, int64_t size, int64_t innerSize) {
  int64_t outerSize = size / innerSize;
  return divideUp(axis.inner, innerSize) * divideUp(axis.outer, outerSize);
}

static double countTrips(GemmAxis axis, int64_t depth) {
  return divideUp(axis.inner, depth) * axis.outer;
}

static double getExtent(GemmAxis axis) {
  return static_cast<double>(axis.inner) * axis.outer;
}

int64_t GemmAxis::getInnerSize(int64_t size) const {
  if (inner == kUnknown || outer == 1)
    return size;
  constexpr int64_t kTypicalExtent = 4096;
  GemmAxis axis = {inner, outer == kUnknown ? kTypicalExtent : outer};
  int64_t best = size;
  for (int64_t part = llvm::alignDown(size, kSwizzleRows); part > 0;
       part -= kSwizzleRows)
    if (size % part == 0 &&
        countAlong(axis, size, part) < countAlong(axis, size, best))
      best = part;
  return best;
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

/// TMA moves a tile in panels as wide as its swizzle, and narrow ones cost more
/// for each byte.
static double getPanelSlowdown(int64_t rowBytes) {
  int64_t panel = std::gcd(rowBytes, kMaxSwizzleBytes);
  return std::sqrt(static_cast<double>(kMaxSwizzleBytes) / panel);
}

/// The share of an operand's rows that do not start at a multiple of `unit`.
static double getMisalignedShare(int64_t pitch, int64_t unit) {
  // Most sizes that models use are multiples of 32 elements, but not all of 64.
  constexpr int64_t kTypicalPitch = 3 * kL2LineBytes / 2;
  if (pitch == GemmAxis::kUnknown)
    pitch = kTypicalPitch;
  return straddlesLines(pitch)
             ? 1 - static_cast<double>(std::gcd(pitch, unit)) / unit
             : 0;
}

namespace {
/// What one operand's copy takes in each trip.
struct CopyTimes {
  double tma, l2;
};
} // namespace

static CopyTimes estimateCopy(GemmAxis axis, int64_t size, int64_t depthBytes,
                              int64_t rowBytes, int64_t pitch,
                              int64_t sharers) {
  double bytes = size * depthBytes * getPanelSlowdown(rowBytes);
  double straddling = getMisalignedShare(pitch, kL2LineBytes);
  double fetch = bytes * (1 + kTmaStraddleCost * straddling) / kTmaByteRate;
  double fill = bytes / kTmaFillRate / std::sqrt(sharers);
  // The last tile, which hangs over the edge, holds up its whole wave.
  int64_t innerSize = axis.getInnerSize(size);
  double overhang = axis.inner == GemmAxis::kUnknown
                        ? 0
                        : divideUp(axis.inner, innerSize) -
                              static_cast<double>(axis.inner) / innerSize;
  return {fetch + overhang * std::max(fill - fetch, 0.0),
          bytes *
              (1 + kL2StraddleCost * straddling +
               kL2SectorCost * getMisalignedShare(pitch, kSectorBytes)) /
              kL2ByteRate / sharers};
}

/// Limits that are close to one another cost more than the largest alone.
static double combineLimits(std::initializer_list<double> times) {
  double sum = 0;
  for (double time : times)
    sum += time * time * time * time;
  return std::sqrt(std::sqrt(sum));
}

double GemmCostModel::estimateTrip(const GemmTiling &tiling,
                                   double load) const {
  int64_t rows = tiling.getRows(), columns = tiling.getColumns();
  int64_t depthBytes = tiling.k * problem.operandBytes;
  double tensor =
      rows * columns * depthBytes / kTensorRate * (1 + load * kThrottling) +
      (problem.needsPartialSums ? kPartialSumTime : 0);
  // Each wgmma reads its own rows of A, and all of B.
  double shared = divideUp(rows, kWgmmaRows) * (kWgmmaRows + columns) *
                  depthBytes / kSharedByteRate;
  auto getRowBytes = [&](GemmAxis axis, int64_t size, bool isDense) {
    return isDense ? axis.getInnerSize(size) * problem.operandBytes
                   : depthBytes;
  };
  CopyTimes a = estimateCopy(problem.m, tiling.m, depthBytes,
                             getRowBytes(problem.m, tiling.m, problem.isMMajor),
                             problem.pitchOfA, tiling.cluster.n);
  CopyTimes b = estimateCopy(problem.n, tiling.n, depthBytes,
                             getRowBytes(problem.n, tiling.n, problem.isNMajor),
                             problem.pitchOfB, tiling.cluster.m);
  return combineLimits({std::max({tensor, shared, kMinTripTime}), a.tma + b.tma,
                        (a.l2 + b.l2) * load}) *
         (rows > 2 * kWgmmaRows ? kTallTileSlowdown : 1) *
         (columns % (2 * kWgmmaColumnStep) ? kOddWidthMargin : 1) *
         (tiling.cluster.getSize() > 1 ? kClusterSlowdown : 1);
}

GemmRates GemmCostModel::getRates(const GemmTiling &tiling, double load) const {
  bool isSplit = tiling.splits > 1;
  int64_t storedBytes = isSplit ? kRegisterBytes : problem.resultBytes;
  double bytes = tiling.m * tiling.n * storedBytes;
  double store =
      bytes / kStoreByteRate *
      std::sqrt(
          getPanelSlowdown(problem.n.getInnerSize(tiling.n) * storedBytes)) *
      (tiling.isSwapped() ? kTransposedStoreSlowdown : 1) *
      (tiling.getRegisters() > kRoomyRegisters ? kCrowdedStoreSlowdown : 1);
  return {estimateTrip(tiling, load),
          kTileTime + store + (isSplit ? bytes / kSumByteRate : 0),
          kLaunchTime + (isSplit ? kSumLaunchTime : 0) +
              (tiling.cluster.getSize() > 1 ? kClusterLaunchTime : 0)};
}

double GemmCostModel::countTiles(const GemmTiling &tiling) const {
  // A block that only fills up its cluster works all the same.
  auto count = [](GemmAxis axis, int64_t size, int64_t blocks) {
    return divideUp(countAlong(axis, size, axis.getInnerSize(size)), blocks) *
           blocks;
  };
  return count(problem.m, tiling.m, tiling.cluster.m) *
         count(problem.n, tiling.n, tiling.cluster.n) * problem.batches *
         tiling.splits;
}

double GemmCostModel::estimate(const GemmTiling &tiling) const {
  int64_t blocks = tiling.cluster.getSize();
  int64_t usable = blocks > 2 ? std::lround(sms * kLargeClusterShare) : sms;
  double tiles = countTiles(tiling);
  double waves = divideUp(tiles, std::max(usable - usable % blocks, blocks));
  double trips = divideUp(countTrips(problem.k, tiling.k), tiling.splits);
  GemmRates rates = getRates(tiling, tiles / (waves * sms));
  double compute = waves * trips * rates.trip;

  double m = getExtent(problem.m), n = getExtent(problem.n);
  double bytes = (m / problem.overlap + n) * getExtent(problem.k) *
                 problem.operandBytes * problem.batches;
  double read =
      bytes / std::min(kReadByteRate, tiles / waves * kReadByteRatePerSm);
  return std::max(compute, read) + kExposedShare * std::min(compute, read) +
         waves * rates.tile + rates.launch;
}
