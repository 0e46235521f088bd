//===- TilingSearch.cpp - Choosing the tiling of a gemm -------------------===//

#include "TileDialect/Planning/CostModel.h"

#include "TileDialect/Layout/Hardware.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MathExtras.h"

#include "TileDialect/Planning/Registers.h"
#include <algorithm>
#include <cmath>
#include <limits>

using namespace mlir::tiles;

// What a tiling may use.

constexpr int64_t kMinStages = 4;
constexpr int64_t kEpilogueBytes = 32768;
constexpr int64_t kMaxRows = 256;
constexpr int64_t kShortTrips = 4;
constexpr int64_t kMaxChosenSplits = 16;
/// Splitting K pays only while it fills SMs that would otherwise idle.
constexpr int64_t kMaxSplitWaves = 2;
constexpr GemmTiling kScalarTiling = {64, 64, 16};

// Unknown extents.

constexpr size_t kMaxVariants = 4;
/// Another variant must save this share of the time, in the geometric mean.
constexpr double kMinVariantGain = 0.02;

/// Trips are one swizzle deep, unless that would waste much of a short K.
static std::vector<int64_t> listDepths(const GemmProblem &problem) {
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

static bool fits(const GemmProblem &problem, const GpuTarget &target,
                 const GemmTiling &tiling) {
  int64_t rows = tiling.getRows(), columns = tiling.getColumns();
  // Past 32, integer wgmmas have only every second width.
  if (rows % kWgmmaRows || (problem.isInteger && columns > 32 && columns % 16))
    return false;
  // A dense row of 8-bit operands must still be whole vectors.
  if ((problem.isMMajor && tiling.m * problem.operandBytes % kVectorBytes) ||
      (problem.isNMajor && tiling.n * problem.operandBytes % kVectorBytes))
    return false;

  // A single accumulator's epilogue works on all of it at once.
  int64_t registers =
      tiling.getRegisters() + kScalarRegisters +
      (problem.needsPartialSums ? tiling.getRegisters()
                                : kTemporaryRegisters + kAddressRegisters);
  int64_t budget =
      RegisterBudget::get(target, tiling.getWarpgroups() * kWarpgroupThreads)
          .consumer;
  int64_t stageBytes = (rows + columns) * tiling.k * problem.operandBytes;
  return registers <= budget &&
         kMinStages * stageBytes + kEpilogueBytes <= target.maxSharedBytes;
}

static std::vector<GemmTiling> listSizes(const GemmProblem &problem,
                                         const GpuTarget &target,
                                         const GemmDemands &demands) {
  if (auto sizes = demands.sizes)
    return {{(*sizes)[0], (*sizes)[1], (*sizes)[2]}};
  if (!problem.usesWgmma)
    return {kScalarTiling};
  // Sizes that were fitted to a sample would suit no other extent.
  auto isGeneral = [&](int64_t size) {
    return problem.isKnown() || llvm::isPowerOf2_64(size);
  };
  std::vector<GemmTiling> tilings;
  for (int64_t depth : listDepths(problem))
    for (int64_t m = kWgmmaColumnStep; m <= kMaxRows; m += kWgmmaColumnStep)
      for (int64_t n = kWgmmaColumnStep; n <= kWgmmaMaxColumns;
           n += kWgmmaColumnStep)
        if (isGeneral(m) && isGeneral(n) &&
            fits(problem, target, {m, n, depth}))
          tilings.push_back({m, n, depth});
  return tilings;
}

static std::vector<GemmCluster> listClusters(const GemmProblem &problem,
                                             const GpuTarget &target,
                                             const GemmTiling &tiling) {
  std::vector<GemmCluster> clusters = {{}};
  if (!target.hasClusters || !problem.mayCluster || !problem.usesWgmma ||
      tiling.splits > 1 || !fits(problem, target, tiling))
    return clusters;
  // Each block fetches whole patterns of the swizzle. At a call, the host has
  // no count of what larger clusters than pairs would leave idle.
  for (GemmCluster cluster :
       {GemmCluster{2, 1}, {1, 2}, {2, 2}, {4, 1}, {1, 4}})
    if (tiling.n % (cluster.m * kSwizzleRows) == 0 &&
        tiling.m % (cluster.n * kSwizzleRows) == 0 &&
        (problem.isKnown() || cluster.getSize() == 2))
      clusters.push_back(cluster);
  return clusters;
}

std::vector<GemmTiling> mlir::tiles::listTilings(const GemmProblem &problem,
                                                 const GpuTarget &target,
                                                 const GemmDemands &demands) {
  auto isUseful = [&](const GemmTiling &tiling) {
    if (demands.splits || tiling.splits == 1)
      return tiling.splits == demands.splits.value_or(1);
    return problem.usesWgmma && tiling.splits <= kMaxChosenSplits &&
           (problem.isKnown()
                ? GemmCostModel(problem, target).countTiles(tiling) <=
                      kMaxSplitWaves * target.sms
                : llvm::isPowerOf2_64(tiling.splits));
  };
  std::vector<GemmTiling> tilings;
  for (GemmTiling tiling : listSizes(problem, target, demands)) {
    for (; tiling.splits <= demands.splits.value_or(kMaxChosenSplits);
         ++tiling.splits) {
      if (!isUseful(tiling))
        continue;
      for (GemmCluster cluster : demands.cluster
                                     ? std::vector{*demands.cluster}
                                     : listClusters(problem, target, tiling))
        tilings.emplace_back(tiling).cluster = cluster;
    }
  }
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

std::vector<GemmTiling> mlir::tiles::chooseTilings(const GemmProblem &problem,
                                                   const GpuTarget &target,
                                                   const GemmDemands &demands) {
  std::vector<GemmTiling> tilings = listTilings(problem, target, demands);
  std::vector<GemmProblem> samples = sample(problem);
  // Logarithms, so that each sample counts alike however long it takes.
  std::vector<std::vector<double>> costs;
  for (const GemmTiling &tiling : tilings) {
    std::vector<double> &row = costs.emplace_back();
    for (const GemmProblem &each : samples)
      row.push_back(std::log(GemmCostModel(each, target).estimate(tiling)));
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
  while (samples.size() > 1 && !demands.sizes && menu.size() < kMaxVariants) {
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
