//===- CostModel.cpp - Choosing the tiling of a gemm ----------------------===//

#include "TileDialect/Conversion/LinalgToTile/CostModel.h"

#include "TileDialect/Layout/Hardware.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

using namespace mlir::tiles;

// Rates of an H100, fitted to timings of persistent kernels. Times are in
// nanoseconds.

/// An SM's tensor cores, in elements of a tile times bytes of K.
constexpr double kTensorRate = 7490;
/// What wgmma reads from one SM's shared memory, and what reaches it from L2.
constexpr double kSharedByteRate = 234;
constexpr double kL2ByteRate = 112;
/// DRAM, and the part of it that one SM's copies in flight can draw.
constexpr double kDramByteRate = 3000;
constexpr double kDramByteRatePerSm = 60;
/// A busy card lowers its clock, and each byte that moves lowers it further.
constexpr double kThrottling = 0.08;
constexpr double kThrottlingPerByte = 1.7e-3;
/// Rows that straddle lines of L2 arrive this much more slowly.
constexpr double kMisalignedSlowdown = 2.4;
/// One warpgroup alone leaves gaps between its wgmmas.
constexpr double kLoneWarpgroupSlowdown = 1.05;
/// The rates come from tiles of one or two wgmmas' rows and whole swizzles of
/// columns, so any other tile must win by a margin.
constexpr double kUnusualTileMargin = 1.03;
/// Storing a tile across its memory's rows.
constexpr double kTransposedStoreSlowdown = 2;
constexpr double kMinTripTime = 70;
constexpr double kTileTime = 60;
constexpr double kStoreByteRate = 55;
constexpr double kLaunchTime = 2400;
/// Compute and DRAM never overlap perfectly. This also breaks ties.
constexpr double kExposedShare = 0.05;

// What a tiling may use.
constexpr int64_t kSumBytes = 4;
constexpr int64_t kMinStages = 4;
constexpr int64_t kEpilogueBytes = 32768;
constexpr int64_t kMaxRows = 256;
/// Accumulator registers for each thread of up to two warpgroups, and of three.
constexpr int64_t kMaxSumRegisters = 160;
constexpr int64_t kMaxSumRegistersOfThree = 96;
constexpr int64_t kShortTrips = 4;
constexpr int64_t kMaxChosenSplits = 16;
/// Splitting K pays only while it fills SMs that would otherwise idle.
constexpr int64_t kMaxSplitWaves = 2;
constexpr GemmTiling kScalarTiling = {64, 64, 16};

// Unknown extents.
constexpr int64_t kTypicalExtent = 4096;
constexpr size_t kMaxVariants = 4;
/// Another variant must save this share of the time, in the geometric mean.
constexpr double kMinVariantGain = 0.02;

static double divideUp(double count, double size) {
  return std::ceil(count / size);
}

static double countTiles(GemmAxis axis, int64_t size, int64_t innerSize) {
  int64_t outerSize = size / innerSize;
  return divideUp(axis.inner, innerSize) * divideUp(axis.outer, outerSize);
}

static double countTiles(GemmAxis axis, int64_t size) {
  return countTiles(axis, size, axis.getInnerSize(size));
}

