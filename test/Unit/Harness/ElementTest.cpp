//===- ElementTest.cpp - Narrow floats ------------------------------------===//

#include "TileDialect/Harness/Element.h"

#include <cmath>
#include <gtest/gtest.h>

using namespace tile::harness;

TEST(NarrowFloat, HasTheKnownValues) {
  EXPECT_EQ(getNarrowFloatValues(Element::F16)[0x3C00], 1);
  EXPECT_EQ(getNarrowFloatValues(Element::F16)[0x0001], 0x1p-24);
  EXPECT_EQ(getNarrowFloatValues(Element::F16)[0xFBFF], -65504);
  EXPECT_EQ(getNarrowFloatValues(Element::BF16)[0x4049], 3.140625);
  EXPECT_EQ(getNarrowFloatValues(Element::F8E4M3FN)[0x78], 256);
  EXPECT_EQ(getNarrowFloatValues(Element::F8E4M3FN)[0x7E], 448);
  EXPECT_TRUE(std::isnan(getNarrowFloatValues(Element::F8E4M3FN)[0x7F]));
  EXPECT_EQ(getNarrowFloatValues(Element::F8E5M2)[0x7B], 57344);
  EXPECT_TRUE(std::isinf(getNarrowFloatValues(Element::F8E5M2)[0x7C]));
}

TEST(NarrowFloat, RoundsEveryIntervalToNearestEven) {
  for (Element type :
       {Element::F8E4M3FN, Element::F8E5M2, Element::F16, Element::BF16}) {
    const float *values = getNarrowFloatValues(type);
    int sign = getBytes(type) == 1 ? 0x80 : 0x8000;
    for (int bits = 0; std::isfinite(values[bits + 1]); ++bits) {
      double low = values[bits];
      double middle = (low + values[bits + 1]) / 2;
      ASSERT_EQ(encodeNarrowFloat(type, low), bits);
      ASSERT_EQ(encodeNarrowFloat(type, std::nextafter(middle, 0)), bits);
      ASSERT_EQ(encodeNarrowFloat(type, middle), bits + bits % 2);
      ASSERT_EQ(encodeNarrowFloat(type, -std::nextafter(middle, INFINITY)),
                sign + bits + 1);
    }
  }
}

TEST(NarrowFloat, OnlyFp8Saturates) {
  EXPECT_EQ(encodeNarrowFloat(Element::F8E4M3FN, 480), 0x7E);
  EXPECT_EQ(encodeNarrowFloat(Element::F8E4M3FN, -INFINITY), 0xFE);
  EXPECT_EQ(encodeNarrowFloat(Element::F8E5M2, INFINITY), 0x7B);
  EXPECT_EQ(encodeNarrowFloat(Element::F8E5M2, NAN), 0x7F);
  EXPECT_EQ(encodeNarrowFloat(Element::F16, 65519), 0x7BFF);
  EXPECT_EQ(encodeNarrowFloat(Element::F16, 65520), 0x7C00);
  EXPECT_EQ(encodeNarrowFloat(Element::BF16, -1e300), 0xFF80);
  EXPECT_EQ(encodeNarrowFloat(Element::BF16, 1e-300), 0);
}
