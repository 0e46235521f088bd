//===- ShuffleTest.cpp - Conversions within a warp ------------------------===//

#include "TileDialect/Layout/Shuffle.h"
#include "Cases.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace mlir::tiles;

/// Whether every lane of every warp gets each of its elements within the tile.
static bool delivers(const ShufflePlan &plan, const ThreadLayout &from,
                     const ThreadLayout &to, ArrayRef<int64_t> shape) {
  for (int64_t thread = 0; thread < to.getThreadCount(); ++thread) {
    int64_t lane = thread % kWarpThreads;
    std::array<SmallVector<Coordinates>, kWarpThreads> offered;
    for (auto [index, wanted] : llvm::enumerate(getHeld(to, shape, thread))) {
      if (!llvm::equal(wanted, shape, std::less<>()))
        continue;
      const ShufflePlan::Source &source = plan.sources[index / plan.runLength];
      SmallVector<Coordinates> &held = offered[source.lane[lane]];
      if (held.empty())
        held = getHeld(from, shape, thread - lane + source.lane[lane]);
      if (held[source.run[lane] * plan.runLength + index % plan.runLength] !=
          wanted)
        return false;
    }
  }
  return true;
}

TEST(Shuffle, EachLaneGetsItsElements) {
  Cases cases(1);
  int planned = 0;
  for (int round = 0; round < 300; ++round) {
    SmallVector<int64_t> shape = cases.getShape();
    int64_t threads = cases.oneOf({32, 32, 64, 128});
    auto draw = [&] {
      int64_t run = cases.oneOf({1, 2, 4, 8});
      return ThreadLayout::getBlocked(shape, threads, run,
                                      cases.below(shape.size()));
    };
    ThreadLayout from = draw(), to = draw();
    if (std::optional<ShufflePlan> plan =
            ShufflePlan::get(from, to, shape, cases.oneOf({1, 2, 4, 8}))) {
      planned += from != to;
      EXPECT_TRUE(delivers(*plan, from, to, shape)) << "round " << round;
    }
  }
  EXPECT_GT(planned, 30);
}

TEST(Shuffle, NothingCrossesWarps) {
  ThreadLayout rows = ThreadLayout::getFragments(2, 1, 1, 64);
  EXPECT_FALSE(ShufflePlan::get(rows, rows.permute({1, 0}), {64, 64}, 2));
}
