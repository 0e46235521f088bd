//===- Shuffle.cpp - Changing a layout within each warp -------------------===//

#include "TileDialect/Layout/Shuffle.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include <map>
#include <numeric>
#include <set>

using namespace mlir;
using namespace mlir::tiles;

/// Splits a layout into what lanes do and what warps do.
static std::pair<ThreadLayout, ThreadLayout>
splitAtWarp(const ThreadLayout &layout) {
  SmallVector<ThreadDigit> digits = layout.getSplitDigits();
  size_t count = 0;
  for (int64_t lanes = 1; lanes < kWarpThreads; ++count)
    lanes *= digits[count].size;
  return {ThreadLayout(ArrayRef(digits).take_front(count)),
          ThreadLayout(ArrayRef(digits).drop_front(count))};
}

static Coordinates moveToLane(const ThreadLayout &lanes, Coordinates element,
                              int64_t lane) {
  for (ThreadDigit digit : lanes.getDigits()) {
    if (!digit.isSame())
      element[digit.dim] += lane % digit.size * digit.stride;
    lane /= digit.size;
  }
  return element;
}

std::optional<ShufflePlan> ShufflePlan::get(const ThreadLayout &from,
                                            const ThreadLayout &to,
                                            ArrayRef<int64_t> shape,
                                            int64_t elementBytes) {
  auto [fromLanes, fromWarps] = splitAtWarp(from);
  auto [toLanes, toWarps] = splitAtWarp(to);
  if (fromWarps != toWarps)
    return std::nullopt;

  ShufflePlan plan;
  auto last = static_cast<int64_t>(shape.size()) - 1;
  int64_t perWord = std::max<int64_t>(kRegisterBytes / elementBytes, 1);
  plan.runLength = std::gcd(perWord, std::gcd(from.getRun(last, shape[last]),
                                              to.getRun(last, shape[last])));
  SmallVector<Coordinates> held = from.getElements(shape),
                           wanted = to.getElements(shape);
  auto runs = static_cast<int64_t>(held.size()) / plan.runLength;
  plan.runsPerWord = std::gcd(perWord / plan.runLength, runs);

  // All warps are alike, so the first stands for them. Its lanes and runs, by
  // the element that they start with:
  std::map<Coordinates, SmallVector<std::pair<int64_t, int64_t>, 1>> holders;
  for (int64_t lane = 0; lane < kWarpThreads; ++lane)
    for (int64_t run = 0; run < runs; ++run)
      holders[moveToLane(fromLanes, held[run * plan.runLength], lane)]
          .emplace_back(lane, run);

  for (size_t first = 0; first < wanted.size(); first += plan.runLength) {
    Source &source = plan.sources.emplace_back();
    for (int64_t lane = 0; lane < kWarpThreads; ++lane) {
      auto found = holders.find(moveToLane(toLanes, wanted[first], lane));
      if (found == holders.end())
        return std::nullopt;
      // The nearest holder is the lane itself, if that is one.
      std::tie(source.lane[lane], source.run[lane]) =
          *llvm::min_element(found->second, [&](auto a, auto b) {
            return (a.first ^ lane) < (b.first ^ lane);
          });
    }
  }
  return plan;
}

bool ShufflePlan::staysInLane(const PerLane &lane) {
  return llvm::equal(lane, llvm::seq(kWarpThreads));
}

int64_t ShufflePlan::countShuffles() const {
  std::set<std::pair<PerLane, int64_t>> shuffles;
  for (const Source &source : sources)
    if (!staysInLane(source.lane))
      for (int64_t run : source.run)
        shuffles.emplace(source.lane, run / runsPerWord);
  return static_cast<int64_t>(shuffles.size());
}
