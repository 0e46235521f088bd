//===- TilingSearch.cpp - The tilings that a gemm can have ----------------===//

#include "TileDialect/Planning/CostModel.h"

#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Planning/Registers.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>

using namespace mlir::tiles;

// What a tiling may use.

constexpr int64_t kMinStages = 4;
constexpr int64_t kMaxRows = 256;
constexpr int64_t kShortTrips = 4;
constexpr int64_t kMaxChosenSplits = 16;

static bool hasRoom(const GpuTarget &target, int64_t stageBytes) {
  return kMinStages * stageBytes + kEpilogueBytes <= target.maxSharedBytes;
}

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

static bool suitsSiblings(const GemmAxis &n, const GemmTiling &tiling) {
  // Each run of the inner loop has an epilogue of its own.
  constexpr int64_t kMostRuns = 4;
  // Siblings that lie in the rows of an accumulator meet in shared memory, so
  // it must be small.
  return tiling.n % (n.siblings * kWgmmaColumnStep) == 0 &&
         (!tiling.isSwapped() ||
          (tiling.m < kWgmmaRows && tiling.n <= 2 * kWgmmaRows)) &&
         tiling.n <= kMostRuns * n.getInnerSize(tiling.n);
}

static bool fits(const GemmProblem &problem, const GpuTarget &target,
                 const GemmTiling &tiling) {
  int64_t rows = tiling.getRows(), columns = tiling.getColumns();
  // Past this, integer wgmmas have only every second width.
  constexpr int64_t kFineIntegerColumns = 32;
  if (rows % kWgmmaRows ||
      (problem.isInteger && columns > kFineIntegerColumns &&
       columns % (2 * kWgmmaColumnStep)))
    return false;
  // Instructions of 64 rows leave half of tensor memory's lanes idle.
  if (target.hasTensorMemory && rows > kWgmmaRows && rows % kTensorLanes)
    return false;
  bool hasSiblings = problem.n.siblings > 1;
  for (const GemmAxis &part :
       problem.parts.empty() ? std::vector{problem.n} : problem.parts)
    if (part.siblings > 1 && !suitsSiblings(part, tiling))
      return false;
  // A dense row of 8-bit operands must still be whole vectors.
  if ((problem.isMMajor && tiling.m * problem.operandBytes % kVectorBytes) ||
      (problem.isNMajor && tiling.n * problem.operandBytes % kVectorBytes))
    return false;

  // A single accumulator's epilogue works on all of it at once.
  int64_t registers = tiling.getRegisters() + kScalarRegisters +
                      (hasSiblings ? kTemporaryRegisters : 0) +
                      (problem.needsPartialSums && !target.hasTensorMemory
                           ? tiling.getRegisters()
                           : kTemporaryRegisters + kAddressRegisters);
  int64_t budget =
      RegisterBudget::get(target, tiling.getWarpgroups() * kWarpgroupThreads)
          .consumer;
  return registers <= budget &&
         hasRoom(target, (rows + columns) * tiling.k * problem.operandBytes);
}

/// Multiply-adds take shallow trips, whose code fits the instruction cache.
static int64_t getScalarDepth(const GemmProblem &problem) {
  return kMaxSwizzleBytes / 2 / problem.operandBytes;
}

static std::vector<GemmTiling> listScalarSizes(const GemmProblem &problem) {
  constexpr int64_t kMaxSumBytes = 64 << 10;
  std::vector<GemmTiling> tilings;
  for (int64_t m : {16, 32, 64, 96, 128})
    for (int64_t n : {32, 64, 96, 128})
      if (m * n * problem.operandBytes <= kMaxSumBytes)
        tilings.push_back({m, n, getScalarDepth(problem)});
  return tilings;
}

GemmTiling mlir::tiles::getGeneralTiling(const GemmProblem &problem) {
  if (!problem.usesWgmma)
    return {kWgmmaRows, kWgmmaRows, getScalarDepth(problem)};
  int64_t unit = problem.n.siblings * kWgmmaColumnStep;
  return {2 * kWgmmaRows, 2 * kWgmmaRows / unit * unit,
          listDepths(problem).back()};
}