static double countTiles(const GemmProblem &problem, const GemmTiling &tiling) {
  return countTiles(problem.m, tiling.m) * countTiles(problem.n, tiling.n) *
         problem.batches * tiling.splits;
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
  GemmAxis axis = {inner, outer == kUnknown ? kTypicalExtent : outer};
  int64_t best = size;
  for (int64_t part = llvm::alignDown(size, kSwizzleRows); part > 0;
       part -= kSwizzleRows)
    if (size % part == 0 &&
        countTiles(axis, size, part) < countTiles(axis, size, best))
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

/// TMA moves a tile in panels as wide as its swizzle, and narrow ones cost more
/// for each byte.
static double getPanelSlowdown(int64_t rowBytes) {
  int64_t panel = std::gcd(rowBytes, kMaxSwizzleBytes);
  return std::sqrt(static_cast<double>(kMaxSwizzleBytes) / panel);
}

GemmRates GemmCostModel::getRates(const GemmTiling &tiling, double load) const {
  int64_t rows = tiling.isSwapped() ? tiling.n : tiling.m;
  int64_t columns = tiling.isSwapped() ? tiling.m : tiling.n;
  int64_t depthBytes = tiling.k * problem.operandBytes;
  double area = rows * columns;

  double tensor = area * depthBytes / kTensorRate;
  if (rows <= kWgmmaRows)
    tensor *= kLoneWarpgroupSlowdown;
  // Each wgmma reads its own rows of A, and all of B.
  double shared = divideUp(rows, kWgmmaRows) * (kWgmmaRows + columns) *
                  depthBytes / kSharedByteRate;

  auto getCopyCost = [&](GemmAxis axis, int64_t size, bool isDense) {
    int64_t rowBytes =
        isDense ? axis.getInnerSize(size) * problem.operandBytes : depthBytes;
    return size * depthBytes * getPanelSlowdown(rowBytes);
  };
  double costOfA = getCopyCost(problem.m, tiling.m, problem.isMMajor);
  double costOfB = getCopyCost(problem.n, tiling.n, problem.isNMajor);
  double bytes = costOfA + costOfB;
  // Where L2 is that slow, two blocks share the larger copy.
  double feed = problem.isAligned ? bytes
                                  : (bytes - std::max(costOfA, costOfB) / 2) *
                                        kMisalignedSlowdown;
  double throttled =
      tensor + load * (tensor * kThrottling + bytes * kThrottlingPerByte);

  GemmRates rates{};
  rates.trip = std::max({throttled, shared, feed / kL2ByteRate, kMinTripTime});
  if (rows > 2 * kWgmmaRows || columns % kWgmmaRows)
    rates.trip *= kUnusualTileMargin;
  bool isSplit = tiling.splits > 1;
  int64_t storedBytes = isSplit ? kSumBytes : problem.resultBytes;
  double store = area * storedBytes / kStoreByteRate;

  rates.tile =
      kTileTime + store * std::sqrt(getPanelSlowdown(
                              problem.n.getInnerSize(tiling.n) * storedBytes));
  if (tiling.isSwapped())
    rates.tile *= kTransposedStoreSlowdown;
  rates.launch = kLaunchTime;
  if (isSplit) {
    // The second launch reads the parts back.
    rates.tile += store;
    rates.launch += kLaunchTime;
  }
  return rates;
}

GemmRates GemmCostModel::getRates(const GemmTiling &tiling) const {
  return getRates(tiling, /*load=*/1);
}

double GemmCostModel::estimate(const GemmTiling &tiling) const {
  double tiles = countTiles(problem, tiling);
  double waves = divideUp(tiles, sms);
  double trips = divideUp(countTrips(problem.k, tiling.k), tiling.splits);
  GemmRates rates = getRates(tiling, tiles / (waves * sms));
  double compute = waves * trips * rates.trip;

  double m = getExtent(problem.m), n = getExtent(problem.n);
  double bytes = (m / problem.overlap + n) * getExtent(problem.k) *
                 problem.operandBytes * problem.batches;
  double dram = bytes / std::min(kDramByteRate, tiles * kDramByteRatePerSm);
  return std::max(compute, dram) + kExposedShare * std::min(compute, dram) +
         waves * rates.tile + rates.launch;
}

/// Trips are one swizzle deep, unless that would waste much of a short K.
std::vector<int64_t> GemmCostModel::listDepths() const {
  int64_t full = kMaxSwizzleBytes / problem.operandBytes;
  int64_t step = kWgmmaDepthBytes / problem.operandBytes;
  int64_t extent = problem.k.inner;
  std::vector<int64_t> depths = {full};
  if (extent != GemmAxis::kUnknown && extent < kShortTrips * full)
    for (int64_t depth = full - step; depth > 0; depth -= step)
      if (llvm::alignTo(extent, depth) < llvm::alignTo(extent, full))
        depths.push_back(depth);
  return depths;
}

bool GemmCostModel::fits(const GemmTiling &tiling) const {
  int64_t rows = tiling.isSwapped() ? tiling.n : tiling.m;
  int64_t columns = tiling.isSwapped() ? tiling.m : tiling.n;
  // Past 32, integer wgmmas have only every second width.
  if (rows % kWgmmaRows || (problem.isInteger && columns > 32 && columns % 16))
    return false;
  // A dense row of 8-bit operands must still be whole vectors.
  if ((problem.isMMajor && tiling.m * problem.operandBytes % kVectorBytes) ||
      (problem.isNMajor && tiling.n * problem.operandBytes % kVectorBytes))
    return false;

  int64_t blocks = rows / kWgmmaRows;
  int64_t warpgroups = blocks == 3 ? 3 : std::min<int64_t>(blocks, 2);
  int64_t registers = rows * columns * (problem.needsPartialSums ? 2 : 1) /
                      (warpgroups * kWarpgroupThreads);
  int64_t stageBytes = (rows + columns) * tiling.k * problem.operandBytes;
  return registers <=
             (warpgroups == 3 ? kMaxSumRegistersOfThree : kMaxSumRegisters) &&
         kMinStages * stageBytes + kEpilogueBytes <= kMaxSharedBytes;
}

std::vector<GemmTiling>
GemmCostModel::listTilings(std::optional<int64_t> splits) const {
  if (!problem.usesWgmma) {
    GemmTiling tiling = kScalarTiling;
    tiling.splits = splits.value_or(1);
    return {tiling};
  }
  // Sizes that were fitted to a sample would suit no other extent.
  auto isGeneral = [&](int64_t size) {
    return problem.isKnown() || llvm::isPowerOf2_64(size);
  };
  std::vector<GemmTiling> tilings;
  auto add = [&](GemmTiling tiling) {
    if (!isGeneral(tiling.m) || !isGeneral(tiling.n) || !fits(tiling))
      return;
    tilings.push_back(tiling);
    while (!splits && ++tiling.splits <= kMaxChosenSplits) {
      if (problem.isKnown() &&
          countTiles(problem, tiling) > kMaxSplitWaves * sms)
        break;
      if (isGeneral(tiling.splits))
        tilings.push_back(tiling);
    }
  };
  for (int64_t depth : listDepths())
    for (int64_t m = kWgmmaColumnStep; m <= kMaxRows; m += kWgmmaColumnStep)
      for (int64_t n = kWgmmaColumnStep; n <= kWgmmaMaxColumns;
           n += kWgmmaColumnStep)
        add({m, n, depth, splits.value_or(1)});
  return tilings;
}

/// Problems with a range of values for each unknown extent.
static std::vector<GemmProblem> sample(const GemmProblem &problem) {
  std::vector<GemmProblem> samples = {problem};
  auto expand = [&](auto getField, std::initializer_list<int64_t> values) {
    if (getField(samples.front()) != GemmAxis::kUnknown)
      return;
    std::vector<GemmProblem> expanded;
    for (GemmProblem each : samples) {
      for (int64_t value : values) {
        getField(each) = value;
        expanded.push_back(each);
      }
    }
    samples = std::move(expanded);
  };
  auto expandAxis = [&](GemmAxis GemmProblem::*axis,
                        std::initializer_list<int64_t> extents) {
    auto getInner = [&](GemmProblem &each) -> int64_t & {
      return (each.*axis).inner;
    };
    auto getOuter = [&](GemmProblem &each) -> int64_t & {
      return (each.*axis).outer;
    };
    if ((problem.*axis).outer == GemmAxis::kUnknown) {
      expand(getInner, {kWgmmaRows});
      expand(getOuter, {4, 32, 256});
    }
    expand(getInner, extents);
  };
  // M is the batch of most models, and so has the widest range.
  expandAxis(&GemmProblem::m, {16, 128, 512, 2048, 8192});
  expandAxis(&GemmProblem::n, {512, 2048, 8192});
  expandAxis(&GemmProblem::k, {1024, 8192});
  expand([](GemmProblem &each) -> int64_t & { return each.batches; }, {2, 64});
  return samples;
}

std::vector<GemmTiling>
GemmCostModel::choose(std::optional<int64_t> splits) const {
  std::vector<GemmTiling> tilings = listTilings(splits);
  std::vector<GemmProblem> samples = sample(problem);
  // Logarithms, so that each sample counts alike however long it takes.
  std::vector<std::vector<double>> costs;
  for (const GemmTiling &tiling : tilings) {
    std::vector<double> &row = costs.emplace_back();
    for (const GemmProblem &each : samples)
      row.push_back(std::log(GemmCostModel(each, sms).estimate(tiling)));
  }
  auto getMeanCost = [&](llvm::ArrayRef<size_t> menu) {
    double total = 0;
    for (size_t each = 0; each < samples.size(); ++each) {
      double least = std::numeric_limits<double>::infinity();
      for (size_t index : menu)
        least = std::min(least, costs[index][each]);
      total += least;
    }
    return total / samples.size();
  };
  auto improve = [&](std::vector<size_t> &menu, size_t place) {
    std::vector<size_t> trial = menu;
    double least = getMeanCost(menu);
    for (trial[place] = 0; trial[place] < tilings.size(); ++trial[place]) {
      if (double cost = getMeanCost(trial); cost < least) {
        least = cost;
        menu = trial;
      }
    }
  };

  std::vector<size_t> menu = {0};
  improve(menu, 0);
  while (samples.size() > 1 && menu.size() < kMaxVariants) {
    std::vector<size_t> longer = menu;
    longer.push_back(0);
    // The earlier choices were compromises, which the new one may relieve.
    for (size_t place = longer.size(); place-- > 0;)
      improve(longer, place);
    if (getMeanCost(longer) > getMeanCost(menu) - kMinVariantGain)
      break;
    menu = longer;
  }
  std::vector<GemmTiling> chosen;
  chosen.reserve(menu.size());
  for (size_t index : menu)
    chosen.push_back(tilings[index]);
  return chosen;
}
