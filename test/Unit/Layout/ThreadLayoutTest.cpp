//===- ThreadLayoutTest.cpp - The laws of register layouts ----------------===//

#include "Cases.h"

#include "TileDialect/Layout/ThreadLayout.h"

#include <gtest/gtest.h>
#include <set>

using namespace mlir;
using namespace mlir::tiles;

constexpr unsigned kSeeds = 100;
/// Stands for a register that lies in the overhang.
constexpr int64_t kJunk = -1;

namespace {
struct Tile {
  Tile(ArrayRef<int64_t> shape, const ThreadLayout &layout)
      : shape(shape), layout(layout), elements(layout.getElements(shape)) {}

  static Tile get(Cases &cases) {
    if (cases.below(5) == 0) {
      int64_t down = cases.oneOf({1, 2}), across = cases.oneOf({1, 2});
      int64_t columns = cases.oneOf({8, 24, 40});
      return {{64 * down, across * columns},
              ThreadLayout::getFragments(2, down, across, columns)};
    }
    SmallVector<int64_t> shape = cases.getShape();
    int64_t threads = cases.oneOf({32, 96, 128, 160, 256});
    int64_t run = cases.oneOf({1, 2, 4, 8, 16});
    ThreadLayout layout = ThreadLayout::getBlocked(shape, threads, run,
                                                   cases.below(shape.size()));
    EXPECT_EQ(layout.getThreadCount(), threads);
    return {shape, layout};
  }

  /// The thread's elements, by their row-major numbers.
  std::vector<int64_t> heldBy(int64_t thread) const {
    SmallVector<int64_t> strides = computeStrides(shape);
    std::vector<int64_t> held;
    for (const Coordinates &element : getHeld(layout, shape, thread))
      held.push_back(llvm::equal(element, shape, std::less<>())
                         ? linearize(element, strides)
                         : kJunk);
    return held;
  }

  /// The elements that a thread holds, after `move` has acted on each.
  template <typename MoveFn>
  std::set<int64_t> moveTo(const Tile &other, int64_t thread,
                           MoveFn move) const {
    SmallVector<int64_t> from = computeStrides(shape);
    SmallVector<int64_t> to = computeStrides(other.shape);
    std::set<int64_t> moved;
    for (int64_t number : heldBy(thread))
      if (number != kJunk)
        moved.insert(linearize(move(delinearize(number, from)), to));
    return moved;
  }

  std::set<int64_t> setOf(int64_t thread) const {
    std::vector<int64_t> held = heldBy(thread);
    std::set<int64_t> set(held.begin(), held.end());
    set.erase(kJunk);
    return set;
  }

  SmallVector<int64_t> shape;
  ThreadLayout layout;
  SmallVector<Coordinates> elements;
};
} // namespace

static void forEachTile(function_ref<void(Cases &, const Tile &)> check) {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    Cases cases(seed);
    check(cases, Tile::get(cases));
  }
}

TEST(ThreadLayout, HoldsEachElementOnceForEachCopy) {
  forEachTile([](Cases &, const Tile &tile) {
    int64_t copies = 1;
    for (ThreadDigit digit : tile.layout.getDigits())
      copies *= digit.isSame() ? digit.size : 1;
    std::vector<int64_t> counts(computeProduct(tile.shape));
    for (int64_t thread = 0; thread < tile.layout.getThreadCount(); ++thread)
      for (int64_t number : tile.heldBy(thread))
        if (number != kJunk)
          ++counts[number];
    EXPECT_EQ(counts, std::vector<int64_t>(counts.size(), copies));
    EXPECT_EQ(tile.layout.getElementCount(tile.shape),
              static_cast<int64_t>(tile.elements.size()));
    EXPECT_EQ(ThreadLayout(tile.layout.getSplitDigits()), tile.layout);
  });
}

// The PTX manual's picture of a wgmma accumulator, as arithmetic.
TEST(ThreadLayout, FragmentsAreWgmmas) {
  Tile tile({64, 16}, ThreadLayout::getFragments(2, 1, 1, 16));
  EXPECT_TRUE(tile.layout.hasAccumulatorLanes());
  for (int64_t thread = 0; thread < 128; ++thread) {
    int64_t row = thread / 32 * 16 + thread % 32 / 4;
    std::set<int64_t> expected;
    for (int64_t down : {0, 8})
      for (int64_t right : {0, 1, 8, 9})
        expected.insert((row + down) * 16 + thread % 4 * 2 + right);
    EXPECT_EQ(tile.setOf(thread), expected);
  }
}

TEST(ThreadLayout, TransposeMovesNoElementBetweenThreads) {
  forEachTile([](Cases &cases, const Tile &tile) {
    SmallVector<int64_t> order = cases.getPermutation(tile.shape.size());
    Tile result(applyPermutation(tile.shape, order),
                tile.layout.permute(order));
    EXPECT_EQ(result.layout.permute(invertPermutationVector(order)),
              tile.layout);
    int64_t thread = cases.below(tile.layout.getThreadCount());
    EXPECT_EQ(result.setOf(thread),
              tile.moveTo(result, thread, [&](ArrayRef<int64_t> element) {
                return applyPermutation(element, order);
              }));
  });
}

TEST(ThreadLayout, BroadcastFindsItsSourceInTheSameThread) {
  forEachTile([](Cases &cases, const Tile &tile) {
    if (tile.shape.size() == 1)
      return;
    int64_t dim = cases.below(tile.shape.size());
    auto drop = [&](SmallVector<int64_t> list) {
      list.erase(list.begin() + dim);
      return list;
    };
    Tile source(drop(tile.shape), tile.layout.removeDim(dim));
    int64_t thread = cases.below(tile.layout.getThreadCount());
    std::set<int64_t> needed = tile.moveTo(source, thread, drop);
    // A thread may lie wholly in the overhang along `dim`.
    if (!needed.empty()) {
      EXPECT_EQ(source.setOf(thread), needed);
    }
    EXPECT_EQ(source.layout.insertDim(dim, tile.shape[dim]).removeDim(dim),
              source.layout);
  });
}

TEST(ThreadLayout, ReshapeKeepsEveryRegister) {
  int found = 0;
  forEachTile([&](Cases &cases, const Tile &tile) {
    int64_t elements = computeProduct(tile.shape);
    int64_t inner = std::gcd(elements, cases.oneOf({1, 2, 6, 8, 16, 64, 176}));
    int64_t middle = std::gcd(elements / inner, cases.oneOf({1, 3, 4}));
    SmallVector<int64_t> shape = {elements / inner / middle, middle, inner};
    std::optional<ThreadLayout> layout = tile.layout.reshape(tile.shape, shape);
    if (!layout)
      return;
    ++found;
    Tile result(shape, *layout);
    for (int64_t thread = 0; thread < layout->getThreadCount(); ++thread)
      ASSERT_EQ(result.heldBy(thread), tile.heldBy(thread));
  });
  EXPECT_GT(found, static_cast<int>(kSeeds / 4));
}
