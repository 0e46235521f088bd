//===- NarrowFloatTest.cpp - Host conversions, against APFloat ------------===//

#include "TileDialect/Runtime/HostCalls.h"
#include "llvm/ADT/APFloat.h"
#include "gtest/gtest.h"

#include <cmath>

using llvm::APFloat;

static void expectNarrows(TileElement element, const llvm::fltSemantics &format,
                          double value) {
  APFloat expected(value);
  bool losesInfo = false;
  expected.convert(format, APFloat::rmNearestTiesToEven, &losesInfo);
  if (!expected.isFinite() && tileGetElementBytes(element) == 1)
    expected = APFloat::getLargest(format, value < 0);
  ASSERT_EQ(tileNarrowFloat(element, value),
            expected.bitcastToAPInt().getZExtValue())
      << value;
}

/// Tries every value, and each side of the tie above it.
static void checkFormat(TileElement element, const llvm::fltSemantics &format) {
  unsigned width = APFloat::getSizeInBits(format);
  for (uint64_t bits = 0; bits < uint64_t{1} << width; ++bits) {
    APFloat number(format, llvm::APInt(width, bits));
    double value = tileWidenFloat(element, bits);
    if (number.isNaN()) {
      ASSERT_TRUE(std::isnan(value));
      ASSERT_TRUE(
          std::isnan(tileWidenFloat(element, tileNarrowFloat(element, value))));
      continue;
    }
    ASSERT_EQ(value, number.convertToDouble());
    expectNarrows(element, format, value);
    number.next(/*nextDown=*/false);
    double tie = number.isFinite() ? (value + number.convertToDouble()) / 2
                                   : value * 1.04;
    for (double near :
         {std::nextafter(tie, -INFINITY), tie, std::nextafter(tie, INFINITY)})
      expectNarrows(element, format, near);
  }
  for (double extreme : {1e300, -1e300, 1e-300, 5e-324, HUGE_VAL})
    expectNarrows(element, format, extreme);
}

TEST(NarrowFloatTest, F16) { checkFormat(TILE_F16, APFloat::IEEEhalf()); }
TEST(NarrowFloatTest, BF16) { checkFormat(TILE_BF16, APFloat::BFloat()); }
TEST(NarrowFloatTest, E4M3) {
  checkFormat(TILE_F8E4M3FN, APFloat::Float8E4M3FN());
}
TEST(NarrowFloatTest, E5M2) { checkFormat(TILE_F8E5M2, APFloat::Float8E5M2()); }
