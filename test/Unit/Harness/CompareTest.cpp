//===- CompareTest.cpp - Results against expectations ---------------------===//

#include "TileDialect/Harness/Compare.h"
#include "Values.h"

#include <cmath>
#include <gtest/gtest.h>

using namespace tile::harness;

static Buffer make(const Values &values, Element type = Element::F32) {
  return makeBuffer(type, {2, 2}, values);
}

static Expectation expect(const Buffer &buffer, double tolerance) {
  return {buffer.pack(), "", tolerance, false, ""};
}

TEST(Compare, NamesTheCountAndTheWorst) {
  EXPECT_EQ(
      compare(make({1, 2.5, 9, 4}), expect(make({1, 2, 3, 4}), 0)).getMessage(),
      "2 of 4 elements differ, from [0, 1] on; the worst is [1, 0], which "
      "is 9, not 3");
}

TEST(Compare, ShowsUnsignedIntegersAsSuch) {
  Layout layout = Layout::getDense(Element::I8, {1});
  layout.isUnsigned = true;
  Result<Buffer> actual = Buffer::create(layout, /*sentinel=*/200);
  EXPECT_EQ(compare(*actual, {"\xff", "", 0, false, ""}).getMessage(),
            "1 of 1 elements differ, from [0] on; the worst is [0], which "
            "is 200, not 255");
}

TEST(Compare, AllowsForCancellation) {
  Expectation expected = expect(make({30, -100, 200, 0}), 1e-3);
  EXPECT_FALSE(compare(make({30, -100.1, 200, 0.05}), expected));
  EXPECT_TRUE(compare(make({30, -100, 200, 0.1}), expected));
}

TEST(Compare, TakesNoScaleFromLargeNeighbours) {
  Expectation expected = expect(make({1, 2, -1e9, -1e9}), 1e-3);
  EXPECT_TRUE(compare(make({1.01, 2, -1e9, -1e9}), expected));
}

TEST(Compare, BoundsEachElementByItsOwnNoise) {
  Expectation expected = expect(make({1, 2, 3, 4}), 0);
  expected.allowDifferences(make({1.25, 2, 3, INFINITY}));
  EXPECT_EQ(expected.countUnbounded(), 1);
  EXPECT_FALSE(compare(make({0.6, 2, 3, NAN}), expected));
  EXPECT_TRUE(compare(make({1.6, 2, 3, 4}), expected));
  EXPECT_TRUE(compare(make({1, 2.000001, 3, 4}), expected));
}

TEST(Compare, IsStrictAboutWhatIsNotFinite) {
  Expectation expected = expect(make({NAN, INFINITY, 1, 0}), 0.1);
  EXPECT_FALSE(compare(make({-NAN, INFINITY, 1, -0.0}), expected));
  EXPECT_TRUE(compare(make({0, INFINITY, 1, 0}), expected));
  EXPECT_TRUE(compare(make({NAN, 1e38, 1, 0}), expected));
  EXPECT_TRUE(compare(make({NAN, INFINITY, NAN, 0}), expected));
  EXPECT_TRUE(compare(make({NAN, INFINITY, 2, 0}), expected));
  expected.isBitwise = true;
  EXPECT_TRUE(compare(make({NAN, INFINITY, 1, -0.0}), expected));
}

TEST(Compare, GivesIntegersNoTolerance) {
  EXPECT_TRUE(compare(make({1000, 0, 0, 0}, Element::I32),
                      expect(make({1001, 0, 0, 0}, Element::I32), 0.5)));
}

TEST(Compare, SkipsOnlyUndefinedElements) {
  Expectation expected = expect(make({1, 2, 3, 4}), 0);
  expected.excuseDifferences(make({1, 7, 3, 4}));
  EXPECT_FALSE(compare(make({1, NAN, 3, 4}), expected));
  EXPECT_TRUE(compare(make({1, 2, 0, 4}), expected));
}