static std::vector<GemmTiling> listSizes(const GemmProblem &problem,
                                         const GpuTarget &target,
                                         const GemmDemands &demands) {
  if (auto sizes = demands.sizes)
    return {{(*sizes)[0], (*sizes)[1], (*sizes)[2]}};
  if (!problem.usesWgmma)
    return listScalarSizes(problem);
  // Finer steps would only make a menu longer to choose.
  auto isGeneral = [&](int64_t size) {
    return problem.isKnown() || size < kWgmmaRows ||
           size % (2 * kWgmmaColumnStep) == 0;
  };
  // Shallower trips make room for the tiles that most problems need.
  constexpr int64_t kUsualEdges = 256;
  std::vector<int64_t> depths = listDepths(problem);
  if (!hasRoom(target, kUsualEdges * kMaxSwizzleBytes) &&
      !llvm::is_contained(depths, depths.front() / 2))
    depths.push_back(depths.front() / 2);
  std::vector<GemmTiling> tilings;
  for (int64_t depth : depths)
    for (int64_t m = kWgmmaColumnStep; m <= kMaxRows; m += kWgmmaColumnStep)
      for (int64_t n = kWgmmaColumnStep; n <= kWgmmaMaxColumns;
           n += kWgmmaColumnStep)
        if (isGeneral(m) && isGeneral(n) &&
            fits(problem, target, {m, n, depth}))
          tilings.push_back({m, n, depth});
  // The trips of the smallest tiles are over before their barriers are.
  constexpr int64_t kShortEdges = 128;
  if (int64_t deep = 2 * kMaxSwizzleBytes / problem.operandBytes;
      problem.k.inner == GemmAxis::kUnknown ||
      problem.k.inner > kShortTrips * deep)
    for (const GemmTiling &tiling : std::vector(tilings))
      if (tiling.m + tiling.n <= kShortEdges &&
          hasRoom(target, (tiling.m + tiling.n) * deep * problem.operandBytes))
        tilings.push_back({tiling.m, tiling.n, deep});
  return tilings;
}

static std::vector<GemmCluster> listClusters(const GemmProblem &problem,
                                             const GpuTarget &target,
                                             const GemmTiling &tiling) {
  std::vector<GemmCluster> clusters = {{}};
  if (!target.hasMulticast || !problem.mayCluster || !problem.usesWgmma ||
      tiling.splits > 1 || !fits(problem, target, tiling))
    return clusters;
  // The model knows nothing of pairs, which halve what a block fetches of B.
  if (target.hasTensorMemory) {
    bool fillsPairs =
        !problem.m.isKnown() ||
        llvm::divideCeilSigned(problem.m.inner * problem.m.outer, tiling.m) %
                2 ==
            0;
    if (fillsPairs && tiling.m % kTensorLanes == 0 &&
        tiling.n >= kWgmmaFastColumns)
      clusters.front() = {2, 1};
    return clusters;
  }
  // Each block fetches at least one whole pattern of the swizzle.
  for (GemmCluster cluster :
       {GemmCluster{2, 1}, {1, 2}, {2, 2}, {4, 1}, {1, 4}, {4, 2}, {2, 4}})
    if (tiling.n / problem.n.siblings >= cluster.m * kSwizzleRows &&
        tiling.m >= cluster.n * kSwizzleRows)
      clusters.push_back(cluster);
  return clusters;
}

std::vector<GemmTiling> mlir::tiles::listTilings(const GemmProblem &problem,
                                                 const GpuTarget &target,
                                                 const GemmDemands &demands) {
  auto isUseful = [&](const GemmTiling &tiling) {
    if (demands.splits || tiling.splits == 1)
      return tiling.splits == demands.splits.value_or(1);
    // Of an unknown problem, each number of parts costs the call some time.
    return problem.isKnown()
               ? countTiles(problem, tiling) <= kMaxSplitWaves * target.sms
               : llvm::is_contained({2, 3, 4, 6, 8, 12, 16}, tiling.splits);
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
