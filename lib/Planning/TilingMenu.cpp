//===- TilingMenu.cpp - Tilings for sizes that only the call knows --------===//
//
// A menu is judged on a sample of the problems that calls could bring. It grows
// by the kernel that brings them closest to their own best tilings.
//
//===----------------------------------------------------------------------===//

#include "TileDialect/Planning/GemmTime.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <cmath>
#include <random>

using namespace mlir;
using namespace mlir::tiles;

constexpr size_t kMaxKernels = 40;
/// Another kernel must save this share of the time, in the mean.
constexpr double kMinKernelGain = 0.0001;
/// Likewise another number of parts, which costs only an estimate at each call.
constexpr double kMinSplitGain = 0.0001;
/// A loss counts more than in proportion, so that no size is left far behind.
constexpr double kWeightOfSquares = 8;
constexpr size_t kSamples = 1000;
/// The loss of a tiling that a problem cannot have.
constexpr float kUnfit = 1e3;

namespace {
/// Draws the same problems in every run.
class Sampler {
public:
  GemmProblem draw(GemmProblem problem);

private:
  /// Evenly on a logarithmic scale.
  int64_t draw(int64_t low, int64_t high);
  void draw(GemmAxis &axis, int64_t low, int64_t unit);

  std::minstd_rand random;
};

/// For each sample, how far a tiling or a menu is from the best.
using Losses = std::vector<float>;
} // namespace

int64_t Sampler::draw(int64_t low, int64_t high) {
  double place = static_cast<double>(random()) / std::minstd_rand::modulus;
  return std::llround(low * std::pow(static_cast<double>(high) / low, place));
}

void Sampler::draw(GemmAxis &axis, int64_t low, int64_t unit) {
  constexpr int64_t kLargest = 16384, kLargestOuter = 256, kHuge = 1 << 24;
  constexpr int64_t kSpread = 16;
  int64_t high = kLargest;
  if (axis.outer == GemmAxis::kUnknown)
    axis.outer = draw(1, kLargestOuter);
  if (axis.inner != GemmAxis::kUnknown)
    return;
  int64_t least = std::clamp<int64_t>(axis.least, 1, kHuge),
          most = std::clamp(axis.most, least, kHuge);
  // A stated range replaces the usual one.
  high = axis.most < INT64_MAX ? most : std::max(high, least * kSpread);
  low = std::max(least, std::min(low, high / kSpread));
  int64_t extent = llvm::alignTo(draw(low, high), unit);
  axis.inner = std::min<int64_t>(
      llvm::alignTo(extent, std::min(axis.divisor, kHuge)), most);
}

GemmProblem Sampler::draw(GemmProblem problem) {
  constexpr int64_t kFewRows = 8, kFewColumns = 256, kMostBatches = 256;
  // Models' widths are often round, and M is their batch.
  int64_t unit = random() % 3 ? kVectorBytes / 2 : kL2LineBytes;
  draw(problem.m, kFewRows, problem.isMMajor ? unit : 1);
  draw(problem.n, kFewColumns, unit);
  draw(problem.k, kFewColumns, unit);
  if (problem.batches == GemmAxis::kUnknown)
    problem.batches = draw(1, kMostBatches);
  auto makeDense = [](int64_t &pitch, GemmAxis axis, int64_t bytes) {
    if (pitch == GemmAxis::kUnknown)
      pitch = axis.inner * bytes;
  };
  makeDense(problem.pitchOfA, problem.isMMajor ? problem.m : problem.k,
            problem.operandBytes);
  makeDense(problem.pitchOfB, problem.isNMajor ? problem.n : problem.k,
            problem.operandBytes);
  makeDense(problem.pitchOfResult,
            problem.isResultMMajor ? problem.m : problem.n,
            problem.resultBytes);
  return problem;
}

