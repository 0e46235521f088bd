//===- SharedLayoutTest.cpp - The laws of shared layouts ------------------===//

#include "Cases.h"

#include "TileDialect/Layout/SharedLayout.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace mlir::tiles;

static int64_t swizzle(const SharedLayout &layout, int64_t offset) {
  return offset ^
         ((offset >> SharedLayout::kSwizzleShift) & layout.getSwizzleMask());
}

TEST(SharedLayout, GivesEachElementItsOwnPlaceInTheSlot) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Cases cases(seed);
    SmallVector<int64_t> shape = cases.getShape();
    int64_t bytes = cases.oneOf({1, 2, 4, 8});
    int64_t minor = cases.below(shape.size());
    int64_t width = std::gcd(shape[minor], cases.oneOf({16, 64, 128}) / bytes);
    bool swizzled = width * bytes > 16;
    if (!swizzled && cases.below(2))
      width = shape[minor] + cases.below(2);
    SharedLayout layout =
        SharedLayout::get(shape, bytes, minor, width, swizzled);

    int64_t slotBytes = layout.getSlotBytes(shape), end = 0;
    EXPECT_EQ(slotBytes % layout.getAlignment(), 0);
    std::vector<bool> taken(slotBytes / bytes);
    SmallVector<int64_t> strides = computeStrides(shape);
    for (int64_t number = 0; number < computeProduct(shape); ++number) {
      int64_t offset = layout.getOffset(delinearize(number, strides));
      end = std::max(end, offset + bytes);
      if (layout.isRowMajor(shape)) {
        ASSERT_EQ(offset, number * bytes);
      }
      int64_t place = swizzle(layout, offset);
      ASSERT_EQ(place % bytes, 0);
      ASSERT_LT(place, slotBytes);
      ASSERT_FALSE(taken[place / bytes]);
      taken[place / bytes] = true;
    }
    EXPECT_EQ(layout.getSpan(shape), end);
  }
}

// That is what a swizzle is for: eight rows are read without a bank conflict.
TEST(SharedLayout, SwizzleSpreadsAColumnOverAllBanks) {
  for (int64_t width : {16, 32, 64}) {
    SharedLayout layout = SharedLayout::get({8, 128}, 2, 1, width, true);
    for (int64_t column = 0; column < 128; column += 8) {
      unsigned chunks = 0;
      for (int64_t row = 0; row < 8; ++row) {
        int64_t offset = layout.getOffset(0, row) + layout.getOffset(1, column);
        chunks |= 1U << (swizzle(layout, offset) % 128 / 16);
      }
      EXPECT_EQ(chunks, 0xFFU) << "width " << width << ", column " << column;
    }
  }
}