static std::vector<Losses> measure(const GemmProblem &problem,
                                   ArrayRef<GemmTiling> tilings,
                                   const GpuTarget &target, bool isSplitGiven) {
  std::vector<Losses> losses(tilings.size());
  std::vector<double> times(tilings.size());
  GemmRates rates;
  Sampler sampler;
  // A tile's extents along its two loops follow from the problem as it is.
  auto costs = llvm::map_to_vector(tilings, [&](const GemmTiling &tiling) {
    return TilingCosts(problem, tiling, rates);
  });
  for (size_t count = 0; count < kSamples; ++count) {
    GemmCall<double> call = describeCall(sampler.draw(problem), target);
    for (auto [tiling, own, time] : llvm::zip(tilings, costs, times)) {
      GemmWork work(tiling, own, call);
      time = isSplitGiven || !tiling.needsSecondLaunch() ||
                     work.blocks <= kMaxSplitWaves * target.sms
                 ? estimateGemm(problem, tiling, own, call, work, rates)
                 : HUGE_VAL;
    }
    double best = *llvm::min_element(times);
    for (auto [row, time] : llvm::zip(losses, times)) {
      double loss = 1 - best / time;
      row.push_back(time == HUGE_VAL ? kUnfit
                                     : loss + kWeightOfSquares * loss * loss);
    }
  }
  return losses;
}

/// The losses of a menu that has both.
static Losses join(Losses some, const Losses &others) {
  for (auto [one, other] : llvm::zip_equal(some, others))
    one = std::min(one, other);
  return some;
}

static double getMean(const Losses &losses) {
  return llvm::sum_of(losses, 0.0) / losses.size();
}

/// Picks up to `most` of the candidates, while each gains at least `gain`.
static std::vector<size_t> pick(ArrayRef<Losses> candidates, size_t most,
                                double gain) {
  auto joinAll = [&](ArrayRef<size_t> menu) {
    Losses all(candidates.front().size(), kUnfit);
    for (size_t index : menu)
      all = join(all, candidates[index]);
    return all;
  };
  auto addBest = [&](std::vector<size_t> &menu) {
    Losses sofar = joinAll(menu);
    std::pair<double, size_t> best = {HUGE_VAL, 0};
    for (auto [index, losses] : llvm::enumerate(candidates))
      best = std::min(best, {getMean(join(sofar, losses)), index});
    menu.push_back(best.second);
    return best.first;
  };
  std::vector<size_t> menu;
  for (double loss = HUGE_VAL; menu.size() < most;) {
    std::vector<size_t> longer = menu;
    addBest(longer);
    // The oldest choice was a compromise, which the later ones may relieve.
    longer.erase(longer.begin());
    double less = addBest(longer);
    if (less > loss - gain)
      break;
    std::tie(menu, loss) = std::pair(longer, less);
  }
  return menu;
}

std::vector<GemmTiling> mlir::tiles::chooseTilings(const GemmProblem &problem,
                                                   const GpuTarget &target,
                                                   const GemmDemands &demands) {
  std::vector<GemmTiling> tilings = listTilings(problem, target, demands);
  if (problem.isKnown()) {
    // A pitch may be unknown all the same.
    GemmProblem sample = Sampler().draw(problem);
    auto times = llvm::map_to_vector(tilings, [&](const GemmTiling &tiling) {
      return estimateGemm(sample, tiling, target);
    });
    return {tilings[llvm::min_element(times) - times.begin()]};
  }
  std::vector<Losses> losses =
      measure(problem, tilings, target, demands.splits.has_value());
  if (demands.sizes)
    return {tilings[pick(losses, 1, 0).front()]};

  // The tilings of one kernel are neighbours in the list.
  std::vector<Losses> ofKernels;
  std::vector<size_t> kernels;
  for (auto [index, tiling] : llvm::enumerate(tilings)) {
    if (!index || !tiling.hasSameKernel(tilings[index - 1]))
      ofKernels.push_back(losses[index]);
    ofKernels.back() = join(ofKernels.back(), losses[index]);
    kernels.push_back(ofKernels.size() - 1);
  }
  std::vector<size_t> chosen = pick(ofKernels, kMaxKernels, kMinKernelGain);

  std::vector<GemmTiling> offered, menu;
  std::vector<Losses> ofOffered;
  for (auto [tiling, kernel, row] : llvm::zip(tilings, kernels, losses)) {
    if (llvm::is_contained(chosen, kernel)) {
      offered.push_back(tiling);
      ofOffered.push_back(row);
    }
  }
  chosen = pick(ofOffered, offered.size(), kMinSplitGain);
  // A call can always fall back on the first.
  llvm::sort(chosen, [&](size_t a, size_t b) {
    return std::pair(offered[a].needsSecondLaunch(), a) <
           std::pair(offered[b].needsSecondLaunch(), b);
  });
  for (size_t index : chosen)
    menu.push_back(offered[index]);
  return menu;
}
